import type { Steps } from '../../base/steps.ts';
import { type Lens, refineLens } from '../camera/camera.ts';
import { drawFaces, isOpaque } from '../faces.ts';
import { type Frame, onGrid } from '../frame.ts';
import type { InstanceList } from '../instance-list.ts';
import { TriangleRasterizer } from '../raster/triangles.ts';
import type { ProjectedVertices } from '../raster/vertices.ts';
import { VisibilityBuffer } from '../raster/visibility.ts';
import { addOcclusion, occlusionReachIn, occlusionShrink } from './occlusion.ts';
import { NO_SURFACE, Relief } from './relief.ts';

/** Depths that differ by more than this many cells' widths are taken to lie on different surfaces. */
const SAME_SURFACE = 4;
/** Less dimming than this changes no byte. */
const UNSEEN = 1e-3;

/** Occlusion changes slowly across a large picture. So it is found in a small one, and spread over the pixels. */
export class OcclusionMap {
  private readonly buffer = new VisibilityBuffer();
  private readonly cells = new Relief();
  private readonly vertices: ProjectedVertices;
  /** Of the picture that the map is for. Its bands share it. */
  private wholeLens?: Lens = undefined;

  constructor(vertices: ProjectedVertices) {
    this.vertices = vertices;
  }

  *addTo(relief: Relief, frame: Frame, instances: InstanceList, culls: boolean): Steps {
    const shrink = occlusionShrink(frame);
    if (frame.wholeLens !== this.wholeLens) yield* this.draw(shrunk(frame, shrink), instances, culls);
    this.wholeLens = frame.wholeLens;
    const bandTop = Math.round(frame.wholeLens.centerY - frame.camera.lens.centerY);
    const tolerance = (SAME_SURFACE * shrink) / -frame.wholeLens.scaleY;
    for (let row = relief.region.top; row < relief.region.bottom; row++) {
      this.spreadOverRow(relief, row, (bandTop + row + 0.5) / shrink - 0.5, shrink, tolerance);
    }
  }

  private *draw(frame: Frame, instances: InstanceList, culls: boolean): Steps {
    const { buffer, cells } = this;
    const { toView, lens } = frame.camera;
    this.wholeLens = undefined;
    buffer.clear(lens.width, lens.height);
    const rasterizer = new TriangleRasterizer(buffer, lens, culls);
    yield* drawFaces(instances, this.vertices, { toView, lens, rasterizer, takes: isOpaque });
    cells.build(frame, buffer.depths, buffer.drawn, Math.ceil(occlusionReachIn(lens)) + 2, true);
    yield;
    // Each cell is seen enlarged, and so is its noise.
    addOcclusion(cells, frame, 2);
  }

  /** Each pixel mixes the four cells around it, and trusts those most that are at its own depth. `y` is in cells. */
  private spreadOverRow(relief: Relief, row: number, y: number, shrink: number, tolerance: number): void {
    const { depths, dimming, region } = relief;
    const { depths: cellDepths, dimming: cellDimming, stride } = this.cells;
    const down = y - Math.floor(y);
    const firstCell = this.cells.at(0, Math.floor(y)) | 0;
    const rowStart = relief.at(0, row) | 0;
    const trust = (cell: number, depth: number): number =>
      1 / (tolerance * tolerance + (cellDepths[cell] - depth) * (cellDepths[cell] - depth));
    for (let column = region.left | 0, end = column; column < region.right; column = end) {
      // The pixels up to `end` lie between the same cells.
      const left = Math.floor((column + 0.5) / shrink - 0.5);
      end = Math.min(Math.ceil((left + 1.5) * shrink - 0.5), region.right) | 0;
      // biome-ignore format: the four cells
      const a = (firstCell + left) | 0, b = (a + 1) | 0,
        c = (a + stride) | 0, d = (c + 1) | 0;
      if (cellDimming[a] + cellDimming[b] + cellDimming[c] + cellDimming[d] < UNSEEN) continue;
      for (let x = column; x < end; x++) {
        const depth = depths[rowStart + x];
        if (depth === NO_SURFACE) continue;
        const across = (x + 0.5) / shrink - 0.5 - left;
        // biome-ignore format: their weights
        const ofA = (1 - down) * (1 - across) * trust(a, depth), ofB = (1 - down) * across * trust(b, depth),
          ofC = down * (1 - across) * trust(c, depth), ofD = down * across * trust(d, depth);
        const sum = ofA * cellDimming[a] + ofB * cellDimming[b] + ofC * cellDimming[c] + ofD * cellDimming[d];
        dimming[rowStart + x] += sum / (ofA + ofB + ofC + ofD);
      }
    }
  }
}

/** The whole picture, `shrink` times smaller, with one sample in a pixel. */
function shrunk(frame: Frame, shrink: number): Frame {
  const lens = refineLens(frame.wholeLens, 1 / shrink);
  return onGrid(frame, { lens, wholeLens: lens, samplesPerSide: 1 });
}
