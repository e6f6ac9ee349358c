// The nodes of a step's model, as its file has them.

import { cached } from '../../base/cached.ts';
import { printable } from '../../base/printable.ts';
import type { Rgb } from '../../image/color.ts';
import { identity, type Matrix, multiply } from '../../math/matrix.ts';
import { DEFAULT_POSE } from '../../scene/keyframes.ts';
import { createMaterial } from '../../scene/material.ts';
import { createScene, type Scene, type SceneNode } from '../../scene/scene.ts';
import { matrixOfSteps } from '../../scene/transform.ts';
import { AMBER, BLUE } from './marks.ts';

/** A row in a drawing of the tree. */
interface Branch {
  readonly name: string;
  /** Which child to take at each level, from the file's root. */
  readonly path: readonly number[];
  /** What is drawn before its name. */
  readonly lines: string;
}

/** Shared nodes can make a tree of any size. */
const MOST_BRANCHES = 999;

/** A step's model has one more node on top, which centers it. */
const fileRootOf = ({ root }: Scene): SceneNode => root.children[0];

const holdsMesh: (node: SceneNode) => boolean = cached(({ mesh, children }) => !!mesh || children.some(holdsMesh));

/** The nodes that have something to show, each before its children. */
export const branchesOf = cached((model: Scene): Branch[] => {
  const branches: Branch[] = [];
  function list(node: SceneNode, path: number[], lines: string, indent: string): void {
    if (branches.length === MOST_BRANCHES) return;
    branches.push({ name: printable(node.name) || (node.mesh ? 'mesh' : 'group'), path, lines });
    const shown = [...node.children.keys()].filter((i) => holdsMesh(node.children[i]));
    for (const i of shown) {
      const isLast = i === shown.at(-1);
      list(node.children[i], [...path, i], `${indent}${isLast ? '└' : '├'} `, `${indent}${isLast ? ' ' : '│'} `);
    }
  }
  list(fileRootOf(model), [], '', '');
  return branches;
});

const painted = (node: SceneNode, bodyColor: Rgb): SceneNode => ({
  ...node,
  materials: node.materials.map(() => createMaterial({ bodyColor })),
  children: node.children.map(inBlue),
});
const inBlue: (node: SceneNode) => SceneNode = cached((node) => painted(node, BLUE));
const inAmber = cached((node: SceneNode) => painted(node, AMBER));

const localOf = ({ motion, matrix }: SceneNode): Matrix => (motion ? matrixOfSteps(motion, DEFAULT_POSE) : matrix);

/** The model with one of its branches turned and colored, and that node's two matrices. */
export function withTurned(model: Scene, index: number, turn: Matrix): { scene: Scene; parent: Matrix; local: Matrix } {
  let [parent, local] = [identity(), identity()];
  function rebuilt(node: SceneNode, [child, ...rest]: readonly number[]): SceneNode {
    if (child === undefined) {
      local = multiply(localOf(node), turn);
      return { ...inAmber(node), matrix: local, motion: undefined };
    }
    parent = multiply(parent, localOf(node));
    return { ...node, children: node.children.with(child, rebuilt(node.children[child], rest)) };
  }
  const scene = createScene({ ...model.root, children: [rebuilt(fileRootOf(model), branchesOf(model)[index].path)] });
  return { scene, parent, local };
}
