import type { Image } from './image.ts';

/** A loop whose frames are drawn when they are asked for, so that only a few need be in memory. */
export interface Animation {
  readonly width: number;
  readonly height: number;
  readonly frameCount: number;
  readonly framesPerSecond: number;
  /** Frames may be asked for in any order, and more than once. The next call may reuse the image. */
  draw(frame: number): Image;
  /** If set, the frames are too large to be drawn whole. */
  readonly strips?: FrameStrips;
}

/** Each frame as so many strips of rows, from the top down. */
export interface FrameStrips {
  readonly count: number;
  /** Into a new image. */
  draw(frame: number, strip: number): Image;
  /** The whole frame, small. The next call may reuse the image. */
  thumbnail(frame: number): Image;
}

/** A job for each strip of each frame, which gives its pixels. */
export const stripJobs = (frameCount: number, strips: FrameStrips): Pick<LoopEncoder, 'count' | 'run'> => ({
  count: frameCount * strips.count,
  run: (job) => strips.draw(Math.floor(job / strips.count), job % strips.count).data,
});

/** The next frame, from the results of `stripJobs`. */
export async function* nextStrips(
  { width, strips }: Animation,
  next: () => Promise<Uint8Array>,
): AsyncGenerator<Image> {
  for (let strip = 0; strip < (strips?.count ?? 1); strip++) {
    const data = await next();
    yield { width, height: data.length / 4 / width, data };
  }
}

/** The writing of a loop, split into jobs that any thread can do in any order, and a short part that goes in order. */
export interface LoopEncoder {
  readonly frameCount: number;
  /** The number of jobs: one for each frame or strip, though not always in their order. */
  readonly count: number;
  /** If the encoder leaves too little memory for more. */
  readonly mostThreads?: number;
  /** The frame that a job draws, where frames are drawn whole. */
  frameOf(job: number): number;
  run(job: number): Uint8Array;
  /** The pieces of the file. `next` gives the result of each job in turn. */
  assemble(next: () => Promise<Uint8Array>): AsyncGenerator<Uint8Array>;
}
