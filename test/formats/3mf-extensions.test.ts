import { describe, expect, test } from 'vitest';
import { sceneArea, sceneContents } from '../../src/analysis/measure.ts';
import { modelXml, packageOf, squareXml } from '../support/3mf.ts';
import { instancesOf, openBytes } from '../support/gltf.ts';

const MICROSOFT = 'http://schemas.microsoft.com/3dmanufacturing';
const CONSORTIUM = 'http://schemas.3mf.io/3dmanufacturing';
const CORE = `${MICROSOFT}/core/2015/02`;
/** No prefix is the usual one, and `m` and `p` are foreign. */
const DECLARED = Object.entries({
  q: 'urn:q',
  m: 'urn:m',
  p: 'urn:p',
  core: CORE,
  mat: `${MICROSOFT}/material/2015/02`,
  pro: `${MICROSOFT}/production/2015/06`,
  alt: `${MICROSOFT}/production/alternatives/2021/04`,
  cut: `${MICROSOFT}/slice/2015/07`,
  lat: `${MICROSOFT}/beamlattice/2017/02`,
  ball: `${MICROSOFT}/beamlattice/balls/2020/07`,
  mir: `${MICROSOFT}/mirroring/2021/07`,
  csg: `${CONSORTIUM}/booleanoperations/2023/07`,
  dis: `${CONSORTIUM}/displacement/2023/10`,
  vol: `${CONSORTIUM}/volumetric/2022/01`,
  ps: 'http://schemas.slic3r.org/3mf/2017/06',
})
  .map(([prefix, uri]) => `xmlns:${prefix}="${uri}"`)
  .join(' ');

const SQUARE = squareXml();
const open = (resources, build?, attributes = '', others = {}) =>
  openBytes(packageOf(modelXml(resources, build, `${DECLARED} ${attributes}`), others));
const afterEachVertex = (extra) => SQUARE.replace(/<vertex [^>]*>/g, `$&${extra}`);
const FAR = 'x="9" y="9" z="9"';

describe('namespaces', () => {
  test.each([
    ['a foreign item', SQUARE, '<item objectid="1"/><q:item name="x"/>'],
    ['an item in a foreign element', SQUARE, '<item objectid="1"/><q:spare><item objectid="1"/></q:spare>'],
    ['a foreign object', SQUARE + squareXml('id="1" xmlns="urn:q"', undefined, 2)],
    ['foreign vertices', afterEachVertex(`<q:vertex ${FAR}/><q:vertex ${FAR}/>`)],
    ['vertices that declare themselves foreign', afterEachVertex(`<vertex ${FAR} xmlns="urn:q"/>`)],
    ['vertices in a foreign element', afterEachVertex(`<q:a><vertex ${FAR}/><vertex ${FAR}/></q:a>`)],
    ['a foreign mesh in the mesh', afterEachVertex('<q:mesh/>')],
    [
      'a prefix that is the core for one element',
      afterEachVertex(`<q:vertex ${FAR}/>`).replaceAll('<vertex', `<q:vertex xmlns:q="${CORE}"`),
    ],
    ['two prefixes for the core', SQUARE.replace(/<vertex x="1"/g, '<core:vertex x="1"')],
    ['foreign attributes', SQUARE, '<item objectid="1" p:path="/no.model" q:transform="1" q:objectid="7"/>'],
    ['a foreign color', `<m:colorgroup id="1"><m:color color="#FF0000"/></m:colorgroup>${SQUARE}`],
  ])('%s', async (_, resources, build) => {
    const model = await open(resources, build);
    expect(sceneContents(model.scene)).toMatchObject({ vertices: 4, triangles: 2 });
    expect([sceneArea(model.scene), model.notes]).toEqual([1, []]);
  });

  test('extensions are followed under any prefix', async () => {
    const model = await open('', '<item objectid="1" pro:path="/a.model"/>', 'requiredextensions="pro mat"', {
      'a.model': modelXml(squareXml('id="1"', undefined, 2), ''),
    });
    expect([sceneArea(model.scene), model.notes]).toEqual([4, []]);
  });

  const FILAMENTS = { 'Metadata/Slic3r_PE.config': '; filament_colour = #FF0000;#00FF00\n' };
  test.each([0, 1])('paint is known by its namespace on triangle %i', async (triangle) => {
    async function isPainted(attribute) {
      const square = squareXml('id="1"', ['', ''].with(triangle, attribute));
      const model = await open(square, undefined, 'xmlns:slic3rpe="urn:other"', FILAMENTS);
      return instancesOf(model)[0].mesh.bodyColors !== undefined;
    }
    expect(await isPainted('ps:mmu_segmentation="8"')).toBe(true);
    expect(await isPainted('slic3rpe:mmu_segmentation="8"')).toBe(false);
    const split = await open(
      squareXml('id="1"', ['', ''].with(triangle, 'paint_color="48883"')),
      undefined,
      '',
      FILAMENTS,
    );
    expect(split.notes).toEqual([expect.stringContaining('one color a triangle')]);
  });
});

describe('notes', () => {
  test('name the extensions that are asked for and lacking', async () => {
    const { notes } = await open(SQUARE, undefined, 'requiredextensions="pro q m" recommendedextensions="mat cut"');
    expect(notes).toEqual([
      'shown without the required extensions urn:q, urn:m',
      `shown without the recommended extension ${MICROSOFT}/slice/2015/07`,
    ]);
  });

  const boolean = (operation) =>
    `${squareXml('id="2"')}${squareXml('id="3"', undefined, 2)}<object id="1" name="lid"><csg:booleanshape objectid="2" ${operation}><csg:boolean objectid="3"/></csg:booleanshape></object>`;
  const inMesh = (element) => SQUARE.replace('</mesh>', `${element}</mesh>`);
  const beside = (shape) =>
    `<object id="2">${shape}</object>${squareXml('id="3"')}<object id="1"><components><component objectid="2"/><component objectid="3"/></components></object>`;
  const bases = (attributes = '') =>
    `<basematerials id="5" ${attributes}><base displaycolor="#FF0000"/><base displaycolor="#00FF0080"/></basematerials>`;
  const colored = (pid, index = 0) => squareXml(`id="1" pid="${pid}" pindex="${index}"`);
  const layered = (pids, entries, blends = '') =>
    `${bases()}<mat:colorgroup id="6"><mat:color color="#000000"/><mat:color color="#FFFFFF80"/></mat:colorgroup>` +
    '<mat:texture2d id="7" path="/t.png"/><mat:texture2dgroup id="8" texid="7"><mat:tex2coord u="0" v="0"/></mat:texture2dgroup>' +
    `<mat:multiproperties id="9" pids="${pids}" ${blends}>${entries.map((entry) => `<mat:multi pindices="${entry}"/>`).join('')}</mat:multiproperties>`;

  test.each([
    [/object 1 \(lid\) uncut/, boolean('operation="difference"'), 1],
    [/union in object 1/, boolean(''), 5],
    [
      /displacement of object 1/,
      SQUARE.replace(/<(\/?)(?=vert|tri)/g, '<$1dis:').replaceAll('mesh', 'dis:displacementmesh'),
      1,
    ],
    [/left out object 2/, beside('<vol:levelset functionid="9"/>'), 1],
    [/left out object 2/, beside('<mesh><vertices/><triangles/><mir:mirrormesh originalmesh="3"/></mesh>'), 1],
    [/slices of object 1/, squareXml('id="1" cut:slicestackid="4"'), 1],
    [/volumetric data/, SQUARE.replace('<mesh>', '<mesh vol:volumeid="4">'), 1],
    [/stand-in/, squareXml('id="1" alt:modelresolution="obfuscated"'), 1],
    [/balls/, inMesh('<lat:beamlattice ball:ballmode="all"/>'), 1],
    [/clip/, inMesh('<lat:beamlattice clippingmode="inside"/>'), 1],
    [/display properties/, bases('mat:displaypropertiesid="4"') + colored(5), 1],
    [/display properties/, bases().replace('<base ', '<base displaypropertiesid="4" ') + colored(5), 1],
    [/translucent/, bases() + colored(5, 1), 1],
    [/translucent/, bases() + squareXml('id="1"', ['', 'pid="5" p1="1"']), 1],
    [/unknown kind/, `<q:glitter id="5"/>${colored(5)}`, 1],
    [/draft/, squareXml('id="1" materialid="3"'), 1],
    [/no filament colors/, squareXml('id="1"', ['', 'paint_color="8"']), 1],
    [/layers/, layered('5 8 6', ['0 0 0']) + colored(9), 1],
    [/layers/, layered('6 8', ['0 0', '1 0']) + colored(9), 1],
    [/layers/, layered('6 8', ['0 0'], 'blendmethods="multiply"') + colored(9), 1],
  ])('%s', async (note, resources, area) => {
    const model = await open(resources);
    expect([sceneArea(model.scene), model.notes]).toEqual([area, [expect.stringMatching(note)]]);
  });

  test.each([
    ['an object that is not placed', SQUARE + squareXml('id="2" cut:slicestackid="4"')],
    ['a material that is not used', bases() + colored(5)],
    ['the alpha of a color, which counts only in a layer', layered('5 6', []) + colored(6, 1)],
    ['a decal on one color', layered('5 8', ['0 0', '0 0']) + colored(9)],
    ['a foreign element beside a mesh', inMesh('<q:remark/>')],
  ])('there is none for %s', async (_, resources) => expect((await open(resources)).notes).toEqual([]));

  test('tell of parts in different units', async () => {
    const others = { 'a.model': modelXml(SQUARE, '', 'unit="inch"') };
    const { notes } = await open('', '<item objectid="1" pro:path="/a.model"/>', '', others);
    expect(notes).toEqual([expect.stringContaining('different units')]);
  });
});

test('secure content is refused by name', () =>
  expect(
    open('', '<item objectid="1" pro:path="/a.model"/>', '', {
      '_rels/.rels': `<Relationships><Relationship Type="${MICROSOFT}/2019/04/keystore" Target="/k.xml"/></Relationships>`,
      'k.xml': '<keystore><resourcedata path="/a.model"/></keystore>',
      'a.model': '\x01\x02',
    }),
  ).rejects.toThrow('a.model is encrypted'));
