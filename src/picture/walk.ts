// The walking camera, which stands at a place in the model and looks around.

import { centerOf } from '../math/bounds.ts';
import { inOrder, type Matrix, rowOf, transformDirection, transformPoint } from '../math/matrix.ts';
import { anglesOfRotation, rotationOfAngles } from '../math/rotation.ts';
import { clamp } from '../math/scalar.ts';
import { length, subtract, type Vec3 } from '../math/vector.ts';
import type { Camera, Canvas } from '../render/camera/camera.ts';
import { namedRotation, rotationOfEye, uprightRotation } from '../scene/orientation.ts';
import type { EyeAngles, View } from '../scene/view.ts';
import type { Shot } from '../settings/inspection.ts';

const DEGREES = 180 / Math.PI;
/** From the top of the picture to its bottom, at a zoom of 1. */
const FIELD_OF_VIEW = 60;

const anglesToward = ([x, y, z]: Vec3): EyeAngles => [
  Math.atan2(x, z) * DEGREES,
  Math.atan2(y, Math.hypot(x, z)) * DEGREES,
];

/** From upright axes to the screen's. What would turn the model turns the head, which stays level. */
function gazeOf(shot: Shot, position: Vec3, center: Vec3): Matrix {
  const named = namedRotation(shot);
  const [home, turned] = [named, inOrder(named, rotationOfAngles(shot.rotate))].map((m) => anglesToward(rowOf(m, 2)));
  const back = transformDirection(uprightRotation(shot.up), subtract(position, center));
  const [around, above] = length(back) > 0 ? anglesToward(back) : [home[0], 0];
  return rotationOfEye([around + turned[0] - home[0], clamp(above + turned[1] - home[1], -90, 90)]);
}

/** The view whose eye is at `position`. `cameraFor` gives the camera that the renderer makes of a view. */
export function viewFrom(position: Vec3, shot: Shot, canvas: Canvas, cameraFor: (view: View) => Camera): View {
  const level: Shot = {
    ...shot,
    position: undefined,
    center: undefined,
    view: 'front',
    fit: 'turn',
    eye: 1,
    zoom: 1,
    pan: [0, 0],
  };
  const center = shot.center ?? centerOf(cameraFor(level).extent.bounds);
  const turned = { ...level, rotate: anglesOfRotation(gazeOf(shot, position, center)) };
  const { toView, lens } = cameraFor(turned);
  const [x, y, z] = transformPoint(toView, position);
  const scale = canvas.height / 2 / Math.tan(FIELD_OF_VIEW / 2 / DEGREES);
  return {
    ...turned,
    zoom: (shot.zoom * scale) / -lens.scaleY,
    pan: [shot.pan[0] - x, shot.pan[1] - y, level.eye - z],
  };
}
