// The answers to questions about a model, in words.
import type { AnsweredFacts, Inquiry } from '../analysis/describe.ts';
import { acrossFlats, type Bore } from '../analysis/features/feature.ts';
import { counted, grouped } from '../base/words.ts';
import type { Vec3 } from '../math/vector.ts';
import { figure, placeText, unitSuffix } from './fact-rows.ts';

export interface WordedAnswer {
  readonly label: string;
  readonly summary: string;
  /** A line for each of the worst findings. */
  readonly details?: readonly string[];
  /** For a table. */
  readonly cell: string;
  /** Why it fails a check, if it does. */
  readonly fault?: string;
}

type Wording = (model: AnsweredFacts, inquiry: Inquiry) => WordedAnswer | undefined;

const MOST_FINDINGS = 5;
const DIGITS = 4;

const lengthIn = (model: AnsweredFacts, value: number): string => figure(value, DIGITS) + unitSuffix(model);
const areaIn = (model: AnsweredFacts, value: number): string => figure(value, DIGITS) + unitSuffix(model, '^2');

function worstOf<Finding extends { position: Vec3 }>(
  model: AnsweredFacts,
  findings: readonly Finding[],
  text: (finding: Finding) => string,
): string[] {
  const lines = findings.slice(0, MOST_FINDINGS).map((each) => `${text(each)} at ${placeText(each.position, model)}`);
  return findings.length > MOST_FINDINGS ? [...lines, `and ${grouped(findings.length - MOST_FINDINGS)} more`] : lines;
}

/** What cannot be told does not pass. */
function unknown(label: string, { bodies, closed }: AnsweredFacts): WordedAnswer {
  const cause = bodies === 0 ? 'there is no surface' : closed ? 'there is no inside' : 'the surface is not closed';
  return { label, summary: `unknown, as ${cause}`, cell: 'unknown', fault: `${label} unknown` };
}

function axisText(axis: Vec3): string {
  const rounded = axis.map((value) => Number(value.toFixed(3)));
  return rounded.filter(Boolean).length === 1 ? 'xyz'[rounded.findIndex(Boolean)] : `(${rounded.join(', ')})`;
}

const bores: Wording = (model) => {
  if (model.bores === undefined) return undefined;
  if (model.bores === null) return { ...unknown('bores', model), fault: undefined };
  const cell = grouped(model.bores.length);
  const { bores: round, hexagonalHoles: hexagonal = [] } = model;
  const place = ({ depth, center, axis }: Bore): string =>
    `${lengthIn(model, depth)} deep along ${axisText(axis)}, at ${placeText(center, model)}`;
  const widths = ({ diameter }: Bore): string =>
    `${lengthIn(model, diameter)} across corners, ${lengthIn(model, acrossFlats(diameter))} across flats`;
  const details = [
    ...round.map((hole) => `diameter ${lengthIn(model, hole.diameter)}, ${place(hole)}`),
    ...hexagonal.map((hole) => `hexagon ${widths(hole)}, ${place(hole)}`),
  ];
  const others = hexagonal.length > 0 ? ` round, ${grouped(hexagonal.length)} hexagonal` : '';
  return { label: 'bores', summary: details.length > 0 ? cell + others : 'none', details, cell };
};

const crossings: Wording = (model) => {
  const { crossingTriangles: count, crossings: places = [] } = model;
  if (count === undefined) return undefined;
  if (count === null) return unknown('crossings', model);
  return {
    label: 'crossings',
    summary: count > 0 ? `${counted(count, 'triangle')}, in ${counted(places.length, 'place')}` : 'none',
    details: worstOf(model, places, ({ depth, length }) =>
      depth === null ? `${lengthIn(model, length)} long` : `${figure(depth, 2)}${unitSuffix(model)} deep`,
    ),
    cell: grouped(count),
    fault: count > 0 ? counted(count, 'crossing triangle') : undefined,
  };
};

const walls: Wording = (model, { minWall }) => {
  const { thinnestWall = null, thinnestWallAt, thinWalls = [] } = model;
  if (minWall === undefined) return undefined;
  const limit = figure(minWall) + unitSuffix(model);
  const details = worstOf(model, thinWalls, ({ thickness }) => lengthIn(model, thickness));
  const count = `${counted(thinWalls.length, 'place')} under ${limit}`;
  if (!model.closed || model.volume === 0)
    return { ...unknown('walls', model), details: details.length > 0 ? [`at least ${count}`, ...details] : [] };
  if (thinnestWall === null || !thinnestWallAt)
    return { label: 'walls', summary: 'none, only edges and corners', cell: 'none' };
  const cell = lengthIn(model, thinnestWall);
  if (thinWalls.length > 0)
    return { label: 'walls', summary: count, details, cell, fault: `a wall of ${cell} is under ${limit}` };
  const summary = `none under ${limit}: the thinnest is ${cell} at ${placeText(thinnestWallAt, model)}`;
  return { label: 'walls', summary, cell };
};

const overhangs: Wording = (model, { maxOverhang }) => {
  const { overhangArea = null, overhangs: places = [], up } = model;
  if (maxOverhang === undefined) return undefined;
  if (overhangArea === null) return unknown('overhang', model);
  const [cell, limit] = [areaIn(model, overhangArea), `over ${maxOverhang} degrees`];
  return {
    label: 'overhang',
    summary: `${places.length > 0 ? `area ${cell} in ${counted(places.length, 'place')}` : 'none'} ${limit}, with ${up} up`,
    details: worstOf(
      model,
      places,
      ({ area, degrees }) => `area ${areaIn(model, area)}, ${figure(degrees, 3)} degrees`,
    ),
    cell,
    fault: places.length > 0 ? `an area of ${cell} leans ${limit}` : undefined,
  };
};

const bed: Wording = (model, { bed: room }) => {
  const { fitsBed, turnOnBed, sizeOnBed, up } = model;
  if (!room || !sizeOnBed) return undefined;
  const sides = (size: Vec3): string => size.map((side) => figure(side)).join(' x ') + unitSuffix(model);
  const turn = turnOnBed ? `turned by ${Number(turnOnBed.toFixed(2))} degrees` : 'as it stands';
  const verdict = `${fitsBed ? 'fits' : 'does not fit'} ${sides(room)}`;
  return {
    label: 'bed',
    summary: `${verdict}, with ${up} up`,
    details: [`${turn}, it takes ${sides(sizeOnBed)}`],
    cell: fitsBed ? (turnOnBed ? 'fits turned' : 'fits') : 'too large',
    fault: fitsBed ? undefined : verdict,
  };
};

export const wordedAnswers = (model: AnsweredFacts, inquiry: Inquiry): WordedAnswer[] =>
  [bores, crossings, walls, overhangs, bed].flatMap((wording) => wording(model, inquiry) ?? []);
