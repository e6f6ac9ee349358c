import { GIFEncoder } from 'gifenc';
import type { Animation, LoopEncoder } from './animation.ts';
import type { Image } from './image.ts';
import { type Color, choosePalette, Ditherer } from './palette.ts';

const SAMPLED_FRAMES = 8;
const MAX_SAMPLES_PER_FRAME = 1 << 16;
/** The last entry is transparent: it lets the frame before show through, and long runs of it take almost no space. */
const UNCHANGED = 255;
const KEEP_FRAME = 1;

type NextPixels = () => Promise<Uint8Array>;

const draftCountOf = ({ frameCount }: Animation): number => Math.min(frameCount, SAMPLED_FRAMES);

const packed = (data: Uint8Array, at: number): number => (data[at] << 16) | (data[at + 1] << 8) | data[at + 2];

/** One palette for the whole loop, so that nothing flickers. The background has the first entry to itself. */
async function loopPalette(animation: Animation, background: Color, next: NextPixels): Promise<Color[]> {
  const { width, height } = animation;
  const frames = draftCountOf(animation);
  const stride = Math.ceil((width * height) / MAX_SAMPLES_PER_FRAME) | 1;
  const samples = new Uint32Array(frames * MAX_SAMPLES_PER_FRAME);
  const skipped = packed(Uint8Array.from(background), 0);
  let count = 0;
  for (let i = 0; i < frames; i++) {
    const data = await next();
    for (let at = (i % stride) * 4; at < data.length; at += stride * 4) {
      if (packed(data, at) !== skipped) samples[count++] = packed(data, at);
    }
  }
  return [background, ...choosePalette(samples.subarray(0, count), UNCHANGED - 1)];
}

/** Brings `shown` up to date with `image`, and puts in `changes` what a decoder needs to do the same. */
function findChanges({ width, height, data }: Image, ditherer: Ditherer, shown: Uint8Array, changes: Uint8Array): void {
  for (let y = 0, pixel = 0; y < height; y++) {
    for (let x = 0; x < width; x++, pixel++) {
      const entry = ditherer.entryAt(x, y, data[pixel * 4], data[pixel * 4 + 1], data[pixel * 4 + 2]);
      changes[pixel] = entry === shown[pixel] ? UNCHANGED : entry;
      shown[pixel] = entry;
    }
  }
}

/**
 * A loop of opaque frames. `background` is the color to keep exact. The first jobs draw drafts for the palette, and
 * the others a frame each. Dithering is left out of them, as the ditherer's memory depends on the order of the colors.
 */
export function gifEncoder(animation: Animation, background: Color): LoopEncoder {
  const { frameCount, draw } = animation;
  const drafts = draftCountOf(animation);
  const imageOf = (job: number): Image =>
    job < drafts ? draw(Math.floor((job * frameCount) / drafts), true) : draw(job - drafts);
  return {
    frameCount,
    count: drafts + frameCount,
    run: (job) => new Uint8Array(imageOf(job).data),
    assemble: (next) => assemble(animation, background, next),
  };
}

async function* assemble(animation: Animation, background: Color, next: NextPixels): AsyncGenerator<Uint8Array> {
  const { width, height, frameCount, framesPerSecond } = animation;
  const colors = await loopPalette(animation, background, next);
  const ditherer = new Ditherer(colors);
  const palette = Array.from({ length: UNCHANGED + 1 }, (_, entry) => colors[entry] ?? background);
  const shown = new Uint8Array(width * height).fill(UNCHANGED);
  const changes = new Uint8Array(width * height);
  const encoder = GIFEncoder();
  for (let frame = 0; frame < frameCount; frame++) {
    findChanges({ width, height, data: await next() }, ditherer, shown, changes);
    encoder.writeFrame(changes, width, height, {
      palette: frame === 0 ? palette : undefined,
      delay: 1000 / framesPerSecond,
      transparent: frame > 0,
      transparentIndex: UNCHANGED,
      dispose: KEEP_FRAME,
    });
    if (frame === frameCount - 1) encoder.finish();
    yield encoder.bytes();
    encoder.stream.reset();
  }
}
