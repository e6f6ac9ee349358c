// The viewer's list of parts, which sets --hide, --only, --paint and --parts.

import { cachedLast } from '../../base/cached.ts';
import { finish } from '../../base/steps.ts';
import type { Rgb } from '../../image/color.ts';
import { clamp } from '../../math/scalar.ts';
import { withBodiesAsParts } from '../../picture/inspect/body-parts.ts';
import { chosenParts, looksOf, NAME_SPAN, partLine } from '../../picture/inspect/looks.ts';
import { INVERSE } from '../../present/text-layout.ts';
import { partsOf } from '../../scene/parts.ts';
import type { Scene } from '../../scene/scene.ts';
import type { PartChoice } from '../../settings/inspection.ts';
import type { Direction } from '../../settings/kinds.ts';
import type { Choices } from '../../settings/options.ts';
import { color, colorName, nextColor } from '../../settings/picture-kinds.ts';
import { type Action, bothWays } from '../controls/keys.ts';
import { foldedText, matching, wordsOf } from '../lists/filter.ts';
import type { Prompt, RowList } from '../lists/list.ts';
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
function select(state: ViewerState, partRow: number): ViewerState {
  const moved = { ...state, partRow };
  return placesOf(state, state.choices.only).join() === String(selectedIn(state))
    ? change(moved, { only: choiceOf([moved.partRow]) })
    : moved;
}

function repaint(state: ViewerState, direction: Direction): ViewerState {
  const selected = selectedIn(state);
  const old = state.choices.paint?.findLast(({ parts }) => placesOf(state, [parts]).includes(selected));
  return painted(state, nextColor(PAINTS, old ? colorName(old.color) : 'own', direction));
}

function painted(state: ViewerState, color: Rgb | undefined): ViewerState {
  const selected = selectedIn(state);
  const { paint = [] } = state.choices;
  const others = paint.flatMap(({ parts, color }) => {
    const places = placesOf(state, [parts]);
    return (choiceOf(places.filter((place) => place !== selected)) ?? []).map((parts) => ({ parts, color }));
  });
  const all = color ? [...others, { parts: String(selected + 1), color }] : others;
  return change(state, { paint: all.length > 0 ? all : undefined });
}

const showAll: Action = (state) => change(state, { paint: undefined, hide: undefined, only: undefined, parts: false });

const PART_ACTIONS = new Map<string, Action>([
  ...bothWays(['LEFT RIGHT', 'h l'], repaint),
  [' ', toggleHidden],
  ['ENTER', toggleAlone],
  ['a', (state) => change(state, { parts: !state.choices.parts })],
  ['BACKSPACE', showAll],
  ['DELETE', showAll],
]);

const PAINT = color('own');

/** A number or a name goes to that part, and a color paints the selected one. */
const PROMPT: Prompt = {
  name: 'part or color',
  expected: "a part's number or name to go to it, or a color to paint this one",
  firstCharacters: '123456789',
  enter(state, text) {
    const parts = partsIn(state).map(({ name }, index) => ({ name: foldedText(name), index }));
    if (/^\d+$/.test(text)) return parts[Number(text) - 1] && select(state, Number(text) - 1);
    const paint = PAINT.parse(text);
    const named = parts.find(({ name }) => name === foldedText(text));
    if (paint !== null && !named) return painted(state, paint);
    const part = named ?? matching(parts, wordsOf(text)).at(0);
    return part && select(state, part.index);
  },
};

const looksFor = cachedLast((scene: Scene, choices: Choices) => looksOf(scene, choices).looks);

export const PART_LIST: RowList = {
  count: (state) => partsIn(state).length,
  selected: selectedIn,
  select,
  line(state, index, width, glyphs) {
    const scene = sceneIn(state);
    const line = partLine(scene, looksFor(scene, state.choices), index, width, glyphs);
    return index === selectedIn(state) ? line.with(NAME_SPAN, [line[NAME_SPAN][0], INVERSE]) : line;
  },
  title: (state) => `Part ${Math.min(selectedIn(state) + 1, partsIn(state).length)} of ${partsIn(state).length}`,
  footer: () => '= types, Bksp resets',
  help: () => 'space hides, Enter shows alone, left and right color, a colors all',
  actions: PART_ACTIONS,
  click: toggleHidden,
  promptOf: (state) => (partsIn(state).length > 0 ? PROMPT : undefined),
};
