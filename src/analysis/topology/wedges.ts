import { cross, dot, normalize, subtract, type Vec3 } from '../../math/vector.ts';

/** Faces within this angle, in radians, count as coincident. It is wide because rounding tilts a thin face a lot. */
const SAME_ANGLE = 2e-2;

/** One of the faces around an edge. */
export interface FanFace {
  readonly edge: number;
  /** Whether it is wound along the edge, and not against it. */
  readonly isForward: boolean;
  /** The corner that is not on the edge. */
  readonly apex: Vec3;
}

/**
 * Pairs the faces around an edge, as many forward as not, so that each pair has a wedge of solid between them.
 * Going counterclockwise, a backward face enters a solid and a forward one leaves it, so they match as brackets do.
 */
export function pairWedges(from: Vec3, to: Vec3, fan: readonly FanFace[], pair: (a: number, b: number) => void): void {
  const yAxis = cross(normalize(subtract(to, from)), subtract(fan[0].apex, from));
  const xAxis = cross(yAxis, normalize(subtract(to, from)));
  const around = fan.map(({ edge, isForward, apex }) => {
    const offset = subtract(apex, from);
    const angle = Math.atan2(dot(offset, yAxis), dot(offset, xAxis));
    // Coincident faces are ordered as if each were moved a little into its own solid, and earlier faces farther.
    const shift = (isForward ? -1 : 1) / (edge + 1);
    return { edge, isForward, shift, angle: angle < -SAME_ANGLE ? angle + 2 * Math.PI : angle };
  });
  around.sort((a, b) => (Math.abs(a.angle - b.angle) < SAME_ANGLE ? a.shift - b.shift : a.angle - b.angle));

  const entered: number[] = [];
  const leftEarly: number[] = [];
  for (const { edge, isForward } of around) {
    if (!isForward) entered.push(edge);
    else if (entered.length > 0) pair(entered.pop() as number, edge);
    else leftEarly.push(edge);
  }
  for (const edge of leftEarly) pair(entered.pop() as number, edge);
}
