import { WHITE } from '../../image/color.ts';
import { scale } from '../../math/vector.ts';
import type { SceneLight } from '../../scene/scene.ts';
import { FITS, ILLUMINATIONS, SHADINGS, STYLES, VIEW_NAMES, type View } from '../../scene/view.ts';
import type { CameraDescription, LookDescription } from './description.ts';
import type { Field } from './field.ts';
import type { Timeline } from './timeline.ts';

// How a scene is lit and seen.

function readDirection(field: Field): readonly number[] {
  const direction = field.vector();
  return direction.some((value) => value !== 0) ? direction : field.fail('[0, 0, 0] is no direction');
}

export function readLight(field: Field, timeline: Timeline): SceneLight {
  const keys = ['direction', 'position', 'color', 'intensity', 'space'] as const;
  const { direction, position, color, intensity, space } = field.fields('a light', keys);
  const place = direction ?? position;
  if (!place || (direction && position)) return field.fail('a light has either a direction or a position');
  const strength = intensity?.number(0, 1000) ?? 1;
  return {
    kind: direction ? 'directional' : 'point',
    space: space?.choice(['scene', 'screen'] as const) ?? 'scene',
    vector: timeline.read(place, direction ? readDirection : (key) => key.vector()),
    color: color ? timeline.read(color, (key) => scale(key.color(), strength)) : { value: scale(WHITE, strength) },
  };
}

const readSwitch = (field: Field): boolean => field.boolean();

export const readCamera = (field: Field): Partial<View> =>
  field.record<Pick<View, keyof CameraDescription>>('a camera', {
    view: (view) => view.choice(VIEW_NAMES),
    rotate: (rotate) => rotate.vector(),
    zoom: (zoom) => zoom.number(0.001, 10_000),
    pan: (pan) => pan.numbers(2) as [number, number],
    eye: (eye) => eye.number(0.01, 1_000_000),
    ortho: readSwitch,
    fit: (fit) => fit.choice(FITS),
  });

export const readLook = (field: Field): Partial<View> =>
  field.record<Pick<View, keyof LookDescription>>('a look', {
    style: (style) => style.choice(STYLES),
    shading: (shading) => shading.choice(SHADINGS),
    illumination: (illumination) => illumination.choice(ILLUMINATIONS),
    ambient: (ambient) => ambient.number(0, 1),
    background: (background) => background.color(),
    plain: readSwitch,
    shadows: readSwitch,
    occlusion: readSwitch,
    outlines: readSwitch,
    ground: readSwitch,
  });
