import { cached } from '../base/cached.ts';
import { inOrder, type Matrix, rowOf, transposed } from '../math/matrix.ts';
import { type Axis, anglesOfRotation, rotationAbout, rotationOfAngles } from '../math/rotation.ts';
import type { Vec3 } from '../math/vector.ts';
import type { EyeAngles, View } from './view.ts';

/** Angles that bring each axis to +y. With z up, the front is the side that faces −y, as in CAD programs. */
const UPRIGHT: Record<View['up'], Vec3> = {
  y: [0, 0, 0],
  z: [-90, 0, 0],
  x: [0, 0, 90],
  '-y': [0, 0, 180],
  '-z': [90, 0, 0],
  '-x': [0, 0, -90],
};

const EYE_ANGLES: Record<Exclude<View['view'], 'iso'>, EyeAngles> = {
  front: [0, 0],
  back: [180, 0],
  left: [-90, 0],
  right: [90, 0],
  top: [0, 90],
  bottom: [0, -90],
};

// A frame asks for these several times, so they are cached. Do not change a matrix that comes from here.
const cachedRotation = cached(rotationOfAngles);

/** Turns the file's axes so that its up axis is +y. */
export const uprightRotation = (up: View['up']): Matrix => cachedRotation(UPRIGHT[up]);

/** In the file's axes. */
export const upDirection = (up: View['up']): Vec3 => rowOf(uprightRotation(up), 1);

const eyeAnglesOf = (view: View): EyeAngles => (view.view === 'iso' ? view.isoAngles : EYE_ANGLES[view.view]);

/** Turns the upright model so that it is seen from these angles. */
export const rotationOfEye = cached(
  ([around, above]: EyeAngles): Matrix => inOrder(rotationAbout('y', -around), rotationAbout('x', above)),
);

/** Turns the upright model to the named view. */
export const namedRotation = (view: View): Matrix => rotationOfEye(eyeAnglesOf(view));

/** From the file's axes to the screen's. */
export const orientationOf = (view: View): Matrix =>
  inOrder(uprightRotation(view.up), namedRotation(view), rotationOfAngles(view.rotate));

// Turns are composed as matrices, which avoids gimbal lock, and stored as angles, which rounding cannot skew.

/** The view's `rotate` after one more turn about a screen axis. */
export const turnAboutScreen = (view: View, axis: Axis, degrees: number): Vec3 =>
  anglesOfRotation(inOrder(rotationOfAngles(view.rotate), rotationAbout(axis, degrees)));

/** The view's `rotate` after one more turn about the model's up axis, as on a turntable. */
export function turnAboutUp(view: View, degrees: number): Vec3 {
  const named = namedRotation(view);
  const turned = inOrder(transposed(named), rotationAbout('y', degrees), named);
  return anglesOfRotation(inOrder(turned, rotationOfAngles(view.rotate)));
}
