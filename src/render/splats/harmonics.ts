import { HARMONIC_COUNT, type Harmonics, SPLAT_COLOR, SPLAT_WIDTH, type SplatArrays } from '../../geometry/splats.ts';
import type { Matrix } from '../../math/matrix.ts';

const basis = new Float64Array(HARMONIC_COUNT);

/** Writes a splat's red, green and blue as they look from the eye. */
export function colorSeen(
  from: SplatArrays,
  row: number,
  m: Matrix,
  perspective: number,
  out: Float32Array,
  at: number,
): void {
  const { positions, splats, harmonics } = from;
  if (harmonics) {
    // biome-ignore format: one position
    const px = positions[row * 3], py = positions[row * 3 + 1], pz = positions[row * 3 + 2];
    // The ray from the eye is (x / e, y / e, z / e − 1), and the transposed matrix turns it back.
    const x = (m[0] * px + m[1] * py + m[2] * pz + m[3]) * perspective;
    const y = (m[4] * px + m[5] * py + m[6] * pz + m[7]) * perspective;
    const z = (m[8] * px + m[9] * py + m[10] * pz + m[11]) * perspective - 1;
    lookAlong(m[0] * x + m[4] * y + m[8] * z, m[1] * x + m[5] * y + m[9] * z, m[2] * x + m[6] * y + m[10] * z);
  }
  const first = row * SPLAT_WIDTH + SPLAT_COLOR;
  for (let k = 0; k < 3; k++) {
    const color = splats[first + k] + (harmonics ? sheenOf(harmonics, row, k) : 0);
    out[at + k] = color > 0 ? color : 0;
  }
}

/** Sets the direction from the eye to a splat, of any length, in the splat's own axes. */
function lookAlong(dx: number, dy: number, dz: number): void {
  const scale = 1 / Math.sqrt(dx * dx + dy * dy + dz * dz);
  // biome-ignore format: one direction, and its squares
  const x = dx * scale, y = dy * scale, z = dz * scale, xx = x * x, yy = y * y, zz = z * z;
  // The real spherical harmonics of degrees 1 to 3, with the Condon–Shortley signs.
  basis[0] = -0.4886025 * y;
  basis[1] = 0.4886025 * z;
  basis[2] = -0.4886025 * x;
  basis[3] = 1.0925484 * x * y;
  basis[4] = -1.0925484 * y * z;
  basis[5] = 0.3153916 * (2 * zz - xx - yy);
  basis[6] = -1.0925484 * x * z;
  basis[7] = 0.5462742 * (xx - yy);
  basis[8] = -0.5900436 * y * (3 * xx - yy);
  basis[9] = 2.8906114 * x * y * z;
  basis[10] = -0.4570458 * y * (4 * zz - xx - yy);
  basis[11] = 0.3731763 * z * (2 * zz - 3 * xx - 3 * yy);
  basis[12] = -0.4570458 * x * (4 * zz - xx - yy);
  basis[13] = 1.4453057 * z * (xx - yy);
  basis[14] = -0.5900436 * x * (xx - 3 * yy);
}

/** What that direction adds to one channel of a splat's color. */
function sheenOf({ values, width, unit }: Harmonics, row: number, channel: number): number {
  const first = row * width + channel;
  let sum = 0;
  for (let k = 0; k < HARMONIC_COUNT && 3 * k < width; k++) sum += basis[k] * values[first + 3 * k];
  return sum * unit || 0;
}
