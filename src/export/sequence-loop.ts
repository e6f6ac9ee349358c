// A GIF or an APNG whose frames are each read from a file when they are drawn.
import { setImmediate } from 'node:timers/promises';
import { loadSource } from '../files/load-source.ts';
import type { Source } from '../files/source.ts';
import { createImage, type Image } from '../image/image.ts';
import { USUAL_RATE } from '../settings/envelope.ts';
import { type Choices, viewOf } from '../settings/options.ts';
import type { Progress } from '../terminal/progress.ts';
import { encoderFor, LOOP_SIZE, type LoopFormat } from './animation.ts';
import { drawersFor } from './medium.ts';
import { subjectOf } from './subjects.ts';
import { NEAR_BLACK } from './turntable.ts';

interface SequenceLoop {
  readonly frames: readonly Source[];
  /** The last good one. */
  readonly main: Source;
  /** With the frames' envelope. */
  readonly choices: Choices;
  readonly format: LoopFormat;
}

export async function* paintSequence(
  { frames, main, choices, format }: SequenceLoop,
  progress: Progress,
): AsyncIterable<Uint8Array> {
  const [width, height] = choices.size ?? LOOP_SIZE;
  const background = choices.background ?? choices.envelope?.hull.staging.view.background ?? NEAR_BLACK;
  const backed = format === 'gif' ? { ...choices, background } : choices;
  const drawerOf = drawersFor(backed, false);
  async function imageOf(frame: Source): Promise<Image> {
    const subject = await subjectOf(await loadSource(frame, { onFile: frame.watch?.onFile }), frame, backed);
    const [draw, shot] = [await drawerOf(subject.scene), viewOf(subject.scene, backed)];
    return draw([subject], shot, { width, height, pixelAspect: 1 }, { isLenient: frame !== main }).image;
  }
  // Fields and parts may come and go. A name that the main frame lacks is a mistake, and is told at once.
  let image = await imageOf(main);

  // An encoder cannot wait for a file. So a second one is asked first which frame a job needs.
  const loop = { width, height, frameCount: frames.length, framesPerSecond: choices.rate ?? USUAL_RATE };
  const encoder = await encoderFor(format, { ...loop, draw: () => image }, background);
  let needed = 0;
  const note = (frame: number): Image => {
    needed = frame;
    return createImage(1, 1);
  };
  const scout = await encoderFor(format, { ...loop, draw: note }, background);
  let job = 0;
  yield* encoder.assemble(async () => {
    progress.show(`Drawing ${encoder.count} frames`, job / encoder.count);
    scout.run(job);
    image = await imageOf(frames[needed]);
    // Signals arrive between frames.
    await setImmediate();
    return encoder.run(job++);
  });
}
