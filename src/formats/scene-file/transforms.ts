import { DEFAULT_POSE } from '../../scene/keyframes.ts';
import type { SceneNode } from '../../scene/scene.ts';
import { matrixOfSteps, type TransformStep } from '../../scene/transform.ts';
import { STEP_ADVICE } from './advice.ts';
import type { Field } from './field.ts';
import type { Timeline } from './timeline.ts';

const SHEARS = ['xy', 'xz', 'yx', 'yz', 'zx', 'zy'] as const;

function readShear(field: Field): number[] {
  const amounts = field.fields('a shear such as {xy: 0.5}', SHEARS);
  return SHEARS.map((axes) => amounts[axes]?.number() ?? 0);
}

function readMatrix(field: Field): number[] {
  const what = 'three or four rows of four numbers';
  const rows = field.items(what);
  if (rows.length !== 3 && rows.length !== 4) field.expected(what);
  if (rows[3] && rows[3].numbers(4).join() !== '0,0,0,1') {
    rows[3].fail('the last row must be [0, 0, 0, 1]; a translation goes in the last column');
  }
  return rows.slice(0, 3).flatMap((row) => row.numbers(4));
}

/** Also if they are miswritten, as in `1, 2, 3` or `{x: 2}`, so that the advice is about a list. */
const isSeveral = ({ value }: Field): boolean =>
  typeof value === 'string' ? /[, ]/.test(value) : typeof value === 'object';

const READERS = {
  translate: (field: Field) => field.vector(),
  rotate: (field: Field) => field.vector(),
  scale: (field: Field) => (isSeveral(field) ? field.vector(1) : Array<number>(3).fill(field.number())),
  shear: readShear,
  matrix: readMatrix,
};
const KINDS = Object.keys(READERS) as (keyof typeof READERS)[];

function readStep(field: Field, timeline: Timeline): TransformStep {
  const fields = field.fields('a step such as {translate: [1, 0, 0]}', KINDS, STEP_ADVICE);
  const [kind, ...others] = KINDS.filter((name) => fields[name]);
  // The keys of a mapping have no order, and the order of steps matters.
  const advice = others.length > 0 ? `; start ${kind} and ${others[0]} each with a "- " of its own` : '';
  if (!kind || advice) field.fail(`each step of the list is one of ${KINDS.join(', ')}${advice}`);
  return { kind, ...timeline.read(fields[kind] as Field, READERS[kind]) };
}

export function readTransform(field: Field, timeline: Timeline): Pick<SceneNode, 'matrix' | 'motion'> {
  const steps = field.items('a list of steps, such as [{scale: 2}]').map((step) => readStep(step, timeline));
  return { matrix: matrixOfSteps(steps, DEFAULT_POSE), motion: steps.some(({ tracks }) => tracks) ? steps : undefined };
}
