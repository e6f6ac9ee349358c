import { UsageError } from '../base/errors.ts';
import type { Animation, LoopEncoder } from '../image/animation.ts';
import { fromSrgb } from '../image/color.ts';
import { pictureDrawer, type Subject } from '../picture/picture.ts';
import { turnAboutUp } from '../scene/orientation.ts';
import type { View } from '../scene/view.ts';
import { type Choices, movingClip, steadyViewOf } from '../settings/options.ts';
import type { Progress } from '../terminal/progress.ts';
import { encodeLoop, encoderFor, FRAMES_PER_SECOND, LOOP_SIZE, type LoopFormat } from './animation.ts';
import { stripsOf } from './bands.ts';
import { loadDrawingTools } from './medium.ts';
import { emptyNotes } from './still.ts';
import type { Attempt } from './why-empty.ts';

const SPIN_FRAMES = 100;
/** Seconds. A file may claim any length, and would then fill the disk unasked. */
const LONGEST_CLIP = 600;
/** A GIF's pixel is clear or opaque and nothing between, so smooth edges need a background. */
export const NEAR_BLACK = fromSrgb(16 / 255, 17 / 255, 20 / 255);

interface Turn {
  readonly subjects: readonly Subject[];
  readonly choices: Choices;
  readonly format: LoopFormat;
  readonly frames?: number;
}

/** One turn, or one run of the clip. The last frame is one step short of the first, so the loop has no seam. */
async function framesOf({ subjects, choices, format, frames }: Turn): Promise<Attempt> {
  const [{ scene }] = subjects;
  const steady = steadyViewOf(scene, choices);
  const view = format === 'gif' ? { ...steady, background: steady.background ?? NEAR_BLACK } : steady;
  const duration = movingClip(scene, view)?.duration ?? 0;
  const frameCount = frames ?? (duration > 0 ? Math.max(1, Math.round(duration * FRAMES_PER_SECOND)) : SPIN_FRAMES);
  if (frames === undefined && duration > LONGEST_CLIP) {
    throw new UsageError(`the clip lasts over ${LONGEST_CLIP} seconds: say with --frames how many frames to draw`);
  }
  const viewAt = (share: number): View =>
    duration > 0
      ? { ...view, time: (view.time ?? 0) + share * duration }
      : { ...view, rotate: turnAboutUp(view, share * 360) };
  const [width, height] = choices.size ?? LOOP_SIZE;
  const [{ draw }, grid] = [pictureDrawer(await loadDrawingTools(view)), { width, height, pixelAspect: 1 }];
  return { draw, subjects, grid, frameCount, shotAt: (frame) => viewAt(frame / frameCount) };
}

function encoderOf(format: LoopFormat, { draw, subjects, grid, frameCount, shotAt }: Attempt): Promise<LoopEncoder> {
  const drawFrame: Animation['draw'] = (frame) => draw(subjects, shotAt(frame), grid).image;
  const strips = stripsOf(subjects[0].scene, shotAt, grid);
  const loop = { ...grid, frameCount, framesPerSecond: FRAMES_PER_SECOND, draw: drawFrame, strips };
  return encoderFor(format, loop, shotAt(0).background ?? NEAR_BLACK);
}

export const turnEncoder = async (turn: Turn): Promise<LoopEncoder> => encoderOf(turn.format, await framesOf(turn));

/** Adds to `notes` if every frame is empty. */
export async function* paintLoop(turn: Turn, progress: Progress, notes: string[]): AsyncIterable<Uint8Array> {
  const attempt = await framesOf(turn);
  yield* encodeLoop(await encoderOf(turn.format, attempt), { task: 'turn', setup: turn }, progress);
  notes.push(...(await emptyNotes(attempt)));
}
