// The viewer's list of a robot's joints, which sets --joint.
import { clamp, roundStep } from '../../math/scalar.ts';
import { type Label, textWidth } from '../../present/label.ts';
import { BORDER, DIM, glyphsFor, INVERSE, type Line, placeBox, shortened } from '../../present/text-layout.ts';
import { hasValue, type JointValue, jointsOf, type RobotJoint } from '../../scene/joints.ts';
import { withReach } from '../../scene/reach.ts';
import type { Scene } from '../../scene/scene.ts';
import { acceptedValues, jointUnit, limitsText, shortJointValue, whyNotPosable } from '../../settings/joint-kinds.ts';
import { by, cycle, type Direction } from '../../settings/kinds.ts';
import { type Action, bothWays } from '../controls/keys.ts';
import { isRobot, unposedScene } from '../pose.ts';
import { freeRows, PANEL_COLUMNS, panelRows } from '../room.ts';
import { change, currentScene, type ViewerState } from '../state.ts';

const STEP_DEGREES = 5;
/** About this many steps cross a slide. */
const SLIDE_STEPS = 20;
const MOST_STEP_METERS = 0.1;
const FINE_STEPS = 5;

const jointsIn = (state: ViewerState): RobotJoint[] => jointsOf(currentScene(state)).filter(hasValue);
/** A file that is watched may lose joints. */
const selectedIn = (state: ViewerState): number => clamp(state.jointRow, 0, Math.max(0, jointsIn(state).length - 1));

/** Sets the selected joint or, if `valueFor` gives nothing, takes its value back. */
function setSelected(state: ViewerState, valueFor: (joint: RobotJoint) => number | undefined): ViewerState {
  const joint = jointsIn(state).at(selectedIn(state));
  const refusal = joint && whyNotPosable(joint);
  if (!joint || refusal) return { ...state, notice: refusal };
  const value = valueFor(joint);
  const others = acceptedValues(currentScene(state), state.choices.joint).filter(({ name }) => name !== joint.name);
  const values: JointValue[] = value === undefined ? others : [...others, { name: joint.name, value }];
  return change(state, { joint: values.length > 0 ? values : undefined });
}

function stepOf({ type, limits: [lower, upper] = [-Infinity, Infinity] }: RobotJoint): number {
  return type === 'prismatic'
    ? roundStep(Math.min((upper - lower) / SLIDE_STEPS || 1, MOST_STEP_METERS))
    : STEP_DEGREES;
}

/** To the next round value, or to a limit. */
const stepping = (fineness: number) => (state: ViewerState, direction: Direction) =>
  setSelected(state, (joint) => {
    const [lower, upper] = joint.limits ?? [-Infinity, Infinity];
    const step = stepOf(joint) / fineness;
    return shortJointValue(clamp(by(1)(joint.value / step, direction) * step, lower, upper));
  });

const toLimit = (state: ViewerState, direction: Direction): ViewerState =>
  setSelected(state, ({ limits, value }) => (limits ? shortJointValue(limits[direction > 0 ? 1 : 0]) : value));

const move = (state: ViewerState, direction: Direction): ViewerState => ({
  ...state,
  jointRow: cycle([...jointsIn(state).keys()], selectedIn(state), direction) ?? 0,
});

const resetJoint: Action = (state) =>
  setSelected(state, (joint) => state.given.joint?.findLast(({ name }) => name === joint.name)?.value);

export const JOINT_ACTIONS = new Map<string, Action>([
  ...bothWays(['UP DOWN', 'k j'], move),
  ...bothWays(['LEFT RIGHT', 'h l'], stepping(1)),
  ...bothWays(['SHIFT_LEFT SHIFT_RIGHT', 'H L'], stepping(FINE_STEPS)),
  ...bothWays(['HOME END'], toLimit),
  ['BACKSPACE', resetJoint],
  ['DELETE', resetJoint],
  ['0', (state) => change(state, { joint: undefined })],
]);

/** What the camera fits while the list is open. Two models in one picture have a frame of their own. */
export function jointFraming({ file, reference }: ViewerState): Scene | undefined {
  const scene = unposedScene(file);
  return scene && !reference && isRobot(scene) ? withReach(scene) : undefined;
}

/** For the status line, which has room for a long name. */
export function jointHelp(state: ViewerState): string | undefined {
  const joint = jointsIn(state).at(selectedIn(state));
  if (!joint) return undefined;
  const range = joint.limits ? limitsText(joint, joint.limits) : `${jointUnit(joint)}, without limits`;
  return whyNotPosable(joint) ?? `${joint.name}: ${range}; Shift: fine, 0 zeroes all`;
}

export function jointListLabels(state: ViewerState): Label[] {
  const { columns, capabilities } = state.screen;
  const glyphs = glyphsFor(capabilities);
  const joints = jointsIn(state);
  const selected = selectedIn(state);
  const rows = panelRows(state);
  const row = freeRows(state) - rows;
  const width = row > 0 ? columns : Math.min(PANEL_COLUMNS, columns);
  const count = Math.min(Math.max(1, rows - BORDER.rows), joints.length);
  const first = clamp(selected - (count >> 1), 0, joints.length - count);
  const lines = joints.slice(first, first + count).map((joint, i): Line => {
    const unit = joint.type === 'prismatic' ? ' m' : capabilities.unicode ? '°' : '';
    const value = ` ${shortJointValue(joint.value)}${unit}`;
    const room = Math.max(0, width - BORDER.columns - value.length);
    const name = shortened(joint.name, room, glyphs);
    const text = name + ' '.repeat(Math.max(0, room - textWidth(name))) + value;
    return [[text, first + i === selected ? INVERSE : joint.mimic && DIM]];
  });
  const [left, , , right] = glyphs.arrows;
  const title = `Joint ${Math.min(selected + 1, joints.length)} of ${joints.length}`;
  return placeBox(
    { column: columns - width, row, width, title, footer: `${left}${right} move, Bksp resets`, lines },
    glyphs,
  );
}
