import { clamp } from '../math/scalar.ts';
import { turnAboutUp } from '../scene/orientation.ts';
import { poseProblem } from '../settings/joint-kinds.ts';
import { cycle, type Direction } from '../settings/kinds.ts';
import { type Choices, choiceProblem, movingClip } from '../settings/options.ts';
import type { Click } from '../terminal/keys.ts';
import { drag, dragPan } from './controls/camera.ts';
import { isCutShort, keepMoving, pressMotion, released } from './controls/hold.ts';
import { type Action, bothWays, KEYS } from './controls/keys.ts';
import { zooming } from './controls/motions.ts';
import { ROWS, resetFields } from './controls/rows.ts';
import { eased, STEP_SECONDS, withAxes } from './easing.ts';
import { afterLoad, withReference, withSources } from './files/follow.ts';
import { arrived, playOn, wantedIndex, withEnvelope } from './files/playback.ts';
import { commandOf, optionsOf } from './in-effect.ts';
import { showsCursor } from './overlays/cursor.ts';
import { lastHelpRow } from './overlays/help.ts';
import { unposedScene, withPose } from './pose.ts';
import { isAnimating, type Loading, referenceScene, type ViewerEvent, type ViewerState } from './state.ts';

const BINDINGS = Object.values(KEYS).flat();
const ACTIONS = new Map(BINDINGS.flatMap(({ actions }) => Object.entries(actions)));
const MOTIONS = new Map(BINDINGS.flatMap(({ motions = {} }) => Object.entries(motions)));

const movePanel = (state: ViewerState, direction: Direction): ViewerState => ({
  ...state,
  panelRow: cycle([...ROWS.keys()], state.panelRow, direction),
});

const scrollHelp = (state: ViewerState, direction: Direction): ViewerState => ({
  ...state,
  helpRow: clamp(state.helpRow + direction, 0, lastHelpRow(state)),
});

const resetRow: Action = (state) => resetFields(state, ROWS[state.panelRow].fields);

/** An open overlay takes these keys, and leaves the rest to the viewer. */
const OVERLAY_ACTIONS: Partial<Record<NonNullable<ViewerState['overlay']>, Map<string, Action>>> = {
  help: new Map(bothWays(['UP DOWN', 'k j'], scrollHelp)),
  panel: new Map([
    ...bothWays(['UP DOWN', 'k j'], movePanel),
    ...bothWays(['LEFT RIGHT', 'h l'], (state, direction) => ROWS[state.panelRow].turn(state, direction)),
    ['ENTER', (state) => ROWS[state.panelRow].turn(state, 1)],
    ['BACKSPACE', resetRow],
    ['DELETE', resetRow],
  ]),
};

/** Without what the last key left on screen, or waiting. */
const afresh = (state: ViewerState): ViewerState => ({
  ...state,
  notice: undefined,
  pivot: undefined,
  waitingFlight: undefined,
});

function press(state: ViewerState, key: string): ViewerState {
  const { overlay, inspector } = state;
  const lists = { parts: inspector?.PART_ACTIONS, joints: inspector?.JOINT_ACTIONS };
  const overlayActions = overlay && { ...OVERLAY_ACTIONS, ...lists }[overlay];
  const cursorActions = showsCursor(state) ? inspector?.CURSOR_ACTIONS : undefined;
  const own = overlayActions?.get(key) ?? cursorActions?.get(key);
  const motion = own ? undefined : MOTIONS.get(key);
  if (motion) return eased(state, pressMotion(afresh(state), motion), STEP_SECONDS);
  const action = own ?? ACTIONS.get(key);
  return action ? eased(state, withReference(action(afresh(released(state))))) : state;
}

/** The help and the command lie over the picture, and a click there is more likely meant to select a word. */
function click(state: ViewerState, event: Click): ViewerState {
  const { inspector, overlay } = state;
  if (overlay === 'help' || overlay === 'command') return state;
  if (!inspector) return { ...state, waitingEvents: [event] };
  if (!event.isDouble) return inspector.measureAt(state, { column: event.column, row: event.row });
  return eased(state, inspector.centerOn(inspector.takeClickBack(state), event));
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
      return resumeFlight(playOn(followRun(tick(state, event.now), state.now)));
    case 'key':
      return press(state, event.name);
    case 'click':
      return click(released(state), event);
    case 'drag':
      if (event.isSecondary) return dragPan(released(state), event.columns, event.rows);
      return withAxes(drag({ ...released(state), pivot: undefined }, event.columns, event.rows));
    case 'wheel':
      return eased(state, zooming(Math.sign(event.steps)).move(released(state), 1));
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
