import { cachedLast } from '../base/cached.ts';
import { clamp } from '../math/scalar.ts';
import type { Label } from '../present/label.ts';
import type { Area } from '../present/text-layout.ts';
import { centered, type Line, lineWidth, placeLine, wrapped } from '../present/text-layout.ts';
import type { TerminalState } from '../terminal/frame-loop.ts';
import type { StepContent } from './lesson.ts';
import { type LessonState, stepOf } from './state.ts';
import { captionLine, hintLines, inAscii, MOVING_ON, stepHints, titleLine } from './wording.ts';

export interface StepLayout {
  readonly labels: Label[];
  /** One for each pane. */
  readonly areas: Area[];
}

/** Longer lines are hard to read. */
const WIDEST_TEXT = 100;
/** The room for a formula beside a lone picture. It is fixed, so that the picture holds still as numbers change. */
const SIDE_COLUMNS = 40;

/** The shape of a picture that is a little wider than high. */
const COLUMNS_PER_ROW = 2.4;
const FEWEST_PICTURE_ROWS = 4;

const spelled = (line: Line, { capabilities }: TerminalState): Line =>
  capabilities.unicode ? line : line.map(([text, style]) => [inAscii(text), style]);

const widthOf = (lines: readonly Line[]): number => Math.max(0, ...lines.map(lineWidth));

/** Lines one below another. */
export const placeLines = (lines: readonly Line[], column: number, row: number, screen: TerminalState): Label[] =>
  lines.map((line) => spelled(line, screen)).flatMap((line, i) => placeLine(line, column, row + i, lineWidth(line)));

/** Wrapping is slow enough to show in a frame, and the text seldom changes. */
const paragraph = cachedLast((text: string, width: number, unicode: boolean): Line[] =>
  wrapped(unicode ? text : inAscii(text), width).map((line) => [[line]]),
);

/** From the top: the title, the pictures under their captions, the formula, the sentences and the keys. */
export function layOutStep(state: LessonState, content: StepContent, hasKeys: boolean): StepLayout {
  const { screen } = state.viewer;
  const { columns, rows } = screen;
  const width = clamp(columns - 2, 1, WIDEST_TEXT);
  const left = centered(width, columns);
  // A saved step has no keys to make room for, and gets a margin instead.
  const margin = !hasKeys && rows > 24 ? 1 : 0;
  const air: Line[] = rows >= 30 || margin > 0 ? [[]] : [];

  const title = titleLine(state);
  const [movingOn] = hintLines(MOVING_ON, Infinity);
  const fitsOnTop = lineWidth(title) + 2 + lineWidth(movingOn) <= width;
  const keys = hasKeys ? hintLines([...stepHints(state), ...(fitsOnTop ? [] : MOVING_ON)], width) : [];
  const text = paragraph(stepOf(state).text, width, screen.capabilities.unicode);
  const isBeside = content.panes.length === 1 && width >= SIDE_COLUMNS + 16 && content.formula.length > 3;
  // In the middle, a formula stands apart from the sentences.
  const indent = ' '.repeat(centered(widthOf(content.formula.map((line) => spelled(line, screen))), width));
  const formula = isBeside ? [] : content.formula.map((line): Line => [[indent], ...line]);
  const below = [...air, ...formula, ...(formula.length > 0 ? air : []), ...text, ...air, ...keys];

  const top = margin + 1 + air.length;
  const stageRows = rows - top - below.length;
  const aside = isBeside ? SIDE_COLUMNS + 2 : 0;
  // Pictures may be wider than the text, while they have the height to use it.
  const wanted = Math.round(COLUMNS_PER_ROW * stageRows) * content.panes.length + aside;
  const stageColumns = clamp(wanted, width, Math.max(width, columns - 2));
  const stage = { column: centered(stageColumns, columns), row: top, columns: stageColumns - aside, rows: stageRows };
  const pictures = layOutPanes(content, stage, screen);
  const besideRow = top + centered(content.formula.length, stageRows);
  const labels = [
    ...placeLines([title], left, margin, screen),
    ...(hasKeys && fitsOnTop ? placeLines([movingOn], left + width - lineWidth(movingOn), 0, screen) : []),
    ...pictures.labels,
    ...(isBeside ? placeLines(content.formula, stage.column + stageColumns - SIDE_COLUMNS, besideRow, screen) : []),
    ...placeLines(below, left, rows - below.length, screen),
  ];
  const isCut = labels.some(({ column, text }) => column + text.length > columns);
  const isCramped = pictures.areas[0].rows < FEWEST_PICTURE_ROWS || (isBeside && content.formula.length > stageRows);
  return isCut || isCramped ? tooSmall(screen, hasKeys) : { areas: pictures.areas, labels };
}

function layOutPanes({ panes }: StepContent, room: Area, screen: TerminalState): StepLayout {
  const captionRows = panes.some(({ caption }) => caption) ? 1 : 0;
  const numberRows = Math.max(...panes.map(({ numbers = [] }) => numbers.length));
  const columns = Math.floor((room.columns + 1) / panes.length) - 1;
  const rows = room.rows - captionRows - numberRows;
  const areas = panes.map((_, i) => ({
    column: room.column + i * (columns + 1),
    row: room.row + captionRows,
    columns,
    rows,
  }));
  const inMiddle = (lines: readonly Line[], { column }: Area, row: number): Label[] =>
    placeLines(lines, column + centered(widthOf(lines), columns), row, screen);
  const labels = panes.flatMap((pane, i) => [
    ...inMiddle([captionLine(pane)], areas[i], room.row),
    ...inMiddle(pane.numbers ?? [], areas[i], areas[i].row + rows),
  ]);
  return { areas, labels };
}

function tooSmall(screen: TerminalState, hasKeys: boolean): StepLayout {
  const lines = wrapped(`This step needs more room: 80x24 will do.${hasKeys ? ' q quits.' : ''}`, screen.columns);
  return { areas: [], labels: lines.map((text, row) => ({ column: 0, row, text })) };
}
