import { getOrCreate } from '../../base/cached.ts';
import { inRuns } from '../../base/steps.ts';

export type Point = readonly [x: number, y: number];

/** A piece of a cut, with the solid on its left. */
export interface Segment<Owner> {
  readonly from: Point;
  readonly to: Point;
  readonly owner: Owner;
}

/** A closed curve that meets none of its points twice. It runs the way that most of its segments do. */
export interface Loop<Owner> {
  readonly points: readonly Point[];
  readonly owner: Owner;
}

/** Joins segments end to end, across gaps of up to `tolerance`. Those that are in no loop come back as `open`. */
export function* chainLoops<Owner>(segments: readonly Segment<Owner>[], tolerance: number) {
  const network = new Network<Owner>(segments.length);
  yield* inRuns(segments.length, (start, end) => {
    for (let i = start; i < end; i++) {
      const { from, to, owner } = segments[i];
      network.link(network.jointAt(from), network.jointAt(to), owner);
    }
  });
  network.bridgeGaps(tolerance);
  yield* inRuns(network.points.length, (start, end) => {
    for (let joint = start; joint < end; joint++) network.walkFrom(joint);
  });
  return { loops: network.loops, open: network.open };
}

const NONE = -1;
const hashedPoint = new Float64Array(2);
const hashedWords = new Int32Array(hashedPoint.buffer);

/** Adding 0 turns −0 into 0. */
function hashOf(point: Point): number {
  hashedPoint[0] = point[0] + 0;
  hashedPoint[1] = point[1] + 0;
  let hash = 0;
  for (let i = 0; i < 4; i++) hash = Math.imul(hash ^ (hash >>> 15) ^ hashedWords[i], 0x9e3779b1);
  return hash >>> 1;
}

/** Joints, and the links between them. Link i has two ends, 2i where it starts and 2i + 1, so `end ^ 1` is the other. */
class Network<Owner> {
  /** Of each joint. */
  readonly points: Point[] = [];
  readonly loops: Loop<Owner>[] = [];
  readonly open: Segment<Owner>[] = [];
  /** Joints, each at the hash of its point or soon after. */
  private readonly table: Int32Array;
  /** For each joint, its newest end. For each end, the one before it at its joint. */
  private readonly lastEnd: Int32Array;
  private readonly endBefore: Int32Array;
  private readonly jointOf: Int32Array;
  /** A joint's place in the path that is being walked. */
  private readonly places: Int32Array;
  private readonly owners: Owner[] = [];
  private readonly isWalked: Uint8Array;

  /** There is room for as many bridges as segments. */
  constructor(segmentCount: number) {
    const none = (perSegment: number): Int32Array => new Int32Array(perSegment * segmentCount).fill(NONE);
    [this.table, this.lastEnd, this.places] = [none(3), none(2), none(2)];
    this.endBefore = new Int32Array(4 * segmentCount);
    this.jointOf = new Int32Array(4 * segmentCount);
    this.isWalked = new Uint8Array(2 * segmentCount);
  }

  jointAt(point: Point): number {
    const { table, points } = this;
    for (let slot = hashOf(point) % table.length; ; slot = (slot + 1) % table.length) {
      if (table[slot] === NONE) table[slot] = points.push(point) - 1;
      if (points[table[slot]][0] === point[0] && points[table[slot]][1] === point[1]) return table[slot];
    }
  }

  link(from: number, to: number, owner: Owner): void {
    if (from === to) return;
    const start = 2 * (this.owners.push(owner) - 1);
    this.attach(start, from);
    this.attach(start + 1, to);
  }

  private attach(end: number, joint: number): void {
    this.jointOf[end] = joint;
    this.endBefore[end] = this.lastEnd[joint];
    this.lastEnd[joint] = end;
  }

  /** Rounding parts the ends where two triangles that meet do not share their vertices exactly. */
  bridgeGaps(tolerance: number): void {
    const isLoose = (joint: number): boolean => {
      let isOdd = false;
      for (let end = this.lastEnd[joint]; end !== NONE; end = this.endBefore[end]) isOdd = !isOdd;
      return isOdd;
    };
    const looseByCell = new Map<string, number[]>();
    for (let joint = 0; joint < this.points.length; joint++) {
      if (!isLoose(joint)) continue;
      const [x, y] = this.points[joint].map((value) => Math.floor(value / tolerance));
      const near = [-1, 0, 1].flatMap((dx) => [-1, 0, 1].flatMap((dy) => looseByCell.get(`${x + dx} ${y + dy}`) ?? []));
      const other = near.find(isLoose);
      if (other !== undefined) this.link(joint, other, this.owners[this.lastEnd[joint] >> 1]);
      else getOrCreate(looseByCell, `${x} ${y}`, () => []).push(joint);
    }
  }

  /** Goes on as far as it can. Meeting its own path closes a loop, and a dead end gives back one link as open. */
  walkFrom(start: number): void {
    if (this.nextEnd(start, NONE) === NONE) return;
    const { places, jointOf } = this;
    /** The end by which each joint of the path was left. */
    const taken: number[] = [];
    places[start] = 0;
    for (let here = start; ; ) {
      const end = this.nextEnd(here, taken.at(-1) ?? NONE);
      if (end === NONE) {
        places[here] = NONE;
        const back = taken.pop();
        if (back === undefined) return;
        this.leaveOpen(back);
        here = jointOf[back];
        continue;
      }
      this.isWalked[end >> 1] = 1;
      taken.push(end);
      here = jointOf[end ^ 1];
      if (places[here] === NONE) places[here] = taken.length;
      else this.close(taken.splice(places[here]));
    }
  }

  /** Where solids touch there is a choice: first keep to one solid, then to the way that its faces are wound. */
  private nextEnd(joint: number, last: number): number {
    let best = NONE;
    let bestRank = 0;
    for (let end = this.lastEnd[joint]; end !== NONE; end = this.endBefore[end]) {
      if (this.isWalked[end >> 1]) continue;
      const isSameSolid = last !== NONE && this.owners[end >> 1] === this.owners[last >> 1];
      const rank = 2 * +isSameSolid + +((end & 1) === (last === NONE ? 0 : last & 1));
      if (rank < bestRank) continue;
      best = end;
      bestRank = rank;
    }
    return best;
  }

  private leaveOpen(end: number): void {
    const { points, jointOf, owners } = this;
    this.open.push({ from: points[jointOf[end & ~1]], to: points[jointOf[end | 1]], owner: owners[end >> 1] });
  }

  private close(ends: readonly number[]): void {
    const points = ends.map((end) => this.points[this.jointOf[end]]);
    let forward = 0;
    ends.forEach((end, i) => {
      if (i > 0) this.places[this.jointOf[end]] = NONE;
      if (ends.length < 3) this.leaveOpen(end);
      const next = points[(i + 1) % points.length];
      const length = Math.sqrt((next[0] - points[i][0]) ** 2 + (next[1] - points[i][1]) ** 2);
      forward += end & 1 ? -length : length;
    });
    if (ends.length < 3) return;
    this.loops.push({ points: forward < 0 ? points.reverse() : points, owner: this.owners[ends[0] >> 1] });
  }
}

/** Positive if the loop runs counterclockwise. */
export const signedArea = (points: readonly Point[]): number =>
  points.reduce((sum, point, i) => {
    const next = points[(i + 1) % points.length];
    return sum + ((point[0] - next[0]) * (point[1] + next[1])) / 2;
  }, 0);
