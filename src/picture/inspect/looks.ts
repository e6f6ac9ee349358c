import { partMeasuresOf, placementOf } from '../../analysis/part-sizes.ts';
import { bodyName } from '../../analysis/topology/whole-bodies.ts';
import { type Rgb, WHITE } from '../../image/color.ts';
import { parseColor } from '../../image/css-color.ts';
import { textWidth } from '../../present/label.ts';
import { DIM, type Glyphs, type Line, shortened } from '../../present/text-layout.ts';
import { shortNamesOf } from '../../scene/assembly.ts';
import { type Look, partsOf, type ScenePart } from '../../scene/parts.ts';
import type { Scene } from '../../scene/scene.ts';
import type { Inspection, PartChoice } from '../../settings/inspection.ts';
import { sidesText } from '../fact-rows.ts';
import { swatch } from './page.ts';

type PartSettings = Partial<Pick<Inspection, 'parts' | 'paint' | 'hide' | 'only'>>;

const GOLDEN_ANGLE = 137.5;
const SIZE_DIGITS = 3;

/** Each hue is as far as can be from those before it. */
export const colorOfPart = (index: number): Rgb =>
  parseColor(`hsl(${(25 + index * GOLDEN_ANGLE) % 360}, 62%, ${58 - (index % 3) * 6}%)`) ?? WHITE;

/** The parts of that name or, if there are none, those of a material or a node of that name. */
function placesNamed(parts: readonly ScenePart[], word: string): number[] {
  // In an assembly, a part also goes by its file's name and by its own.
  const kindsOfName: ((part: ScenePart) => readonly string[])[] = [
    ({ name }) => [name],
    ({ name }) => shortNamesOf(name),
    ({ material }) => [material.name],
    ({ node }) => [node.name],
  ];
  const isWord = (name: string): boolean => name.toLowerCase() === word.toLowerCase();
  const matches = kindsOfName.map((namesOf) => parts.flatMap((part, i) => (namesOf(part).some(isWord) ? i : [])));
  return matches.find((places) => places.length > 0) ?? [];
}

/** The places in `parts` that a choice stands for, or none if any of it stands for nothing. A number is never a name. */
export function chosenParts(parts: readonly ScenePart[], choice: PartChoice): number[] {
  function placesOf(word: string): number[] {
    const [, first, last = first] = /^(\d+)(?:-(\d+))?$/.exec(word) ?? [];
    if (first === undefined) return placesNamed(parts, word);
    const isInRange = +first >= 1 && +last <= parts.length;
    return isInRange ? Array.from({ length: Math.max(0, +last - +first + 1) }, (_, i) => +first - 1 + i) : [];
  }
  const whole = placesOf(choice);
  const lists = whole.length > 0 ? [whole] : choice.split(',').map((word) => placesOf(word.trim()));
  return lists.every((list) => list.length > 0) ? lists.flat() : [];
}

/** A look for each part of a scene, and the first choice that names no part, if there is one. */
export function looksOf(scene: Scene, { parts: colorsAll, paint = [], hide = [], only = [] }: PartSettings) {
  const parts = partsOf(scene);
  let unknown: PartChoice | undefined;
  function find(choice: PartChoice): number[] {
    const places = chosenParts(parts, choice);
    if (places.length === 0) unknown ??= choice;
    return places;
  }
  const [hidden, alone] = [hide, only].map((choices) => new Set(choices.flatMap(find)));
  const paints = new Map(paint.flatMap(({ parts, color }) => find(parts).map((place) => [place, color] as const)));
  const looks = parts.map(
    (_, i): Look => ({
      isHidden: hidden.has(i) || (alone.size > 0 && !alone.has(i)),
      color: paints.get(i) ?? (colorsAll ? colorOfPart(i) : undefined),
    }),
  );
  return { looks, unknown };
}

/** Where the name is in a part's line. */
export const NAME_SPAN = 2;

/** A part's color, number and name, and its size if there is room. */
export function partLine(scene: Scene, looks: readonly Look[], index: number, width: number, glyphs: Glyphs): Line {
  const parts = partsOf(scene);
  const { name, material } = parts[index];
  const { isHidden, color = material.bodyColor } = looks[index];
  const isAmbiguous =
    [-1, 1].some((step) => parts[index + step]?.name === name && parts[index + step].material !== material) &&
    material.name;
  const number = String(index + 1).padStart(String(parts.length).length);
  const title =
    name === bodyName(index) ? name : `${number} ${isAmbiguous ? `${material.name} of ` : ''}${name || 'unnamed'}`;
  const text = shortened(title, width - 3, glyphs);
  const sides = `  ${sidesText(placementOf(partMeasuresOf(scene).boxes, index).size, SIZE_DIGITS).replaceAll(' ', '')}`;
  const rest: Line = textWidth(text + sides) <= width - 3 ? [[sides, DIM]] : [];
  return isHidden ? [['--', DIM], [' '], [text, DIM], ...rest] : [...swatch(color), [text], ...rest];
}
