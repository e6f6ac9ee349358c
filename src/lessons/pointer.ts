// Dragging the things in a picture.

import { mix } from '../math/scalar.ts';
import type { Vec3 } from '../math/vector.ts';
import { projectPoint } from '../render/camera/camera.ts';
import type { Drag } from '../terminal/keys.ts';
import type { Cell } from '../viewer/state.ts';
import { draggedValue } from './dials.ts';
import { type Handle, samples } from './kit/marks.ts';
import { layOutStep } from './layout.ts';
import type { Dial } from './lesson.ts';
import { framePane } from './page.ts';
import { contentOf, dialsIn, holding, isAnswerPicked, type LessonState, stepOf } from './state.ts';

/** A handle in its place on the screen. */
interface Grip {
  /** That of its first dial. */
  readonly name: string;
  readonly pane: number;
  readonly handle: Handle;
  /** Where it would be at some values of its dials: its column, its row, and its z. */
  cellAt(values: readonly number[]): Vec3;
  isInPane(cell: Cell): boolean;
}

function gripsOf(state: LessonState): Grip[] {
  const content = contentOf(state);
  const { cellSize } = state.viewer.screen.capabilities;
  return layOutStep(state, content, true).areas.flatMap((area, pane) => {
    const canvas = { width: area.columns, height: area.rows, pixelAspect: cellSize.width / cellSize.height };
    const { camera } = framePane(state, content.panes[pane], canvas);
    const handles = (content.panes[pane].marks ?? []).flatMap(({ handle }) => handle ?? []);
    return handles.map((handle) => ({
      name: Object.keys(handle.dials)[0],
      pane,
      handle,
      cellAt(values) {
        const [x, y, z] = projectPoint(camera, handle.at(...values));
        return [area.column + x - 0.5, area.row + y - 0.5, z];
      },
      isInPane: ({ column, row }) =>
        column >= area.column && column < area.column + area.columns && row >= area.row && row < area.row + area.rows,
    }));
  });
}

/** In columns, of which about two make a row. */
const distance = ([x, y]: Vec3, { column, row }: Cell): number => Math.hypot(x - column, 2 * (y - row));

const placeOf = ({ handle, cellAt }: Grip): Vec3 => cellAt(Object.values(handle.dials));

/** The values with the least cost: the best of a coarse grid, and then of ever finer ones around that. */
function search(dials: readonly Dial[], cost: (values: readonly number[]) => number): number[] {
  let [best, least]: [number[], number] = [[], Infinity];
  const limits = dials.map(({ range, wraps, isAngle }) => (wraps && isAngle ? [0, 359] : range));
  let ranges = limits;
  for (let round = 0; round < 3; round++) {
    const axes = ranges.map(([low, high]) => samples(36, (share) => mix(low, high, share)));
    for (const values of axes[0].flatMap((a) => axes[1]?.map((b) => [a, b]) ?? [[a]])) {
      const each = cost(values);
      if (each < least) [best, least] = [values, each];
    }
    ranges = ranges.map(([low, high], k) => {
      const [first, last] = limits[k];
      return [Math.max(first, best[k] - (high - low) / 12), Math.min(last, best[k] + (high - low) / 12)];
    });
  }
  return best;
}

function moveTo(state: LessonState, { name, pane, handle, cellAt }: Grip, cell: Cell): LessonState {
  const names = Object.keys(handle.dials);
  const dials = names.map((each) => dialsIn(state)[each]);
  // Of two places under the pointer, as on a ball, the one on our side is meant.
  const best = search(dials, (values) => {
    const place = cellAt(values);
    return distance(place, cell) - (dials[1]?.isAngle ? 0.4 * place[2] : 0);
  });
  const values = Object.fromEntries(names.map((each, k) => [each, draggedValue(dials[k], best[k])]));
  return { ...holding(state, values), grip: { name, pane, ...cell, at: state.viewer.now } };
}

/** The handle of the picked dial, in the pane where it was last used if it has several. */
function pickedGrip(state: LessonState, grips: readonly Grip[]): Grip | undefined {
  const { picked = '', grip } = state;
  const name = isAnswerPicked(state) && grip ? grip.name : picked;
  const own = grips.filter(({ handle }) => name in handle.dials);
  return own.find(({ pane }) => pane === grip?.pane) ?? own[0] ?? grips[0];
}

/** In columns. */
const REACH = 4;
/** After a longer pause, the pointer has most likely let go. */
const HOLD_SECONDS = 0.5;

function gripNear(grips: readonly Grip[], cell: Cell): Grip | undefined {
  const [nearest] = grips.toSorted((a, b) => distance(placeOf(a), cell) - distance(placeOf(b), cell));
  return nearest && distance(placeOf(nearest), cell) <= REACH ? nearest : undefined;
}

/** A click on a handle picks it. Elsewhere in a picture, it brings the picked one there. */
export function clickPicture(state: LessonState, { column, row }: Cell): LessonState {
  const cell = { column, row };
  const grips = gripsOf(state).filter(({ isInPane }) => isInPane(cell));
  const [near, picked] = [gripNear(grips, cell), pickedGrip(state, grips)];
  if (!near || near === picked) return picked ? moveTo(state, picked, cell) : state;
  return { ...holding(state, near.handle.dials), grip: { name: near.name, pane: near.pane, ...cell, at: -Infinity } };
}

/** A drag takes the handle that it starts on. Elsewhere it turns the view or, if that is fixed, brings the picked one. */
export function grab(state: LessonState, { from }: Drag): LessonState {
  if (!from) return state;
  const grips = gripsOf(state);
  const inPane = grips.filter(({ isInPane }) => isInPane(from));
  const grip = gripNear(grips, from) ?? (stepOf(state).camera === 'fixed' ? pickedGrip(state, inPane) : undefined);
  if (!grip) return { ...state, isTurning: true };
  const { name, pane, handle } = grip;
  return { ...holding(state, handle.dials), isTurning: false, grip: { name, pane, ...from, at: state.viewer.now } };
}

/** Moves the picked handle by some cells. Undefined if there is none to move. */
export function dragHandle(state: LessonState, { columns, rows }: Drag): LessonState | undefined {
  const grip = state.isTurning ? undefined : pickedGrip(state, gripsOf(state));
  if (!grip) return undefined;
  const last = state.grip;
  const isHeld = last?.name === grip.name && state.viewer.now - last.at < HOLD_SECONDS;
  const [column, row] = isHeld ? [last.column, last.row] : placeOf(grip);
  return moveTo(state, grip, { column: column + columns, row: row + rows });
}
