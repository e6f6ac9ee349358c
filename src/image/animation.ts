import type { Image } from './image.ts';

/** A loop whose frames are drawn when they are asked for, so that only one need be in memory. */
export interface Animation {
  readonly width: number;
  readonly height: number;
  readonly frameCount: number;
  readonly framesPerSecond: number;
  /** In any order, and again. A draft, which nobody will see, may be cheaper. The next call may reuse the image. */
  draw(frame: number, isDraft?: boolean): Image;
}
