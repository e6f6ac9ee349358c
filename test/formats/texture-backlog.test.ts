import { expect, test } from 'vitest';
import { TextureBacklog, TextureCollector } from '../../src/formats/textures.ts';
import { encodePng } from '../../src/image/png.ts';
import { sampleTexture } from '../../src/image/sample-texture.ts';

const SIDE = 64;
const data = Uint8Array.from({ length: 4 * SIDE * SIDE }, (_, at) => (at % 4 === 3 ? 255 : (at * at) % 251));
const png = Buffer.from(encodePng({ width: SIDE, height: SIDE, data }));
const spoiled = png.map((byte, at) => (at === 200 ? byte ^ 1 : byte));

/** It takes pictures of any size. */
const eagerBacklog = () => Object.assign(new TextureBacklog(1), { fewestPixels: 0 });

async function loaded(sources, backlog, kind = 'color') {
  const [collector, notes] = [new TextureCollector(), []];
  const textures = sources.map((source, i) => collector.add(`t${i}`, async () => source, kind, [1, 0, 0]));
  await collector.load(notes, backlog);
  return { textures, notes };
}

/** With a footprint of so many texels a side. */
function sample(texture, texels) {
  const [out, step] = [new Float64Array(4), texels / SIDE];
  const map = { texture, wrapU: 'repeat', wrapV: 'repeat', uvTransform: [1, 0, 0, 0, 1, 0] };
  sampleTexture(map, Float64Array.of(0.3, 0.6, step, 0, 0, step), true, out);
  return [...out];
}

const decodedWidths = ({ levels }) => levels.filter((level) => level.data.length > 0).map(({ width }) => width);

test('only the levels that were sampled are decoded, and they give the same colors', async () => {
  const backlog = eagerBacklog();
  const [seen, unseen] = (await loaded([png, png], backlog)).textures;
  const [whole] = (await loaded([png])).textures;
  for (const [texels, widest] of [
    [16, 8],
    [0.2, 64],
  ]) {
    sample(seen, texels);
    expect(await backlog.decodeSampled([])).toBe(true);
    expect([decodedWidths(seen)[0], decodedWidths(unseen)]).toEqual([widest, []]);
    expect(sample(seen, texels)).toEqual(sample(whole, texels));
    expect(await backlog.decodeSampled([])).toBe(false);
  }
});

test('a picture that proves damaged is noted, and its texture becomes plain', async () => {
  const [backlog, notes] = [eagerBacklog(), []];
  const [texture] = (await loaded([spoiled], backlog)).textures;
  sample(texture, 1);
  await backlog.decodeSampled(notes);
  expect([notes, sample(texture, 1)]).toEqual([['1 texture is damaged: t0'], [1, 0, 0, 1]]);
  expect(await backlog.decodeSampled(notes)).toBe(false);
});

test('a picture whose alpha is used is decoded before the first frame', async () => {
  const [texture] = (await loaded([png], eagerBacklog(), 'color-alpha')).textures;
  expect(decodedWidths(texture)[0]).toBe(SIDE);
});

test('with nothing to draw, nothing is decoded, but what is missing, cut off or no picture is noted', async () => {
  const sources = [png, undefined, png.subarray(0, 500), Buffer.from('not a picture')];
  const { textures, notes } = await loaded(sources, new TextureBacklog(0), 'color-alpha');
  expect(decodedWidths(textures[0])).toEqual([]);
  expect(notes).toEqual([
    '1 texture is missing: t1',
    '1 texture is damaged: t2',
    '1 texture is not PNG, JPEG, WebP, KTX2, TGA or BMP: t3',
  ]);
});
