import type { Mesh } from '../geometry/mesh.ts';
import { identity, type Matrix, multiply } from '../math/matrix.ts';
import { deformedMesh } from './deform.ts';
import { DEFAULT_POSE, type Moment } from './keyframes.ts';
import type { Scene, SceneNode } from './scene.ts';
import { matrixOfSteps } from './transform.ts';
import type { View } from './view.ts';

/** `matrix` takes the mesh's stored positions to the scene, origin included. It is reused: copy it to keep it. */
export type InstanceVisitor = (mesh: Mesh, matrix: Matrix, node: SceneNode) => void;

export function momentOf({ clips }: Scene, { clip, time }: View): Moment {
  if (time === undefined || !clips[clip]) return DEFAULT_POSE;
  const { duration } = clips[clip];
  return { clip, time: duration > 0 ? time - Math.floor(time / duration) * duration : 0 };
}

/** Visits every instance of every mesh, in a fixed order. */
export function forEachInstance(scene: Scene, moment: Moment, visit: InstanceVisitor): void {
  forEachUnposed(scene, moment, (mesh, matrix, node) =>
    visit(node.deformation ? deformedMesh(mesh, node.deformation, moment) : mesh, matrix, node),
  );
}

/** The same, but skins and morphs are left to the visitor. World = parent × local. */
export function forEachUnposed(scene: Scene, moment: Moment, visit: InstanceVisitor): void {
  const worldAtDepth = [identity()];
  const fromOrigin = identity();
  const placed = identity();
  // A shared node has the same local matrix in all of its instances.
  const moved = new Map<SceneNode, Matrix>();

  function localMatrix(node: SceneNode): Matrix {
    if (!node.motion) return node.matrix;
    const matrix = moved.get(node) ?? matrixOfSteps(node.motion, moment);
    moved.set(node, matrix);
    return matrix;
  }

  function walk(node: SceneNode, depth: number): void {
    worldAtDepth[depth] ??= identity();
    const world = multiply(worldAtDepth[depth - 1], localMatrix(node), worldAtDepth[depth]);
    if (node.mesh) {
      for (let axis = 0; axis < 3; axis++) fromOrigin[axis * 4 + 3] = node.mesh.origin[axis];
      visit(node.mesh, multiply(world, fromOrigin, placed), node);
    }
    for (const child of node.children) walk(child, depth + 1);
  }

  walk(scene.root, 1);
}
