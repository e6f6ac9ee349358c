// How one model lies against the other. Each primitive is cut into patches until the distance over each is known well
// enough: proved to be within the tolerance, or seen to be beyond it and close to linear.
import type { Steps } from '../../base/steps.ts';
import { Growable } from '../../geometry/growable.ts';
import { cutAtWalls, distancesTo, dividePatch } from './divide.ts';
import { VERDICT_PRECISION } from './farthest.ts';
import {
  atCorners,
  centroidOf,
  cutPatch,
  dimensionOf,
  halvePatch,
  highestOf,
  lowestOf,
  meanOver,
  type Patch,
  type PatchCorner,
  radiusOfPatch,
  signChanges,
  sizeOfPatch,
} from './patch.ts';
import { PATCHES_IN_A_STEP } from './patch-list.ts';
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
  /** What breaks a run of sheets is put off. By the end more of the sum is known, and so less of it needs refining. */
  private readonly putOff = new Growable(Uint32Array);
  /** Counts through the primitives, and then those that were put off. */
  private next = 0;

  constructor(shape: ComparedShape, other: ComparedShape, scales: Scales, tally: DistanceTally) {
    this.shape = shape;
    this.other = other;
    this.scales = scales;
    this.tally = tally;
    this.sheet = new SheetPass(other, scales, tally, this.waiting);
  }

  *measure(): Steps {
    while (this.next < this.shape.count + this.putOff.length || this.waiting.length > 0) yield this.measureSome();
  }

  private measureSome(): void {
    const { shape, waiting, putOff } = this;
    for (let visits = 0; visits < PATCHES_IN_A_STEP; visits++) {
      const patch = waiting.pop();
      if (patch) this.visit(patch, false);
      else if (this.next === shape.count + putOff.length) return;
      else if (!this.begin(this.next++)) continue;
      if (waiting.length === 0) this.tally.end();
    }
  }

  /** Returns false if the primitive is put off. */
  private begin(number: number): boolean {
    const { shape, putOff } = this;
    const isPutOff = number >= shape.count;
    const primitive = isPutOff ? putOff.values[number - shape.count] : number;
    const whole = shape.patchOf(primitive);
    this.tally.begin(shape.index.order[primitive], whole);
    // Neighbors are mostly alike, and a triangle that has its match in the other model is settled sooner by a search.
    if (isPutOff || !this.sheet.isLikely) {
      const distance = this.visit(whole, !isPutOff);
      if (this.waiting.length > 1) this.other.focusOn(whole, 2 * (distance + this.scales.fine));
    } else if (!this.sheet.settle(whole)) {
      putOff.push(number);
      return false;
    }
    return true;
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
    if (this.settleOverFace(patch, center, bounds)) return center.distance;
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

  /** Returns whether the patch is over a flat face, and on one side of it. */
  private settleOverFace(patch: Patch, center: PatchCorner, loose: readonly number[]): boolean {
    const bounds = this.other.tighten(patch, center, loose);
    if (!bounds) return false;
    const { negligible, coarsest } = this.scales;
    // The bounds have a kink where the patch passes through the face, and a long one may pass something nearer.
    const isLinear = meanOver(patch, bounds) - center.distance <= 2 * negligible;
    if (highestOf(bounds) <= negligible) this.keepClose(patch, center.nearest, bounds);
    else if (isLinear && radiusOfPatch(patch, center) < coarsest) this.weigh(patch, center, bounds);
    else if (isLinear) this.waiting.push(...halvePatch(patch));
    else return false;
    return true;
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
    const distances = atCorners(patch, (corner) => other.measure(corner));
    let loosest = 0;
    for (let i = 1; i < patch.length; i++)
      if (bounds[i] - distances[i] > bounds[loosest] - distances[loosest]) loosest = i;
    const slack = bounds[loosest] - distances[loosest];
    const most = highestOf(bounds);
    const atRim = highestOf(distances);
    const least = Math.max(atRim, center.distance);
    const doubt = Math.max(slack, Math.abs(meanOver(patch, distances) - center.distance));

    const isDecided = atRim > tolerance || most <= tolerance * (1 + VERDICT_PRECISION);
    const isKnown =
      doubt <= Math.max(LINEAR * least, negligible) ||
      (doubt <= ROUGH * least && doubt * sizeOfPatch(patch) <= DOUBT * this.tally.sums[dimensionOf(patch)].distance);
    if (!isDecided || !isKnown) {
      const excess = isDecided ? doubt : Math.max(doubt, most - tolerance);
      this.waiting.push(...dividePatch(patch, center, patch[loosest], other, excess));
      return;
    }
    this.tally.add(patch, distances, center.distance);
    if (atRim <= tolerance) this.tally.keep(patch, most);
    else for (const piece of this.simplePieces(patch)) this.separate(piece, center, least, most);
  }

  /** The tolerance may cross a polygon several times, but a triangle only once on each side. */
  private simplePieces(patch: Patch): Patch[] {
    const { other, scales } = this;
    if (patch.length <= 3) return [patch];
    const sides = atCorners(patch, (corner) => (corner.distance > scales.tolerance ? other.sideOf(corner) : 0));
    const isSimple =
      highestOf(sides) - lowestOf(sides) < 2 &&
      signChanges(atCorners(patch, ({ distance }) => distance - scales.tolerance)) <= 2;
    return isSimple ? [patch] : [[patch[0], patch[1], patch[2]], ...this.simplePieces(patch.toSpliced(1, 1))];
  }

  /** Cuts a patch along the tolerance, into what is outside the other model, what is inside, and the rest. */
  private separate(patch: Patch, center: PatchCorner, peak: number, most: number): void {
    const { tolerance } = this.scales;
    let rest = patch;
    for (let side = 1; side >= -1; side -= 2) {
      if (!rest.some((corner) => corner.distance > tolerance && this.other.sideOf(corner) === side)) continue;
      // A corner that the first cut made lies on the tolerance, on the outside.
      const heights = atCorners(rest, (corner) => {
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
        tile: 0,
        side,
        peak,
        most,
      });
    }
    if (rest.length > 0) this.tally.kept.push(rest);
  }
}
