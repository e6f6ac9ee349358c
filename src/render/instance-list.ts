import type { Mesh } from '../geometry/mesh.ts';
import { identity, type Matrix, multiply } from '../math/matrix.ts';
import type { Deformation } from '../scene/deform.ts';
import { forEachUnposed } from '../scene/instances.ts';
import { DEFAULT_POSE, type Moment } from '../scene/keyframes.ts';
import type { Material } from '../scene/material.ts';
import type { Scene } from '../scene/scene.ts';
import { withCapacity } from './capacity.ts';

/** A scene's instances at one moment, laid flat for the several passes of a frame. */
export class InstanceList {
  count = 0;
  /** Whether there are so many instances that occlusion culling pays, and they may be drawn in any order. */
  isCrowd = false;
  /** A token that is replaced whenever the instances change, so that caches can compare it by identity. */
  placement: object = {};
  readonly meshes: Mesh[] = [];
  readonly materials: (readonly Material[])[] = [];
  /** What `collect` was last given, and the deformations that it leaves to be applied to `meshes`. */
  scene: Scene | undefined = undefined;
  moment = DEFAULT_POSE;
  readonly deformations: (Deformation | undefined)[] = [];
  private matrices = new Float64Array(12);
  private readonly toScene = identity();
  private readonly product = identity();
  private source: InstanceList = this;

  collect(scene: Scene, moment: Moment): void {
    if (scene === this.scene && moment.clip === this.moment.clip && moment.time === this.moment.time) return;
    this.placement = {};
    this.scene = scene;
    this.moment = moment;
    this.count = 0;
    this.deformations.length = 0;
    forEachUnposed(scene, moment, (mesh, matrix, node) => {
      this.deformations.push(node.deformation);
      this.push(mesh, node.materials, matrix, 0);
    });
    this.trim();
  }

  /** Starts a list of meshes that are placed like instances of `source`. */
  clear(source: InstanceList): void {
    this.source = source;
    this.count = 0;
  }

  add(mesh: Mesh, instance: number): void {
    this.push(mesh, this.source.materials[instance], this.source.matrices, instance * 12);
  }

  /** Lets go of the meshes of an earlier, longer list. */
  trim(): void {
    this.meshes.length = this.materials.length = this.count;
  }

  private push(mesh: Mesh, materials: readonly Material[], matrices: Float64Array, from: number): void {
    const at = this.count * 12;
    if (at === this.matrices.length) this.matrices = withCapacity(this.matrices, at);
    for (let k = 0; k < 12; k++) this.matrices[at + k] = matrices[from + k];
    this.meshes[this.count] = mesh;
    this.materials[this.count++] = materials;
  }

  /** From an instance's positions to the scene, and on by `then`. The matrix is reused by the next call. */
  matrixOf(instance: number, then: Matrix): Matrix {
    for (let k = 0; k < 12; k++) this.toScene[k] = this.matrices[instance * 12 + k];
    return multiply(then, this.toScene, this.product);
  }
}
