import { buffer } from 'node:stream/consumers';
import { inflateSync } from 'node:zlib';
import { PNG } from 'pngjs';
import { expect, test } from 'vitest';
import { apngEncoder } from '../../src/image/apng.ts';
import { rowsOf } from '../../src/image/compose.ts';
import { gifEncoder } from '../../src/image/gif.ts';
import { hasMark } from '../../src/image/mark.ts';
import { encodeLargePng, encodePngOfStrips, pngEnding } from '../../src/image/png.ts';

const [width, height, frameCount] = [150, 200, 3];
/** One of the strips has no rows. */
const EDGES = [0, 61, 61, 130, height];

const draw = (frame) => ({
  width,
  height,
  data: Uint8Array.from({ length: 4 * width * height }, (_, at) =>
    at % 4 === 3 ? 255 : ((at * at) >> 7) + 40 * frame,
  ),
});
const stripOf = (frame, strip) => rowsOf(draw(frame), EDGES[strip], EDGES[strip + 1]);
const whole = { width, height, frameCount, framesPerSecond: 25, draw };
const inStrips = { ...whole, draw: undefined, strips: { count: EDGES.length - 1, draw: stripOf, thumbnail: draw } };

function fileOf(encoder) {
  let job = 0;
  return buffer(encoder.assemble(async () => encoder.run(job++)));
}

test('a PNG is written while its strips are drawn, and holds their pixels', async () => {
  let drawn = 0;
  async function* strips() {
    while (drawn < 12) yield draw(drawn++);
  }
  const [pieces, drawnBefore] = [[], []];
  for await (const piece of encodePngOfStrips(width, 12 * height, strips())) {
    pieces.push(piece);
    drawnBefore.push(drawn);
  }
  const file = Buffer.concat(pieces);
  const expected = Buffer.concat(Array.from({ length: 12 }, (_, frame) => draw(frame).data));
  expect([PNG.sync.read(file).data.equals(expected), hasMark(file, pngEnding)]).toEqual([true, true]);
  expect(drawnBefore[1]).toBeLessThan(6);
});

test('a whole image is packed in strips, the last of which is short', async () => {
  const tall = { width: 50, height: 600, data: draw(0).data };
  expect(PNG.sync.read(await encodeLargePng(tall)).data.equals(tall.data)).toBe(true);
});

test('a GIF from strips is the same as one from whole frames', async () => {
  const [one, other] = [await fileOf(gifEncoder(whole, [0, 0, 0])), await fileOf(gifEncoder(inStrips, [0, 0, 0]))];
  expect(one.equals(other)).toBe(true);
});

test('an APNG from strips numbers its chunks in order, and holds every frame', async () => {
  const file = await fileOf(apngEncoder(inStrips));
  const [numbers, frames] = [[], []];
  for (let at = 8; at < file.length; at += 12 + file.readUInt32BE(at)) {
    const [type, body] = [
      file.toString('latin1', at + 4, at + 8),
      file.subarray(at + 8, at + 8 + file.readUInt32BE(at)),
    ];
    if (type === 'fcTL' || type === 'fdAT') numbers.push(body.readUInt32BE(0));
    if (type === 'fcTL') frames.push([]);
    if (type === 'IDAT' || type === 'fdAT') frames.at(-1).push(body.subarray(type === 'fdAT' ? 4 : 0));
  }
  expect(numbers).toEqual([...numbers.keys()]);
  expect(frames).toHaveLength(frameCount);
  for (const [frame, pieces] of frames.entries()) {
    const [rows, stride] = [inflateSync(Buffer.concat(pieces)), 4 * width + 1];
    // Filter 2 is the difference from the row above.
    for (let at = stride; at < rows.length; at++)
      if (at % stride > 0 && rows[at - (at % stride)] === 2) rows[at] += rows[at - stride];
    expect(rows.filter((_, at) => at % stride > 0).equals(draw(frame).data)).toBe(true);
  }
});
