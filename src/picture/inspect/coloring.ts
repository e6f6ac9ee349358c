// --color-by: the scale of a quantity, and its legend.
import { fromSrgb } from '../../image/color.ts';
import { colormapColors } from '../../image/colormaps.ts';
import type { Line } from '../../present/text-layout.ts';
import type { Shot } from '../../settings/inspection.ts';
import { unitSuffix } from '../fact-rows.ts';
import type { Subject } from '../picture.ts';
import type { Markup } from './markup.ts';
import { swatch } from './page.ts';
import type { Quantity } from './quantities.ts';
import { lengthText } from './rulers.ts';

/** A warm gray, which none of the color maps has. */
const NO_VALUE_COLOR = fromSrgb(0.6, 0.53, 0.5);

function defaultRange(quantities: readonly Quantity[], colormap: Shot['colormap']): [low: number, high: number] {
  const low = Math.min(...quantities.map(({ least }) => least));
  const high = Math.max(...quantities.map(({ most, usualMost = most }) => usualMost));
  // The pale middle of a diverging map stands for 0.
  const reach = Math.max(-low, high);
  return colormap === 'blue-red' && low < 0 && high > 0 ? [-reach, reach] : [low, high];
}

/** Enough digits to tell the ends apart, and to show a small one beside a large one. */
function endText(value: number, span: number): string {
  const isNoise = Math.abs(value) < 1e-6 * span;
  const text = isNoise ? '0' : lengthText(value, Math.min(Math.abs(value), span || Infinity));
  return text.length > 9 && Math.abs(value) <= span ? Number(text).toExponential(2) : text;
}

/** Models that are shown together share one scale, so `quantities` has those of them all. */
export function coloringOf(
  quantities: readonly Quantity[],
  own: Quantity | undefined,
  subject: Subject,
  shot: Shot,
): Markup {
  const [{ name, source, unit }] = quantities;
  const { colormap = 'viridis' } = shot;
  const [low, high] = shot.range ?? defaultRange(quantities, colormap);
  const scale = { source, low, high, colors: colormapColors(colormap), missing: NO_VALUE_COLOR, measure: own?.measure };
  const gaps = (text: string): Line[] => [[...swatch(NO_VALUE_COLOR), [text]]];
  if (!own || quantities.every(({ least, most }) => least > most))
    return { scales: [scale], legend: gaps(`${name}: no value`) };

  const [least, most] = defaultRange(
    quantities.map((each) => ({ ...each, usualMost: undefined })),
    undefined,
  );
  const span = Math.abs(high - low);
  // An end that stands for all the values beyond it says so.
  const endOf = (end: number, isLeast: boolean): string => {
    const isPassed = (isLeast ? end - least : most - end) > 1e-4 * span;
    return (isPassed ? (isLeast ? '<=' : '>=') : '') + endText(end, span);
  };
  const hasBareCap = shot.section !== undefined && typeof source === 'string';
  const suffix = unit === 'length' ? unitSuffix(subject) : unit === 'degrees' ? ' deg' : '';
  return {
    scales: [scale],
    colorBar: { name, scale, ends: [endOf(low, low <= high), endOf(high, low > high) + suffix] },
    legend: hasBareCap || quantities.some(({ hasGaps }) => hasGaps) ? gaps('no value') : [],
  };
}
