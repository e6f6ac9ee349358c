import fc from 'fast-check';
import { expect, test } from 'vitest';
import { factsOf } from '../../src/analysis/facts.ts';
import { InputError } from '../../src/base/errors.ts';
import { loadModelFile } from '../../src/files/load.ts';
import { fromSrgb } from '../../src/image/color.ts';
import { encodePng } from '../../src/image/png.ts';
import { partsOf } from '../../src/scene/parts.ts';
import { sceneBounds } from '../../src/scene/world-points.ts';
import {
  ARM,
  about,
  CUBE,
  joint,
  link,
  loadRobot,
  materialsOf,
  robot,
  triangleStl,
  visual,
} from '../support/robots.ts';
import { treeWith } from '../support/tree.ts';

const fromText = (text) => loadModelFile(Buffer.from(text));
const sizeOfShape = async (...shape) => factsOf(await fromText(robot(link('a', visual(...shape))))).size;
const mesh = (filename, more = '') => `<mesh filename="${filename}" ${more}/>`;
const RED = '<material name="red"><color rgba="1 0 0 1"/></material>';

test('a robot is in meters with z up, and its links are its parts', async () => {
  const model = await fromText(ARM);
  expect(model).toMatchObject({ format: 'urdf', units: 'meter', notes: [], scene: { view: { up: 'z' } } });
  expect(partsOf(model.scene).map(({ name }) => name)).toEqual(['base', 'upper', 'lower', 'hand', 'tip']);
  expect(sceneBounds(model.scene)).toEqual({ min: about([-0.1, -0.1, -0.1]), max: about([3.05, 0.1, 0.1]) });
});

test('shapes stand along z, and roll comes before yaw', async () => {
  expect(await sizeOfShape('<box size="1 2 3"/>')).toEqual(about([1, 2, 3]));
  expect(await sizeOfShape('<cylinder radius="1" length="5"/>')).toEqual(about([2, 2, 5]));
  expect(await sizeOfShape('<capsule radius="1" length="5"/>')).toEqual(about([2, 2, 7]));
  expect(await sizeOfShape('<sphere radius="2"/>')).toEqual(about([4, 4, 4]));
  const turned = `<origin rpy="${Math.PI / 2} 0 ${Math.PI / 2}"/>`;
  expect(await sizeOfShape('<box size="1 2 3"/>', turned)).toEqual(about([3, 1, 2]));
});

test.each(['0.5 2 3', ' .5\t2.  +3e0 ', '0,5 2,0 3,0', '0.5, 2, 3', '0.5,2,3'])('reads the vector "%s"', async (size) =>
  expect(await sizeOfShape(`<box size="${size}"/>`)).toEqual(about([0.5, 2, 3])),
);

test('what ROS lets pass in XML is read, in any encoding', async () => {
  const loose = `\n<!-- a -- b --->\n${ARM.replace('name="r">', 'name="R&D" xmlns:xacro="x"><gazebo><a b="$(c)"/></gazebo>')}`;
  for (const bytes of [loose, Buffer.from(`\ufeff${loose}`, 'utf16le')])
    expect(factsOf(await fromText(bytes)).triangles).toBe(60);
});

test("a Collada mesh's unit is applied with the scale, and its up axis is not", async () => {
  const dae = `<COLLADA xmlns="http://www.collada.org/2005/11/COLLADASchema" version="1.4.1">
    <asset><unit meter="0.01"/><up_axis>Y_UP</up_axis></asset>
    <library_geometries><geometry id="g"><mesh><source id="p"><float_array id="f" count="9">0 0 0 100 0 0 0 200 0</float_array>
    <technique_common><accessor source="#f" count="3" stride="3"><param name="X" type="float"/><param name="Y" type="float"/><param name="Z" type="float"/></accessor></technique_common></source>
    <vertices id="v"><input semantic="POSITION" source="#p"/></vertices>
    <triangles count="1"><input semantic="VERTEX" source="#v" offset="0"/><p>0 1 2</p></triangles></mesh></geometry></library_geometries>
    <library_visual_scenes><visual_scene id="s"><node name="n"><instance_geometry url="#g"/></node></visual_scene></library_visual_scenes>
    <scene><instance_visual_scene url="#s"/></scene></COLLADA>`;
  const model = await loadRobot(robot(link('a', visual(mesh('../t.dae', 'scale="3 1 1"'), RED))), { 'arm/t.dae': dae });
  expect(factsOf(model)).toMatchObject({ size: about([3, 2, 0]), parts: [{ name: 'a' }], materials: ['red'] });
});

test("a mesh's own materials come before its link's, and links share one mesh", async () => {
  const obj = (material) => `mtllib m.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\ng group\nusemtl ${material}\nf 1 2 3\n`;
  const files = {
    'arm/own.obj': obj('green'),
    'arm/bare.obj': obj('None'),
    'arm/m.mtl': 'newmtl green\nKd 0 1 0\nnewmtl None\nKd 0.8 0.8 0.8\n',
    'arm/t.stl': triangleStl(),
  };
  const shapes = ['own.obj', 'bare.obj', 't.stl'].map((name) => visual(mesh(name), '<material name="red"/>'));
  const blue = visual(mesh('t.stl'), '<material name="red"><color rgba="0 0 0.5 0.25"/></material>');
  const text = robot(link('a', ...shapes), link('b', blue, CUBE), joint('j', 'fixed', 'a', 'b'), RED);
  const model = await loadRobot(text, files);
  const [green, red, dark] = [fromSrgb(0, 1, 0), fromSrgb(1, 0, 0), fromSrgb(0, 0, 0.5)];
  expect(materialsOf(model).map(({ bodyColor }) => bodyColor)).toEqual([green, red, red, dark, dark]);
  expect(materialsOf(model)[3]).toMatchObject({ opacity: 0.25, alphaMode: 'blend' });
  const parts = partsOf(model.scene);
  expect(parts.map(({ name }) => name).join('')).toBe('aaabb');
  expect(parts[2].node.mesh).toBe(parts[3].node.mesh);
});

test('a texture covers a shape, and a mesh without coordinates keeps the color', async () => {
  const material = '<material name="m"><color rgba="1 0 0 1"/><texture filename="../t.png"/></material>';
  const png = encodePng({ width: 2, height: 1, data: Uint8Array.of(0, 255, 0, 255, 0, 0, 255, 255) });
  const text = robot(link('a', visual('<sphere radius="1"/>', material), visual(mesh('t.stl'), material)));
  const model = await loadRobot(text, { 'arm/t.png': png, 'arm/t.stl': triangleStl() });
  await model.loadTextures();
  const [ball, triangle] = materialsOf(model);
  expect(ball.bodyMap.texture.levels[0].width).toBe(2);
  expect(triangle).toMatchObject({ bodyMap: undefined, bodyColor: [1, 0, 0] });
  expect(model.notes).toEqual(['left out 1 texture: the model has no texture coordinates']);
});

test('meshes that are missing, damaged or refused are notes, and the rest shows', async () => {
  const names = ['gone.stl', 'lost.stl', 'empty.stl', '../../other/t.stl', 'r.urdf'];
  const files = { 'other/t.stl': triangleStl(), 'arm/urdf/empty.stl': '' };
  const model = await loadRobot(robot(link('a', CUBE, ...names.map((name) => visual(mesh(name))))), files);
  expect(factsOf(model).triangles).toBe(12);
  expect(model.notes).toEqual([
    'left out 2 meshes: gone.stl, …: not found',
    'left out 1 mesh: empty.stl: the file is empty',
    expect.stringMatching(/^left out 1 mesh: \.\.\/\.\.\/other\/t\.stl: refused, .*--allow \S*other\)$/),
    'left out 1 mesh: r.urdf: includes itself',
  ]);
  await expect(loadRobot(robot(link('a', visual(mesh(names[3])))), files)).rejects.toThrow(/no geometry.*--allow/);
});

test('collision shapes show only in a robot without visuals, but their files are always known', async () => {
  const collision = visual(mesh('t.stl')).replaceAll('visual', 'collision');
  const path = treeWith({
    'bare.urdf': robot(link('a', collision)),
    'full.urdf': robot(link('a', CUBE, collision)),
    't.stl': triangleStl(),
  });
  const [bare, full] = [await loadModelFile(path('bare.urdf')), await loadModelFile(path('full.urdf'))];
  expect(factsOf(bare)).toMatchObject({ triangles: 1, notes: [expect.stringContaining('collision shapes')] });
  expect(factsOf(full)).toMatchObject({ triangles: 12, notes: [] });
  expect(full.named).toContain(path('t.stl'));
});

test('a call of a macro that was left in an expanded file is a note', async () =>
  expect((await fromText(robot(link('a', CUBE), '<xacro:sensor port="1"/>'))).notes).toEqual([
    'ignored 1 call of a xacro macro that is not defined',
  ]));

const [A, B, C] = ['a', 'b', 'c'].map((name) => link(name, CUBE));
const mimicking = (name, leader, child) => joint(name, 'continuous', 'a', child, `<mimic joint="${leader}"/>`);

test('joints without a leader or an axis are counted in notes', async () => {
  const stuck = joint('s', 'revolute', 'a', 'd', '<axis xyz="0 0 0"/>');
  const model = await fromText(robot(A, B, C, link('d'), mimicking('j', 'x', 'b'), mimicking('k', 'y', 'c'), stuck));
  expect(model.notes).toEqual([
    'ignored the <mimic> of 2 joints whose leader does not exist',
    'fixed 1 joint whose axis is 0 0 0',
  ]);
});

const chain = Array.from({ length: 5000 }, (_, i) => link(i + 1) + joint(`j${i}`, 'fixed', i || 'a', i + 1));

test.each([
  [/2 are the child of no joint: a, b$/, robot(A, B)],
  [/line 4: the child of joint j is x, and there is no such link$/, robot(A, joint('j', 'fixed', 'a', 'x'))],
  [/a cycle of joints/, robot(A, B, C, joint('j', 'fixed', 'b', 'c'), joint('k', 'fixed', 'c', 'b'))],
  [/a cycle of joints/, robot(A, joint('j', 'fixed', 'a', 'a'))],
  [/link b is the child of two joints/, robot(A, B, joint('j', 'fixed', 'a', 'b'), joint('k', 'fixed', 'a', 'b'))],
  [/a cycle of mimic joints/, robot(A, B, C, mimicking('j', 'k', 'b'), mimicking('k', 'j', 'c'))],
  [/two links are named a$/, robot(A, A)],
  [/unknown type hinge$/, robot(A, B, joint('j', 'hinge', 'a', 'b'))],
  [/line 3: the size of <box> must be 3 numbers, not "1 x 1"$/, robot(link('a', visual('<box size="1 x 1"/>')))],
  [/not valid XML/, ARM.slice(0, 300)],
  [/nested over 1,000 nodes deep$/, robot(A, ...chain)],
  [/run "xacro FILE > expanded.urdf"$/, robot('<xacro:include filename="a.xacro"/>')],
  [/run "xacro FILE/, robot(link('a', visual('<sphere radius="$\u007br}"/>')))],
  [/run "xacro FILE/, '<root xmlns:xacro="x"><xacro:macro name="m"/></root>'],
])('refuses with %s', (message, text) => expect(fromText(text)).rejects.toThrow(message));

test('a damaged robot gives a model or one line', () =>
  fc.assert(
    fc.asyncProperty(
      fc.nat(ARM.length),
      fc.nat(12),
      fc.constantFrom('', '"', '<', '0', '-', '1e999', '1e300', '\x1b', '&', '<!--', 'base'),
      async (at, count, insert) => {
        const outcome = await fromText(ARM.slice(0, at) + insert + ARM.slice(at + count)).catch((error) => error);
        if (outcome instanceof Error) expect(outcome.cause).toBeInstanceOf(InputError);
        else expect(factsOf(outcome).size.every(Number.isFinite)).toBe(true);
      },
    ),
    { seed: 17, numRuns: 400 },
  ));
