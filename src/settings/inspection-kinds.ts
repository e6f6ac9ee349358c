import { centerOf, sizeOf } from '../math/bounds.ts';
import type { Axis } from '../math/rotation.ts';
import { clamp, roundStep } from '../math/scalar.ts';
import { type Vec3, vectorAt } from '../math/vector.ts';
import { extentOf } from '../render/camera/extent.ts';
import type { Scene } from '../scene/scene.ts';
import { DEFAULT_VIEW } from '../scene/view.ts';
import type { Cut, PartChoice, PartPaint } from './inspection.ts';
import { by, cycle, type Direction, numbers, parseNumbers, type ValueKind, withPart } from './kinds.ts';
import { color } from './picture-kinds.ts';

export const AXES: readonly Axis[] = ['x', 'y', 'z'];

/** About this many steps cross a model. */
const STEPS = 50;

const boundsOf = (scene: Scene) => extentOf(scene, DEFAULT_VIEW).bounds;

/** To the next round value, in steps that suit a model of this size. */
function stepWithin(size: number, value: number, direction: Direction): number {
  const step = roundStep(size / STEPS || 1);
  return Number((by(1)(value / step, direction) * step).toPrecision(12));
}

export const middleCut = (axis: Axis): Cut => ({ axis, position: 50, isPercent: true });

/** It stops at the model's ends. */
export function slideCut(cut: Cut, direction: Direction, scene: Scene): Cut {
  if (cut.isPercent) return { ...cut, position: clamp(by(100 / STEPS)(cut.position, direction), 0, 100) };
  const { bounds, whole } = extentOf(scene, DEFAULT_VIEW);
  const axis = AXES.indexOf(cut.axis);
  const [low, high, size] = [whole.min[axis], whole.max[axis], sizeOf(bounds)[axis]];
  const isPastEnd = direction > 0 ? cut.position >= high : cut.position <= low;
  return isPastEnd ? cut : { ...cut, position: stepWithin(size, clamp(cut.position, low, high), direction) };
}

const placeOf = ({ position, isPercent }: Cut): string => `${position}${isPercent ? '%' : ''}`;

export const CUT: ValueKind<Cut | undefined> = {
  placeholder: 'AXIS[=POSITION]',
  expected: 'x, y or z and perhaps a position, such as z, z=12.5 or -y=25%',
  parse(text) {
    const [, side, name, place = '50', percent] = /^\s*([+-])?([xyz])\s*(?:=(.+?)(%)?)?\s*$/i.exec(text) ?? [];
    const axis = AXES.find((each) => each === name?.toLowerCase());
    const [position] = parseNumbers(place, 1) ?? [];
    if (!axis || position === undefined) return null;
    return { axis, side: side as Cut['side'], position, isPercent: Boolean(percent) || !text.includes('=') };
  },
  format: (cut) => (cut ? `${cut.side ?? ''}${cut.axis}=${placeOf(cut)}` : 'none'),
  dials: [
    {
      show: (cut) => cut?.axis ?? 'none',
      turn(cut, direction) {
        const axis = cycle([undefined, ...AXES], cut?.axis, direction);
        return axis && middleCut(axis);
      },
    },
    {
      part: 'at',
      show: (cut) => (cut ? placeOf(cut) : ''),
      turn: (cut, direction, { scene }) => cut && slideCut(cut, direction, scene),
      complete: (typed, cut) => (/[xyz]/i.test(typed) ? typed : `${cut?.side ?? ''}${cut?.axis ?? 'x'}=${typed}`),
    },
    {
      part: 'side',
      show: (cut) => (cut ? (cut.side ?? 'near') : ''),
      turn: (cut, direction) => cut && { ...cut, side: cycle([undefined, '+', '-'] as const, cut.side, direction) },
      complete: (typed, cut) =>
        cut && /^([+-]|near)$/.test(typed) ? `${typed.replace('near', '')}${cut.axis}=${placeOf(cut)}` : typed,
    },
  ],
};

const shortCenterOf = (scene: Scene): readonly number[] =>
  centerOf(boundsOf(scene)).map((value) => Number(value.toPrecision(9)) || 0);

export const CENTER: ValueKind<Vec3 | undefined> = {
  ...numbers<Vec3>(AXES, by(1)),
  format: (center) => center?.join(',') ?? 'own',
  dials: AXES.map((part, i) => ({
    part,
    show: (center) => String(center?.[i] ?? 'own'),
    turn(center, direction, { scene }) {
      const from = center ?? shortCenterOf(scene);
      return vectorAt(from.with(i, stepWithin(Math.max(0, ...sizeOf(boundsOf(scene))), from[i], direction)));
    },
    complete: (typed, center, { scene }) => withPart(center ?? shortCenterOf(scene), i, typed),
  })),
};

export const PARTS: ValueKind<PartChoice> = {
  placeholder: 'PARTS',
  expected: "a part's name, or numbers such as 2,4-6",
  parse: (text) => text.trim() || null,
  format: String,
  dials: [],
};

const COLOR = color('');

export const PART_PAINT: ValueKind<PartPaint> = {
  placeholder: 'PARTS=COLOR',
  expected: 'parts and a color, such as lid=gold or 2,3=red',
  parse(text) {
    const [, parts, name = ''] = /^\s*(\S.*?)\s*=([^=]+)$/.exec(text) ?? [];
    const color = COLOR.parse(name.trim());
    return color ? { parts, color } : null;
  },
  format: ({ parts, color }) => `${parts}=${COLOR.format(color)}`,
  dials: [],
};
