// A model's facts beside its picture, and how those of two models differ.

import { grouped } from '../../formats/reader.ts';
import { cached } from '../../geometry/cached.ts';
import { textWidth } from '../../present/label.ts';
import { type Facts, factsOf } from '../../scene/facts.ts';
import type { Scene } from '../../scene/scene.ts';
import { defectPhrases, factRows, figure, sizeText, unitOf } from '../fact-rows.ts';
import { BOLD, DIM, type Glyphs, type Line, shortened, wrapped } from '../overlays/layout.ts';
import type { Subject } from '../picture.ts';
import { measure } from './rulers.ts';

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
  let facts = factRows(factsAbout(subject));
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
  text(facts: Facts): string;
  /** If it has one, the change is told in percent. */
  value?(facts: Facts): number | null;
}

const DIGITS = 5;

/** The most telling first. */
const FIGURES: readonly Figure[] = [
  { label: 'size', text: (facts) => sizeText(facts, DIGITS) },
  {
    label: 'volume',
    text: (facts) => (facts.volume === null ? 'none' : figure(facts.volume, DIGITS) + unitOf(facts, '^3')),
    value: ({ volume }) => volume,
  },
  { label: 'defects', text: (facts) => defectPhrases(facts).join(', ') || 'none' },
  { label: 'triangles', text: ({ triangles }) => grouped(triangles), value: ({ triangles }) => triangles },
  { label: 'bodies', text: ({ bodies }) => grouped(bodies) },
  { label: 'area', text: (facts) => figure(facts.area, DIGITS) + unitOf(facts, '^2'), value: ({ area }) => area },
  { label: 'points', text: ({ points }) => grouped(points), value: ({ points }) => points },
  { label: 'lines', text: ({ lines }) => grouped(lines), value: ({ lines }) => lines },
  {
    label: 'from',
    text: ({ bounds, size }) => bounds.min.map((value) => measure(value, Math.max(...size))).join(', '),
  },
];

function changeOf(from: number | null | undefined, to: number | null | undefined): string {
  if (!from || typeof to !== 'number') return '';
  const percent = (100 * (to - from)) / from;
  return ` ${percent < 0 ? '-' : '+'}${Math.abs(percent) < 10 ? figure(Math.abs(percent), 2) : Math.round(Math.abs(percent))}%`;
}

/** For each of two models, a line for every figure in which they differ. */
export function differenceLines(subjects: readonly Subject[], columns: number, glyphs: Glyphs): Line[][] {
  const [a, b] = subjects.map(factsAbout);
  const differing = FIGURES.filter(({ text }) => text(a) !== text(b));
  if (differing.length === 0) return [[[['the same in every figure', DIM]]], []];
  const labelWidth = Math.max(...differing.map(({ label }) => textWidth(label))) + 1;
  return [a, b].map((facts) =>
    differing.map(
      ({ label, text, value }): Line => [
        [label.padEnd(labelWidth), DIM],
        [shortened(text(facts), columns - labelWidth, glyphs)],
        [facts === b ? changeOf(value?.(a), value?.(b)) : '', BOLD],
      ],
    ),
  );
}
