import type { Draw } from '../draws.ts';
import type { Frame } from '../frame.ts';
import { type Layers, NO_LAYER } from '../raster/layers.ts';
import { NOTHING, type VisibilityBuffer } from '../raster/visibility.ts';
import { BATCH_SIZE, Fragments } from './fragments.ts';

/** Turns samples into fragments, so that a triangle is shaded once in each pixel, however many samples it holds. */
export class Gatherer {
  private readonly fragments = new Fragments();
  // The triangles in the current pixel: their ids, their numbers of samples, and the sums of those samples' x and y.
  private readonly ids = new Int32Array(256);
  private readonly counts = new Int32Array(256);
  private readonly sumsX = new Int32Array(256);
  private readonly sumsY = new Int32Array(256);

  gather(
    frame: Frame,
    buffer: VisibilityBuffer,
    layers: Layers | undefined,
    draws: readonly Draw[],
    shade: (batch: Fragments) => void,
  ): void {
    const { fragments, ids, counts, sumsX, sumsY } = this;
    const { samplesPerSide: side, sampleLens: lens } = frame;
    const { sources } = buffer;
    const pixels = buffer.drawn.inPixels(side);
    const width = frame.camera.lens.width;

    /** `count` samples of a triangle, whose coordinates add up to `sumX` and `sumY`, make up `share` of them. */
    const add = (pixel: number, id: number, count: number, sumX: number, sumY: number, share: number): void => {
      const i = fragments.count++;
      fragments.pixel[i] = pixel;
      fragments.draw[i] = draws[sources[id * 2]];
      fragments.triangle[i] = sources[id * 2 + 1];
      fragments.sight[i * 2] = (sumX / count + 0.5 - lens.centerX) / lens.scaleX;
      fragments.sight[i * 2 + 1] = (sumY / count + 0.5 - lens.centerY) / lens.scaleY;
      fragments.coverage[i] = share / (side * side);
      if (fragments.count === BATCH_SIZE) {
        shade(fragments);
        fragments.count = 0;
      }
    };

    for (let row = pixels.top; row < pixels.bottom; row++) {
      for (let column = pixels.left; column < pixels.right; column++) {
        const pixel = row * width + column;
        let found = 0;
        for (let y = row * side; y < (row + 1) * side; y++) {
          for (let x = column * side; x < (column + 1) * side; x++) {
            const id = buffer.ids[y * lens.width + x];
            const head = layers ? layers.heads[y * lens.width + x] : NO_LAYER;
            if (layers && head !== NO_LAYER) {
              for (let layer = head; layer !== NO_LAYER; layer = layers.behind[layer]) {
                add(pixel, layers.ids[layer], 1, x, y, layer === head ? 1 : 0);
              }
              if (id !== NOTHING) add(pixel, id, 1, x, y, 0);
            } else if (id !== NOTHING) {
              let i = 0;
              while (i < found && ids[i] !== id) i++;
              if (i === found) {
                ids[found++] = id;
                counts[i] = sumsX[i] = sumsY[i] = 0;
              }
              counts[i]++;
              sumsX[i] += x;
              sumsY[i] += y;
            }
          }
        }
        for (let i = 0; i < found; i++) add(pixel, ids[i], counts[i], sumsX[i], sumsY[i], counts[i]);
      }
    }
    shade(fragments);
    fragments.count = 0;
  }
}
