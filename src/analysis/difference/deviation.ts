// How one model lies against the other. Each primitive is cut into patches until the distance over each is known well
// enough: proved to be within the tolerance, or seen to be beyond it and close to linear.
import { inRuns, type Steps } from '../../base/steps.ts';
import { cutAtWalls, distancesTo, dividePatch } from './divide.ts';
import { PATCHES_IN_A_STEP, VERDICT_PRECISION } from './farthest.ts';
import {
  centroidOf,
  cornersArea,
  cutPatch,
  dimensionOf,
  halvePatch,
  highestOf,
  lowestOf,
  meanOver,
  type Patch,
  type PatchCorner,
  seamsAt,
  signChanges,
  sizeOfPatch,
} from './patch.ts';
import { PatchList } from './patch-list.ts';
import type { ComparedShape } from './shape.ts';

export interface Scales {
  /** The side of the largest patch whose distances are taken from samples. */
  readonly coarsest: number;
  /** What is farther has changed. */
  readonly tolerance: number;
  /** The tolerance, but no more than its default, so that a generous one does not blur the figures. */
  readonly fine: number;
  /** Below this, a bound is as good as the distance. */
  readonly negligible: number;
  /** What is nearer comes from rounding to float32, and counts as zero. */
  readonly rounding: number;
}

/** A patch whose distance strays from linear by this share of it is as good as linear. */
const LINEAR = 1e-3;
/** One that strays by this share will do, if its doubt is no more than `DOUBT` of the sum so far. */
const ROUGH = 0.4;
const DOUBT = 5e-6;
/** What overhangs a triangle is cut off if it adds about this share to the bound. */
const OVERHANG = 0.3;

/** Integrals over the points, the lines or the surface of a model. */
export interface DistanceSums {
  extent: number;
  distance: number;
  squared: number;
}

/** A patch that has changed. */
export interface Change {
  readonly patch: Patch;
  /** At each corner. */
  readonly distances: readonly number[];
  /** 1 outside the other model, -1 inside it. */
  readonly side: number;
  /** Near the patch's middle, and measured. */
  readonly center: PatchCorner;
  /** The largest distance over the patch is between these. */
  readonly least: number;
  readonly most: number;
}

export class Deviation {
  readonly shape: ComparedShape;
  readonly other: ComparedShape;
  /** By dimension. */
  readonly sums: DistanceSums[] = [0, 1, 2].map(() => ({ extent: 0, distance: 0, squared: 0 }));
  readonly unchanged = new PatchList();
  /** No part of a primitive is farther than its bound. */
  readonly bounds: Float64Array;
  /** The largest distance at any center that was measured. */
  largestMet = 0;
  private readonly scales: Scales;
  private readonly onChange: (change: Change) => void;
  private readonly waiting: Patch[] = [];
  // What has been found on the primitive at hand.
  private readonly kept: Patch[] = [];
  private primitive = 0;
  private hasChanged = false;

  constructor(shape: ComparedShape, other: ComparedShape, scales: Scales, onChange: (change: Change) => void) {
    this.shape = shape;
    this.other = other;
    this.scales = scales;
    this.onChange = onChange;
    this.bounds = new Float64Array(shape.count);
  }

  *measure(): Steps {
    const { shape, waiting, kept } = this;
    let visits = 0;
    for (this.primitive = 0; this.primitive < shape.count; this.primitive++) {
      const whole = shape.patchOf(this.primitive);
      this.hasChanged = false;
      for (let patch: Patch | undefined = whole; patch; patch = waiting.pop()) {
        const distance = this.visit(patch);
        if (patch === whole && waiting.length > 1) this.other.focusOn(whole, 2 * (distance + this.scales.fine));
        if (++visits % PATCHES_IN_A_STEP === 0) yield;
      }
      for (const patch of this.hasChanged ? [...kept, ...kept.flat().flatMap(seamsAt)] : [whole])
        this.unchanged.add(patch);
      kept.length = 0;
    }
  }

  /** For a model that is not measured. */
  keepAll(): Steps {
    return inRuns(this.shape.count, (start, end) => {
      for (let i = start; i < end; i++) this.unchanged.add(this.shape.patchOf(i));
    });
  }

  /** Settles what it can of a patch, and leaves the rest waiting. Returns the distance at its center. */
  private visit(patch: Patch): number {
    const { other, scales } = this;
    const center = centroidOf(patch);
    this.largestMet = Math.max(this.largestMet, other.measure(center));
    const bounds = distancesTo(patch, other, center.nearest);
    const bound = highestOf(bounds);
    if (bound <= scales.negligible) {
      this.keepClose(patch, center.nearest, bounds);
      return center.distance;
    }
    const pieces = bound > 2 * center.distance ? cutAtWalls(patch, center, other, OVERHANG * bound) : undefined;
    const inner = pieces?.[0] ?? patch;
    for (let i = 1; pieces && i < pieces.length; i++) this.waiting.push(pieces[i]);
    // The distance has a kink where the patch passes through the other surface.
    const heights = other.heightsOver(center.nearest, inner);
    const isCrossing = Math.min(highestOf(heights), -lowestOf(heights)) > scales.negligible;
    for (const piece of isCrossing ? cutPatch(inner, heights) : [inner]) {
      const ofPiece = piece === patch ? bounds : distancesTo(piece, other, center.nearest);
      // Most patches of a new triangulation are settled here, with no search at their corners.
      if (highestOf(ofPiece) <= scales.fine) this.keepClose(piece, center.nearest, ofPiece);
      else if (piece === patch) this.weigh(patch, center, bounds);
      else this.weighPart(piece);
    }
    return center.distance;
  }

  private weighPart(patch: Patch): void {
    const center = centroidOf(patch);
    this.other.measure(center);
    this.weigh(patch, center, distancesTo(patch, this.other, center.nearest));
  }

  /** For a patch that lies so close along one primitive that its bounds will do as its distances. */
  private keepClose(patch: Patch, nearest: number, bounds: readonly number[]): void {
    const bound = highestOf(bounds);
    this.keep(patch, bound);
    if (bound <= this.scales.rounding) this.sums[dimensionOf(patch)].extent += sizeOfPatch(patch);
    else this.add(patch, bounds, this.other.distanceTo(nearest, centroidOf(patch)));
  }

  /** Measures the corners, and then settles the patch or divides it. */
  private weigh(patch: Patch, center: PatchCorner, bounds: readonly number[]): void {
    const { other } = this;
    const { tolerance, negligible, coarsest } = this.scales;
    // Nothing bounds the distance from below, and the other model may come close between samples that are far apart.
    if (patch.length > 1 && sizeOfPatch(patch) > coarsest ** dimensionOf(patch)) {
      this.waiting.push(...halvePatch(patch));
      return;
    }
    const distances: number[] = [];
    let loosest = 0;
    for (let i = 0; i < patch.length; i++) {
      distances.push(other.measure(patch[i]));
      if (bounds[i] - distances[i] > bounds[loosest] - distances[loosest]) loosest = i;
    }
    const slack = bounds[loosest] - distances[loosest];
    const most = highestOf(bounds);
    const atCorners = highestOf(distances);
    const least = Math.max(atCorners, center.distance);
    const doubt = Math.max(slack, Math.abs(meanOver(patch, distances) - center.distance));

    const isDecided = atCorners > tolerance || most <= tolerance * (1 + VERDICT_PRECISION);
    const isKnown =
      doubt <= Math.max(LINEAR * least, negligible) ||
      (doubt <= ROUGH * least && doubt * sizeOfPatch(patch) <= DOUBT * this.sums[dimensionOf(patch)].distance);
    if (!isDecided || !isKnown) {
      const excess = isDecided ? doubt : Math.max(doubt, most - tolerance);
      this.waiting.push(...dividePatch(patch, center, patch[loosest], other, excess));
      return;
    }
    this.add(patch, distances, center.distance);
    if (atCorners <= tolerance) this.keep(patch, most);
    else for (const piece of this.simplePieces(patch)) this.separate(piece, center, least, most);
  }

  /** The tolerance may cross a polygon several times, but a triangle only once on each side. */
  private simplePieces(patch: Patch): Patch[] {
    const { other, scales } = this;
    if (patch.length <= 3) return [patch];
    const sides = patch.map((corner) => (corner.distance > scales.tolerance ? other.sideOf(corner) : 0));
    const isSimple = !(sides.includes(1) && sides.includes(-1)) && signChanges(sides.map(Math.abs)) <= 2;
    return isSimple ? [patch] : patch.slice(2).map((last, i) => [patch[0], patch[i + 1], last]);
  }

  /** Cuts a patch along the tolerance, into what is outside the other model, what is inside, and the rest. */
  private separate(patch: Patch, center: PatchCorner, least: number, most: number): void {
    const { tolerance } = this.scales;
    this.hasChanged = true;
    let rest = patch;
    for (let side = 1; side >= -1; side -= 2) {
      if (!rest.some((corner) => corner.distance > tolerance && this.other.sideOf(corner) === side)) continue;
      // A corner that the first cut made lies on the tolerance, on the outside.
      const heights = rest.map((corner) => {
        if (corner.nearest < 0) return -2 * tolerance;
        const sign = corner.distance > tolerance ? side * this.other.sideOf(corner) : 1;
        return sign * corner.distance - tolerance;
      });
      const [within, beyond] = cutPatch(rest, heights);
      rest = within;
      if (beyond.length === 0) continue;
      const distances = beyond.map((corner) => (corner.nearest < 0 ? tolerance : corner.distance));
      this.onChange({ patch: beyond, distances, side, center, least, most });
    }
    if (rest.length > 0) this.kept.push(rest);
  }

  private keep(patch: Patch, bound: number): void {
    this.kept.push(patch);
    this.bounds[this.primitive] = Math.max(this.bounds[this.primitive], bound);
  }

  /** Simpson's rule on a line, and its like on a triangle. Both are exact for quadratics. */
  private add(patch: Patch, distances: readonly number[], atCenter: number): void {
    const sums = this.sums[dimensionOf(patch)];
    // A polygon is taken as a fan of triangles, with the bulge that its center shows.
    const bulge = atCenter - meanOver(patch, distances);
    const size = Math.min(patch.length, 3);
    for (let last = size - 1; last < patch.length; last++) {
      const extent = size < 3 ? sizeOfPatch(patch) : cornersArea(patch[0], patch[last - 1], patch[last]);
      let sum = distances[0];
      let squares = sum ** 2;
      for (let i = last + 2 - size; i <= last; i++) {
        sum += distances[i];
        squares += distances[i] ** 2;
      }
      const mean = Math.max(0, sum / size + (bulge * size) / (size + 1));
      const variance = (squares / size - (sum / size) ** 2) / (size + 1);
      sums.extent += extent;
      sums.distance += extent * mean;
      sums.squared += extent * (mean ** 2 + variance);
    }
  }
}
