import { sep } from 'node:path';
import { cachedLast } from '../../base/cached.ts';
import { printable } from '../../base/printable.ts';
import { counted } from '../../base/words.ts';
import { sourceName } from '../../files/source.ts';
import { type Label, textWidth } from '../../present/label.ts';
import {
  BOLD,
  centered,
  glyphsFor,
  INVERSE,
  type Line,
  lineWidth,
  placeLine,
  shortened,
  wrapped,
} from '../../present/text-layout.ts';
import { surveyKey } from '../../settings/envelope.ts';
import { isInspecting } from '../../settings/inspection.ts';
import type { TerminalState } from '../../terminal/frame-loop.ts';
import type { Terminal } from '../../terminal/terminal.ts';
import { troubleOf } from '../files/rebuilds.ts';
import { listHelp } from '../lists/list.ts';
import { openList } from '../lists/open-list.ts';
import { type Loading, shownFile, type ViewerState } from '../state.ts';
import { fittingHints, type Hint, hintLine, hintsOf, isMinor } from './hints.ts';

function countsOf(file: Loading): string {
  if (file.status !== 'shown') return '';
  const { triangles, lines, points } = file.contents;
  const counts = Object.entries({ triangle: triangles, line: lines, point: points }).filter(([, count]) => count > 0);
  return counts.map(([noun, count]) => counted(count, noun)).join(', ');
}

function notesOf(file: Loading): string {
  if (file.status !== 'shown' || file.notes.length === 0) return '';
  return file.notes.length > 1 ? `${file.notes.length} notes: ${file.notes.join('; ')}` : file.notes[0];
}

/** With less room than this, a message is not worth its place. */
const MIN_MESSAGE_COLUMNS = 8;
/** From this width on, the first hints stay whatever else there is to say. */
const HINT_COLUMNS = 40;

/**
 * The name, a message and hints. As the screen narrows, the hints go first, and the name goes last. On the first screen,
 * the hints that find no room get the row above.
 */
const build = cachedLast(
  (
    screen: TerminalState,
    name: string,
    file: Loading,
    notice: string,
    aside: string,
    stats: string,
    hintNames: string,
    isFirstScreen: boolean,
  ): Label[] => {
    const { columns, rows, capabilities } = screen;
    const glyphs = glyphsFor(capabilities);
    const message = notice || [countsOf(file), notesOf(file), aside].filter(Boolean).join(` ${glyphs.dot} `);
    const meter: Line = stats && columns >= HINT_COLUMNS ? [[`${stats} `]] : [];
    const all = hintNames.split(' ').filter(Boolean) as Hint[];
    const fitting = fittingHints(all, columns - textWidth(` ${name}  ${message} `) - lineWidth(meter) - 1);
    const isCramped = fitting.length === 0 && all.length > 0;
    const hints = isCramped ? all.slice(0, 1) : fitting;
    const hint: Line = isCramped && columns < HINT_COLUMNS ? [['? ', BOLD]] : [...meter, ...hintLine(hints)];
    const missing = all.slice(hints.length);
    const above =
      isFirstScreen && rows >= 10 && !missing.every(isMinor) ? hintLine(fittingHints(missing, columns)) : [];

    const room = Math.max(0, columns - lineWidth(hint) - 1);
    const title = shortened(
      name && ` ${name}`,
      Math.max(room >> 1, Math.min(room, 24), room - textWidth(message) - 2),
      glyphs,
    );
    const rest = room - textWidth(title);
    const text = rest > MIN_MESSAGE_COLUMNS ? shortened(`${name ? '  ' : ' '}${message}`, rest, glyphs) : '';
    return [
      ...placeLine(above, columns - lineWidth(above), rows - 2, lineWidth(above)),
      ...placeLine([[title, BOLD], [text]], 0, rows - 1, Math.min(columns, room + 1)),
      ...placeLine(hint, room + 1, rows - 1, columns - room - 1),
    ];
  },
);

/** With its folder, if that is what tells it from its neighbor, as in `iteration_7000/point_cloud.ply`. */
function frameName(sources: ViewerState['sources'], index: number): string | undefined {
  const [own, other] = [index, index > 0 ? index - 1 : 1].map((i) => sources[i]?.path.split(sep));
  if (!other) return undefined;
  return own
    .slice(
      Math.max(
        0,
        own.findLastIndex((name, i) => name !== other.at(i - own.length)),
      ),
    )
    .join(sep);
}

function activityOf({ file, choices, playback, isPlaying }: ViewerState): string {
  if (troubleOf(file).isBuilding) return 'building';
  const isMeasuring = !playback?.isSurveyed || (choices.envelope && choices.envelope.key !== surveyKey(choices));
  const pace = playback && (isMeasuring ? 'measuring' : !isPlaying && 'paused');
  return [pace, choices.watch && 'watching'].filter(Boolean).join(', ');
}

const titleOf = cachedLast(
  (sources: ViewerState['sources'], sourceIndex: number, activity: string, isSequence: boolean): string => {
    const name = (isSequence ? frameName(sources, sourceIndex) : undefined) ?? sourceName(sources[sourceIndex]);
    return `${sources.length > 1 ? `${sourceIndex + 1}/${sources.length} ` : ''}${name}${activity && ` (${activity})`}`;
  },
);

function describeLink({ framesPerSecond, bytesPerSecond }: Terminal['link']): string {
  const megabits = (bytesPerSecond * 8) / 1e6;
  return `${Math.round(framesPerSecond)} fps ${megabits.toFixed(megabits < 10 ? 1 : 0)} Mbit/s`;
}

/** While an overlay is open, the whole line explains it. */
function overlayHelp(state: ViewerState): string | undefined {
  const list = openList(state);
  if (list) return listHelp(state, list);
  return state.overlay === 'command'
    ? 'Shift-drag selects this command. It is printed again when you quit.'
    : undefined;
}

/** Whether the bottom row of the picture may have words of its own. */
const hasLegend = (state: ViewerState): boolean =>
  isInspecting(state.choices) || troubleOf(state.file).lines.length > 0;

export function statusLabels(state: ViewerState, link: Terminal['link'] | undefined): Label[] {
  const list = openList(state);
  const help = state.notice ? undefined : overlayHelp(state);
  const name =
    help || (list && state.notice)
      ? ''
      : titleOf(state.sources, state.sourceIndex, activityOf(state), state.playback !== undefined);
  const notice = help ?? state.notice ?? '';
  // A list takes some of the keys for itself, and all of them while there is text to type.
  const hints = !list ? hintsOf(state).join(' ') : list.filterAdvice || state.typed !== undefined ? '' : 'help';
  const stats = link ? describeLink(link) : '';
  return build(
    state.screen,
    name,
    state.file,
    notice,
    state.passedOver ?? '',
    stats,
    hints,
    state.isFirstScreen && !hasLegend(state),
  );
}

/** Lines that keep their indentation, as a compiler may point into the one above. */
const wrappedLines = (lines: readonly string[], width: number): string[] =>
  lines.flatMap((line) => (textWidth(line) <= width ? printable(line) : wrapped(line, width)));

/** A band above the status line, while a watched file is broken or its build has failed. */
function problemLabels({ file, reference }: ViewerState, columns: number, rows: number): Label[] {
  const [problem, ...details] =
    [file, reference?.file].map((each) => troubleOf(each).lines).find(([first]) => first) ?? [];
  if (!problem) return [];
  const lines = wrappedLines([`${problem}; showing the last good model`, ...details], Math.max(1, columns - 2)).slice(
    0,
    Math.ceil(rows / (details.length > 0 ? 3 : 4)),
  );
  return lines.flatMap((line, i) =>
    placeLine([[` ${line}`.padEnd(columns), INVERSE]], 0, rows - lines.length + i, columns),
  );
}

const BAR_COLUMNS = 30;

/** In the picture's place: how far the file has loaded, or why it has not. */
export function fileLabels(state: ViewerState, columns: number, rows: number): Label[] {
  const { screen, sources, choices } = state;
  const file = shownFile(state);
  if (file.status === 'shown') return problemLabels(state, columns, rows);
  const { isBuilding, lines: problem } = troubleOf(file);
  const advice = isBuilding
    ? 'building'
    : choices.watch
      ? 'waiting for a change'
      : sources.length > 1
        ? 'n next file, p previous, F all'
        : '';
  const [full, empty] = glyphsFor(screen.capabilities).bar;
  const width = Math.max(1, Math.min(columns - 4, file.status === 'failed' ? 72 : BAR_COLUMNS));
  const lines =
    file.status === 'failed'
      ? [...wrappedLines(problem, width).slice(0, Math.max(1, rows - 2)), '', advice]
      : [`Loading ${Math.floor(file.fraction * 100)}%`, full.repeat(file.fraction * width).padEnd(width, empty)];
  // A compiler's lines share their left edge.
  const blockWidth = problem.length > 1 ? Math.max(...lines.map(textWidth)) : undefined;
  return lines.map((text, i) => ({
    column: centered((i < lines.length - 1 && blockWidth) || textWidth(text), columns),
    row: centered(lines.length, rows) + i,
    text,
    dim: i === lines.length - 1,
  }));
}
