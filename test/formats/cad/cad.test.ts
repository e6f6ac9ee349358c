import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { afterAll, describe, expect, test } from 'vitest';
import { loadModelFile } from '../../../src/files/load.ts';
import { identity, multiply, transformPoint } from '../../../src/math/matrix.ts';
import { add, cross, dot, length, subtract, vectorAt } from '../../../src/math/vector.ts';
import { partsOf } from '../../../src/scene/parts.ts';
import { brepDisk, igesFile, StepWriter, stepCylinder } from './writers.ts';

const load = (text) => loadModelFile(Buffer.from(text));
const folder = mkdtempSync(join(tmpdir(), 'ttymesh-cad-'));
afterAll(() => rmSync(folder, { recursive: true }));

function trianglesOf({ mesh, matrix, children }, above = identity()) {
  const world = multiply(above, matrix);
  const corner = (i) => transformPoint(world, add(mesh.origin, vectorAt(mesh.positions, i)));
  const own = Array.from({ length: (mesh?.triangles.length ?? 0) / 3 }, (_, i) =>
    vectorAt(mesh.triangles, i).map(corner),
  );
  return [...own, ...children.flatMap((child) => trianglesOf(child, world))];
}

function measure({ scene }) {
  const triangles = trianglesOf(scene.root);
  const sum = (term) => triangles.reduce((total, triangle) => total + term(triangle), 0);
  const extreme = (pick) => [0, 1, 2].map((k) => pick(...triangles.flat().map((point) => point[k])));
  const edges = new Set(triangles.flatMap((points) => points.map((point, k) => `${point} ${points[(k + 1) % 3]}`)));
  return {
    area: sum(([a, b, c]) => length(cross(subtract(b, a), subtract(c, a))) / 2),
    volume: sum(([a, b, c]) => dot(a, cross(b, c)) / 6),
    box: [...extreme(Math.min), ...extreme(Math.max)],
    isClosed: [...edges].every((edge) => edges.has(edge.split(' ').reverse().join(' '))),
    count: triangles.length,
  };
}

const near = (numbers) => numbers.map((number) => expect.closeTo(number, 1));
const namesOf = ({ scene }) => partsOf(scene).map(({ name }) => name);

describe('a STEP solid', () => {
  test.each([
    ['millimeter', 25_000, (step) => step.siUnit()],
    ['meter', 0.025, (step) => step.siUnit('$')],
    ['centimeter', 1, (step) => step.siUnit('.CENTI.')],
    ['micron', 40, (step) => step.siUnit('.MICRO.')],
    ['inch', 1, (step) => step.convertedUnit('INCH', 25.4, step.siUnit())],
    ['inch', 2, (step) => step.convertedUnit('inch', 0.0254, step.siUnit('$'))],
    ['foot', 1, (step) => step.convertedUnit('FOOT', 0.3048, step.siUnit('$'))],
    ['foot', 2, (step) => step.convertedUnit('FOOT', 12, step.convertedUnit('INCH', 25.4, step.siUnit()))],
    [undefined, 1, () => ''],
  ])('in the unit %s, of size %d, is closed and round', async (units, size, unitOf) => {
    const model = await load(stepCylinder({ radius: size, height: size, unitOf }));
    const { volume, isClosed, count } = measure(model);
    expect(model).toMatchObject({ format: 'step', units, notes: [], scene: { view: { up: 'z' } } });
    // A polygon whose sides stray by a pixel from a circle of 1,600 lacks 4/3 × 1/800 of its area.
    expect(Math.abs(volume / (Math.PI * size ** 3) - 1)).toBeLessThan(1 / 600);
    expect(isClosed).toBe(true);
    expect(count).toBeLessThan(1000);
  });

  test('has normals that point straight out, also at its seam', async () => {
    const [{ node }] = partsOf((await load(stepCylinder())).scene);
    const { smoothingGroups, normals, triangles, positions } = node.mesh;
    for (const corner of triangles.filter((_, i) => smoothingGroups[Math.floor(i / 3)] === 1)) {
      const [x, y] = vectorAt(positions, corner);
      expect(length(subtract(vectorAt(normals.values, corner), [x, y, 0]))).toBeLessThan(0.025);
    }
  });

  test('keeps its faces apart, and hides the edges inside flat ones', async () => {
    const [{ node }] = partsOf((await load(stepCylinder())).scene);
    const { smoothingGroups, diagonals, triangles, positions } = node.mesh;
    expect(new Set(smoothingGroups)).toEqual(new Set([1, 2, 3]));
    const top = [...smoothingGroups.keys()].filter((i) => smoothingGroups[i] === 3);
    const shown = top.flatMap((i) => [0, 1, 2].filter((k) => !(diagonals[i] & (1 << k))));
    const rim = new Set(top.flatMap((i) => vectorAt(triangles, i).map((corner) => `${vectorAt(positions, corner)}`)));
    expect(shown.length).toBe(rim.size);
  });

  test.each([
    [String.raw`Geh\X2\00E4\X0\use \X2\87BA6813\X0\ `, 'Gehäuse 螺栓'],
    [String.raw`\X\E9\S\d \X4\0001F529\X0\ it''s; /* a\\b`, "éä 🔩 it's; /* a\\b"],
    ['Болт #1', 'Болт #1'],
  ])('named %s is %s', async (name, wanted) => {
    expect(namesOf(await load(stepCylinder({ name })))).toEqual([wanted]);
  });

  test.each([
    ['gzip', (text) => gzipSync(text)],
    ['a byte order mark and CRLF', (text) => `\ufeff${text.replaceAll('\n', '\r\n')}`],
    ['comments and spaces', (text) => text.replace(/^(#\d+)=/gm, "/* it's; #0 */ $1 = ")],
    ['no last line', (text) => text.replace('END-ISO-10303-21;', '')],
  ])('with %s is as the clean file', async (_, change) => {
    const model = await load(change(stepCylinder()));
    expect(model).toMatchObject({ units: 'millimeter', notes: [] });
    expect(measure(model)).toEqual(measure(await load(stepCylinder())));
  });
});

describe('a STEP assembly', () => {
  test.each([false, true])('is nested, in the unit of the whole (reversed relations: %s)', async (isReversed) => {
    const step = new StepWriter();
    const pin = step.product('pin', [step.cylinder(1, 3).solid], step.siUnit('.CENTI.'));
    const [lying, ...places] = [step.axes([5, 0, 0], [1, 0, 0], [0, 1, 0]), step.axes(), step.axes([0, 0, 100])];
    const [arm, whole] = [step.product('arm', [lying]), step.product('whole', places)];
    step.place(pin, arm, lying, isReversed);
    for (const axes of places) step.place(arm, whole, axes, isReversed);
    const model = await load(step.text);
    expect(model).toMatchObject({ units: 'millimeter', notes: [] });
    expect(measure(model).box).toEqual(near([5, -10, -10, 35, 10, 110]));
    expect(namesOf(model)).toEqual(['pin']);
  });

  test('keeps the colors of bodies and faces in a part that is moved', async () => {
    const step = new StepWriter();
    const bodies = [step.cylinder(1, 3), step.cylinder(2, 1)];
    const part = step.product('part', [bodies[0].solid, bodies[1].solid]);
    step.paint(bodies[0].solid, [1, 0, 0], part);
    step.paint(bodies[1].solid, [0, 0.5, 0], part);
    step.paint(bodies[1].faces[2], [0, 0, 1], part);
    const axes = step.axes([7, 0, 0]);
    step.place(part, step.product('whole', [axes]), axes);
    const parts = partsOf((await load(step.text)).scene);
    expect(parts.map(({ name, material }) => [name, material.bodyColor])).toEqual([
      ['part:1', [1, 0, 0]],
      ['part:2', near([0, 0.214, 0])],
    ]);
    const { bodyColors, smoothingGroups } = parts[1].node.mesh;
    expect(vectorAt(bodyColors.values, bodyColors.indices[3 * smoothingGroups.indexOf(3)])).toEqual([0, 0, 1]);
  });

  test.each([false, true])('gives one instance its own color (style by context: %s)', async (isByContext) => {
    const step = new StepWriter();
    const { solid } = step.cylinder(1, 3);
    const places = [step.axes(), step.axes([5, 0, 0])];
    const [pin, whole] = [step.product('pin', [solid]), step.product('whole', places)];
    const instances = places.map((axes) => step.place(pin, whole, axes));
    step.paint(solid, [1, 0, 0], pin);
    step.paint(solid, [0, 0, 1], whole, instances[1], isByContext);
    const { scene, notes } = await load(step.text);
    expect(notes).toEqual([]);
    expect(partsOf(scene).map(({ name, material }) => [name, material.bodyColor])).toEqual([
      ['pin:1', [1, 0, 0]],
      ['pin:2', near([0, 0, 1])],
    ]);
  });

  test('with a placement that only the kernel knows still has all its parts, once', async () => {
    const step = new StepWriter();
    const axes = step.axes([0, 0, 10]);
    const [pin, whole] = [step.product('pin', [step.cylinder(1, 3).solid]), step.product('whole', [axes])];
    step.place(pin, whole, axes);
    const operator = step.add(`CARTESIAN_TRANSFORMATION_OPERATOR_3D('','','',$,$,${step.point([0, 0, 10])},1.,$)`);
    const model = await load(step.text.replace(/(WITH_TRANSFORMATION\()#\d+/, `$1${operator}`));
    expect(model.notes).toEqual([]);
    expect(Math.abs(measure(model).volume)).toBeCloseTo(3 * Math.PI, 1);
  });

  test('reads parts from other files, but only within the rules for side files', async () => {
    mkdirSync(join(folder, 'a/b'), { recursive: true });
    const step = new StepWriter();
    const axes = step.axes([0, 0, 5]);
    const whole = step.product('whole', [axes]);
    for (const name of ['pin.stp', '../../outside.stp', 'whole.stp']) {
      const part = step.product(name);
      step.refer(part, name);
      step.place(part, whole, axes);
    }
    writeFileSync(join(folder, 'a/b/whole.stp'), step.text);
    writeFileSync(join(folder, 'a/b/pin.stp'), stepCylinder({ unitOf: (other) => other.siUnit('.CENTI.') }));
    writeFileSync(join(folder, 'outside.stp'), stepCylinder({ height: 1000 }));
    const model = await loadModelFile(join(folder, 'a/b/whole.stp'));
    expect(measure(model).box).toEqual(near([-10, -10, 5, 10, 10, 35]));
    expect(model.notes).toEqual([expect.stringMatching(/^left out 2 files of the assembly.*outside\.stp.*--allow/)]);
  });

  test('lends its name to a part that has only the name of the program that wrote it', async () => {
    const step = new StepWriter();
    const board = step.product('Board');
    step.place(step.product('Open CASCADE STEP translator 7.6 1.1', [step.cylinder(1, 1).solid]), board, board.origin);
    expect(namesOf(await load(step.text))).toEqual(['Board']);
  });

  test('that contains itself is refused', async () => {
    const step = new StepWriter();
    const [a, b] = [step.product('a', [step.cylinder(1, 1).solid]), step.product('b')];
    step.place(a, b, b.origin);
    step.place(b, a, a.origin);
    await expect(load(step.text)).rejects.toThrow('a cycle of components');
  });
});

describe('what cannot be shown is told', () => {
  test('a face without a surface', async () => {
    const model = await load(stepCylinder().replace(/=PLANE\(.*/, "=DIRECTION('',(0.,0.,1.));"));
    expect(model.notes).toEqual(['left out 1 face that the CAD kernel could not mesh']);
  });

  test('a file that is cut off after its shape', async () => {
    const model = await load(stepCylinder().replace(/ENDSEC;\nEND.*/, "#999=CARTESIAN_POINT('no"));
    expect(model.notes).toEqual(['the file is cut off: showing what came before']);
  });

  test.each([
    ['GEOMETRICALLY_BOUNDED_WIREFRAME_SHAPE_REPRESENTATION', 'no geometry: left out 1 wireframe'],
    ['TESSELLATED_SHAPE_REPRESENTATION', 'no geometry: left out 1 tessellated shape'],
  ])('only a %s', async (type, message) => {
    const step = new StepWriter();
    step.product('part', [], step.siUnit(), type);
    await expect(load(step.text)).rejects.toThrow(message);
  });

  test.each([
    ['STEP', stepCylinder()],
    ['IGES', igesFile(2, 'MM')],
    ['BREP', brepDisk(1)],
  ])('half of a %s file', async (_, text) => {
    await expect(load(text.slice(0, text.length / 2))).rejects.toThrow('cut off');
  });

  test('a BREP file with a word where a number belongs', async () => {
    await expect(load(brepDisk(1).replace('+3 0', '+3 x'))).rejects.toThrow('damaged');
  });

  test('a BREP file that claims more than it could hold', async () => {
    await expect(load(brepDisk(1).replace(/Surfaces \d+/, 'Surfaces 2000000000'))).rejects.toThrow('damaged');
  });

  test('an IGES file of curves', async () => {
    await expect(load(igesFile(2, 'MM', '110,0,0,0,1,1,1'))).rejects.toThrow('no geometry: left out 1 curve');
  });
});

test.each([
  [1, 'INCH', 'inch'],
  [2, 'MM', 'millimeter'],
  [3, 'CM', 'centimeter'],
  [4, 'FT', 'foot'],
  [6, 'M', 'meter'],
  [8, 'MIL', 'mil'],
  [9, 'UM', 'micron'],
  ['', 'INCH', 'inch'],
])('IGES with the unit flag %s and the name %s is in the unit %s', async (flag, name, units) => {
  const model = await load(igesFile(flag, name));
  expect(model).toMatchObject({ format: 'iges', units, notes: [] });
  expect(measure(model).area).toBeCloseTo(6, 4);
});

test('BREP has no unit', async () => {
  const model = await load(brepDisk(2));
  expect(model).toMatchObject({ format: 'brep', units: undefined, notes: [] });
  expect(measure(model).area).toBeCloseTo(4 * Math.PI, 1);
});

test('a load that is called off does not hold up the next', async () => {
  const stop = new AbortController();
  const first = loadModelFile(Buffer.from(stepCylinder()), { signal: stop.signal });
  const second = load(stepCylinder({ name: 'second' }));
  stop.abort(new Error('called off'));
  await expect(first).rejects.toThrow('called off');
  expect(namesOf(await second)).toEqual(['second']);
});
