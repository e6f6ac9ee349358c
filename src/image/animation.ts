import type { Image } from './image.ts';

/** A loop whose frames are drawn when they are asked for, so that only a few need be in memory. */
export interface Animation {
  readonly width: number;
  readonly height: number;
  readonly frameCount: number;
  readonly framesPerSecond: number;
  /** Frames may be asked for in any order, and more than once. The next call may reuse the image. */
  draw(frame: number): Image;
}

/** The writing of a loop, split into jobs that any thread can do in any order, and a short part that goes in order. */
export interface LoopEncoder {
  /** The number of jobs: one for each frame, though not always in the frames' order. */
  readonly count: number;
  run(job: number): Uint8Array;
  /** The pieces of the file. `next` gives the result of each job in turn. */
  assemble(next: () => Promise<Uint8Array>): AsyncGenerator<Uint8Array>;
}
