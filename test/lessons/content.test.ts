import { describe, expect, test } from 'vitest';
import { LINEAR_OF_BYTE, linearToByte } from '../../src/image/color.ts';
import { terms } from '../../src/lessons/course/cook-torrance.ts';
import { math } from '../../src/lessons/kit/formula.ts';
import { STAGE } from '../../src/lessons/kit/stage.ts';
import { contentOf } from '../../src/lessons/state.ts';
import { open, picturesOf, wordsOf } from './support.ts';

const words = (name, number, held, time) => wordsOf(open(name, number, { held, time }));
const pictures = (name, number, held, time) => picturesOf(open(name, number, { held, time }));

const count = ({ pixels }, holds) => pixels.filter(holds).length;
const difference = (one, other) =>
  count(one, (pixel, i) => pixel.some((byte, k) => Math.abs(byte - other.pixels[i][k]) > 24));
const isStage = (pixel) => pixel.join() === STAGE.map(linearToByte).join();
const isBlack = (pixel) => Math.max(...pixel) < 10;
const isWhite = (pixel) => Math.min(...pixel) > 225;
const isBlue = ([red, , blue]) => blue > 240 && red < 90;
const isRed = ([red, green]) => red > 2 * green && red > 80;

test('negative numbers are written as by hand', () => {
  const line = math`${-1} × ${-2} + ${-3} − ${-4} + ${-0.001} = ${[1, -2, 3]}`;
  expect(line.map(([text]) => text).join('')).toBe('-1.00 × (-2.00) − 3.00 + 4.00 + 0.00 = (1.00, -2.00, 3.00)');
});

describe('the numbers are those of the course', () => {
  test('rotation matrices', () => {
    expect(words('rotation', 1)).toMatch(/0\.87 -0\.50 0\.00 \]\n.* 0\.50 0\.87 0\.00 \]\n.* 0\.00 0\.00 1\.00/);
    expect(words('rotation', 2)).toMatch(/0\.87 0\.00 0\.50 \]\n.* 0\.00 1\.00 0\.00 \]\n.*-0\.50 0\.00 0\.87/);
    expect(words('rotation', 3)).toMatch(/1\.00 0\.00 0\.00 \]\n.* 0\.00 0\.87 -0\.50 \]\n.* 0\.00 0\.50 0\.87/);
  });

  test('e / (e − z)', () => {
    expect(words('projection', 1, { eye: 5 })).toMatch(/near: .* = 1\.25\n.*far: .* = 0\.83/);
    expect(words('projection', 3, { plane: 1 })).toContain('(2.00 − 1.00) = 2.00');
  });

  test('the middle of a ramp from z = 3 to −5 is at 1.67, and not at −1', () => {
    expect(words('z-buffer', 4)).toMatch(/= -1\.00.*= 1\.67/);
  });

  test('N·L is the brightness of the pixel', () => {
    const [, shown] = words('diffuse', 1, { longitude: 0, latitude: 0 }).match(/brightness = max.* = (\S+)/);
    expect(shown).toBe('0.43');
    const [ball] = pictures('diffuse', 1, { longitude: 80, latitude: -80 });
    expect(LINEAR_OF_BYTE[ball.at(0.5, 0.5)[0]]).toBeCloseTo(0.43, 1);
  });

  test.each([
    [0, 0, 11.111111, 1, 0.04, 0.035368],
    [60, -20, 3.270093, 1, 0.045734, 0.02533],
    [80, 0, 0.012917, 0.347296, 0.045734, 0.00009402],
    [80, -80, 11.111111, 1, 0.387704, 11.36862],
  ])('D, G, F and Rs with L at %i° and V at %i°', (light, eye, ...expected) => {
    const { D, G, F, Rs } = terms(light, eye, 0.3, 0.04);
    for (const [i, value] of [Math.PI * D, G, F, Rs].entries()) expect(value / expected[i]).toBeCloseTo(1, 3);
  });

  test('the steps show those terms', () => {
    expect(words('cook-torrance', 1)).toContain('⁴) = 1.04');
    expect(words('cook-torrance', 2)).toContain(') = 0.35');
    expect(words('cook-torrance', 3)).toContain('/ 2 = 0.39');
  });

  test('a stretch of 2 puts a naive normal off by 36.9°', () => {
    expect(words('normals', 4, { k: 0, stretch: 2 })).toMatch(/off by 36\.9°.*off by 0°/);
  });

  test("a node's world angle is its parent's and its own", () => {
    // The forearm is at 50° + 35° + 30°, whose cosine and sine are -0.42 and 0.91.
    expect(words('hierarchy', 4, { turn: 30 })).toMatch(/parent × local\n.*\[-0\.4[23] -0\.9[01] /);
  });

  test("the sum of Phong's three terms is the red of the pixel", () => {
    for (const azimuth of [-50, -20, 120]) {
      const [, sum] = words('phong', 2, { longitude: 0, latitude: 0, azimuth }).match(/all = .* = (\S+)/);
      const all = pictures('phong', 2, { longitude: 80, latitude: -80, azimuth })[3];
      expect(LINEAR_OF_BYTE[all.at(0.5, 0.5)[0]]).toBeCloseTo(Number(sum), 1);
    }
  });

  test('the cell of a vertex is where the renderer draws it', () => {
    for (let vertex = 1; vertex <= 10; vertex++) {
      const state = open('transforms', 6, { held: { vertex, angle: 37 } });
      const [x, y, z] = contentOf(state).panes[0].marks.at(-1).dots[0];
      const [, across, up] = wordsOf(state).match(/x \/ w = .* = (\S+)\n.* = (\S+)\n/);
      for (const [shown, exact] of [
        [across, x],
        [up, y],
      ])
        expect(Math.abs(shown - (3 * exact) / (3 - z))).toBeLessThan(0.02);
    }
  });

  test('faces are averaged below the crease angle only', () => {
    expect(words('normals', 2, { faces: 5 })).toContain('36.0°: averaged');
    expect(words('normals', 2, { faces: 4 })).toContain('45.0°: a crease');
  });
});

describe('each wrong method fails as its text says', () => {
  test('two turns in the other order end elsewhere', () => {
    expect(difference(...pictures('rotation', 4))).toBeGreaterThan(200);
    expect(difference(...pictures('rotation', 4, { progress: 0 }))).toBe(0);
  });

  test('a model that is not centered moves away', () => {
    expect(words('rotation', 5, { angle: 90 })).toMatch(/\(0\.00, 0\.00, -0\.90\).*\(0\.00, 0\.00, 0\.00\)/);
  });

  test('in gimbal lock two angles make the same turn', () => {
    expect(difference(...pictures('rotation', 6))).toBeLessThan(20);
    expect(difference(...pictures('rotation', 6, { middle: 0 }))).toBeGreaterThan(200);
  });

  test('the near plane opens the model', () => {
    const [cut, whole] = [0.3, 1.1].map((z) => count(pictures('projection', 3, { plane: z })[0], isRed));
    expect([cut > 200, whole]).toEqual([true, 0]);
  });

  test('only a depth cue dims far edges', () => {
    const [alike, cued] = pictures('depth-cue', 1);
    expect(count(cued, isWhite)).toBeLessThan(count(alike, isWhite) / 3);
  });

  test('without a depth test the last triangle covers the others', () => {
    const [last, nearest] = pictures('z-buffer', 1);
    expect(count(last, isBlue)).toBeGreaterThan(1.2 * count(nearest, isBlue));
    expect(count(nearest, (pixel, i) => isBlue(pixel) && !isBlue(last.pixels[i]))).toBe(0);
  });

  test('painted in the order of its file, a model keeps its outline and shows its inside', () => {
    const [last, nearest] = pictures('z-buffer', 5);
    expect(count(last, (pixel, i) => isStage(pixel) !== isStage(nearest.pixels[i]))).toBeLessThan(10);
    expect([count(last, isRed) > 200, count(nearest, isRed)]).toEqual([true, 0]);
  });

  test('with z blended on the screen, the wall hides a part of the ramp that is in front of it', () => {
    const [linear, correct] = pictures('z-buffer', 4);
    expect([isRed(linear.at(0.5, 0.4)), isBlue(correct.at(0.5, 0.4))]).toEqual([true, true]);
  });

  test('faces in the background color are holes', () => {
    const [holed, whole] = pictures('diffuse', 2);
    expect(count(holed, isStage)).toBeGreaterThan(count(whole, isStage) + 300);
  });

  test('the inside of a box that is lit on one side is dark', () => {
    const [oneSide, both] = pictures('diffuse', 3).map((picture) => picture.at(0.45, 0.55)[0]);
    expect(oneSide).toBeLessThan(both / 2);
  });

  test('green under red is black', () => {
    const [white, red] = pictures('light-color', 2);
    expect([white.at(0.66, 0.3)[1] > 200, red.at(0.66, 0.3)]).toEqual([true, [0, 0, 0]]);
    expect(words('light-color', 2)).toContain('= (0.00, 0.00, 0.00)');
  });

  test('hiding lines by the light of a convex shape works only with the light at the eye', () => {
    expect(difference(...pictures('hidden-lines', 1, { light: 0 }))).toBeLessThan(15);
    expect(difference(...pictures('hidden-lines', 1))).toBeGreaterThan(60);
    expect(words('hidden-lines', 1, { light: 0 })).toContain('front triangles lost: 0 back ones kept: 0');
  });

  test('back-face culling is enough for one cube, and not for two', () => {
    const [one, two] = [1, 2].map((cubes) => difference(...pictures('hidden-lines', 4, { cubes })));
    expect([one < 15, two > 30]).toEqual([true, true]);
  });

  test.each([-2, -1, 0, 1, 2])('only the top-left rule draws a shared edge of lean %i once', (lean) => {
    const onEdge = Math.abs(lean) === 1 ? 3 : 7;
    const counts = (owner) =>
      words('rasterization', 4, { lean, owner })
        .match(/\d+(?= twice| never)/g)
        .map(Number);
    expect([counts(0), counts(1)]).toEqual([
      [onEdge, 0, 0, 0],
      [0, onEdge, 0, 0],
    ]);
  });

  test('many samples give each pixel the share of it that is covered', () => {
    const [columns, rows] = [9, 8].map((length) => [...Array(length).keys()]);
    const sharesAt = (column, row) =>
      words('rasterization', 5, { column, row, side: 6 })
        .match(/(?<=\d = )\S+/g)
        .map(Number);
    const shares = columns.flatMap((column) => rows.map((row) => sharesAt(column, row)));
    expect(new Set(shares.map(([one]) => one))).toEqual(new Set([0, 1]));
    // The area of the triangle (4, 0.3), (0.6, 7.4), (8.4, 5).
    expect(shares.reduce((sum, [, many]) => sum + many, 0)).toBeCloseTo((3.4 * 4.7 + 7.1 * 4.4) / 2, 0);
  });

  test('z-fighting ends once the gap is a whole level', () => {
    expect(words('z-buffer', 6, { gap: 0.07, bits: 4 })).toContain('loses 0 of');
    expect(words('z-buffer', 6, { gap: 0.03, bits: 4 })).toMatch(/loses 1[45]\d of 288/);
  });

  test('too small an offset loses lines, and too large a one adds some', () => {
    const [small, right, large] = pictures('hidden-lines', 3).map((picture) => count(picture, isWhite));
    expect(small).toBeLessThan(0.8 * right);
    expect(large).toBeGreaterThan(1.15 * right);
  });

  test('vertices miss a highlight between them', () => {
    const [gouraud, phong] = pictures('shading', 2).map((picture) => count(picture, isWhite));
    expect([gouraud, phong > 10]).toEqual([0, true]);
  });

  test("at a glancing angle only Cook-Torrance's highlight flares", () => {
    const [phong, cookTorrance] = pictures('cook-torrance', 5).map((picture) => count(picture, isWhite));
    expect([phong, cookTorrance > 100]).toEqual([0, true]);
  });

  test('local × parent takes the forearm off the elbow', () => {
    const [wrong, right, elbow] = words('hierarchy', 2).match(/(?<=at )\(.*?\)/g);
    expect([wrong === elbow, right === elbow]).toEqual([false, true]);
  });

  test('zero normals leave black holes, and mended ones none', () => {
    const [zero, mended] = pictures('normals', 3).map((picture) => count(picture, isBlack));
    expect([zero > 100, mended]).toEqual([true, 0]);
  });

  test('naive normals light a sheared ball wrongly', () => {
    expect(difference(...pictures('normals', 4))).toBeGreaterThan(200);
    expect(difference(...pictures('normals', 4, { k: 0 }))).toBe(0);
  });

  test.each([1, 2])('a slow bullet hits in step %i, unless it is aimed past', (number) => {
    expect(words('collision', number, { time: 3 })).toMatch(/(three|radius²): yes/);
    expect(words('collision', number, { aim: -0.8, time: 3 })).toMatch(/(three|radius²): no/);
  });

  test('a fast bullet passes the point test, and not the swept one', () => {
    expect(words('collision', 3, { time: 3 })).toMatch(/inside\? no.*touches\? yes/);
    expect(words('collision', 3, { speed: 0.1, time: 3 })).toMatch(/inside\? yes.*touches\? yes/);
  });
});
