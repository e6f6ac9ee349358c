import { cachedLast } from '../base/cached.ts';
import { clamp } from '../math/scalar.ts';
import type { Label } from '../present/label.ts';
import type { Area } from '../present/text-layout.ts';
import { centered, type Line, lineWidth, placeLine, wrapped } from '../present/text-layout.ts';
import type { TerminalState } from '../terminal/frame-loop.ts';
import type { Check, LessonPane, StepContent } from './lesson.ts';
import { type LessonState, stepOf } from './state.ts';
import {
  captionLine,
  entryLine,
  feedbackOf,
  hintLines,
  inAscii,
  MOVING_ON,
  simplifiedNote,
  stepHints,
  titleLine,
} from './wording.ts';

export interface StepLayout {
  readonly labels: Label[];
  /** One for each pane. */
  readonly areas: Area[];
}

/** Longer lines are hard to read. */
const WIDEST_TEXT = 100;
const SIDE_COLUMNS = 40;

/** The shape of a picture that is a little wider than high. */
const COLUMNS_PER_ROW = 2.4;
const FEWEST_PICTURE_ROWS = 4;
/** In rows. A slide, unlike a terminal, can have part of one around its pictures. */
const SLIDE_GAP = 0.3;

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

/** Two lines, whatever they say, so that the picture holds still. */
function feedbackLines(state: LessonState, check: Check, width: number, hasKeys: boolean): Line[] {
  if (!hasKeys && !state.isChecked) return [[], []];
  const [word, rest] = feedbackOf(state, check, hasKeys);
  const text = state.viewer.screen.capabilities.unicode ? rest : inAscii(rest);
  const [first, second = '', ...more] = wrapped(word[0] + text, width);
  return [[word, [first.slice(word[0].length)]], ...[second, ...more].map((line): Line => [[line]])];
}

/** From the top: the title, the pictures under their captions, the formula, the sentences and the keys. */
export function layOutStep(state: LessonState, content: StepContent, hasKeys: boolean): StepLayout {
  const { screen } = state.viewer;
  const { columns, rows } = screen;
  const width = clamp(columns - 2, 1, WIDEST_TEXT);
  const left = centered(width, columns);
  const air: Line[] = rows >= 30 ? [[]] : [];
  // A saved step has no keys, and so has room for a gap above its sentences.
  const gap: Line[] = hasKeys ? air : [[]];

  const title = titleLine(state);
  const [corner = []] = hintLines(hasKeys ? MOVING_ON : simplifiedNote(state), Infinity);
  const fitsOnTop = lineWidth(title) + 2 + lineWidth(corner) <= width;
  const hints = [...stepHints(state, content), ...(fitsOnTop ? [] : MOVING_ON)].map((hint) => spelled(hint, screen));
  const keys = hasKeys ? hintLines(hints, width) : [];
  if (state.entry) keys.fill([]).fill(entryLine(state, width), -1);
  const feedback = content.check ? feedbackLines(state, content.check, width, hasKeys) : [];
  const { sideColumns = SIDE_COLUMNS } = stepOf(state);
  const text = paragraph(stepOf(state).text, width, screen.capabilities.unicode);
  const isBeside = content.panes.length === 1 && sideColumns > 0 && width >= sideColumns + 16;
  // In the middle, a formula stands apart from the sentences.
  const indent = ' '.repeat(centered(widthOf(content.formula.map((line) => spelled(line, screen))), width));
  const formula = isBeside ? [] : content.formula.map((line): Line => [[indent], ...line]);
  const below = [...(formula.length > 0 ? [...air, ...formula] : []), ...gap, ...text, ...feedback, ...air, ...keys];

  const top = 1 + air.length + (state.course.isForSlides ? SLIDE_GAP : 0);
  const stageRows = rows - top - below.length;
  const aside = isBeside ? sideColumns + 2 : 0;
  // Pictures may be wider than the text, while they have the height to use it.
  const wanted = Math.round(COLUMNS_PER_ROW * stageRows) * content.panes.length + aside;
  const stageColumns = clamp(wanted, width, Math.max(width, columns - 2));
  const stage = { column: centered(stageColumns, columns), row: top, columns: stageColumns - aside, rows: stageRows };
  const pictures = layOutPanes(content, stage, state);
  const besideRow = top + centered(content.formula.length, stageRows);
  const labels = [
    ...placeLines([title], left, 0, screen),
    ...(fitsOnTop ? placeLines([corner], left + width - lineWidth(corner), 0, screen) : []),
    ...pictures.labels,
    ...(isBeside ? placeLines(content.formula, stage.column + stageColumns - sideColumns, besideRow, screen) : []),
    ...placeLines(below, left, rows - below.length, screen),
  ];
  const isCut = labels.some(({ column, text }) => column + text.length > columns);
  const isCramped = pictures.areas[0].rows < FEWEST_PICTURE_ROWS || (isBeside && content.formula.length > stageRows);
  return isCut || isCramped ? tooSmall(screen, hasKeys) : { areas: pictures.areas, labels };
}

function layOutPanes({ panes }: StepContent, room: Area, state: LessonState): StepLayout {
  const { screen } = state.viewer;
  const captionRows = panes.some(({ caption }) => caption) ? 1 : 0;
  const numberRows = Math.max(...panes.map(({ numbers = [] }) => numbers.length));
  const columns = Math.floor((room.columns + 1) / panes.length) - 1;
  const gap = state.course.isForSlides ? SLIDE_GAP : 0;
  const rows = room.rows - captionRows * (1 + gap / 2) - numberRows - gap;
  const areas = panes.map((_, i) => ({
    column: room.column + i * (columns + 1),
    row: room.row + captionRows * (1 + gap / 2),
    columns,
    rows,
  }));
  const inMiddle = (lines: readonly Line[], { column }: Area, row: number): Label[] =>
    placeLines(lines, column + centered(widthOf(lines), columns), row, screen);
  const labels = panes.flatMap((pane, i) => [
    ...inMiddle([captionLine(pane)], areas[i], room.row),
    ...inMiddle(pane.numbers ?? [], areas[i], areas[i].row + rows + gap),
  ]);
  return { areas: areas.map((area, i) => snapped(area, panes[i], state)), labels };
}

/** The middle of an area, where huge pixels are square. In text, each gets a whole number of columns and half rows. */
function snapped(area: Area, { grid }: LessonPane, { viewer, course }: LessonState): Area {
  if (!grid) return area;
  const { width, height } = viewer.screen.capabilities.cellSize;
  const columnsPerHalf = course.isForSlides ? height / width / 2 : 1;
  const fitting = Math.min((2 * area.rows) / grid[1], area.columns / grid[0] / columnsPerHalf);
  const snap = (count: number): number => (course.isForSlides ? count : Math.floor(count + 0.01));
  const halves = snap(fitting);
  const [columns, rows] = [snap(halves * columnsPerHalf) * grid[0], (halves * grid[1]) / 2];
  if (columns <= 0 || rows <= 0) return area;
  return {
    column: area.column + snap((area.columns - columns) / 2),
    row: area.row + snap((area.rows - rows) / 2),
    columns,
    rows,
  };
}

function tooSmall(screen: TerminalState, hasKeys: boolean): StepLayout {
  const lines = wrapped(`This step needs more room: 80x24 will do.${hasKeys ? ' q quits.' : ''}`, screen.columns);
  return { areas: [], labels: lines.map((text, row) => ({ column: 0, row, text })) };
}
