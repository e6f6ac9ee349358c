import { clamp, toDegrees, toRadians } from '../../math/scalar.ts';
import { length, scale, type Vec3 } from '../../math/vector.ts';
import { lightsIn } from '../../picture/aim.ts';
import type { Light } from '../../scene/view.ts';
import { cycle, type Direction, roundTo } from '../../settings/kinds.ts';
import { roundLightColor } from '../../settings/picture-kinds.ts';
import { optionsOf } from '../in-effect.ts';
import { change, referenceScene, type ViewerState } from '../state.ts';

export const LIGHT_FIELDS = ['lights', 'keyLight', 'moveLight'] as const;

export function pickedLight(state: ViewerState): { lights: readonly Light[]; index: number; light: Light } {
  const lights = lightsIn(referenceScene(state), optionsOf(state));
  const index = Math.min(state.pickedLight ?? 0, lights.length - 1);
  return { lights, index, light: lights[index] };
}

export function pickLight(state: ViewerState, direction: Direction): ViewerState {
  const { lights, index } = pickedLight(state);
  return { ...state, pickedLight: cycle([...lights.keys()], index, direction) };
}

/** Whole degrees to the right of the viewer, and above. Working in these, a step and its opposite cancel. */
export function anglesOf([x, y, z]: Vec3): [around: number, above: number] {
  return [roundTo(toDegrees(Math.atan2(x, z)), 0), roundTo(toDegrees(Math.atan2(y, Math.hypot(x, z))), 0)];
}

/** Short of the poles, where left and right would mean nothing. */
export const HIGHEST_LIGHT = 80;

function roundVector(vector: Vec3): Vec3 {
  const decimals = clamp(3 - Math.round(Math.log10(length(vector) || 1)), 0, 100);
  return [roundTo(vector[0], decimals), roundTo(vector[1], decimals), roundTo(vector[2], decimals)];
}

/** Makes the lights the user's own, so that the command for the view lists them all. */
export function setLights(state: ViewerState, lights: readonly Light[], picked: number): ViewerState {
  const rounded = lights.map(({ kind, vector, color }) => ({
    kind,
    vector: roundVector(vector),
    color: roundLightColor(color),
  }));
  return { ...change(state, { lights: rounded, keyLight: undefined, moveLight: undefined }), pickedLight: picked };
}

/** Changes the picked light. The others stay the rig's or the scene's, and so go on moving if they did. */
export function changeLight(state: ViewerState, changes: Partial<Light>): ViewerState {
  const { lights, index, light } = pickedLight(state);
  const changed = { ...light, ...changes };
  if (changes.kind || state.choices.lights) return setLights(state, lights.with(index, changed), index);
  const { keyLight, moveLight: moves = [] } = optionsOf(state);
  const last = moves.findLast((move) => move.index === index);
  const color = changes.color ? roundLightColor(changes.color) : (last ?? (index === 0 ? keyLight : undefined))?.color;
  const placed = { vector: roundVector(changed.vector), color };
  const moveLight = [...moves.filter((move) => move.index !== index), { ...placed, index }];
  return { ...change(state, index > 0 || last ? { moveLight } : { keyLight: placed }), pickedLight: index };
}

export function moveLight(state: ViewerState, degreesRight: number, degreesUp: number): ViewerState {
  const { kind, vector } = pickedLight(state).light;
  const [wasAround, wasAbove] = anglesOf(vector);
  const around = toRadians(wasAround + degreesRight);
  const above = toRadians(clamp(wasAbove + degreesUp, -HIGHEST_LIGHT, HIGHEST_LIGHT));
  const direction: Vec3 = [Math.sin(around) * Math.cos(above), Math.sin(above), Math.cos(around) * Math.cos(above)];
  const distance = kind === 'point' ? Number(length(vector).toPrecision(3)) || 1 : 1;
  return changeLight(state, { vector: scale(direction, distance) });
}

/** Such as `light 1 of 3: 40° left, 30° up`. */
export function describeLight(state: ViewerState): string {
  const { lights, index, light } = pickedLight(state);
  const [around, above] = anglesOf(light.vector);
  const unit = state.screen.capabilities.unicode ? '°' : ' deg';
  const across = `${Math.abs(around)}${unit} ${around < 0 ? 'left' : 'right'}`;
  const height = `${Math.abs(above)}${unit} ${above < 0 ? 'down' : 'up'}`;
  return `light ${index + 1} of ${lights.length}: ${across}, ${height}${light.vector[2] < 0 ? ', behind' : ''}`;
}
