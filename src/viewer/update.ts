import { clamp } from '../math/scalar.ts';
import { turnAboutUp } from '../scene/orientation.ts';
import { poseProblem } from '../settings/joint-kinds.ts';
import type { Direction } from '../settings/kinds.ts';
import { type Choices, choiceProblem, movingClip } from '../settings/options.ts';
import type { Click } from '../terminal/keys.ts';
import { drag, dragPan } from './controls/camera.ts';
import { isCutShort, keepMoving, pressMotion, released } from './controls/hold.ts';
import { type Action, bothWays, KEYS } from './controls/keys.ts';
import { zooming } from './controls/motions.ts';
import { eased, STEP_SECONDS, withAxes } from './easing.ts';
import { afterLoad, withReference, withSources } from './files/follow.ts';
import { arrived, playOn, wantedIndex, withEnvelope } from './files/playback.ts';
import { commandOf, optionsOf } from './in-effect.ts';
import { preview } from './lists/file-list.ts';
import { clickList, listAction, moveSelection, pasteInto } from './lists/list.ts';
import { openList } from './lists/open-list.ts';
import { showsCursor } from './overlays/cursor.ts';
import { lastHelpRow } from './overlays/help.ts';
import { unposedScene, withPose } from './pose.ts';
import {
  isAnimating,
  type Loading,
  referenceScene,
  toggleOverlay,
  type ViewerEvent,
  type ViewerState,
} from './state.ts';

const BINDINGS = Object.values(KEYS).flat();
const ACTIONS = new Map(BINDINGS.flatMap(({ actions }) => Object.entries(actions)));
const MOTIONS = new Map(BINDINGS.flatMap(({ motions = {} }) => Object.entries(motions)));

const scrollHelp = (state: ViewerState, direction: Direction): ViewerState => ({
  ...state,
  helpRow: clamp(state.helpRow + direction, 0, lastHelpRow(state)),
});

const HELP_ACTIONS = new Map(bothWays(['UP DOWN', 'k j'], scrollHelp));

/** An open overlay, or the measuring cursor, takes some keys, and leaves the rest to the viewer. */
function ownAction(state: ViewerState, key: string): Action | undefined {
  const list = openList(state);
  if (list) return listAction(state, list, key);
  if (state.overlay === 'help') return HELP_ACTIONS.get(key);
  return showsCursor(state) ? state.inspector?.CURSOR_ACTIONS.get(key) : undefined;
}

/** Without what the last key left on screen, or waiting. */
const afresh = (state: ViewerState): ViewerState => ({
  ...state,
  notice: undefined,
  pivot: undefined,
  waitingFlight: undefined,
  isFirstScreen: false,
});

/** It closes what is open, but is too unsure a key to quit on. */
function pressDoubtfulEscape(state: ViewerState): ViewerState {
  const pressed = press(state, 'ESCAPE');
  return pressed.hasQuit ? state : pressed;
}

/** Only a list takes text. */
function paste(state: ViewerState, text: string): ViewerState {
  const list = openList(state);
  return list ? withReference(pasteInto(afresh(state), list, text)) : state;
}

function press(state: ViewerState, key: string): ViewerState {
  if (key === 'ESCAPE_OR_ALT') return pressDoubtfulEscape(state);
  const own = ownAction(state, key);
  const motion = own ? undefined : MOTIONS.get(key);
  if (motion) return eased(state, pressMotion(afresh(state), motion), STEP_SECONDS);
  const action = own ?? ACTIONS.get(key);
  return action ? eased(state, withReference(action(afresh(released(state))))) : state;
}

/** The help and the command lie over the picture, and a click there is more likely meant to select a word. */
function click(state: ViewerState, event: Click): ViewerState {
  const { inspector, overlay } = state;
  if (overlay === 'help' || overlay === 'command') return state;
  const list = openList(state);
  const clicked = list && clickList(state, list, event);
  if (clicked) return eased(state, withReference(clicked));
  if (overlay === 'search') return toggleOverlay(state, undefined);
  if (!inspector) return { ...state, waitingEvents: [event] };
  if (!event.isDouble) return inspector.measureAt(state, { column: event.column, row: event.row });
  return eased(state, inspector.centerOn(inspector.takeClickBack(state), event));
}

/** The wheel goes through a list that has a filter, as that is long, and scrolls the help. Otherwise it zooms. */
function wheel(state: ViewerState, direction: Direction): ViewerState {
  const list = openList(state);
  const down = direction > 0 ? -1 : 1;
  if (list?.filterAdvice) return moveSelection(state, list, down);
  if (state.overlay === 'help' && lastHelpRow(state) > 0) return scrollHelp(state, down);
  return eased(state, zooming(direction).move(state, 1));
}

/** Motion follows the clock, so that a slow link shows fewer frames of it and not a slower spin. */
function tick(state: ViewerState, now: number): ViewerState {
  if (!isAnimating(state)) return { ...state, now };
  const elapsed = now - state.now;
  const view = optionsOf(state);
  const { spin } = view;
  const clip = !state.playback && movingClip(referenceScene(state), view);
  // A spread of a spread has a new shape each time, and V8 then looks up every field of the state afresh.
  const choices: { -readonly [Field in keyof Choices]: Choices[Field] } = Object.assign({}, state.choices);
  if (spin !== 0) {
    choices.rotate = turnAboutUp(view, spin * elapsed);
    if (choices.turn !== undefined) delete choices.turn;
  }
  if (clip) choices.time = ((view.time ?? 0) + elapsed) % clip.duration;
  return Object.assign({}, state, { now, choices });
}

/** `since` is the time of the last tick. */
function followRun(state: ViewerState, since: number): ViewerState {
  return isCutShort(state) ? eased(state, released(state), STEP_SECONDS) : keepMoving(state, since);
}

function resumeFlight(state: ViewerState): ViewerState {
  const { waitingFlight, inspector } = state;
  return waitingFlight && inspector ? eased(state, inspector.flyToSite(state, waitingFlight)) : state;
}

/** A new model takes the status line back, to show its counts. */
function noticeFor(file: Loading, state: ViewerState): string | undefined {
  const isNew = file.status === 'shown' && file.scene !== unposedScene(state.file);
  return isNew
    ? (choiceProblem(file.scene, state.choices) ?? poseProblem(file.scene, state.choices.joint))
    : state.notice;
}

function withFile(state: ViewerState, file: Loading, path: string | undefined): ViewerState {
  if (!state.playback) return { ...state, file: afterLoad(state, state.file, file), notice: noticeFor(file, state) };
  const isAwaited = path === state.sources[wantedIndex(state)].path;
  if (!isAwaited || (file.status === 'loading' && state.file.status !== 'loading')) return state;
  return arrived({ ...state, file: afterLoad(state, state.file, file), notice: noticeFor(file, state) });
}

function respond(state: ViewerState, event: ViewerEvent): ViewerState {
  if (state.waitingEvents && (event.type === 'key' || event.type === 'click'))
    return { ...state, waitingEvents: [...state.waitingEvents, event] };
  switch (event.type) {
    case 'tick':
      return resumeFlight(preview(playOn(followRun(tick(state, event.now), state.now))));
    case 'key':
      return event.text === undefined ? press(state, event.name) : paste(state, event.text);
    case 'click':
      return click(released(state), event);
    case 'drag':
      if (event.isSecondary) return dragPan(released(state), event.columns, event.rows);
      return withAxes(drag({ ...released(state), pivot: undefined }, event.columns, event.rows));
    case 'wheel':
      return wheel(released(state), event.steps > 0 ? 1 : -1);
    case 'screen':
      return { ...state, screen: event.screen };
    case 'file':
      return withFile(state, event.file, event.path);
    case 'envelope':
      return withEnvelope(state, event.envelope, event.isSurveyed);
    case 'reference': {
      const { reference } = state;
      return { ...state, reference: reference && { ...reference, file: afterLoad(state, reference.file, event.file) } };
    }
    case 'sources':
      return withSources(state, event.sources, event.newest);
    case 'inspector':
      return (state.waitingEvents ?? []).reduce<ViewerState>((last, each) => withPose(respond(last, each)), {
        ...state,
        inspector: event.inspector,
        waitingEvents: undefined,
      });
  }
}

export function update(state: ViewerState, event: ViewerEvent): ViewerState {
  const changed = withPose(respond(state, event));
  const next = changed.measuring && changed.inspector ? changed.inspector.followMeasuring(state, changed) : changed;
  return next !== state && next.overlay === 'command' ? { ...next, command: commandOf(next) } : next;
}
