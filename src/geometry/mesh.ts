import type { Vec3 } from '../math/vector.ts';

/** In an attribute's `indices`: this corner has no value. */
export const NO_VALUE = 0xffff_ffff;

/** A value at every corner of every triangle. */
export interface Attribute {
  readonly values: Float32Array;
  /**
   * Which value each corner takes, three to a triangle, as in OBJ. Without it there is one value for each position,
   * and lines and points have it too.
   */
  readonly indices?: Uint32Array;
}

/** Primitives from `start` up to, but not including, `end`. */
export interface Range {
  readonly start: number;
  readonly end: number;
}

/** The primitives of a mesh that share a name and a material. */
export interface Part {
  readonly name: string;
  /** An index into the materials of the node that shows the mesh. */
  readonly material: number;
  readonly triangles: Range;
  readonly lines: Range;
  readonly points: Range;
}

/**
 * Triangles, lines and points in flat arrays. Whoever makes a mesh sees to it that every position is finite and used,
 * every index is in range, and the parts cover all primitives in order. Other code trusts that, and changes nothing.
 */
export interface Mesh {
  /** What `positions` are measured from, so that a small model at survey coordinates survives float32. */
  readonly origin: Vec3;
  readonly positions: Float32Array;
  /** Three position indices each, counterclockwise seen from the front. */
  readonly triangles: Uint32Array;
  /** Two position indices each. */
  readonly lines: Uint32Array;
  readonly points: Uint32Array;
  readonly parts: readonly Part[];
  /** For each triangle, bit k says that the edge from corner k to the next was added to split a polygon. */
  readonly diagonals?: Uint8Array;
  /** For each triangle: 0 is flat, equal numbers are smoothed together, and NO_VALUE leaves it to the crease angle. */
  readonly smoothingGroups?: Uint32Array;
  /** Whether every triangle is shaded with its own normal, whatever `normals` and `smoothingGroups` say. */
  readonly isFaceted?: boolean;
  /** Whether the backs of the triangles are culled. It is the mesh's, so that it outlasts any change of material. */
  readonly isSingleSided?: boolean;
  /** Whether it is no part of the model, as the ground is not. The user's choice of material then passes it by. */
  readonly isProp?: boolean;

  /** The source's own normals. Any may be NO_VALUE, zero or not finite: `shadingNormals` mends those. */
  readonly normals?: Attribute;
  /** Two numbers each. A corner may be NO_VALUE, and then its triangle shows no texture. */
  readonly uvs?: Attribute;

  // These replace the material's values, except in triangles with NO_VALUE. Colors are linear, three numbers each.
  readonly bodyColors?: Attribute;
  readonly surfaceColors?: Attribute;
  readonly specularities?: Attribute;
  readonly roughnesses?: Attribute;

  /** In a pose of a skinned or morphed mesh: the undeformed one, which differs only in positions and normals. */
  readonly rest?: Mesh;
}

const NONE = new Uint32Array(0);

/** Fills in what `fields` leaves out: no primitives of the other kinds, no offset, and one part with material 0. */
export function createMesh(fields: Partial<Mesh> & Pick<Mesh, 'positions'>): Mesh {
  const { origin = [0, 0, 0], triangles = NONE, lines = NONE, points = NONE } = fields;
  const whole: Part = {
    name: '',
    material: 0,
    triangles: { start: 0, end: triangles.length / 3 },
    lines: { start: 0, end: lines.length / 2 },
    points: { start: 0, end: points.length },
  };
  // Every field is named, in one order, so that the engine sees a single shape of mesh in the hot loops.
  return {
    origin,
    positions: fields.positions,
    triangles,
    lines,
    points,
    parts: fields.parts ?? [whole],
    diagonals: fields.diagonals,
    smoothingGroups: fields.smoothingGroups,
    isFaceted: fields.isFaceted,
    isSingleSided: fields.isSingleSided,
    isProp: fields.isProp,
    normals: fields.normals,
    uvs: fields.uvs,
    bodyColors: fields.bodyColors,
    surfaceColors: fields.surfaceColors,
    specularities: fields.specularities,
    roughnesses: fields.roughnesses,
    rest: fields.rest,
  };
}
