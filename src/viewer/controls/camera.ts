import { centerOf } from '../../math/bounds.ts';
import { rowOf, transformDirection } from '../../math/matrix.ts';
import type { Axis } from '../../math/rotation.ts';
import { rotationOfAngles } from '../../math/rotation.ts';
import { clamp } from '../../math/scalar.ts';
import { add, cross, scale, type Vec3, vectorAt } from '../../math/vector.ts';
import { aimedView, cameraOf } from '../../picture/aim.ts';
import { namedRotation, orientationOf, turnAboutScreen, turnAboutUp, upDirection } from '../../scene/orientation.ts';
import { roundTo } from '../../settings/kinds.ts';
import { optionsOf, stopSpin } from '../in-effect.ts';
import { canvasOf } from '../room.ts';
import { change, framedScene, roundAngles, type ViewerState } from '../state.ts';

const turnTo = (state: ViewerState, rotate: Vec3): ViewerState =>
  change(stopSpin(state), { rotate: roundAngles(rotate) });

export const turn = (state: ViewerState, axis: Axis, degrees: number): ViewerState =>
  turnTo(state, turnAboutScreen(optionsOf(state), axis, degrees));

/** Moves the near side of the model, as on a turntable that tilts, so that an upright model stays upright. */
export function orbit(state: ViewerState, degreesRight: number, degreesUp: number): ViewerState {
  const view = optionsOf(state);
  const up = transformDirection(rotationOfAngles(view.rotate), transformDirection(namedRotation(view), [0, 1, 0]));
  // Upside down, the turntable must run backward to follow the hand.
  const rotate = turnAboutUp(view, up[1] < -0.01 ? -degreesRight : degreesRight);
  return turnTo(state, turnAboutScreen({ ...view, rotate }, 'x', -degreesUp));
}

const DEGREES_PER_PICTURE = 180;

export function drag(state: ViewerState, columns: number, rows: number): ViewerState {
  const { width, height } = state.screen.capabilities.cellSize;
  const { size } = optionsOf(state);
  const degreesPerPixel = DEGREES_PER_PICTURE / Math.min(size[0] * width, size[1] * height);
  return orbit(state, columns * width * degreesPerPixel, -rows * height * degreesPerPixel);
}

const PAN_STEP = 0.1;
/** In model radii. */
const WALK_STEP = 0.05;

/** Steps are the same on the screen at any zoom. */
export function pan(state: ViewerState, stepsRight: number, stepsUp: number): ViewerState {
  const {
    pan: [x, y],
    zoom,
    position,
  } = optionsOf(state);
  if (position) return walk(state, position, stepsRight, stepsUp);
  const step = Number((PAN_STEP / zoom).toPrecision(2));
  return change(state, { pan: [roundTo(x + stepsRight * step, 6), roundTo(y + stepsUp * step, 6)] });
}

/** On the level, whether the eye looks up or down. The center comes along, so that the gaze holds. */
function walk(state: ViewerState, position: Vec3, stepsRight: number, stepsAhead: number): ViewerState {
  if (state.file.status !== 'shown') return state;
  const [scene, options, canvas] = [framedScene(state), optionsOf(state), canvasOf(state)];
  const view = aimedView(scene, options, canvas);
  const { bounds, radius } = cameraOf(scene, view, canvas).extent;
  const right = rowOf(orientationOf(view), 0);
  const way = add(scale(right, stepsRight), scale(cross(upDirection(view.up), right), stepsAhead));
  const decimals = clamp(4 - Math.floor(Math.log10(radius)), 0, 12);
  const moved = (from: Vec3): Vec3 =>
    vectorAt(add(from, scale(way, WALK_STEP * radius)).map((value) => roundTo(value, decimals)));
  return change(state, { position: moved(position), center: moved(options.center ?? centerOf(bounds)) });
}

/** The model follows the pointer. */
export function dragPan(state: ViewerState, columns: number, rows: number): ViewerState {
  if (state.file.status !== 'shown') return state;
  const [scene, options, canvas] = [framedScene(state), optionsOf(state), canvasOf(state)];
  const { scaleX, scaleY } = cameraOf(
    scene,
    options.position ? aimedView(scene, options, canvas) : options,
    canvas,
  ).lens;
  const [x, y] = options.pan;
  const decimals = clamp(Math.ceil(Math.log10(scaleX)) + 2, 0, 12);
  return change(state, { pan: [roundTo(x + columns / scaleX, decimals), roundTo(y + rows / scaleY, decimals)] });
}
