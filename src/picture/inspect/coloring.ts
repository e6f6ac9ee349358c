// --color-by: the scale of a quantity, and its legend.

import { cachedLast } from '../../base/cached.ts';
import { fromSrgb, type Rgb } from '../../image/color.ts';
import { colormapColors } from '../../image/colormaps.ts';
import { clamp } from '../../math/scalar.ts';
import { BOLD, type Line } from '../../present/text-layout.ts';
import { rangeOnMap } from '../../settings/color-kinds.ts';
import type { Shot } from '../../settings/inspection.ts';
import { unitSuffix } from '../fact-rows.ts';
import type { Subject } from '../picture.ts';
import { colorOfPart } from './looks.ts';
import type { Markup } from './markup.ts';
import { swatch } from './page.ts';
import type { Quantity } from './quantities.ts';
import { lengthText } from './rulers.ts';

/** A warm gray, which none of the color maps has. */
const NO_VALUE_COLOR = fromSrgb(0.6, 0.53, 0.5);

function defaultRange(quantities: readonly Quantity[], colormap: Shot['colormap']): [low: number, high: number] {
  const low = Math.min(...quantities.map(({ least, usualLeast = least }) => usualLeast));
  const high = Math.max(...quantities.map(({ most, usualMost = most }) => usualMost));
  return rangeOnMap(low, high, colormap);
}

/** Enough digits to tell the ends apart, and to show a small one beside a large one. */
function endText(value: number, span: number): string {
  const isNoise = Math.abs(value) < 1e-6 * span;
  const text = isNoise ? '0' : lengthText(value, Math.min(Math.abs(value), span || Infinity));
  if (text.length <= 9) return text;
  const decimals = 2 + clamp(Math.round(Math.log10(Math.abs(value) / span)), 0, span ? 20 : 4);
  const short = Number(text).toExponential(decimals);
  return short.length < text.length ? short : text;
}

/** So many fit in a corner. */
const [LABEL_COLUMNS, MOST_LABEL_ROWS] = [30, 3];

const labelColors = cachedLast((count: number) => Array.from({ length: count }, (_, i) => colorOfPart(i)));

function labelLegend(name: string, colorOf: ReadonlyMap<number, Rgb>): Line[] {
  const labels = [...colorOf.keys()].sort((a, b) => a - b);
  const digits = Math.max(...labels.map((label) => String(label).length));
  const perRow = Math.max(1, Math.floor(LABEL_COLUMNS / (digits + 4)));
  const shown = labels.slice(0, perRow * MOST_LABEL_ROWS);
  const entries = shown.map(
    (label): Line => [...swatch(colorOf.get(label) as Rgb), [String(label).padEnd(digits + 1)]],
  );
  const lines: Line[] = [
    [[`${name}:`, BOLD], [shown.length < labels.length ? ` ${shown.length} of ${labels.length}` : '']],
  ];
  for (let i = 0; i < entries.length; i += perRow) lines.push(entries.slice(i, i + perRow).flat());
  return lines;
}

/** Models that are shown together share one scale, so `quantities` has those of them all. */
export function coloringOf(
  quantities: readonly Quantity[],
  own: Quantity | undefined,
  subject: Subject,
  shot: Shot,
): Markup {
  const [{ name, source, unit, colors: ownColors }] = quantities;
  const { colormap } = shot;
  const colors = colormap ? colormapColors(colormap) : (ownColors ?? colormapColors('viridis'));
  const [low, high] = shot.range ?? defaultRange(quantities, colormap);
  const { offset = 0, factor = 1 } = own ?? {};
  const scale = {
    source,
    low: (low - offset) / factor,
    high: (high - offset) / factor,
    colors,
    missing: NO_VALUE_COLOR,
    measure: own?.measure,
  };
  const gaps = (text: string): Line[] => [[...swatch(NO_VALUE_COLOR), [text]]];
  // A frame without values keeps the bar of its sequence, as the picture would jump without it.
  const isEmpty = quantities.every(({ least, most }) => least > most) && !(shot.envelope && shot.range);
  if (!own || isEmpty) return { scales: [scale], legend: gaps(`${name}: no value`) };

  const hasBareCap = shot.section !== undefined && typeof source === 'string' && !own.isInside;
  const legend = hasBareCap || quantities.some(({ hasGaps }) => hasGaps) ? gaps('no value') : [];
  // A range or a color map asks for a scale.
  if (!shot.range && !colormap && quantities.every(({ labels }) => labels)) {
    const present = quantities.flatMap(({ labels = [] }) => labels).sort((a, b) => a - b);
    // Those of a sequence come first, so that each has its color in every frame.
    const shared = shot.envelope?.colorBy === shot.colorBy ? shot.envelope?.labels : undefined;
    const all = [...new Set([...(shared ?? []), ...present])];
    const colors = labelColors(all.length);
    return {
      scales: [{ ...scale, colors, labels: new Map(all.map((label, i) => [label - offset, i])) }],
      legend: [...labelLegend(name, new Map(all.map((label, i) => [label, colors[i]]))), ...legend],
    };
  }

  const [least, most] = defaultRange(
    quantities.map((each) => ({ ...each, usualLeast: undefined, usualMost: undefined })),
    undefined,
  );
  const span = Math.abs(high - low);
  // An end that stands for all the values beyond it says so.
  const endOf = (end: number, isLeast: boolean): string => {
    const isPassed = (isLeast ? end - least : most - end) > 1e-4 * span;
    return (isPassed ? (isLeast ? '<=' : '>=') : '') + endText(end, span);
  };
  const suffix = unit === 'length' ? unitSuffix(subject) : unit === 'degrees' ? ' deg' : '';
  return {
    scales: [scale],
    colorBar: { name, scale, ends: [endOf(low, low <= high), endOf(high, low > high) + suffix] },
    legend,
  };
}
