// Triangulation by monotone pieces: de Berg et al., Computational Geometry, chapter 3.

/** A counterclockwise polygon. Its corners are numbered from 0, and the sweep line runs down. */
class Polygon {
  readonly size: number;
  private readonly points: Float64Array;

  constructor(points: Float64Array) {
    this.points = points;
    this.size = points.length / 2;
  }

  /** Negative if the sweep meets `a` first. */
  order(a: number, b: number): number {
    const { points } = this;
    return points[b * 2 + 1] - points[a * 2 + 1] || points[a * 2] - points[b * 2] || a - b;
  }

  /** Positive for a left turn. */
  turn(a: number, b: number, c: number): number {
    return doubleArea(this.points, a, b, c);
  }
}

/** Twice the signed area of the triangle on three of the points, which are pairs of x and y. */
export const doubleArea = (points: Float64Array, a: number, b: number, c: number): number =>
  (points[b * 2] - points[a * 2]) * (points[c * 2 + 1] - points[a * 2 + 1]) -
  (points[b * 2 + 1] - points[a * 2 + 1]) * (points[c * 2] - points[a * 2]);

/** Diagonals, lower corner number first, that leave only pieces which a level line crosses once. */
function findCuts(polygon: Polygon): [number, number][] {
  const { size } = polygon;
  const cuts: [number, number][] = [];
  // The sides that the line crosses with the inside on their right, from left to right. Side i starts at corner i.
  const crossed: number[] = [];
  const lastSeenFrom = new Uint32Array(size);
  const isMerge = new Uint8Array(size);

  function sidesLeftOf(corner: number): number {
    let [low, high] = [0, crossed.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      if (polygon.turn(crossed[middle], (crossed[middle] + 1) % size, corner) > 0) low = middle + 1;
      else high = middle;
    }
    return low;
  }

  function see(side: number | undefined, corner: number, isSplit: boolean): void {
    if (side === undefined) return;
    const other = lastSeenFrom[side];
    if (isSplit || isMerge[other]) cuts.push([Math.min(corner, other), Math.max(corner, other)]);
    lastSeenFrom[side] = corner;
  }

  for (const corner of Array.from({ length: size }, (_, i) => i).sort((a, b) => polygon.order(a, b))) {
    const [previous, next] = [(corner + size - 1) % size, (corner + 1) % size];
    const [comesDown, goesDown] = [polygon.order(previous, corner) < 0, polygon.order(corner, next) < 0];
    const isReflex = polygon.turn(previous, corner, next) < 0;
    const place = sidesLeftOf(corner);
    if (comesDown) see(previous, corner, false);
    if (comesDown === goesDown ? !comesDown : isReflex) see(crossed[place - 1], corner, goesDown);
    if (comesDown && !goesDown && isReflex) isMerge[corner] = 1;
    lastSeenFrom[corner] = corner;
    if (comesDown && goesDown) crossed[place] = corner;
    else if (comesDown) crossed.splice(place, 1);
    else if (goesDown) crossed.splice(place, 0, corner);
  }
  return cuts;
}

/** Goes down both chains of a monotone piece, and cuts off each triangle as soon as its corners have been passed. */
function splitPiece(polygon: Polygon, piece: readonly number[], triangles: number[]): void {
  const top = piece.reduce((best, corner, i) => (polygon.order(corner, piece[best]) < 0 ? i : best), 0);
  let waiting = [piece[top]];
  let waitsOnLeft = true;
  for (let left = top + 1, right = top + piece.length - 1; left <= right; ) {
    const isLeft: boolean = polygon.order(piece[left % piece.length], piece[right % piece.length]) < 0;
    const isLast = left === right;
    const corner = piece[(isLeft ? left++ : right--) % piece.length];
    if (isLast || isLeft !== waitsOnLeft) {
      for (let i = 1; i < waiting.length; i++) triangles.push(waiting[i - 1], waiting[i], corner);
      waiting = waiting.slice(-1);
    }
    for (let i = waiting.length - 1; i > 0; i--) {
      if (polygon.turn(waiting[i - 1], waiting[i], corner) * (isLeft ? 1 : -1) <= 0) break;
      triangles.push(waiting[i - 1], waiting[i], corner);
      waiting.pop();
    }
    waiting.push(corner);
    waitsOnLeft = isLeft;
  }
}

/**
 * Triangles, as corner numbers in either winding, of a counterclockwise polygon given as pairs of x and y. It is quick
 * for any number of corners, but where the polygon crosses or touches itself the triangles may overlap.
 */
export function triangulateBySweep(points: Float64Array): number[] {
  const distinct: number[] = [];
  for (let at = 0; at < points.length; at += 2) {
    const next = (at + 2) % points.length;
    if (points[at] !== points[next] || points[at + 1] !== points[next + 1]) distinct.push(at / 2);
  }
  if (distinct.length < 3) return [];
  const polygon = new Polygon(
    new Float64Array(distinct.length * 2).map((_, i) => points[distinct[i >> 1] * 2 + (i & 1)]),
  );

  // The shortest cut comes first, so that what it takes off the ring holds no other.
  const cuts = findCuts(polygon).sort((a, b) => a[1] - a[0] - (b[1] - b[0]));
  const following = new Uint32Array(polygon.size).map((_, i) => i + 1);
  const isGone = new Uint8Array(polygon.size);
  const triangles: number[] = [];
  for (const [first, last] of [...cuts, [0, polygon.size - 1]]) {
    if (isGone[first] || isGone[last]) continue;
    const piece = [first];
    for (let corner = following[first]; corner < last; corner = following[corner]) {
      piece.push(corner);
      isGone[corner] = 1;
    }
    following[first] = last;
    splitPiece(polygon, [...piece, last], triangles);
  }
  return triangles.map((corner) => distinct[corner]);
}
