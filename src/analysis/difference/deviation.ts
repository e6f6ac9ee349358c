// How one model lies against the other. Each primitive is cut into patches until the distance over each is known well
// enough: proved to be within the tolerance, or seen to be beyond it and close to linear.
import { inRuns, type Steps } from '../../base/steps.ts';
import { cutAtWalls, distancesTo, dividePatch } from './divide.ts';
import { PATCHES_IN_A_STEP, VERDICT_PRECISION } from './farthest.ts';
import { Overlay } from './overlay.ts';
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
import type { PatchList } from './patch-list.ts';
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
const DOUBT = 2e-5;
/** What overhangs a triangle is cut off if it adds about this share to the bound. */
const OVERHANG = 0.3;
/** As shares of a triangle's size: how far it may be from a sheet that is laid over it, and how far that may bulge. */
const [FARTHEST_SHEET, BULGE] = [2, 0.2];
/** The tiles are trusted if they are right at the triangle's corners within this share of its largest distance. */
const TILE_ERROR = 0.05;

/** Integrals over the points, the lines or the surface of a model. */
export interface DistanceSums {
  extent: number;
  distance: number;
  squared: number;
}

/** A patch that has changed. Its corners have their distances. */
export interface Change {
  readonly patch: Patch;
  /** The entry that it is part of, and one of the other model's that it faces. */
  readonly entry: number;
  readonly faced: number;
  /** Whether it is part of a tile. Such patches meet their neighbors on the entry corner to corner. */
  readonly isTile: boolean;
  /** 1 outside the other model, -1 inside it. */
  readonly side: number;
  /** The largest distance over the patch is about the first of these, and no more than the second. */
  readonly peak: number;
  readonly most: number;
}

export class Deviation {
  readonly shape: ComparedShape;
  readonly other: ComparedShape;
  /** By dimension. */
  readonly sums: DistanceSums[] = [0, 1, 2].map(() => ({ extent: 0, distance: 0, squared: 0 }));
  /** No part of a primitive is farther than its bound. */
  readonly bounds: Float64Array;
  /** The largest distance at any center that was measured. */
  largestMet = 0;
  private readonly scales: Scales;
  private readonly onChange: (change: Change) => void;
  private readonly unchanged: PatchList | undefined;
  private readonly overlay: Overlay;
  private readonly waiting: Patch[] = [];
  // What has been found on the primitive at hand.
  private readonly kept: Patch[] = [];
  private primitive = 0;
  private hasChanged = false;
  private isUnderSheet = false;
  /** What is under the sheet, and what is over it, is on these sides of the other model. They are 0 until asked. */
  private readonly sheetSides = [0, 0];

  /** `unchanged` gets all that has not changed, which only a picture needs. */
  constructor(
    shape: ComparedShape,
    other: ComparedShape,
    scales: Scales,
    onChange: (change: Change) => void,
    unchanged?: PatchList,
  ) {
    this.shape = shape;
    this.other = other;
    this.scales = scales;
    this.onChange = onChange;
    this.unchanged = unchanged;
    this.overlay = new Overlay(other.index);
    this.bounds = new Float64Array(shape.count);
  }

  *measure(): Steps {
    // What breaks a run of sheets is put off. By the end more of the sum is known, and so less of it needs refining.
    const putOff: number[] = [];
    for (let i = 0, visits = 0; i < this.shape.count + putOff.length; i++) {
      const isPutOff = i >= this.shape.count;
      this.primitive = isPutOff ? putOff[i - this.shape.count] : i;
      const whole = this.shape.patchOf(this.primitive);
      this.hasChanged = false;
      this.sheetSides[0] = this.sheetSides[1] = 0;
      // Neighbors are mostly alike, and a triangle that has its match in the other model is settled sooner by a search.
      if (isPutOff || !this.isUnderSheet) {
        const distance = this.visit(whole, !isPutOff);
        if (this.waiting.length > 1) this.other.focusOn(whole, 2 * (distance + this.scales.fine));
      } else if (!this.layOver(whole)) {
        putOff.push(i);
        continue;
      }
      for (let patch = this.waiting.pop(); ; patch = this.waiting.pop()) {
        if (++visits % PATCHES_IN_A_STEP === 0) yield;
        if (!patch) break;
        this.visit(patch, false);
      }
      this.keepRest(whole);
    }
  }

  private keepRest(whole: Patch): void {
    const { kept, unchanged } = this;
    if (unchanged)
      for (const patch of this.hasChanged ? [...kept, ...kept.flat().flatMap(seamsAt)] : [whole]) unchanged.add(patch);
    kept.length = 0;
  }

  /** For a model that is not measured. */
  keepAll(): Steps {
    return inRuns(this.shape.count, (start, end) => {
      for (let i = start; i < end; i++) this.unchanged?.add(this.shape.patchOf(i));
    });
  }

  /** Settles what it can of a patch, and leaves the rest waiting. Returns the distance at its center. */
  private visit(patch: Patch, mayLay: boolean): number {
    const { other, scales } = this;
    const center = centroidOf(patch);
    this.largestMet = Math.max(this.largestMet, other.measure(center));
    const bounds = distancesTo(patch, other, center.nearest);
    const bound = highestOf(bounds);
    if (bound <= scales.negligible) {
      this.keepClose(patch, center.nearest, bounds);
      return center.distance;
    }
    if (mayLay && this.layOver(patch)) return center.distance;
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

  /** Settles a triangle by its tiles, if the other model lies over it as a sheet. Returns whether it does. */
  private layOver(patch: Patch): boolean {
    const { other, overlay, scales } = this;
    const area = sizeOfPatch(patch);
    const size = Math.sqrt(area);
    this.isUnderSheet = false;
    if (patch.length < 3 || other.index.isCloud || size > scales.coarsest) return false;
    let farthest = 0;
    for (let i = 0; i < 3; i++) farthest = Math.max(farthest, other.measure(patch[i]));
    this.largestMet = Math.max(this.largestMet, farthest);
    if (farthest > FARTHEST_SHEET * size || !overlay.lay(patch, 1.25 * farthest + BULGE * size)) return false;
    // What stands beside the triangle is no tile, but may be nearer than one.
    const allowed = Math.max(TILE_ERROR * farthest, scales.negligible);
    for (let i = 0; i < 3; i++) if (Math.abs(overlay.atCorners[i] - patch[i].distance) > allowed) return false;
    this.isUnderSheet = overlay.count > 1;
    const isSettled = this.settleWhole(patch);
    for (let tile = 0; tile < overlay.count; tile++) if (isSettled || this.separateTile(tile)) this.addTile(tile, area);
    return true;
  }

  /** Returns whether all tiles are on one side of the tolerance, so that the triangle need not be cut. */
  private settleWhole(patch: Patch): boolean {
    const { count, lows, highs, cosines, integrals } = this.overlay;
    const { tolerance } = this.scales;
    let [low, high, least, largest] = [Infinity, -Infinity, Infinity, 0];
    for (let tile = 0; tile < count; tile++) {
      low = Math.min(low, lows[tile]);
      high = Math.max(high, highs[tile]);
      least = Math.min(least, Math.max(lows[tile], -highs[tile]) * cosines[tile]);
      if (integrals[3 * tile] > integrals[3 * largest]) largest = tile;
    }
    if (least > tolerance && this.largestMet > tolerance) this.reportUnder(patch, largest, high > 0 ? high : low);
    return this.hasChanged || Math.max(high, -low) <= tolerance;
  }

  /** Cuts a tile along the tolerance, or leaves it waiting. Returns whether it is settled. */
  private separateTile(tile: number): boolean {
    const { overlay, kept } = this;
    const { tolerance } = this.scales;
    const [low, high, cosine] = [overlay.lows[tile], overlay.highs[tile], overlay.cosines[tile]];
    const [bound, level] = [Math.max(high, -low), tolerance / cosine];
    // The verdict never rests on a tile: the first change, and any that is in doubt, is searched for.
    if (bound > tolerance && (bound <= level || this.largestMet <= tolerance)) {
      const patch = overlay.cutOut(tile, -bound, bound, kept);
      if (patch.length > 0) this.waiting.push(patch);
      return false;
    }
    const within = this.unchanged ? overlay.cutOut(tile, -level, level, kept) : [];
    if (within.length > 0) kept.push(within);
    if (high > level) this.reportUnder(overlay.between(tile, level, bound), tile, high);
    if (low < -level) this.reportUnder(overlay.between(tile, -bound, -level), tile, low);
    return true;
  }

  /** `area` is that of the whole triangle. */
  private addTile(tile: number, area: number): void {
    const { lows, highs, integrals } = this.overlay;
    const [sums, bound] = [this.sums[2], Math.max(highs[tile], -lows[tile])];
    this.bounds[this.primitive] = Math.max(this.bounds[this.primitive], bound);
    sums.extent += area * integrals[3 * tile];
    if (bound <= this.scales.rounding) return;
    sums.distance += area * integrals[3 * tile + 1];
    sums.squared += area * integrals[3 * tile + 2];
  }

  /** `height` is that of the sheet, where it is farthest from the patch. */
  private reportUnder(patch: Patch, tile: number, height: number): void {
    if (patch.length === 0) return;
    const { overlay, sheetSides } = this;
    const which = height > 0 ? 1 : 0;
    // Neighbors share the triangle's own corners, and so what is known of them.
    sheetSides[which] ||= this.other.sideOf(patch.find((corner) => corner.nearest >= 0) ?? centroidOf(patch));
    const most = Math.abs(height);
    const peak = most * overlay.cosines[tile];
    this.report({
      patch,
      entry: this.entry,
      faced: overlay.entries[tile],
      isTile: true,
      side: sheetSides[which],
      peak,
      most,
    });
  }

  private report(change: Change): void {
    this.hasChanged = true;
    this.onChange(change);
  }

  private get entry(): number {
    return this.shape.index.order[this.primitive];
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
  private separate(patch: Patch, center: PatchCorner, peak: number, most: number): void {
    const { tolerance } = this.scales;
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
      this.report({ patch: beyond, entry: this.entry, faced: center.nearest, isTile: false, side, peak, most });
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
