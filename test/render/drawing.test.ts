import { describe, expect, test } from 'vitest';
import { sectionOf } from '../../src/analysis/section/section.ts';
import { finish } from '../../src/base/steps.ts';
import { scaling } from '../../src/math/matrix.ts';
import { boxMesh } from '../../src/picture/inspect/rulers.ts';
import { projectPoint } from '../../src/render/camera/camera.ts';
import { DEFAULT_POSE } from '../../src/scene/keyframes.ts';
import { box, draw, FLAT_ON, grid, node, polygons, range, sceneOf, seeded, sphere, square } from './support.ts';

const drawing = (scene, chosen = {}, options = {}) =>
  draw(scene, { style: 'drawing', zoom: 0.9, ...chosen }, { width: 120, ...options });
const of = (...shapes) => sceneOf(...shapes.map((shape) => node(shape)));
const along = (a, b, t) => a.map((value, k) => value + (b[k] - value) * t);

function isInkedNear(picture, point) {
  const [x, y] = picture.placeOf(point);
  return range(9).some((i) => picture.at(x + (i % 3) - 1, y + Math.floor(i / 3) - 1)[3] > 100);
}

/** How many lines cross the picture's row through a point. */
function linesAcross(picture, point = [0, 0, 0]) {
  const row = range(picture.width).map((x) => picture.at(x, picture.placeOf(point)[1])[3] > 60);
  return row.filter((isInked, x) => isInked && !row[x - 1]).length;
}

/** In pixels, from the middle of a pixel to a segment of the scene. */
function distanceTo({ camera }, [x, y], ends) {
  const [[ax, ay], [bx, by]] = ends.map((end) => projectPoint(camera, end));
  const t = ((x + 0.5 - ax) * (bx - ax) + (y + 0.5 - ay) * (by - ay)) / ((bx - ax) ** 2 + (by - ay) ** 2);
  const [nearX, nearY] = along([ax, ay], [bx, by], Math.min(Math.max(t, 0), 1));
  return Math.hypot(x + 0.5 - nearX, y + 0.5 - nearY);
}

/** The walls over a path of x and z, from y = −1 to 1. */
const walls = (path) => grid(path.length - 1, 1, (i, row) => [path[i][0], 2 * row - 1, path[i][1]]);
const circle = (sides, phase = 0) =>
  range(sides + 1).map((i) => [Math.sin, Math.cos].map((f) => f((2 * Math.PI * ((i % sides) + phase)) / sides)));
const reversed = (faces) => faces.map((face) => face.toReversed());

describe('a cube shows its nine visible edges, unbroken, and nothing else', () => {
  const visible = box()
    .slice(0, 3)
    .flatMap((face) => face.map((corner, i) => [corner, face[(i + 1) % 4]]));
  const [front, ...rest] = box();
  const quarters = grid(2, 2, (i, j) => [i - 1, j - 1, 1]);
  // biome-ignore format: corners
  const halfAndQuarters = [[[-1, 0, 1], [1, 0, 1], [1, 1, 1], [-1, 1, 1]], quarters[0], quarters[1]];
  const noArea = [front[0], [0, 0, 1], front[2]];
  const CUBES = {
    clean: of(box()),
    'with flipped faces': of([...quarters.map((face, i) => (i % 3 ? face : face.toReversed())), ...reversed(rest)]),
    'with T-junctions': of([...halfAndQuarters, ...rest]),
    'with a triangle of no area': of([noArea, ...box()]),
    'split into meshes': of(quarters.slice(0, 1), quarters.slice(1), rest),
    doubled: of([...box(), ...reversed(box())]),
    mirrored: sceneOf(node(polygons(box(), { isSingleSided: true }), {}, scaling([-1, 1, 1]))),
    'with a thin wall': of([...box(), ...reversed(box([0.99, 0.99, 0.99]))]),
  };
  for (const [name, scene] of Object.entries(CUBES)) {
    test.each([
      [{}, 120],
      [{ ortho: true }, 240],
      [{ plain: true }, 120],
    ])(`${name}, %o at %d pixels`, (chosen, width) => {
      const picture = drawing(scene, chosen, { width });
      const isStray = (place) => visible.every((edge) => distanceTo(picture, place, edge) > 2.5);
      expect(picture.covered().filter(isStray)).toEqual([]);
      const points = visible.flatMap(([a, b]) => range(41).map((i) => along(a, b, i / 40)));
      expect(points.filter((point) => !isInkedNear(picture, point))).toEqual([]);
    });
  }
});

test.each([10, 12, 30, 200])('a cylinder of %d sides has two silhouettes', (sides) => {
  for (const phase of [0, 0.5, 0.3]) {
    for (const ortho of [true, false]) {
      expect(linesAcross(drawing(of(walls(circle(sides, phase))), { view: 'front', ortho }))).toBe(2);
    }
  }
});

test('a coarse cylinder that is split into two meshes has no line at the seam', () => {
  const faces = walls(circle(12));
  expect(linesAcross(drawing(of(faces.slice(0, 6), faces.slice(6)), FLAT_ON))).toBe(2);
});

test('along its axis, a tube is one circle', () => {
  const picture = drawing(of(walls(circle(48))), { view: 'top', ortho: true });
  expect(linesAcross(picture)).toBe(2);
  expect(circle(100).every(([x, z]) => isInkedNear(picture, [x, 1, z]))).toBe(true);
});

test('an eight-sided hole is round, but an eight-sided bar and the seat of a nut have edges', () => {
  const count = (faces) => linesAcross(drawing(of(faces), FLAT_ON));
  expect(count(reversed(walls(circle(8))))).toBe(2);
  expect(count(walls(circle(8)))).toBe(5);
  expect(count(reversed(walls(circle(6, 0.5))))).toBe(4);
});

test.each([12, 60])('a sphere of %d rings is its outline, also when it is as rough as a scan', (rings) => {
  const random = seeded(rings);
  const bumps = new Map();
  const roughen = (point) => {
    if (!bumps.has(String(point))) bumps.set(String(point), 1 + random(-0.01, 0.01) * Math.hypot(point[0], point[2]));
    return point.map((value) => value * bumps.get(String(point)));
  };
  const faces = rings > 12 ? sphere(rings).map((face) => face.map(roughen)) : sphere(rings);
  const picture = drawing(of(faces), { ortho: true });
  const radius = picture.lens.scaleX;
  expect(picture.covered().filter(([x, y]) => Math.hypot(x - 59.5, y - 59.5) < 0.9 * radius)).toEqual([]);
  expect(picture.covered().length).toBeGreaterThan(4 * Math.SQRT2 * 0.95 * radius);
});

test.each([15, 22.5, 30, 40])('chamfers of %d degrees between flat faces show', (degrees) => {
  const angle = (degrees * Math.PI) / 180;
  const [x, z] = [1 + 0.15 * Math.cos(angle), -0.15 * Math.sin(angle)];
  const half = [
    [1, 0],
    [x, z],
    [x + Math.cos(2 * angle) + 0.01, z - Math.sin(2 * angle)],
  ];
  const path = [...half.map(([x, z]) => [-x, z]).reverse(), ...half];
  expect(linesAcross(drawing(of(walls(path)), FLAT_ON, { width: 400 }))).toBe(6);
});

test('a border between smoothing groups shows, even in a flat face', () => {
  const halves = grid(2, 1, (i, j) => [i - 1, 2 * j - 1, 0]);
  const count = (...groups) =>
    linesAcross(drawing(of(polygons(halves, { smoothingGroups: Uint32Array.from(groups) })), FLAT_ON));
  expect([count(1, 1, 1, 1), count(1, 1, 2, 2)]).toEqual([2, 3]);
});

test('a line shows where a post passes through a plate', () => {
  const [plate, post] = [[square(2)], box([0.5, 0.5, 1])];
  for (const scene of [of(plate, post), of([...plate, ...post])]) {
    const picture = drawing(scene);
    expect(range(9).every((i) => isInkedNear(picture, [0.5, (i - 4) / 10, 0]))).toBe(true);
  }
});

test('the cap of a section is hatched', () => {
  const bounds = { min: [-1, -1, -1], max: [1, 1, 1] };
  const cut = finish(sectionOf(of(box()), DEFAULT_POSE, { axis: 2, sign: 1, position: 0 }, bounds, (own) => own));
  expect(linesAcross(drawing(of(box()), FLAT_ON))).toBe(2);
  expect(linesAcross(drawing(cut.scene, FLAT_ON))).toBeGreaterThan(10);
});

test('the box is dashed, and leaves the lines of the model as they are', () => {
  const scene = of(sphere());
  const mesh = boxMesh({ min: [-1, -1, -1], max: [1, 1, 1] });
  const bare = drawing(scene, FLAT_ON, { width: 240 });
  const annotations = [{ mesh, color: [1, 0, 0], width: 1, showThrough: 0 }];
  const boxed = drawing(scene, FLAT_ON, { width: 240, annotations });
  expect(bare.covered(255).filter((place) => String(bare.at(...place)) !== String(boxed.at(...place)))).toEqual([]);
  expect(linesAcross(boxed, [0, 1, 0])).toBeGreaterThan(8);
});
