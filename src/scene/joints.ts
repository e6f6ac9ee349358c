// A robot's joints. Values are in degrees, or for a joint that slides in the robot's unit of length.
import { cached, getOrCreate } from '../base/cached.ts';
import { type Matrix, multiply, translation } from '../math/matrix.ts';
import { rotationOfQuaternion } from '../math/rotation.ts';
import { toRadians } from '../math/scalar.ts';
import { scale, type Vec3 } from '../math/vector.ts';
import { createNode, type Scene, type SceneNode } from './scene.ts';

/** The first three have one value. The others stay where the file puts them. */
export const JOINT_TYPES = ['revolute', 'continuous', 'prismatic', 'fixed', 'floating', 'planar', 'spherical'] as const;

/** How a node hangs from its parent. */
export interface RobotJoint {
  readonly name: string;
  readonly type: (typeof JOINT_TYPES)[number];
  /** The node's matrix at a value of 0. */
  readonly origin: Matrix;
  /** Of length 1, in the node's space. */
  readonly axis: Vec3;
  readonly limits?: readonly [lower: number, upper: number];
  /** Its value is `multiplier` times that of another joint, plus `offset`. No joint follows itself, however remotely. */
  readonly mimic?: { readonly joint: string; readonly multiplier: number; readonly offset: number };
  /** What the node's matrix stands for. */
  readonly value: number;
}

export interface JointValue {
  readonly name: string;
  readonly value: number;
}

export const hasValue = ({ type }: Pick<RobotJoint, 'type'>): boolean => JOINT_TYPES.indexOf(type) < 3;

/** Whether the user may set it. */
export const isPosable = (joint: RobotJoint): boolean => hasValue(joint) && !joint.mimic;

/** From the root outward, one limb after another. */
export const jointsOf = cached((scene: Scene): readonly RobotJoint[] => {
  const joints = new Set<RobotJoint>();
  const seen = new Set<SceneNode>();
  function walk(node: SceneNode): void {
    if (node.joint) joints.add(node.joint);
    if (node.children.length === 0 || seen.has(node)) return;
    seen.add(node);
    for (const child of node.children) walk(child);
  }
  walk(scene.root);
  return [...joints];
});

function matrixAt({ type, origin, axis }: RobotJoint, value: number): Matrix {
  if (type === 'prismatic') return multiply(origin, translation(scale(axis, value)));
  const half = toRadians(value) / 2;
  return multiply(origin, rotationOfQuaternion([...scale(axis, Math.sin(half)), Math.cos(half)]));
}

/**
 * The scene with these joints set, the others at 0, and mimic joints following. It shares every mesh, and every node
 * that has no moved joint at or below it. Limits are the caller's to check.
 */
export function posedScene(scene: Scene, values: readonly JointValue[]): Scene {
  const chosen = new Map(values.map(({ name, value }) => [name, value]));
  const byName = new Map(jointsOf(scene).map((joint) => [joint.name, joint]));
  function valueFor(joint: RobotJoint | undefined): number {
    if (!joint || !hasValue(joint)) return 0;
    const { name, mimic } = joint;
    return mimic ? mimic.multiplier * valueFor(byName.get(mimic.joint)) + mimic.offset : (chosen.get(name) ?? 0);
  }
  const posed = new Map<SceneNode, SceneNode>();
  const pose = (node: SceneNode): SceneNode =>
    getOrCreate(posed, node, () => {
      const { joint } = node;
      const children = node.children.map(pose);
      const value = valueFor(joint);
      if (joint && value !== joint.value)
        return createNode({ ...node, children, joint: { ...joint, value }, matrix: matrixAt(joint, value) });
      return children.every((child, i) => child === node.children[i]) ? node : createNode({ ...node, children });
    });
  const root = pose(scene.root);
  return root === scene.root ? scene : { ...scene, root };
}
