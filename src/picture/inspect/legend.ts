// Where the legend goes: along the top edge and into its corners, which a model leaves free.
import { mix } from '../../math/scalar.ts';
import { textWidth } from '../../present/label.ts';
import { type Area, BOLD, type Line, lineWidth, shortened } from '../../present/text-layout.ts';
import { colorOnScale } from '../../render/shading/color-scale.ts';
import type { Shot } from '../../settings/inspection.ts';
import type { ColorBar } from './markup.ts';
import type { Page } from './page.ts';

const BAR_COLUMNS = { least: 4, most: 16 };
/** A longer legend goes on in the right corner, as further down it would meet the model. */
const MOST_CORNER_ROWS = 4;

/** In a lower picture, the model cannot spare a row. */
const FEWEST_ROWS_TO_SHARE = 12;

/** A color bar reaches to the middle, where it would hide the top of a tall model. A plain picture keeps its scale. */
export const underColorBar = (area: Area, { plain, views }: Shot): Area =>
  plain || views === '4' || area.rows < FEWEST_ROWS_TO_SHARE
    ? area
    : { ...area, row: area.row + 1, rows: area.rows - 1 };

/** One row, or more if that is too narrow. Gives their number. */
function writeColorBar(page: Page, area: Area, { name, scale, ends }: ColorBar, first: number): number {
  const [low, high] = [`${ends[0]} `, ` ${ends[1]}`];
  const room = area.columns - low.length - high.length;
  const isOneRow = textWidth(name) + 2 + 2 * BAR_COLUMNS.least <= room;
  const title = shortened(`${name}: `, area.columns, page.glyphs);
  const [start, row] = isOneRow ? [textWidth(title), first] : [0, first + 1];
  page.write(area, [[title, BOLD]], 0, first);
  // A number that is cut short would be read as another, so each end then gets a row and a swatch.
  if (room < 2) {
    for (const [i, end] of [scale.low, scale.high].entries()) {
      page.fill(area, 0, row + i, 1, () => colorOnScale(scale, end));
      page.write(area, [[shortened(` ${ends[i]}`, area.columns - 1, page.glyphs)]], 1, row + i);
    }
    return row + 2 - first;
  }
  const columns = Math.min(room - start, BAR_COLUMNS.most);
  page.write(area, [[low]], start, row);
  // The bar is pixels, so that it is shown as the model is, also by a terminal without colors.
  page.fill(area, start + low.length, row, columns, (share) => colorOnScale(scale, mix(scale.low, scale.high, share)));
  page.write(area, [[high]], start + low.length + columns, row);
  return row + 1 - first;
}

/** An indented line belongs to the one above it. */
const goesOn = ([first]: Line): boolean => first?.[0].startsWith(' ') === true && !first[1]?.background;

const widestOf = (lines: readonly Line[]): number => Math.max(0, ...lines.map(lineWidth));

/** From row `first` of an area. */
export function writeLegend(page: Page, area: Area, first: number, lines: readonly Line[], bar?: ColorBar): void {
  const top = first + (bar ? writeColorBar(page, area, bar, first) : 0);
  const half = lines.findIndex((line, i) => i >= lines.length / 2 && !goesOn(line));
  const column = area.columns - widestOf(lines.slice(half));
  const splits = top + lines.length > MOST_CORNER_ROWS && half > 0 && widestOf(lines.slice(0, half)) + 2 <= column;
  lines.forEach((line, i) => {
    if (splits && i >= half) page.write(area, line, column, top + i - half);
    else page.write(area, line, 0, top + i);
  });
}
