import { expect, test } from 'vitest';
import { srgbToLinear } from '../../src/image/color.ts';
import { inOrder, scaling, transformPoint, translation } from '../../src/math/matrix.ts';
import { cross, dot, length, normalize, subtract, vectorAt } from '../../src/math/vector.ts';
import { aimedView, cameraOf } from '../../src/picture/aim.ts';
import { inspectingDrawer } from '../../src/picture/inspect/inspector.ts';
import { pickAt } from '../../src/picture/inspect/pick.ts';
import { pictureDrawer } from '../../src/picture/picture.ts';
import { projectPoint } from '../../src/render/camera/camera.ts';
import { cornersInScene } from '../../src/render/picking/sight.ts';
import { createNode, createScene } from '../../src/scene/scene.ts';
import { viewOf } from '../../src/settings/options.ts';
import { boxes, cube, near } from '../inspect/support.ts';
import {
  attribute,
  box,
  dots,
  FLAT_ON,
  node,
  polygons,
  range,
  sceneOf,
  seeded,
  segments,
  sphere,
  square,
  sun,
} from '../render/support.ts';

const GRID = { width: 160, height: 96, pixelAspect: 1, cells: { columns: 80, rows: 24, unicode: true } };

const pick = (scene, choices, pixel, grid = GRID) =>
  pickAt([{ name: 'a', scene }], viewOf(scene, choices), grid, {}, pixel);

function pixelOf(scene, choices, point, grid = GRID) {
  return projectPoint(cameraOf(scene, aimedView(scene, viewOf(scene, choices), grid), grid), point).slice(0, 2);
}
const pickToward = (scene, choices, point, [right, down] = [0, 0]) => {
  const [x, y] = pixelOf(scene, choices, point);
  return pick(scene, choices, [x + right, y + down]);
};

/** The hit's position lies in its triangle. */
function expectOnTriangle({ mesh, toScene, kind, index, position }) {
  const [a, b, c] = cornersInScene(mesh, toScene, kind, index);
  const area = (p, q, r) => length(cross(subtract(q, p), subtract(r, p)));
  expect(area(position, a, b) + area(position, b, c) + area(position, c, a)).toBeCloseTo(area(a, b, c), 9);
}

test('any point of a convex solid that faces the eye is found to nine digits, with its triangle', () => {
  const random = seeded(1);
  const mesh = polygons(sphere(12));
  const matrix = inOrder(scaling([3, -2, 1]), translation([5e5, -20, 7]));
  const scene = sceneOf(node(mesh, {}, matrix));
  let count = 0;
  while (count < 60) {
    const choices = { rotate: range(3).map(() => 360 * random()), ortho: random() < 0.3, eye: 1.2 + 4 * random() };
    const grid = { ...GRID, pixelAspect: 0.5 + random() };
    const index = 48 + Math.floor(random() * 480);
    const [a, b, c] = cornersInScene(mesh, matrix, 'triangles', index);
    const point = vectorAt(range(3).map((k) => 0.5 * a[k] + 0.3 * b[k] + 0.2 * c[k]));
    const shot = { ...choices, zoom: 1 + 200 * random() ** 4, center: point, ground: random() < 0.5 };
    const { toView, lens } = cameraOf(scene, aimedView(scene, viewOf(scene, shot), grid), grid);
    const [p, q, r] = [a, b, c].map((corner) => transformPoint(toView, corner));
    const toEye = normalize([-p[0] * lens.perspective, -p[1] * lens.perspective, 1 - p[2] * lens.perspective]);
    // The matrix mirrors, so the outside is where the corners run clockwise.
    if (dot(normalize(cross(subtract(r, p), subtract(q, p))), toEye) < 0.2) continue;
    const { position, hit } = pick(scene, shot, [80, 48], grid);
    expect([position, hit.index, hit.kind]).toEqual([near(point, 8), index, 'triangles']);
    count++;
  }
});

/** A unit cube whose color is its position, so that a picture of it says what should be picked. */
function colorCube(size = 1) {
  const faces = box([0.5, 0.5, 0.5], [0.5, 0.5, 0.5]);
  const mesh = polygons(faces, { bodyColors: attribute(faces.flat()) });
  return sceneOf(node(mesh, { specularity: 0 }, scaling([size, size, size])));
}

test.each([
  ['one view', {}],
  ['four views', { views: '4' }],
  ['the facts', { facts: true }],
  ['the list of parts and a center', { facts: true, views: '4', center: [0.8, 0.4, 0.6] }],
  ['a comparison', { compare: true }],
  ['a comparison in four views', { compare: true, views: '4', zoom: 0.9 }],
])('with %s, a pick is what the picture shows at that pixel', (_, choices) => {
  const subjects = [
    { name: 'a', scene: colorCube(), units: 'centimeter' },
    { name: 'b', scene: colorCube(10), units: 'millimeter' },
  ].slice(0, choices.compare ? 2 : 1);
  const shot = viewOf(subjects[0].scene, {
    plain: true,
    lights: [sun([0, 0, 1], [0, 0, 0])],
    ambient: 1,
    rotate: [10, 20, 0],
    ...choices,
  });
  const { data } = pictureDrawer({ inspectingDrawer }).draw(subjects, shot, GRID).image;
  let count = 0;
  for (let at = 0; at < 160 * 96; at += 37) {
    if (data[at * 4 + 3] === 0) continue;
    const [x, y] = [(at % 160) + 0.5, Math.floor(at / 160) + 0.5];
    const { model, position, center, hit } = pickAt(subjects, shot, GRID, {}, [x, y]);
    const color = range(3).map((k) => srgbToLinear(data[at * 4 + k] / 255));
    expect(length(subtract(center, color))).toBeLessThan(0.015);
    expect(model).toBe(choices.compare && x > 80 ? 1 : 0);
    expect(position).toEqual(near(center.map((value) => value * (model ? 10 : 1))));
    expectOnTriangle(hit);
    count++;
  }
  expect(count).toBeGreaterThan(20);
  expect(pickAt(subjects, shot, GRID, {}, [0.5, 0.5])).toBeUndefined();
});

test('instances of one mesh are told apart', () => {
  const mesh = polygons(box());
  const scene = sceneOf(...range(5).map((i) => node(mesh, {}, translation([3 * i, 0, 0]))));
  expect(range(5).map((i) => pickToward(scene, FLAT_ON, [3 * i, 0.5, 1]).hit.instance)).toEqual(range(5));
});

test('through a section or hidden parts, the triangle is that of the whole model', () => {
  const mesh = boxes(cube(1), cube(0.8, { inward: true }), { min: [-1, -1, 1], max: [1, 1, 2] });
  const scene = sceneOf({ ...node([square(1, 3)]), name: 'lid' }, node(mesh));
  const section = { axis: 'z', side: '+', position: 0, isPercent: false };
  const far = pickToward(scene, { ...FLAT_ON, section }, [0.3, 0.1, 0]);
  expect([far.position, far.hit.instance, far.hit.mesh === mesh, far.hit.index >> 1]).toEqual([
    near([0.3, 0.1, -0.8]),
    1,
    true,
    10,
  ]);
  expectOnTriangle(far.hit);

  const cutWall = pickToward(scene, { ...FLAT_ON, rotate: [0, 30, 0], section }, [-1, 0.2, -0.4]);
  expect([cutWall.position, cutWall.hit.index >> 1]).toEqual([near([-1, 0.2, -0.4], 9), 0]);
  expectOnTriangle(cutWall.hit);

  const cap = pickToward(scene, { ...FLAT_ON, section }, [0.9, 0.1, 0]);
  expect([cap.position, cap.hit]).toEqual([near([0.9, 0.1, 0]), undefined]);

  // The two boxes touch at z = 1, and only the face of the one that shows counts.
  const from = (view, hide) => pickToward(scene, { view, ortho: true, hide }, [0.3, 0.1, 1]);
  expect([from('front', ['1,4']).position, from('front', ['1,4']).hit.index >> 1]).toEqual([near([0.3, 0.1, 1]), 5]);
  expect([from('back', ['2,3']).position, from('back', ['2,3']).hit.index >> 1]).toEqual([near([0.3, 0.1, 1]), 16]);
});

test('culled and clear faces are looked through, and glass is not', () => {
  const depthOf = (front, choices = {}) =>
    pickToward(sceneOf(front, node(box())), { ...FLAT_ON, ...choices }, [0.2, 0.1, 0]).position[2];
  const back = node(polygons([square(1, 2).reverse()], { isSingleSided: true }));
  const pane = (opacity, alphaMode) => node([square(1, 2)], { opacity, alphaMode });
  expect([depthOf(back), depthOf(back, { cull: false }), depthOf(back, { defects: true })]).toEqual(near([1, 2, 2]));
  expect([pane(0.3, 'blend'), pane(0, 'blend'), pane(0.3, 'mask')].map((each) => depthOf(each))).toEqual(
    near([2, 1, 1]),
  );
});

test('the ground is never picked', () => {
  const scene = sceneOf(node(box()));
  const shot = viewOf(scene, { ground: true });
  const { data } = pictureDrawer().draw([{ name: 'a', scene }], shot, GRID).image;
  const covered = range(160 * 96).filter((at) => at % 53 === 0 && data[at * 4 + 3] === 255);
  const picks = covered.map((at) => pick(scene, { ground: true }, [at % 160, Math.floor(at / 160)]));
  expect(picks).toContain(undefined);
  const sizes = picks.flatMap((each) => (each ? Math.max(...each.position.map(Math.abs)) : []));
  expect(sizes.length).toBeGreaterThan(10);
  expect(sizes).toEqual(
    near(
      sizes.map(() => 1),
      9,
    ),
  );
});

test('a pose is picked as it is at that time', () => {
  const weights = { value: [0], tracks: [{ times: [0, 1], values: [0, 1], interpolation: 'linear' }] };
  const morph = { targets: [{ positions: Float32Array.from(range(4).flatMap(() => [0, 0, 2])) }], weights };
  const scene = createScene(createNode({ mesh: polygons([square()]), deformation: { morph } }), {
    clips: [{ name: '', duration: 1 }],
  });
  const { position, hit } = pickToward(scene, { view: 'front', time: 0.25 }, [0.3, 0.4, 0.5]);
  expect(position).toEqual(near([0.3, 0.4, 0.5]));
  expectOnTriangle(hit);
});

test('a point or a line is picked from a row of text away, unless a face hides it', () => {
  const marks = [
    node(
      dots([
        [-3, 0, 0],
        [0, 0, -1],
        [0.6, 0.6, 0],
      ]),
    ),
    node(
      segments([
        [2, -1, -2],
        [3, 1, 2],
      ]),
    ),
  ];
  const scene = sceneOf(...marks, node([square(1, 0)]));
  const front = { view: 'front' };
  expect(pickToward(scene, front, [-3, 0, 0], [2, 3]).hit).toMatchObject({
    kind: 'points',
    index: 0,
    position: [-3, 0, 0],
  });
  expect(pickToward(scene, front, [-3, 0, 0], [0, 5])).toBeUndefined();
  expect(pickToward(scene, front, [0, 0, -1]).hit.kind).toBe('triangles');
  expect(pickToward(scene, front, [0.6, 0.6, 0], [1, 0]).hit).toMatchObject({ kind: 'points', index: 2 });
  expect(pickToward(scene, front, [2.75, 0.5, 1]).hit).toMatchObject({
    kind: 'lines',
    position: near([2.75, 0.5, 1], 9),
  });
});

test('a line that passes the eye is picked where it shows', () => {
  const scene = sceneOf(
    node(
      segments([
        [0.1, 0, -1],
        [0.1, 0, 1],
      ]),
    ),
    node(dots([[-0.1, 0, 0]])),
  );
  expect(pickToward(scene, { view: 'front', eye: 0.5, zoom: 0.1 }, [0.1, 0, 0.2]).position).toEqual(
    near([0.1, 0, 0.2]),
  );
});

test('a cloud is picked on its near side', () => {
  const random = seeded(2);
  const scene = sceneOf(node(dots(range(20_000).map(() => normalize(range(3).map(() => random() - 0.5))))));
  for (let i = 0; i < 30; i++) {
    const [x, y] = [random() - 0.5, random() - 0.5];
    const { position } = pickToward(scene, FLAT_ON, [x, y, 0]);
    expect(length(subtract(position, [x, y, Math.sqrt(1 - x * x - y * y)]))).toBeLessThan(0.12);
  }
});

test('wires and vertices are picked at the back too, where the style shows them', () => {
  const scene = sceneOf(node(box()));
  const at = (style, point) => pickToward(scene, { view: 'front', eye: 2, style }, point).position;
  expect(at('wire', [1, 0.3, -1])).toEqual(near([1, 0.3, -1]));
  expect(at('points', [1, 1, -1])).toEqual(near([1, 1, -1]));
  expect(at('hidden-line', [1, 0.3, -1])[2]).toBeCloseTo(1);
  expect(at('wire', [0.1, 0.05, 1])).toEqual(near([0.1, 0.05, 1]));
});

test('without a pixel, it is the surface that shows closest to the middle', () => {
  const scene = sceneOf(node([square(1, 0, -9), square(1, 0, 9), square(1, 0, 0, 4), square(1, 0, 0, -5)]));
  const { position } = pick(scene, { ...FLAT_ON, center: [0, 0, 0] });
  expect(length(subtract(position, [0, 3, 0]))).toBeLessThan(0.15);
  expect(pick(scene, { ...FLAT_ON, center: [0, 0, 0], zoom: 5 })).toBeUndefined();
  expect(pick(sceneOf(node(box())), { ...FLAT_ON, view: 'left', views: '4' }).position).toEqual(near([-1, 0, 0]));
});
