// A skinned or morphed mesh is simplified at rest, and only the pieces that are drawn are posed.
import { cached } from '../base/cached.ts';
import { createMesh, type Mesh } from '../geometry/mesh.ts';
import { shadingNormals } from '../geometry/normals.ts';
import { type Deformation, deformationOfSome, deformedMesh, type Morph } from '../scene/deform.ts';
import type { Moment } from '../scene/keyframes.ts';
import type { Scene } from '../scene/scene.ts';
import { poseSignaturesOf } from './pose-signatures.ts';
import type { Piece } from './simplify/pieces.ts';

/** A mesh together with what deforms it. */
export class Rig {
  private deformable?: Mesh = undefined;
  private readonly rest: Mesh;
  readonly deformation: Deformation;

  constructor(rest: Mesh, deformation: Deformation) {
    this.rest = rest;
    this.deformation = deformation;
  }

  /** The mesh at rest with its pose signatures, for the simplifier. */
  deformableIn(scene: Scene): Mesh {
    this.deformable ??= createMesh({
      ...this.rest,
      poseSignatures: { values: poseSignaturesOf(this.rest, this.deformation, scene) },
    });
    return this.deformable;
  }

  /** A piece of a level, or else the whole mesh. */
  pose(moment: Moment, piece?: Piece): Mesh {
    return deformedMesh(piece?.mesh ?? this.rest, piece ? this.deformationOf(piece) : this.deformation, moment);
  }

  private readonly deformationOf = cached(({ mesh, sources }: Piece): Deformation => {
    const { morph, skin } = deformationOfSome(this.rest, this.deformation, sources as Uint32Array);
    return { morph: morph && !this.rest.normals && !this.rest.isFaceted ? withNormals(morph, mesh) : morph, skin };
  });
}

export const rigsOf = cached((rest: Mesh) => cached((deformation: Deformation) => new Rig(rest, deformation)));

/** A mesh without normals has them computed in each pose. Its pieces have normals, so the targets must turn those. */
function withNormals({ targets, weights }: Morph, { positions, triangles }: Mesh): Morph {
  function normalsWith(offsets?: Float32Array): Float32Array {
    const moved = positions.map((value, at) => value + (offsets?.[at] ?? 0));
    const { values, indices } = shadingNormals(createMesh({ positions: moved, triangles }));
    const normals = new Float32Array(positions.length);
    triangles.forEach((vertex, corner) => {
      for (let k = 0; k < 3; k++) normals[vertex * 3 + k] = values[indices[corner] * 3 + k];
    });
    return normals;
  }
  const atRest = normalsWith();
  const turn = (offsets?: Float32Array): Float32Array => normalsWith(offsets).map((value, at) => value - atRest[at]);
  return { weights, targets: targets.map((target) => ({ ...target, normals: turn(target.positions) })) };
}
