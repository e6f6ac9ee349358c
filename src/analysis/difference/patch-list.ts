import { inRuns, type Steps } from '../../base/steps.ts';
import { Growable } from '../../geometry/growable.ts';
import { createMesh, type Mesh } from '../../geometry/mesh.ts';
import { growBox } from '../../math/boxes.ts';
import type { Vec3 } from '../../math/vector.ts';
import { nearestOnTriangle } from '../spatial/nearest.ts';
import { type Patch, PatchCorner } from './patch.ts';

const foot = new Float64Array(3);

/** So many take a few milliseconds. */
export const PATCHES_IN_A_STEP = 512;

export function forEachPatch(count: number, visit: (patch: number) => void): Steps {
  function run(start: number, end: number): void {
    for (let patch = start; patch < end; patch++) visit(patch);
  }
  return inRuns(count, run, PATCHES_IN_A_STEP);
}

/** Patches in flat arrays, as there may be millions. */
export class PatchList {
  readonly coordinates = new Growable(Float64Array);
  /** The number of corners up to the end of each patch. */
  private readonly ends = new Growable(Uint32Array);

  get count(): number {
    return this.ends.length;
  }

  add(patch: Patch): void {
    const values = this.coordinates.reserve(3 * patch.length);
    let at = this.coordinates.length;
    for (let i = 0; i < patch.length; i++) {
      const { x, y, z } = patch[i];
      values[at++] = x;
      values[at++] = y;
      values[at++] = z;
    }
    this.coordinates.length = at;
    this.ends.push(at / 3);
  }

  at(index: number): Patch {
    const { values } = this.coordinates;
    const patch: PatchCorner[] = [];
    for (let at = this.startOf(index) * 3; at < this.ends.values[index] * 3; at += 3) {
      patch.push(new PatchCorner(values[at], values[at + 1], values[at + 2]));
    }
    return patch;
  }

  /** Writes the mean of a patch's corners. */
  middleOf(index: number, out: Float64Array): void {
    const [start, end] = [this.startOf(index), this.ends.values[index]];
    for (let axis = 0; axis < 3; axis++) {
      let sum = 0;
      for (let corner = start; corner < end; corner++) sum += this.coordinates.values[corner * 3 + axis];
      out[axis] = sum / (end - start);
    }
  }

  /** Whether two patches have corners that are less than `margin` apart along each axis. */
  shareCorner(index: number, other: number, margin: number): boolean {
    const { values } = this.coordinates;
    const [start, end] = [this.startOf(other) * 3, this.ends.values[other] * 3];
    for (let a = this.startOf(index) * 3, last = this.ends.values[index] * 3; a < last; a += 3) {
      for (let b = start; b < end; b += 3) {
        if (Math.abs(values[a] - values[b]) >= margin) continue;
        if (Math.abs(values[a + 1] - values[b + 1]) < margin && Math.abs(values[a + 2] - values[b + 2]) < margin)
          return true;
      }
    }
    return false;
  }

  isWithin(index: number, point: Float64Array, radius: number): boolean {
    const [first, last] = [this.startOf(index) * 3, this.ends.values[index] * 3 - 3];
    const { values } = this.coordinates;
    // Most are ruled out by their box.
    for (let axis = 0; axis < 3; axis++) {
      let low = values[first + axis];
      let high = low;
      for (let at = first + 3 + axis; at <= last + axis; at += 3) {
        low = Math.min(low, values[at]);
        high = Math.max(high, values[at]);
      }
      if (point[axis] < low - radius || point[axis] > high + radius) return false;
    }
    // A line or a point is a triangle with repeated corners.
    for (let c = last; c === last || c > first + 3; c -= 3)
      if (nearestOnTriangle(values, first, Math.max(first, c - 3), c, point, foot) < radius * radius) return true;
    return false;
  }

  growBox(boxes: Float64Array, box: number, index: number): void {
    growBox(boxes, box, this.coordinates.values, this.startOf(index) * 3, this.ends.values[index] * 3);
  }

  /** The mesh has a vertex for each corner of each patch, in order. */
  *toMesh(origin: Vec3): Steps<Mesh> {
    const [triangles, lines, points] = [0, 1, 2].map(() => new Growable(Uint32Array));
    const positions = new Float32Array(this.coordinates.length);
    const { values } = this.coordinates;
    yield* inRuns(this.count, (from, to) => {
      for (let index = from; index < to; index++) {
        const [start, end] = [this.startOf(index), this.ends.values[index]];
        for (let at = start * 3; at < end * 3; at++) positions[at] = values[at] - origin[at % 3];
        if (end - start < 3) for (let i = start; i < end; i++) (end - start === 1 ? points : lines).push(i);
        for (let last = start + 2; last < end; last++) {
          triangles.push(start);
          triangles.push(last - 1);
          triangles.push(last);
        }
      }
    });
    return createMesh({ origin, positions, triangles: triangles.view(), lines: lines.view(), points: points.view() });
  }

  /** The number of corners before a patch. */
  startOf(index: number): number {
    return index > 0 ? this.ends.values[index - 1] : 0;
  }
}
