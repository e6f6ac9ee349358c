import type { Mesh } from '../geometry/mesh.ts';
import { identity, type Matrix } from '../math/matrix.ts';
import type { Deformation } from './deform.ts';
import type { RobotJoint } from './joints.ts';
import type { Animated } from './keyframes.ts';
import { DEFAULT_MATERIAL, type Material } from './material.ts';
import type { TransformStep } from './transform.ts';
import type { Light, View } from './view.ts';

/** Nodes and meshes may be shared: each path from the root to a mesh is one instance of it. There are no cycles. */
export interface SceneNode {
  readonly name: string;
  /** From this node's space to its parent's. */
  readonly matrix: Matrix;
  /** A transform with keyframes, which stands in place of `matrix`. */
  readonly motion?: readonly TransformStep[];
  /** In a robot: what `matrix` follows from, and how posing changes it. */
  readonly joint?: RobotJoint;
  readonly mesh?: Mesh;
  /** A skin or morph targets, which `forEachInstance` applies to the mesh. */
  readonly deformation?: Deformation;
  /** What the mesh's parts are made of. */
  readonly materials: readonly Material[];
  readonly children: readonly SceneNode[];
}

export interface SceneLight {
  readonly kind: Light['kind'];
  /** In `scene` space a light turns with the model. In `screen` space it stays with the viewer, as a `Light` does. */
  readonly space: 'scene' | 'screen';
  readonly vector: Animated;
  readonly color: Animated;
}

export interface Clip {
  readonly name: string;
  /** Seconds in one loop. */
  readonly duration: number;
}

/** Plain data. Its nodes and meshes never change once it is built, but its textures are filled in when decoded. */
export interface Scene {
  readonly root: SceneNode;
  /** If there are any, they replace the default rig. */
  readonly lights: readonly SceneLight[];
  readonly clips: readonly Clip[];
  /** How the file asks to be seen: its up axis, and in scene files a camera. The user's options outrank it. */
  readonly view: Partial<View>;
  /** Whether a scene description made it. It then has the look that its author gave it, whatever fields it holds. */
  readonly isComposed?: boolean;
  /**
   * How a version 1 scene file places this model, if not as it is read: `matrix` is applied, and `up` is then
   * its up axis. `root` and `clips` replace its own. This keeps stored scenes the same when a reader learns more about a format.
   */
  readonly inSceneFile?: { readonly matrix?: Matrix; readonly up: View['up'] } & Partial<Pick<Scene, 'root' | 'clips'>>;
}

export function createNode(fields: Partial<SceneNode>): SceneNode {
  const { name = '', matrix = identity(), motion, mesh, materials = [DEFAULT_MATERIAL], children = [] } = fields;
  return { name, matrix, motion, joint: fields.joint, mesh, deformation: fields.deformation, materials, children };
}

export function createScene(root: SceneNode, fields: Partial<Omit<Scene, 'root'>> = {}): Scene {
  const { lights = [], clips = [], view = {} } = fields;
  return { root, lights, clips, view };
}
