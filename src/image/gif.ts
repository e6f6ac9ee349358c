import { GIFEncoder } from 'gifenc';
import { type Animation, type LoopEncoder, nextStrips, stripJobs } from './animation.ts';
import { type Ending, withMark } from './mark.ts';
import { type Color, choosePalette, Ditherer } from './palette.ts';

const SAMPLED_FRAMES = 8;
const MAX_SAMPLES_PER_FRAME = 1 << 16;
/** The last entry is transparent: it lets the frame before show through, and long runs of it take almost no space. */
const UNCHANGED = 255;
const KEEP_FRAME = 1;
/** The encoder holds two bytes for each pixel. Past this, that leaves no room for a second thread's buffers. */
const MOST_SHARED_PIXELS = 40e6;

/** A comment extension of one block, and the trailer: GIF89a, sections 24 and 27. */
export const gifEnding: Ending = (comment) =>
  Uint8Array.of(0x21, 0xfe, comment.length, ...Buffer.from(comment), 0, 0x3b);

type NextPixels = () => Promise<Uint8Array>;

/** The frames that the palette is made from, evenly spread and in order. */
function sampledFrames({ frameCount }: Animation): number[] {
  const length = Math.min(frameCount, SAMPLED_FRAMES);
  return Array.from({ length }, (_, i) => Math.floor((i * frameCount) / length));
}

const packed = (data: Uint8Array, at: number): number => (data[at] << 16) | (data[at + 1] << 8) | data[at + 2];

/** One palette for the whole loop, so that nothing flickers. The background has the first entry to itself. */
function loopPalette(frames: readonly Uint8Array[], background: Color): Color[] {
  const stride = Math.ceil(frames[0].length / 4 / MAX_SAMPLES_PER_FRAME) | 1;
  const samples = new Uint32Array(frames.length * MAX_SAMPLES_PER_FRAME);
  const skipped = packed(Uint8Array.from(background), 0);
  let count = 0;
  for (const [i, data] of frames.entries()) {
    for (let at = (i % stride) * 4; at < data.length; at += stride * 4) {
      if (packed(data, at) !== skipped) samples[count++] = packed(data, at);
    }
  }
  return [background, ...choosePalette(samples.subarray(0, count), UNCHANGED - 1)];
}

/** Brings row `y` of `shown` up to date, and puts in `changes` what a decoder needs to do the same. */
function findChanges(pixels: Int32Array, y: number, ditherer: Ditherer, shown: Uint8Array, changes: Uint8Array): void {
  for (let x = 0, at = y * pixels.length; x < pixels.length; x++, at++) {
    const pixel = pixels[x];
    const entry = ditherer.entryAt(x, y, pixel & 255, (pixel >> 8) & 255, (pixel >> 16) & 255);
    changes[at] = entry === shown[at] ? UNCHANGED : entry;
    shown[at] = entry;
  }
}

/**
 * A loop of opaque frames. `background` is the color to keep exact. Each job draws a frame, those for the palette first,
 * or a strip. Jobs do not dither, because the ditherer's cache depends on the order in which it meets the colors.
 */
export function gifEncoder(animation: Animation, background: Color): LoopEncoder {
  const sampled = sampledFrames(animation);
  const frameOf = (job: number): number =>
    sampled[job] ?? sampled.reduce((frame, taken) => (taken <= frame ? frame + 1 : frame), job - sampled.length);
  return {
    frameCount: animation.frameCount,
    count: animation.frameCount,
    mostThreads: animation.width * animation.height > MOST_SHARED_PIXELS ? 1 : undefined,
    frameOf,
    run: (job) => new Uint8Array(animation.draw(frameOf(job)).data),
    ...(animation.strips && stripJobs(animation.frameCount, animation.strips)),
    assemble: (next) => withMark(assemble(animation, background, next), gifEnding),
  };
}

async function* assemble(animation: Animation, background: Color, next: NextPixels): AsyncGenerator<Uint8Array> {
  const { width, height, frameCount, framesPerSecond, strips } = animation;
  const kept = new Map<number, Uint8Array>();
  for (const frame of sampledFrames(animation))
    kept.set(frame, strips ? strips.thumbnail(frame).data.slice() : await next());
  const colors = loopPalette([...kept.values()], background);
  if (strips) kept.clear();
  const ditherer = new Ditherer(colors);
  const palette = Array.from({ length: UNCHANGED + 1 }, (_, entry) => colors[entry] ?? background);
  const shown = new Uint8Array(width * height).fill(UNCHANGED);
  const changes = new Uint8Array(width * height);
  // Delays are whole hundredths of a second. Rounding the moments, and not the delays, keeps the rate.
  const startOf = (frame: number): number => 10 * Math.round((100 * frame) / framesPerSecond);
  const encoder = GIFEncoder();
  for (let frame = 0; frame < frameCount; frame++) {
    let top = 0;
    for await (const strip of nextStrips(animation, async () => kept.get(frame) ?? next())) {
      for (let y = 0; y < strip.height; y++, top++) {
        const pixels = new Int32Array(strip.data.buffer, strip.data.byteOffset + 4 * width * y, width);
        findChanges(pixels, top, ditherer, shown, changes);
      }
    }
    encoder.writeFrame(changes, width, height, {
      palette: frame === 0 ? palette : undefined,
      delay: startOf(frame + 1) - startOf(frame),
      transparent: frame > 0,
      transparentIndex: UNCHANGED,
      dispose: KEEP_FRAME,
    });
    yield encoder.bytes();
    encoder.stream.reset();
  }
}
