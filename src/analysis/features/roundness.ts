// When a polygon stands for a circle: the one test for bores, shafts and the loops of a section.
import { toRadians } from '../../math/scalar.ts';

/** The angle that a pentagon's side takes, and a little. No circle is drawn with fewer sides. */
export const WIDEST_FACET = toRadians(73);
/** Up to this angle the facets of a circle may differ, as a CAD kernel's do. Wider ones must be those of a regular polygon. */
export const WIDEST_UNEVEN_FACET = toRadians(37);
/** Edges that bend less than this lie within a facet. */
export const LEAST_BEND = toRadians(0.15);
/** As a share of the radius: how far corners may be off the circle, besides the rounding of the file. */
export const ROUNDNESS = 1e-3;

/** The end of a slot has half of a circle, or three fifths if it is a pentagon's. */
const LEAST_SHARE = 0.61;

/** Part of a circle, in radians counterclockwise. */
export type Arc = readonly [start: number, sweep: number];

/** The shortest arc through some angles that lie within half a turn of each other. */
export function arcThrough(angles: readonly number[]): Arc {
  const offsets = angles.map((angle) => ((angle - angles[0] + 3 * Math.PI) % (2 * Math.PI)) - Math.PI);
  const least = Math.min(...offsets);
  return [(angles[0] + least + 4 * Math.PI) % (2 * Math.PI), Math.max(...offsets) - least];
}

/** How much of a circle the arcs cover between them. */
function shareCovered(arcs: readonly Arc[]): number {
  let reached = arcs.reduce((most, [start, sweep]) => Math.max(most, start + sweep - 2 * Math.PI), 0);
  let covered = 0;
  for (const [start, sweep] of arcs.toSorted((a, b) => a[0] - b[0])) {
    covered += Math.max(0, start + sweep - Math.max(start, reached));
    reached = Math.max(reached, start + sweep);
  }
  return covered / (2 * Math.PI);
}

/** Whether a run of corners that turn by these angles may be part of a circle. */
export function turnsEvenly(bends: readonly number[]): boolean {
  const widest = Math.max(...bends);
  return widest <= WIDEST_UNEVEN_FACET || (widest <= WIDEST_FACET && widest - Math.min(...bends) < toRadians(2));
}

/** A hexagon may be for a nut, so it does not stand for a circle. */
export const isHexagonal = (facetAngle: number): boolean => Math.abs(facetAngle - Math.PI / 3) < toRadians(3);

/** Whether facets that take these arcs are enough of a circle. */
export const goesAround = (arcs: readonly Arc[]): boolean => shareCovered(arcs) >= LEAST_SHARE;
