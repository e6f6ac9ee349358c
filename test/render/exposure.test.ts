import { expect, test } from 'vitest';
import { scaling } from '../../src/math/matrix.ts';
import { decode } from '../support/reference-renderer.ts';
import { attribute, BLACK, box, draw, node, polygons, range, sceneOf, sphere, square, sun, WHITE } from './support.ts';

const GRAY = [0.35, 0.35, 0.35];
const MATTE = { specularity: 0 };
/** The lightest of the common dark themes, as an sRGB byte. */
const DARK_THEME = 54;
const middleOf = (scene, options = {}, choices = {}) => draw(scene, choices, options).pixelOf([0, 0, 0])[1];
/** The contrast ratio of WCAG 2. */
const contrast = (one, other) => (decode(one) + 0.05) / (decode(other) + 0.05);

test.each([
  ['material', node([square()], { bodyColor: BLACK })],
  ['vertices', node(polygons([square()], { bodyColors: attribute(range(4).map(() => BLACK)) }))],
])('a model that is black by its %s stands out from a dark theme', (_, black) => {
  expect(contrast(middleOf(sceneOf(black)), DARK_THEME)).toBeGreaterThan(1.5);
});

test('black stays dark on a light theme, next to white, and in a plain view', () => {
  const black = node([square()], { bodyColor: BLACK, ...MATTE });
  const lifted = middleOf(sceneOf(black));
  expect(middleOf(sceneOf(black), { backdrop: WHITE })).toBeLessThan(0.75 * lifted);
  expect(middleOf(sceneOf(black, node([square(1, 0, 2.5)], { bodyColor: WHITE })))).toBeLessThan(0.75 * lifted);
  expect(middleOf(sceneOf(black), {}, { plain: true })).toBe(0);
});

test('the three faces of a gray cube differ by 40 levels', () => {
  const { pixelOf } = draw(sceneOf(node(box(), { bodyColor: GRAY })));
  const [top, front, side] = [1, 2, 0].map((axis) => pixelOf(range(3).map((k) => +(k === axis)))[1]);
  expect(Math.min(top - front, front - side)).toBeGreaterThanOrEqual(40);
});

test.each([[BLACK], [GRAY]])('a finely divided speck inside a cube of %j does not change its light', (bodyColor) => {
  const cube = node(box(), { bodyColor });
  const speck = node(sphere(), { bodyColor: WHITE }, scaling([0.02, 0.02, 0.02]));
  expect(middleOf(sceneOf(cube, speck))).toBe(middleOf(sceneOf(cube)));
});

test('a scene with its own lights is as dark as they make it', () => {
  const lights = [sun([0, 0, 1])];
  const ownSun = { kind: 'directional', space: 'screen', vector: { value: [0, 0, 1] }, color: { value: WHITE } };
  const black = sceneOf(node([square()], { bodyColor: BLACK, ...MATTE }));
  const [given, own] = [middleOf(black, {}, { lights }), middleOf({ ...black, lights: [ownSun] })];
  expect(own).toBeLessThan(0.75 * given);
});
