import type { Vec3 } from '../math/vector.ts';
import { ATTRIBUTE_NAMES, type DataField, type VertexData } from './attributes.ts';
import type { CellVolume } from './cells.ts';

/** In an attribute's `indices`: this corner has no value. */
export const NO_VALUE = 0xffff_ffff;

/** A value at every corner of every triangle. */
export interface Attribute<Values = Float32Array> {
  readonly values: Values;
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
export interface Mesh extends VertexData {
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
  /** Whether its splats were trained to fade as they shrink below a pixel. */
  readonly isAntialiased?: boolean;
  /** If we cut it from exact surfaces: how far a facet may stray from them, as a share of its size. */
  readonly facetError?: number;
  /** In a pose of a skinned or morphed mesh: the undeformed one, which differs only in positions and normals. */
  readonly rest?: Mesh;
  /** The cells that it is the surface of, if it has fields. A section cuts them to show the values inside. */
  readonly volume?: CellVolume;
}

const NONE = new Uint32Array(0);

/** Fills in what `given` leaves out: no primitives of the other kinds, no offset, and one part with `material`. */
export function createMesh(given: Partial<Mesh> & Pick<Mesh, 'positions'>, material = 0): Mesh {
  const { origin = [0, 0, 0], triangles = NONE, lines = NONE, points = NONE } = given;
  const whole: Part = {
    name: '',
    material,
    triangles: { start: 0, end: triangles.length / 3 },
    lines: { start: 0, end: lines.length / 2 },
    points: { start: 0, end: points.length },
  };
  // Every property is set, in one order, so that the engine sees a single shape of mesh in the hot loops.
  const mesh: { -readonly [Key in keyof Mesh]: Mesh[Key] } = {
    origin,
    positions: given.positions,
    triangles,
    lines,
    points,
    parts: given.parts ?? [whole],
    diagonals: given.diagonals,
    smoothingGroups: given.smoothingGroups,
    isFaceted: given.isFaceted,
    isSingleSided: given.isSingleSided,
    isProp: given.isProp,
    isAntialiased: given.isAntialiased,
    facetError: given.facetError,
    rest: given.rest,
    volume: given.volume,
    fields: given.fields,
  };
  const attributes: { -readonly [Name in keyof VertexData]: unknown } = mesh;
  for (const name of ATTRIBUTE_NAMES) attributes[name] = given[name];
  return mesh;
}

/** What holds for any piece of a mesh as it does for the whole. */
export const meshFlags = ({ isFaceted, isSingleSided, isProp, isAntialiased }: Mesh) => ({
  isFaceted,
  isSingleSided,
  isProp,
  isAntialiased,
});

/** The mesh with this field, in place of any of that name. It shares all arrays. */
export const withField = (mesh: Mesh, field: DataField): Mesh =>
  createMesh({ ...mesh, fields: [...(mesh.fields ?? []).filter(({ name }) => name !== field.name), field] });
