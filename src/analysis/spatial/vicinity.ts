// Most of a search for the nearest point is the way down the tree. Where many queries lie close together, it is
// quicker to go down once, and keep the few entries that are found there.
import { Growable } from '../../geometry/growable.ts';
import { BOX, growBox, squaredGapToBox } from '../../math/boxes.ts';
import { listNear, nearestOnEntry } from './nearest.ts';
import type { SpatialIndex, SurfaceHit } from './spatial-index.ts';

/** Going through more than this is slower than the tree. */
const MOST_ENTRIES = 96;

const foot = new Float64Array(3);
const near = new Growable(Uint32Array);

/** The entries in a ball. */
export class Vicinity {
  private readonly index: SpatialIndex;
  private readonly center = new Float64Array(3);
  private readonly entries = new Uint32Array(MOST_ENTRIES);
  private readonly boxes = new Float64Array(MOST_ENTRIES * BOX);
  private readonly gaps = new Float64Array(MOST_ENTRIES);
  private radius = 0;
  private count = 0;

  constructor(index: SpatialIndex) {
    this.index = index;
  }

  /** It is left empty if the ball holds too much. */
  moveTo(center: Float64Array, radius: number): void {
    this.center.set(center);
    this.radius = radius;
    this.count = 0;
    if (!listNear(this.index, center, radius, near, MOST_ENTRIES)) return;
    for (let i = 0; i < near.length; i++) this.take(near.values[i]);
  }

  /** Sets the entry and the distance of `hit`. Returns false if something outside the ball might be nearer. */
  findNearest(point: Float64Array, hit: SurfaceHit): boolean {
    const { index, center, entries, boxes, gaps, count } = this;
    const room =
      this.radius - Math.sqrt((point[0] - center[0]) ** 2 + (point[1] - center[1]) ** 2 + (point[2] - center[2]) ** 2);
    if (room <= 0) return false;
    let best = room * room;
    let found = -1;
    for (let i = 0; i < count; i++) gaps[i] = squaredGapToBox(boxes, i, point);
    // The boxes that hold the point go first, as they rule out most of the others.
    for (let pass = 0; pass < 2; pass++) {
      for (let i = 0; i < count; i++) {
        if (gaps[i] >= best || (pass === 0 && gaps[i] > 0)) continue;
        gaps[i] = Infinity;
        const squared = nearestOnEntry(index, entries[i], point, foot);
        if (squared >= best) continue;
        best = squared;
        found = entries[i];
      }
    }
    if (found < 0) return false;
    hit.entry = found;
    hit.distance = Math.sqrt(best);
    return true;
  }

  private take(entry: number): void {
    const { boxes, count } = this;
    const { corners, stride } = this.index;
    for (let axis = 0; axis < 3; axis++)
      boxes[count * BOX + axis] = boxes[count * BOX + 3 + axis] = corners[entry * stride + axis];
    growBox(boxes, count, corners, entry * stride + 3, (entry + 1) * stride);
    this.entries[count] = entry;
    if (squaredGapToBox(boxes, count, this.center) < this.radius ** 2) this.count++;
  }
}
