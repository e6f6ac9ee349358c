import { existsSync, readFileSync } from 'node:fs';
import { deflateSync } from 'node:zlib';
import { describe, expect, test } from 'vitest';
import { TextureCollector } from '../../src/formats/textures.ts';
import { readImageHeader } from '../../src/image/image-header.ts';
import { decodeKtx2 } from '../../src/image/ktx2.ts';
import { encodePng } from '../../src/image/png.ts';
import { GltfBuilder, instancesOf, openBytes } from '../support/gltf.ts';
import { ktx2, solidBlock, uastc, zstdLevel } from '../support/ktx2.ts';

const RED = [200, 10, 20, 255];
const CLEAR_BLUE = [10, 20, 200, 100];
const decoded = async (file, kind = 'color', maxPixels = Infinity) =>
  readImageHeader(file) && (await decodeKtx2(file, [kind], maxPixels))[0];
const bytesOf = async (file, kind) => [...(await decoded(file, kind)).data];
const repeated = (pixel, count) => Array(count).fill(pixel).flat();

describe('plain KTX2', () => {
  test.each([
    [15, [9], [9, 9, 9, 255]],
    [22, [1, 2], [1, 2, 0, 255]],
    [29, [1, 2, 3], [1, 2, 3, 255]],
    [36, [1, 2, 3], [3, 2, 1, 255]],
    [43, [1, 2, 3, 4], [1, 2, 3, 4]],
    [50, [1, 2, 3, 4], [3, 2, 1, 4]],
  ])('Vulkan format %i', async (vkFormat, stored, pixel) => {
    expect(await bytesOf(ktx2(1, 1, [stored], { vkFormat }))).toEqual(pixel);
  });

  test.each([
    [2, zstdLevel(RED)],
    [3, { levelData: deflateSync(Uint8Array.from(RED)), uncompressedByteLength: 4 }],
  ])('supercompression %i', async (supercompressionScheme, level) => {
    expect(await bytesOf(ktx2(1, 1, [level], { supercompressionScheme }))).toEqual(RED);
  });

  test.each([
    ['rd', [1, 2, 3, 4]],
    ['ru', [3, 4, 1, 2]],
    ['ld', [2, 1, 4, 3]],
  ])('orientation %s', async (KTXorientation, reds) => {
    const file = ktx2(2, 2, [[1, 2, 3, 4]], { vkFormat: 15, keyValue: { KTXorientation } });
    expect((await bytesOf(file)).filter((_, at) => at % 4 === 0)).toEqual(reds);
  });

  test('a swizzle is followed', async () => {
    expect(await bytesOf(ktx2(1, 1, [[7, 9]], { vkFormat: 22, keyValue: { KTXswizzle: 'rrrg' } }))).toEqual([
      7, 7, 7, 9,
    ]);
  });

  test('linear colors become sRGB, and numbers stay as they are', async () => {
    const file = ktx2(1, 1, [[128, 0, 255, 128]], { vkFormat: 37, descriptor: { transferFunction: 1 } });
    expect(await bytesOf(file, 'color')).toEqual([188, 0, 255, 128]);
    expect(await bytesOf(file, 'data')).toEqual([128, 0, 255, 128]);
  });

  test('premultiplied alpha is taken out', async () => {
    expect(await bytesOf(ktx2(1, 1, [[51, 20, 0, 51]], { descriptor: { flags: 1 } }))).toEqual([255, 100, 0, 51]);
  });
});

describe('Basis Universal', () => {
  const blocks = [...solidBlock(RED), ...solidBlock(CLEAR_BLUE)];

  test.each([
    [0, blocks],
    [2, zstdLevel(blocks)],
  ])('UASTC with supercompression %i, in a size that cuts its blocks', async (supercompressionScheme, level) => {
    expect(await bytesOf(uastc(3, 5, [level], { supercompressionScheme }))).toEqual([
      ...repeated(RED, 12),
      ...repeated(CLEAR_BLUE, 3),
    ]);
  });

  test.each([
    [16, 4, RED],
    [15, 2, CLEAR_BLUE],
    [1, 2, CLEAR_BLUE],
  ])('for at most %i pixels, the level that is %i wide is decoded', async (maxPixels, width, color) => {
    const image = await decoded(uastc(4, 4, [solidBlock(RED), solidBlock(CLEAR_BLUE)]), 'color', maxPixels);
    expect([...image.data]).toEqual(repeated(color, width * width));
  });

  const sample = `${process.env.TTYMESH_SAMPLES}/scenes/agi-ktx2.glb`;
  test.skipIf(!existsSync(sample))('an ETC1S picture is the same at two of its levels', async () => {
    const glb = readFileSync(sample);
    const file = glb.subarray(glb.indexOf('\xabKTX', 0, 'latin1'));
    const [whole, small] = [await decoded(file), await decoded(file, 'color', 64 * 64)];
    const meanGreen = ({ data }) =>
      data.reduce((sum, byte, at) => sum + (at % 4 === 1 ? byte : 0), 0) / (data.length / 4);
    expect([whole.width, small.width]).toEqual([1024, 64]);
    expect(new Set(whole.data).size).toBeGreaterThan(100);
    expect(Math.abs(meanGreen(whole) - meanGreen(small))).toBeLessThan(12);
  });
});

describe('two channels', () => {
  // x is 0.6 and y is 0, so z is 0.8.
  const inAlpha = [solidBlock([204, 204, 204, 128])];

  test.each([
    ['red and green', ktx2(1, 1, [[204, 128]], { vkFormat: 16 })],
    ['gray and alpha', uastc(1, 1, inAlpha, { channelType: 5 })],
    ['gray and alpha, with a swizzle', uastc(1, 1, inAlpha, { channelType: 5, keyValue: { KTXswizzle: 'ra01' } })],
    ['gray and alpha, unmarked', uastc(1, 1, inAlpha)],
  ])('a normal in %s gets its z', async (_, file) => {
    const pixel = await bytesOf(file, 'normal');
    for (const [k, value] of [0.6, 0, 0.8].entries()) expect(pixel[k] / 127.5 - 1).toBeCloseTo(value, 2);
  });

  test('occlusion and roughness get no metal', async () => {
    expect(await bytesOf(uastc(1, 1, inAlpha, { channelType: 5 }), 'data')).toEqual([204, 128, 0, 255]);
  });
});

describe('KTX2 that cannot be shown', () => {
  test.each([
    [{ 20: 20_000 }, 'over 16,384 pixels a side'],
    [{ 20: 16_000, 24: 16_000 }, 'times as large when unpacked'],
    [{ 36: 6 }, 'a KTX2 cube, array or volume'],
    [{ 12: 145 }, 'in a KTX2 format other than'],
    [{ 12: 0 }, 'in a KTX2 format other than'],
  ])('a header with the words %j is refused', (words, cause) => {
    const file = Buffer.from(ktx2(1, 1, [RED]));
    for (const [at, word] of Object.entries(words)) file.writeUInt32LE(word, +at);
    expect(() => readImageHeader(file)).toThrow(cause);
  });

  test('a level may not claim more bytes than its pixels need', async () => {
    const level = { ...zstdLevel(solidBlock(RED)), uncompressedByteLength: 1e9 };
    await expect(decoded(uastc(4, 4, [level], { supercompressionScheme: 2 }))).rejects.toThrow('too long');
  });

  test('a file cut at any length gets a note, and does not spoil the next', async () => {
    const file = uastc(4, 4, [zstdLevel(solidBlock(RED))], { supercompressionScheme: 2 });
    const [textures, notes] = [new TextureCollector(), []];
    for (let length = 12; length < file.length; length += 7) textures.add('cut', file.subarray(0, length), 'color');
    const whole = textures.add('whole', file, 'color');
    await textures.load(notes);
    expect(notes).toEqual([`${Math.ceil((file.length - 12) / 7)} textures are damaged: cut, …`]);
    expect([...whole.levels[0].data]).toEqual(repeated(RED, 16));
  });
});

describe('KHR_texture_basisu', () => {
  const png = encodePng({ width: 1, height: 1, data: Uint8Array.from(CLEAR_BLUE) });
  const basis = uastc(1, 1, [solidBlock(RED)]);

  test.each([
    ['alone', undefined, { 'a.ktx2': basis }, RED],
    ['before its fallback', 1, { 'a.ktx2': basis, 'a.png': png }, RED],
    ['missing, with a fallback', 1, { 'a.png': png }, CLEAR_BLUE],
    ['for a GPU, with a fallback', 1, { 'a.ktx2': ktx2(1, 1, [RED], { vkFormat: 145 }), 'a.png': png }, CLEAR_BLUE],
  ])('%s', async (_, source, files, pixel) => {
    const builder = new GltfBuilder();
    builder.show({ material: 0, attributes: { TEXCOORD_0: builder.accessor('VEC2', [0, 0, 1, 0, 0, 1]) } }).with({
      materials: [{ pbrMetallicRoughness: { baseColorTexture: { index: 0 } } }],
      textures: [{ source, extensions: { KHR_texture_basisu: { source: 0 } } }],
      images: [{ uri: 'a.ktx2' }, { uri: 'a.png' }],
    });
    const model = await openBytes(builder.gltf(), files);
    await model.loadTextures();
    expect([...instancesOf(model)[0].materials[0].bodyMap.texture.levels[0].data]).toEqual(pixel);
    expect(model.notes).toEqual([]);
  });
});
