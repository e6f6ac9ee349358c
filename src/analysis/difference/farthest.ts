import type { Steps } from '../../base/steps.ts';
import { distancesTo, dividePatch } from './divide.ts';
import { centroidOf, highestOf, type Patch } from './patch.ts';
import { PATCHES_IN_A_STEP } from './patch-list.ts';
import type { ComparedShape } from './shape.ts';

/** A largest distance may fall short of the true one by this share. */
const PRECISION = 5e-4;
/** An excess over the tolerance of less than this share may go unseen. By default that is finer than float32. */
export const VERDICT_PRECISION = 1e-4;

/** Finds how far patches get from a shape, by branch and bound. */
export class FarthestSearch {
  /** The largest distance that has been met. It may be set to one that is known. */
  distance: number;
  private readonly other: ComparedShape;
  private readonly isVerdict: boolean;
  private readonly tolerance: number;
  private visits = 0;

  /** `tolerance` is too small to matter. For a verdict, the search ends at the first place that is farther. */
  constructor(other: ComparedShape, tolerance: number, isVerdict = false) {
    this.other = other;
    this.distance = this.tolerance = tolerance;
    this.isVerdict = isVerdict;
  }

  /** Whether something that is at most `bound` away could change the answer. */
  mayGrowTo(bound: number): boolean {
    if (this.distance === this.tolerance) return bound > this.tolerance * (1 + VERDICT_PRECISION);
    return !this.isVerdict && bound > this.distance * (1 + PRECISION);
  }

  *cover(whole: Patch): Steps {
    const waiting = [whole];
    for (let patch = waiting.pop(); patch; patch = waiting.pop()) {
      waiting.push(...this.unsettledPieces(patch));
      if (++this.visits % PATCHES_IN_A_STEP === 0) yield;
    }
  }

  private unsettledPieces(patch: Patch): Patch[] {
    const { other } = this;
    const center = centroidOf(patch);
    this.distance = Math.max(this.distance, other.measure(center));
    const bounds = distancesTo(patch, other, center.nearest);
    const bound = highestOf(bounds);
    if (!this.mayGrowTo(bound) || !this.mayGrowTo(highestOf(other.tighten(patch, center, bounds) ?? bounds))) return [];
    const worst = patch[bounds.indexOf(bound)];
    this.distance = Math.max(this.distance, other.measure(worst));
    if (!this.mayGrowTo(bound)) return [];
    return dividePatch(patch, center, worst, other, bound - this.distance).filter((piece) =>
      this.mayGrowTo(highestOf(distancesTo(piece, other, center.nearest))),
    );
  }
}
