import { interpolateViridis } from 'd3-scale-chromatic';
import fc from 'fast-check';
import { describe, expect, test, vi } from 'vitest';
import { overlapsOf, trapezoidArea } from '../../src/analysis/section/overlaps.ts';
import { finish } from '../../src/base/steps.ts';
import { createMesh, withField } from '../../src/geometry/mesh.ts';
import { scaling, translation } from '../../src/math/matrix.ts';
import { aimedView, cameraOf } from '../../src/picture/aim.ts';
import { inspectingDrawer, layOutPage } from '../../src/picture/inspect/inspector.ts';
import { unlimited } from '../../src/picture/inspect/time-budget.ts';
import { projectPoint } from '../../src/render/camera/camera.ts';
import { createNode, createScene } from '../../src/scene/scene.ts';
import { RANGE } from '../../src/settings/color-kinds.ts';
import { viewOf } from '../../src/settings/options.ts';
import { update } from '../../src/viewer/update.ts';
import { channels, colorAt } from '../support/pictures.ts';
import { boxes, near, open, press, sceneOf } from './support.ts';

const GRID = { width: 320, height: 192, pixelAspect: 1, cells: { columns: 80, rows: 24, unicode: true } };
const NO_VALUE = [153, 135, 128];

/** `at` gives the color where a point of a model shows. */
function draw(scenes, choices, options = {}) {
  const subjects = [scenes].flat().map((scene) => ({ name: 'a.obj', scene, units: 'millimeter' }));
  const shot = viewOf(subjects[0].scene, { view: 'front', ortho: true, plain: true, zoom: 0.7, ...choices });
  const { image, labels } = finish(inspectingDrawer({})(subjects, shot, GRID, options));
  const { page, shares } = finish(layOutPage(subjects, shot, GRID, options, { budget: unlimited }));
  function pixelOf(point, model = 0) {
    const { exhibit, panes } = shares[model];
    const canvas = page.canvasOf(panes[0].area);
    const camera = cameraOf(exhibit.framedBy, aimedView(exhibit.framedBy, panes[0].shot, canvas), canvas);
    return page.cornerOf(panes[0].area).map((corner, k) => corner + projectPoint(camera, point)[k]);
  }
  const at = (point, model = 0) => channels(colorAt(image, ...pixelOf(point, model).map(Math.floor)));
  return { at, pixelOf, labels, words: labels.map(({ text }) => text).join(''), exhibit: shares[0].exhibit };
}

const viridis = (share) => channels(Number.parseInt(interpolateViridis(share).slice(1), 16));
const gap = (a, b) => Math.max(...a.map((value, k) => Math.abs(value - b[k])));
const brick = (rest = {}) => boxes({ min: [0, 0, 0], max: [10, 4, 2], ...rest });
const fieldOf = (mesh, name, valueAt) => {
  const rows = Array.from({ length: mesh.positions.length / 3 }, (_, i) => valueAt(...mesh.positions.slice(i * 3)));
  return withField(mesh, { name, width: [rows[0]].flat().length, values: Float32Array.from(rows.flat()) });
};
const heated = fieldOf(brick(), 'heat', (x) => 100 + 20 * x);

describe('--color-by', () => {
  test.each([
    ['x', {}],
    ['heat', {}],
    ['heat', { shading: 'flat' }],
    ['heat', { shading: 'gouraud', ortho: false, rotate: [10, 30, 0] }],
    ['x', { ortho: false, rotate: [10, 30, 0], pan: [0.1, 0] }],
  ])('%s across one large face goes through the colors of the map, with %j', (colorBy, choices) => {
    const { at } = draw(sceneOf(heated), { colorBy, ...choices });
    for (const x of [1, 3, 5, 7, 9]) expect(gap(at([x, 2, 2]), viridis(x / 10))).toBeLessThan(5);
  });

  test('each instance has its own coordinates, and a cap has them too', () => {
    const children = [0, 10].map((x) => createNode({ mesh: brick(), matrix: translation([x, 0, 0]) }));
    const section = { axis: 'z', position: 1, isPercent: false };
    const { at, words } = draw(createScene(createNode({ children })), { colorBy: 'x', section });
    for (const x of [4, 14]) expect(gap(at([x, 2, 1]), viridis(x / 20))).toBeLessThan(5);
    expect(words).toContain('x: 0  20 mm');
  });

  test.each(['x', 'heat'])('a line goes through the colors of the map, by %s and in perspective', (colorBy) => {
    const line = createMesh({ positions: Float32Array.of(0, 0, 0, 10, 0, 0), lines: Uint32Array.of(0, 1) });
    const { at } = draw(sceneOf(fieldOf(line, 'heat', (x) => x)), { colorBy, ortho: false, rotate: [0, 40, 0] });
    for (const x of [2, 5, 8]) {
      const gaps = [-0.02, 0.02].map((y) => gap(at([x, y, 0]), viridis(x / 10)));
      expect(Math.min(...gaps)).toBeLessThan(5);
    }
  });

  test('points have the color of their value', () => {
    const positions = Float32Array.of(0, 0, 0, 3, 1, 0, 10, 4, 0);
    const cloud = fieldOf(createMesh({ positions, points: Uint32Array.of(0, 1, 2) }), 'heat', (x) => x);
    for (const colorBy of ['x', 'heat'])
      expect(gap(draw(sceneOf(cloud), { colorBy }).at([3, 1, 0]), viridis(0.3))).toBeLessThan(3);
  });

  test('the ends of a range stand for all beyond them, and say so', () => {
    const { at, words } = draw(sceneOf(heated), { colorBy: 'HEAT', range: [150, 200] });
    expect([at([1, 2, 2]), at([8, 2, 2])]).toEqual([viridis(0), viridis(1)]);
    expect(words).toBe('heat: <=150  >=200');
    expect(RANGE.parse('3,3')).toBeNull();
  });

  test('no value has a color of its own', () => {
    const children = [heated, brick({ min: [0, 5, 0], max: [10, 9, 2] })].map((mesh) => createNode({ mesh }));
    const { at, words } = draw(createScene(createNode({ children })), { colorBy: 'heat' });
    expect(gap(at([5, 7, 2]), NO_VALUE)).toBeLessThan(2);
    expect(words).toContain('no value');
  });

  test('a vector shows its length or a component, and a diverging map is centered on 0', () => {
    const scene = sceneOf(fieldOf(brick(), 'flow', (x) => [x ? 3 : -1, x ? 4 : 0, 0]));
    expect(draw(scene, { colorBy: 'flow' }).words).toBe('|flow|: 1  5');
    expect(draw(scene, { colorBy: 'flow.x', colormap: 'blue-red' }).words).toBe('flow.x: -3  3');
  });

  test('an unknown field is an error that lists the known ones, or a notice', () => {
    expect(() => draw(sceneOf(heated), { colorBy: 'cold' })).toThrow(
      "a.obj: no field 'cold': there are heat, thickness, overhang, x, y, z",
    );
    expect(draw(sceneOf(heated), { colorBy: 'cold' }, { isLenient: true }).words).toContain("no field 'cold'");
  });

  test('instances of one mesh have each their own thickness', () => {
    const children = [scaling([1, 1, 1]), scaling([-1, 1, 1.5]).with(3, -1)].map((matrix) =>
      createNode({ mesh: brick(), matrix }),
    );
    const { at } = draw(createScene(createNode({ children })), { colorBy: 'thickness', range: [0, 4] });
    expect(gap(at([5, 2, 2]), viridis(2 / 4))).toBeLessThan(3);
    expect(gap(at([-6, 2, 3]), viridis(3 / 4))).toBeLessThan(3);
  });

  test('one large face shows each thickness that lies under it', () => {
    const rib = { min: [4, 0, -1], max: [6, 4, 0] };
    const scene = sceneOf(boxes({ min: [0, 0, 0], max: [10, 4, 2] }, rib));
    const { at } = draw(scene, { colorBy: 'thickness', range: [0, 4] });
    expect(gap(at([0.5, 3.5, 2]), viridis(2 / 4))).toBeLessThan(3);
    expect(gap(at([5, 2, 2]), viridis(3 / 4))).toBeLessThan(3);
  });

  test('two models share one scale', () => {
    const { at } = draw([sceneOf(brick()), sceneOf(brick({ max: [20, 4, 2] }))], { compare: true, colorBy: 'x' });
    for (const model of [0, 1]) expect(gap(at([5, 2, 2], model), viridis(0.25))).toBeLessThan(5);
  });
});

describe('print checks', () => {
  // A post with a thin shelf in midair.
  const shelf = () =>
    sceneOf(boxes({ min: [0, 0, 0], max: [4, 10, 4] }, { min: [4, 6, 0], max: [12, 6.3, 4], name: 'shelf' }));
  const isRed = ([red, , blue]) => red > 200 && blue < 60;

  test('a thin wall is colored, and its figures are in the legend', () => {
    const { at, words } = draw(shelf(), { minWall: 0.8, view: 'top' });
    expect(words).toContain('thinnest wall 0.3 mm');
    expect([at([10, 6.3, 1]), at([2, 10, 2])].map(isRed)).toEqual([true, false]);
  });

  test('an overhang is colored, and what stands on the bed is not', () => {
    const { at, words } = draw(shelf(), { maxOverhang: 45, view: 'bottom' });
    expect(words).toContain('overhang area 32 mm^2');
    expect([at([10, 6, 1]), at([2, 0, 2])].map(([red, , blue]) => blue > red + 100)).toEqual([true, false]);
  });

  test('they are about the parts that show', () => {
    const { words } = draw(shelf(), { minWall: 0.8, maxOverhang: 45, hide: ['shelf'] });
    expect(words).toMatch(/thinnest wall 4 mm.*none under 0.8 mm.*no overhang/);
  });

  test('a finding behind the model shows as a dot', () => {
    const scene = sceneOf(boxes({ min: [0, 0, 0], max: [10, 10, 4] }, { min: [5, 5, -2], max: [5.01, 5.01, -1] }));
    expect(isRed(draw(scene, { minWall: 0.8, style: 'hidden-line' }).at([5.005, 5.005, 0]))).toBe(true);
  });

  test('a section shows where two parts overlap', () => {
    const scene = sceneOf(boxes({ min: [0, 0, 0], max: [6, 6, 6] }, { min: [4, 3, 1], max: [10, 9, 5] }));
    const { at, words } = draw(scene, { crossings: true, section: { axis: 'z', position: 3, isPercent: false } });
    expect(words).toContain('6 mm^2 overlap on the cut');
    const places = [at([5, 4.1, 3]), at([2, 2, 3]), at([8, 7, 3])];
    expect(places.map(([red, green]) => red > green)).toEqual([true, false, false]);
  });

  test('the overlap of two turned rectangles has their common area, and touching is none', () => {
    const side = fc.integer({ min: 0, max: 12 });
    const property = fc.property(side, side, fc.double({ min: 0, max: 7, noNaN: true }), (x, y, turn) => {
      const [cos, sin] = [Math.cos(turn), Math.sin(turn)];
      const square = (left, bottom) => ({
        points: [0, 1, 2, 3]
          .map((k) => [left + 10 * +(k === 1 || k === 2), bottom + 10 * +(k > 1)])
          .map(([u, v]) => [u * cos - v * sin, u * sin + v * cos]),
      });
      const found = finish(overlapsOf([square(0, 0), square(x, y)], 1e-6));
      const area = Math.max(0, 10 - x) * Math.max(0, 10 - y);
      expect(found.reduce((sum, each) => sum + trapezoidArea(each), 0)).toBeCloseTo(area, 3);
      expect(found.length > 0).toBe(area > 0);
    });
    fc.assert(property, { seed: 16, numRuns: 300 });
  });

  test('a bed that the model fits only when turned lies around it', () => {
    const rod = sceneOf(boxes({ min: [0, 1, 0], max: [120, 3, 2] }));
    const { words, exhibit } = draw(rod, { bed: [115, 50, 20] });
    expect(words).toMatch(/fits 115x50x20.*turned by/);
    const { positions, origin } = exhibit.markups[0].highlights[0].mesh;
    const corners = [0, 2, 4, 6].map((end) => origin.map((value, k) => value + positions[end * 3 + k]));
    expect(corners.map(([, y]) => y)).toEqual(near([1, 1, 1, 1], 4));
    for (const [x, z] of [0, 120].flatMap((x) => [0, 2].map((z) => [x, z]))) {
      const sides = corners.map(([ax, , az], k) => {
        const [bx, , bz] = corners[(k + 1) % 4];
        return Math.sign((bx - ax) * (z - az) - (bz - az) * (x - ax));
      });
      expect(new Set(sides).size).toBe(1);
    }
  });

  test('a long legend goes on in the other corner', () => {
    const { labels } = draw(shelf(), { minWall: 0.8, maxOverhang: 45, crossings: true, bed: [20, 20, 20] });
    const legend = labels.filter(({ text }) => text !== '0.3 mm');
    expect(Math.max(...legend.map(({ row }) => row))).toBeLessThan(5);
    expect(legend.some(({ column }) => column > 50)).toBe(true);
  });

  test('W and a period find the thinnest wall', () => {
    const { notice, choices } = press(open(shelf()), 'W', '.');
    expect(notice).toMatch(/^1 of 1: wall 0.3 at [\d.]+, 6.15, /);
    expect(choices.center[1]).toBeCloseTo(6.15);
  });

  test('a period does not wait for slow checks, and flies when they are done', () => {
    let now = 0;
    const clock = vi.spyOn(performance, 'now').mockImplementation(() => (now += 1000));
    const waiting = press(open(shelf()), 'W', '.');
    clock.mockReturnValue(0);
    const [flown, calledOff] = [waiting, press(waiting, '+')].map((state) => update(state, { type: 'tick', now: 1 }));
    clock.mockRestore();
    expect([waiting, calledOff].map(({ choices }) => choices.center)).toEqual([undefined, undefined]);
    expect(flown.notice).toContain('wall 0.3 at');
  });

  test('W steps through the checks, with the limits that were given', () => {
    const after = (count) => press(open(shelf(), { maxOverhang: 60, minWall: 1 }), ...'W'.repeat(count)).choices;
    expect([1, 2, 3, 4].map(after)).toEqual(
      [{ minWall: 1 }, { maxOverhang: 60 }, { crossings: true }, {}].map((each) => ({ spin: 0, ...each })),
    );
  });
});

test('I steps through the fields, from the one that the model opens with', () => {
  const after = (count) => press(open(sceneOf(heated)), ...'I'.repeat(count)).choices.colorBy;
  expect([1, 2, 3, 4, 5, 6, 7].map(after)).toEqual(['thickness', 'overhang', 'x', 'y', 'z', 'none', 'heat']);
});

test.each([0, 1])('a center on model %i of two that lie apart aims both panes at that place on each', (own) => {
  const scenes = [sceneOf(brick()), sceneOf(brick(), { matrix: translation([500, 0, 0]) })];
  const places = [1, 501].map((x) => [x, 1, 2]);
  const { pixelOf } = draw(scenes, { compare: true, center: places[own] });
  const [left, right] = places.map(pixelOf);
  expect([left[0], right[0]]).toEqual(near([78, 242], 1));
  expect(left[1]).toBeCloseTo(right[1]);
});
