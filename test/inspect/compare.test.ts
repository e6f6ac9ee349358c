import { expect, test } from 'vitest';
import { render } from '../../src/index.ts';
import { update } from '../../src/viewer/update.ts';
import { drilled, fannedPrism, solid } from '../analysis/difference-solids.ts';
import { boxes, near, open, press, sceneOf, shown } from './support.ts';

const box = (max, units = undefined, rest = {}) => ({ ...sceneOf(boxes({ min: [0, 0, 0], max, ...rest })), units });
const compared = (first, second, options = {}) =>
  render(first, { compare: second, display: 'half', size: [120, 40], ...options });
const wordsOf = ({ labels }) => labels.map(({ text }) => text.trim()).join(' ');
const MILLIMETERS = box([25.4, 50.8, 76.2], 'millimeter');

test('one shape in two units is the same, in the figures and in the picture', () => {
  const picture = compared(MILLIMETERS, box([1, 2, 3], 'inch'));
  expect(wordsOf(picture)).toContain('the same in every figure');
  const { data } = compared(MILLIMETERS, MILLIMETERS);
  expect(picture.data.filter((value, i) => Math.abs(value - data[i]) > 2).length / data.length).toBeLessThan(0.001);
});

test('figures and rulers are in the unit of the first model', () => {
  const words = wordsOf(compared(MILLIMETERS, box([1, 2, 6], 'inch'), { box: true }));
  expect(words.match(/25.4 x 50.8 x 152.4 mm/g)).toHaveLength(2);
  expect(words).toContain('+100%');
});

test('nothing is converted unless both declare a unit', () => {
  expect(wordsOf(compared(MILLIMETERS, box([1, 2, 3])))).toContain('1 x 2 x 3');
  expect(wordsOf(compared(MILLIMETERS, box([25.4, 50.8, 76.2])))).toContain('the same in every figure');
});

test('rounding is no change, even where it tips the last digit', () => {
  expect(wordsOf(compared(box([1.0000499, 1, 1]), box([1.0000501, 1, 1])))).toContain('the same in every figure');
});

test('a tiny change gets the digits that show it', () => {
  const words = wordsOf(compared(box([10, 10, 10]), box([10, 10, 10.0002])));
  expect(words).toContain('10 x 10 x 10.0002');
  expect(words).toContain('1000.02 +0.002%');
});

test('the viewer flies to where a defect of the second model is drawn', () => {
  const first = open(MILLIMETERS, {}, ['a.3mf', 'b.3mf']);
  const comparing = press({ ...first, file: { ...first.file, units: 'millimeter' } }, 'C');
  const file = { ...shown(box([1, 2, 3], 'inch', { without: [5] })), units: 'inch' };
  const flown = press(update(comparing, { type: 'file', file }), '.');
  expect(flown.choices.center).toEqual(near([12.7, 25.4, 76.2], 1));
  expect(flown.file.scene).toBe(file.scene);
});

test('a moved hole changes no figure, but the shape', () => {
  const words = wordsOf(compared(solid(drilled([20, 20], 3)), solid(drilled([20.5, 20], 3))));
  expect(words).toContain('the shapes differ');
  expect(words).not.toContain('same');
});

test('another triangulation is the same', () => {
  expect(wordsOf(compared(solid(fannedPrism(12, 0)), solid(fannedPrism(12, 5))))).toContain('and in shape');
});
