// The settings change at once, and the picture follows: the camera and the light glide to where a key has sent them.
import { anglesOf, LIGHT_FIELDS, moveLight, pickedLight } from './controls/lighting.ts';
import { GLIDING_FIELDS, glideBetween, glided, lagAt } from './glide.ts';
import { optionsOf } from './in-effect.ts';
import { canvasOf } from './room.ts';
import { framedScene, referenceScene, type ViewerState } from './state.ts';

/** How far the picked light lags behind its setting at first, in degrees. */
export interface LightGlide {
  readonly startsAt: number;
  readonly endsAt: number;
  readonly around: number;
  readonly above: number;
}

/** A step of 15 degrees that takes this long starts at the speed of a held key, and fills much of the wait for a repeat. */
export const STEP_SECONDS = 0.25;
const AXES_SECONDS = 1.5;

/** For a while after the model has been turned by hand. */
export const withAxes = (state: ViewerState): ViewerState =>
  optionsOf(state).hud ? { ...state, axesUntil: state.now + AXES_SECONDS } : state;

/** With the picked light where it is on screen at this moment. */
export function withGlidedLight(state: ViewerState): ViewerState {
  const { lightGlide, now } = state;
  if (!lightGlide || now >= lightGlide.endsAt) return state;
  const lag = lagAt(lightGlide, now);
  return moveLight(state, lightGlide.around * lag, lightGlide.above * lag);
}

function easedLight(before: ViewerState, after: ViewerState): ViewerState {
  if (after.pickedLight === undefined && !after.lightGlide) return after;
  if (after.pickedLight !== (before.pickedLight ?? 0)) return { ...after, lightGlide: undefined };
  if (LIGHT_FIELDS.every((field) => before.choices[field] === after.choices[field])) return after;
  const [was, is] = [withGlidedLight(before), after].map((state) => anglesOf(pickedLight(state).light.vector));
  // The short way around.
  const [around, above] = [((was[0] - is[0] + 540) % 360) - 180, was[1] - is[1]];
  const lightGlide = { startsAt: after.now, endsAt: after.now + STEP_SECONDS, around, above };
  return { ...after, lightGlide: around || above ? lightGlide : undefined };
}

function easedCamera(before: ViewerState, after: ViewerState, leastSeconds?: number): ViewerState {
  if (GLIDING_FIELDS.every((field) => before.choices[field] === after.choices[field])) return after;
  const shown = glided(optionsOf(before), before.glide, before.now);
  const glide = glideBetween(framedScene(after), shown, optionsOf(after), canvasOf(after), after.now, leastSeconds);
  const isTurned = glide && glide.turn[3] < 1 - 1e-6;
  return { ...(isTurned ? withAxes(after) : after), glide };
}

/** `after`, with a picture that starts as that of `before`. */
export function eased(before: ViewerState, after: ViewerState, leastSeconds?: number): ViewerState {
  const isSameModel = after.file === before.file && referenceScene(after) === referenceScene(before);
  if (after.file.status !== 'shown' || !isSameModel) return { ...after, glide: undefined, lightGlide: undefined };
  return easedLight(before, easedCamera(before, after, leastSeconds));
}
