import { inRuns, type Steps } from '../../base/steps.ts';
import type { Mesh } from '../../geometry/mesh.ts';
import { SPLAT_COLOR, SPLAT_OPACITY, SPLAT_WIDTH } from '../../geometry/splats.ts';
import type { Matrix } from '../../math/matrix.ts';
import { clamp } from '../../math/scalar.ts';
import type { Lens } from '../camera/camera.ts';
import { withCapacity } from '../capacity.ts';
import { lookAlong, sheenOf } from './harmonics.ts';

/** An ellipse is x, y, depth, its covariance on the grid as xx, xy and yy, its opacity, red, green and blue. */
export const ELLIPSE_WIDTH = 10;
/** A fainter share of a splat is left out. */
export const FAINTEST_SPLAT = 1 / 255;
/** In standard deviations: where an opaque splat gets that faint. */
export const SPLAT_REACH = Math.sqrt(-2 * Math.log(FAINTEST_SPLAT));
/** In square samples. It is added to each variance, so that no splat falls between the samples. */
const BLUR = 0.3;
/** In grids. Farther out, the linear stand-in for perspective would smear a splat across the picture. */
const GUARD = 0.15;
const DIGIT_BITS = 12;
const DIGITS = 1 << DIGIT_BITS;

/** Gaussian splats as they land on a lens's grid (Zwicker et al. 2001, "EWA Volume Splatting"). */
export class Ellipses {
  count = 0;
  values = new Float32Array(0);
  private keys = new Int32Array(0);
  private order = new Int32Array(0);
  private spare = new Int32Array(0);

  *add(mesh: Mesh, toView: Matrix, lens: Lens): Steps {
    const most = this.count + mesh.points.length;
    if (most > this.keys.length) {
      this.values = withCapacity(this.values, most * ELLIPSE_WIDTH);
      [this.keys, this.order, this.spare] = [0, 1, 2].map(() => new Int32Array(this.values.length / ELLIPSE_WIDTH));
    }
    yield* inRuns(mesh.points.length, (start, end) => this.addRun(mesh, start, end, toView, lens));
  }

  private addRun(mesh: Mesh, start: number, end: number, m: Matrix, lens: Lens): void {
    const { values } = this;
    const { positions, points } = mesh;
    const splats = mesh.splats?.values as Float32Array;
    const harmonics = mesh.harmonics?.values;
    const { width, height, centerX, centerY, scaleX, scaleY, perspective, nearW } = lens;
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
      if (!(w >= nearW) || splats[from + SPLAT_OPACITY] < FAINTEST_SPLAT) continue;
      const inverseW = 1 / w;
      const x = (m0 * px + m1 * py + m2 * pz + m3) * inverseW;
      const y = (m4 * px + m5 * py + m6 * pz + m7) * inverseW;
      const gridX = centerX + scaleX * x;
      const gridY = centerY + scaleY * y;

      // u and v say how the grid's x and y change with the position.
      const leanX = (clamp(gridX, -GUARD * width, (1 + GUARD) * width) - centerX) * perspective;
      const leanY = (clamp(gridY, -GUARD * height, (1 + GUARD) * height) - centerY) * perspective;
      // biome-ignore format: two vectors, and the covariance
      const u0 = scaleX * m0 + leanX * m8, u1 = scaleX * m1 + leanX * m9, u2 = scaleX * m2 + leanX * m10,
        v0 = scaleY * m4 + leanY * m8, v1 = scaleY * m5 + leanY * m9, v2 = scaleY * m6 + leanY * m10,
        c0 = splats[from], c1 = splats[from + 1], c2 = splats[from + 2],
        c3 = splats[from + 3], c4 = splats[from + 4], c5 = splats[from + 5];
      // biome-ignore format: the covariance times u, and times v
      const s0 = c0 * u0 + c1 * u1 + c2 * u2, s1 = c1 * u0 + c3 * u1 + c4 * u2, s2 = c2 * u0 + c4 * u1 + c5 * u2,
        t0 = c0 * v0 + c1 * v1 + c2 * v2, t1 = c1 * v0 + c3 * v1 + c4 * v2, t2 = c2 * v0 + c4 * v1 + c5 * v2;
      const shrink = inverseW * inverseW;
      const xx = (u0 * s0 + u1 * s1 + u2 * s2) * shrink + BLUR;
      const yy = (v0 * t0 + v1 * t1 + v2 * t2) * shrink + BLUR;
      const isNearX = Math.abs(gridX - width / 2) < width / 2 + SPLAT_REACH * Math.sqrt(xx);
      if (!(isNearX && Math.abs(gridY - height / 2) < height / 2 + SPLAT_REACH * Math.sqrt(yy))) continue;

      const at = this.count++ * ELLIPSE_WIDTH;
      values[at] = gridX;
      values[at + 1] = gridY;
      values[at + 2] = z * inverseW;
      values[at + 3] = xx;
      values[at + 4] = (v0 * s0 + v1 * s1 + v2 * s2) * shrink;
      values[at + 5] = yy;
      values[at + 6] = splats[from + SPLAT_OPACITY];
      if (harmonics) {
        // The ray from the eye is (x / e, y / e, −1), and the transposed matrix turns it back.
        const dx = x * perspective;
        const dy = y * perspective;
        lookAlong(m0 * dx + m4 * dy - m8, m1 * dx + m5 * dy - m9, m2 * dx + m6 * dy - m10);
      }
      for (let k = 0; k < 3; k++) {
        const sheen = harmonics ? sheenOf(harmonics, vertex * 3 + k) : 0;
        values[at + 7 + k] = Math.max(splats[from + SPLAT_COLOR + k] + sheen, 0);
      }
    }
  }

  /** Their numbers from near to far: two counting sorts, by the low and the high digit of the depth. */
  *sorted(): Steps<Int32Array> {
    const { count, values, keys, order, spare } = this;
    let [near, far] = [-Infinity, Infinity];
    yield* inRuns(count, (start, end) => {
      for (let i = start; i < end; i++) {
        const depth = values[i * ELLIPSE_WIDTH + 2];
        if (depth > near) near = depth;
        if (depth < far) far = depth;
      }
    });
    const scale = (DIGITS * DIGITS - 1) / (near - far || 1);
    yield* inRuns(count, (start, end) => {
      for (let i = start; i < end; i++) {
        keys[i] = (near - values[i * ELLIPSE_WIDTH + 2]) * scale;
        order[i] = i;
      }
    });
    yield* sortByDigit(keys, 0, order, spare, count);
    yield* sortByDigit(keys, DIGIT_BITS, spare, order, count);
    return order;
  }
}

function* sortByDigit(keys: Int32Array, shift: number, items: Int32Array, sorted: Int32Array, count: number): Steps {
  const places = new Int32Array(DIGITS + 1);
  yield* inRuns(count, (start, end) => {
    for (let i = start; i < end; i++) places[((keys[i] >> shift) & (DIGITS - 1)) + 1]++;
  });
  for (let digit = 0; digit < DIGITS; digit++) places[digit + 1] += places[digit];
  yield* inRuns(count, (start, end) => {
    for (let i = start; i < end; i++) sorted[places[(keys[items[i]] >> shift) & (DIGITS - 1)]++] = items[i];
  });
}
