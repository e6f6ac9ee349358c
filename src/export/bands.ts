// A large picture is drawn in bands. That takes less memory, lets threads share the work, and compresses one while the next is drawn.

import { cachedLast } from '../base/cached.ts';
import { Pool } from '../base/threads/pool.ts';
import type { FrameStrips } from '../image/animation.ts';
import { isBlank } from '../image/blank.ts';
import type { Image } from '../image/image.ts';
import { encodePngOfStrips } from '../image/png.ts';
import { pictureDrawer } from '../picture/picture.ts';
import type { Bands } from '../render/bands.ts';
import type { Canvas } from '../render/camera/camera.ts';
import type { Scene } from '../scene/scene.ts';
import { isInspecting, type Shot } from '../settings/inspection.ts';
import { type Choices, viewOf } from '../settings/options.ts';
import type { Progress } from '../terminal/progress.ts';

/** The part of a pixel's time that threads can share. A first one then pays from about 12 million pixels. */
const MS_PER_PIXEL = 4e-5;
/** Each holds some 150 MB for its band. */
const MOST_THREADS = 2;

interface Still {
  readonly scene: Scene;
  readonly choices: Choices;
  readonly canvas: Canvas;
}

export const bandJobs = ({ scene, choices, canvas }: Still): Bands =>
  pictureDrawer().drawInBands(scene, viewOf(scene, choices), canvas);

/** Yields the pieces of the file, and returns whether it is all background. */
export async function* paintInBands(
  still: Still,
  progress: Progress,
  mayUseWorkers: boolean,
): AsyncGenerator<Uint8Array, boolean> {
  const { width, height } = still.canvas;
  const bands = bandJobs(still);
  const pool = new Pool(
    { ...bands, mostThreads: MOST_THREADS },
    mayUseWorkers ? { task: 'bands', setup: still } : undefined,
    width * height * MS_PER_PIXEL,
  );
  const { background } = viewOf(still.scene, still.choices);
  let blank = true;
  async function* inOrder(): AsyncIterable<Image> {
    for (let index = 0; index < bands.count; index++) {
      progress.show('Drawing', index / bands.count);
      const band = await pool.next();
      blank &&= isBlank(band, background);
      yield band;
    }
  }
  try {
    yield* encodePngOfStrips(width, height, inOrder());
    return blank;
  } finally {
    pool.close();
  }
}

/** A loop's frames with fewer pixels are drawn whole, as threads then need not share the planning of each. */
const FEWEST_STRIPPED_PIXELS = 3_000_000;
const THUMBNAIL_SIDE = 512;

/** For a loop with large frames that show the model alone. */
export function stripsOf(scene: Scene, shotAt: (frame: number) => Shot, canvas: Canvas): FrameStrips | undefined {
  const { width, height } = canvas;
  if (width * height < FEWEST_STRIPPED_PIXELS || isInspecting(shotAt(0)) || shotAt(0).envelope) return undefined;
  const [large, small] = [pictureDrawer(), pictureDrawer()];
  const bandsAt = cachedLast((frame: number) => large.drawInBands(scene, shotAt(frame), canvas));
  const { count } = bandsAt(0);
  const shrunk = (side: number): number => Math.ceil((side * THUMBNAIL_SIDE) / Math.max(width, height));
  const thumbnailCanvas = { ...canvas, width: shrunk(width), height: shrunk(height) };
  return {
    count,
    thumbnail: (frame) => small.draw([{ name: '', scene }], shotAt(frame), thumbnailCanvas).image,
    draw(frame, strip) {
      // Another frame may show more triangles or fewer, and so have another number of bands.
      const bands = bandsAt(frame);
      const [start, end] = [strip, strip + 1].map((edge) => Math.floor((edge * bands.count) / count));
      if (end === start + 1) return bands.run(start);
      const data = new Uint8Array(
        Buffer.concat(Array.from({ length: end - start }, (_, i) => bands.run(start + i).data)),
      );
      return { width, height: data.length / 4 / width, data };
    },
  };
}
