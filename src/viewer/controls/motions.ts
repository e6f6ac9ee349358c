// The motions that keys drive: how far one press goes, and how fast a held key does.
import type { Axis } from '../../math/rotation.ts';
import { clamp } from '../../math/scalar.ts';
import { stepZoom, ZOOM_LIMITS } from '../../settings/table.ts';
import { withAxes } from '../easing.ts';
import { optionsOf } from '../in-effect.ts';
import { change } from '../state.ts';
import { orbit, pan, turn } from './camera.ts';
import type { Motion } from './hold.ts';
import { describeLight, LIGHT_FIELDS, moveLight } from './lighting.ts';

const TURN_DEGREES = 15;
const ORBIT_DEGREES = 10;
const LIGHT_DEGREES = 15;
const HELD_DEGREES_PER_SECOND = 120;
/** For the motions that are no angles. */
const HELD_STEPS_PER_SECOND = 8;

export const turning = (axis: Axis, sign: number): Motion => ({
  fields: ['rotate', 'turn'],
  stepsPerSecond: HELD_DEGREES_PER_SECOND / TURN_DEGREES,
  move: (state, steps) => ({ ...withAxes(turn(state, axis, sign * steps * TURN_DEGREES)), pivot: axis }),
});

export const orbiting = (right: number, up: number): Motion => ({
  fields: ['rotate', 'turn'],
  stepsPerSecond: HELD_DEGREES_PER_SECOND / ORBIT_DEGREES,
  move: (state, steps) => withAxes(orbit(state, right * steps * ORBIT_DEGREES, up * steps * ORBIT_DEGREES)),
});

export const panning = (right: number, up: number): Motion => ({
  fields: ['pan', 'position', 'center'],
  stepsPerSecond: HELD_STEPS_PER_SECOND,
  move: (state, steps) => pan(state, right * steps, up * steps),
});

export const zooming = (sign: number): Motion => ({
  fields: ['zoom'],
  stepsPerSecond: HELD_STEPS_PER_SECOND,
  move(state, steps) {
    const zoom = clamp(stepZoom(optionsOf(state).zoom, sign * steps), ...ZOOM_LIMITS);
    return { ...change(state, { zoom }), notice: `zoom: ${zoom}` };
  },
});

export const movingLight = (right: number, up: number): Motion => ({
  fields: LIGHT_FIELDS,
  stepsPerSecond: HELD_DEGREES_PER_SECOND / LIGHT_DEGREES,
  move(state, steps) {
    const moved = moveLight(state, right * steps * LIGHT_DEGREES, up * steps * LIGHT_DEGREES);
    return { ...moved, notice: describeLight(moved) };
  },
});
