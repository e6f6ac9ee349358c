import { describe, expect, test } from 'vitest';
import { scaling } from '../../src/math/matrix.ts';
import { scale } from '../../src/math/vector.ts';
import { STYLES } from '../../src/scene/view.ts';
import { decode, referenceRenderer, rotate } from '../support/reference-renderer.ts';
import {
  attribute,
  BLUE,
  box,
  dots,
  draw,
  FLAT_ON,
  GREEN,
  glowing,
  grid,
  largestDifference,
  node,
  PLAIN,
  RED,
  range,
  sceneOf,
  seeded,
  segments,
  sphere,
  square,
  sun,
  WHITE,
} from './support.ts';

const ball = sceneOf(node(sphere(), { bodyColor: WHITE }));
const cube = sceneOf(node(box()));

test('the normals style shows x, y and z as red, green and blue', () => {
  const angles = [-25, 40, 0];
  const expected = rotate([0, 0, 1], angles).map((value) => 127.5 * (value + 1));
  const picture = draw(sceneOf(node([square()])), { view: 'front', style: 'normals', rotate: angles });
  expect(largestDifference(picture.at(24, 24), [...expected, 255])).toBeLessThanOrEqual(1);
});

test.each([
  ['depth', (z) => 127.5 * (z + 1), (byte) => byte],
  ['depth-cue', (z) => 255 * (0.1 + (0.9 * (z + 1)) / 2), (byte) => 255 * decode(byte)],
])('the %s style is linear in z, whatever the light', (style, expected, read) => {
  const scene = sceneOf(node(box(), { bodyColor: WHITE }));
  const picture = draw(scene, { ...PLAIN, style, rotate: [25, 35, 5], lights: [sun([0, 0, -1])] }, { width: 20 });
  const reference = referenceRenderer(scene, picture.view, picture.lens);
  const errors = picture.covered().flatMap(([x, y]) =>
    reference
      .hitsAt(x + 0.5, y + 0.5)
      .slice(0, 1)
      .map(({ point }) => Math.abs(read(picture.at(x, y)[0]) - expected(point[2]))),
  );
  expect(errors.length).toBeGreaterThan(150);
  expect(Math.max(...errors)).toBeLessThan(1.5);
});

test('the points style draws each vertex and nothing else', () => {
  const picture = draw(cube, { plain: true, style: 'points' });
  expect(new Set(picture.covered().map(String))).toEqual(new Set(box().flat().map(picture.placeOf).map(String)));
});

test('the edges style is the solid one with darker edges, and no diagonals', () => {
  const scene = sceneOf(node(grid(2, 2, (x, y) => [x - 1, y - 1, 0])));
  const [solid, edges] = ['solid', 'edges'].map((style) => draw(scene, { ...FLAT_ON, style }, { width: 49 }));
  expect(edges.pixelOf([0.5, 0.5, 0])).toEqual(solid.pixelOf([0.5, 0.5, 0]));
  expect(edges.lightOf([0, 0.5, 0])).toBeLessThan(solid.lightOf([0, 0.5, 0]) / 3);
});

test('a wireframe shows the far edges too, and dimmer', () => {
  const picture = draw(cube, { ...PLAIN, style: 'wire' }, { width: 49 });
  expect(picture.pixelOf([0, 1, -1])[3]).toBe(255);
  expect(picture.lightOf([0, 1, -1])).toBeLessThan(picture.lightOf([0, 1, 1]) / 2);
});

describe('hidden lines', () => {
  const alphasOf = (picture) => picture.data.filter((_, i) => i % 4 === 3);
  const cases = [1e-6, 1, 1e6].flatMap((size) =>
    [{}, { ortho: true }, { zoom: 1.7, eye: 2 }].map((camera) => [size, camera]),
  );

  test.each(cases)('a cube of size %d seen with %j is the wireframe of the faces toward the eye', (size, camera) => {
    const random = seeded(Math.log10(size) + 6);
    const faces = box().map((face) => face.map((point) => scale(point, size)));
    const scene = sceneOf(node(faces));
    for (const plain of [true, false, true]) {
      const angles = [random(30, 45), random(30, 60) + 90 * Math.floor(random(0, 4)), random(0, 360)];
      const chosen = {
        view: 'front',
        plain,
        rotate: angles,
        lights: [sun([random(-1, 1), random(-1, 1), -1])],
        ...camera,
      };
      const hidden = draw(scene, { ...chosen, style: 'hidden-line' }, { width: 64 });
      // A face of a cube whose radius is 1 lies 1/√3 from the center.
      const least = camera.ortho ? 0 : 1 / Math.sqrt(3) / hidden.view.eye;
      const facing = faces.filter(
        ([a, , c]) =>
          rotate(
            range(3).map((k) => (a[k] + c[k]) / 2 / size),
            angles,
          )[2] > least,
      );
      const wire = draw(sceneOf(node(facing)), { ...chosen, style: 'wire' }, { width: 64, framedBy: scene });

      const [actual, expected] = [hidden, wire].map(alphasOf);
      const isNearCorner = ([x, y]) =>
        faces
          .flat()
          .map(hidden.placeOf)
          .some(([cx, cy]) => Math.hypot(cx - x, cy - y) < 4);
      expect(wire.covered().length).toBeGreaterThan(60);
      expect(
        hidden.places().filter((_, i) => actual[i] < expected[i] - 32),
        'stitching',
      ).toEqual([]);
      expect(
        hidden.places().filter((place, i) => actual[i] > expected[i] + 32 && !isNearCorner(place)),
        'show-through',
      ).toEqual([]);
    }
  });

  test.each([0, 45, 80, 87])('a sheet tilted by %d degrees hides none of its own lines', (tilt) => {
    const sheet = sceneOf(node(grid(6, 6, (x, y) => [x, y, 0])));
    for (const zoom of [1, 300]) {
      const [hidden, wire] = ['hidden-line', 'wire'].map((style) =>
        draw(sheet, { ...PLAIN, style, zoom, rotate: [tilt, 0, 20] }),
      );
      expect(wire.covered().length).toBeGreaterThan(30);
      expect(hidden.covered()).toEqual(wire.covered());
    }
  });

  test.each([1e-6, 1, 1e6])('a wall of size %d hides lines that are a fiftieth of that behind it', (size) => {
    const [wall, behind] = [[square()], [square(0.5, -0.02)]].map((faces) =>
      node(faces, {}, scaling([size, size, size])),
    );
    const framedBy = sceneOf(wall);
    const chosen = { ...PLAIN, style: 'hidden-line', rotate: [10, 15, 0] };
    const [both, alone] = [sceneOf(wall, behind), framedBy].map((scene) =>
      draw(scene, chosen, { width: 100, framedBy }),
    );
    expect(both.covered()).toEqual(alone.covered());
  });
});

describe("a model's own lines and points", () => {
  const marks = (z) => [
    node(
      segments([
        [-0.9, 0, z],
        [0.9, 0, z],
      ]),
      { bodyColor: RED },
    ),
    node(dots([[0, 0.5, z]]), { bodyColor: RED }),
  ];
  const isRed = ([red, green]) => red > 50 && green === 0;

  test.each(STYLES)('show in front of a face in the %s style, and behind it only if faces are left out', (style) => {
    for (const z of [0.3, 0, -0.3]) {
      const picture = draw(sceneOf(node([square()]), ...marks(z)), { ...PLAIN, style }, { width: 49 });
      const shows = z >= 0 || style === 'wire' || style === 'points';
      expect([isRed(picture.pixelOf([0.4, 0, z])), isRed(picture.pixelOf([0, 0.5, z]))]).toEqual([shows, shows]);
    }
  });

  test('are cut at the near plane, and not mirrored through the eye', () => {
    const scene = sceneOf(
      node(
        segments([
          [0.1, 0, -1],
          [0.1, 0, 1],
        ]),
      ),
      node(dots([[0, 0.1, 0.9]])),
    );
    const picture = draw(scene, { ...PLAIN, eye: 0.5, zoom: 0.3 }, { width: 49, framedBy: ball });
    const [start] = picture.placeOf([0.1, 0, -1]);
    const covered = picture.covered();
    expect(Math.abs(covered[0][0] - start)).toBeLessThanOrEqual(1);
    expect(covered).toEqual(range(49 - covered[0][0]).map((i) => [covered[0][0] + i, 24]));
  });

  test('cross the canvas unbroken at any zoom', () => {
    const scene = sceneOf(
      node(
        segments([
          [-1, -0.5, 0],
          [1, 0.5, 0],
        ]),
      ),
    );
    for (const zoom of [2, 1e3, 1e7]) {
      expect(
        draw(scene, { ...PLAIN, zoom })
          .covered()
          .map(([x]) => x)
          .sort((a, b) => a - b),
      ).toEqual(range(48));
    }
  });

  test('blend the colors of their ends', () => {
    const line = segments(
      [
        [-1, 0, 0],
        [1, 0, 0],
      ],
      { bodyColors: attribute([RED, BLUE]) },
    );
    expect(
      largestDifference(draw(sceneOf(node(line)), PLAIN, { width: 49 }).at(24, 24), [188, 0, 188, 255]),
    ).toBeLessThanOrEqual(1);
  });
});

test('a crowded wireframe fades, while its creases and its outline stay', () => {
  const fine = box().flatMap(([a, b, , d]) =>
    grid(24, 24, (i, j) => a.map((value, k) => value + ((b[k] - value) * i + (d[k] - value) * j) / 24)),
  );
  const [dense, coarse] = [sceneOf(node(fine)), cube].map((scene) =>
    draw(scene, { style: 'hidden-line' }, { width: 32 }),
  );
  expect(dense.pixelOf([0, 0, 1])[3]).toBeLessThan(60);
  expect(coarse.covered(200).length).toBeGreaterThan(30);
  expect(coarse.covered(200).filter((place) => dense.at(...place)[3] < 128)).toEqual([]);

  const round = draw(ball, { ...FLAT_ON, style: 'wire' }, { width: 20 });
  const row = range(20).map((x) => round.at(x, 10)[3]);
  expect(Math.max(...row.slice(5, 15))).toBeLessThan(60);
  expect(Math.min(row[0] + row[1], row[18] + row[19])).toBeGreaterThan(180);
});

test('an annotation has its own color and width, and shows through a surface as much as asked', () => {
  const scene = sceneOf(node([square()], glowing(BLUE)));
  const column = (z, showThrough) => {
    const annotations = [
      {
        mesh: segments([
          [-1, 0, z],
          [1, 0, z],
        ]),
        color: GREEN,
        width: 3,
        showThrough,
      },
    ];
    const picture = draw(scene, PLAIN, { width: 49, annotations });
    return range(5).map((i) => decode(picture.at(24, 22 + i)[1]));
  };
  expect(column(0.2, 0)).toEqual([0, 1, 1, 1, 0]);
  expect(column(-0.2, 0)).toEqual([0, 0, 0, 0, 0]);
  expect(column(-0.2, 0.3)).toEqual([0, 0.3, 0.3, 0.3, 0].map((share) => expect.closeTo(share, 1.7)));
});

test.each([{}, { ortho: true }, { pan: [0.3, 0.1], eye: 2.5 }])(
  'a tube of slivers has the outline of a coarser one, and no more: %j',
  (chosen) => {
    const inked = (sides) => {
      const around = (column) => (2 * Math.PI * (column % sides)) / sides;
      const tube = grid(sides, 1, (column, row) => [Math.sin(around(column)) + 3, 2 * row, Math.cos(around(column))]);
      return draw(sceneOf(node(tube)), { style: 'wire', ...chosen }, { width: 40, samplesPerSide: 1 }).covered().length;
    };
    expect(inked(30_000) / inked(300)).toBeCloseTo(1, 1);
  },
);
