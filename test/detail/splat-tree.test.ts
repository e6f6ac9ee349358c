import { expect, test } from 'vitest';
import { finish } from '../../src/base/steps.ts';
import { LevelsOfDetail } from '../../src/detail/details.ts';
import { splatTreeOf } from '../../src/detail/simplify/splat-tree.ts';
import { sequence } from '../../src/geometry/arrays.ts';
import { createMesh } from '../../src/geometry/mesh.ts';
import { Renderer } from '../../src/render/renderer.ts';
import { resolveView } from '../../src/scene/view.ts';
import { BLACK, node, range, sceneOf, seeded } from '../render/support.ts';

/** Round splats, each given as a position, a standard deviation, a color and an opacity. */
function splatMesh(count, splatAt) {
  const [positions, values] = [new Float32Array(count * 3), new Float32Array(count * 10)];
  for (let i = 0; i < count; i++) {
    const [position, size, color, opacity] = splatAt(i);
    positions.set(position, i * 3);
    values.set([size ** 2, 0, 0, size ** 2, 0, size ** 2, ...color, opacity], i * 10);
  }
  return createMesh({ positions, points: sequence(count), splats: { values } });
}

test('two splats merge at their weighted mean, and their opacities add up', () => {
  const pair = [
    [[1, 2, 3], 1, [1, 0, 0], 0.1],
    [[1.004, 2, 3], 1, [0, 0, 1], 0.3],
  ];
  const { positions, splats } = finish(splatTreeOf(splatMesh(2, (i) => pair[i])));
  const near = (values) => values.map((value) => expect.closeTo(value, 4));
  expect([...positions]).toEqual(near([1.003, 2, 3]));
  expect([...splats]).toEqual(near([1, 0, 0, 1, 0, 1, 0.25, 0, 0.75, 0.4]));
});

test('harmonics in bytes merge into their mean', () => {
  const pair = splatMesh(2, () => [[0, 0, 0], 1, [1, 1, 1], 0.5]);
  const harmonics = { values: Int8Array.of(64, -128, 0, 32, 0, 1), width: 3, unit: 1 / 128 };
  const merged = finish(splatTreeOf(createMesh({ ...pair, harmonics }))).harmonics;
  expect([...merged.values].map((value) => value * merged.unit)).toEqual([0.375, -0.5, 1 / 256]);
});

test('the small groups hold each splat once, within their radii, even if many coincide', () => {
  const random = seeded(1);
  const mesh = splatMesh(3000, (i) => [range(3).map(() => (i < 500 ? 0 : random(-1, 1) ** -1)), 0.01, [1, 1, 1], 0.5]);
  const { members, ranges, halves, positions, radii } = finish(splatTreeOf(mesh));
  const membersOf = (group) => [...members.subarray(ranges[group * 2], ranges[group * 2 + 1])];
  const groups = range(halves.length);
  expect(groups.flatMap((group) => (halves[group] ? [] : membersOf(group))).sort((a, b) => a - b)).toEqual(range(3000));
  const gap = (group, i) => Math.hypot(...range(3).map((k) => mesh.positions[i * 3 + k] - positions[group * 3 + k]));
  expect(groups.filter((group) => membersOf(group).some((i) => gap(group, i) > radii[group]))).toEqual([]);
});

test('moving frames of many splats stay within 30 dB of the still, as the view turns, jumps and comes close', async () => {
  const random = seeded(2);
  const mesh = splatMesh(150_000, (i) => {
    const [y, angle] = [random(-1, 1), random(0, 2 * Math.PI)];
    const place = [Math.sqrt(1 - y * y) * Math.cos(angle), y, Math.sqrt(1 - y * y) * Math.sin(angle)];
    // A size that overflowed in the file must not take the others with it.
    return [
      place,
      i === 0 ? Infinity : random(0.003, 0.01),
      place.map((value) => 0.5 + 0.4 * Math.sin(9 * value)),
      0.6,
    ];
  });
  const scene = sceneOf(node(mesh));
  const details = new LevelsOfDetail();
  const renderer = new Renderer(details);
  const canvas = { width: 120, height: 80, pixelAspect: 1 };
  const draw = (view, isMoving) =>
    renderer.render(scene, resolveView(scene, { background: BLACK, ...view }), canvas, { isMoving }).data.slice();
  for (const _ of range(2)) draw({}, true);
  await details.build();
  expect(details.levelsOf(mesh).splatTree).toBeDefined();
  for (const view of [{}, { rotate: [0, 3, 0] }, { zoom: 4, pan: [0.4, 0] }, { zoom: 4, pan: [-0.4, 0] }, {}]) {
    const [moving, still] = [true, false].map((isMoving) => draw(view, isMoving));
    const squares = moving.reduce((sum, value, i) => sum + (value - still[i]) ** 2, 0);
    expect(10 * Math.log10((255 ** 2 * 0.75 * still.length) / squares)).toBeGreaterThan(30);
  }
});
