import { radixSort } from '../../base/radix-sort.ts';
import { inRuns, type Steps } from '../../base/steps.ts';
import type { Mesh } from '../../geometry/mesh.ts';
import { SPLAT_OPACITY, SPLAT_WIDTH, splatArraysOf } from '../../geometry/splats.ts';
import type { Matrix } from '../../math/matrix.ts';
import { clamp } from '../../math/scalar.ts';
import { withCapacity } from '../capacity.ts';
import type { Frame } from '../frame.ts';
import { colorSeen } from './harmonics.ts';

/**
 * An ellipse is x, y, depth, its covariance on the grid as xx, xy and yy, its opacity, its reach, red, green and blue.
 * The reach is the squared number of standard deviations at which it ends.
 */
export const ELLIPSE_WIDTH = 11;
/** A fainter share of a splat is left out. */
export const FAINTEST_SPLAT = 1 / 255;
export const LONGEST_REACH = -2 * Math.log(FAINTEST_SPLAT);
/** The reach by how many times as opaque a splat's center is as its rim, in this many steps to each. */
const REACH_STEPS = 16;
const REACHES = new Float32Array(REACH_STEPS * 256).map((_, i) =>
  Math.min(2 * Math.log(i / REACH_STEPS), LONGEST_REACH),
);
/** In a moving frame, a splat ends at a quarter of its opacity or where it gets this faint, whichever is farther out. */
const [FAINTEST_LARGE, FAINTEST_SMALL] = [1 / 32, 1 / 10];
/** The determinant of a small splat's covariance is under this. Its rim cannot be made out. */
const SMALL_SPLAT = 2;
/** In square samples. It is added to each variance, so that no splat falls between the samples. */
const BLUR = 0.3;
/** A moving frame's samples are about twice as far apart as a still's. Its splats must not cover any more for that. */
const MOVING_BLUR = 0.17;
const MOVING_DILATION = BLUR / 4;
/** In grids. Farther out, the linear stand-in for perspective would smear a splat across the picture. */
const GUARD = 0.15;
const DIGIT_BITS = 12;

/** Gaussian splats as they land on a lens's grid (Zwicker et al. 2001, "EWA Volume Splatting"). */
export class Ellipses {
  count = 0;
  values = new Float32Array(0);
  /** The depths that sorting tells apart. Splats off the grid count too, so that all bands sort alike. */
  private near = -Infinity;
  private far = Infinity;
  /** Room for sorting. */
  private lists = new Uint32Array(0);

  clear(): void {
    this.count = 0;
    this.near = -Infinity;
    this.far = Infinity;
  }

  *add(mesh: Mesh, toView: Matrix, frame: Frame): Steps {
    const most = this.count + mesh.points.length;
    if (most * ELLIPSE_WIDTH > this.values.length) {
      this.values = withCapacity(this.values, most * ELLIPSE_WIDTH);
      this.lists = new Uint32Array((4 * this.values.length) / ELLIPSE_WIDTH);
    }
    yield* inRuns(mesh.points.length, (start, end) => this.addRun(mesh, start, end, toView, frame));
  }

  private addRun(mesh: Mesh, start: number, end: number, m: Matrix, frame: Frame): void {
    const { sampleLens: lens, wholeLens, samplesPerSide, isMoving } = frame;
    const blur = isMoving ? MOVING_BLUR : BLUR;
    // This part of the blur makes a splat fainter as it makes it wider (Yu et al. 2024, "Mip-Splatting").
    const faded = mesh.isAntialiased ? blur : isMoving ? blur - MOVING_DILATION : 0;
    const { values } = this;
    const { points } = mesh;
    const arrays = splatArraysOf(mesh);
    const { positions, splats } = arrays;
    const { width, height, centerX, centerY, scaleX, scaleY, perspective, nearW } = lens;
    // The guard lies around the whole picture, so that a splat has one shape in all bands.
    const guardTop = (-GUARD * wholeLens.height - wholeLens.centerY) * samplesPerSide;
    const guardBottom = guardTop + (1 + 2 * GUARD) * wholeLens.height * samplesPerSide;
    // biome-ignore format: the matrix, laid out as one
    const m0 = m[0], m1 = m[1], m2 = m[2], m3 = m[3],
      m4 = m[4], m5 = m[5], m6 = m[6], m7 = m[7],
      m8 = m[8], m9 = m[9], m10 = m[10], m11 = m[11];
    for (let i = start; i < end; i++) {
      const vertex = points[i];
      const from = vertex * SPLAT_WIDTH;
      // biome-ignore format: one position
      const px = positions[vertex * 3], py = positions[vertex * 3 + 1], pz = positions[vertex * 3 + 2];
      const z = m8 * px + m9 * py + m10 * pz + m11;
      const w = 1 - z * perspective;
      if (!(w >= nearW)) continue;
      const inverseW = 1 / w;
      const x = (m0 * px + m1 * py + m2 * pz + m3) * inverseW;
      const y = (m4 * px + m5 * py + m6 * pz + m7) * inverseW;
      const gridX = centerX + scaleX * x;
      const gridY = centerY + scaleY * y;

      // u and v say how the grid's x and y change with the position.
      const leanX = (clamp(gridX, -GUARD * width, (1 + GUARD) * width) - centerX) * perspective;
      const leanY = clamp(gridY - centerY, guardTop, guardBottom) * perspective;
      // biome-ignore format: two vectors, and the covariance
      const u0 = scaleX * m0 + leanX * m8, u1 = scaleX * m1 + leanX * m9, u2 = scaleX * m2 + leanX * m10,
        v0 = scaleY * m4 + leanY * m8, v1 = scaleY * m5 + leanY * m9, v2 = scaleY * m6 + leanY * m10,
        c0 = splats[from], c1 = splats[from + 1], c2 = splats[from + 2],
        c3 = splats[from + 3], c4 = splats[from + 4], c5 = splats[from + 5];
      // biome-ignore format: the covariance times u, and times v
      const s0 = c0 * u0 + c1 * u1 + c2 * u2, s1 = c1 * u0 + c3 * u1 + c4 * u2, s2 = c2 * u0 + c4 * u1 + c5 * u2,
        t0 = c0 * v0 + c1 * v1 + c2 * v2, t1 = c1 * v0 + c3 * v1 + c4 * v2, t2 = c2 * v0 + c4 * v1 + c5 * v2;
      const shrink = inverseW * inverseW;
      const xx = (u0 * s0 + u1 * s1 + u2 * s2) * shrink + blur;
      const yy = (v0 * t0 + v1 * t1 + v2 * t2) * shrink + blur;
      const xy = (v0 * s0 + v1 * s1 + v2 * s2) * shrink;
      const determinant = xx * yy - xy * xy;
      const kept = faded > 0 ? Math.sqrt(((xx - faded) * (yy - faded) - xy * xy) / determinant) : 1;
      const opacity = splats[from + SPLAT_OPACITY] * kept;
      if (!(opacity > FAINTEST_SPLAT)) continue;
      const ratio =
        opacity / (isMoving ? (determinant < SMALL_SPLAT ? FAINTEST_SMALL : FAINTEST_LARGE) : FAINTEST_SPLAT);
      const reach = REACHES[((isMoving && ratio < 4 ? 4 : ratio) * REACH_STEPS) | 0];
      const depth = Math.fround(z * inverseW);
      if (depth > this.near) this.near = depth;
      if (depth < this.far) this.far = depth;
      const outsideX = Math.abs(gridX - width / 2) - width / 2;
      const outsideY = Math.abs(gridY - height / 2) - height / 2;
      if (outsideX * Math.abs(outsideX) > reach * xx || outsideY * Math.abs(outsideY) > reach * yy) continue;

      const at = this.count++ * ELLIPSE_WIDTH;
      values[at] = gridX;
      values[at + 1] = gridY;
      values[at + 2] = depth;
      values[at + 3] = xx;
      values[at + 4] = xy;
      values[at + 5] = yy;
      values[at + 6] = opacity;
      values[at + 7] = reach;
      colorSeen(arrays, vertex, m, perspective, values, at + 8);
    }
  }

  /** Their numbers from near to far. */
  *sorted(): Steps<Uint32Array> {
    const { count, values, near, far } = this;
    const [items, keys, spareItems, spareKeys] = [0, 1, 2, 3].map((k) =>
      this.lists.subarray(k * count, (k + 1) * count),
    );
    const scale = (2 ** (2 * DIGIT_BITS) - 1) / (near - far || 1);
    yield* inRuns(count, (start, end) => {
      for (let i = start; i < end; i++) {
        keys[i] = (near - values[i * ELLIPSE_WIDTH + 2]) * scale;
        items[i] = i;
      }
    });
    return (yield* radixSort({ items, keys }, { items: spareItems, keys: spareKeys }, 2, DIGIT_BITS)).items;
  }
}
