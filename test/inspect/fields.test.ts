import { interpolateViridis } from 'd3-scale-chromatic';
import { expect, describe as group, test } from 'vitest';
import { verdictOf } from '../../src/export/sheet/captions.ts';
import { buildScene, describe, loadModel, render } from '../../src/index.ts';
import { factRows } from '../../src/picture/fact-rows.ts';
import { pickAt } from '../../src/picture/inspect/pick.ts';
import { viewOf } from '../../src/settings/options.ts';
import { commandOf, optionsOf } from '../../src/viewer/in-effect.ts';
import { read } from '../support/models.ts';
import { legacy, SQUARE } from '../support/vtk-files.ts';
import { open, press } from './support.ts';

const CORNERS = [
  [0, 0, 0],
  [10, 0, 0],
  [10, 10, 0],
  [0, 10, 0],
];
const FRONT = { view: 'front', ortho: true, plain: true, size: [200, 200], zoom: 0.7 };

/** A PLY square of two triangles or, with other points, a cloud. Each field is a list of its values. */
function ply(onVertices, onFaces = {}, points = CORNERS) {
  const faces = points === CORNERS ? ['3 0 1 2', '3 0 2 3'] : [];
  const properties = (names) => names.map((name) => `property ${name === 'red' ? 'uchar' : 'float'} ${name}`);
  const row = (start, fields, i) => [start, ...Object.values(fields).map((values) => values[i])].join(' ');
  const lines = [
    `ply\nformat ascii 1.0\nelement vertex ${points.length}`,
    ...properties(['x', 'y', 'z', ...Object.keys(onVertices)]),
    `element face ${faces.length}\nproperty list uchar int vertex_indices`,
    ...properties(Object.keys(onFaces)),
    'end_header',
    ...points.map((point, i) => row(point.join(' '), onVertices, i)),
    ...faces.map((face, i) => row(face, onFaces, i)),
  ];
  return loadModel(Buffer.from(`${lines.join('\n')}\n`));
}

const HEAT = { heat: [0, 5, 5, 0] };
const SPIRAL = Array.from({ length: 100 }, (_, i) => [Math.cos(i), i / 11, Math.sin(i)]);
const flow = () =>
  loadModel(
    Buffer.from(`# vtk DataFile Version 3.0\nflow\nASCII\nDATASET UNSTRUCTURED_GRID
POINTS 4 float\n0 0 0 1 0 0 0 1 0 0 0 1\nCELLS 1 5\n4 0 1 2 3\nCELL_TYPES 1\n10
POINT_DATA 4\nVECTORS v float\n3 4 0 0 0 1 0 -2 0 1 0 0\nCELL_DATA 1\nSCALARS p float\nLOOKUP_TABLE default\n0.1\n`),
  );

const legendOf = (scene, options = {}) =>
  render(scene, { display: 'half', ...options })
    .labels.map(({ text }) => text)
    .join(' ')
    .replace(/\s+/g, ' ')
    .trim();

/** The opaque colors of a row. */
function rowOf({ data, width }, y) {
  const pixels = Array.from({ length: width }, (_, x) => [...data.subarray((y * width + x) * 4).subarray(0, 4)]);
  return pixels.filter((pixel) => pixel[3] === 255).map((pixel) => pixel.slice(0, 3));
}

group('the facts', () => {
  test('list each field with its carrier and its ends', async () => {
    expect(describe(await ply({})).fields).toEqual([]);
    const facts = describe(await ply(HEAT, { error: [0.1, -0.3] }));
    expect(facts.fields).toEqual([
      { name: 'heat', on: 'vertices', components: 1, min: 0, max: 5 },
      { name: 'error', on: 'faces', components: 1, min: -0.3, max: 0.1 },
    ]);
    expect(factRows(facts, { hasLists: true })).toContainEqual(['fields', 'heat   0 to 5, on vertices']);
    expect(describe(await flow()).fields).toEqual(
      expect.arrayContaining([
        { name: 'v', on: 'vertices', components: 3, min: 1, max: 5 },
        { name: 'p', on: 'cells', components: 1, min: 0.1, max: 0.1 },
      ]),
    );
  });

  test('of a sheet warn of holes only in a format for solids', async () => {
    const scene = await ply({});
    expect(verdictOf({ format: 'stl', scene, notes: [] })).toEqual({ text: '1 hole', isWarning: true });
    expect(verdictOf({ format: 'glb', scene, notes: [] })).toEqual({ text: '2 triangles' });
  });
});

group('a field', () => {
  test("that is linear in x has the color map's own colors", async () => {
    const row = rowOf(render(await ply(HEAT), { ...FRONT, colorBy: 'heat' }), 100);
    expect(row.length).toBeGreaterThan(100);
    for (const [x, color] of row.entries()) {
      const near = Array.from({ length: 21 }, (_, k) => interpolateViridis((x + 0.5 + (k - 10) / 10) / row.length));
      expect(near).toContain(`#${Buffer.from(color).toString('hex')}`);
    }
  });

  test('of vectors shows its length or one component', async () => {
    const scene = await flow();
    expect(legendOf(scene)).toBe('|v|: 1 5');
    expect(legendOf(scene, { colorBy: 'v.y' })).toBe('v.y: -2 4');
    expect(legendOf(scene, { colorBy: 'v.0' })).toBe('v.x: 0 3');
    expect(() => legendOf(scene, { colorBy: 'v.3' })).toThrow(/no field 'v.3': there are .*\bv\b/);
  });

  test('of labels has a color for each, and none between', async () => {
    const scene = await ply({ classification: [2, 6, 6, 2] });
    expect(legendOf(scene)).toBe('classification: 2 6');
    expect(new Set(rowOf(render(scene, FRONT), 100).map(String)).size).toBe(2);
  });

  test.each([{ style: 'wire' }, { section: 'z=0.3', view: 'front', up: 'y' }])(
    'of labels has none between on lines and on a cut: %o',
    async (options) => {
      const tetrahedron = (apex) =>
        loadModel(
          Buffer.from(`# vtk DataFile Version 3.0\nparts\nASCII\nDATASET UNSTRUCTURED_GRID
POINTS 4 float\n0 0 0 1 0 0 0 1 0 0 0 1\nCELLS 1 5\n4 0 1 2 3\nCELL_TYPES 1\n10
POINT_DATA 4\nSCALARS label int\nLOOKUP_TABLE default\n1 1 2 ${apex}\n`),
        );
      // Only the order of the labels may matter, and not what numbers lie between them.
      const [near, far] = await Promise.all([3, 9].map(tetrahedron));
      const belowLegend = (scene) =>
        render(scene, { plain: true, size: [200, 200], ...options }).data.subarray(200 * 4 * 60);
      expect(Buffer.compare(belowLegend(near), belowLegend(far))).toBe(0);
    },
  );

  test('of large numbers that lie close together has their digits, also across models', async () => {
    const scene = await ply({ p: [101325.001, 101325.003, 101325.003, 101325.001] });
    expect(legendOf(scene)).toBe('p: 101325.001 101325.003');
    expect(factRows(describe(scene), { hasLists: true }).join()).toContain('101325.001 to 101325.003');
    const pixels = (model, range) => rowOf(render(model, { ...FRONT, colorBy: 'p', range }), 100);
    const shifted = await ply({ p: [1, 3, 3, 1] });
    expect(pixels(scene, [101325, 101325.0041])).toEqual(pixels(shifted, [0, 4.1]));
    const later = await ply({ p: [101325.002, 101325.009, 101325.009, 101325.002] });
    expect(legendOf(buildScene({ scene: [{ model: scene }, { model: later }] }), { colorBy: 'p' })).toBe(
      'p: 101325.001 101325.009',
    );
  });

  test('keeps the numbers of its legend whole in a narrow picture', async () => {
    const scene = await ply({ stress: [-145362, 8107770, 0, 0] });
    expect(legendOf(scene, { size: [14, 8] })).toBe('stress: -145362 8107770');
  });

  test('is read out where it is picked', async () => {
    const scene = await ply(HEAT);
    const grid = { width: 200, height: 200, pixelAspect: 1 };
    const { position, value } = pickAt([{ name: 'a', scene }], viewOf(scene, FRONT), grid, {}, [130, 90]);
    expect(position[0]).toBeGreaterThan(6);
    expect(Number(value.replace('heat = ', ''))).toBeCloseTo(position[0] / 2, 4);
  });
});

group('doubles that float32 cannot hold', () => {
  const scalars = (values) => `POINT_DATA 4\nSCALARS q double\nLOOKUP_TABLE default\n${values.join(' ')}`;
  const squareOf = (data: string) => read(legacy(`${SQUARE}POLYGONS 1 5\n4 0 1 3 2\n${data}`));

  test.each(['e+38', 'e+41', 'e-50'])('keep their range and their colors at 1%s', async (power) => {
    const [usual, far] = await Promise.all(
      ['', power].map((end) => squareOf(scalars([1, 2, 4, 8].map((n) => n + end)))),
    );
    expect(describe(far.scene).fields[0]).toMatchObject({ min: Number(`1${power}`), max: Number(`8${power}`) });
    expect(far.notes).toEqual([]);
    const middleOf = ({ scene }) => render(scene, { ...FRONT, size: [200, 200] }).data.subarray(80_400, 80_440);
    expect(middleOf(far)).toEqual(middleOf(usual));
    expect(legendOf(far.scene).split(' ').slice(1).map(Number)).toEqual([`1${power}`, `8${power}`].map(Number));
  });

  test('keep the length of a vector', async () => {
    const model = await squareOf(`POINT_DATA 4\nVECTORS v double\n${'3e40 4e40 0\n'.repeat(3)}0 0 1e40`);
    expect(legendOf(model.scene)).toBe('|v|: 1.00e+40 5.00e+40');
  });

  test('leave the other values alone if they mark gaps', async () => {
    const model = await squareOf(scalars([0.25, 1e300, 0.5, 0.75]));
    expect(describe(model.scene).fields[0]).toMatchObject({ min: 0.25, max: 0.75 });
    expect(model.notes).toEqual(['took the values of q beyond 1e+66 as infinite']);
  });
});

group('a model without colors', () => {
  const OTHERS = { id: [0, 1, 2, 3], GlobalNodeId: [4, 9, 2, 1], flags: [0, 1, 0, 1], normal_x: [0, 1, 0, 0.5] };

  test('shows its first meaningful field', async () => {
    const scene = await ply({ ...OTHERS, ...HEAT, other: [1, 2, 3, 7] });
    expect(legendOf(scene)).toBe('heat: 0 5');
    expect(render(scene, FRONT).data).toEqual(render(scene, { ...FRONT, colorBy: 'heat' }).data);
    expect(legendOf(await ply(OTHERS))).toBe('');
  });

  test.each(['T', 's', 'alpha', 'overlap', 'stress_normal'])('may show a field named %s', async (name) => {
    const noise = [1, 1 + 2e-16, 1, 1 - 2e-16];
    expect(legendOf(await ply({ same: [7, 7, 7, 7], noise, [name]: [0, 0.5, 0.5, 0] }))).toBe(`${name}: 0 0.5`);
  });

  test('stays as it is when told to, and in a scene description', async () => {
    const [bare, scene] = [await ply({}), await ply(HEAT)];
    const composed = (model) => buildScene({ scene: [{ model }] });
    expect(render(scene, { ...FRONT, colorBy: 'none' }).data).toEqual(render(bare, FRONT).data);
    expect(render(composed(scene), FRONT).data).toEqual(render(composed(bare), FRONT).data);
    expect(legendOf(scene, { bodyColor: 'red' })).toBe('');
    expect(legendOf(await ply({ ...HEAT, red: [9, 9, 9, 9], green: [1, 1, 1, 1], blue: [0, 0, 0, 0] }))).toBe('');
  });

  test('says so too if a face comes with the cloud', async () => {
    const points = SPIRAL.map((point, i) => `v ${point.join(' ')}\np ${i + 1}\n`).join('');
    expect(legendOf(await loadModel(Buffer.from(`${points}f 1 2 3\n`)), { up: 'y' })).toBe('height y: 0 9');
  });

  test('has no colors of height beside a face that has its own, as no legend would explain them', async () => {
    const points = SPIRAL.map((point, i) => `v ${point.join(' ')}\np ${i + 1}\n`).join('');
    const files = { 'a.mtl': 'newmtl red\nKd 1 0 0\n' };
    const { scene } = await read(`mtllib a.mtl\n${points}usemtl red\nf 1 2 3\n`, '', files);
    expect(legendOf(scene)).toBe('');
    expect(render(scene, FRONT).data).toEqual(render(scene, { ...FRONT, colorBy: 'none' }).data);
  });

  test('says so if it is a cloud that is colored by height', async () => {
    const cloud = await ply({}, {}, SPIRAL);
    expect(legendOf(cloud, { up: 'y' })).toBe('height y: 0 9');
    const { data } = render(cloud, { colorBy: 'none', size: [60, 60] });
    expect(data.some((blue, i) => i % 4 === 2 && blue > data[i - 2])).toBe(false);
  });

  test('steps from that field through the others in the viewer, and the command follows', async () => {
    let state = open(await ply({ ...HEAT, other: [1, 2, 3, 7] }));
    expect(optionsOf(state).colorBy).toBe('heat');
    expect(commandOf(state).join(' ')).not.toContain('--color-by');
    state = press(state, 'I');
    expect(commandOf(state)).toContain('--color-by other');
    for (let i = 0; i < 6; i++) state = press(state, 'I');
    expect(commandOf(state)).toContain('--color-by none');
    expect(optionsOf(press(state, 'I')).colorBy).toBe('heat');
  });
});
