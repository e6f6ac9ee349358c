import type { Steps } from '../../base/steps.ts';
import { distancesTo, dividePatch } from './divide.ts';
import { centroidOf, type Patch } from './patch.ts';
import type { Shape } from './shape.ts';

/** A largest distance may fall short of the true one by this share. */
export const DISTANCE_PRECISION = 1e-4;
/** So many take a few milliseconds. */
export const PATCHES_IN_A_STEP = 512;

/** Finds how far patches get from a shape, by branch and bound. */
export class FarthestSearch {
  /** The largest distance that has been met. It starts at one that is known, or too small to matter. */
  distance: number;
  private readonly other: Shape;
  private readonly enough: number;
  private visits = 0;

  /** The search ends once the distance is more than `enough`. */
  constructor(other: Shape, start: number, enough = Infinity) {
    this.other = other;
    this.distance = start;
    this.enough = enough;
  }

  /** Whether something that is at most `bound` away could change the answer. */
  mayGrowTo(bound: number): boolean {
    return bound > this.distance * (1 + DISTANCE_PRECISION) && this.distance <= this.enough;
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
    const bound = Math.max(...bounds);
    if (!this.mayGrowTo(bound)) return [];
    const worst = patch[bounds.indexOf(bound)];
    this.distance = Math.max(this.distance, other.measure(worst));
    if (!this.mayGrowTo(bound)) return [];
    return dividePatch(patch, center, worst, other, bound - this.distance).filter((piece) =>
      this.mayGrowTo(Math.max(...distancesTo(piece, other, center.nearest))),
    );
  }
}
