// The quick way through a triangle: where the other model lies over it as a sheet, its tiles give the sums and the changes.
import { BEHIND, IN_FRONT, OPPOSED, WHOLE } from './changes.ts';
import { Overlay } from './overlay.ts';
import { centroidOf, type Patch, sizeOfPatch } from './patch.ts';
import type { Scales } from './precision.ts';
import type { ComparedShape } from './shape.ts';
import type { DistanceTally } from './tally.ts';

/** As shares of a triangle's size: how far it may be from a sheet that is laid over it, and how far that may bulge. */
const [FARTHEST_SHEET, BULGE] = [2, 0.2];
/** The tiles are trusted if they are right at the triangle's corners within this share of its largest distance. */
const TILE_ERROR = 0.05;

export class SheetPass {
  /** Whether the last triangle had several tiles. */
  isLikely = false;
  private readonly other: ComparedShape;
  private readonly scales: Scales;
  private readonly tally: DistanceTally;
  private readonly waiting: Patch[];
  private readonly overlay: Overlay;
  /** What is under the sheet, and what is over it, is on these sides of the other model. They are 0 until asked. */
  private readonly sides = new Int8Array(2);

  /** `waiting` gets the tiles that must be searched. */
  constructor(other: ComparedShape, scales: Scales, tally: DistanceTally, waiting: Patch[]) {
    this.other = other;
    this.scales = scales;
    this.tally = tally;
    this.waiting = waiting;
    this.overlay = new Overlay(other.index);
  }

  /** Settles a triangle by its tiles, if the other model lies over it as a sheet. Returns whether it does. */
  settle(patch: Patch): boolean {
    const { other, overlay, scales } = this;
    const area = sizeOfPatch(patch);
    const size = Math.sqrt(area);
    this.isLikely = false;
    if (patch.length < 3 || other.index.isCloud || size > scales.coarsest) return false;
    let farthest = 0;
    for (let i = 0; i < 3; i++) farthest = Math.max(farthest, other.measure(patch[i]));
    this.tally.largestMet = Math.max(this.tally.largestMet, farthest);
    if (farthest > FARTHEST_SHEET * size || !overlay.lay(patch, 1.25 * farthest + BULGE * size)) return false;
    // What stands beside the triangle is no tile, but may be nearer than one.
    const allowed = Math.max(TILE_ERROR * farthest, scales.negligible);
    for (let i = 0; i < 3; i++) if (Math.abs(overlay.atCorners[i] - patch[i].distance) > allowed) return false;
    this.isLikely = overlay.count > 1;
    this.sides[0] = this.sides[1] = 0;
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
    if (least > tolerance && this.tally.largestMet > tolerance)
      this.reportUnder(patch, largest, high > 0 ? high : low, WHOLE);
    return this.tally.hasChanged || Math.max(high, -low) <= tolerance;
  }

  /** Cuts a tile along the tolerance, or leaves it waiting. Returns whether it is settled. */
  private separateTile(tile: number): boolean {
    const { overlay } = this;
    const { kept } = this.tally;
    const { tolerance } = this.scales;
    const [low, high, cosine] = [overlay.lows[tile], overlay.highs[tile], overlay.cosines[tile]];
    const [bound, level] = [Math.max(high, -low), tolerance / cosine];
    // The verdict never rests on a tile: the first change, and any that is in doubt, is searched for.
    if (bound > tolerance && (bound <= level || this.tally.largestMet <= tolerance)) {
      const patch = overlay.cutOut(tile, -bound, bound, kept);
      if (patch.length > 0) this.waiting.push(patch);
      return false;
    }
    const within = this.tally.unchanged ? overlay.cutOut(tile, -level, level, kept) : [];
    if (within.length > 0) kept.push(within);
    if (high > level) this.reportUnder(overlay.between(tile, level, bound), tile, high);
    if (low < -level) this.reportUnder(overlay.between(tile, -bound, -level), tile, low);
    return true;
  }

  /** `area` is that of the whole triangle. */
  private addTile(tile: number, area: number): void {
    const { lows, highs, integrals } = this.overlay;
    const [sums, bound] = [this.tally.sums[2], Math.max(highs[tile], -lows[tile])];
    this.tally.bound(bound);
    sums.extent += area * integrals[3 * tile];
    if (bound <= this.scales.rounding) return;
    sums.distance += area * integrals[3 * tile + 1];
    sums.squared += area * integrals[3 * tile + 2];
  }

  /** `height` is that of the sheet, where it is farthest from the patch. */
  private reportUnder(patch: Patch, tile: number, height: number, whole = 0): void {
    if (patch.length === 0) return;
    const { overlay, sides } = this;
    const which = height > 0 ? 1 : 0;
    // Neighbors share the triangle's own corners, and so what is known of them.
    sides[which] ||= this.other.sideOf(patch.find((corner) => corner.nearest >= 0) ?? centroidOf(patch));
    const most = Math.abs(height);
    const peak = most * overlay.cosines[tile];
    this.tally.report({
      patch,
      entry: this.tally.entry,
      faced: overlay.entries[tile],
      tile: (height > 0 ? IN_FRONT : BEHIND) | (overlay.areTurned[tile] * OPPOSED) | whole,
      side: sides[which],
      peak,
      most,
    });
  }
}
