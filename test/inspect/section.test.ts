import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { sceneArea } from '../../src/analysis/measure.ts';
import { sectionOf } from '../../src/analysis/section/section.ts';
import { topologyOf } from '../../src/analysis/topology/topology.ts';
import { finish } from '../../src/base/steps.ts';
import { createMesh } from '../../src/geometry/mesh.ts';
import { determinant, inOrder, scaling, transformPoint, translation } from '../../src/math/matrix.ts';
import { rotationOfAngles } from '../../src/math/rotation.ts';
import { cross, dot, subtract, vectorAt } from '../../src/math/vector.ts';
import { forEachInstance } from '../../src/scene/instances.ts';
import { DEFAULT_POSE } from '../../src/scene/keyframes.ts';
import { createMaterial } from '../../src/scene/material.ts';
import { createNode, createScene } from '../../src/scene/scene.ts';
import { sceneBounds } from '../../src/scene/world-points.ts';
import { read } from '../support/models.ts';
import { boxes, cube, near, sceneOf } from './support.ts';

const CAP = createMaterial({ name: 'cap' });

function cut(scene, position = 0, axis = 2, sign = 1) {
  const section = finish(sectionOf(scene, DEFAULT_POSE, { axis, sign, position }, sceneBounds(scene), () => CAP));
  const nodes = section.scene.root.children;
  const [caps, rest] = [true, false].map((isCap) => nodes.filter(({ materials }) => (materials[0] === CAP) === isCap));
  const areaOf = (children) => sceneArea(createScene(createNode({ children })));
  return { ...section, caps, rest, capArea: areaOf(caps), restArea: areaOf(rest) };
}

test.each([
  ['a solid', [cube(3)], 36],
  ['a cavity', [cube(3), cube(2, { inward: true })], 20],
  ['an island in a cavity', [cube(1), cube(3), cube(2, { inward: true })], 24],
  ['a mesh that is inside out', [cube(3, { inward: true }), cube(2)], 20],
  ['a solid with one face flipped', [cube(3, { flipped: [1] }), cube(2, { inward: true, flipped: [2] })], 20],
  ['solids that share a face', [cube(1), { min: [1, -1, -1], max: [3, 1, 1] }], 8],
  ['solids that share an edge', [cube(1), { min: [1, 1, -1], max: [3, 3, 1] }], 8],
  ['a solid with a hole away from the cut', [cube(3, { without: [4] })], 36],
  ['a solid with a hole in the cut', [cube(3, { without: [0] })], 0],
])('the cap of %s', (_, list, area) => expect(cut(sceneOf(boxes(...list))).capArea).toBeCloseTo(area, 5));

test('a solid sunk into another is no hole', () => {
  expect(cut(sceneOf(boxes(cube(3), cube(1)))).capArea).toBeGreaterThanOrEqual(36);
  const mirrored = createNode({ mesh: boxes(cube(1)), matrix: scaling([-1, 1, 1]) });
  expect(cut(sceneOf(boxes(cube(3)), { children: [mirrored] })).capArea).toBeGreaterThanOrEqual(36);
});

test('a cut that encloses nothing comes back as lines', () => {
  const { openCuts } = cut(sceneOf(boxes(cube(3, { without: [0] }))));
  // Three sides of two triangles each.
  expect(openCuts.lines).toHaveLength(12);
});

test('a face in the plane gives way to the cap', () => {
  expect(cut(sceneOf(boxes(cube(1))), 1)).toMatchObject({ capArea: 4, restArea: 20 });
  expect(cut(sceneOf(boxes(cube(1))), -1)).toMatchObject({ capArea: 0, restArea: 0 });
});

test('a cube cut across its diagonal shows a regular hexagon, also far from the origin', () => {
  const onCorner = rotationOfAngles([45, (-Math.atan(Math.SQRT1_2) * 180) / Math.PI, 0]);
  const scene = sceneOf(boxes(cube(1)), { matrix: inOrder(onCorner, translation([5e6, -7e6, 9e6])) });
  expect(cut(scene, 9e6).capArea).toBeCloseTo(3 * Math.sqrt(3), 4);
});

test('a mesh whose float32 positions are far from zero is cut between them', () => {
  const mesh = boxes(cube(1));
  const far = createMesh({ ...mesh, positions: mesh.positions.map((value, i) => value + [5e5, 4e6, 5e6][i % 3]) });
  const { capArea, restArea, rest } = cut(sceneOf(far), 5e6 + 0.3);
  expect([capArea, restArea]).toEqual([expect.closeTo(4, 5), expect.closeTo(4 + 8 * 1.3, 5)]);
  expect(sceneBounds(createScene(rest[0])).min).toEqual([5e5 - 1, 4e6 - 1, 5e6 - 1]);
});

test('a solid in two meshes, with rounding between them, is capped', () => {
  const [left, right] = [
    [1, 3],
    [0, 2, 4, 5],
  ].map((without) => boxes(cube(1, { without })));
  const moved = createNode({ mesh: right, matrix: translation([1e-7, 2e-7, 0]) });
  expect(cut(sceneOf(left, { children: [moved] })).capArea).toBeCloseTo(4, 4);
});

test('both halves of a solid are closed and wound outward, and add up to the whole', async () => {
  const gear = (await read(readFileSync('models/gear.obj'), '.obj')).scene;
  const hollow = sceneOf(boxes(cube(3), cube(2, { inward: true }), cube(1)));
  const angle = fc.integer({ min: 1, max: 89 });
  const inputs = [
    fc.constantFrom(gear, hollow),
    fc.tuple(angle, angle, angle),
    fc.nat(2),
    fc.integer({ min: 30, max: 70 }),
  ];
  const property = fc.property(...inputs, fc.constantFrom(1, -1), (model, angles, axis, percent, mirror) => {
    const matrix = inOrder(scaling([mirror, 1, 2]), rotationOfAngles(angles));
    const scene = createScene(createNode({ matrix, children: [model.root] }));
    const { min, max } = sceneBounds(scene);
    const halves = [1, -1].map((sign) => cut(scene, min[axis] + ((max[axis] - min[axis]) * percent) / 100, axis, sign));
    // With one tip for both, caps that were missing or turned over would cancel.
    const [one, other] = [signedVolume(halves[0].scene, [3, 5, 7]), signedVolume(halves[1].scene, [-2, -4, -1])];
    expect((one + other) / topologyOf(scene).volume).toBeCloseTo(1, 4);
    expect((halves[0].restArea + halves[1].restArea) / sceneArea(scene)).toBeCloseTo(1, 5);
    expect(halves.map(({ openCuts }) => openCuts.lines.length)).toEqual([0, 0]);
  });
  fc.assert(property, { seed: 1, numRuns: 20 });
});

/** Of the cones from `tip` to every face. */
function signedVolume(scene, tip) {
  let sum = 0;
  forEachInstance(scene, DEFAULT_POSE, ({ positions, triangles }, matrix) => {
    for (let at = 0; at < triangles.length; at += 3) {
      const [a, b, c] = [0, 1, 2].map((k) =>
        subtract(transformPoint(matrix, vectorAt(positions, triangles[at + k])), tip),
      );
      sum += (Math.sign(determinant(matrix)) * dot(a, cross(b, c))) / 6;
    }
  });
  return sum;
}

test('attributes are carried to the cut, and lines and points are cut too', () => {
  const positions = Float32Array.of(0, 0, -1, 4, 0, 3, 0, 4, -1);
  const mesh = createMesh({
    positions,
    triangles: Uint32Array.of(0, 1, 2),
    lines: Uint32Array.of(1, 0),
    points: Uint32Array.of(1, 2),
    bodyColors: { values: positions.map((value) => (value + 1) / 5) },
    uvs: { values: Float32Array.of(0, 4, 4, 0, 0, 0), indices: Uint32Array.of(2, 1, 0) },
  });
  const kept = cut(sceneOf(mesh)).rest[0].mesh;
  const at = (values, index, width) => [...values.subarray(index * width, (index + 1) * width)];
  expect(kept.triangles).toHaveLength(6);
  kept.triangles.forEach((vertex, corner) => {
    const position = at(kept.positions, vertex, 3);
    expect(at(kept.bodyColors.values, vertex, 3)).toEqual(near(position.map((value) => (value + 1) / 5)));
    expect(at(kept.uvs.values, kept.uvs.indices[corner], 2)).toEqual(near(position.slice(0, 2)));
  });
  expect([...kept.lines].map((end) => at(kept.positions, end, 3))).toEqual([
    [0, 0, -1],
    [1, 0, 0],
  ]);
  expect([...kept.points]).toEqual([2]);
});

test('a mesh that the plane misses is shared', () => {
  const mesh = boxes(cube(1));
  expect(cut(sceneOf(mesh), 2).rest[0].mesh).toBe(mesh);
});
