import type { Steps } from '../base/steps.ts';
import type { Attribute, Mesh } from '../geometry/mesh.ts';
import { normalSteps } from '../geometry/normals.ts';
import { sparseNormals } from '../geometry/sparse-normals.ts';
import { determinant, identity, type Matrix, normalMatrix } from '../math/matrix.ts';
import { hasMaps, type Material } from '../scene/material.ts';
import { NO_TRIANGLE, type VisibilityBuffer } from './raster/visibility.ts';

/** From this many triangles on, normals for all would take seconds, and more memory than the mesh. */
const SPARSE_SIZE = 4_000_000;

const knownNormals = new WeakMap<Mesh, Required<Attribute>>();
const NO_NORMALS = { values: new Float32Array(0), indices: new Uint32Array(0) };

/** One part of one instance, as shading needs it to make sense of a triangle's id. */
export class Draw {
  readonly toView = identity();
  readonly normalsToView = identity();
  mesh: Mesh;
  material: Material;
  /** Whether the material is the same all over: no textures, and no values at the vertices. */
  isUniform = true;
  isMirrored = false;
  /** Set by `findNormals`, as some styles need none. Nor does a faceted mesh. */
  normals: Required<Attribute> = NO_NORMALS;

  constructor(mesh: Mesh, material: Material) {
    this.mesh = mesh;
    this.material = material;
  }

  set(mesh: Mesh, material: Material, toView: Matrix): void {
    this.mesh = mesh;
    this.material = material;
    this.isUniform = !(
      (mesh.uvs && hasMaps(material)) ||
      mesh.bodyColors ||
      mesh.alphas ||
      mesh.surfaceColors ||
      mesh.specularities ||
      mesh.roughnesses
    );
    for (let i = 0; i < 12; i++) this.toView[i] = toView[i];
    this.isMirrored = determinant(toView) < 0;
    normalMatrix(toView, this.normalsToView);
  }
}

/** The draws of a frame that reached a sample. Its objects are reused from frame to frame. */
export class DrawList {
  readonly draws: Draw[] = [];
  count = 0;

  add(mesh: Mesh, material: Material, toView: Matrix): void {
    this.draws[this.count] ??= new Draw(mesh, material);
    this.draws[this.count++].set(mesh, material, toView);
  }

  /** Call once all triangles are in `buffer`. */
  *findNormals(buffer: VisibilityBuffer): Steps {
    const sparse = new Map<Mesh, Required<Attribute>>();
    this.draws.length = this.count;
    for (const draw of this.draws) {
      const { mesh } = draw;
      let normals = mesh.isFaceted ? NO_NORMALS : (knownNormals.get(mesh) ?? sparse.get(mesh));
      if (!normals) {
        const isSparse = !mesh.normals && mesh.triangles.length / 3 >= SPARSE_SIZE;
        normals = yield* isSparse ? sparseNormals(mesh, this.trianglesDrawn(mesh, buffer)) : normalSteps(mesh);
        (isSparse ? sparse : knownNormals).set(mesh, normals);
      }
      draw.normals = normals;
    }
  }

  /** Of the meshes that showed and have all their normals. Call it after `findNormals`. */
  normalsByMesh(): Map<Mesh, Required<Attribute>> {
    const complete = this.draws.filter(({ mesh }) => knownNormals.has(mesh));
    return new Map(complete.map(({ mesh, normals }) => [mesh, normals]));
  }

  private trianglesDrawn(mesh: Mesh, { nextId, sources }: VisibilityBuffer): number[] {
    const triangles: number[] = [];
    for (let id = NO_TRIANGLE + 1; id < nextId; id++) {
      if (this.draws[sources[id * 2]].mesh === mesh) triangles.push(sources[id * 2 + 1]);
    }
    return triangles;
  }
}
