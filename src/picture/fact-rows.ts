// A model's facts in words, for `info` and the viewer alike.

import type { Facts } from '../analysis/facts.ts';
import { grouped } from '../base/words.ts';
import type { Vec3 } from '../math/vector.ts';
import { unitSymbol } from '../scene/units.ts';
import { bodiesText, defectPhrases, watertightText } from './verdict.ts';

const DIGITS = 6;
const MOST_NAMES = 8;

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

export const sizeText = (facts: Facts, digits = DIGITS): string =>
  coordinates(facts.size, Math.max(...facts.size), digits).join(' x ') + unitSuffix(facts);

function listed(names: readonly string[]): string {
  const shown = names.slice(0, MOST_NAMES).map((name) => name || '(unnamed)');
  const more = names.length > MOST_NAMES ? ` and ${grouped(names.length - MOST_NAMES)} more` : '';
  return names.length > 1 ? `${grouped(names.length)}: ${shown.join(', ')}${more}` : (shown[0] ?? '');
}

type Row = readonly [label: string, value: string];

function surfaceRows(facts: Facts): Row[] {
  const [first = 'none', ...others] = defectPhrases(facts);
  return [
    ['area', figure(facts.area) + unitSuffix(facts, '^2')],
    ['volume', facts.volume === null ? '' : figure(facts.volume) + unitSuffix(facts, '^3')],
    ['', facts.mayOverlap ? 'the sum of the bodies: where they overlap, it counts twice' : ''],
    ['bodies', bodiesText(facts)],
    ['watertight', watertightText(facts)],
    ['defects', first],
    ...others.map((phrase): Row => ['', phrase]),
  ];
}

/** A row without a label goes on from the one before. Values hold text from the file, as it came. */
export function factRows(facts: Facts): Row[] {
  const { bounds, size } = facts;
  const [min, max] = [bounds.min, bounds.max].map((corner) => coordinates(corner, Math.max(...size)).join(', '));
  const counts = (['vertices', 'triangles', 'lines', 'points'] as const).filter((kind) => facts[kind] > 0);
  const rows: Row[] = [
    ['format', facts.format],
    ...counts.map((kind): Row => [kind, grouped(facts[kind])]),
    ['size', sizeText(facts)],
    ['bounds', `(${min}) to (${max})`],
    ...(facts.triangles > 0 ? surfaceRows(facts) : []),
    ['normals', facts.hasNormals ? 'yes' : 'no'],
    ['UVs', facts.hasTextureCoordinates ? 'yes' : 'no'],
    ['parts', listed(facts.parts.map(({ name }) => name))],
    ['materials', listed(facts.materials)],
    ['textures', listed(facts.textures)],
    ...facts.clips.map(({ name, duration }, i): Row => [`clip ${i + 1}`, `${name} (${figure(duration)} s)`.trim()]),
    ...facts.notes.map((note): Row => ['note', note]),
  ];
  return rows.filter(([, value]) => value !== '');
}
