// A GIF or an APNG whose frames are each read from a file when they are drawn.
import { setImmediate } from 'node:timers/promises';
import { loadSource } from '../files/load-source.ts';
import type { Source } from '../files/source.ts';
import type { Image } from '../image/image.ts';
import type { DrawPicture } from '../picture/picture.ts';
import { USUAL_RATE } from '../settings/envelope.ts';
import { type Choices, viewOf } from '../settings/options.ts';
import type { Progress } from '../terminal/progress.ts';
import { encoderFor, LOOP_SIZE, type LoopFormat } from './animation.ts';
import { drawersFor } from './medium.ts';
import { emptyNotes } from './still.ts';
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

/** Adds to `notes` if every frame is empty. */
export async function* paintSequence(
  { frames, main, choices, format }: SequenceLoop,
  progress: Progress,
  notes: string[],
): AsyncIterable<Uint8Array> {
  const [width, height] = choices.size ?? LOOP_SIZE;
  const background = choices.background ?? choices.envelope?.hull.staging.view.background ?? NEAR_BLACK;
  const backed = format === 'gif' ? { ...choices, background } : choices;
  const drawerOf = drawersFor(backed, false);
  const grid = { width, height, pixelAspect: 1 };
  /** Why the main frame is empty, for as long as all others are too. */
  let whyEmpty: string[] | undefined;
  async function imageOf(frame: Source): Promise<Image> {
    const subject = await subjectOf(await loadSource(frame, { onFile: frame.watch?.onFile }), frame, backed);
    const [draw, shot] = [await drawerOf(subject.scene), viewOf(subject.scene, backed)];
    const drawFrame: DrawPicture = (subjects, view, canvas) =>
      draw(subjects, view, canvas, { isLenient: frame !== main });
    if (whyEmpty?.length !== 0) {
      const own = await emptyNotes({ draw: drawFrame, subjects: [subject], grid, frameCount: 1, shotAt: () => shot });
      if (!whyEmpty || own.length === 0) whyEmpty = own;
    }
    return drawFrame([subject], shot, grid).image;
  }
  // Fields and parts may come and go. A name that the main frame lacks is a mistake, and is told at once.
  let image = await imageOf(main);

  // An encoder cannot wait for a file. So each job's frame is drawn before the job runs.
  const loop = { width, height, frameCount: frames.length, framesPerSecond: choices.rate ?? USUAL_RATE };
  const encoder = await encoderFor(format, { ...loop, draw: () => image }, background);
  let job = 0;
  yield* encoder.assemble(async () => {
    progress.show(`Drawing ${encoder.count} frames`, job / encoder.count);
    image = await imageOf(frames[encoder.frameOf(job)]);
    // Signals arrive between frames.
    await setImmediate();
    return encoder.run(job++);
  });
  notes.push(...(whyEmpty ?? []));
}
