// Directions that the learner moves: of a light, and of a point on a ball.

import { type Rgb, WHITE } from '../../image/color.ts';
import { toRadians } from '../../math/scalar.ts';
import { add, scale, type Vec3 } from '../../math/vector.ts';
import type { Line } from '../../present/text-layout.ts';
import type { Light, View } from '../../scene/view.ts';
import { ACROSS, angleDial, UPWARD } from '../dials.ts';
import type { Dial, DialValues } from '../lesson.ts';
import { digits, math, roundedVector, tinted, type Worked, worked } from './formula.ts';
import { AMBER, handle, type Mark, PINK } from './marks.ts';
import { fromScreen } from './stage.ts';

export const TO_EYE: Vec3 = [0, 0, 1];

/** One light, from a direction in screen axes. */
export const lightFrom = (vector: Vec3, color: Rgb = WHITE): Light[] => [{ kind: 'directional', vector, color }];

/** The unit vector that is some degrees to the right of the eye, and some above. */
export function directionAt(around: number, above = 0): Vec3 {
  const [a, b] = [toRadians(around), toRadians(above)];
  return [Math.sin(a) * Math.cos(b), Math.sin(b), Math.cos(a) * Math.cos(b)];
}

/** For a drawing in x and y: the unit vector that leans some degrees to the right of upright. */
export const leaning = (angle: number): Vec3 => [Math.sin(toRadians(angle)), Math.cos(toRadians(angle)), 0];

/** Unit vectors get three decimals, so that one times itself still comes to 1.00. */
export const shownUnit = (vector: Vec3): Vec3 => roundedVector(vector, 3);

export const unitLine = (color: Rgb, name: string, vector: Vec3): Line =>
  math`${name} = ${tinted(color, digits(vector, 3))}`;

export function dotWorked(a: Vec3, b: Vec3): Worked {
  const [[ax, ay, az], [bx, by, bz]] = [a, b].map((vector) => vector.map((value) => digits(value, 3)));
  return worked`${ax} × ${bx} + ${ay} × ${by} + ${az} × ${bz}`;
}

type LightName = 'azimuth' | 'elevation';
type PointName = 'longitude' | 'latitude';

export const lightDials = (azimuth: number, elevation: number): Record<LightName, Dial> => ({
  azimuth: angleDial(['a', 'd'], [-180, 180], azimuth, 10),
  elevation: angleDial(['s', 'w'], [-90, 90], elevation, 10),
});

/** What those dials make: L as it is shown, the light for a view, and a dot to drag it by. */
export function sunOf({ azimuth, elevation }: DialValues<LightName>, view: View, color: Rgb = WHITE) {
  const l = shownUnit(directionAt(azimuth, elevation));
  const sun = handle(AMBER, { azimuth, elevation }, (a, b) => fromScreen(view, scale(directionAt(a, b), 0.98)));
  const tag = {
    text: l[2] < 0 ? 'light, behind' : 'light',
    at: fromScreen(view, add(l, [0, l[1] > 0.7 ? -0.22 : 0.22, 0])),
  };
  return { l, lights: lightFrom(l, color), sun: { ...sun, tag } };
}

export const pointDials = (longitude: number, latitude: number): Record<PointName, Dial> => ({
  longitude: angleDial(ACROSS, [-80, 80], longitude, 10),
  latitude: angleDial(UPWARD, [-80, 80], latitude, 10),
});

/** What those dials make on a ball that is seen from the front: N as it is shown, and a dot to drag it by. */
export const pointOf = ({ longitude, latitude }: DialValues<PointName>, radius = 1): { n: Vec3; point: Mark } => ({
  n: shownUnit(directionAt(longitude, latitude)),
  point: handle(PINK, { longitude, latitude }, (a, b) => scale(directionAt(a, b), radius)),
});
