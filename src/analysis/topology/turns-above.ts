/**
 * Twice the signed area between an edge and a point, seen along z. It is worked out from the edge's lower end, so
 * that the triangles on both sides agree to the last bit about which of them the point is in.
 */
function sideOf(corners: Float64Array, a: number, b: number, x: number, y: number): number {
  if (corners[a + 1] > corners[b + 1]) return -sideOf(corners, b, a, x, y);
  return (corners[b] - corners[a]) * (y - corners[a + 1]) - (corners[b + 1] - corners[a + 1]) * (x - corners[a]);
}

/** 1 or -1 if the line up from a point passes through a triangle, by the way that the triangle faces, and else 0. */
export function turnsAbove(corners: Float64Array, at: number, points: Float64Array, pointAt: number): number {
  const y = points[pointAt + 1];
  let turns = 0;
  let height = 0;
  for (let k = 0; k < 9; k += 3) {
    const a = at + k;
    const b = at + ((k + 3) % 9);
    const side = sideOf(corners, a, b, points[pointAt], y);
    if (corners[a + 1] <= y && y < corners[b + 1] && side > 0) turns++;
    if (corners[b + 1] <= y && y < corners[a + 1] && side < 0) turns--;
    height += side * (corners[at + ((k + 6) % 9) + 2] - points[pointAt + 2]);
  }
  return turns * height > 0 ? turns : 0;
}
