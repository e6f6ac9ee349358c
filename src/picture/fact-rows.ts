// A model's facts in words, for `info` and the viewer alike.

import type { Facts } from '../analysis/facts.ts';
import type { SizedPart } from '../analysis/part-sizes.ts';
import { grouped } from '../base/words.ts';
import { length, type Vec3 } from '../math/vector.ts';
import { textWidth } from '../present/label.ts';
import { unitSymbol } from '../scene/units.ts';
import { jointUnit, limitsText, shortJointValue } from '../settings/joint-kinds.ts';
import { bodiesText, defectPhrases, watertightText } from './verdict.ts';

const DIGITS = 6;
const MOST_NAMES = 8;
/** Of many parts, so many of the largest and of the smallest are listed. */
const [LARGEST_PARTS, SMALLEST_PARTS] = [5, 3];
/** Enough for the rows of parts. It spares making an entry for each of 100,000 bodies. */
export const BODIES_IN_TEXT = 2 * (LARGEST_PARTS + SMALLEST_PARTS);
const [PART_DIGITS, PLACE_DIGITS] = [4, 5];

export const figure = (value: number, digits = DIGITS): string => String(Number(value.toPrecision(digits)));

/** To the same decimal place as the model's `extent`, however far from the origin the model lies. */
function coordinates(point: Vec3, extent: number, digits = DIGITS): string[] {
  const decimals = digits - 1 - Math.floor(Math.log10(extent));
  return point.map((value) =>
    decimals >= 0 && decimals <= 100 ? String(Number(value.toFixed(decimals))) : figure(value),
  );
}

/** What follows a length or, with a power, an area or a volume. */
export const unitSuffix = ({ units }: { readonly units?: string | null }, power = ''): string =>
  units ? ` ${unitSymbol(units)}${power}` : '';

export const sidesText = (size: Vec3, digits: number): string =>
  coordinates(size, Math.max(...size), digits).join(' x ');

export const sizeText = (facts: Facts, digits = DIGITS): string => sidesText(facts.size, digits) + unitSuffix(facts);

/** A position in a model. */
export const placeText = (position: Vec3, { size }: Facts): string =>
  `(${coordinates(position, Math.max(...size), PLACE_DIGITS).join(', ')})`;

function listed(names: readonly string[]): string {
  const shown = names.slice(0, MOST_NAMES).map((name) => name || '(unnamed)');
  const more = names.length > MOST_NAMES ? ` and ${grouped(names.length - MOST_NAMES)} more` : '';
  return names.length > 1 ? `${grouped(names.length)}: ${shown.join(', ')}${more}` : (shown[0] ?? '');
}

export type FactRow = readonly [label: string, value: string];

/** The largest first. The smallest are never left out, as one of them may be a stray speck. */
function partSizeRows(facts: Facts): FactRow[] {
  const { parts, partsLeftOut = 0 } = facts;
  const diagonals = parts.map(({ size }) => Math.fround(length(size)));
  const order = [...parts.keys()].sort((a, b) => diagonals[b] - diagonals[a]);
  const leftOut = parts.length - LARGEST_PARTS - SMALLEST_PARTS;
  if (leftOut > 1) order.splice(LARGEST_PARTS, leftOut);
  const shown = order.map((place) => parts[place]);
  const nameOf = ({ name }: SizedPart): string => name || '(unnamed)';
  const width = Math.max(...shown.map((part) => textWidth(nameOf(part))));
  const lines = shown.map((part) => {
    const name = nameOf(part) + ' '.repeat(width - textWidth(nameOf(part)));
    return `${name}  ${sidesText(part.size, PART_DIGITS)}${unitSuffix(facts)} at ${placeText(part.center, facts)}`;
  });
  if (leftOut > 1) lines.splice(LARGEST_PARTS, 0, `and ${grouped(leftOut + partsLeftOut)} more, down to`);
  return [
    ['parts', `${grouped(parts.length + partsLeftOut)}, the largest first`],
    ...lines.map((line): FactRow => ['', line]),
  ];
}

function jointText(joint: Facts['joints'][number]): string {
  const { type, limits, mimic, value } = joint;
  const range = limits && limitsText(joint, [limits.lower, limits.upper]);
  const place = value && `at ${shortJointValue(value)}${range && !mimic ? '' : ` ${jointUnit(joint)}`}`;
  return [type, mimic ? `mimics ${mimic.joint}` : range, place].filter(Boolean).join(', ');
}

/** Fixed joints are only counted. */
function jointRows({ joints }: Facts, isListed: boolean): FactRow[] {
  if (joints.length === 0) return [];
  const moving = joints.filter(({ type }) => type !== 'fixed');
  const fixed = joints.length - moving.length;
  const width = moving.reduce((widest, { name }) => Math.max(widest, textWidth(name)), 0);
  const lines = moving.map((joint) => `${joint.name}${' '.repeat(width - textWidth(joint.name))}  ${jointText(joint)}`);
  return [
    ['joints', `${grouped(moving.length)} movable${fixed > 0 ? `, ${grouped(fixed)} fixed` : ''}`],
    ...(isListed ? lines : []).map((line): FactRow => ['', line]),
  ];
}

/** With more digits if the field's values, which are `span` apart, lie close together. */
export function fieldValueText(value: number, span: number): string {
  const extra = span > 0 ? Math.floor(Math.log10(Math.abs(value) / span)) - 2 : 0;
  return Number.isSafeInteger(value) ? String(value) : figure(value, DIGITS + Math.min(Math.max(extra, 0), 9));
}

function fieldRows({ fields }: Facts, isListed: boolean): FactRow[] {
  if (!isListed) return [['fields', listed(fields.map(({ name }) => name))]];
  const width = fields.reduce((widest, { name }) => Math.max(widest, textWidth(name)), 0);
  return fields.map(({ name, on, components, min, max }, i) => {
    const ends = [...new Set([min, max])].map((end) =>
      end === null ? 'no value' : fieldValueText(end, (max ?? end) - (min ?? end)),
    );
    const kind = components > 1 ? `${components} components, length ` : '';
    const padding = ' '.repeat(width - textWidth(name));
    return [i === 0 ? 'fields' : '', `${name}${padding}  ${kind}${ends.join(' to ')}, on ${on}`];
  });
}

function surfaceRows(facts: Facts): FactRow[] {
  const [first = 'none', ...others] = defectPhrases(facts);
  return [
    ['area', figure(facts.area) + unitSuffix(facts, '^2')],
    ['volume', facts.volume === null ? '' : figure(facts.volume) + unitSuffix(facts, '^3')],
    ['', facts.mayOverlap ? 'the sum of the bodies: where they overlap, it counts twice' : ''],
    ['bodies', bodiesText(facts)],
    ['watertight', watertightText(facts)],
    ['defects', first],
    ...others.map((phrase): FactRow => ['', phrase]),
  ];
}

/** Formats that usually carry normals, or UVs. Of any other, it is no news that they are missing. */
const WITH_UVS = ['obj', 'ply', 'gltf', 'glb', 'fbx', 'dae', 'usd', '3ds'];
const WITH_NORMALS = [...WITH_UVS.filter((format) => format !== '3ds'), 'pcd'];
/** These describe shapes, whose normals and UVs ttymesh makes by itself. */
const OF_SHAPES = ['step', 'iges', 'brep', 'urdf', 'scene'];

function attributeRows({ format, triangles, points, hasNormals, hasTextureCoordinates }: Facts): FactRow[] {
  // Several files together have a list of formats.
  const formats = format.split(', ');
  if (formats.every((each) => OF_SHAPES.includes(each))) return [];
  const answer = (has: boolean, couldHave: boolean, usual: readonly string[]): string =>
    has ? 'yes' : couldHave && formats.some((each) => usual.includes(each)) ? 'no' : '';
  return [
    ['normals', answer(hasNormals, triangles + points > 0, WITH_NORMALS)],
    ['UVs', answer(hasTextureCoordinates, triangles > 0, WITH_UVS)],
  ];
}

/** A row without a label goes on from the one before. Values hold text from the file, as it came. */
export function factRows(facts: Facts, { hasPartSizes = false, hasLists = false } = {}): FactRow[] {
  const { bounds, size } = facts;
  const [min, max] = [bounds.min, bounds.max].map((corner) => coordinates(corner, Math.max(...size)).join(', '));
  // A cloud's vertices are its points.
  const isCloud = facts.triangles + facts.lines === 0 && facts.vertices === facts.points;
  const kinds = ['vertices', 'triangles', 'lines', 'points'] as const;
  const counts = kinds.slice(isCloud ? 1 : 0).filter((kind) => facts[kind] > 0);
  const rows: FactRow[] = [
    ['format', facts.format],
    ...counts.map((kind): FactRow => [kind, grouped(facts[kind])]),
    ['size', sizeText(facts)],
    ['bounds', `(${min}) to (${max})`],
    ...(facts.triangles > 0 ? surfaceRows(facts) : []),
    ...attributeRows(facts),
    ...(hasPartSizes && facts.parts.length > 1
      ? partSizeRows(facts)
      : [['parts', listed(facts.parts.map(({ name }) => name))] as const]),
    ['materials', listed(facts.materials)],
    ['textures', listed(facts.textures)],
    ...facts.clips.map(({ name, duration }, i): FactRow => [`clip ${i + 1}`, `${name} (${figure(duration)} s)`.trim()]),
    ...jointRows(facts, hasLists),
    ...fieldRows(facts, hasLists),
    ...facts.notes.map((note): FactRow => ['note', note]),
  ];
  return rows.filter(([, value]) => value !== '');
}
