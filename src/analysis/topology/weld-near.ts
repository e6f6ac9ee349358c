import { mixBits } from '../../geometry/weld.ts';
import type { Vec3 } from '../../math/vector.ts';

/** Cells are this many tolerances wide, so that few points are near enough to a border to look across it. */
const CELL_TOLERANCES = 16;

/** For each point, an early one within `tolerance` of it on every axis. `center` keeps the cells' numbers small. */
export function firstNearby(points: Float64Array, tolerance: number, center: Vec3): Uint32Array {
  const count = points.length / 3;
  const first = new Uint32Array(count);
  // An open-addressed table of point + 1, at most half full. Only points that found no earlier one are in it.
  const shift = Math.clz32(count * 2 + 1);
  const slots = new Uint32Array(2 ** (32 - shift));
  const mask = slots.length - 1;
  const cellsPerUnit = 1 / (CELL_TOLERANCES * tolerance || 1);

  const cellOf = (point: number, axis: number, offset: number): number =>
    Math.round((points[point * 3 + axis] - center[axis] + offset) * cellsPerUnit) | 0;
  const slotOf = (x: number, y: number, z: number): number => mixBits(mixBits(mixBits(0, x), y), z) >>> shift;
  const isNear = (a: number, b: number): boolean =>
    Math.abs(points[a * 3] - points[b * 3]) <= tolerance &&
    Math.abs(points[a * 3 + 1] - points[b * 3 + 1]) <= tolerance &&
    Math.abs(points[a * 3 + 2] - points[b * 3 + 2]) <= tolerance;

  function find(point: number): number {
    for (let x = cellOf(point, 0, -tolerance), lastX = cellOf(point, 0, tolerance); x <= lastX; x++) {
      for (let y = cellOf(point, 1, -tolerance), lastY = cellOf(point, 1, tolerance); y <= lastY; y++) {
        for (let z = cellOf(point, 2, -tolerance), lastZ = cellOf(point, 2, tolerance); z <= lastZ; z++) {
          for (let slot = slotOf(x, y, z); slots[slot] !== 0; slot = (slot + 1) & mask) {
            if (isNear(point, slots[slot] - 1)) return slots[slot] - 1;
          }
        }
      }
    }
    let slot = slotOf(cellOf(point, 0, 0), cellOf(point, 1, 0), cellOf(point, 2, 0));
    while (slots[slot] !== 0) slot = (slot + 1) & mask;
    slots[slot] = point + 1;
    return point;
  }

  for (let point = 0; point < count; point++) first[point] = find(point);
  return first;
}
