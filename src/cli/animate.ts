import type { Animation } from '../image/animation.ts';
import { fromSrgb, linearToByte } from '../image/color.ts';
import { turnAboutUp } from '../scene/orientation.ts';
import type { View } from '../scene/view.ts';
import { type DrawPicture, pictureDrawer, type Subject } from '../viewer/picture.ts';
import { type Choices, movingClip, type Size, steadyViewOf } from '../viewer/settings/options.ts';
import { UsageError } from './errors.ts';
import type { Progress } from './progress.ts';

const SIZE: Size = [480, 360];
const FRAMES_PER_SECOND = 25;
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
  const draw: Animation['draw'] = (frame, isDraft) =>
    drawPicture(subjects, viewAt(frame / frameCount), { width, height, pixelAspect: 1 }, { isMoving: isDraft }).image;
  return { width, height, frameCount, framesPerSecond: FRAMES_PER_SECOND, draw };
}

interface LoopOptions {
  readonly format: 'gif' | 'apng';
  readonly frames?: number;
  readonly progress: Progress;
}

export async function* paintLoop(
  subjects: readonly Subject[],
  choices: Choices,
  { format, frames, progress }: LoopOptions,
): AsyncIterable<Uint8Array> {
  const view = steadyViewOf(subjects[0].scene, choices);
  const background = view.background ?? NEAR_BLACK;
  const shown = format === 'gif' ? { ...view, background } : view;
  const loop = loopOf(await pictureDrawer(choices), subjects, shown, choices.size ?? SIZE, frames);
  const [red, green, blue] = background.map(linearToByte);
  const pieces =
    format === 'gif'
      ? (await import('../image/gif.ts')).encodeGif(loop, [red, green, blue])
      : (await import('../image/apng.ts')).encodeApng(loop);
  let done = 0;
  for (const piece of pieces) {
    progress.show(`Drawing ${loop.frameCount} frames`, Math.min(1, ++done / loop.frameCount));
    yield piece;
  }
}
