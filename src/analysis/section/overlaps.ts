// Where a cut lies in two solids at once. The plane is swept in slabs, inside which no edges end or cross.
import { RUN_LENGTH, type Steps } from '../../base/steps.ts';
import { mix } from '../../math/scalar.ts';
import type { Loop, Point } from './loops.ts';

/** Counterclockwise from the bottom left. The bottom and the top are level. */
export type Trapezoid = readonly [Point, Point, Point, Point];

interface SweptEdge {
  readonly low: Point;
  readonly high: Point;
  /** How the winding number changes from its left to its right. */
  readonly step: number;
}

const xAt = ({ low, high }: SweptEdge, y: number): number => mix(low[0], high[0], (y - low[1]) / (high[1] - low[1]));

function edgesOfLoop({ points }: Loop<unknown>): SweptEdge[] {
  return points.flatMap((from, i) => {
    const to = points[(i + 1) % points.length];
    if (from[1] === to[1]) return [];
    return from[1] > to[1] ? { low: to, high: from, step: 1 } : { low: from, high: to, step: -1 };
  });
}

/** The places with a winding number of two or more. Solids that only touch, within `tolerance`, have none. */
export function* overlapsOf(loops: readonly Loop<unknown>[], tolerance: number): Steps<Trapezoid[]> {
  const waiting = loops.flatMap(edgesOfLoop).sort((a, b) => b.low[1] - a.low[1]);
  const levels = Float64Array.from(new Set(waiting.flatMap(({ low, high }) => [low[1], high[1]]))).sort();
  const found: Trapezoid[] = [];
  let active: SweptEdge[] = [];
  let work = 0;
  for (let i = 1; i < levels.length; i++) {
    active = active.filter(({ high }) => high[1] > levels[i - 1]);
    while (waiting.at(-1)?.low[1] === levels[i - 1]) active.push(...waiting.splice(-1));
    const slabs = [[levels[i - 1], levels[i]]];
    for (let slab = slabs.pop(); slab; slab = slabs.pop()) {
      const [bottom, top] = slab;
      if (top - bottom <= tolerance) continue;
      active.sort((a, b) => xAt(a, (bottom + top) / 2) - xAt(b, (bottom + top) / 2));
      const crossing = crossingLevel(active, bottom, top, tolerance);
      if (crossing === undefined) addOverlaps(active, bottom, top, tolerance, found);
      else slabs.push([bottom, crossing], [crossing, top]);
      work += active.length;
      if (work < 16 * RUN_LENGTH) continue;
      work = 0;
      yield;
    }
  }
  return found;
}

/** If any edges cross in a slab, then so do two that are neighbors halfway up it. */
function crossingLevel(edges: readonly SweptEdge[], bottom: number, top: number, tolerance: number) {
  for (let i = 1; i < edges.length; i++) {
    const [below, above] = [bottom, top].map((y) => xAt(edges[i], y) - xAt(edges[i - 1], y));
    if (Math.min(below, above) >= -tolerance) continue;
    const level = mix(bottom, top, below / (below - above));
    if (level > bottom && level < top) return level;
  }
  return undefined;
}

function addOverlaps(edges: readonly SweptEdge[], bottom: number, top: number, tolerance: number, found: Trapezoid[]) {
  let winding = 0;
  for (let i = 1; i < edges.length; i++) {
    winding += edges[i - 1].step;
    if (Math.abs(winding) < 2) continue;
    const [a, b, c, d] = [xAt(edges[i - 1], bottom), xAt(edges[i], bottom), xAt(edges[i], top), xAt(edges[i - 1], top)];
    const thickness = (((b - a + c - d) / 2) * (top - bottom)) / Math.hypot((c + d - a - b) / 2, top - bottom);
    // biome-ignore format: four corners
    if (thickness > tolerance) found.push([[a, bottom], [b, bottom], [c, top], [d, top]]);
  }
}

export const trapezoidArea = ([a, b, c, d]: Trapezoid): number => ((b[0] - a[0] + c[0] - d[0]) / 2) * (d[1] - a[1]);
