import type { GLTF } from '@gltf-transform/core';
import { identity, type Matrix } from '../../math/matrix.ts';
import type { Bone, Joint } from '../../scene/deform.ts';
import { DEFAULT_POSE } from '../../scene/keyframes.ts';
import { matrixOfSteps, type TransformStep } from '../../scene/transform.ts';
import { MAX_DEPTH } from '../limits.ts';
import { InputError } from '../reader.ts';
import type { Animations } from './animations.ts';
import { entry, numbersOr } from './container.ts';
import type { Source } from './source.ts';

const IDENTITY_COLUMNS = [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1];

/** glTF lists four columns of four. */
const matrixOfColumns = (columns: ArrayLike<number>, start = 0): Matrix =>
  new Float64Array(12).map((_, i) => columns[start + 4 * (i % 4) + (i >> 2)]);

function localTransform(node: GLTF.INode, index: number, { animated }: Animations): Bone {
  const steps: TransformStep[] = [
    { kind: 'scale', ...animated(index, 'scale', numbersOr(node.scale, [1, 1, 1])) },
    { kind: 'quaternion', ...animated(index, 'rotation', numbersOr(node.rotation, [0, 0, 0, 1])) },
    { kind: 'translate', ...animated(index, 'translation', numbersOr(node.translation, [0, 0, 0])) },
  ];
  const motion = steps.some((step) => step.tracks) ? steps : undefined;
  if (node.matrix) return { matrix: matrixOfColumns(numbersOr(node.matrix, IDENTITY_COLUMNS)), motion };
  const isPlaced = node.scale ?? node.rotation ?? node.translation;
  return { matrix: isPlaced ? matrixOfSteps(steps, DEFAULT_POSE) : identity(), motion };
}

/** The transform and parent of every node. Refuses a cycle, and nodes nested too deep. */
export function readBones({ json: { nodes = [] } }: Source, animations: Animations): Bone[] {
  // A node comes after all its parents, so one that never comes lies on a cycle or below one.
  const parentsLeft = new Uint32Array(nodes.length);
  for (const child of nodes.flatMap((node) => node.children ?? [])) {
    entry(nodes, child, 'node');
    parentsLeft[child]++;
  }
  const queue = [...nodes.keys()].filter((index) => parentsLeft[index] === 0);
  const parents: (Bone | undefined)[] = new Array(nodes.length);
  const depths = new Uint32Array(nodes.length);
  const bones: Bone[] = new Array(nodes.length);
  for (const index of queue) {
    if (depths[index] >= MAX_DEPTH) throw new InputError('too large: nested over 1,000 nodes deep');
    bones[index] = { parent: parents[index], ...localTransform(nodes[index], index, animations) };
    for (const child of nodes[index].children ?? []) {
      if (--parentsLeft[child] > 0) continue;
      parents[child] = bones[index];
      depths[child] = depths[index] + 1;
      queue.push(child);
    }
  }
  if (queue.length < nodes.length) throw new InputError('glTF nodes form a cycle');
  return bones;
}

export function readJoints({ accessors }: Source, skin: GLTF.ISkin, bones: readonly Bone[]): Joint[] {
  const columns = skin.inverseBindMatrices === undefined ? [] : accessors.floats(skin.inverseBindMatrices);
  return (skin.joints ?? []).map((node, i) => ({
    bone: entry(bones, node, 'node'),
    inverseBind: columns.length >= 16 * (i + 1) ? matrixOfColumns(columns, 16 * i) : identity(),
  }));
}
