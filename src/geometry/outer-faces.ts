// The surface of a volume is made of the faces that only one cell has.
import { finish, inRuns, type Steps } from '../base/steps.ts';
import { CELL_TYPE, type CellFace } from './cell-shapes.ts';
import { type CellList, cellFaces, isSolidType, ringOfPatch } from './cells.ts';
import { Growable } from './growable.ts';
import { OrientedUnionFind } from './union-find.ts';

/** Where an entry of the table has its values. The first four are its key. Entry 0 ends a chain. */
const LOWEST = 0;
const LOW = 1;
const HIGH = 2;
const SUM = 3;
const OWNER = 4;
const FACE = 5;
const NEXT = 6;
const ENTRY_LENGTH = 7;
/** In place of a face's number. */
const FLAT_CELL = 0x3fff_fffe;
const VACANT = 0x3fff_ffff;

/**
 * The faces that wait for their other side, each known by its lowest corner, the two beside that and the sum of all. A
 * face leaves the table when it is matched, so the table stays about as small as the surface.
 */
class WaitingFaces {
  readonly entries = new Growable(Uint32Array);
  readonly isOnSolid: Uint8Array;
  private readonly heads: Uint32Array;
  private readonly cells: CellList;
  private readonly samePoint: Uint32Array;
  private ring = new Uint32Array(8);
  private firstVacant = 0;

  constructor(cells: CellList, samePoint: Uint32Array) {
    this.cells = cells;
    this.samePoint = samePoint;
    this.isOnSolid = new Uint8Array(cells.types.length);
    this.heads = new Uint32Array(2 ** Math.ceil(Math.log2(cells.types.length + 1)));
    this.entries.padTo(ENTRY_LENGTH, VACANT);
  }

  addCell(cell: number, isSolid: boolean): void {
    const faces = cellFaces(this.cells, cell);
    const { samePoint } = this;
    const { nodes, starts } = this.cells;
    const start = starts[cell];
    for (let face = 0; face < faces.length; face++) {
      const { corners } = faces[face];
      if (corners.length > this.ring.length) this.ring = new Uint32Array(corners.length * 2);
      const { ring } = this;
      let size = 0;
      let lowest = 0;
      let sum = 0;
      let previous = samePoint[nodes[start + corners[corners.length - 1]]];
      for (let k = 0; k < corners.length; k++) {
        const point = samePoint[nodes[start + corners[k]]];
        if (point === previous) continue;
        ring[size] = previous = point;
        if (point < ring[lowest]) lowest = size;
        sum = (sum + point) >>> 0;
        size++;
      }
      if (size < 3) continue;
      const before = ring[lowest === 0 ? size - 1 : lowest - 1];
      const after = ring[lowest === size - 1 ? 0 : lowest + 1];
      this.add(ring[lowest], Math.min(before, after), Math.max(before, after), sum, cell, isSolid ? face : FLAT_CELL);
    }
  }

  private add(lowest: number, low: number, high: number, sum: number, cell: number, face: number): void {
    const { heads } = this;
    let table = this.entries.values;
    // Faces that are near in the file have near sums, and so stay in the processor's cache.
    const bucket = (lowest + 2 * low + 4 * high) & (heads.length - 1);
    for (let at = face === FLAT_CELL ? 0 : heads[bucket], before = 0; at !== 0; ) {
      const next = table[at + NEXT];
      if (
        table[at + SUM] === sum &&
        table[at + LOWEST] === lowest &&
        table[at + LOW] === low &&
        table[at + HIGH] === high
      ) {
        const wasFlat = table[at + FACE] === FLAT_CELL;
        if (before === 0) heads[bucket] = next;
        else table[before + NEXT] = next;
        table[at + FACE] = VACANT;
        table[at + NEXT] = this.firstVacant;
        this.firstVacant = at;
        if (!wasFlat) return;
        this.isOnSolid[table[at + OWNER]] = 1;
      } else before = at;
      at = next;
    }
    let at = this.firstVacant;
    if (at !== 0) this.firstVacant = table[at + NEXT];
    else {
      table = this.entries.reserve(ENTRY_LENGTH);
      at = this.entries.length;
      this.entries.length += ENTRY_LENGTH;
    }
    table[at + LOWEST] = lowest;
    table[at + LOW] = low;
    table[at + HIGH] = high;
    table[at + SUM] = sum;
    table[at + OWNER] = cell;
    table[at + FACE] = face;
    table[at + NEXT] = heads[bucket];
    heads[bucket] = at;
  }
}

export interface OuterFaces {
  /** For each solid cell on the surface, the numbers of its faces there. */
  readonly facesOfCell: Map<number, number[]>;
  /** A 1 for each flat cell that repeats a face of a solid one, as meshers write to name a boundary. */
  readonly isOnSolid?: Uint8Array;
}

/** Points with the same entry in `samePoint` count as one, so that cells meet even if they share no point. */
export function* findOuterFaces(cells: CellList, samePoint: Uint32Array): Steps<OuterFaces> {
  const waiting = new WaitingFaces(cells, samePoint);
  const { types } = cells;
  for (const isSolid of [false, true]) {
    yield* inRuns(types.length, (start, end) => {
      for (let cell = start; cell < end; cell++)
        if (isSolidType(types[cell]) === isSolid) waiting.addCell(cell, isSolid);
    });
  }
  const facesOfCell = new Map<number, number[]>();
  const table = waiting.entries.view();
  yield* inRuns(table.length / ENTRY_LENGTH, (start, end) => {
    for (let at = start * ENTRY_LENGTH; at < end * ENTRY_LENGTH; at += ENTRY_LENGTH) {
      if (table[at + FACE] >= FLAT_CELL) continue;
      const known = facesOfCell.get(table[at + OWNER]);
      if (known) known.push(table[at + FACE]);
      else facesOfCell.set(table[at + OWNER], [table[at + FACE]]);
    }
  });
  return { facesOfCell, isOnSolid: waiting.isOnSolid };
}

/**
 * The polygons of some faces of a solid cell, counterclockwise seen from outside, even if the cell is inside out. Its
 * `bulk` says how sure that is: a flat cell has no outside.
 */
export function outwardRings(
  cells: CellList,
  positions: Float32Array,
  cell: number,
  chosen: number[],
): { rings: number[][]; bulk: number } {
  const faces = cellFaces(cells, cell);
  const signs = cells.types[cell] === CELL_TYPE.polyhedron ? agreeingSigns(cells, cell, faces) : undefined;
  let volume = 0;
  for (let face = 0; face < faces.length; face++) {
    for (const patch of faces[face].patches)
      volume += (signs?.[face] ?? 1) * coneVolume(cells, positions, cell, faces[0].corners[0], patch);
  }
  const rings: number[][] = [];
  for (const face of chosen) {
    const isInward = (signs?.[face] ?? 1) * volume < 0;
    for (const patch of faces[face].patches) {
      const ring = ringOfPatch(cells, cell, isInward ? patch.toReversed() : patch);
      if (ring.length >= 3) rings.push(ring);
    }
  }
  return { rings, bulk: Math.abs(volume) };
}

/** Six times the signed volume between a node of a cell and one of its polygons. */
function coneVolume(cells: CellList, p: Float32Array, cell: number, apex: number, corners: readonly number[]): number {
  const { nodes } = cells;
  const start = cells.starts[cell];
  const tip = nodes[start + apex] * 3;
  const a = nodes[start + corners[0]] * 3;
  let volume = 0;
  for (let k = 2; k < corners.length; k++) {
    const b = nodes[start + corners[k - 1]] * 3;
    const c = nodes[start + corners[k]] * 3;
    for (let x = 0, y = 1, z = 2; x < 3; x++, y = z, z = x - 1) {
      const normal = (p[b + y] - p[a + y]) * (p[c + z] - p[a + z]) - (p[b + z] - p[a + z]) * (p[c + y] - p[a + y]);
      volume += normal * (p[a + x] - p[tip + x]);
    }
  }
  return volume;
}

/** -1 for each face that must be turned over so that all run against their neighbors along the edges that they share. */
function agreeingSigns(cells: CellList, cell: number, faces: readonly CellFace[]): number[] {
  const firstAtEdge = new Map<string, [face: number, from: number]>();
  const shell = new OrientedUnionFind(faces.length);
  faces.forEach(({ corners }, face) => {
    ringOfPatch(cells, cell, corners).forEach((from, k, ring) => {
      const to = ring[(k + 1) % ring.length];
      const edge = from < to ? `${from} ${to}` : `${to} ${from}`;
      const other = firstAtEdge.get(edge);
      if (other) shell.join(face, other[0], +(from === other[1]));
      else firstAtEdge.set(edge, [face, from]);
    });
  });
  return Array.from(finish(shell.grouped()).flips, (flip) => (flip ? -1 : 1));
}
