import { gather, pickRows, sequence } from '../arrays.ts';
import { cornersOf, renumber } from '../corners.ts';
import { type Attribute, createMesh, type Mesh, NO_VALUE, type Part } from '../mesh.ts';
import { shadingNormals } from '../normals.ts';

/** A stretch of surface in the form that the simplifier takes: all that is known of a corner is in one row. */
export interface Patch {
  readonly rows: Float32Array;
  readonly triangles: Uint32Array;
  /** A large mesh is cut into numbered blocks, and the patch holds these. */
  readonly firstBlock: number;
  readonly lastBlock: number;
}

// A row is x, y and z, then these three, then the attributes.
/** Triangles of one kind have one material and lack the same attributes. */
export const KIND = 3;
/** The first and last of the blocks that touch this position. */
const FIRST_BLOCK = 4;
const LAST_BLOCK = 5;

const SIZES = { normals: 3, bodyColors: 3, uvs: 2, surfaceColors: 3, specularities: 1, roughnesses: 1 };
export const ATTRIBUTE_NAMES = Object.keys(SIZES) as (keyof typeof SIZES)[];
/** A kind is the material times this, plus bit i if the layout's column i has no values. */
export const KINDS_PER_MATERIAL = 1 << ATTRIBUTE_NAMES.length;

export interface Layout {
  readonly width: number;
  readonly columns: readonly { readonly name: keyof typeof SIZES; readonly first: number; readonly size: number }[];
}

export function layoutOf(mesh: Mesh): Layout {
  let width = LAST_BLOCK + 1;
  const columns = ATTRIBUTE_NAMES.filter((name) => name === 'normals' || mesh[name]).map((name) => {
    width += SIZES[name];
    return { name, first: width - SIZES[name], size: SIZES[name] };
  });
  return { width, columns };
}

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
  layout: Layout,
  chosen: Uint32Array,
  block: number,
  blockSpans?: Float32Array,
): Patch {
  const { width, columns } = layout;
  const vertices = cornersOf(mesh.triangles, chosen);
  const rows = new Float32Array(vertices.length * width);
  const kinds = chosen.map((triangle) => materialAt(mesh.parts, 'triangles', triangle) * KINDS_PER_MATERIAL);
  fillColumns(rows, width, 0, 3, mesh.positions, vertices);
  if (blockSpans) fillColumns(rows, width, FIRST_BLOCK, 2, blockSpans, vertices);

  columns.forEach(({ name, first, size }, column) => {
    const { values, indices } =
      name === 'normals' ? normalsOf(mesh, chosen, vertices) : atCorners(mesh[name] as Attribute, chosen, vertices);
    fillColumns(rows, width, first, size, values, indices);
    for (let corner = indices.indexOf(NO_VALUE); corner >= 0; corner = indices.indexOf(NO_VALUE, corner + 1)) {
      kinds[(corner / 3) | 0] |= 1 << column;
    }
  });
  for (let corner = 0; corner < vertices.length; corner++) rows[corner * width + KIND] = kinds[(corner / 3) | 0];
  return compacted({ rows, triangles: firstOfEqualRows(rows, width), firstBlock: block, lastBlock: block }, width);
}

function atCorners({ values, indices }: Attribute, chosen: Uint32Array, vertices: Uint32Array): Required<Attribute> {
  return { values, indices: indices ? cornersOf(indices, chosen) : vertices };
}

function normalsOf(mesh: Mesh, chosen: Uint32Array, vertices: Uint32Array): Required<Attribute> {
  const given = mesh.normals && atCorners(mesh.normals, chosen, vertices);
  return shadingNormals(
    createMesh({
      positions: pickRows(mesh.positions, 3, vertices),
      triangles: sequence(vertices.length),
      normals: given && { values: pickRows(given.values, 3, given.indices) },
      smoothingGroups: mesh.smoothingGroups && gather(mesh.smoothingGroups, chosen),
    }),
  );
}

function fillColumns(
  rows: Float32Array,
  width: number,
  first: number,
  size: number,
  values: Float32Array,
  indices: Uint32Array,
): void {
  for (let row = 0; row < indices.length; row++) {
    if (indices[row] === NO_VALUE) continue;
    for (let k = 0; k < size; k++) {
      const value = values[indices[row] * size + k];
      rows[row * width + first + k] = Number.isFinite(value) ? value : 0;
    }
  }
}

/** For each row, the first that has the same bits. */
function firstOfEqualRows(rows: Float32Array, width: number): Uint32Array {
  const bits = new Int32Array(rows.buffer);
  const first = new Uint32Array(rows.length / width);
  const shift = Math.clz32(first.length + 1);
  // Chains of row + 1, by hash.
  const heads = new Uint32Array(2 ** (32 - shift));
  const next = new Uint32Array(first.length);
  for (let row = 0; row < first.length; row++) {
    let hash = 0;
    for (let k = 0; k < width; k++) hash = Math.imul(hash ^ (hash >>> 15) ^ bits[row * width + k], 0x9e3779b1);
    let other = heads[hash >>> shift] - 1;
    for (; other >= 0; other = next[other] - 1) {
      let k = 0;
      while (k < width && bits[row * width + k] === bits[other * width + k]) k++;
      if (k === width) break;
    }
    first[row] = other < 0 ? row : other;
    if (other >= 0) continue;
    next[row] = heads[hash >>> shift];
    heads[hash >>> shift] = row + 1;
  }
  return first;
}

/** Without the rows that no triangle uses. The triangles are changed in place. */
export const compacted = (patch: Patch, width: number): Patch => ({
  ...patch,
  rows: pickRows(patch.rows, width, renumber(patch.triangles, patch.rows.length / width)),
});

/** Two patches of consecutive blocks as one. */
export function joined(one: Patch, other: Patch, width: number): Patch {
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

export const positionsOf = ({ rows }: Patch, width: number): Float32Array =>
  pickRows(rows, width, sequence(rows.length / width), 0, 3);

/** Whether another patch has a vertex at this one's position. */
export const isOnCut = ({ rows, firstBlock, lastBlock }: Patch, width: number, vertex: number): boolean =>
  rows[vertex * width + FIRST_BLOCK] < firstBlock || rows[vertex * width + LAST_BLOCK] > lastBlock;
