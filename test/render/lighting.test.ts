import { expect, test } from 'vitest';
import { matrixOfRows, transformPoint } from '../../src/math/matrix.ts';
import { power } from '../../src/render/shading/illumination.ts';
import { ILLUMINATIONS } from '../../src/scene/view.ts';
import { cookTorrance, decode, encode, rotate } from '../support/reference-renderer.ts';
import {
  BLACK,
  box,
  draw,
  FLAT_ON,
  GREEN,
  lamp,
  largestDifference,
  NO_EFFECTS,
  node,
  PLAIN,
  RED,
  sceneOf,
  seeded,
  sphere,
  square,
  sun,
  WHITE,
} from './support.ts';

const atAngle = (degrees) => rotate([0, 0, 1], [0, degrees, 0]);

test.each([
  [0, 0, 11.111111, 1, 0.04, 0.035368],
  [60, -20, 3.270093, 1, 0.045734, 0.02533],
  [80, 0, 0.012917, 0.347296, 0.045734, 0.00009402],
  [80, -80, 11.111111, 1, 0.387704, 11.36862],
])('Cook-Torrance with the light at %d degrees and the eye at %d matches the table', (light, eye, ...row) => {
  const { D, G, F, Rs } = cookTorrance([0, 0, 1], atAngle(light), atAngle(eye), 0.3, 0.04);
  expect([Math.PI * D, G, F, Rs].map((value, i) => value / row[i])).toEqual(row.map(() => expect.closeTo(1, 3)));

  // The light is as bright as it takes to bring the table's value to 0.8.
  const reflected = Math.PI * row[3] * atAngle(light)[2];
  const lights = [
    sun(
      atAngle(light - eye),
      WHITE.map(() => 0.8 / reflected),
    ),
  ];
  const mirror = node([square()], { specularity: 1, roughness: 0.3, surfaceColor: [0.04, 0.04, 0.04] });
  const picture = draw(sceneOf(mirror), { ...PLAIN, ...FLAT_ON, rotate: [0, -eye, 0], lights });
  expect(Math.abs(picture.pixelOf([0, 0, 0])[0] - encode(0.8))).toBeLessThanOrEqual(1);
});

test.each([
  ...ILLUMINATIONS.map((illumination) => ({ plain: true, illumination, specularity: 0 })),
  { illumination: 'lambert' },
])('a green object under a red light is black with %j', (chosen) => {
  const under = (color) =>
    draw(sceneOf(node(sphere(8), { bodyColor: GREEN })), { ...chosen, lights: [sun([0, 0, 1], color)] });
  const picture = under(RED);
  expect(new Set(picture.covered().flatMap((place) => picture.at(...place).slice(0, 3)))).toEqual(new Set([0]));
  expect(under(GREEN).at(24, 24)[1]).toBeGreaterThan(200);
});

test('a highlight in the middle of a face shows per pixel, and is missed per vertex', () => {
  const scene = sceneOf(node([square()], { bodyColor: BLACK, specularity: 1, roughness: 0.1 }));
  const middle = (shading) =>
    draw(scene, { ...PLAIN, shading, illumination: 'phong', lights: [lamp([0, 0, 0.5])] }, { width: 49 }).at(24, 24);
  expect(middle('phong')).toEqual([255, 255, 255, 255]);
  expect(middle('gouraud')).toEqual([0, 0, 0, 255]);
});

test('a sheared and mirrored node is lit as the same shape modeled directly', () => {
  const matrix = matrixOfRows([-2, 0.7, 0, 0], [0, 1, 0.4, 0], [0, 0, 1, 0]);
  const modeled = box().map((face) => face.map((point) => transformPoint(matrix, point)).reverse());
  const [one, other] = [node(box(), {}, matrix), node(modeled)].map(
    (shape) => draw(sceneOf(shape), { plain: true }).data,
  );
  expect(largestDifference(one, other)).toBeLessThanOrEqual(1);
});

test('the options replace the values of every material', () => {
  const values = { bodyColor: [0.2, 0.5, 0.7], surfaceColor: [0.9, 0.4, 0.1], specularity: 0.5, roughness: 0.4 };
  const overridden = draw(sceneOf(node(sphere(8))), { plain: true, ...values });
  expect(overridden.data).toEqual(draw(sceneOf(node(sphere(8), values)), { plain: true }).data);
});

test('a glow shows with no light on it', () => {
  const scene = sceneOf(node([square()], { emission: [0.4, 0.2, 0] }));
  for (const plain of [true, false]) {
    const picture = draw(scene, { ...FLAT_ON, plain, ambient: 0, lights: [sun([0, 0, -1])] });
    expect(picture.at(24, 24)).toEqual([encode(0.4), encode(0.2), 0, 255]);
  }
});

test('the side of a sphere that faces the main light is plainly the brighter', () => {
  for (const x of [1, -1]) {
    const picture = draw(sceneOf(node(sphere(12))), { ...FLAT_ON, keyLight: { vector: [x, 0, 0.3] } });
    expect(picture.lightOf([0.7 * x, 0, 0.7])).toBeGreaterThan(2 * picture.lightOf([-0.7 * x, 0, 0.7]));
  }
});

test('an edge is averaged in linear color, and a transparent one has no dark fringe', () => {
  const scene = sceneOf(node([square()], { emission: [0.5, 0.5, 0.5] }));
  const chosen = { ...FLAT_ON, ...NO_EFFECTS, rotate: [0, 0, 10], ambient: 0, lights: [sun([0, 0, -1])] };
  const [clear, onWhite] = [undefined, WHITE].map((background) => draw(scene, { ...chosen, background }));
  const edge = clear.covered().filter((place) => clear.at(...place)[3] < 255);
  expect(edge.length).toBeGreaterThan(100);
  for (const place of edge) {
    const [gray, , , alpha] = clear.at(...place);
    expect(gray).toBe(encode(0.5));
    expect(decode(onWhite.at(...place)[0])).toBeCloseTo(1 - (0.5 * alpha) / 255, 1.6);
  }
});

test('the quick power is within 3e-4 of the true one, also at a narrow peak', () => {
  const random = seeded(7);
  for (let round = 0; round < 5000; round++) {
    const exponent = 1250 ** random();
    const base = random() ** (round % 2 ? 1 : 1 / exponent);
    expect(Math.abs(power(base, exponent) - base ** exponent)).toBeLessThan(3e-4);
  }
});
