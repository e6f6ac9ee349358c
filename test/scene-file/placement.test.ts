// The bounds here are those of release 0.1.0, and hold for every later one: whatever reads the model, they may not change.
import { describe, expect, test } from 'vitest';
import { buildScene } from '../../src/index.ts';
import * as files from '../support/converted.ts';

const { boundsOf, collada, fbx, read, Z_UP_FBX } = files;

const AS_IS = [0, 0, 0, 10, 20, 40];
const TURNED = [0, 0, -20, 10, 40, 0];
const INCHES = collada('<unit meter="0.0254"/><up_axis>Z_UP</up_axis>');

const boundsIn = async (scene, model) => boundsOf((await read(`version: 1\n${scene}`, { model })).scene);

const keepsPlacement = async (_, model, bounds) =>
  expect(await boundsIn('scene: [{model: model}]', model)).toEqual(bounds);

describe('in a version 1 scene', () => {
  // Release 0.1.0 took what assimp gave it. These are the bounds with assimp 5.2.
  test.each([
    ['FBX in centimeters', fbx({ UnitScaleFactor: 1 }), AS_IS],
    ['FBX with z up', fbx({ ...Z_UP_FBX, UnitScaleFactor: 100 }), AS_IS],
    ['binary FBX with z up', files.binaryFbx({ ...Z_UP_FBX, UnitScaleFactor: 2.54 }), AS_IS],
    ['Collada in inches with z up', INCHES, [0, 0, -0.508, 0.254, 1.016, 0]],
    ['Collada with x up', collada('<up_axis>X_UP</up_axis>'), [-20, 0, 0, 0, 10, 40]],
    ['3DS with a master scale of 4', files.threeDs(4), [0, 0, -5, 2.5, 10, 0]],
    ['AMF in inches', files.amf('unit="inch"'), AS_IS],
  ])('%s keeps its size and placement', keepsPlacement);

  test.skipIf(!files.hasAssimp).concurrent.each([
    ['DXF in millimeters', files.dxf({ unit: 4 }), TURNED],
    ['IFC in millimeters', files.ifc(files.IFC_MILLIMETER), [0, 0, -0.02, 0.01, 0.04, 0]],
    ['IFC in feet', files.ifc(files.IFC_FOOT), TURNED],
    ['X3D in kilometers', files.x3d('<unit category="length" name="km" conversionFactor="1000"/>'), AS_IS],
    ['SMD', files.smd(), AS_IS],
    ['ASE', files.ase(), TURNED],
  ])('%s keeps its size and placement through assimp', keepsPlacement);

  test.concurrent.each([
    ['up: z\nscene: [{model: model}]', INCHES, [0, 0, 0, 0.254, 0.508, 1.016]],
    ['scene: [{model: model, up: z}]', INCHES, [0, -0.508, -1.016, 0.254, 0, 0]],
    ['up: z\nscene: [{model: model}]', files.amf(), [0, -40, 0, 10, 0, 20]],
    ['scene: [{model: model, up: z}]', files.amf(), TURNED],
    ['scene: [{model: model, up: y}]', files.threeDs(1), TURNED],
  ])('an up axis turns it from there: %j, case %#', async (scene, model, bounds) => {
    expect(await boundsIn(scene, model)).toEqual(bounds);
  });

  test('buildScene places a loaded model as a file does, and only once', async () => {
    const inner = buildScene({ scene: [{ model: (await read(INCHES)).scene }] });
    const outer = buildScene({ scene: [{ model: inner }] });
    for (const scene of [inner, outer]) expect(boundsOf(scene)).toEqual([0, 0, -0.508, 0.254, 1.016, 0]);
  });
});

test('a unit that a table declares rescales nothing', async () => {
  const table = 'x (mm),y (mm),z (mm)\n10,0,0\n0,20,0\n0,0,40\n';
  expect(await boundsIn('scene: [{model: model}]', table)).toEqual(TURNED);
});
