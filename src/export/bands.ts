// A large PNG is drawn in bands. That takes less memory, lets threads share the work, and compresses one while the next is drawn.

import { Pool } from '../base/threads/pool.ts';
import { isBlank } from '../image/blank.ts';
import type { Image } from '../image/image.ts';
import { encodePngOfStrips } from '../image/png.ts';
import { pictureDrawer } from '../picture/picture.ts';
import type { Bands } from '../render/bands.ts';
import type { Canvas } from '../render/camera/camera.ts';
import type { Scene } from '../scene/scene.ts';
import { type Choices, viewOf } from '../settings/options.ts';
import type { Progress } from '../terminal/progress.ts';

/** The part of a pixel's time that threads can share. A first one then pays from about 12 million pixels. */
const MS_PER_PIXEL = 4e-5;

interface Still {
  readonly scene: Scene;
  readonly choices: Choices;
  readonly canvas: Canvas;
}

export const bandJobs = ({ scene, choices, canvas }: Still): Bands =>
  pictureDrawer().drawInBands(scene, viewOf(scene, choices), canvas);

/** Gives the file, and whether it is all background. */
export async function paintInBands(
  still: Still,
  progress: Progress,
  mayUseWorkers: boolean,
): Promise<{ bytes: Uint8Array; blank: boolean }> {
  const { width, height } = still.canvas;
  const bands = bandJobs(still);
  const pool = new Pool(
    bands,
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
    const bytes = await encodePngOfStrips(width, height, inOrder());
    return { bytes, blank };
  } finally {
    pool.close();
  }
}
