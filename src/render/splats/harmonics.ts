import { HARMONIC_COUNT } from '../../geometry/splats.ts';

const basis = new Float64Array(HARMONIC_COUNT);

/** Sets the direction from the eye to a splat, of any length, in the splat's own axes. */
export function lookAlong(dx: number, dy: number, dz: number): void {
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

/** What that direction adds to one channel of a splat's color. Channels are counted through all splats. */
export function sheenOf(harmonics: Float32Array, channel: number): number {
  let sum = 0;
  for (let k = 0; k < HARMONIC_COUNT; k++) sum += basis[k] * harmonics[channel * HARMONIC_COUNT + k];
  return sum || 0;
}
