import type { Animation, LoopEncoder } from '../image/animation.ts';
import { fromSrgb } from '../image/color.ts';
import { turnAboutUp } from '../scene/orientation.ts';
import type { View } from '../scene/view.ts';
import { type DrawPicture, pictureDrawer, type Subject } from '../viewer/picture.ts';
import { type Choices, movingClip, type Size, steadyViewOf } from '../viewer/settings/options.ts';
import { UsageError } from './errors.ts';
import { encodeLoop, encoderFor, FRAMES_PER_SECOND, LOOP_SIZE, type LoopFormat } from './loop.ts';
import type { Progress } from './progress.ts';

const SPIN_FRAMES = 100;
/** Seconds. A file may claim any length, and would then fill the disk unasked. */
const LONGEST_CLIP = 600;
/** A GIF's pixel is clear or opaque and nothing between, so smooth edges need a background. */
const NEAR_BLACK = fromSrgb(16 / 255, 17 / 255, 20 / 255);

/** One turn, or one run of the clip. The last frame is one step short of the first, so the loop has no seam. */
function loopOf(
  drawPicture: DrawPicture,
  subjects: readonly Subject[],
  view: View,
  [width, height]: Size,
  frames: number | undefined,
): Animation {
  const duration = movingClip(subjects[0].scene, view)?.duration ?? 0;
  const frameCount = frames ?? (duration > 0 ? Math.max(1, Math.round(duration * FRAMES_PER_SECOND)) : SPIN_FRAMES);
  if (frames === undefined && duration > LONGEST_CLIP) {
    throw new UsageError(`the clip lasts over ${LONGEST_CLIP} seconds: say with --frames how many frames to draw`);
  }
  const viewAt = (share: number): View =>
    duration > 0
      ? { ...view, time: (view.time ?? 0) + share * duration }
      : { ...view, rotate: turnAboutUp(view, share * 360) };
  const draw: Animation['draw'] = (frame) =>
    drawPicture(subjects, viewAt(frame / frameCount), { width, height, pixelAspect: 1 }).image;
  return { width, height, frameCount, framesPerSecond: FRAMES_PER_SECOND, draw };
}

interface Turn {
  readonly subjects: readonly Subject[];
  readonly choices: Choices;
  readonly format: LoopFormat;
  readonly frames?: number;
}

export async function turnEncoder({ subjects, choices, format, frames }: Turn): Promise<LoopEncoder> {
  const view = steadyViewOf(subjects[0].scene, choices);
  const background = view.background ?? NEAR_BLACK;
  const shown = format === 'gif' ? { ...view, background } : view;
  const loop = loopOf(await pictureDrawer(choices), subjects, shown, choices.size ?? LOOP_SIZE, frames);
  return encoderFor(format, loop, background);
}

export async function* paintLoop(turn: Turn, progress: Progress): AsyncIterable<Uint8Array> {
  yield* encodeLoop(await turnEncoder(turn), { task: 'turn', setup: turn }, progress);
}
