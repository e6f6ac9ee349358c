import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { PNG } from 'pngjs';
import { describe, expect, test } from 'vitest';
import { apngEncoder } from '../../src/image/apng.ts';
import { gifEncoder } from '../../src/image/gif.ts';
import { createImage } from '../../src/image/image.ts';
import { choosePalette, Ditherer } from '../../src/image/palette.ts';
import { encodePng } from '../../src/image/png.ts';
import { folderWith } from '../support/command.ts';

const [width, height, frameCount] = [130, 21, 5];
const BACKGROUND = [16, 17, 20];

/** A clay-colored ramp that stands still, above a patch that moves. */
function draw(frame, backgroundAlpha = 255) {
  const image = createImage(width, height);
  for (let y = 0; y < height; y++) {
    for (let x = 0; x < width; x++) {
      const isPatch = y > 12 && Math.floor(x / 20) === frame;
      const rest = isPatch ? [200, 10 * y, 3 * frame, 255] : [...BACKGROUND, backgroundAlpha];
      image.data.set(y < 10 ? [100 + x, 80 + x, 50 + x, 255] : rest, (y * width + x) * 4);
    }
  }
  return image;
}

const loop = { width, height, frameCount, framesPerSecond: 25, draw };

function piecesOf(encoder) {
  let job = 0;
  return encoder.assemble(async () => encoder.run(job++));
}

test('a PNG decodes to the same pixels', () => {
  const image = draw(1, 77);
  expect(PNG.sync.read(Buffer.from(encodePng(image))).data.equals(image.data)).toBe(true);
});

test('a palette with room for every color holds them exactly', () => {
  const palette = choosePalette(Uint32Array.of(0x010203, 0xff0000, 0x010203, 0x010204), 8);
  expect(palette.map(String).sort()).toEqual(['1,2,3', '1,2,4', '255,0,0']);
});

test('a dithered patch has the mean of its color', () => {
  const palette = [0, 100, 120].map((gray) => [gray, gray, gray]);
  const ditherer = new Ditherer(palette);
  const grays = Array.from({ length: 16 }, (_, i) => palette[ditherer.entryAt(i & 3, i >> 2, 105, 105, 105)][0]);
  expect(grays.reduce((sum, gray) => sum + gray) / 16).toBe(105);
});

test('frames are drawn only as the file is taken', async () => {
  for (const encoderOf of [apngEncoder, gifEncoder]) {
    let drawn = 0;
    const pieces = piecesOf(encoderOf({ ...loop, frameCount: 10_000, draw: () => draw(drawn++ % 5) }, BACKGROUND));
    await pieces.next();
    await pieces.next();
    expect(drawn).toBeLessThan(20);
  }
});

describe.skipIf(spawnSync('ffmpeg', ['-version']).error)('as ffmpeg decodes it', () => {
  async function decode(name, encoder) {
    const path = join(folderWith({ [name]: await buffer(piecesOf(encoder)) }), name);
    // At 50 frames a second, a frame of the right length comes out exactly twice.
    const args = ['-v', 'error', '-i', path, '-vf', 'fps=50', '-f', 'rawvideo', '-pix_fmt', 'rgba', '-'];
    const { stdout } = spawnSync('ffmpeg', args);
    const size = width * height * 4;
    expect(stdout.length / size).toBe(2 * frameCount);
    return Array.from({ length: frameCount }, (_, i) => stdout.subarray(2 * i * size, (2 * i + 1) * size));
  }

  test('an APNG is lossless, alpha included', async () => {
    const frames = await decode('loop.apng', apngEncoder({ ...loop, draw: (frame) => draw(frame, 0) }));
    expect(frames.map((frame, i) => frame.equals(draw(i, 0).data))).toEqual(Array(frameCount).fill(true));
  });

  test('a GIF keeps a ramp without bands or flicker, and its background exactly', async () => {
    const frames = await decode('loop.gif', gifEncoder(loop, BACKGROUND));
    for (const [i, frame] of frames.entries()) {
      const errors = draw(i).data.map((value, at) => Math.abs(value - frame[at]));
      expect(Math.max(...errors)).toBeLessThanOrEqual(3);
      expect([...frame.subarray(-4)]).toEqual([...BACKGROUND, 255]);
      expect(frame.subarray(0, width * 40).equals(frames[0].subarray(0, width * 40))).toBe(true);
    }
  });

  test.each([1, 8, 9, 21])('a GIF of %i frames draws each once, and shows them in order', async (count) => {
    const drawn = [];
    function dot(frame) {
      drawn.push(frame);
      const image = createImage(count, 1);
      image.data[frame * 4] = 255;
      return image;
    }
    const encoder = gifEncoder({ ...loop, width: count, height: 1, frameCount: count, draw: dot }, [0, 0, 0]);
    const input = await buffer(piecesOf(encoder));
    const frames = [...Array(count).keys()];
    expect(drawn.toSorted((a, b) => a - b)).toEqual(frames);
    const { stdout } = spawnSync('ffmpeg', '-v error -f gif -i - -f rawvideo -pix_fmt rgba -'.split(' '), { input });
    expect(frames.map((i) => stdout.subarray(i * count * 4).findIndex((red, at) => at % 4 === 0 && red) / 4)).toEqual(
      frames,
    );
  });
});

test.each([24, 30, 45])('%i frames of a GIF at that rate last a second', async (rate) => {
  const animation = { width: 1, height: 1, frameCount: rate, framesPerSecond: rate, draw: () => createImage(1, 1) };
  const file = await buffer(piecesOf(gifEncoder(animation, [0, 0, 0])));
  // A graphic control extension has its delay after one byte of flags: GIF89a, section 23.
  const delays = [...file.toString('latin1').matchAll(/!ù\cD./gs)].map(({ index }) => file.readUInt16LE(index + 4));
  expect([delays.length, delays.reduce((sum, delay) => sum + delay)]).toEqual([rate, 100]);
});
