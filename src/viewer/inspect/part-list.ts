// The viewer's list of parts, which sets --hide, --only, --paint and --parts.
import { finish } from '../../base/steps.ts';
import { clamp } from '../../math/scalar.ts';
import { withBodiesAsParts } from '../../picture/inspect/body-parts.ts';
import { chosenParts, looksOf, NAME_SPAN, partLine } from '../../picture/inspect/looks.ts';
import type { Label } from '../../present/label.ts';
import { BORDER, glyphsFor, INVERSE, type Line, placeBox } from '../../present/text-layout.ts';
import { partsOf } from '../../scene/parts.ts';
import type { PartChoice } from '../../settings/inspection.ts';
import { cycle, type Direction } from '../../settings/kinds.ts';
import { colorName, nextColor } from '../../settings/picture-kinds.ts';
import { type Action, bothWays } from '../controls/keys.ts';
import { freeRows, PANEL_COLUMNS } from '../room.ts';
import { change, currentScene, type ViewerState } from '../state.ts';

const PAINTS = ['own', 'red', 'orange', 'gold', 'seagreen', 'deepskyblue', 'blue', 'magenta', 'white', 'gray'];

const sceneIn = (state: ViewerState) => finish(withBodiesAsParts(currentScene(state)));
const partsIn = (state: ViewerState) => partsOf(sceneIn(state));
/** A file that is watched may lose parts. */
const selectedIn = (state: ViewerState): number => clamp(state.partRow, 0, Math.max(0, partsIn(state).length - 1));

const placesOf = (state: ViewerState, choices: readonly PartChoice[] = []): number[] =>
  choices.flatMap((choice) => chosenParts(partsIn(state), choice));

const choiceOf = (places: readonly number[]): PartChoice[] | undefined =>
  places.length > 0
    ? [
        [...new Set(places)]
          .sort((a, b) => a - b)
          .map((place) => place + 1)
          .join(','),
      ]
    : undefined;

const toggled = (places: readonly number[], place: number): number[] =>
  places.includes(place) ? places.filter((other) => other !== place) : [...places, place];

/** While some parts are alone, others join them or leave. */
function toggleHidden(state: ViewerState): ViewerState {
  const field = state.choices.only ? 'only' : 'hide';
  return change(state, { [field]: choiceOf(toggled(placesOf(state, state.choices[field]), selectedIn(state))) });
}

function toggleAlone(state: ViewerState): ViewerState {
  const selected = selectedIn(state);
  const wasAlone = placesOf(state, state.choices.only).join() === String(selected);
  const hide = choiceOf(placesOf(state, state.choices.hide).filter((place) => place !== selected));
  return change(state, { only: wasAlone ? undefined : choiceOf([selected]), hide });
}

/** A part that is alone gives way to the next, so that they can be looked through. */
function move(state: ViewerState, direction: Direction): ViewerState {
  const moved = { ...state, partRow: cycle([...partsIn(state).keys()], selectedIn(state), direction) ?? 0 };
  return placesOf(state, state.choices.only).join() === String(selectedIn(state))
    ? change(moved, { only: choiceOf([moved.partRow]) })
    : moved;
}

function repaint(state: ViewerState, direction: Direction): ViewerState {
  const selected = selectedIn(state);
  const { paint = [] } = state.choices;
  const old = paint.findLast(({ parts }) => placesOf(state, [parts]).includes(selected));
  const color = nextColor(PAINTS, old ? colorName(old.color) : 'own', direction);
  const others = paint.flatMap(({ parts, color }) => {
    const places = placesOf(state, [parts]);
    return (choiceOf(places.filter((place) => place !== selected)) ?? []).map((parts) => ({ parts, color }));
  });
  const all = color ? [...others, { parts: String(selected + 1), color }] : others;
  return change(state, { paint: all.length > 0 ? all : undefined });
}

const showAll: Action = (state) => change(state, { paint: undefined, hide: undefined, only: undefined, parts: false });

export const PART_ACTIONS = new Map<string, Action>([
  ...bothWays(['UP DOWN', 'k j'], move),
  ...bothWays(['LEFT RIGHT', 'h l'], repaint),
  [' ', toggleHidden],
  ['ENTER', toggleAlone],
  ['a', (state) => change(state, { parts: !state.choices.parts })],
  ['BACKSPACE', showAll],
  ['DELETE', showAll],
]);

export function partListLabels(state: ViewerState): Label[] {
  const { columns, capabilities } = state.screen;
  const glyphs = glyphsFor(capabilities);
  const scene = sceneIn(state);
  const { looks } = looksOf(scene, state.choices);
  const selected = selectedIn(state);
  const width = Math.min(PANEL_COLUMNS, columns);
  const count = Math.min(Math.max(1, freeRows(state) - BORDER.rows), looks.length);
  const first = clamp(selected - (count >> 1), 0, looks.length - count);
  const lines = Array.from({ length: count }, (_, i): Line => {
    const line = partLine(scene, looks, first + i, width - BORDER.columns, glyphs);
    return first + i === selected ? line.with(NAME_SPAN, [line[NAME_SPAN][0], INVERSE]) : line;
  });
  const title = `Part ${Math.min(selected + 1, looks.length)} of ${looks.length}`;
  return placeBox({ column: columns - width, row: 0, width, title, footer: 'Bksp resets, Esc closes', lines }, glyphs);
}
