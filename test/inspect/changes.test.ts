import { expect, test } from 'vitest';
import { differenceLines } from '../../src/picture/inspect/figures.ts';
import { box, node, sceneOf } from '../render/support.ts';

test('a figure that shrinks to a trace is told by its divisor, and not as -100%', () => {
  const subjects = [10, 1].map((side) => ({ scene: sceneOf(node(box([side, side, side]))) }));
  const [, lines] = differenceLines(subjects, 80, { ellipsis: '...' });
  expect(lines.map((line) => line[2][0]).filter(Boolean)).toEqual([' /1000', ' -99%']);
});
