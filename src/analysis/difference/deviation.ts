// How one model lies against the other. Each primitive is cut into patches until the distance over each is known well
// enough: proved to be within the tolerance, or seen to be beyond it and close to linear.
import type { Steps } from '../../base/steps.ts';
import { cutAtWalls, distancesTo, dividePatch } from './divide.ts';
import { PATCHES_IN_A_STEP, VERDICT_PRECISION } from './farthest.ts';
import {
  centroidOf,
  cutPatch,
  dimensionOf,
  halvePatch,
  highestOf,
  lowestOf,
  meanOver,
  type Patch,
  type PatchCorner,
  signChanges,
  sizeOfPatch,
} from './patch.ts';
import type { Scales } from './precision.ts';
import type { ComparedShape } from './shape.ts';
import { SheetPass } from './sheet.ts';
import type { DistanceTally } from './tally.ts';

/** A patch whose distance strays from linear by this share of it is as good as linear. */
const LINEAR = 1e-3;
/** One that strays by this share will do, if its doubt is no more than `DOUBT` of the sum so far. */
const ROUGH = 0.4;
const DOUBT = 2e-5;
/** What overhangs a triangle is cut off if it adds about this share to the bound. */
const OVERHANG = 0.3;
export class Deviation {
  readonly shape: ComparedShape;
  readonly other: ComparedShape;
  readonly tally: DistanceTally;
  private readonly scales: Scales;
  private readonly sheet: SheetPass;
  private readonly waiting: Patch[] = [];

  constructor(shape: ComparedShape, other: ComparedShape, scales: Scales, tally: DistanceTally) {
    this.shape = shape;
    this.other = other;
    this.scales = scales;
    this.tally = tally;
    this.sheet = new SheetPass(other, scales, tally, this.waiting);
  }

  *measure(): Steps {
    // What breaks a run of sheets is put off. By the end more of the sum is known, and so less of it needs refining.
    const putOff: number[] = [];
    for (let i = 0, visits = 0; i < this.shape.count + putOff.length; i++) {
      const isPutOff = i >= this.shape.count;
      const primitive = isPutOff ? putOff[i - this.shape.count] : i;
      const whole = this.shape.patchOf(primitive);
      this.tally.begin(this.shape.index.order[primitive]);
      // Neighbors are mostly alike, and a triangle that has its match in the other model is settled sooner by a search.
      if (isPutOff || !this.sheet.isLikely) {
        const distance = this.visit(whole, !isPutOff);
        if (this.waiting.length > 1) this.other.focusOn(whole, 2 * (distance + this.scales.fine));
      } else if (!this.sheet.settle(whole)) {
        putOff.push(i);
        continue;
      }
      for (let patch = this.waiting.pop(); ; patch = this.waiting.pop()) {
        if (++visits % PATCHES_IN_A_STEP === 0) yield;
        if (!patch) break;
        this.visit(patch, false);
      }
      this.tally.end(whole);
    }
  }

  /** Settles what it can of a patch, and leaves the rest waiting. Returns the distance at its center. */
  private visit(patch: Patch, mayLay: boolean): number {
    const { other, scales } = this;
    const center = centroidOf(patch);
    this.tally.largestMet = Math.max(this.tally.largestMet, other.measure(center));
    const bounds = distancesTo(patch, other, center.nearest);
    const bound = highestOf(bounds);
    if (bound <= scales.negligible) {
      this.keepClose(patch, center.nearest, bounds);
      return center.distance;
    }
    if (mayLay && this.sheet.settle(patch)) return center.distance;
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
    this.tally.keep(patch, bound);
    if (bound <= this.scales.rounding) this.tally.sums[dimensionOf(patch)].extent += sizeOfPatch(patch);
    else this.tally.add(patch, bounds, this.other.distanceTo(nearest, centroidOf(patch)));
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
      (doubt <= ROUGH * least && doubt * sizeOfPatch(patch) <= DOUBT * this.tally.sums[dimensionOf(patch)].distance);
    if (!isDecided || !isKnown) {
      const excess = isDecided ? doubt : Math.max(doubt, most - tolerance);
      this.waiting.push(...dividePatch(patch, center, patch[loosest], other, excess));
      return;
    }
    this.tally.add(patch, distances, center.distance);
    if (atCorners <= tolerance) this.tally.keep(patch, most);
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
      this.tally.report({
        patch: beyond,
        entry: this.tally.entry,
        faced: center.nearest,
        isTile: false,
        side,
        peak,
        most,
      });
    }
    if (rest.length > 0) this.tally.kept.push(rest);
  }
}
