import { clamp, mix } from '../../math/scalar.ts';
import { add, type Vec3 } from '../../math/vector.ts';
import type { View } from '../../scene/view.ts';
import type { LessonPane } from '../lesson.ts';
import { AMBER, dots, GRAY, line, type Mark, PINK, samples, tag } from './marks.ts';
import { EMPTY_SCENE } from './shapes.ts';

/** For a drawing in x and y, which stays put while the other panes turn. */
export const FLAT_VIEW: Partial<View> = { rotate: [0, 0, 0], ortho: true, zoom: 1, pan: [0, 0] };

export const diagram = (caption: string, marks: readonly Mark[]): LessonPane => ({
  caption,
  marks,
  scene: EMPTY_SCENE,
  view: FLAT_VIEW,
});

/** A value from 0 to `top` against an angle from 0° to 90°, with a dot at the angle `now`. */
export function plot(caption: string, valueAt: (degrees: number) => number, top: number, now: number): LessonPane {
  const place = (angle: number, value: number): Vec3 => [
    mix(-0.85, 1.1, angle / 90),
    mix(-0.75, 0.85, clamp(value / top, 0, 1.1)),
    0,
  ];
  const onCurve = (angle: number): Vec3 => place(angle, valueAt(Math.min(angle, 89.99)));
  const [x, y] = onCurve(now);
  return diagram(caption, [
    line(GRAY, place(0, top), place(0, 0), place(90, 0)),
    ...[0, 45, 90].map((angle) => tag(GRAY, `${angle}°`, [place(angle, 0)[0], -0.97, 0])),
    ...[0, top].map((value) => tag(GRAY, `${value}`, [-1.1, place(0, value)[1], 0])),
    line(AMBER, ...samples(90, (share) => add(onCurve(90 * share), [0, 0, 0.1]))),
    dots(PINK, [x, y, 0.2]),
  ]);
}
