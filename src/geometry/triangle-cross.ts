import type { Mesh } from './mesh.ts';

/** Puts in `out` a triangle's normal times twice its area, and after that the square of its longest side. */
export function triangleCross({ positions, triangles }: Mesh, triangle: number, out: Float64Array): void {
  const a = triangles[triangle * 3] * 3;
  const b = triangles[triangle * 3 + 1] * 3;
  const c = triangles[triangle * 3 + 2] * 3;
  const ux = positions[b] - positions[a];
  const uy = positions[b + 1] - positions[a + 1];
  const uz = positions[b + 2] - positions[a + 2];
  const vx = positions[c] - positions[a];
  const vy = positions[c + 1] - positions[a + 1];
  const vz = positions[c + 2] - positions[a + 2];
  out[0] = uy * vz - uz * vy;
  out[1] = uz * vx - ux * vz;
  out[2] = ux * vy - uy * vx;
  const uu = ux * ux + uy * uy + uz * uz;
  const vv = vx * vx + vy * vy + vz * vz;
  out[3] = Math.max(uu, vv, uu + vv - 2 * (ux * vx + uy * vy + uz * vz));
}
