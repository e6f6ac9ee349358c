// A model's facts beside its picture, and how those of two models differ.

import { isSameShape } from '../../analysis/difference/difference.ts';
import { fingerprintOf } from '../../analysis/difference/fingerprint.ts';
import { type Facts, factsOf } from '../../analysis/facts.ts';
import { cached, cachedLast } from '../../base/cached.ts';
import { ResumableWork, type Steps } from '../../base/steps.ts';
import { grouped } from '../../base/words.ts';
import { clamp } from '../../math/scalar.ts';
import { textWidth } from '../../present/label.ts';
import { BOLD, DIM, type Glyphs, type Line, shortened, wrapped } from '../../present/text-layout.ts';
import type { Scene } from '../../scene/scene.ts';
import type { Shot } from '../../settings/inspection.ts';
import { factRows, figure, sizeText, unitSuffix } from '../fact-rows.ts';
import type { Subject } from '../picture.ts';
import { bodiesText, defectPhrases } from '../verdict.ts';
import { lengthText } from './rulers.ts';

const measuresOf = cached((scene: Scene) => factsOf({ scene, format: '', notes: [] }));

const factsAbout = ({ scene, format = '', units, notes = [] }: Subject): Facts => ({
  ...measuresOf(scene),
  format,
  units: units ?? null,
  notes,
});

/** These go first when rows are few. */
const LESSER_FACTS = ['normals', 'UVs', 'bounds', 'vertices', 'format'];

export function factLines(subject: Subject, columns: number, rows: number): Line[] {
  let facts = factRows(factsAbout(subject.described ?? subject));
  const labelWidth = Math.max(...facts.map(([label]) => label.length)) + 1;
  const linesOf = (): Line[] =>
    facts.flatMap(([label, value]) =>
      wrapped(value, Math.max(1, columns - labelWidth)).map(
        (text, i): Line => [[(i ? '' : label).padEnd(labelWidth), DIM], [text]],
      ),
    );
  for (const lesser of LESSER_FACTS) if (linesOf().length > rows) facts = facts.filter(([label]) => label !== lesser);
  return linesOf();
}

interface Figure {
  readonly label: string;
  text(facts: Facts, digits: number): string;
  /** If it has one, the change is told in percent. */
  value?(facts: Facts): number | null;
  /** For what is measured and not counted: the numbers, and the size that their rounding is in proportion to. */
  measured?(facts: Facts): readonly [numbers: readonly number[], size: number];
}

const [DIGITS, MOST_DIGITS] = [5, 8];
/** A few steps of single precision, and what a text file of seven digits loses. */
const ROUNDING = 1e-6;

const longestSide = ({ size }: Facts): number => Math.max(...size);

const amount = (label: 'area' | 'volume', power: string): Figure => ({
  label,
  text: (facts, digits) => {
    if (facts[label] === null) return 'none';
    // Overlaps would count twice.
    return (
      (label === 'volume' && facts.mayOverlap ? 'at most ' : '') +
      figure(facts[label], digits) +
      unitSuffix(facts, power)
    );
  },
  value: (facts) => facts[label],
  measured: (facts) => [[facts[label] ?? -1], 3 * (facts[label] ?? 0)],
});

/** The most telling first. */
const FIGURES: readonly Figure[] = [
  { label: 'size', text: sizeText, measured: (facts) => [facts.size, longestSide(facts)] },
  amount('volume', '^3'),
  { label: 'defects', text: (facts) => defectPhrases(facts).join(', ') || 'none' },
  { label: 'triangles', text: ({ triangles }) => grouped(triangles), value: ({ triangles }) => triangles },
  { label: 'bodies', text: bodiesText },
  amount('area', '^2'),
  { label: 'points', text: ({ points }) => grouped(points), value: ({ points }) => points },
  { label: 'lines', text: ({ lines }) => grouped(lines), value: ({ lines }) => lines },
  {
    label: 'from',
    text: (facts, digits) =>
      facts.bounds.min.map((value) => lengthText(value, longestSide(facts) / 10 ** (digits - DIGITS))).join(', '),
    measured: (facts) => [facts.bounds.min, longestSide(facts)],
  },
];

/** Coordinates are coarser far from the origin. Beyond a point, readers measure them from an origin of their own. */
function roundingOf(facts: Facts): number {
  const reach = Math.max(...[...facts.bounds.min, ...facts.bounds.max].map(Math.abs));
  return ROUNDING * clamp(reach / longestSide(facts) || 1, 1, 100);
}

function differ({ text, measured }: Figure, a: Facts, b: Facts): boolean {
  if (!measured) return text(a, DIGITS) !== text(b, DIGITS);
  const [[ours, size], [theirs]] = [measured(a), measured(b)];
  const noise = size * Math.max(roundingOf(a), roundingOf(b));
  return ours.some((value, i) => Math.abs(value - theirs[i]) > noise);
}

/** As many as it takes to show the difference, whatever the units say. */
function digitsFor({ text }: Figure, a: Facts, b: Facts): number {
  let digits = DIGITS;
  while (digits < MOST_DIGITS && text(a, digits) === text({ ...b, units: a.units }, digits)) digits++;
  return digits;
}

function changeOf(from: number | null | undefined, to: number | null | undefined): string {
  if (!from || typeof to !== 'number') return '';
  const percent = Math.abs((100 * (to - from)) / from);
  // -100% would say that nothing is left.
  if (to > 0 && to < from / 200) return ` /${figure(from / to, 3)}`;
  return ` ${to < from ? '-' : '+'}${percent < 10 ? figure(percent, 2) : Math.round(percent)}%`;
}

function* judge(a: Scene, b: Scene, tolerance: number | undefined): Steps<boolean> {
  return fingerprintOf(a) === fingerprintOf(b) || (yield* isSameShape(a, b, tolerance));
}

const judgmentOf = cached((a: Scene) =>
  cached((b: Scene) => cachedLast((tolerance: number | undefined) => new ResumableWork(judge(a, b, tolerance)))),
);

/** Whether two models have one shape. It is undefined where their measures already tell them apart. */
export function* shapeVerdict(subjects: readonly Subject[], { tolerance }: Shot): Steps<boolean | undefined> {
  if (subjects.length < 2) return undefined;
  const [a, b] = subjects.map(factsAbout);
  if (FIGURES.some((each) => each.measured && differ(each, a, b))) return undefined;
  return yield* judgmentOf(subjects[0].scene)(subjects[1].scene)(tolerance).result();
}

/**
 * For each of two models, a line for every figure in which they differ by more than rounding. Equal figures prove
 * nothing, so the models are called the same only on the word of `shapeVerdict`.
 */
export function differenceLines(
  subjects: readonly Subject[],
  columns: number,
  glyphs: Glyphs,
  isSame?: boolean,
): Line[][] {
  const [a, b] = subjects.map(factsAbout);
  const differing = FIGURES.filter((each) => differ(each, a, b));
  const labelWidth = Math.max(...differing.map(({ label }) => textWidth(label))) + 1;
  const [left, right] = [a, b].map((facts) =>
    differing.map(
      (each): Line => [
        [each.label.padEnd(labelWidth), DIM],
        [shortened(each.text(facts, digitsFor(each, a, b)), columns - labelWidth, glyphs)],
        [facts === b ? changeOf(each.value?.(a), each.value?.(b)) : '', BOLD],
      ],
    ),
  );
  // Until the verdict is in, its row is kept free.
  if (isSame === undefined) return differing.length > 0 ? [left, right] : [[[]], []];
  const sameness = differing.length > 0 ? 'the same shape' : 'the same in every figure, and in shape';
  const verdict: Line = isSame
    ? [[sameness, DIM]]
    : [
        ['the shapes differ', BOLD],
        [': --diff shows where', DIM],
      ];
  return [
    [verdict, ...left],
    [[], ...right],
  ];
}
