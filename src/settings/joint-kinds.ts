// `--joint`, and which of its values a robot takes.
import { printable } from '../base/printable.ts';
import { hasValue, isPosable, type JointValue, jointsOf, type RobotJoint } from '../scene/joints.ts';
import type { Scene } from '../scene/scene.ts';
import { parseNumbers, type ValueKind } from './kinds.ts';

export const JOINT_VALUE: ValueKind<JointValue> = {
  placeholder: 'NAME=VALUE',
  expected: 'a joint and its degrees or meters, such as elbow=45',
  parse(text) {
    const [, name, number = ''] = /^\s*(\S.*?)\s*=([^=]+)$/.exec(text) ?? [];
    const [value] = parseNumbers(number, 1) ?? [];
    return value === undefined ? null : { name, value };
  },
  format: ({ name, value }) => `${name}=${value}`,
  dials: [],
};

/** Files round their radians, as in 1.5707 for a right angle. A value may pass a limit by this share of it. */
const LIMIT_TOLERANCE = 1e-4;

/** A value or limit as it is shown, which is still within the tolerance. */
export const shortJointValue = (value: number): number => Number(value.toPrecision(5)) + 0;

export const jointUnit = ({ type }: Pick<RobotJoint, 'type'>): string => (type === 'prismatic' ? 'm' : 'degrees');

/** Such as `-90 to 90 degrees`. */
export const limitsText = (joint: Pick<RobotJoint, 'type'>, [lower, upper]: readonly number[]): string =>
  `${shortJointValue(lower)} to ${shortJointValue(upper)} ${jointUnit(joint)}`;

/** Why a joint takes no value, if it takes none. */
export function whyNotPosable(joint: RobotJoint): string | undefined {
  if (joint.mimic) return `joint ${joint.name} mimics ${joint.mimic.joint}, and moves only with it`;
  if (hasValue(joint)) return undefined;
  return `joint ${joint.name} is ${joint.type}, and ${joint.type === 'fixed' ? 'does not move' : 'has no single value to set'}`;
}

function whyNotAt(joint: RobotJoint, value: number): string | undefined {
  const { name, limits } = joint;
  if (!limits) return undefined;
  const excess = (limit: number, side: number): number => side * (value - limit) - LIMIT_TOLERANCE * Math.abs(limit);
  const isPast = excess(limits[0], -1) > 0 || excess(limits[1], 1) > 0;
  return isPast ? `joint ${name} goes from ${limitsText(joint, limits)}, and not to ${value}` : undefined;
}

/** Two robots in one scene may have joints of the same name, which move together. */
function problemWith(joints: readonly RobotJoint[], { name, value }: JointValue): string | undefined {
  const named = joints.filter((joint) => joint.name === name);
  if (named.length > 0) return named.map((joint) => whyNotPosable(joint) ?? whyNotAt(joint, value)).find(Boolean);
  const known = [...new Set(joints.filter(isPosable).map((joint) => joint.name))];
  return `no joint '${printable(name)}': the model has ${known.join(', ') || 'none that move'}`;
}

/** Why the scene cannot take this pose, if it cannot. */
export const poseProblem = (scene: Scene, values: readonly JointValue[] = []): string | undefined =>
  values.map((value) => problemWith(jointsOf(scene), value)).find(Boolean);

/** The values that the scene can take. */
export const acceptedValues = (scene: Scene, values: readonly JointValue[] = []): JointValue[] =>
  values.filter((value) => !problemWith(jointsOf(scene), value));
