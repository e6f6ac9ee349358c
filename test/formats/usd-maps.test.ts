// By the UsdPreviewSurface specification, a UsdUVTexture gives `value * scale + bias` in each channel.

import { mkdirSync, mkdtempSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { PNG } from 'pngjs';
import { describe, expect, onTestFinished, test } from 'vitest';
import { loadModel } from '../../src/index.ts';
import { instancesOf } from '../scene-file/support.ts';
import { readWith, triangle, usda } from '../support/usd.ts';

const row = (...pixels) =>
  PNG.sync.write(Object.assign(new PNG({ width: pixels.length, height: 1 }), { data: Buffer.from(pixels.flat()) }));
const FILES = {
  'a.png': row([51, 102, 153, 204]),
  'b.png': row([255, 0, 0, 255], [204, 0, 0, 255], [102, 0, 0, 255], [0, 0, 0, 255]),
};
const scaled = (scale, bias) => `float4 inputs:scale = (${scale}); float4 inputs:bias = (${bias})`;

/** Each input is a number, or a file, an output and more of the texture's attributes. */
async function open(inputs) {
  const entries = Object.entries(inputs);
  const lines = entries.map(([name, feed]) =>
    Array.isArray(feed)
      ? `float inputs:${name}.connect = </M/${name}.outputs:${feed[1]}>`
      : `float inputs:${name} = ${feed}`,
  );
  const textures = entries
    .filter(([, feed]) => Array.isArray(feed))
    .map(([name, [file, , more = '']]) => `def Shader "${name}" { asset inputs:file = @${file}@; ${more} }`);
  const uvs = 'texCoord2f[] primvars:st = [(0, 0), (1, 0), (0, 1)] (interpolation = "vertex")';
  const model = await readWith(
    usda(`${triangle('T', `${uvs}; rel material:binding = </M>`)}
      def Material "M" {
        token outputs:surface.connect = </M/S.outputs:surface>
        def Shader "S" { uniform token info:id = "UsdPreviewSurface"; ${lines.join('\n')} }
        ${textures.join('\n')}
      }`),
    FILES,
  );
  return { model, material: instancesOf(model.scene)[0].materials[0] };
}

async function load(inputs, notes = []) {
  const { model, material } = await open(inputs);
  await model.loadTextures();
  expect(model.notes).toEqual(notes);
  return material;
}

const pixelOf = (map, x = 0, level = 0) =>
  [...map.texture.levels[level].data.subarray(4 * x, 4 * x + 3)].map((byte) => byte / 255);
const near = (values) => values.map((value) => expect.closeTo(value, 2));

/** Metallic and roughness, as USD means them. */
function finishOf({ metallic, roughness, metalRoughnessMap }, x = 0, level = 0) {
  const [, green, blue] = pixelOf(metalRoughnessMap, x, level);
  return [metallic * blue, Math.sqrt(roughness) * green];
}

describe('metal, roughness and occlusion', () => {
  test.each([
    ['packed as in glTF', ['a.png', 'b'], ['a.png', 'g'], [0.6, 0.4]],
    ['in other channels', ['a.png', 'r'], ['a.png', 'a'], [0.2, 0.8]],
    ['in two pictures', ['b.png', 'r'], ['a.png', 'r'], [1, 0.2]],
    ['with a constant metal', 0.7, ['a.png', 'g'], [0.7, 0.4]],
    ['with a constant roughness', ['a.png', 'b'], 0.3, [0.6, 0.3]],
    ['as gloss', 0, ['a.png', 'a', scaled('1, 1, 1, -1', '0, 0, 0, 1')], [0, 0.2]],
    [
      'scaled, and held within 0 and 1',
      ['a.png', 'b', scaled('0, 0, 3, 0', '0, 0, 0, 0')],
      ['a.png', 'r', scaled('2, 0, 0, 0', '0.1, 0, 0, 0')],
      [1, 0.5],
    ],
    ['in sRGB', 0, ['a.png', 'b', 'token inputs:sourceColorSpace = "sRGB"'], [0, ((0.6 + 0.055) / 1.055) ** 2.4]],
  ])('%s', async (_, metallic, roughness, expected) => {
    expect(finishOf(await load({ metallic, roughness }))).toEqual(near(expected));
  });

  test('pictures of two sizes keep the detail of the larger, at each level', async () => {
    const material = await load({ metallic: ['b.png', 'r'], roughness: ['a.png', 'b'] });
    expect([0, 1, 2, 3].map((x) => finishOf(material, x))).toEqual([1, 0.8, 0.4, 0].map((metal) => near([metal, 0.6])));
    expect(finishOf(material, 0, 2)).toEqual(near([0.55, 0.6]));
  });

  test('a surface is not metal before its picture is there, nor if that is missing', async () => {
    const inputs = { metallic: ['gone.png', 'r'], roughness: ['a.png', 'r'] };
    expect(finishOf((await open(inputs)).material)[0]).toBe(0);
    expect(finishOf(await load(inputs, ['1 texture is missing: gone.png']))).toEqual(near([0, 0.2]));
  });

  test('two pictures that are laid differently get a note', async () => {
    const inputs = { metallic: ['b.png', 'r', 'token inputs:wrapS = "mirror"'], roughness: ['a.png', 'r'] };
    expect((await open(inputs)).model.notes).toEqual(['placed 1 texture by the coordinates of another']);
  });

  test.each([
    [['a.png', 'r'], 0.2],
    [['a.png', 'b'], 0.6],
    [['a.png', 'g', scaled('1, 0.5, 1, 1', '0, 0.5, 0, 0')], 0.7],
  ])('occlusion from %j', async (occlusion, expected) => {
    const { occlusionMap } = await load({ occlusion, roughness: ['a.png', 'a'] });
    expect(pixelOf(occlusionMap)[0]).toBeCloseTo(expected, 2);
  });
});

test.each([
  [['a.png', 'a'], 0.8],
  [['a.png', 'r'], 0.2],
  [['b.png', 'a'], 1],
  [['a.png', 'a', scaled('1, 1, 1, 0.5', '0, 0, 0, 0')], 0.4],
  [['a.png', 'a', scaled('1, 1, 1, -1', '0, 0, 0, 1')], 0.2],
])('opacity from %j leaves the colors as they are', async (feed, expected) => {
  const { bodyMap, opacity } = await load({ diffuseColor: ['a.png', 'rgb'], opacity: feed });
  const alpha = (opacity * bodyMap.texture.levels[0].data[3]) / 255;
  expect([...pixelOf(bodyMap), alpha]).toEqual(near([0.2, 0.4, 0.6, expected]));
});

const direction = (vector) => vector.map((value) => value / Math.hypot(...vector));

test.each([
  ['the usual scale and bias', scaled('2, 2, 2, 1', '-1, -1, -1, 0'), [-0.6, -0.2, 0.2]],
  ['neither', '', [-0.6, -0.2, 0.2]],
  ['y reversed', scaled('2, -2, 2, 1', '-1, 1, -1, 0'), [-0.6, 0.2, 0.2]],
  ['x reversed, and z from 0', scaled('-2, 2, 1, 1', '1, -1, 0, 0'), [0.6, -0.2, 0.6]],
  ['both reversed', scaled('-2, -2, 2, 1', '1, 1, -1, 0'), [0.6, 0.2, 0.2]],
  ['twice the strength', scaled('4, 4, 2, 1', '-2, -2, -1, 0'), [-1.2, -0.4, 0.2]],
])('a normal map with %s', async (_, attributes, expected) => {
  const { normalMap, normalScale } = await load({ normal: ['a.png', 'rgb', attributes] });
  const [x, y, z] = pixelOf(normalMap).map((value) => 2 * value - 1);
  expect(direction([x * normalScale, y * normalScale, z])).toEqual(near(direction(expected)));
});

describe('a layer as a side file', () => {
  const PART = usda(triangle('Part'), 'defaultPrim = "Part"');

  async function openBeside(asset, files, link) {
    const folder = mkdtempSync(join(tmpdir(), 'ttymesh-'));
    onTestFinished(() => rmSync(folder, { recursive: true }));
    const all = { 'm.usda': usda(`${triangle()} def "A" (references = @${asset}@) {}`), ...files };
    for (const [name, text] of Object.entries(all)) {
      mkdirSync(dirname(join(folder, name)), { recursive: true });
      writeFileSync(join(folder, name), text);
    }
    if (link) symlinkSync(link, join(folder, asset));
    return (await loadModel(join(folder, 'm.usda'))).notes;
  }

  test('one that is refused is not replaced by another of its name', async () => {
    expect(await openBeside('.old/p.usda', { 'p.usda': PART })).toEqual([]);
    expect(await openBeside('.old/p.usda', { '.old/p.usda': PART, 'p.usda': PART })).toEqual([
      expect.stringContaining('hidden'),
    ]);
  });

  test('a link must lead to a file that is named as a layer', async () => {
    expect(await openBeside('p.usda', { 'q.usd': PART }, 'q.usd')).toEqual([]);
    expect(await openBeside('p.usda', { 'q.txt': PART }, 'q.txt')).toEqual([
      expect.stringContaining('a layer must end in .usd, .usda, .usdc or .usdz'),
    ]);
  });
});

test('a bias on a color gets a note, and a scale needs none', async () => {
  await load({ diffuseColor: ['a.png', 'rgb', scaled('0.5, 0.5, 0.5, 1', '0, 0, 0, 0')] });
  await load({ diffuseColor: ['a.png', 'rgb', scaled('0.5, 0.5, 0.5, 1', '0, 0.5, 0, 0')] }, [
    'left out the bias of 1 color texture',
  ]);
});
