import { cached } from '../geometry/cached.ts';
import type { Attribute, Mesh } from '../geometry/mesh.ts';
import { shadingNormals } from '../geometry/normals.ts';
import { determinant, identity, type Matrix, normalMatrix } from '../math/matrix.ts';
import type { Material } from '../scene/material.ts';

const normalsOf = cached(shadingNormals);

/** One part of one instance, as shading needs it to make sense of a triangle's id. */
export class Draw {
  readonly toView = identity();
  readonly normalsToView = identity();
  mesh: Mesh;
  material: Material;
  /** Whether the material is the same all over: no textures, and no values at the vertices. */
  isUniform = true;
  isMirrored = false;
  private knownNormals: Required<Attribute> | undefined = undefined;

  constructor(mesh: Mesh, material: Material) {
    this.mesh = mesh;
    this.material = material;
  }

  /** Computed on first use, as some styles need none. */
  get normals(): Required<Attribute> {
    this.knownNormals ??= normalsOf(this.mesh);
    return this.knownNormals;
  }

  set(mesh: Mesh, material: Material, toView: Matrix): void {
    if (mesh !== this.mesh) this.knownNormals = undefined;
    this.mesh = mesh;
    this.material = material;
    this.isUniform = !(
      (mesh.uvs && (material.bodyMap || material.emissionMap || material.metalRoughnessMap || material.normalMap)) ||
      mesh.bodyColors ||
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
}
