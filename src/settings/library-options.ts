import { hint } from '../formats/scene-file/field.ts';
import type { Vec3 } from '../math/vector.ts';
import type { DisplayName } from '../present/displays.ts';
import type { Scene } from '../scene/scene.ts';
import type { View } from '../scene/view.ts';
import type { Inspection, Questions } from './inspection.ts';
import type { Choices } from './options.ts';
import { PICTURE_GROUPS, SETTINGS } from './table.ts';

type ColorOption = 'background' | 'bodyColor' | 'surfaceColor';
/** A vector, or text as on the command line, which may add a color: `'-1,2,3:gold'`. */
type VectorOption = Vec3 | string;

/** Names, or numbers from 1. */
type PartsOption = string | number | readonly (string | number)[];

/** Degrees or meters by the joint's name, or text as on the command line, such as `'elbow=45'`. */
export type JointOption = Readonly<Record<string, number>> | string | readonly string[];

/** The options of `ttymesh render`, in camel case. Colors are CSS colors, and clips count from 1. */
export type RenderOptions = Partial<
  Omit<View, ColorOption | 'lights' | 'keyLight' | 'pan' | 'isoAngles' | 'hasHeightColors'> &
    Record<ColorOption, string>
> &
  Partial<
    Pick<
      Inspection,
      | 'defects'
      | 'box'
      | 'scaleBar'
      | 'axes'
      | 'facts'
      | 'parts'
      | 'tolerance'
      | 'colorBy'
      | 'range'
      | 'colormap'
      | keyof Questions
    >
  > & {
    /** Pixels, 800 by 600 if not given. With a `display` it is cells, 80 by 24 if not given. */
    readonly size?: readonly [width: number, height: number];
    /** Draws the pixels that this display needs, for `toText`. */
    readonly display?: DisplayName;
    readonly light?: VectorOption | readonly VectorOption[];
    readonly pointLight?: VectorOption | readonly VectorOption[];
    readonly keyLight?: VectorOption;
    /** Such as `'2=-1,2,3:gold'`. */
    readonly moveLight?: string | readonly string[];
    /** Degrees about the up axis, as on a turntable. The model has one size at all angles. */
    readonly turn?: number;
    readonly pan?: readonly [x: number, y: number];
    readonly center?: Vec3;
    readonly position?: Vec3;
    /** As on the command line, such as `'z=12.5'`. */
    readonly section?: string;
    /** Such as `'lid=gold'`. */
    readonly paint?: string | readonly string[];
    readonly hide?: PartsOption;
    readonly only?: PartsOption;
    readonly views?: 1 | 4;
    readonly joint?: JointOption;
    /** A second scene, to draw beside the first. */
    readonly compare?: Scene;
    /** A later version of the first scene. One model then shows what was added and removed. */
    readonly diff?: Scene;
    /** More scenes, which join the first as parts of one. */
    readonly together?: readonly Scene[];
    /** A position, or text as on the command line, which may have two: `'15,8,4:45,8,4'`. */
    readonly measure?: VectorOption | readonly VectorOption[];
  };

const camelCase = (name: string): string => name.replace(/-./g, (dashed) => dashed[1].toUpperCase());

/** Spells each value as the command line would, so that both accept exactly the same. */
export function parseOptions(options: object, isAllowed: (name: string) => boolean): Choices {
  const settings = PICTURE_GROUPS.filter((group) => group !== 'Sequence')
    .flatMap((group) => SETTINGS[group])
    .filter(({ name }) => isAllowed(name));
  const names = settings.map(({ name }) => camelCase(name));
  const choices: Choices = {};
  for (const [name, given] of Object.entries(options)) {
    const isByName = name === 'joint' && given instanceof Object && !Array.isArray(given);
    const value = isByName ? Object.entries(given).map((entry) => entry.join('=')) : given;
    const setting = settings[names.indexOf(name)];
    if (!setting) throw new TypeError(`unknown option ${name}${hint(name, names)}`);
    if (value === undefined) continue;
    const isSwitch = setting.placeholder === undefined;
    if (isSwitch && typeof value !== 'boolean') throw new RangeError(`${name} takes true or false, not ${value}`);
    const isVectors = ['lights', 'measure'].includes(setting.field) && typeof value?.[0] !== 'number';
    const isList =
      Array.isArray(value) && (isVectors || ['paint', 'hide', 'only', 'moveLight', 'joint'].includes(name));
    for (const each of isList ? value : [value]) {
      const text = isSwitch ? (each ? 'on' : 'off') : [each].flat().join(name === 'size' ? 'x' : ',');
      const parsed = setting.parse(text, choices);
      if (!parsed) throw new RangeError(`${name} takes ${setting.expected}, not ${text}`);
      Object.assign(choices, parsed);
    }
  }
  if (choices.display === 'auto') throw new RangeError('display cannot be auto, as the library asks no terminal');
  return choices;
}
