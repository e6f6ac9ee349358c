import { RUN_LENGTH } from '../../base/steps.ts';
import { groupByKey } from '../../geometry/corners.ts';
import type { Mesh, Range } from '../../geometry/mesh.ts';
import { determinant, type Matrix } from '../../math/matrix.ts';
import { clamp, lesser } from '../../math/scalar.ts';
import type { Lens } from '../camera/camera.ts';
import { Clipper } from './clip.ts';
import { FinePixels } from './fine-pixels.ts';
import type { Layers } from './layers.ts';
import { batch, cullBacks, cullOutside, fillBatch, setUp } from './setup.ts';
import type { ProjectedVertices } from './vertices.ts';
import type { VisibilityBuffer } from './visibility.ts';

/** Spans up to this long are queued, as a loop of their own would cost more than their few samples. */
const SHORT_SPAN = 12;
const QUEUE_LENGTH = 1024;

/** A buffer that holds all samples is laid out like one huge pixel, so the same code serves both kinds. */
const ALL_SAMPLES = new FinePixels();
ALL_SAMPLES.clear(1, 1, 1 << 16);
ALL_SAMPLES.marks[0] = 1;
ALL_SAMPLES.number();

const FAN = Uint32Array.of(0, 1, 2, 0, 2, 3, 0, 3, 4, 0, 4, 5, 0, 5, 6, 0, 6, 7);

/** Samples that wait for the depth test: row << 16 | column, and the place of their triangle in the batch. */
const queue = { cell: new Int32Array(QUEUE_LENGTH + SHORT_SPAN), owner: new Int32Array(QUEUE_LENGTH + SHORT_SPAN) };
/** The places in the batch of the triangles that have won a sample, in order, after a −1. */
const winners = { count: 0, owner: new Int32Array(RUN_LENGTH + 1).fill(-1) };

/** Sorts triangles roughly by depth, as offsets from `start`. Layers past a sample's cap are then rejected early. */
function nearToFar({ triangles }: Mesh, start: number, end: number, { depths }: ProjectedVertices): Uint32Array {
  const sliceCount = Math.min(end - start, 256);
  const slices = new Uint32Array(end - start);
  for (let i = 0; i < slices.length; i++) {
    slices[i] = clamp(((1 - depths[triangles[(start + i) * 3]]) / 2) * sliceCount, 0, sliceCount - 1);
  }
  return groupByKey(slices, sliceCount).members;
}

/** Writes triangles' depths and ids into a visibility buffer. */
export class TriangleRasterizer {
  /** While this is set, triangles are added to it and hide nothing. */
  layers: Layers | undefined = undefined;
  readonly buffer: VisibilityBuffer;
  private readonly pixels: FinePixels;
  private readonly clipper: Clipper;
  /** Whether the backs of single-sided meshes are left out. */
  private readonly culls: boolean;
  private isCulling = false;
  private drawIndex = 0;
  /** The sign of the area on the grid of a face that shows its back. */
  private backSign = 1;

  constructor(buffer: VisibilityBuffer, lens: Lens, culls = false) {
    this.buffer = buffer;
    this.pixels = buffer.only ?? ALL_SAMPLES;
    this.culls = culls;
    this.clipper = new Clipper(lens);
  }

  /** `vertices` are the mesh's positions, projected with `toView`. Says whether any triangle won a sample. */
  draw(mesh: Mesh, { start, end }: Range, toView: Matrix, vertices: ProjectedVertices, drawIndex: number): boolean {
    const firstId = this.buffer.nextId;
    this.buffer.drawn.include(vertices.region);
    this.layers?.drawn.include(vertices.region);
    this.drawIndex = drawIndex;
    this.isCulling = this.culls && mesh.isSingleSided === true;
    this.backSign = determinant(toView) < 0 ? -1 : 1;
    if (this.layers) {
      for (const i of nearToFar(mesh, start, end, vertices))
        this.drawRun(mesh, start + i, start + i + 1, toView, vertices);
    } else {
      for (let first = start; first < end; first += RUN_LENGTH) {
        this.drawRun(mesh, first, Math.min(first + RUN_LENGTH, end), toView, vertices);
      }
    }
    return this.buffer.nextId > firstId;
  }

  private drawRun(mesh: Mesh, start: number, end: number, toView: Matrix, vertices: ProjectedVertices): void {
    for (let next = start; next < end; next++) {
      next = fillBatch(mesh.triangles, next, end, vertices);
      this.drawBatch(vertices);
      if (next < end) this.drawClipped(mesh, next, toView);
    }
  }

  /** What is left of a triangle is a convex polygon, and is drawn as a fan. */
  private drawClipped({ positions, triangles }: Mesh, triangle: number, toView: Matrix): void {
    const { clipper } = this;
    const fanSize = Math.max(clipper.clip(positions, triangles, triangle * 3, 3, toView) - 2, 0);
    fillBatch(FAN, 0, fanSize, clipper.vertices);
    batch.triangle.fill(triangle, 0, batch.count);
    this.drawBatch(clipper.vertices);
  }

  private drawBatch(vertices: ProjectedVertices): void {
    if (this.isCulling) cullBacks(vertices, this.backSign);
    if (this.buffer.only) cullOutside(vertices, this.buffer.only);
    if (batch.count === 0) return;
    winners.count = 0;
    setUp(vertices, this.backSign);
    this.scan();
    this.addWinners();
  }

  /**
   * Scan conversion. A triangle owns the samples from its top and left edges up to, but not on, its bottom and right
   * ones (the top-left rule), so of two triangles that share an edge exactly one takes each sample on it.
   */
  private scan(): void {
    const { count, rows, longEdge, shortEdges } = batch;
    const { cell, owner } = queue;
    const width = this.buffer.width | 0;
    const height = this.buffer.height | 0;
    const maxQueuedSpan = +(this.layers === undefined) * +(this.pixels === ALL_SAMPLES) * SHORT_SPAN;
    // The first span goes the long way. V8 would throw away code that it had compiled before it saw that way taken.
    let maxQueued = -1;
    let queued = 0;
    for (let i = 0; i < count; i++) {
      const middleRow = rows.middle[i];
      const endRow = Math.min(rows.bottom[i], height);
      for (let row = Math.max(rows.top[i], 0); row < endRow; row++) {
        const short = (i << 1) | ((middleRow - 1 - row) >>> 31);
        const one = (longEdge.offset[i] + row * longEdge.slope[i]) | 0;
        const other = (shortEdges.offset[short] + row * shortEdges.slope[short]) | 0;
        const first = lesser(one, other);
        const left = Math.max(first, 0);
        const length = (Math.min(first ^ one ^ other, width) - left) | 0;
        if (length < 0) continue;
        if (length > maxQueuedSpan || queued > maxQueued) {
          this.testQueue(queued);
          maxQueued = QUEUE_LENGTH | 0;
          queued = 0;
          this.testSpan(i, row, left, left + length);
          continue;
        }
        // Four at a time, even if fewer are needed, so that this loop hardly ever repeats.
        let at = queued;
        let next = (row << 16) | left;
        queued = (queued + length) | 0;
        do {
          cell[at] = next;
          cell[(at + 1) | 0] = next + 1;
          cell[(at + 2) | 0] = next + 2;
          cell[(at + 3) | 0] = next + 3;
          owner[at] = owner[(at + 1) | 0] = owner[(at + 2) | 0] = owner[(at + 3) | 0] = i;
          next = (next + 4) | 0;
          at = (at + 4) | 0;
        } while (at < queued);
      }
    }
    this.testQueue(queued);
  }

  private testQueue(queued: number): void {
    const { depths, ids } = this.buffer;
    const { origin, slopeX, slopeY } = batch.depth;
    const { cell, owner } = queue;
    const winner = winners.owner;
    const width = this.buffer.width | 0;
    const lastId = (this.buffer.nextId - 1) | 0;
    let won = winners.count | 0;
    let latest = winner[won];
    for (let k = 0, end = queued | 0; k < end; k++) {
      const i = owner[k];
      const row = cell[k] >> 16;
      const column = cell[k] & 0xffff;
      const sample = (Math.imul(row, width) + column) | 0;
      const depth = Math.fround(origin[i] + row * slopeY[i] + column * slopeX[i]);
      if (!(depth > depths[sample])) continue;
      won = (won + +(i !== latest)) | 0;
      winner[won] = latest = i;
      depths[sample] = depth;
      ids[sample] = lastId + won;
    }
    winners.count = won;
  }

  /** Tests the parts of a span that lie in the buffer's pixels. */
  private testSpan(i: number, row: number, left: number, right: number): void {
    const { pixels } = this;
    const { numbers, columns, runEnds, side } = pixels;
    const pixelRow = (row / side) | 0;
    const rowStart = (row - pixelRow * side) * this.buffer.stride;
    const end = numbers[pixels.at(((right + side - 1) / side) | 0, pixelRow)];
    for (let number = numbers[pixels.at((left / side) | 0, pixelRow)]; number < end; number = runEnds[number]) {
      const x = columns[number] * side;
      const runRight = x + (runEnds[number] - number) * side;
      this.testRun(i, row, Math.max(x, left), Math.min(runRight, right), rowStart + number * side - x);
    }
  }

  /** The sample in a column has the index `offset` + column. */
  private testRun(i: number, row: number, left: number, right: number, offset: number): void {
    const { layers } = this;
    const { depths, ids, nextId } = this.buffer;
    const slopeX = batch.depth.slopeX[i];
    const depthAtRowStart = batch.depth.origin[i] + row * batch.depth.slopeY[i];
    const won = winners.count + +(winners.owner[winners.count] !== i);
    const id = (nextId - 1 + won) | 0;
    let hasWon = 0;
    for (let column = left | 0, sample = (offset + left) | 0; column < right; column++, sample++) {
      const depth = Math.fround(depthAtRowStart + column * slopeX);
      if (!(depth > depths[sample])) continue;
      hasWon = 1;
      if (layers) {
        layers.insert(sample, depth, id);
      } else {
        depths[sample] = depth;
        ids[sample] = id;
      }
    }
    if (!hasWon) return;
    winners.count = won;
    winners.owner[won] = i;
  }

  /** Tells the buffer what the ids that were just given out stand for. */
  private addWinners(): void {
    const { triangle, depth } = batch;
    const { count, owner } = winners;
    const { buffer, drawIndex } = this;
    const firstId = buffer.takeIds(count) | 0;
    const { sources, slopes } = buffer;
    for (let k = 0; k < count; k++) {
      const i = owner[k + 1];
      const id = (firstId + k) | 0;
      sources[id << 1] = drawIndex;
      sources[(id << 1) | 1] = triangle[i];
      slopes[id * 3] = depth.slopeX[i];
      slopes[id * 3 + 1] = depth.slopeY[i];
      slopes[id * 3 + 2] = depth.range[i];
    }
  }
}
