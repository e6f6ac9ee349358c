import { describe, expect, test } from 'vitest';
import { cutMesh } from '../../src/analysis/section/cut.ts';
import { finish } from '../../src/base/steps.ts';
import { MeshLevels } from '../../src/detail/levels.ts';
import { simplify } from '../../src/detail/simplify/simplify.ts';
import { sketchOfCloud, sketchOfSurface } from '../../src/detail/simplify/sketch.ts';
import { sequence } from '../../src/geometry/arrays.ts';
import { assembleMesh } from '../../src/geometry/assemble.ts';
import { ATTRIBUTE_NAMES, ATTRIBUTES, listAttributes } from '../../src/geometry/attributes.ts';
import { createMesh, meshFlags, NO_VALUE, withField } from '../../src/geometry/mesh.ts';
import { withParts } from '../../src/geometry/submesh.ts';
import { deformedMesh } from '../../src/scene/deform.ts';
import { DEFAULT_POSE } from '../../src/scene/keyframes.ts';
import { range } from '../render/support.ts';

// Every attribute is a linear function of position, each another, so its right value is known wherever a vertex ends up.
const FIELDS = { pressure: 1, velocity: 2 };
const WIDTHS = { ...Object.fromEntries(ATTRIBUTE_NAMES.map((name) => [name, ATTRIBUTES[name].width])), ...FIELDS };
const ALL = Object.keys(WIDTHS);
/** Splats are merged into a tree, and have no levels. */
const SIMPLIFIED = ALL.filter((name) => name !== 'splats' && name !== 'harmonics');
/** Pose signatures go into the simplifier, and not out of it. */
const DRAWN = SIMPLIFIED.filter((name) => name !== 'poseSignatures');
const ON_POINTS = ALL.filter((name) => ATTRIBUTES[name]?.showsOnPoints || name in FIELDS);
const FLAGS = { isFaceted: true, isSingleSided: true, isProp: true };

function expected(name, [x, y]) {
  // Normals are made unit vectors on the way, which is not linear.
  if (name === 'normals') return [0.6, 0, 0.8];
  const offset = { pressure: 1000, velocity: -5 }[name] ?? 0.02 * ALL.indexOf(name);
  return range(WIDTHS[name]).map((k) => offset + 0.3 * x + 0.05 * ((k % 6) + 1) * y);
}

/** With `corners`, the values are stored backward and found by indices. */
function vertexData(names, points, corners) {
  const attributeOf = (name) => ({
    values: Float32Array.from((corners ? points.toReversed() : points).flatMap((point) => expected(name, point))),
    indices: corners?.map((vertex) => points.length - 1 - vertex),
  });
  return {
    ...Object.fromEntries(names.filter((name) => name in ATTRIBUTES).map((name) => [name, attributeOf(name)])),
    fields: names.filter((name) => name in FIELDS).map((name) => ({ name, width: FIELDS[name], ...attributeOf(name) })),
  };
}

const lattice = (side) =>
  range((side + 1) ** 2).map((i) => [(i % (side + 1)) / side, Math.floor(i / (side + 1)) / side, 0]);

/** The unit square as quads, in two parts whose faces are out of order. The first vertex is no number. */
function sheet(side, names, isIndexed = false) {
  const points = lattice(side);
  const firsts = range(side * side).map((i) => i + Math.floor(i / side));
  const corners = Uint32Array.from(firsts.flatMap((first) => [first, first + 1, first + side + 2, first + side + 1]));
  const { mesh } = finish(
    assembleMesh({
      positions: Float32Array.from(points.flat()).fill(NaN, 0, 1),
      corners,
      faceSizes: new Uint32Array(side * side).fill(4),
      runs: ['a', 'b', 'a'].map((name, i) => ({ name, material: 0, firstFace: i * side, firstLine: 0, firstPoint: 0 })),
      ...vertexData(names, points, isIndexed ? corners : undefined),
    }),
  );
  return createMesh({ ...mesh, ...FLAGS });
}

function cloud(side, names) {
  const points = lattice(side);
  return createMesh({
    positions: Float32Array.from(points.flat()),
    points: sequence(points.length),
    ...vertexData(names, points),
  });
}

/** The position and the value at each corner, or at each point of a cloud. */
function samplesOf(mesh, wanted) {
  const { values, indices, width } = listAttributes(mesh).find(({ name }) => name === wanted);
  return Array.from(mesh.triangles.length > 0 ? mesh.triangles : mesh.points, (vertex, corner) => {
    const at = (indices?.[corner] ?? vertex) * width;
    return { at: mesh.positions.subarray(vertex * 3, vertex * 3 + 3), value: values.subarray(at, at + width) };
  });
}

function expectRight(mesh, names, tolerance = 5e-4) {
  expect(listAttributes(mesh).map(({ name }) => name)).toEqual(expect.arrayContaining(names));
  for (const name of names) {
    const samples = samplesOf(mesh, name);
    const wrong = samples.find(({ at, value }) =>
      expected(name, at).some((right, k) => !(Math.abs(value[k] - right) < tolerance)),
    );
    expect([name, samples.length > 0, wrong]).toEqual([name, true, undefined]);
  }
}

/** The meshes of each level, from fine to coarse, as the renderer gets them. */
async function levelsOf(mesh, isWhole = false) {
  const levels = new MeshLevels(mesh, mesh);
  for await (const progress of simplify([{ mesh, isWhole }])) levels.receive(progress);
  expect(levels.list.length).toBeGreaterThan(0);
  return levels.list.map(({ pieces }) => pieces.map((piece) => piece.mesh));
}

const countOf = (meshes) => meshes.reduce((sum, { triangles }) => sum + triangles.length / 3, 0);

describe.each([
  ['by vertex', false],
  ['by corner', true],
])('every attribute and field %s survives', (_, isIndexed) => {
  const mesh = sheet(8, ALL, isIndexed);

  test('assembly, which triangulates, sorts by part and drops a bad vertex', () => {
    expect([mesh.positions.length / 3, mesh.triangles.length / 3]).toEqual([80, 126]);
    expectRight(mesh, ALL);
  });

  test('the choice of parts', () => {
    const part = withParts(mesh, [mesh.parts[1]]);
    expect([part.triangles.length / 3, meshFlags(part)]).toEqual([16, FLAGS]);
    expectRight(part, ALL);
  });

  test('a section, on the cut edges too', () => {
    const heights = Float64Array.from(range(80), (i) => mesh.positions[i * 3] - 0.3);
    const cut = finish(cutMesh(mesh, heights)).mesh;
    expect(Math.max(...samplesOf(cut, 'pressure').map(({ at }) => at[0]))).toBeCloseTo(0.3);
    expect(meshFlags(cut)).toEqual(FLAGS);
    expectRight(cut, ALL);
  });

  test('a sketch', () => {
    const sketch = sketchOfSurface(sheet(120, ALL, isIndexed));
    expect(countOf([sketch])).toBeLessThan(2 * 96 * 96);
    expectRight(sketch, ALL, 0.005);
  });

  test.each([
    ['whole', DRAWN, true],
    ['fitted', DRAWN, false],
    ['picked, as for a skin', SIMPLIFIED, false],
  ])('welding into levels of detail: %s', async (_, names, isWhole) => {
    const levels = await levelsOf(sheet(24, names, isIndexed), isWhole);
    expect(countOf(levels.at(-1))).toBeLessThan(isWhole ? 1151 : 100);
    for (const piece of levels.flat()) expectRight(piece, DRAWN, 0.003);
    expect(meshFlags(levels[0][0])).toEqual(FLAGS);
  });
});

test('every attribute and field survives a pose', () => {
  const rest = sheet(4, ALL);
  const targets = [{ positions: rest.positions.map((_, at) => +(at % 3 === 2)) }];
  const posed = deformedMesh(rest, { morph: { targets, weights: { value: [1] } } }, DEFAULT_POSE);
  expect([posed.positions[2], meshFlags(posed)]).toEqual([1, FLAGS]);
  expectRight(posed, ALL);
});

test('all that shows on points survives in the sketch and the levels of a cloud', async () => {
  expectRight(sketchOfCloud(cloud(40, ALL)), ON_POINTS);
  for (const piece of (await levelsOf(cloud(40, SIMPLIFIED))).flat()) expectRight(piece, ON_POINTS);
});

describe('a field in levels of detail', () => {
  const fieldOf = (mesh, name, valueAt) => ({
    name,
    width: 1,
    values: Float32Array.from(range(mesh.positions.length / 3), (i) =>
      valueAt(...mesh.positions.subarray(i * 3, i * 3 + 2)),
    ),
  });
  const flat = sheet(64, []);

  test.each([
    [0, 1e-6],
    [101_325, 8],
    [0, -1e9],
  ])('keeps a hot spot of one vertex for as long as a color does, from %d by %d', async (base, rise) => {
    const spot = fieldOf(flat, 'heat', (x, y) => base + rise * (x === 0.5 && y === 0.25));
    const red = Float32Array.from([...spot.values].flatMap((value) => [+(value !== base), 0, 0]));
    const peaks = async (mesh, name, share) =>
      (await levelsOf(mesh)).map((level) => Math.max(...level.flatMap((piece) => samplesOf(piece, name)).map(share)));
    const ofField = await peaks(withField(flat, spot), 'heat', ({ value }) => (value[0] - base) / rise);
    const ofColor = await peaks(
      createMesh({ ...flat, bodyColors: { values: red } }),
      'bodyColors',
      ({ value }) => value[0],
    );
    expect(ofField[0]).toBeGreaterThan(0.9);
    expect(ofField[0]).toBeLessThan(1.001);
    expect(ofField.filter((peak) => peak > 0.5).length).toBeGreaterThanOrEqual(
      ofColor.filter((peak) => peak > 0.5).length,
    );
  });

  test.each([
    ['NaN on a surface', flat, (field) => field],
    ['NaN in a cloud', cloud(64, []), (field) => field],
    [
      'NO_VALUE',
      flat,
      (field) => ({ ...field, indices: flat.triangles.map((i) => (field.values[i] > 0 ? i : NO_VALUE)) }),
    ],
  ])('has no value where it had none, and is not diluted beside that: %s', async (_, mesh, stored) => {
    const levels = await levelsOf(withField(mesh, stored(fieldOf(mesh, 'depth', (x) => (x > 0.5 ? NaN : 7)))));
    const samples = levels.flat().flatMap((piece) => samplesOf(piece, 'depth'));
    expect(new Set(samples.map(({ value }) => value[0]))).toEqual(new Set([7, NaN]));
    expect(samples.filter(({ at, value }) => (value[0] === 7 ? at[0] > 0.55 : at[0] < 0.45))).toEqual([]);
  });

  test('is right among more fields than the simplifier can weigh', async () => {
    const fields = range(40).map((i) => fieldOf(flat, `step ${i}`, (x, y) => i * x - y));
    const pieces = (await levelsOf(createMesh({ ...flat, fields }))).flat();
    for (const { at, value } of pieces.flatMap((piece) => samplesOf(piece, 'step 39')))
      expect(value[0]).toBeCloseTo(39 * at[0] - at[1], 3);
  });
});

test('a field replaces the one of its name', () => {
  const mesh = withField(sheet(2, ALL), { name: 'pressure', width: 1, values: new Float32Array(8) });
  expect(mesh.fields.map(({ name, values }) => [name, values[0] === 0])).toEqual([
    ['velocity', false],
    ['pressure', true],
  ]);
});
