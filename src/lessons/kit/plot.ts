import { identity, type Matrix, transformDirection, transformPoint } from '../../math/matrix.ts';
import { clamp, mix } from '../../math/scalar.ts';
import { add, scale, type Vec3 } from '../../math/vector.ts';
import type { View } from '../../scene/view.ts';
import type { LessonPane } from '../lesson.ts';
import {
  AMBER,
  arrow,
  GRAY,
  GREEN,
  type Handle,
  handle,
  inDepth,
  line,
  type Mark,
  PINK,
  samples,
  tag,
} from './marks.ts';
import { COLUMN_COLORS } from './matrices.ts';
import { EMPTY_SCENE } from './shapes.ts';

/** For a drawing in x and y, which stays put while the other panes turn. */
export const FLAT_VIEW: Partial<View> = { rotate: [0, 0, 0], ortho: true, zoom: 1, pan: [0, 0] };

export const diagram = (caption: string, marks: readonly Mark[], zoom = 1): LessonPane => ({
  caption,
  marks,
  scene: EMPTY_SCENE,
  view: { ...FLAT_VIEW, zoom },
});

// biome-ignore format: three vectors
export const UNIT_AXES: readonly Vec3[] = [[1, 0, 0], [0, 1, 0], [0, 0, 1]];

/** Arrows along the axes. With a matrix they are its columns, and the axes that stay are gray. */
export function axesOf(matrix?: Matrix): Mark[] {
  const origin = transformPoint(matrix ?? identity(), [0, 0, 0]);
  const arrows = UNIT_AXES.map((axis, k) =>
    arrow(COLUMN_COLORS[k], origin, transformDirection(matrix ?? identity(), axis), 'xyz'[k]),
  );
  const room = matrix ? UNIT_AXES.map((axis) => inDepth(line(scale(GRAY, 0.4), [0, 0, 0], scale(axis, 1.15)), 0)) : [];
  return [...room, ...arrows.map((mark) => inDepth(mark))];
}

/**
 * A value from 0 to `top` against an angle from 0° to 90°, with a dot to drag at the angle of one dial.
 * An exercise gives the `goal` that the dot is to reach, and there the angle stays.
 */
export function plot(
  caption: string,
  valueAt: (degrees: number) => number,
  top: number,
  now: Handle['dials'],
  goal?: number,
): LessonPane {
  const place = (angle: number, value: number): Vec3 => [
    mix(-0.85, 1.1, angle / 90),
    mix(-0.75, 0.85, clamp(value / top, 0, 1.1)),
    0,
  ];
  const onCurve = (angle: number): Vec3 => place(angle, valueAt(Math.min(angle, 89.99)));
  const dot = handle(PINK, now, (angle) => add(onCurve(angle), [0, 0, 0.2]));
  return diagram(caption, [
    line(GRAY, place(0, top), place(0, 0), place(90, 0)),
    ...[0, 45, 90].map((angle) => tag(GRAY, `${angle}°`, [place(angle, 0)[0], -0.97, 0])),
    ...[0, top].map((value) => tag(GRAY, `${value}`, [-1.1, place(0, value)[1], 0])),
    line(AMBER, ...samples(90, (share) => add(onCurve(90 * share), [0, 0, 0.1]))),
    ...(goal === undefined ? [dot] : [line(GREEN, place(0, goal), place(90, goal)), { ...dot, handle: undefined }]),
  ]);
}
