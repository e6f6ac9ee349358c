// The tree of links, and the joints between them.

import { InputError } from '../../base/errors.ts';
import { toDegrees } from '../../math/scalar.ts';
import { length, normalize } from '../../math/vector.ts';
import { hasValue, isPosable, JOINT_TYPES, type RobotJoint } from '../../scene/joints.ts';
import { MAX_DEPTH } from '../limits.ts';
import type { Tally } from '../tally.ts';
import type { UrdfElement } from './elements.ts';

export interface RobotLink {
  readonly name: string;
  readonly element: UrdfElement;
  readonly children: RobotLink[];
  /** To its parent. */
  joint?: RobotJoint;
}

export const someNames = (names: readonly string[]): string =>
  names.slice(0, 3).join(', ') + (names.length > 3 ? ', …' : '');

function byName(elements: readonly UrdfElement[]): Map<string, UrdfElement> {
  const named = new Map<string, UrdfElement>();
  for (const element of elements) {
    const name = element.required('name');
    if (named.has(name)) element.fail(`two ${element.tag}s are named ${name}`);
    named.set(name, element);
  }
  return named;
}

/** From the file's radians or meters to the joint's degrees or meters. */
const unitOf = (joint: UrdfElement): number => (joint.text('type') === 'prismatic' ? 1 : toDegrees(1));

function readLimits(joint: UrdfElement): RobotJoint['limits'] {
  const limit = joint.first('limit');
  if (!limit || !['revolute', 'prismatic'].includes(joint.text('type'))) return undefined;
  const [lower, upper] = ['lower', 'upper'].map((end) => (limit.number(end) ?? 0) * unitOf(joint));
  // Bullet's files say "no limits" by crossing them.
  return lower <= upper && Number.isFinite(upper - lower) ? [lower, upper] : undefined;
}

function readMimic(joint: UrdfElement, joints: Map<string, UrdfElement>, tally: Tally): RobotJoint['mimic'] {
  const mimic = joint.first('mimic');
  if (!mimic) return undefined;
  const name = mimic.required('joint');
  const leader = joints.get(name);
  if (!leader) return void tally.add('ignored the <mimic> of {joint} whose leader does not exist');
  const multiplier = (mimic.number('multiplier') ?? 1) * (unitOf(joint) / unitOf(leader));
  return { joint: name, multiplier, offset: (mimic.number('offset') ?? 0) * unitOf(joint) };
}

function readJoint(name: string, element: UrdfElement, joints: Map<string, UrdfElement>, tally: Tally): RobotJoint {
  const type =
    JOINT_TYPES.find((known) => known === element.required('type')) ??
    element.fail(`joint ${name} has the unknown type ${element.text('type')}`);
  const joint: RobotJoint = { name, type, origin: element.origin(), axis: [1, 0, 0], value: 0 };
  if (!hasValue(joint)) return joint;
  const axis = element.first('axis')?.vector('xyz') ?? joint.axis;
  if (length(axis) > 0)
    return { ...joint, axis: normalize(axis), limits: readLimits(element), mimic: readMimic(element, joints, tally) };
  tally.add('fixed {joint} whose axis is 0 0 0');
  return { ...joint, type: 'fixed' };
}

function checkMimics(joints: readonly RobotJoint[]): void {
  const leaders = new Map(joints.map(({ name, mimic }) => [name, mimic?.joint]));
  for (const { name } of joints) {
    for (let leader = leaders.get(name), steps = 0; leader !== undefined; leader = leaders.get(leader)) {
      if (leader === name) throw new InputError(`a cycle of mimic joints: ${name} follows itself`);
      if (++steps > MAX_DEPTH) throw new InputError(`the mimic joints that ${name} follows never end, or are too many`);
    }
  }
}

function rootOf(links: readonly RobotLink[]): RobotLink {
  const roots = links.filter(({ joint }) => !joint);
  if (roots.length > 1) {
    const names = someNames(roots.map(({ name }) => name));
    throw new InputError(`a robot has one root link, but ${roots.length} are the child of no joint: ${names}`);
  }
  const reached = new Set(roots);
  for (const link of reached) for (const child of link.children) reached.add(child);
  const lost = links.find((link) => !reached.has(link));
  if (lost) throw new InputError(`a cycle of joints: link ${lost.name} does not hang from a root link`);
  return roots[0];
}

/** All links, and the one that the others hang from. */
export function readKinematics(robot: UrdfElement, tally: Tally): { root: RobotLink; links: RobotLink[] } {
  const links = new Map<string, RobotLink>();
  for (const [name, element] of byName(robot.all('link'))) links.set(name, { name, element, children: [] });
  if (links.size === 0) throw new InputError('no geometry: the robot has no links');
  const elements = byName(robot.all('joint'));
  const joints = [...elements].map(([name, element]) => {
    const [parent, child] = ['parent', 'child'].map((role) => {
      const link = element.first(role)?.required('link') ?? element.fail(`joint ${name} has no ${role}`);
      return links.get(link) ?? element.fail(`the ${role} of joint ${name} is ${link}, and there is no such link`);
    });
    if (child.joint) element.fail(`link ${child.name} is the child of two joints, ${child.joint.name} and ${name}`);
    parent.children.push(child);
    child.joint = readJoint(name, element, elements, tally);
    return child.joint;
  });
  checkMimics(joints);
  const strained = joints.filter((joint) => isPosable(joint) && joint.limits && joint.limits[0] * joint.limits[1] > 0);
  const names = someNames(strained.map(({ name }) => name));
  tally.add(`the default of 0 is outside the limits of {joint}: ${names}`, strained.length);
  return { root: rootOf([...links.values()]), links: [...links.values()] };
}
