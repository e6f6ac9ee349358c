import type { Fragments } from './fragments.ts';

/** Finds where each fragment's line of sight meets its triangle. */
export function locate(fragments: Fragments, perspective: number): void {
  const { count, draw, triangle, sight, corners, weights, point, faceNormal } = fragments;
  for (let i = 0; i < count; i++) {
    const { mesh, toView: m } = draw[i];
    const { positions, triangles } = mesh;
    for (let corner = 0, to = i * 9; corner < 3; corner++, to += 3) {
      const from = triangles[triangle[i] * 3 + corner] * 3;
      const x = positions[from];
      const y = positions[from + 1];
      const z = positions[from + 2];
      corners[to] = m[0] * x + m[1] * y + m[2] * z + m[3];
      corners[to + 1] = m[4] * x + m[5] * y + m[6] * z + m[7];
      corners[to + 2] = m[8] * x + m[9] * y + m[10] * z + m[11];
    }
  }
  weighCorners(fragments, perspective, 0, 0, weights);

  for (let i = 0; i < count; i++) {
    // A sample can lie a hair outside the triangle, as coverage was decided on snapped corners.
    const a = weights[i * 3] > 0 ? weights[i * 3] : 0;
    const b = weights[i * 3 + 1] > 0 ? weights[i * 3 + 1] : 0;
    const c = weights[i * 3 + 2] > 0 ? weights[i * 3 + 2] : 0;
    const inverse = 1 / (a + b + c);
    weights[i * 3] = a * inverse;
    weights[i * 3 + 1] = b * inverse;
    weights[i * 3 + 2] = c * inverse;

    const at = i * 9;
    const ux = corners[at + 3] - corners[at];
    const uy = corners[at + 4] - corners[at + 1];
    const uz = corners[at + 5] - corners[at + 2];
    const vx = corners[at + 6] - corners[at];
    const vy = corners[at + 7] - corners[at + 1];
    const vz = corners[at + 8] - corners[at + 2];
    point[i * 3] = corners[at] + (b * ux + c * vx) * inverse;
    point[i * 3 + 1] = corners[at + 1] + (b * uy + c * vy) * inverse;
    point[i * 3 + 2] = corners[at + 2] + (b * uz + c * vz) * inverse;

    const nx = uy * vz - uz * vy;
    const ny = uz * vx - ux * vz;
    const nz = ux * vy - uy * vx;
    const towardEye = nz - (nx * sight[i * 2] + ny * sight[i * 2 + 1]) * perspective;
    const scale = (towardEye < 0 ? -1 : 1) / Math.sqrt(nx * nx + ny * ny + nz * nz + 1e-300);
    faceNormal[i * 3] = nx * scale;
    faceNormal[i * 3 + 1] = ny * scale;
    faceNormal[i * 3 + 2] = nz * scale;
  }
}

/**
 * Barycentric coordinates along each line of sight, moved by an offset. Shearing space so that the line becomes the z
 * axis leaves a flat problem, in which each corner weighs as much as the area across from it. The weights hold in
 * space and not on the screen, so everything interpolated with them is perspective-correct.
 */
export function weighCorners(
  { count, sight, corners }: Fragments,
  perspective: number,
  offsetX: number,
  offsetY: number,
  weights: Float64Array,
): void {
  for (let i = 0, at = 0; i < count; i++, at += 9) {
    const x = sight[i * 2] + offsetX;
    const y = sight[i * 2 + 1] + offsetY;
    const aw = 1 - corners[at + 2] * perspective;
    const bw = 1 - corners[at + 5] * perspective;
    const cw = 1 - corners[at + 8] * perspective;
    const ax = corners[at] - x * aw;
    const ay = corners[at + 1] - y * aw;
    const bx = corners[at + 3] - x * bw;
    const by = corners[at + 4] - y * bw;
    const cx = corners[at + 6] - x * cw;
    const cy = corners[at + 7] - y * cw;
    const a = bx * cy - by * cx;
    const b = cx * ay - cy * ax;
    const c = ax * by - ay * bx;
    const isEdgeOn = Math.abs(a + b + c) < 1e-300;
    const inverse = 1 / (a + b + c);
    weights[i * 3] = isEdgeOn ? 1 / 3 : a * inverse;
    weights[i * 3 + 1] = isEdgeOn ? 1 / 3 : b * inverse;
    weights[i * 3 + 2] = isEdgeOn ? 1 / 3 : c * inverse;
  }
}
