import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { sceneArea } from '../../src/analysis/measure.ts';
import { paintedFilament } from '../../src/formats/3mf/paint.ts';
import { NO_VALUE } from '../../src/geometry/mesh.ts';
import { encodePng } from '../../src/image/png.ts';
import { sampleTexture } from '../../src/image/sample-texture.ts';
import { DEFAULT_MATERIAL } from '../../src/scene/material.ts';
import { modelXml, packageOf, squareXml, zipOf } from '../support/3mf.ts';
import { instancesOf, openBytes, placedPoints } from '../support/gltf.ts';

const SQUARE = [
  [0, 0, 0],
  [1, 0, 0],
  [1, 1, 0],
  [0, 1, 0],
];
const [RED, GREEN, BLUE] = [
  [1, 0, 0],
  [0, 1, 0],
  [0, 0, 1],
];
const PLAIN = modelXml(squareXml());
const open = (...args) => openBytes(packageOf(...args));

/** The color at one corner of every triangle. */
const colorsOf = (model, corner = 0) =>
  instancesOf(model).flatMap(({ mesh: { triangles, bodyColors }, materials }) =>
    Array.from({ length: triangles.length / 3 }, (_, i) => {
      const index = bodyColors?.indices[3 * i + corner] ?? NO_VALUE;
      return index === NO_VALUE ? materials[0].bodyColor : [...bodyColors.values.subarray(3 * index, 3 * index + 3)];
    }),
  );

describe('ways of writing one square', () => {
  const relationship =
    '<Relationships><Relationship Target="/My%20Dir/A.MODEL" Type="http://x/3dmodel"/></Relationships>';
  test.each([
    ['deflated', packageOf(PLAIN)],
    ['stored', packageOf(PLAIN, {}, { isStored: true })],
    ['ZIP64', packageOf(PLAIN, {}, { isZip64: true })],
    ['a root part of any name', packageOf(modelXml(''), { '_rels/.rels': relationship, 'my dir\\a.model': PLAIN })],
    [
      'a root part with another extension',
      zipOf({ '_rels/.rels': relationship.replace('MODEL', 'xml'), 'My Dir/A.xml': PLAIN }),
    ],
    ['a byte order mark and CRLF', packageOf(`\ufeff${PLAIN.replaceAll('><', '>\r\n\t<')}`)],
    ['single quotes', packageOf(PLAIN.replaceAll('"', "'"))],
    ['spaces in tags', packageOf(PLAIN.replace(/ ([xyz])=/g, '\n$1 = '))],
    ['end tags', packageOf(PLAIN.replace(/<(vertex|triangle)( [^>]*)\/>/g, '<$1$2></$1>'))],
    ['prefixes', packageOf(PLAIN.replace(/<(\/?)(?=\w)/g, '<$1c:'))],
    ['comments', packageOf(PLAIN.replaceAll('/><vertex', '/><!-- > <vertex x="9" y="9" z="9"/> --><vertex'))],
    ['other numbers', packageOf(PLAIN.replaceAll('x="1"', 'x="+.1E1"').replaceAll('y="1"', 'y="1,0"'))],
    ['other attributes', packageOf(PLAIN.replaceAll(' x=', ' a:x="7" note="a > b" x='))],
    ['a bare ampersand', packageOf(modelXml(squareXml('id="1" name="nut & bolt"')))],
    [
      'slices',
      packageOf(modelXml(`<s:slice><s:vertices><s:vertex x="5" y="5"/></s:vertices></s:slice>${squareXml()}`)),
    ],
  ])('%s', async (_, bytes) => {
    const model = await openBytes(bytes);
    expect(placedPoints(model)).toEqual(SQUARE);
    expect([...instancesOf(model)[0].mesh.triangles]).toEqual([0, 1, 2, 0, 2, 3]);
    expect(model).toMatchObject({ units: 'millimeter', notes: [], scene: { view: { up: 'z' } } });
  });
});

test('numbers read from the bytes are those that Number gives, also across chunks', async () => {
  const texts = fc
    .sample(fc.integer({ min: -1e9, max: 1e9 }), { seed: 1, numRuns: 45_000 })
    .map((value, i) => (i % 7 === 0 ? (value / 1e6).toExponential(5) : (value / 1e6).toFixed(i % 9)));
  let [vertices, triangles] = ['', ''];
  for (let i = 0; i < texts.length / 3; i++) {
    vertices += `<vertex x="${texts[3 * i]}" y="${texts[3 * i + 1]}" z="${texts[3 * i + 2]}" />\n`;
    if (i % 3 === 0) triangles += `<triangle v1="${i}" v2="${i + 1}" v3="${i + 2}"/>`;
  }
  const object = `<object id="1"><mesh><vertices>${vertices}</vertices><triangles>${triangles}</triangles></mesh></object>`;
  const [{ mesh }] = instancesOf(await open(modelXml(object)));
  expect(mesh.positions.join()).toBe(Float32Array.from(texts, Number).join());
});

test('components in other parts have ids of their own, and transforms nest', async () => {
  const components =
    '<component p:path="/a.model" objectid="1"/><component p:path="/b.model" objectid="1" transform="0 1 0 -1 0 0 0 0 1 0 0 3"/>';
  const root = modelXml(
    `<object id="1"><components>${components}</components></object>`,
    '<item objectid="1" transform="1 0 0 0 1 0 0 0 1 10 0 0"/>',
    'unit="inch"',
  );
  const model = await open(root, { 'a.model': PLAIN, 'b.model': modelXml(squareXml('id="1"', undefined, 2)) });
  expect(placedPoints(model).slice(3, 6)).toEqual([
    [10, 1, 0],
    [10, 0, 3],
    [10, 2, 3],
  ]);
  expect(model.units).toBe('inch');
});

describe('properties', () => {
  const BASES =
    '<basematerials id="5"><base name="r" displaycolor="#FF000000"/><base name="g" displaycolor="#00ff00"/></basematerials>';
  const COLORS = '<m:colorgroup id="6"><m:color color="#0000FF"/><m:color color="#00FF0033"/></m:colorgroup>';
  const TEXTURE =
    '<m:texture2d id="7" path="/t.png"/><m:texture2dgroup id="8" texid="7"><m:tex2coord u="0.5" v="0.9"/><m:tex2coord u="0.5" v="0.1"/></m:texture2dgroup>';
  const picture = encodePng({ width: 1, height: 2, data: Uint8Array.of(0, 255, 0, 255, 0, 0, 255, 0) });
  const square = (extra, ...triangles) =>
    open(modelXml(BASES + COLORS + TEXTURE + extra + squareXml('id="1" pid="5" pindex="0"', triangles)), {
      't.png': picture,
    });

  test('of the object, of a triangle and of a corner', async () => {
    expect(colorsOf(await square('', '', ''))).toEqual([RED, RED]);
    expect(colorsOf(await square('', '', 'p1="1"'), 2)).toEqual([RED, GREEN]);
    const graded = await square('', 'pid="6" p1="0" p2="1" p3="0"', 'pid="6" p1="99"');
    expect([colorsOf(graded, 0), colorsOf(graded, 1)]).toEqual([
      [BLUE, RED],
      [GREEN, RED],
    ]);
  });

  test('composites and layers mix', async () => {
    const composite =
      '<m:compositematerials id="9" matid="5" matindices="0 1"><m:composite values="1 3"/></m:compositematerials>';
    const layers = '<m:multiproperties id="10" pids="5 6"><m:multi pindices="0 1"/></m:multiproperties>';
    const [mixed, layered] = colorsOf(await square(composite + layers, 'pid="9" p1="0"', 'pid="10" p1="0"'));
    expect(mixed).toEqual([0.25, 0.75, 0]);
    expect(layered).toEqual([expect.closeTo(0.8), expect.closeTo(0.2), 0]);
  });

  test.each([
    ['a texture has v upward, and no alpha', 8, BLUE],
    ['a decal shows the color below it', 9, RED],
  ])('%s', async (_, pid, atBottom) => {
    const layers =
      '<m:multiproperties id="9" pids="5 8"><m:multi pindices="0 0"/><m:multi pindices="0 1"/></m:multiproperties>';
    const model = await square(layers, '', `pid="${pid}" p1="0" p2="1" p3="1"`);
    await model.loadTextures();
    const [{ mesh, materials }] = instancesOf(model);
    const colors = [3, 4].map((corner) => {
      const [at, out] = [2 * mesh.uvs.indices[corner], new Float64Array(4)];
      sampleTexture(
        materials[mesh.parts[1].material].bodyMap,
        Float64Array.of(...mesh.uvs.values.subarray(at, at + 2), 0, 0, 0, 0),
        true,
        out,
      );
      return [...out.subarray(0, 3)];
    });
    expect(colors).toEqual([GREEN, atBottom]);
  });
});

describe('slicer projects', () => {
  const setting = (key, value) => `<metadata key="${key}" value="${value}"/>`;
  const prusa = (volumes) => ({
    'Metadata/Slic3r_PE_model.config': `<config><object id="1">${volumes}</object></config>`,
    'Metadata/Slic3r_PE.config': '; extruder_colour = "";#00FF00\r\n; filament_colour = #FF0000;#FFFFFF\r\n',
  });
  const volume = (triangle, settings) => `<volume firstid="${triangle}" lastid="${triangle}">${settings}</volume>`;

  test('Bambu Studio: filaments of parts, paint, and no modifiers', async () => {
    const parts = squareXml('id="1"', ['', 'paint_color="0C"']) + squareXml('id="2"') + squareXml('id="3"');
    const components = [1, 2, 3].map((id) => `<component p:path="/o.model" objectid="${id}"/>`).join('');
    const model = await open(
      modelXml(`<object id="4"><components>${components}</components></object>`, '<item objectid="4"/>'),
      {
        'o.model': modelXml(parts, ''),
        'Metadata/model_settings.config': `<config><object id="4">${setting('extruder', 2)}<part id="1" subtype="normal_part"/><part id="2" subtype="negative_part"/><part id="3" subtype="normal_part">${setting('extruder', 1)}</part></object></config>`,
        'Metadata/project_settings.config': '{"filament_colour": ["#FF0000", "#00FF00", "#0000FF"]}',
      },
    );
    expect(colorsOf(model)).toEqual([GREEN, BLUE, RED, RED]);
    expect(model.notes).toEqual(['left out 1 modifier or negative volume']);
  });

  test('PrusaSlicer: volumes have filaments', async () => {
    expect(colorsOf(await open(PLAIN, prusa(volume(0, '') + volume(1, setting('extruder', 2)))))).toEqual([RED, GREEN]);
  });

  test('PrusaSlicer: no modifiers, and one filament is not a color', async () => {
    const model = await open(PLAIN, prusa(volume(0, setting('volume_type', 'ParameterModifier')) + volume(1, '')));
    expect(placedPoints(model)).toEqual(SQUARE.toSpliced(1, 1));
    expect(colorsOf(model)).toEqual([DEFAULT_MATERIAL.bodyColor]);
  });

  test('damaged settings cost only a note', async () => {
    const model = await open(PLAIN, prusa('<'));
    expect([sceneArea(model.scene), model.notes.length]).toEqual([1, 1]);
  });

  test.each([
    ['4', 1],
    ['8', 2],
    ['0C', 3],
    ['1C', 4],
    ['2FC', 20],
    ['48883', 2],
    ['0482', 2],
    ['0003', 0],
  ])('paint %s is mostly filament %i', (code, filament) =>
    expect(paintedFilament(Buffer.from(code), 0, code.length)).toBe(filament),
  );
});

describe('refusals', () => {
  const nested = (depth, copies) =>
    Array.from(
      { length: depth },
      (_, i) =>
        `<object id="${i + 1}"><components>${`<component objectid="${i + 2}"/>`.repeat(copies)}</components></object>`,
    ).join('') + squareXml(`id="${depth + 1}"`);

  test.each([
    [/200 times/, packageOf({ data: PLAIN, size: 2e9 })],
    [/4 GiB/, packageOf({ data: PLAIN, size: 5e9 }, {}, { isZip64: true })],
    [/damaged in the archive/, packageOf({ data: PLAIN + ' '.repeat(2e6), size: 1000 })],
    [
      /damaged in the archive/,
      Buffer.from(packageOf(PLAIN, {}, { isStored: true }).toString('latin1').replace('x="1"', 'x="2"'), 'latin1'),
    ],
    [/not valid XML/, packageOf(PLAIN.slice(0, -30))],
    [/vertex index 4/, packageOf(PLAIN.replace('v3="3"', 'v3="4"'))],
    [/object 2, which does not exist/, packageOf(modelXml(squareXml(), '<item objectid="2"/>'))],
    [/part \/x.model/, packageOf(modelXml('', '<item objectid="2" p:path="/x.model"/>'))],
    [/cycle/, packageOf(modelXml('<object id="1"><components><component objectid="1"/></components></object>'))],
    [/10 million node instances/, packageOf(modelXml(nested(60, 2)))],
    [/1,000 components deep/, packageOf(modelXml(nested(1500, 1)))],
    [/1,000 elements deep/, packageOf('<a>'.repeat(2000))],
    [/only G-code/, packageOf(modelXml('', ''), { 'Metadata/plate_1.gcode': 'G28' })],
  ])('%s', (message, bytes) => expect(openBytes(bytes)).rejects.toThrow(message));

  test('components just within the limit are read', async () => {
    expect(placedPoints(await open(modelXml(nested(998, 1))))).toEqual(SQUARE);
  });
});

test('a package whose relationships lead to no model is an archive', async () => {
  const rels = '<Relationships><Relationship Target="/a.xml" Type="http://x/officeDocument"/></Relationships>';
  await expect(openBytes(zipOf({ '_rels/.rels': rels, 'a.xml': '<a/>' }))).rejects.toThrow('an archive');
});
