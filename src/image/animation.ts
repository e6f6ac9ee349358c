import type { Image } from './image.ts';

/** A loop whose frames are drawn when they are asked for, so that only one need be in memory. */
export interface Animation {
  readonly width: number;
  readonly height: number;
  readonly frameCount: number;
  readonly framesPerSecond: number;
  /** Frames may be asked for in any order, and again. The image may be overwritten by the next call. */
  draw(frame: number): Image;
}
