import { expect, test } from 'vitest';
import { buildScene, loadModel, render } from '../../src/index.ts';
import { normalize } from '../../src/math/vector.ts';

const SIZE = [96, 72];

function largestDifference(a, b) {
  return a.data.reduce((largest, byte, i) => Math.max(largest, Math.abs(byte - b.data[i])), 0);
}

function meanDifference(a, b) {
  return a.data.reduce((sum, byte, i) => sum + Math.abs(byte - b.data[i]), 0) / a.data.length;
}

/** The opaque pixels, with their places as shares of the picture's sides. */
const pixelsOf = ({ width, height, data }) =>
  Array.from({ length: width * height }, (_, i) => {
    const [red, green, blue, alpha] = data.subarray(i * 4, i * 4 + 4);
    return { x: (i % width) / width, y: Math.floor(i / width) / height, red, green, blue, alpha };
  }).filter(({ alpha }) => alpha === 255);

const reddest = (pixels) => pixels.reduce((best, pixel) => (pixel.red > best.red ? pixel : best));

test('per-pixel shading shows a highlight in the middle of the blue triangle, which Gouraud shading misses', async () => {
  const scene = await loadModel('models/triangles-2.yaml');
  // The blue body has little red in it, and the white highlight much.
  const brightest = (shading) => reddest(pixelsOf(render(scene, { size: SIZE, plain: true, shading })));
  const highlight = brightest('phong');
  expect(highlight.red).toBeGreaterThan(190);
  expect(Math.hypot(highlight.x - 0.5, highlight.y - 0.5)).toBeLessThan(0.1);
  expect(brightest('gouraud').red).toBeLessThan(60);
});

test('the bar runs from dull, reddish ore to shining, bluish metal', async () => {
  const pixels = pixelsOf(render(await loadModel('models/metal-bar.yaml'), { size: SIZE, plain: true }));
  const ore = pixels.filter(({ x }) => x < 0.15);
  const metal = pixels.filter(({ x }) => x > 0.85);
  expect(Math.min(ore.length, metal.length)).toBeGreaterThan(50);
  expect(ore.every(({ red, blue }) => red > blue && blue < 110)).toBe(true);
  expect(metal.every(({ red, blue }) => blue >= red)).toBe(true);
  expect(Math.max(...metal.map(({ blue }) => blue))).toBe(255);
});

test.each(['metal-bar', 'figure', 'triangles-1', 'triangles-2', 'triangles-3'])(
  '%s moves, and loops with no seam',
  async (name) => {
    const scene = await loadModel(`models/${name}.yaml`);
    const at = (share) => render(scene, { size: SIZE, fit: 'turn', time: share * scene.clips[0].duration });
    const start = at(0);
    expect(meanDifference(start, at(0.3))).toBeGreaterThan(1);
    expect(meanDifference(start, at(1 - 1e-7))).toBeLessThan(0.01);
  },
);

// Each row: a step, where it takes a point, and where it takes a normal, worked out by hand.
test.each([
  [{ scale: [2, 1, 0.5] }, ([x, y, z]) => [2 * x, y, z / 2], ([x, y, z]) => [x / 2, y, 2 * z]],
  [{ shear: { xy: 0.75 } }, ([x, y, z]) => [x + 0.75 * y, y, z], ([x, y, z]) => [x, y - 0.75 * x, z]],
  [{ scale: [-2, 1, 1] }, ([x, y, z]) => [-2 * x, y, z], ([x, y, z]) => [-x / 2, y, z]],
])('a node under %j is lit as the same shape modeled directly', (step, movePoint, moveNormal) => {
  // Flat faces have the same normal at each corner, so that no difference comes from interpolating unit vectors.
  const faces = [-1, 1].flatMap((x) =>
    [-1, 1].map((y) => ({
      corners: [
        [x, 0, 0],
        [0, y, 0],
        [0, 0, 1],
      ],
      normal: [x, y, 1],
    })),
  );
  const shape = (point, direction, hasNormals) =>
    faces.map(({ corners, normal }) => ({
      triangle: corners.map((corner) => ({
        position: point(corner),
        normal: hasNormals ? normalize(direction(normal)) : undefined,
      })),
    }));
  const same = (vector) => vector;
  const options = {
    size: SIZE,
    view: 'front',
    rotate: [9, 13, 4],
    plain: true,
    light: [-1, 2, 3],
    pointLight: '1,0,2:teal',
    specularity: 0.4,
  };
  for (const hasNormals of [true, false]) {
    const transformed = render(
      buildScene({ scene: [{ transform: [step], children: shape(same, same, hasNormals) }] }),
      options,
    );
    const direct = render(buildScene({ scene: shape(movePoint, moveNormal, hasNormals) }), options);
    expect(new Set(pixelsOf(direct).map(({ red }) => red)).size).toBeGreaterThan(3);
    expect(largestDifference(transformed, direct)).toBeLessThanOrEqual(1);
  }
});
