import { gather, pickRows } from '../draft.ts';
import type { Mesh } from '../mesh.ts';
import { byKey, createPiece } from './cut.ts';
import { materialAt } from './patch.ts';
import { type Delivery, PIECE_SIZE, type Piece } from './pieces.ts';
import { boxesOf, CODE_BITS, type SpatialOrder, spatialOrder } from './spatial-order.ts';

const FEWEST_POINTS = 256;
/** A level is worth keeping if it has at most this share of the last one's points. */
const WORTHWHILE_SHARE = 0.7;
const PIECES_IN_A_DELIVERY = 16;

/** The levels of a point cloud: all points, then one from each box of ever coarser grids. The error is a box's side. */
export function* cloudLevels(mesh: Mesh): Generator<Delivery> {
  let order = spatialOrder(mesh.positions, mesh.points, 1);
  yield* deliver(mesh, order, 0);
  for (let shift = 0; shift < CODE_BITS && order.items.length > FEWEST_POINTS; shift++) {
    const count = countBoxes(order.codes, shift);
    if (count > WORTHWHILE_SHARE * order.items.length) continue;
    order = onePerBox(order, shift, count);
    yield* deliver(mesh, order, order.cellSize * 2 ** (shift / 3));
  }
}

function countBoxes(codes: Uint32Array, shift: number): number {
  let count = 1;
  for (let i = 1; i < codes.length; i++) count += +(codes[i] >> shift !== codes[i - 1] >> shift);
  return count;
}

function onePerBox({ items, codes, cellSize }: SpatialOrder, shift: number, count: number): SpatialOrder {
  const kept = new Uint32Array(count);
  for (let box = 0, start = 0, end = 0; box < count; box++, start = end) {
    while (end < codes.length && codes[end] >> shift === codes[start] >> shift) end++;
    // Always taking the first would shift the cloud toward one corner.
    kept[box] = start + ((Math.imul(box, 0x9e3779b1) >>> 8) % (end - start));
  }
  return { items: gather(items, kept), codes: gather(codes, kept), cellSize };
}

function* deliver(mesh: Mesh, { items, codes }: SpatialOrder, error: number): Generator<Delivery> {
  const boxes = boxesOf(codes, PIECE_SIZE);
  while (boxes.length > 0) {
    const pieces = boxes
      .splice(0, PIECES_IN_A_DELIVERY)
      .flatMap((box) => cut(mesh, items.subarray(box.start, box.end)));
    yield { pieces, error, endsLevel: boxes.length === 0 };
  }
}

function cut({ positions, points, parts, bodyColors }: Mesh, items: Uint32Array): Piece[] {
  const groups: [number, Uint32Array][] =
    parts.length > 1 ? byKey(items, (item) => materialAt(parts, 'points', item)) : [[parts[0].material, items]];
  return groups.map(([material, chosen]) => {
    const vertices = gather(points, chosen);
    const colors = bodyColors && !bodyColors.indices ? { values: pickRows(bodyColors.values, 3, vertices) } : undefined;
    // A piece's points are all of its positions, which is left for the receiver to fill in.
    return createPiece({ positions: pickRows(positions, 3, vertices), bodyColors: colors }, material);
  });
}
