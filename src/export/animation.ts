// From the frames of a loop to a GIF or an APNG.

import { Pool, type TaskRequest } from '../base/threads/pool.ts';
import type { Animation, LoopEncoder } from '../image/animation.ts';
import { linearToByte, type Rgb } from '../image/color.ts';
import type { Size } from '../settings/options.ts';
import type { Progress } from '../terminal/progress.ts';

export type LoopFormat = 'gif' | 'apng';

export const LOOP_SIZE: Size = [480, 360];
export const FRAMES_PER_SECOND = 25;

/** `background` is the color that a GIF keeps exact. */
export async function encoderFor(format: LoopFormat, loop: Animation, background: Rgb): Promise<LoopEncoder> {
  if (format === 'apng') return (await import('../image/apng.ts')).apngEncoder(loop);
  const [red, green, blue] = background.map(linearToByte);
  return (await import('../image/gif.ts')).gifEncoder(loop, [red, green, blue]);
}

/** The pieces of the file. `recipe` leads to the same encoder. */
export async function* encodeLoop(
  encoder: LoopEncoder,
  recipe: TaskRequest,
  progress: Progress,
): AsyncIterable<Uint8Array> {
  const pool = new Pool(encoder, recipe);
  let done = 0;
  try {
    yield* encoder.assemble(() => {
      progress.show(`Drawing ${encoder.frameCount} frames`, done++ / encoder.count);
      return pool.next();
    });
  } finally {
    pool.close();
  }
}
