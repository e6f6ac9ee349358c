import type { GLTF } from '@gltf-transform/core';
import { getOrCreate } from '../../base/cached.ts';
import type { Steps } from '../../base/steps.ts';
import type { Matrix } from '../../math/matrix.ts';
import type { Joint } from '../../scene/deform.ts';
import { createNode, type SceneNode } from '../../scene/scene.ts';
import type { Animations } from './animations.ts';
import { entry, gltfExtension, gltfName, numberOr } from './container.ts';
import { noteScene } from './omissions.ts';
import { primitiveReader } from './primitives.ts';
import { NODES_PER_PAUSE, placement, readBones, readJoints } from './skeleton.ts';
import type { GltfSource } from './source.ts';

/** About what a node and its matrix take in memory. */
const NODE_BYTES = 400;

/** The transforms of EXT_mesh_gpu_instancing, if the node has any. */
function instanceMatrices({ accessors, spend }: GltfSource, node: GLTF.INode): Matrix[] | undefined {
  const { attributes } = gltfExtension<{ attributes?: Record<string, number> }>(node, 'EXT_mesh_gpu_instancing') ?? {};
  if (!attributes) return undefined;
  const [moves, turns, scales] = ['TRANSLATION', 'ROTATION', 'SCALE'].map((name) =>
    attributes[name] === undefined ? [] : accessors.floats(attributes[name]),
  );
  const length = Math.floor(Math.max(moves.length / 3, turns.length / 4, scales.length / 3));
  if (length === 0) return undefined;
  spend(length * NODE_BYTES);
  const nth = (list: ArrayLike<number>, i: number, absent: number[]): number[] =>
    absent.map((fallback, k) => list[i * absent.length + k] ?? fallback);
  return Array.from({ length }, (_, i) =>
    placement(nth(scales, i, [1, 1, 1]), nth(turns, i, [0, 0, 0, 1]), nth(moves, i, [0, 0, 0])),
  ).filter((matrix) => matrix.every(Number.isFinite));
}

/** The nodes of the scene that the file names, or else of the first that has any, or else all without a parent. */
function rootIndices({ scene = 0, scenes = [], nodes = [] }: GLTF.IGLTF): number[] {
  const chosen = [scenes[scene], ...scenes].find((candidate) => candidate?.nodes?.length > 0);
  if (chosen) return chosen.nodes;
  const children = new Set(nodes.flatMap((node) => node.children ?? []));
  return [...nodes.keys()].filter((index) => !children.has(index));
}

const isHidden = (node: GLTF.INode): boolean =>
  gltfExtension<{ visible?: boolean }>(node, 'KHR_node_visibility')?.visible === false;

/** Those of the nodes in `order`, which has parents first, that the roots lead to. */
function reachable({ nodes = [] }: GLTF.IGLTF, roots: readonly number[], order: readonly number[]): number[] {
  const isReached = new Uint8Array(nodes.length);
  for (const root of roots) isReached[root] = 1;
  for (const index of order) {
    if (isReached[index] && !isHidden(nodes[index]))
      for (const child of nodes[index].children ?? []) isReached[child] = 1;
  }
  return order.filter((index) => isReached[index]);
}

export function* readNodes(source: GltfSource, animations: Animations): Steps<SceneNode> {
  const { json } = source;
  const { bones, order } = yield* readBones(source, animations);
  const primitivesOf = primitiveReader(source);
  const jointsOfSkin = new Map<GLTF.ISkin, Joint[]>();
  const built: SceneNode[] = new Array(order.length);
  // Only its joints move a skinned mesh, not its own node or that node's parents, so it goes under the root.
  const skinned: SceneNode[] = [];

  function meshNodes(node: GLTF.INode, index: number): SceneNode[] {
    if (node.mesh === undefined) return [];
    const mesh = entry(json.meshes, node.mesh, 'mesh');
    const rig = json.skins?.[node.skin ?? -1];
    const joints = rig && getOrCreate(jointsOfSkin, rig, () => readJoints(source, rig, bones));
    return primitivesOf(node.mesh).map(({ targets, skinOn, ...shown }) => {
      // Each posed node has its own copy of the positions, and adds every target to it.
      const copies = joints || targets.length > 0 ? targets.length + 1 : 0;
      source.spend(NODE_BYTES + copies * shown.mesh.positions.byteLength);
      const weights = targets.map((_, i) => numberOr((node.weights ?? mesh.weights)?.[i], 0));
      const morph =
        targets.length > 0 ? { targets, weights: animations.animated(index, 'weights', weights) } : undefined;
      const skin = joints && skinOn(joints);
      return createNode({
        name: gltfName(node) || gltfName(mesh),
        ...shown,
        deformation: (morph ?? skin) && { morph, skin },
      });
    });
  }

  function build(index: number): SceneNode {
    const node = entry(json.nodes, index, 'node');
    if (isHidden(node)) return createNode({});
    const shown = meshNodes(node, index);
    for (const part of shown.toReversed()) if (part.deformation?.skin) skinned.push(part);
    const rigid = shown.filter((part) => !part.deformation?.skin);
    const copies = instanceMatrices(source, node)?.map((matrix) => createNode({ ...grouped(rigid), matrix }));
    const { matrix, motion } = bones[index];
    const own = copies ? { children: copies } : grouped(rigid);
    const children = [...(own.children ?? [])];
    for (const child of node.children ?? []) children.push(built[child]);
    return createNode({ name: gltfName(node), ...own, matrix, motion, children });
  }

  // A file may be a bare library of meshes.
  if (!json.nodes?.length)
    return createNode({ children: (json.meshes ?? []).flatMap((_, mesh) => meshNodes({ mesh }, -1)) });
  const roots = rootIndices(json);
  const shown = reachable(json, roots, order);
  for (const mesh of new Set(shown.map((index) => json.nodes?.[index].mesh))) {
    if (mesh !== undefined) primitivesOf(mesh);
    yield;
  }
  noteScene(source, roots, shown);
  for (const [done, index] of shown.reverse().entries()) {
    built[index] = build(index);
    if (done % NODES_PER_PAUSE === 0) yield;
  }
  return createNode({ children: [...roots.map((index) => entry(built, index, 'node')), ...skinned.reverse()] });
}

/** The fields of a node that shows these. Most often there is one, and it needs no node of its own. */
const grouped = (parts: SceneNode[]): Partial<SceneNode> => (parts.length === 1 ? parts[0] : { children: parts });
