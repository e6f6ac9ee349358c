import { groupByKey } from '../../geometry/corners.ts';
import type { Mesh, Range } from '../../geometry/mesh.ts';
import { RUN_LENGTH } from '../../geometry/steps.ts';
import { determinant, type Matrix } from '../../math/matrix.ts';
import { clamp } from '../../math/scalar.ts';
import type { Lens } from '../camera/camera.ts';
import { Clipper } from './clip.ts';
import type { Layers } from './layers.ts';
import { type ProjectedVertices, SUBSAMPLES } from './vertices.ts';
import type { VisibilityBuffer } from './visibility.ts';

/** Roughly, and counted from `start`. In this order, the layers past a sample's cap are turned away at once. */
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
  private readonly clipper: Clipper;
  private drawIndex = 0;
  /** The sign of the area on the grid of a face that shows its back. */
  private backSign = 1;

  constructor(buffer: VisibilityBuffer, lens: Lens) {
    this.buffer = buffer;
    this.clipper = new Clipper(lens);
  }

  /** `vertices` are the mesh's positions, projected with `toView`. Says whether any triangle won a sample. */
  draw(mesh: Mesh, { start, end }: Range, toView: Matrix, vertices: ProjectedVertices, drawIndex: number): boolean {
    const firstId = this.buffer.nextId;
    this.buffer.drawn.include(vertices.region);
    this.layers?.drawn.include(vertices.region);
    this.drawIndex = drawIndex;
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
    const { triangles } = mesh;
    const { cells } = vertices;
    for (let triangle = start; triangle < end; triangle++) {
      const a = triangles[triangle * 3];
      const b = triangles[triangle * 3 + 1];
      const c = triangles[triangle * 3 + 2];
      if ((cells[a] | cells[b] | cells[c]) < 0) {
        const count = this.clipper.clip(mesh.positions, triangles, triangle * 3, 3, toView);
        for (let i = 2; i < count; i++) this.fill(this.clipper.vertices, 0, i - 1, i, triangle);
        continue;
      }
      // Most triangles end here: they lie between two columns or two rows of samples, or off the grid.
      const spread = (cells[a] ^ cells[b]) | (cells[a] ^ cells[c]);
      if (Math.imul(spread & 0xffff, spread >> 16) !== 0) this.fill(vertices, a, b, c, triangle);
    }
  }

  /**
   * Scan conversion. A triangle owns the samples from its top and left edges up to, but not on, its bottom and right
   * ones (the top-left rule), so of two triangles that share an edge exactly one takes each sample on it.
   */
  private fill(vertices: ProjectedVertices, a: number, b: number, c: number, triangle: number): void {
    const { points, cells } = vertices;
    const { buffer, layers } = this;
    const { depths, ids, width, nextId: id } = buffer;

    // Sort the corners from the top down. Masks stand in for branches, which no processor could predict here.
    const ay = points[a * 2 + 1];
    const by = points[b * 2 + 1];
    const cy = points[c * 2 + 1];
    const bAboveA = (by - ay) >> 31;
    const cAboveA = (cy - ay) >> 31;
    const cAboveB = (cy - by) >> 31;
    const top = (a & ~bAboveA & ~cAboveA) | (b & bAboveA & ~cAboveB) | (c & cAboveA & cAboveB);
    const bottom = (a & bAboveA & cAboveA) | (b & ~bAboveA & cAboveB) | (c & ~cAboveA & ~cAboveB);
    const middle = a ^ b ^ c ^ top ^ bottom;
    const orderSign = (bAboveA ^ cAboveA ^ cAboveB) | 1;

    // Dividing by a power of two is exact, so these are still the snapped positions, now in samples.
    const topX = points[top * 2] / SUBSAMPLES;
    const topY = points[top * 2 + 1] / SUBSAMPLES;
    const upperX = points[middle * 2] / SUBSAMPLES - topX;
    const upperY = points[middle * 2 + 1] / SUBSAMPLES - topY;
    const longX = points[bottom * 2] / SUBSAMPLES - topX;
    const longY = points[bottom * 2 + 1] / SUBSAMPLES - topY;
    const area = upperX * longY - longX * upperY;
    if (area === 0) return;

    const upperDepth = vertices.depths[middle] - vertices.depths[top];
    const longDepth = vertices.depths[bottom] - vertices.depths[top];
    const slopeX = (upperDepth * longY - longDepth * upperY) / area;
    const slopeY = (longDepth * upperX - upperDepth * longX) / area;
    // A back face gives way by as much as snapping can move it, so that the front wins where two coincide.
    const isBack = +(area * orderSign * this.backSign > 0);
    const setback = isBack * ((Math.abs(slopeX) + Math.abs(slopeY)) / 128 + 1e-6);
    const depthAtOrigin = vertices.depths[top] - setback - topX * slopeX - topY * slopeY;

    const middleRow = cells[middle] >> 16;
    const endRow = cells[bottom] >> 16;
    let won = 0;
    for (let row = cells[top] >> 16; row < endRow; row++) {
      // Each crossing is one division of exact numbers, so the first sample at or after it is exact too.
      const down = row - topY;
      const longCrossing = (topX * longY + down * longX) / longY;
      const shortCrossing =
        row < middleRow
          ? (topX * upperY + down * upperX) / upperY
          : ((topX + upperX) * (longY - upperY) + (down - upperY) * (longX - upperX)) / (longY - upperY);
      const one = Math.ceil(longCrossing) | 0;
      const other = Math.ceil(shortCrossing) | 0;
      const shortfall = (other - one) & ((other - one) >> 31);
      const left = Math.max(one + shortfall, 0);
      const right = Math.min(other - shortfall, width);

      const depthAtRowStart = depthAtOrigin + row * slopeY;
      for (let column = left, sample = row * width + left; column < right; column++, sample++) {
        const depth = Math.fround(depthAtRowStart + column * slopeX);
        if (depth > depths[sample]) {
          won = 1;
          if (layers) {
            layers.insert(sample, depth, id);
          } else {
            depths[sample] = depth;
            ids[sample] = id;
          }
        }
      }
    }
    if (!won) return;

    buffer.addId(this.drawIndex, triangle);
    buffer.slopes[id * 3] = slopeX;
    buffer.slopes[id * 3 + 1] = slopeY;
    buffer.slopes[id * 3 + 2] = (Math.abs(upperDepth) + Math.abs(longDepth) + Math.abs(upperDepth - longDepth)) / 2;
  }
}
