// The viewer's list of a robot's joints, which sets --joint.
import { clamp, roundStep } from '../../math/scalar.ts';
import { DIM, INVERSE, padded } from '../../present/text-layout.ts';
import { hasValue, type JointValue, jointsOf, type RobotJoint } from '../../scene/joints.ts';
import { withReach } from '../../scene/reach.ts';
import type { Scene } from '../../scene/scene.ts';
import {
  acceptedValues,
  jointUnit,
  limitsText,
  poseProblem,
  shortJointValue,
  whyNotPosable,
} from '../../settings/joint-kinds.ts';
import { by, type Direction, parseNumbers } from '../../settings/kinds.ts';
import { type Action, bothWays } from '../controls/keys.ts';
import { NUMBER_STARTS, type Prompt, type RowList, stepClicked, stepperOf } from '../lists/list.ts';
import { isRobot, unposedScene } from '../pose.ts';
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

const resetJoint: Action = (state) =>
  setSelected(state, (joint) => state.given.joint?.findLast(({ name }) => name === joint.name)?.value);

const JOINT_ACTIONS = new Map<string, Action>([
  ...bothWays(['LEFT RIGHT', 'h l'], stepping(1)),
  ...bothWays(['SHIFT_LEFT SHIFT_RIGHT', 'H L'], stepping(FINE_STEPS)),
  ...bothWays(['HOME END'], toLimit),
  ['ENTER', (state) => beginValue(state)],
  ['BACKSPACE', resetJoint],
  ['DELETE', (state) => change(state, { joint: undefined })],
]);

/** What the camera fits while the list is open. Two models in one picture have a frame of their own. */
export function jointFraming({ file, reference }: ViewerState): Scene | undefined {
  const scene = unposedScene(file);
  return scene && !reference && isRobot(scene) ? withReach(scene) : undefined;
}

const rangeOf = (joint: RobotJoint): string =>
  joint.limits ? limitsText(joint, joint.limits) : `${jointUnit(joint)}, without limits`;

function promptOf(state: ViewerState): Prompt | undefined {
  const joint = jointsIn(state).at(selectedIn(state));
  if (!joint || whyNotPosable(joint)) return undefined;
  const { name } = joint;
  const enter: Prompt['enter'] = (state, text) => {
    const [value] = parseNumbers(text, 1) ?? [];
    const isRefused = value === undefined || poseProblem(currentScene(state), [{ name, value }]);
    return isRefused ? undefined : setSelected(state, () => value);
  };
  return { name, expected: rangeOf(joint), firstCharacters: NUMBER_STARTS, enter };
}

const beginValue: Action = (state) => (promptOf(state) ? { ...state, typed: '' } : state);

export const JOINT_LIST: RowList = {
  count: (state) => jointsIn(state).length,
  selected: selectedIn,
  select: (state, jointRow) => ({ ...state, jointRow }),
  line(state, index, width, glyphs) {
    const joint = jointsIn(state)[index];
    const isSelected = index === selectedIn(state);
    const unit = joint.type === 'prismatic' ? ' m' : state.screen.capabilities.unicode ? '°' : '';
    const value = ` ${shortJointValue(joint.value)}${unit}${isSelected ? stepperOf(glyphs) : ''}`;
    return [[padded(joint.name, width - value.length, glyphs) + value, isSelected ? INVERSE : joint.mimic && DIM]];
  },
  title: (state) => `Joint ${Math.min(selectedIn(state) + 1, jointsIn(state).length)} of ${jointsIn(state).length}`,
  footer: () => 'type a value, Bksp resets',
  // The status line has room for a long name.
  help(state) {
    const joint = jointsIn(state).at(selectedIn(state));
    return joint && (whyNotPosable(joint) ?? `${joint.name}: ${rangeOf(joint)}; Shift: fine, Delete zeroes all`);
  },
  actions: JOINT_ACTIONS,
  click(state, fromEnd) {
    const direction = stepClicked(fromEnd);
    return direction ? stepping(1)(state, direction) : beginValue(state);
  },
  promptOf,
};
