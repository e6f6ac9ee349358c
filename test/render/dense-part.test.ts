import { expect, test } from 'vitest';
import { loadModel } from '../../src/index.ts';
import { centerOf } from '../../src/math/bounds.ts';
import { transformDirection } from '../../src/math/matrix.ts';
import { normalize } from '../../src/math/vector.ts';
import { extentOf } from '../../src/render/camera/extent.ts';
import { orientationOf } from '../../src/scene/orientation.ts';
import { DEFAULT_VIEW, resolveView } from '../../src/scene/view.ts';
import { sceneBounds } from '../../src/scene/world-points.ts';
import { box, dots, draw, node, range, sceneOf, seeded, square } from './support.ts';

const random = seeded(3);
const shell = (count, radius, x = 0) =>
  range(count).map(() => normalize(range(3).map(() => random(-1, 1))).map((value, k) => value * radius + (k ? 0 : x)));
const haze = (count, half) => range(count).map(() => range(3).map(() => random(-half, half)));
const scan = () => node(dots([...shell(3000, 1, 5), ...haze(3000, 40)]));

test.each([
  ['a little haze', () => [node(dots([...shell(9000, 1, 5), ...haze(1000, 30)]))]],
  ['four times as much haze', () => [node(dots([...shell(4000, 1, 5), ...haze(16_000, 30)]))]],
  ['a dome of sky', () => [node(dots([...shell(5000, 1, 5), ...shell(5000, 200)]))]],
  ['small meshes far out', () => [scan(), node(box([0.1, 0.1, 0.1], [-60, 0, 0])), node([square(0.2, 50)])]],
])('a ball is framed and orbited amid %s', (_, nodes) => {
  const scene = sceneOf(...nodes());
  const { bounds, radius, whole } = extentOf(scene, DEFAULT_VIEW);
  expect(centerOf(bounds)).toEqual([5, 0, 0].map((value) => expect.closeTo(value, 0.5)));
  expect(radius).toBeGreaterThan(0.95);
  expect(radius).toBeLessThan(1.4);
  expect(whole).toEqual(sceneBounds(scene));
});

test.each([
  ['an even cloud', () => sceneOf(node(dots(haze(5000, 1))))],
  ['two clouds far apart', () => sceneOf(node(dots(shell(3000, 1))), node(dots(shell(2000, 1, 50))))],
  ['an object with a finer part', () => sceneOf(node(dots([...shell(3000, 0.5, 0.5), ...shell(1000, 1)])))],
  ['a scan on a large floor', () => sceneOf(scan(), node([square(40)]))],
  ['a scan in a scene file', () => ({ ...sceneOf(scan()), isComposed: true })],
])('%s is fitted whole', (_, make) => {
  const scene = make();
  expect(extentOf(scene, DEFAULT_VIEW).bounds).toEqual(sceneBounds(scene));
});

test('the background is drawn however far behind it is, and not once it is behind the eye', () => {
  const covered = (z) =>
    draw(sceneOf(node(dots([...shell(3000, 1), [0.4 * z, 0, z]]))), { view: 'front' }, { width: 120, height: 48 })
      .covered()
      .filter(([x]) => Math.abs(x - 60) > 30).length;
  expect(covered(-1e4)).toBeGreaterThan(0);
  expect(covered(1e4)).toBe(0);
});

test('a background does not widen the points of the subject', () => {
  const subject = shell(3000, 1);
  const covered = (...more) =>
    draw(sceneOf(node(dots([...subject, ...more]))), { view: 'front' }, { width: 200 }).covered().length;
  const outOfSight = haze(6000, 30).map(([x, y, z]) => [x + 200, y, z]);
  expect(covered(...outOfSight) / covered()).toBeCloseTo(1, 1);
});

test('the ground is as wide as the dense part needs', () => {
  expect(draw(sceneOf(scan()), { ground: true }).camera.extent.radius).toBeLessThan(3);
});

const load = async (lines, format) => await loadModel(Buffer.from(`${lines.join('\n')}\n`), { format });

test.each([
  [-1, '-y'],
  [1, 'y'],
])('a cloud whose normals have a y of %d stands on %s, but not in a scene file', async (y, up) => {
  const properties = ['x', 'y', 'z', 'nx', 'ny', 'nz'].map((name) => `property float ${name}`);
  const rows = haze(600, 1).map((point) => `${point.join(' ')} 0 ${y} 0`);
  const scene = await load(
    ['ply', 'format ascii 1.0', 'element vertex 600', ...properties, 'end_header', ...rows],
    'ply',
  );
  expect(resolveView(scene, {}).up).toBe(up);
  expect(scene.inSceneFile?.up ?? scene.view.up ?? 'y').toBe('y');
});

test("a depth camera's cloud is seen as that camera saw it: x right, y down and z away", async () => {
  const header = ['VERSION 0.7', 'FIELDS x y z', 'WIDTH 2', 'HEIGHT 2', 'DATA ascii'];
  const m = orientationOf(resolveView(await load([...header, '0 0 2', '1 0 2', '0 1 2', '1 1 3'], 'pcd'), {}));
  expect(transformDirection(m, [1, 0, 0])[0]).toBeGreaterThan(0.9);
  expect(transformDirection(m, [0, 1, 0])[1]).toBeLessThan(-0.9);
  expect(transformDirection(m, [0, 0, 1])[2]).toBeLessThan(-0.9);
});
