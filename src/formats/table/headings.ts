import { InputError } from '../../base/errors.ts';
import { unitNamed } from '../../scene/units.ts';

/** The columns that a header names, three of each. */
export interface NamedColumns {
  readonly position: readonly number[];
  readonly color?: readonly number[];
  readonly normal?: readonly number[];
}

/** A column's name, taken apart: `Pos X (mm)` is axis 0 of `pos`, in millimeters. */
interface Heading {
  readonly name: string;
  /** In lower case, without the unit. */
  readonly words: string;
  readonly axis: number;
  /** What the three columns of a vector have in common. */
  readonly stem: string;
}

/** For each axis, the best name first. */
const COORDINATES = [
  [/^x$/, /^(easting|east|rechtswert)$/, /^e$/],
  [/^y$/, /^(northing|north|hochwert)$/, /^n$/],
  [/^z$/, /^(elevation|elev|el)$/, /^(height|altitude|alt|h|up|rl|level|höhe|hoehe)$/],
];
const CHANNELS = ['r|red|rf', 'g|green|gf', 'b|blue|bf'].map(
  (names) => new RegExp(`^((diffuse|colou?r) )?(${names})$`),
);
const POSITION_STEM = /^(p|t|pos|position|points?|coords?|coordinates?|loc|location|vertex|cent(er|re|roid))$/;
const NORMAL_STEM = /^(n|norm|normals?)$/;
const COLOR_STEM = /^(rgba?|colou?rs?)$/;
const GEOGRAPHIC = /\b(lat|latitude|lon|long|lng|longitude)\b|^[xy]\W+(deg|°)/i;

const wordsOf = (text: string): string[] =>
  text
    .replace(/(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})/g, ' ')
    .toLowerCase()
    .match(/[a-zµ\xc0-\uffff]+|\d+/g) ?? [];

/** The unit that ends a name such as `X (m)` or `x_mm`, or that is the whole of a cell. */
export function unitOfHeading(name: string): string | undefined {
  if (/\b(us[ _-]?(survey[ _-]?)?f(t|oot|eet)|ft[ _-]?us)\b/i.test(name)) return 'US survey foot';
  const words = wordsOf(name);
  // An inch is no guess for `x_in`, which may be an input.
  return /[a-z]_?in$/i.test(name) ? undefined : unitNamed(words.at(-1));
}

function headingOf(name: string): Heading {
  const words = wordsOf(name.replace(/[([](?!\d[)\]])[^)\]]*[)\]]/g, ''));
  if (words.length > 1 && unitNamed(words.at(-1))) words.pop();
  const text = words.join(' ');
  // An axis is a word of its own, the last letter of a short word, or an index as in ParaView's `Points:0`.
  const [, before = '', axis = '', after = ''] =
    /^(.*)\b([xyz])\b(.*)$/.exec(text) ??
    /^(\w{1,3}|normal|coord)([xyz])$/.exec(text) ??
    /^()([xyz])(pos|coord)$/.exec(text) ??
    /^(.+ )([012])$/.exec(text) ??
    [];
  const stem = `${before.trim()} ${after.trim()}`.trim();
  const isAxis = /[xyz]/.test(axis) || [POSITION_STEM, NORMAL_STEM, COLOR_STEM].some((known) => known.test(stem));
  return { name, words: text, stem, axis: axis && isAxis ? 'xyz012'.indexOf(axis) % 3 : -1 };
}

/** Whether a name is that of a coordinate, a color channel or a part of a normal. */
export function isKnownName(name: string): boolean {
  const { words, stem, axis } = headingOf(name);
  if (axis >= 0 && (POSITION_STEM.test(stem) || NORMAL_STEM.test(stem))) return true;
  return [...COORDINATES.flat(), ...CHANNELS].some((pattern) => pattern.test(words));
}

/** Whether a line is a header by its names alone, though it may lack a coordinate. */
export function namesCoordinates(names: readonly string[]): boolean {
  const headings = names.map(headingOf);
  const known = names.filter((name, at) => isKnownName(name) || GEOGRAPHIC.test(headings[at].words));
  return known.length >= 2 || vectorsOf(headings).size > 0 || mentionedCoordinates(headings) !== undefined;
}

export const noCoordinatesAmong = (names: readonly string[]): InputError =>
  new InputError(`cannot tell x, y and z among the columns ${listed(names)}: give three of them those names`);

/** Throws if the names leave x, y and z in doubt. */
export function columnsNamed(names: readonly string[]): NamedColumns {
  const headings = names.map(headingOf);
  const vectors = vectorsOf(headings);
  const vector = (stem: RegExp): number[] | undefined => [...vectors].find(([name]) => stem.test(name))?.[1];
  const channels = CHANNELS.map((channel) => headings.findIndex(({ words }) => channel.test(words)));
  const position = plainCoordinates(headings) ?? onlyPosition(vectors, names) ?? mentionedCoordinates(headings);
  if ((position?.map((column) => names[column]) ?? names).some((name) => GEOGRAPHIC.test(name.replace(/_/g, ' ')))) {
    throw new InputError('latitude and longitude are no lengths: project them, and name the columns x, y and z');
  }
  if (!position) throw noCoordinatesAmong(names);
  return { position, normal: vector(NORMAL_STEM), color: channels.includes(-1) ? vector(COLOR_STEM) : channels };
}

function listed(names: readonly string[]): string {
  const list = names.filter(Boolean).join(', ');
  return `"${list.length > 60 ? `${list.slice(0, 57)}...` : list}"`;
}

/** Each three columns that differ only in their axis, by their stem. */
function vectorsOf(headings: readonly Heading[]): Map<string, number[]> {
  const vectors = new Map<string, number[]>();
  for (const [column, { stem, axis }] of headings.entries()) {
    if (axis >= 0) vectors.set(stem, (vectors.get(stem) ?? [-1, -1, -1]).with(axis, column));
  }
  return new Map([...vectors].filter(([, columns]) => !columns.includes(-1)));
}

function plainCoordinates(headings: readonly Heading[]): number[] | undefined {
  const candidates = COORDINATES.map((patterns) => {
    const pattern = patterns.find((name) => headings.some(({ words }) => name.test(words)));
    return [...headings.keys()].filter((column) => pattern?.test(headings[column].words));
  });
  if (candidates.some((columns) => columns.length === 0)) return undefined;
  // R names an index column `X`, beside `x`, `y` and `z`.
  const isLower = (column: number): boolean => /^[^A-Z]/.test(headings[column].name);
  return candidates.map((columns) => {
    const alike = columns.length > 1 ? columns.filter((at) => isLower(at) === isLower(candidates[2][0])) : columns;
    if (alike.length === 1) return alike[0];
    throw new InputError(`several columns are named ${listed([headings[columns[0]].name])}: rename all but one`);
  });
}

function onlyPosition(vectors: Map<string, number[]>, names: readonly string[]): number[] | undefined {
  const stems = [...vectors.keys()].filter((stem) => !NORMAL_STEM.test(stem) && !COLOR_STEM.test(stem));
  const positions = stems.filter((stem) => stem.split(' ').some((word) => POSITION_STEM.test(word)));
  // Beside a latitude, a vector with another name is a reading that was taken there.
  const candidates = positions.length > 0 || names.some((name) => GEOGRAPHIC.test(name)) ? positions : stems;
  return candidates.length === 1 ? vectors.get(candidates[0]) : undefined;
}

/** Names such as `Grid Easting` and `Ortho Height` will do, if there is just one for each axis. */
function mentionedCoordinates(headings: readonly Heading[]): number[] | undefined {
  const mentions = (words: string, patterns: readonly RegExp[]): boolean =>
    words
      .split(' ')
      .some((word) => (word.length > 1 ? patterns : patterns.slice(0, 1)).some((name) => name.test(word)));
  if (headings.some(({ name }) => GEOGRAPHIC.test(name))) return undefined;
  const columns = COORDINATES.map((patterns) =>
    [...headings.keys()].filter((at) => mentions(headings[at].words, patterns)),
  );
  return columns.every(({ length }) => length === 1) && new Set(columns.flat()).size === 3 ? columns.flat() : undefined;
}
