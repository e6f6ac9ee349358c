import { describe, expect, test } from 'vitest';
import { convertWithAssimp } from '../../src/files/assimp.ts';
import { convertedReader } from '../../src/formats/converted/converted.ts';
import { omissionsOf } from '../../src/formats/converted/omissions.ts';
import { CUT_OFF_NOTE } from '../../src/formats/single-mesh.ts';
import { DEFAULT_MATERIAL } from '../../src/scene/material.ts';
import { instancesOf } from '../scene-file/support.ts';
import { zipOf } from '../support/3mf.ts';
import * as files from '../support/converted.ts';

const { amf, amfVolume, boundsOf, collada, DXF_FACE, dxf, fbx, read, Z_UP_FBX } = files;

describe.skipIf(!files.hasAssimp)('through assimp', () => {
  test.concurrent.each([
    ['AMF', amf(), 'millimeter', 'z'],
    ['AMF in feet', amf('version="1.1" unit="feet"'), 'foot', 'z'],
    ['zipped AMF', zipOf({ 'Sail.AMF': Buffer.from(amf('unit="inch"')) }), 'inch', 'z'],
    ['DXF', dxf({ unit: 5 }), 'centimeter', 'z'],
    ['DXF without a unit', dxf({ unit: 0 }), undefined, 'z'],
    ['IFC', files.ifc(files.IFC_MILLIMETER), 'millimeter', 'z'],
    ['IFC in feet', files.ifc(files.IFC_FOOT), 'foot', 'z'],
    ['X3D', files.x3d(), 'meter', 'y'],
    ['X3D in kilometers', files.x3d('<unit category="length" name="km" conversionFactor="1000"/>'), 'kilometer', 'y'],
    ['SMD', files.smd(), undefined, 'z'],
    ['ASE', files.ase(), undefined, 'z'],
  ])('%s has its own coordinates, unit and up axis', async (_, content, units, up) => {
    const { scene, ...model } = await read(content);
    expect([boundsOf(scene), model.units, scene.view.up, model.notes]).toEqual([[0, 0, 0, 10, 20, 40], units, up, []]);
  });

  test.concurrent.each([
    ['AMF', amf()],
    ['AMF with a missing material', amf('', amfVolume('materialid="2"'))],
    ['AMF with a bare material', amf('', amfVolume('materialid="2"'), '<material id="2"></material>')],
    ['DXF', dxf()],
    ['IFC', files.ifc(files.IFC_FOOT)],
    ['X3D', files.x3d()],
  ])('%s without color has the default material', async (_, content) => {
    const [{ mesh, materials }] = instancesOf((await read(content)).scene);
    expect([mesh.bodyColors, materials]).toEqual([undefined, [DEFAULT_MATERIAL]]);
  });

  test.concurrent.each([
    ['fbx', fbx({ ...Z_UP_FBX, UnitScaleFactor: 2.54 }), 'inch'],
    ['fbx', files.binaryFbx({ ...Z_UP_FBX, OriginalUnitScaleFactor: 1, UnitScaleFactor: 0.1 }), 'millimeter'],
    ['dae', collada('<unit meter="0.0254"/><up_axis>Z_UP</up_axis>'), 'inch'],
    ['3ds', files.threeDs(4), undefined],
  ])('%s, as a fallback, has its own coordinates too: case %#', async (format, content, units) => {
    const context = { progress: async () => {}, convert: convertWithAssimp };
    const { scene, ...model } = await convertedReader(format)(Buffer.from(content), context);
    expect([boundsOf(scene), model.units, scene.view.up]).toEqual([[0, 0, 0, 10, 20, 40], units, 'z']);
  });

  test("glTF's rules for sides and missing normals do not reach a converted model", async () => {
    const [{ mesh }] = instancesOf((await read(dxf())).scene);
    expect(mesh).toMatchObject({ isSingleSided: false, isFaceted: false });
  });

  test('a DXF face without color has the default beside one that is red', async () => {
    const { scene } = await read(dxf({ entities: `${DXF_FACE} 62 1 ${DXF_FACE.replace('10 10', '10 5')}` }));
    const { values } = instancesOf(scene)[0].mesh.bodyColors;
    expect([...values.slice(0, 3), ...values.slice(-3)]).toEqual([
      1,
      0,
      0,
      ...DEFAULT_MATERIAL.bodyColor.map(Math.fround),
    ]);
  });

  test('what is left out is a note, or the cause if it is all that there is', async () => {
    const circle = '0 CIRCLE 8 0 10 0 20 0 40 5';
    expect((await read(dxf({ entities: `${circle} ${DXF_FACE} ${circle}` }))).notes).toEqual(['left out 2 circles']);
    await expect(read(dxf({ entities: circle }))).rejects.toThrow('left out 1 circle');
  });

  test('pictures are mentioned, though assimp passes over them', async () => {
    const names = [];
    await read(files.x3d('<meta name="image" content="../maps/bümp 1.PNG"/>'), {}, (name) => names.push(name));
    expect(names).toEqual(['../maps/bümp 1.PNG']);
  });

  test('an archive of several AMF files is not one model', async () => {
    const one = Buffer.from(amf());
    await expect(read(zipOf({ 'a.amf': one, 'b.amf': one }))).rejects.toThrow('unpack it first');
  });
});

describe('notes on what assimp does not read', () => {
  const block = (name, entities) => `0 BLOCK 2 ${name} ${entities} 0 ENDBLK`;
  const polyline = (flags, count) => `0 POLYLINE 70 ${flags} ${'0 VERTEX 10 1 '.repeat(count)} 0 SEQEND`;

  test.each([
    [{ entities: '0 ARC 0 TEXT 0 MTEXT 0 LWPOLYLINE 0 ARC 67 1' }, ['1 arc', '2 texts', '1 polyline']],
    [
      { blocks: `${block('a', '0 SPLINE')} ${block('b', '0 ARC')}`, entities: '0 INSERT 2 a 0 INSERT 2 a' },
      ['2 splines'],
    ],
    [{ blocks: block('a', `0 INSERT 2 b ${DXF_FACE}`), entities: '0 INSERT 2 a' }, ['1 nested block', '1 face']],
    [
      { entities: [polyline(8, 2), polyline(8, 5), polyline(16, 4), polyline(64, 4)].join(' ') },
      ['every other segment of 1 polyline', 'the faces of 1 polygon grid'],
    ],
  ])('DXF %j leaves out %j', (content, missing) => {
    expect(omissionsOf('dxf', dxf(content))).toEqual(missing.map((what) => `left out ${what}`));
  });

  const blendBlock = (code) => `${code}\x02${'\0'.repeat(19)}xx`;

  test.each([
    ['dxf', dxf({ entities: '0 INSERT 2 a 10 5 41 1 0 INSERT 2 a 50 90' }), '1 block may be out of place'],
    ['dxf', dxf({ tables: '0 LAYER 2 0 62 5', entities: `${DXF_FACE} ${DXF_FACE} 62 1` }), 'the color of 1 shape'],
    ['x3d', files.x3d('', '<Shape><Text string="a"/></Shape><TextureTransform/>'), 'left out 1 Text node'],
    ['ifc', files.ifc('#5= IFCTRIANGULATEDFACESET(#4);'), 'left out 1 shape'],
    ['fbx', 'Geometry: 9, "Geometry::hull", "NurbsSurface" {', 'left out 1 NURBS shape'],
    ['blend', `BLENDER-v279${['ME\0\0', 'MB\0\0', 'MB\0\0'].map(blendBlock).join('')}`, 'left out 2 metaballs'],
  ])('%s, case %#', (format, text, note) => {
    expect(omissionsOf(format, text)).toEqual([expect.stringContaining(note)]);
  });

  test.each([
    ['dxf', dxf()],
    ['ifc', files.ifc(files.IFC_FOOT)],
    ['ase', files.ase()],
    ['smd', files.smd()],
  ])('a %s file that is cut off says so', (format, text) => {
    expect(omissionsOf(format, text)).toEqual([]);
    expect(omissionsOf(format, text.slice(0, -40))).toEqual([CUT_OFF_NOTE]);
  });
});
