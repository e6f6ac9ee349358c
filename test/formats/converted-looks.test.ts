import { describe, expect, test } from 'vitest';
import { omissionsOf } from '../../src/formats/converted/omissions.ts';
import { instancesOf } from '../scene-file/support.ts';
import { zipOf } from '../support/3mf.ts';
import { amf, amfVolume, boundsOf, collada, hasAssimp, read, x3d } from '../support/converted.ts';

/** The linear values of sRGB 1, 0.5 and 0. */
const ORANGE = [1, 0.21404, 0].map((value) => expect.closeTo(value, 4));

describe.skipIf(!hasAssimp)('colors are sRGB', () => {
  test('in a material', async () => {
    const file = x3d().replace('<Shape>', '<Shape><Appearance><Material diffuseColor="1 0.5 0"/></Appearance>');
    expect(instancesOf((await read(file)).scene)[0].materials[0].bodyColor).toEqual(ORANGE);
  });

  test('at vertices', async () => {
    const orange = '<material id="2"><color><r>1</r><g>0.5</g><b>0</b></color></material>';
    const [{ mesh }] = instancesOf((await read(amf('', amfVolume('materialid="2"'), orange))).scene);
    expect([...mesh.bodyColors.values.slice(0, 3)]).toEqual(ORANGE);
  });
});

test("Blender's modifiers get a note, but for those that assimp applies", () => {
  const int = (value) => `${String.fromCharCode(value)}\0\0\0`;
  const block = (code, struct, content = '') =>
    `${code}${int(content.length)}${int(0)}${int(struct)}${int(1)}${content}`;
  const types = `TYPE${int(2)}ArrayModifierData\0MirrorModifierData\0\0\0\0`;
  const dna = `SDNANAME${int(1)}a\0\0\0${types}TLEN${int(0)}STRC${int(2)}\x01\0\x01\0${int(0)}${int(0)}`;
  const file = `BLENDER_v279${block('DATA', 1)}${block('DATA', 0)}${block('DATA', 1)}${block('DNA1', 0, dna)}`;
  expect(omissionsOf('blend', file)).toEqual(['left out 2 Array modifiers']);
});

test.skipIf(!hasAssimp)('a zipped AMF file need not be the first entry', async () => {
  const zip = zipOf({ 'notes.txt': Buffer.from('printed twice'), 'sail.amf': Buffer.from(amf('unit="inch"')) });
  expect((await read(zip)).units).toBe('inch');
});

test
  .skipIf(!hasAssimp)
  .each([
    collada('').replace('<node id="n">', '$&<translate>0.005 0 0</translate>'),
    collada('').replace('<node id="n">', '$&<matrix>1 0 0 0.005 0 1 0 0 0 0 1 0 0 0 0 1</matrix>'),
    collada('').replace('<node id="n">', '$&<translate>0.005 0 0</translate><rotate>1 0 0 90</rotate>'),
    x3d().replace(/<Shape>.*<\/Shape>/, '<Transform translation="0.005 0 0">$&</Transform>'),
  ])('a small move is either kept or noted, case %#', async (file) => {
  const { scene, notes } = await read(file);
  expect(notes).toEqual(boundsOf(scene)[0] > 0.004 ? [] : ['1 node may be out of place by up to 0.01']);
});

test.skipIf(!hasAssimp)('a left-handed file says that its z is negated', async () => {
  const { scene, notes } = await read(
    'xof 0303txt 0032\nMesh m {\n3;\n10;0;0;,\n0;20;0;,\n0;0;40;;\n1;\n3;0,1,2;;\n}\n',
  );
  expect([boundsOf(scene)[2], notes]).toEqual([-40, [expect.stringContaining('z negated')]]);
});
