// FBX, Collada and 3DS, with no converter at hand.
import { PNG } from 'pngjs';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { InputError } from '../../src/base/errors.ts';
import { readModel } from '../../src/formats/read-model.ts';
import { DEFAULT_MATERIAL } from '../../src/scene/material.ts';
import { partsOf } from '../../src/scene/parts.ts';
import { sceneBounds } from '../../src/scene/world-points.ts';
import { instancesOf } from '../scene-file/support.ts';
import {
  binaryFbx,
  chunk,
  collada,
  fbx,
  hasAssimp,
  packed,
  read as readOrConvert,
  threeDs,
  Z_UP_FBX,
} from '../support/converted.ts';
import { corrupt, seededRandom } from '../support/damaged-meshes.ts';
import { assertSound, figuresOf, read } from '../support/models.ts';

/** The triangle of every file here reaches 10, 20 and 40 along the axes. */
const AS_IS = [0, 0, 0, 10, 20, 40];
const near = (values) => values.map((value) => expect.closeTo(value, 3));
const ORANGE = near([1, 0.21404, 0]);

function boundsAt({ scene }, time = undefined) {
  const { min, max } = sceneBounds(scene, time === undefined ? undefined : [{ clip: 0, time }]);
  return [...min, ...max];
}

const materialsOf = ({ scene }) => instancesOf(scene).flatMap(({ materials }) => materials);

test.each([
  ['FBX', fbx({ UnitScaleFactor: 1 }), 'centimeter', 'y'],
  ['FBX with z up', fbx({ OriginalUpAxis: 1, ...Z_UP_FBX, UnitScaleFactor: 2.54 }), 'inch', 'z'],
  ['FBX that says nothing', fbx({}), undefined, 'y'],
  ['binary FBX', binaryFbx({ OriginalUnitScaleFactor: 1, UnitScaleFactor: 0.1 }), 'millimeter', 'y'],
  ['binary FBX upside down', binaryFbx({ ...Z_UP_FBX, UpAxisSign: -1, FrontAxisSign: 1 }), undefined, '-z'],
  ['Collada that says nothing', collada('<!-- <unit meter="2"/> -->'), 'meter', 'y'],
  ['Collada with z up', collada('<unit name="meter" meter="0.0254"/><up_axis>Z_UP</up_axis>'), 'inch', 'z'],
  ['Collada with x up', collada("<unit meter='0,3'/><up_axis>X_UP</up_axis>"), '0.3 meter', 'x'],
  ['Collada in UTF-16', Buffer.from(`\ufeff${collada('<title>R&D</title>')}`, 'utf16le'), 'meter', 'y'],
  ['3DS', threeDs(4), undefined, 'z'],
])('%s has its own coordinates, unit and up axis, and the default material', async (_, content, units, up) => {
  const model = await read(content);
  expect([boundsAt(model), model.units, model.scene.view.up, model.notes]).toEqual([AS_IS, units, up, []]);
  expect(materialsOf(model)).toEqual([DEFAULT_MATERIAL]);
});

const withNode = (inside, file = collada('')) => file.replace('<node id="n">', `$&${inside}`);
const withLibrary = (library, file = collada('')) => file.replace('<scene>', `${library}$&`);
const source = (id, kind, values, stride = 1) =>
  `<source id="${id}"><${kind}_array>${values}</${kind}_array><technique_common><accessor stride="${stride}"/></technique_common></source>`;
const animation = (target, values) => `<library_animations><animation id="a">
  ${source('t', 'float', '0 2')}${source('o', 'float', values)}
  <sampler id="k"><input semantic="INPUT" source="#t"/><input semantic="OUTPUT" source="#o"/></sampler>
  <channel source="#k" target="${target}"/></animation></library_animations>`;
const withEffect = (shading, more = '') =>
  withLibrary(`<library_effects><effect id="e"><profile_COMMON>${more}<technique>${shading}</technique></profile_COMMON></effect></library_effects>
    <library_materials><material id="m"><instance_effect url="#e"/></material></library_materials>`).replace(
    '<triangles ',
    '$&material="m" ',
  );

const SKINNED_COLLADA = withLibrary(
  `<library_controllers><controller id="c"><skin source="#g">
    ${source('j', 'IDREF', 'still arm')}${source('i', 'float', '1 0 0 0 0 1 0 0 0 0 1 0 0 0 0 1 '.repeat(2), 16)}${source('w', 'float', '1')}
    <joints><input semantic="JOINT" source="#j"/><input semantic="INV_BIND_MATRIX" source="#i"/></joints>
    <vertex_weights><input semantic="JOINT" source="#j" offset="0"/><input semantic="WEIGHT" source="#w" offset="1"/>
      <vcount>1 1 1</vcount><v>1 0 0 0 0 0</v></vertex_weights>
  </skin></controller></library_controllers>${animation('arm/move.X', '0 8')}`,
).replace(
  '<instance_geometry url="#g"/>',
  '<instance_controller url="#c"/><node id="still"><node id="arm"><translate sid="move">1 0 0</translate></node></node>',
);

describe('Collada', () => {
  const square = (primitive) =>
    collada('')
      .replace(/count="9">[^<]*/, '>0 0 0  2 0 0  2 2 0  0 2 0  1 0,5 0')
      .replace(
        /<triangles.*<\/triangles>/,
        primitive.replace('>', '><input semantic="VERTEX" source="#v" offset="0"/>'),
      );

  test.each([
    ['<polylist><vcount>4</vcount><p>0 4 2 3</p></polylist>', 2, 2.5],
    ['<polylist><vcount>4</vcount><p>0 1 2 4</p></polylist>', 2, 1.5],
    ['<polygons><p>0 1 2</p><p>0 2 3</p></polygons>', 2, 4],
    ['<tristrips><p>0 1 3 2</p></tristrips>', 2, 4],
    ['<trifans><p>0 1 2 3</p></trifans>', 2, 4],
  ])('%s', async (primitive, triangles, area) => {
    expect(figuresOf(await read(square(primitive)))).toMatchObject({ triangles, area: expect.closeTo(area) });
  });

  test('strips of lines are not joined to each other', async () => {
    const [{ mesh }] = instancesOf((await read(square('<linestrips><p>0 1 2</p><p>3 4</p></linestrips>'))).scene);
    expect([...mesh.lines]).toEqual([0, 1, 1, 2, 3, 4]);
  });

  test('survey coordinates keep their detail', async () => {
    const model = await read(
      collada('').replace(/count="9">[^<]*/, '>4684683.677 0 0 4684683.679 0 0 4684683.677 1 0'),
    );
    expect(figuresOf(model).area).toBeCloseTo(0.001, 6);
  });

  test('instances share a mesh, and keep both transforms and their shear', async () => {
    const part = '<node id="part"><matrix>1 1 0 0 0 1 0 0 0 0 1 0 0 0 0 1</matrix><instance_geometry url="#g"/></node>';
    const uses = [0, 100].map((x) => `<node><translate>${x} 0 0</translate><instance_node url="#part"/></node>`);
    const model = await read(
      withLibrary(`<library_nodes>${part}</library_nodes>`, collada('').replace(/<node.*<\/node>/, uses.join(''))),
    );
    const [first, second] = instancesOf(model.scene);
    expect(first.mesh).toBe(second.mesh);
    expect([boundsAt(model), partsOf(model.scene).map(({ name }) => name)]).toEqual([[0, 0, 0, 120, 20, 40], ['part']]);
  });

  test.each([
    ['<rotate sid="r">0 0 1 0</rotate>', 'n/r.ANGLE', '0 360', 0.5, [-20, 0, 0, 0, 10, 40]],
    ['<translate sid="r">0 3 0</translate>', 'n/r.X', '0 8', 1, [4, 3, 0, 14, 23, 40]],
    [
      '<matrix sid="r">1 0 0 0 0 1 0 0 0 0 1 0 0 0 0 1</matrix>',
      'n/r',
      '1 0 0 0 0 1 0 0 0 0 1 0 0 0 0 1  0 -1 0 0 1 0 0 0 0 0 1 0 0 0 0 1',
      1,
      [-14.142, 0, 0, 7.071, 14.142, 40],
    ],
  ])('%s moves', async (transform, target, values, time, bounds) => {
    expect(boundsAt(await read(withLibrary(animation(target, values), withNode(transform))), time)).toEqual(
      near(bounds),
    );
  });

  test('a skin follows its joints', async () => {
    const model = await read(SKINNED_COLLADA);
    expect([boundsAt(model)[3], boundsAt(model, 1)[3]]).toEqual([11, 14]);
  });

  test('a morph has its weights, and follows their keys', async () => {
    const taller = /<geometry.*<\/geometry>/s.exec(collada(''))[0].replace('"g"', '"tall"').replace('20', '30');
    const morph = `<library_geometries>${taller}</library_geometries><library_controllers><controller id="c"><morph source="#g">
      ${source('ids', 'IDREF', 'tall')}${source('w', 'float', '0.2')}
      <targets><input semantic="MORPH_TARGET" source="#ids"/><input semantic="MORPH_WEIGHT" source="#w"/></targets>
    </morph></controller></library_controllers>${animation('w(0)', '0 1')}`;
    const model = await read(withLibrary(morph).replace('instance_geometry url="#g"', 'instance_controller url="#c"'));
    expect([boundsAt(model)[4], boundsAt(model, 1)[4]]).toEqual([22, 25]);
  });

  test('colors are sRGB, and a constant effect is unlit', async () => {
    const [lit] = materialsOf(await read(withEffect('<lambert><diffuse><color>1 0.5 0 1</color></diffuse></lambert>')));
    const [unlit] = materialsOf(
      await read(withEffect('<constant><emission><color>1 0.5 0 1</color></emission></constant>')),
    );
    expect([lit, unlit]).toMatchObject([
      { bodyColor: ORANGE, specularity: 0 },
      { bodyColor: ORANGE, isUnlit: true },
    ]);
  });

  test.each([
    ['', 0.25],
    [
      '<effect id="solid"><profile_COMMON><technique><phong><transparency><float>0</float></transparency></phong></technique></profile_COMMON></effect>',
      0.75,
    ],
  ])('transparency is opacity, unless the file has it the wrong way round: case %#', async (other, opacity) => {
    const file = withEffect('<phong><transparency><float>0.25</float></transparency></phong>').replace(
      '<library_effects>',
      `$&${other}`,
    );
    expect(materialsOf(await read(file))).toMatchObject([{ opacity, alphaMode: 'blend' }]);
  });

  test('a texture of version 1.5 is a side file, and v runs up it', async () => {
    const sampler = '<newparam sid="s"><sampler2D><instance_image url="#i"/></sampler2D></newparam>';
    const file = withLibrary(
      '<library_images><image id="i"><init_from><ref>sail%20cloth.png</ref></init_from></image></library_images>',
      withEffect('<phong><diffuse><texture texture="s"/></diffuse></phong>', sampler),
    ).replace('<p>', '<input semantic="TEXCOORD" source="#p" offset="0" set="1"/>$&');
    const names = [];
    const context = {
      progress: async () => {},
      readSideFile: async () => undefined,
      mention: (name) => names.push(name),
    };
    const model = await readModel(Buffer.from(file), '', context);
    await model.loadTextures();
    expect([names, model.notes]).toEqual([['sail cloth.png'], ['1 texture is missing: sail cloth.png']]);
    expect(materialsOf(model)[0].bodyMap).toMatchObject({ wrapU: 'repeat', uvTransform: near([1, 0, 0, 0, -1, 1]) });
  });

  test.skipIf(!hasAssimp)('assimp gets what we cannot place', async () => {
    const file = withNode('<lookat>5 0 0  5 0 -1  0 1 0</lookat>');
    expect(boundsAt(await readOrConvert(file))).toEqual(near([5, 0, 0, 15, 20, 40]));
    await expect(read(file)).rejects.toThrow('needs the assimp program');
  });
});

const properties = (values) =>
  `Properties70: {\n${Object.entries(values)
    .map(([name, value]) => `P: "${name}", "Vector", "", "A",${value}`)
    .join('\n')}\n}`;
const fbxWith = (model, objects = '', links = []) =>
  fbx({})
    .replace('Version: 232', properties(model))
    .replace('Objects: {', `$&\n${objects}`)
    .replace('Connections: {', `$&\n${links.map((link) => `C: ${link}`).join('\n')}`);
/** From `from` to `to` in two seconds. */
const fbxTake = (object, property, member, from, to) => [
  `AnimationStack: 20, "AnimStack::wave", "" {\n}\nAnimationLayer: 21, "AnimLayer::", "" {\n}\nAnimationCurveNode: 22, "AnimCurveNode::", "" {\n}
   AnimationCurve: 23, "AnimCurve::", "" { KeyTime: *2 { a: 0,92372316000 } KeyValueFloat: *2 { a: ${from},\n${to} } }`,
  ['"OO",21,20', '"OO",22,21', `"OP",22,${object}, "${property}"`, `"OP",23,22, "d|${member}"`],
];
const fbxWithTake = (objects, links, [more, moreLinks]) => fbxWith({}, `${objects}\n${more}`, [...links, ...moreLinks]);

const SKINNED_FBX = fbxWithTake(
  `Model: 9, "Model::arm", "LimbNode" {\n}\nDeformer: 10, "Deformer::", "Skin" {\n}
   Deformer: 11, "SubDeformer::", "Cluster" { Indexes: *1 { a: 0 } Weights: *1 { a: 1 } Transform: *16 { a: 1,0,0,0,0,1,0,0,0,0,1,0,1,0,0,1 } }`,
  ['"OO",9,0', '"OO",10,7', '"OO",11,10', '"OO",9,11'],
  fbxTake(9, 'Lcl Translation', 'X', 0, 8),
);

describe('FBX', () => {
  test.each([
    [{ 'Lcl Rotation': [0, 0, 90], RotationPivot: [10, 0, 0] }, [-10, -10, 0, 10, 0, 40]],
    [{ 'Lcl Scaling': [2, 1, 1], ScalingPivot: [10, 0, 0] }, [-10, 0, 0, 10, 20, 40]],
    [{ 'Lcl Rotation': [90, 0, 90] }, [0, 0, 0, 40, 10, 20]],
    [{ 'Lcl Rotation': [90, 0, 90], RotationOrder: 5 }, [-20, -40, 0, 0, 0, 10]],
    [{ PreRotation: [0, 0, 90], PostRotation: [0, 0, 90] }, AS_IS],
    [{ GeometricTranslation: [1, 0, 0], 'Lcl Scaling': [2, 2, 2] }, [2, 0, 0, 22, 40, 80]],
  ])('a model with %j', async (model, bounds) => {
    expect(boundsAt(await read(fbxWith(model)))).toEqual(near(bounds));
  });

  test.each([
    [0, [-20, 0, 0, 0, 30, 40]],
    [1, [-60, 0, 0, 0, 10, 40]],
    [2, [-20, 0, 0, 0, 10, 40]],
  ])("a parent's scale with InheritType %i", async (InheritType, bounds) => {
    const parent = `Model: 9, "Model::", "Null" { ${properties({ 'Lcl Scaling': [3, 1, 1] })} }`;
    const file = fbxWith({ InheritType, 'Lcl Rotation': [0, 0, 90] }, parent, ['"OO",9,0']).replace(
      '"OO",8,0',
      '"OO",8,9',
    );
    expect(boundsAt(await read(file))).toEqual(near(bounds));
  });

  test("in a scene file, a parent's scale always applies as a plain matrix", async () => {
    const parent = `Model: 9, "Model::", "Null" { ${properties({ 'Lcl Scaling': [3, 1, 1] })} }`;
    const { scene } = await read(fbxWith({ InheritType: 2 }, parent, ['"OO",9,0']).replace('"OO",8,0', '"OO",8,9'));
    expect(boundsAt({ scene: { ...scene, ...scene.inSceneFile } })).toEqual([0, 0, 0, 30, 20, 40]);
  });

  const moved = (x) => `*16 { a: 1,0,0,0,0,1,0,0,0,0,1,0,${x},0,0,1 }`;
  const BONE = 'Model: 9, "Model::arm", "LimbNode" {\n}';
  /** Moves all three vertices along x. */
  const skin = (id, x, link = `TransformLink: ${moved(0)}`) => `Deformer: ${id}, "Deformer::", "Skin" {\n}
    Deformer: ${id + 1}, "SubDeformer::", "Cluster" { Indexes: *3 { a: 0,1,2 } Weights: *3 { a: 1,1,1 } Transform: ${moved(x)} ${link} }`;
  const SKIN_LINKS = ['"OO",9,0', '"OO",10,7', '"OO",11,10', '"OO",9,11'];
  const SECOND_MODEL = 'Model: 30, "Model::twin", "Mesh" {\n}';
  const SECOND_MESH = /Geometry: 7.*?\n {2}}/s.exec(fbx({}))[0].replace('7', '31');

  test.each([
    [
      'geometry turns in the order of its model',
      fbxWith({ GeometricRotation: [90, 0, 90], RotationOrder: 5 }),
      [0, 40],
      [-20, 0],
    ],
    ['a skin without its bind pose is rigid', fbxWith({}, `${BONE}\n${skin(10, 5, '')}`, SKIN_LINKS), [5, 15], [0, 10]],
    [
      "a skinned mesh's second instance is rigid",
      fbxWith({}, `${BONE}\n${skin(10, 5)}\n${SECOND_MODEL}`, [...SKIN_LINKS, '"OO",30,0', '"OO",7,30']),
      [5, 15],
      [0, 15],
    ],
    [
      'meshes share the first binding of a bone',
      fbxWith({}, [BONE, skin(10, 5), SECOND_MODEL, SECOND_MESH, skin(32, 2)].join('\n'), [
        ...SKIN_LINKS,
        ...['"OO",30,0', '"OO",31,30', '"OO",32,31', '"OO",33,32', '"OO",9,33'],
      ]),
      [2, 15],
      [2, 12],
    ],
  ])('only in a scene file, %s', async (_, file, alone, placed) => {
    const { scene } = await read(file);
    const xRange = (bounds) => [bounds[0], bounds[3]];
    expect(xRange(boundsAt({ scene }))).toEqual(near(alone));
    expect(xRange(boundsAt({ scene: { ...scene, ...scene.inSceneFile } }))).toEqual(near(placed));
  });

  test('takes are in the order of the file, whatever their ids', async () => {
    const [wave, links] = fbxTake(8, 'Lcl Translation', 'X', 0, 8);
    const later = (text) => text.replace(/\b2([0-3])\b/g, '3$1').replace('wave', 'bow');
    const { scene } = await read(fbxWith({}, `${later(wave)}\n${wave}`, [...links.map(later), ...links]));
    expect(scene.clips.map(({ name }) => name)).toEqual(['bow', 'wave']);
  });

  test.each([
    [4, []],
    [8, ['played 1 animation curve straight from key to key']],
  ])('keys with the flags %i', async (flags, notes) => {
    const file = fbxWith({}, ...fbxTake(8, 'Lcl Translation', 'X', 0, 8));
    expect((await read(file.replace('KeyTime', `KeyAttrFlags: *1 { a: ${flags} } $&`))).notes).toEqual(notes);
  });

  test('a polygon with two corners is a line', async () => {
    const model = await read(fbx({}).replace(/(PolygonVertexIndex:)[^}]*/, '$1 *5 { a: 0,1,-3,0,-2 '));
    expect([instancesOf(model.scene)[0].mesh.lines.length, model.notes]).toEqual([2, []]);
  });

  test('a whole turn between two keys goes round the pivot', async () => {
    const model = await read(fbxWith({ RotationPivot: [10, 0, 0] }, ...fbxTake(8, 'Lcl Rotation', 'Z', 0, 360)));
    expect([model.scene.clips, boundsAt(model, 0.5)]).toEqual([
      [{ name: 'wave', duration: 2 }],
      near([-10, -10, 0, 10, 0, 40]),
    ]);
  });

  test('a skin follows its bones, and vertices without one stay', async () => {
    const model = await read(SKINNED_FBX);
    expect([boundsAt(model), boundsAt(model, 1)]).toEqual([
      [0, 0, 0, 11, 20, 40],
      [0, 0, 0, 15, 20, 40],
    ]);
  });

  test('a blend shape follows its keys', async () => {
    const file = fbxWithTake(
      `Deformer: 10, "Deformer::", "BlendShape" {\n}\nDeformer: 11, "SubDeformer::", "BlendShapeChannel" {\n}
       Geometry: 12, "Geometry::", "Shape" { Indexes: *1 { a: 1 } Vertices: *3 { a: 0,6,0 } }`,
      ['"OO",10,7', '"OO",11,10', '"OO",12,11'],
      fbxTake(11, 'DeformPercent', 'DeformPercent', 0, 100),
    );
    expect(boundsAt(await read(file), 1)[4]).toBe(23);
  });

  test('an embedded picture replaces the color, and may come in pieces', async () => {
    const png = PNG.sync.write(Object.assign(new PNG({ width: 1, height: 1 }), { data: Buffer.of(0, 0, 255, 255) }));
    const pieces = [png.subarray(0, 10), png.subarray(10)].map((piece) => `"${piece.toString('base64')}"`);
    const file = fbxWith(
      {},
      `Material: 9, "Material::cloth", "" { ${properties({ DiffuseColor: [1, 0.5, 0] })} }
       Texture: 10, "Texture::", "" { FileName: "a.png" }\nVideo: 11, "Video::", "Clip" { Filename: "a.png"\nContent: ,\n${pieces.join(',\n')} }`,
      ['"OO",9,8', '"OP",10,9, "DiffuseColor"', '"OO",11,10'],
    );
    expect(materialsOf(await read(file))).toMatchObject([{ name: 'cloth', bodyColor: ORANGE }]);
    const model = await read(file.replace('PolygonVertexIndex', 'LayerElementUV: 0 { UV: *6 { a: 0,0,1,0,0,1 } }\n$&'));
    await model.loadTextures();
    const [{ bodyColor, bodyMap }] = materialsOf(model);
    expect([bodyColor, [...bodyMap.texture.levels[0].data], model.notes]).toEqual([[1, 1, 1], [0, 0, 255, 255], []]);
  });
});

const floats = (...values) => packed(Float32Array, ...values);
const words = (...values) => packed(Uint16Array, ...values);
const track = (id, ...keys) =>
  chunk(
    id,
    words(0, 0, 0, 0, 0, keys.length, 0),
    ...keys.flatMap(([frame, ...value]) => [words(frame, 0, 0), floats(...value)]),
  );
const instance = (parent, ...tracks) => chunk(0xb002, chunk(0xb010, 'sail\0', words(0, 0, parent)), ...tracks);
const KEYFRAMED_3DS = threeDs(1, {
  after: [
    chunk(
      0xb000,
      instance(-1, track(0xb020, [0, 5, 0, 0], [60, 25, 0, 0])),
      instance(0, track(0xb021, [0, Math.PI / 2, 0, 0, 1])),
    ),
  ],
});

describe('3DS', () => {
  test('the keyframer places instances, turns them clockwise and moves them', async () => {
    const model = await read(KEYFRAMED_3DS);
    expect([boundsAt(model), boundsAt(model, 1)]).toEqual([
      near([5, -10, 0, 25, 20, 40]),
      near([15, -10, 0, 35, 20, 40]),
    ]);
  });

  test('faces get their materials in any order', async () => {
    const color = (id, ...bytes) => chunk(id, chunk(0x0011, bytes));
    const material = chunk(0xafff, chunk(0xa000, 'red\0'), color(0xa020, 255, 0, 0), color(0xa010, 0, 0, 0));
    const faces = [words(2, 0, 1, 2, 0, 2, 1, 0, 0), chunk(0x4130, 'red\0', words(1, 1))];
    const [{ mesh, materials }] = instancesOf((await read(threeDs(1, { faces, entries: [material] }))).scene);
    expect([[...mesh.triangles], materials]).toMatchObject([
      [0, 1, 2, 2, 1, 0],
      [DEFAULT_MATERIAL, { bodyColor: near([1, 0, 0]) }],
    ]);
  });
});

const doubling = Array.from(
  { length: 40 },
  (_, i) => `<node id="d${i}">${`<instance_node url="#d${i + 1}"/>`.repeat(2)}</node>`,
);

test.each([
  [collada('').slice(0, -40), 'the file is cut off'],
  [collada('').replace('0 1 2</p>', '0 1 3</p>'), 'vertex 3 does not exist'],
  [withNode('<instance_node url="#n"/>'), 'a cycle of nodes: n contains itself'],
  [
    withLibrary(`<library_nodes>${doubling.join('')}</library_nodes>`, withNode('<instance_node url="#d0"/>')),
    'over 10 million node instances',
  ],
  [fbx({}).slice(0, -10), 'the file is cut off'],
  [fbx({}).replace('Version: 7400', 'Version: 6100'), 'save it as FBX 2011 or later'],
  [fbxWith({}, '', ['"OO",8,8']), 'a cycle of nodes'],
  [threeDs(1).subarray(0, -5), 'the file is cut off'],
  [threeDs(1, { after: [Buffer.alloc(6)] }), 'a chunk is shorter than its header'],
])('a file that cannot be shown says why: case %#', async (file, cause) => {
  await expect(read(file)).rejects.toThrow(cause);
});

test.each([
  ['.dae', SKINNED_COLLADA],
  ['.fbx', SKINNED_FBX],
  ['.fbx', binaryFbx(Z_UP_FBX)],
  ['.3ds', KEYFRAMED_3DS],
])('a damaged %s file is sound or refused in one line', async (extension, file) => {
  const random = seededRandom(17);
  for (let round = 0; round < 150; round++) {
    const outcome = await read(corrupt(Buffer.from(file), random), extension).catch((error) => error);
    if (outcome instanceof Error)
      expect([outcome instanceof InputError, outcome.message]).toEqual([true, expect.stringMatching(/^.{10,200}$/)]);
    else for (const { node } of partsOf(outcome.scene)) assertSound(node);
  }
});

test("files that load at once neither use nor change a host's globals", async () => {
  const host = { window: Object.freeze({}), DOMParser: Object.freeze({}) };
  for (const [name, value] of Object.entries(host)) vi.stubGlobal(name, value);
  onTestFinished(() => void vi.unstubAllGlobals());
  const before = Object.getOwnPropertyDescriptors(globalThis);
  const models = await Promise.all([collada(''), fbx({}), threeDs(1), collada('')].map((file) => read(file)));
  expect(models.map((model) => boundsAt(model))).toEqual([AS_IS, AS_IS, AS_IS, AS_IS]);
  expect(Object.getOwnPropertyNames(globalThis)).toEqual(Object.keys(before));
  expect([globalThis.window, globalThis.DOMParser]).toEqual([host.window, host.DOMParser]);
});
