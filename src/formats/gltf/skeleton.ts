import type { GLTF } from '@gltf-transform/core';
import { InputError } from '../../base/errors.ts';
import type { Steps } from '../../base/steps.ts';
import { identity, type Matrix } from '../../math/matrix.ts';
import { rotationOfQuaternion } from '../../math/rotation.ts';
import type { Bone, Joint } from '../../scene/deform.ts';
import type { TransformStep } from '../../scene/transform.ts';
import { MAX_DEPTH } from '../limits.ts';
import type { Animations } from './animations.ts';
import { entry, numbersOr } from './container.ts';
import type { GltfSource } from './source.ts';

export const NODES_PER_PAUSE = 1024;
const IDENTITY_COLUMNS = [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1];

/** glTF lists four columns of four. */
export const matrixOfColumns = (columns: ArrayLike<number>, start = 0): Matrix =>
  new Float64Array(12).map((_, i) => columns[start + 4 * (i % 4) + (i >> 2)]);

/** Scales, turns, then moves. Built in place, as a file may have a hundred thousand of these. */
export function placement(
  scale: readonly number[],
  rotation: readonly number[] | undefined,
  move: readonly number[],
): Matrix {
  const matrix = rotation ? rotationOfQuaternion(rotation) : identity();
  for (let row = 0; row < 3; row++) {
    for (let column = 0; column < 3; column++) matrix[4 * row + column] *= scale[column];
    matrix[4 * row + 3] = move[row];
  }
  return matrix;
}

function localTransform(node: GLTF.INode, index: number, { animated, movedNodes }: Animations): Bone {
  const scale = numbersOr(node.scale, [1, 1, 1]);
  const rotation = numbersOr(node.rotation, [0, 0, 0, 1]);
  const move = numbersOr(node.translation, [0, 0, 0]);
  const matrix = node.matrix
    ? matrixOfColumns(numbersOr(node.matrix, IDENTITY_COLUMNS))
    : placement(scale, node.rotation && rotation, move);
  if (!movedNodes.has(index)) return { matrix };
  const motion: TransformStep[] = [
    { kind: 'scale', ...animated(index, 'scale', scale) },
    { kind: 'quaternion', ...animated(index, 'rotation', rotation) },
    { kind: 'translate', ...animated(index, 'translation', move) },
  ];
  return { matrix, motion };
}

/** The transform and parent of every node, and their indices with parents first. Refuses a cycle, and nodes nested too deep. */
export function* readBones(
  { json: { nodes = [] } }: GltfSource,
  animations: Animations,
): Steps<{ bones: Bone[]; order: number[] }> {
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
  for (const [done, index] of queue.entries()) {
    if (done % NODES_PER_PAUSE === 0) yield;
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
  return { bones, order: queue };
}

export function readJoints({ accessors }: GltfSource, skin: GLTF.ISkin, bones: readonly Bone[]): Joint[] {
  const columns = skin.inverseBindMatrices === undefined ? [] : accessors.floats(skin.inverseBindMatrices);
  return (skin.joints ?? []).map((node, i) => ({
    bone: entry(bones, node, 'node'),
    inverseBind: columns.length >= 16 * (i + 1) ? matrixOfColumns(columns, 16 * i) : identity(),
  }));
}
