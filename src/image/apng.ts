import { type Animation, type LoopEncoder, nextStrips, stripJobs } from './animation.ts';
import { withMark } from './mark.ts';
import { chunk, compressPixels, compressStrips, pngEnding, pngHeader, uint32s } from './png.ts';

const LOOP_FOREVER = 0;
const COMPRESSION_LEVEL = 4;

/** A lossless loop. A job draws a frame and compresses it, or draws a strip. */
export const apngEncoder = (animation: Animation): LoopEncoder => ({
  frameCount: animation.frameCount,
  count: animation.frameCount,
  frameOf: (job) => job,
  run: (frame) => compressPixels(animation.draw(frame), COMPRESSION_LEVEL),
  ...(animation.strips && stripJobs(animation.frameCount, animation.strips)),
  assemble: (next) => withMark(assemble(animation, next), pngEnding),
});

async function* assemble(animation: Animation, next: () => Promise<Uint8Array>): AsyncGenerator<Uint8Array> {
  const { width, height, frameCount, framesPerSecond } = animation;
  yield Buffer.concat([pngHeader(width, height), chunk('acTL', uint32s(frameCount, LOOP_FOREVER))]);
  // The delay is a fraction of two 16-bit numbers. The two zeros make a frame replace the last, alpha included.
  const timing = Uint8Array.of(0, 1, 0, framesPerSecond, 0, 0);
  let sequence = 0;
  for (let frame = 0; frame < frameCount; frame++) {
    yield chunk('fcTL', uint32s(sequence++, width, height, 0, 0), timing);
    // The first frame is also the still that a plain PNG decoder shows.
    for await (const pixels of animation.strips ? compressStrips(nextStrips(animation, next)) : [next()])
      yield frame === 0 ? chunk('IDAT', pixels) : chunk('fdAT', uint32s(sequence++), pixels);
  }
}
