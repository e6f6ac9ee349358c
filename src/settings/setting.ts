import { WHITE } from '../image/color.ts';
import type { Light } from '../scene/view.ts';
import type { Context, Direction, ValueKind } from './kinds.ts';
import { type Choices, DEFAULT_OPTIONS, type Options } from './options.ts';
import { light } from './picture-kinds.ts';

export type SettingGroup =
  | 'Camera'
  | 'Drawing'
  | 'Light'
  | 'Material'
  | 'Inspection'
  | 'Questions'
  | 'Animation'
  | 'Sequence'
  | 'Display'
  | 'Viewer';

/** A row of the panel. */
export interface Control {
  readonly label: string;
  show(options: Options, context: Context): string;
  turn(options: Options, direction: Direction, context: Context): Choices;
  /** The text for the setting's `parse`, if `typed` is typed into this row. */
  complete(typed: string, options: Options, context: Context): string;
}

interface SettingHelp {
  readonly help: string;
  /** What `--help` gives as the default, if not the default value itself. An empty string gives none. */
  readonly byDefault?: string;
  /** A letter that steps the setting in the viewer, and its few words of help. The capital steps back. */
  readonly key?: readonly [letter: string, help: string];
  /** Other words by which the viewer's search finds it. */
  readonly synonyms?: string;
  /** The same for some of its values. */
  readonly valueSynonyms?: Readonly<Record<string, string>>;
  /** Whether it decides what is opened, so that the viewer cannot change it. */
  readonly isForStart?: boolean;
}

/** One option, as the command line, the panel, the keys and the command for a view all see it. */
export interface Setting extends SettingHelp, Pick<ValueKind<unknown>, 'placeholder' | 'expected' | 'names'> {
  /** The option, without its dashes. */
  readonly name: string;
  readonly field: keyof Options;
  readonly controls: readonly Control[];
  /** What `text` adds to `choices`, or null if it is no value of this setting. */
  parse(text: string, choices: Choices): Choices | null;
  /** The arguments that lead from `base` to `options`. */
  words(options: Options, base: Options): string[];
}

const dashed = (field: string): string => field.replace(/[A-Z]/g, (capital) => `-${capital.toLowerCase()}`);

/** The option for a field, named as `--body-color` is for `bodyColor`. */
export function setting<Field extends keyof Options>(
  field: Field,
  kind: ValueKind<Options[Field]> | ValueKind<NonNullable<Options[Field]>>,
  about: SettingHelp,
): Setting {
  // The viewer fills in a field that may be absent before the panel shows it, unless its kind allows for that.
  const { placeholder, expected, names, parse, format, dials } = kind as ValueKind<Options[Field]>;
  const name = dashed(field);
  const standard = DEFAULT_OPTIONS[field];
  const textOf = (options: Options) => (options[field] === undefined ? undefined : format(options[field]));
  return {
    name,
    field,
    placeholder,
    expected,
    names,
    byDefault: placeholder && standard !== undefined ? format(standard) : '',
    ...about,
    controls: dials.map(({ part, show, turn, complete }) => ({
      label: `${name.replaceAll('-', ' ')} ${part ?? ''}`.trim(),
      show: (options, context) => show(options[field], context),
      turn: (options, direction, context) => ({ [field]: turn(options[field], direction, context) }),
      complete: (typed, options, context) => complete?.(typed, options[field], context) ?? typed,
    })),
    parse(text) {
      const value = parse(text);
      return value === null ? null : { [field]: value };
    },
    words(options, base) {
      if (textOf(options) === textOf(base)) return [];
      return placeholder ? [`--${name}`, format(options[field])] : [options[field] ? `--${name}` : `--no-${name}`];
    },
  };
}

/** An option that adds to a list each time it is given. It has no row of its own in the panel. */
export function listSetting<Field extends 'paint' | 'hide' | 'only' | 'moveLight' | 'measure' | 'joint'>(
  field: Field,
  { placeholder, expected, parse, format }: ValueKind<NonNullable<Options[Field]>[number]>,
  about: SettingHelp,
): Setting {
  return {
    name: dashed(field),
    field,
    placeholder,
    expected,
    ...about,
    controls: [],
    parse(text, choices) {
      const item = parse(text);
      return item === null ? null : { [field]: [...(choices[field] ?? []), item] };
    },
    words: (options) => (options[field] ?? []).flatMap((item) => [`--${dashed(field)}`, format(item)]),
  };
}

/** An option that adds a light each time it is given. */
export function lightSetting(name: string, kind: Light['kind'], about: SettingHelp): Setting {
  const { placeholder, expected, parse, format } = light(kind);
  return {
    name,
    field: 'lights',
    placeholder,
    expected,
    ...about,
    controls: [],
    parse(text, { lights = [] }) {
      const value = parse(text);
      return value && { lights: [...lights, { kind, vector: value.vector, color: value.color ?? WHITE }] };
    },
    // The order matters, as the first light is the main one. So the option of that light writes them all.
    words: ({ lights }, base) =>
      lights === base.lights || lights[0]?.kind !== kind
        ? []
        : lights.flatMap((each) => [each.kind === 'point' ? '--point-light' : '--light', format(each)]),
  };
}
