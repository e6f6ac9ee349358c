// Many upright boxes in one flat array.

/** A box is six numbers: its lowest corner, then its highest. */
export const BOX = 6;

export function emptyBoxes(count: number): Float64Array {
  const boxes = new Float64Array(count * BOX).fill(Infinity);
  for (let at = 3; at < boxes.length; at += BOX) boxes[at] = boxes[at + 1] = boxes[at + 2] = -Infinity;
  return boxes;
}

/** Grows a box to hold the three-number points between `start` and `end`. */
export function growBox(boxes: Float64Array, box: number, points: Float64Array, start: number, end: number): void {
  for (let axis = 0, at = box * BOX; axis < 3; axis++, at++) {
    for (let i = start + axis; i < end; i += 3) {
      if (points[i] < boxes[at]) boxes[at] = points[i];
      if (points[i] > boxes[at + 3]) boxes[at + 3] = points[i];
    }
  }
}

/** The square of the distance from a point to a box, which is 0 inside it. */
export function squaredGapToBox(boxes: Float64Array, box: number, point: Float64Array): number {
  const at = box * BOX;
  const x = excess(boxes[at] - point[0]) + excess(point[0] - boxes[at + 3]);
  const y = excess(boxes[at + 1] - point[1]) + excess(point[1] - boxes[at + 4]);
  const z = excess(boxes[at + 2] - point[2]) + excess(point[2] - boxes[at + 5]);
  return x * x + y * y + z * z;
}

/** As `Math.max(value, 0)`, but with no branch for the processor to guess wrong. */
const excess = (value: number): number => (value + Math.abs(value)) * 0.5;
