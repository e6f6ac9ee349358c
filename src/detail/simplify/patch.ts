import { finish, inRuns } from '../../base/steps.ts';
import { gather, pickRows, sequence } from '../../geometry/arrays.ts';
import { ATTRIBUTE_NAMES, type FieldValues, type ListedAttribute, listAttributes } from '../../geometry/attributes.ts';
import { cornersOf, renumber, triangleOfCorner } from '../../geometry/corners.ts';
import { extractTriangles } from '../../geometry/extract-triangles.ts';
import { type Attribute, type Mesh, NO_VALUE, type Part } from '../../geometry/mesh.ts';
import { shadingNormals } from '../../geometry/normals.ts';
import { firstAtSamePosition } from '../../geometry/weld.ts';

/** A stretch of surface in the form that the simplifier takes: all that is known of a corner is in one row. */
export interface SurfacePatch {
  readonly rows: Float32Array;
  readonly triangles: Uint32Array;
  /** A large mesh is cut into numbered blocks, and the patch holds these. */
  readonly firstBlock: number;
  readonly lastBlock: number;
}

// A row is x, y and z, then these four, then the attributes.
/** Triangles of one kind have one material and lack the same attributes. */
export const KIND = 3;
/** The first and last of the blocks that touch this position. */
const FIRST_BLOCK = 4;
const LAST_BLOCK = 5;
/** In a skinned or morphed mesh: the vertex that the row came from. */
export const SOURCE = 6;

/** A kind is the material times this, plus bit i if the layout's column i has no values. */
export const KINDS_PER_MATERIAL = 1 << ATTRIBUTE_NAMES.length;

/** Where a row holds an attribute. It holds (value − low) / span, which takes a field of any unit to between 0 and 1. */
interface RowColumn extends ListedAttribute {
  readonly first: number;
  readonly low: number;
  readonly span: number;
}

export interface RowLayout {
  readonly width: number;
  readonly columns: readonly RowColumn[];
}

/** Fields may be too many for the bits of a kind. So each is followed by a number that is 1 if the triangle lacks it. */
export function rowLayoutOf(mesh: Mesh): RowLayout {
  let width = mesh.poseSignatures ? SOURCE + 1 : SOURCE;
  const columns = withNormals(mesh).map((attribute) => {
    const first = width;
    const isField = attribute.key === 'fields';
    width += attribute.width + +isField;
    return { ...attribute, first, ...(isField ? rangeOf(attribute.values) : { low: 0, span: 1 }) };
  });
  return { width, columns };
}

/** A row always has normals, which `patchOf` computes. */
const withNormals = (mesh: Mesh): ListedAttribute[] => listAttributes({ ...mesh, normals: { values: mesh.positions } });

function rangeOf(values: FieldValues): { low: number; span: number } {
  let [low, high] = [Infinity, -Infinity];
  for (const value of values) {
    if (value < low && value > -Infinity) low = value;
    if (value > high && value < Infinity) high = value;
  }
  return { low, span: high - low };
}

export const isDeformable = ({ columns }: RowLayout): boolean => columns.some(({ key }) => key === 'poseSignatures');

/** The material of a triangle or a point, by bisection. */
export function materialAt(parts: readonly Part[], primitives: 'triangles' | 'points', index: number): number {
  let low = 0;
  for (let high = parts.length - 1; low < high; ) {
    const middle = (low + high) >> 1;
    if (parts[middle][primitives].end <= index) low = middle + 1;
    else high = middle;
  }
  return parts[low].material;
}

/** Some triangles of a mesh. `blockSpans` has the first and last block of each position, unless there is only one. */
export function patchOf(
  mesh: Mesh,
  { width, columns }: RowLayout,
  chosen: Uint32Array,
  block: number,
  blockSpans?: Float32Array,
): SurfacePatch {
  const vertices = cornersOf(mesh.triangles, chosen);
  const extracted = extractWithNormals(mesh, chosen, vertices);
  const kinds = new Float32Array(chosen.length);
  for (let i = 0; i < chosen.length; i++)
    kinds[i] = materialAt(mesh.parts, 'triangles', chosen[i]) * KINDS_PER_MATERIAL;
  const faces = sequence(vertices.length).map(triangleOfCorner);
  const feeds = withNormals(mesh).flatMap((attribute, i): Feed[] => {
    const { key, first, width: size, low, span } = columns[i];
    const { values, indices } = key === 'normals' ? shadingNormals(extracted) : atCorners(attribute, chosen, vertices);
    if (key !== 'fields') {
      markMissing(indices, kinds, 1 << i);
      return [feedOf(values, indices, first, size)];
    }
    const lacks = new Float32Array(chosen.length);
    const finite = indices.map((index) => (Number.isFinite(values[index * size]) ? index : NO_VALUE));
    markMissing(finite, lacks, 1);
    const present = indices.map((index, corner) => (lacks[faces[corner]] ? NO_VALUE : index));
    return [feedOf(values, present, first, size, low, span), feedOf(lacks, faces, first + size, 1)];
  });
  feeds.push(feedOf(kinds, faces, KIND, 1));

  const places = gather(firstAtSamePosition(extracted.positions), extracted.triangles);
  const triangles = firstOfEqualCorners(places, feeds);
  const corners = renumber(triangles, triangles.length);
  feeds.push(feedOf(mesh.positions, vertices, 0, 3));
  if (blockSpans) feeds.push(feedOf(blockSpans, vertices, FIRST_BLOCK, 2));
  const rows = new Float32Array(corners.length * width);
  for (const feed of feeds) fillColumns(rows, width, feed, corners);
  if (mesh.poseSignatures)
    for (let row = 0; row < corners.length; row++) rows[row * width + SOURCE] = vertices[corners[row]];
  return { rows, triangles, firstBlock: block, lastBlock: block };
}

/** Where some columns get their values for each corner. */
type Feed = ReturnType<typeof feedOf>;

function feedOf(values: FieldValues, indices: Uint32Array, first: number, size: number, low = 0, span = 1) {
  return { values, indices, first, size, low, span };
}

function atCorners(
  { values, indices }: Attribute<FieldValues>,
  chosen: Uint32Array,
  vertices: Uint32Array,
): Required<Attribute<FieldValues>> {
  return { values, indices: indices ? cornersOf(indices, chosen) : vertices };
}

function extractWithNormals(mesh: Mesh, chosen: Uint32Array, vertices: Uint32Array): Mesh {
  const given = mesh.normals && atCorners(mesh.normals, chosen, vertices);
  const normals = given && { values: pickRows(given.values, 3, given.indices), indices: sequence(vertices.length) };
  return extractTriangles(mesh, chosen, normals);
}

function markMissing(indices: Uint32Array, kinds: Float32Array, bit: number): void {
  for (let at = 0; at < indices.length; at++) if (indices[at] === NO_VALUE) kinds[triangleOfCorner(at)] |= bit;
}

function fillColumns(rows: Float32Array, width: number, feed: Feed, corners: Uint32Array): void {
  const { values, indices, first, size, low, span } = feed;
  for (let row = 0; row < corners.length; row++) {
    const index = indices[corners[row]];
    if (index === NO_VALUE) continue;
    for (let k = 0; k < size; k++) {
      const value = (values[index * size + k] - low) / span;
      rows[row * width + first + k] = Number.isFinite(value) ? value : 0;
    }
  }
}

/** At the hub of a fan only this many unlike corners are remembered, so that time grows in step with the mesh. */
const MOST_COMPARISONS = 16;

/** For each corner, an early one at its place that has the same values. */
function firstOfEqualCorners(places: Uint32Array, feeds: readonly Feed[]): Uint32Array {
  const first = new Uint32Array(places.length);
  // For each place, a chain of corner + 1.
  const heads = new Uint32Array(places.length);
  const next = new Uint32Array(places.length);
  finish(
    inRuns(places.length, (start, end) => {
      for (let corner = start; corner < end; corner++) {
        let other = heads[places[corner]] - 1;
        for (let tries = 1; other >= 0 && !areEqual(feeds, corner, other); tries++) {
          other = tries < MOST_COMPARISONS ? next[other] - 1 : -1;
        }
        first[corner] = other < 0 ? corner : other;
        if (other >= 0) continue;
        next[corner] = heads[places[corner]];
        heads[places[corner]] = corner + 1;
      }
    }),
  );
  return first;
}

function areEqual(feeds: readonly Feed[], one: number, other: number): boolean {
  for (let i = 0; i < feeds.length; i++) {
    const { values, indices, size } = feeds[i];
    const a = indices[one];
    const b = indices[other];
    if (a === b) continue;
    if (a === NO_VALUE || b === NO_VALUE) return false;
    for (let k = 0; k < size; k++) if (values[a * size + k] !== values[b * size + k]) return false;
  }
  return true;
}

/** A patch with other rows and triangles, less the rows that no triangle uses. The triangles are changed in place. */
export function withRows(
  { firstBlock, lastBlock }: SurfacePatch,
  rows: Float32Array,
  triangles: Uint32Array,
  width: number,
): SurfacePatch {
  // Made without spreading, all patches have one shape, and the loops over them are compiled once.
  return { rows: pickRows(rows, width, renumber(triangles, rows.length / width)), triangles, firstBlock, lastBlock };
}

/** Two patches of consecutive blocks as one. */
export function joinPatches(one: SurfacePatch, other: SurfacePatch, width: number): SurfacePatch {
  const rows = new Float32Array(one.rows.length + other.rows.length);
  rows.set(one.rows);
  rows.set(other.rows, one.rows.length);
  const triangles = new Uint32Array(one.triangles.length + other.triangles.length);
  triangles.set(one.triangles);
  for (let i = 0; i < other.triangles.length; i++) {
    triangles[one.triangles.length + i] = other.triangles[i] + one.rows.length / width;
  }
  return { rows, triangles, firstBlock: one.firstBlock, lastBlock: other.lastBlock };
}

export const positionsOf = ({ rows }: SurfacePatch, width: number): Float32Array =>
  pickRows(rows, width, sequence(rows.length / width), 0, 3);

/** Whether another patch has a vertex at this one's position. */
export const isOnCut = ({ rows, firstBlock, lastBlock }: SurfacePatch, width: number, vertex: number): boolean =>
  rows[vertex * width + FIRST_BLOCK] < firstBlock || rows[vertex * width + LAST_BLOCK] > lastBlock;
