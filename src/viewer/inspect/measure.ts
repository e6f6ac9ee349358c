// Measuring by hand. A click, or Enter on the cursor, adds a position to the `measure` setting.
import type { Feature } from '../../analysis/features/feature.ts';
import { spatialIndexOf } from '../../analysis/spatial/spatial-index.ts';
import { finish, ResumableWork, type Steps } from '../../base/steps.ts';
import { clamp } from '../../math/scalar.ts';
import { FeatureWords } from '../../picture/inspect/feature-words.ts';
import { valueText } from '../../picture/inspect/field-value.ts';
import { measuredIn, positionFor } from '../../picture/inspect/measurements.ts';
import { type PointedPane, paneAt } from '../../picture/inspect/pick.ts';
import { featureUnder, stopsIn } from '../../picture/inspect/pick-feature.ts';
import { oneFrameBudget } from '../../picture/inspect/time-budget.ts';
import type { Scene } from '../../scene/scene.ts';
import { isAsking } from '../../settings/inspection.ts';
import { cycle, type Direction } from '../../settings/kinds.ts';
import type { Choices } from '../../settings/options.ts';
import { type Action, bothWays, compass } from '../controls/keys.ts';
import { optionsOf } from '../in-effect.ts';
import { pictureSize } from '../room.ts';
import {
  type Cell,
  change,
  currentScene,
  isAnimating,
  isPicking,
  pause,
  shownFile,
  type ViewerState,
} from '../state.ts';
import { isOnPicture, pickInputs } from './center.ts';

/** A feature that could be picked. */
interface Candidate {
  readonly scene: Scene;
  readonly feature: Feature;
  readonly words: FeatureWords;
  readonly text: string;
  /** What the color under the pointer stands for. */
  readonly value?: string;
  /** Whether a jump led to it. */
  readonly isStop?: boolean;
}

/** The first pick of a large model takes seconds. Tasks wait their turn, so keys can be typed ahead. */
interface Task {
  /** Finds out what to do to the state. */
  readonly start: (state: ViewerState) => Steps<Action>;
  readonly work?: ResumableWork<Action>;
  /** It only says what is under the cursor, so the next such task may replace it. */
  readonly isGlance?: boolean;
}

export interface Measuring {
  readonly cursor?: Cell;
  readonly under?: Candidate;
  readonly tasks: readonly Task[];
  /** How things were before the last click, which may turn out to be half of a double click. */
  readonly beforeClick?: Pick<Choices, 'measure'> & Pick<ViewerState, 'isPlaying'>;
}

/** With Shift, the cursor moves this many rows, or twice as many columns. */
const FAST_ROWS = 3;
const WORKING = 'working...';

const withMeasuring = (state: ViewerState, changes: Partial<Measuring>): ViewerState => ({
  ...state,
  measuring: { tasks: [], ...state.measuring, ...changes },
});

function queued(state: ViewerState, ...added: Task[]): ViewerState {
  const tasks = state.measuring?.tasks ?? [];
  const isReplaced = added[0].isGlance && tasks.at(-1)?.isGlance;
  return withMeasuring(state, { tasks: [...(isReplaced ? tasks.slice(0, -1) : tasks), ...added] });
}

const withValue = (text: string, value?: string): string => (value ? `${value} here; ${text}` : text);

function* candidateOf({ exhibit }: PointedPane, feature: Feature, note: string, value?: string): Steps<Candidate> {
  const words = new FeatureWords(yield* spatialIndexOf(exhibit.visible), exhibit.subject.units);
  return { scene: exhibit.visible, feature, words, value, text: withValue(words.feature(feature).text + note, value) };
}

/** `seen` has the picture that the user pointed at. */
const glance = (seen: ViewerState, cell: Cell): Task => ({
  isGlance: true,
  *start() {
    const pane = yield* paneAt(...pickInputs(seen, cell));
    const feature = pane && (yield* featureUnder(pane));
    const under = pane && feature && (yield* candidateOf(pane, feature, '', valueText(pane.exhibit, pane.findHit())));
    return (state) => {
      // A jump that was typed earlier may have taken the cursor elsewhere meanwhile.
      const { cursor, tasks = [] } = state.measuring ?? {};
      return withMeasuring(state, { under, cursor: cursor && !tasks.some(({ isGlance }) => isGlance) ? cell : cursor });
    };
  },
});

/** A second pick is measured against the first, and a third starts anew. */
const PICK: Task = {
  *start({ measuring, choices: { measure = [] } }) {
    if (!measuring?.under) return (state) => ({ ...state, notice: 'nothing there to measure' });
    const { scene, feature, words, value } = measuring.under;
    const position = yield* positionFor(scene, feature);
    const last = measure.at(-1);
    const isSecond = last?.length === 1 && last[0].join() !== position.join();
    const measurement = isSecond ? [...last, position] : [position];
    const [first, second] = (yield* measuredIn(scene)(measurement)).features;
    const notice = second ? words.between(first, second).text : withValue(words.feature(first).text, value);
    return (state) => ({ ...change(state, { measure: [measurement] }), notice });
  },
};

const jump = (direction: Direction): Task => ({
  *start(seen) {
    const { cursor, under } = seen.measuring ?? {};
    const settled = { ...seen, glide: undefined };
    const pane = (yield* paneAt(...pickInputs(settled, cursor))) ?? (yield* paneAt(...pickInputs(settled)));
    const stops = pane ? yield* stopsIn(pane) : [];
    if (!pane || stops.length === 0) return (state) => ({ ...state, notice: 'no hole, shaft or flat face in view' });
    // From anything but an earlier stop or one of several holes, the holes come first.
    const isOnStop = under?.isStop || (under?.feature.kind === 'bore' && stops[1]?.feature.kind === 'bore');
    const from = isOnStop ? stops.findIndex(({ feature }) => feature === under?.feature) : -1;
    const next = cycle([...stops.keys()], from, direction);
    const { feature, pixel, isHidden } = stops[next];
    const stop = yield* candidateOf(pane, feature, isHidden ? ' (hidden)' : '');
    const cell = {
      column: Math.floor(pixel[0] / pane.page.cellWidth),
      row: Math.floor(pixel[1] / pane.page.cellHeight),
    };
    return (state) =>
      withMeasuring({ ...state, notice: undefined }, { cursor: cell, under: { ...stop, isStop: true } });
  },
});

function withCursorAt(state: ViewerState, { column, row }: Cell): ViewerState {
  const [columns, rows] = pictureSize(state);
  const cursor = { column: clamp(column, 0, columns - 1), row: clamp(row, 0, rows - 1) };
  const placed = withMeasuring(state, { cursor });
  return queued(placed, glance({ ...placed, glide: undefined }, cursor));
}

export function startCursor(state: ViewerState): ViewerState {
  if (shownFile(state).status !== 'shown') return state;
  const [columns, rows] = pictureSize(state);
  // Two models, or four views, meet in the middle.
  const [right, down] = optionsOf(state).views === '4' ? [0.75, 0.25] : [state.choices.compare ? 0.75 : 0.5, 0.5];
  const cell = { column: Math.floor(columns * right), row: Math.floor(rows * down) };
  return withCursorAt({ ...pause(state), overlay: undefined }, cell);
}

export function measureAt(state: ViewerState, cell: Cell): ViewerState {
  const beforeClick = { measure: state.choices.measure, isPlaying: state.isPlaying };
  if (shownFile(state).status !== 'shown' || !isOnPicture(state, cell))
    return state.measuring ? withMeasuring(state, { beforeClick }) : state;
  const still = withMeasuring({ ...pause(state), notice: WORKING }, { beforeClick });
  const isPosed =
    currentScene(state).clips.length > 0 && optionsOf(state).time !== undefined && !isAsking(state.choices);
  if (state.measuring?.cursor) return queued(withCursorAt(still, cell), PICK);
  // What was clicked is elsewhere in the pose that is measured, so the user gets a cursor to find it with.
  if (isPosed) return withCursorAt({ ...still, notice: 'measuring shows the model unposed' }, cell);
  return queued(still, glance(state, cell), PICK);
}

/** The first half of a double click measures nothing. */
export function takeClickBack(state: ViewerState): ViewerState {
  const { beforeClick, cursor } = state.measuring ?? {};
  if (!beforeClick) return state;
  const { measure, isPlaying } = beforeClick;
  return change({ ...state, isPlaying, measuring: { cursor, tasks: [] } }, { measure });
}

function moveCursor(state: ViewerState, right: number, up: number): ViewerState {
  const cursor = state.measuring?.cursor;
  return cursor ? withCursorAt(state, { column: cursor.column + right, row: cursor.row - up }) : state;
}

/** While the cursor shows, it takes these keys. */
export const CURSOR_ACTIONS = new Map<string, Action>([
  ...Object.entries(compass('LEFT DOWN UP RIGHT', moveCursor)),
  ...Object.entries(
    compass('SHIFT_LEFT SHIFT_DOWN SHIFT_UP SHIFT_RIGHT', (state, right, up) =>
      moveCursor(state, 2 * FAST_ROWS * right, FAST_ROWS * up),
    ),
  ),
  ...bothWays([', .'], (state, direction) => queued(state, jump(direction))),
  ['ENTER', (state) => queued(state, PICK)],
]);

/** Does as much of the tasks as fits in a frame. */
function advanced(given: ViewerState): ViewerState {
  const budget = oneFrameBudget();
  let state = given;
  while (state.measuring && isPicking(state)) {
    const [task, ...rest] = state.measuring.tasks;
    const { work = new ResumableWork(task.start(state)) } = task;
    const done = finish(budget(work.result()));
    if (!done) return withMeasuring(state, { tasks: [{ ...task, work }, ...rest] });
    state = done.result(withMeasuring(state, { tasks: rest }));
  }
  return state;
}

const showsOtherwise = (a: ViewerState, b: ViewerState): boolean =>
  a.choices !== b.choices || a.screen !== b.screen || a.overlay !== b.overlay;

/** After each event: the cursor keeps up with the picture under it, and the tasks go on. */
export function followMeasuring(before: ViewerState, after: ViewerState): ViewerState {
  const { cursor } = after.measuring ?? {};
  if (shownFile(after).status !== 'shown' || (cursor && isAnimating(after))) return { ...after, measuring: undefined };
  const isReloaded = currentScene(before) !== currentScene(after);
  const current = isReloaded ? { ...after, measuring: { cursor, tasks: [] } } : after;
  const isStale = cursor && (isReloaded || (before.measuring?.cursor && showsOtherwise(before, after)));
  return advanced(isStale ? withCursorAt(current, cursor) : current);
}
