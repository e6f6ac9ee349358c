import { createMesh } from '../../src/geometry/mesh.ts';
import { createCamera, projectPoint } from '../../src/render/camera/camera.ts';
import { Renderer } from '../../src/render/renderer.ts';
import { createMaterial } from '../../src/scene/material.ts';
import { createNode, createScene } from '../../src/scene/scene.ts';
import { resolveView } from '../../src/scene/view.ts';
import { decode } from '../support/reference-renderer.ts';

export const [RED, GREEN, BLUE] = [0, 1, 2].map((channel) => [0, 1, 2].map((k) => +(k === channel)));
export const [BLACK, WHITE] = [0, 1].map((level) => [level, level, level]);
export const PLAIN = { plain: true, view: 'front' };
export const FLAT_ON = { view: 'front', ortho: true };
export const NO_EFFECTS = { shadows: false, occlusion: false, outlines: false };

export const range = (length) => Array.from({ length }, (_, i) => i);
export const sun = (vector, color = WHITE) => ({ kind: 'directional', vector, color });
export const lamp = (vector, color = WHITE) => ({ kind: 'point', vector, color });
/** A material that shows this color whatever the light. */
export const glowing = (emission, more = {}) => ({ emission, bodyColor: BLACK, specularity: 0, ...more });
export const attribute = (values) => ({ values: Float32Array.from(values.flat()) });

/** Gives numbers between two limits, the same ones for the same seed. */
export function seeded(seed) {
  let state = Math.imul(seed + 1, 0x9e3779b1);
  return (low = 0, high = 1) => {
    state = (state + 0x6d2b79f5) | 0;
    const mixed = Math.imul(state ^ (state >>> 15), 0x85ebca6b);
    return low + ((high - low) * (Math.imul(mixed ^ (mixed >>> 13), 0xc2b2ae35) >>> 0)) / 2 ** 32;
  };
}

/** Convex polygons that share no positions. */
export function polygons(faces, fields = {}) {
  const [triangles, diagonals] = [[], []];
  let first = 0;
  for (const { length } of faces) {
    for (let i = 2; i < length; i++) {
      triangles.push(first, first + i - 1, first + i);
      diagonals.push((i > 2 ? 1 : 0) | (i < length - 1 ? 4 : 0));
    }
    first += length;
  }
  return createMesh({
    positions: Float32Array.from(faces.flat(2)),
    triangles: Uint32Array.from(triangles),
    diagonals: Uint8Array.from(diagonals),
    ...fields,
  });
}

export const segments = (points, fields = {}) =>
  createMesh({ positions: Float32Array.from(points.flat()), lines: Uint32Array.from(points.keys()), ...fields });

export const dots = (points, fields = {}) =>
  createMesh({ positions: Float32Array.from(points.flat()), points: Uint32Array.from(points.keys()), ...fields });

/** It faces +z. */
export const square = (half = 1, z = 0, x = 0, y = 0) => [
  [x - half, y - half, z],
  [x + half, y - half, z],
  [x + half, y + half, z],
  [x - half, y + half, z],
];

export const box = (size = [1, 1, 1], center = [0, 0, 0]) =>
  range(6).map((side) =>
    (side < 3 ? square(1, 1) : square(1, -1).reverse()).map((corner) =>
      range(3).map((k) => center[k] + size[k] * corner[(k + side) % 3]),
    ),
  );

/** Quadrilaterals between the points that `at(column, row)` gives. */
export function grid(columns, rows, at) {
  const points = range(rows + 1).map((row) => range(columns + 1).map((column) => at(column, row)));
  return range(rows).flatMap((j) =>
    range(columns).map((i) => [points[j][i], points[j][i + 1], points[j + 1][i + 1], points[j + 1][i]]),
  );
}

export const sphere = (rings = 24) =>
  grid(2 * rings, rings, (column, row) => {
    const [around, up] = [(Math.PI * (column % (2 * rings))) / rings, (Math.PI * row) / rings];
    const radius = row % rings === 0 ? 0 : Math.sin(up);
    return [radius * Math.sin(around) + 0, -Math.cos(up), radius * Math.cos(around) + 0];
  });

/** `shape` is a mesh, or a list of polygons. */
export const node = (shape, material = {}, matrix?) =>
  createNode({ mesh: Array.isArray(shape) ? polygons(shape) : shape, materials: [createMaterial(material)], matrix });

export const sceneOf = (...children) => createScene(createNode({ children }));

/** Renders, and gives the picture with ways to measure it. */
export function draw(scene, chosen = {}, { width = 48, height = width, pixelAspect = 1, ...options } = {}) {
  const [view, canvas] = [resolveView(scene, chosen), { width, height, pixelAspect }];
  const renderer = new Renderer();
  const { data } = renderer.render(scene, view, canvas, options);
  const camera = createCamera(options.framedBy ?? scene, view, canvas);
  const at = (x, y) => [...data.subarray((y * width + x) * 4, (y * width + x + 1) * 4)];
  const placeOf = (point) => projectPoint(camera, point).slice(0, 2).map(Math.floor);
  const places = () => range(width * height).map((i) => [i % width, Math.floor(i / width)]);
  const covered = (least = 1) => places().filter((_, i) => data[i * 4 + 3] >= least);
  return {
    ...{ width, height, data, view, renderer, camera, lens: camera.lens, at, placeOf, places, covered },
    /** The pixel that a point of the scene lands in. */
    pixelOf: (point) => at(...placeOf(point)),
    /** The linear green there. */
    lightOf: (point) => decode(at(...placeOf(point))[1]),
    /** The margins around all that shows: left, right, top and bottom. */
    margins() {
      const [xs, ys] = [0, 1].map((k) => [...new Set(covered().map((place) => place[k]))]);
      return [Math.min(...xs), width - 1 - Math.max(...xs), Math.min(...ys), height - 1 - Math.max(...ys)];
    },
  };
}

export const largestDifference = (one, other) =>
  one.reduce((largest, value, i) => Math.max(largest, Math.abs(value - other[i])), 0);
