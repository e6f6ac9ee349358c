import { cached } from '../../base/cached.ts';
import { RUN_LENGTH } from '../../base/steps.ts';
import { standInOf } from '../../detail/levels.ts';
import { type Mesh, NO_VALUE, type Range } from '../../geometry/mesh.ts';
import { vertexSpacing } from '../../geometry/spacing.ts';
import type { Rgb } from '../../image/color.ts';
import { sizeOf } from '../../math/bounds.ts';
import { largestScale, type Matrix, transformDirection } from '../../math/matrix.ts';
import { clamp } from '../../math/scalar.ts';
import { dot } from '../../math/vector.ts';
import { orientationOf, upDirection } from '../../scene/orientation.ts';
import { shiftOf } from '../camera/camera.ts';
import type { Frame } from '../frame.ts';
import type { ProjectedVertices } from '../raster/vertices.ts';
import { type MeshOnScale, placeOnScale } from '../shading/color-scale.ts';
import type { Dots } from './dots.ts';
import { HEIGHT_STEPS, heightColors } from './height-colors.ts';
import { FULL_STRENGTH, packInk, strengthOfAlpha } from './ink.ts';
import type { LineStyle } from './lines.ts';

/** The points of a level of detail lie in the cubes of a grid, and look up to this many sides apart. */
const LEVEL_SPACING = 1.1;

const measuredSpacing = cached(vertexSpacing);

/** `most` keeps a scan's thin background from widening the points of its subject. */
function spacingOf(mesh: Mesh, most: number): number {
  const standIn = standInOf(mesh);
  const own = Math.min(measuredSpacing(standIn?.original ?? mesh.rest ?? mesh), most);
  return Math.max(own, LEVEL_SPACING * (standIn?.error ?? 0));
}

/** A cloud's points are this many times their spacing across, which closes most gaps. */
const OVERLAP = 1.45;
const VERTEX_SHARE = 0.3;
/** In model radii: sparse points stay dots, and the vertices of a surface stay smaller still. */
const WIDEST_POINT = 0.06;
const WIDEST_VERTEX = 0.02;

/** In samples: the width of a mesh's own points, or of its vertices. It is the same in every band. */
export function pointWidth(frame: Frame, mesh: Mesh, toView: Matrix, areVertices: boolean): number {
  const { view, camera, wholeLens, sampleLens, samplesPerSide } = frame;
  const [perSpacing, widest] = areVertices ? [VERTEX_SHARE, WIDEST_VERTEX] : [OVERLAP, WIDEST_POINT];
  const { spacing = Infinity, radius } = camera.extent;
  const factor = largestScale(toView);
  const radii = view.plain ? 0 : Math.min(perSpacing * spacingOf(mesh, spacing / radius / factor) * factor, widest);
  const limit = samplesPerSide * Math.max(1, Math.min(wholeLens.height / 16, wholeLens.width));
  return Math.round(clamp(radii * -sampleLens.scaleY || 0, samplesPerSide, limit));
}

const inksOf = cached((colors: readonly Rgb[]) => Int32Array.from(colors, (color) => packInk(...color)));

/** Draws a mesh's own points, and the vertices of its triangles. */
export class PointDrawer {
  /** The width of the widest points so far, in samples. */
  widest = 0;
  private readonly frame: Frame;
  private readonly dots: Dots;
  private readonly vertices: ProjectedVertices;
  /** Gives the step of the height colors from a position: three factors and a constant. */
  private readonly toHeight = new Float64Array(4);

  constructor(frame: Frame, dots: Dots, vertices: ProjectedVertices) {
    this.frame = frame;
    this.dots = dots;
    this.vertices = vertices;
  }

  drawPoints(mesh: Mesh, range: Range, toView: Matrix, paint: LineStyle, isByHeight: boolean): void {
    if (range.start === range.end) return;
    // A surface's vertices are a cloud in its levels of detail.
    const areVertices = (standInOf(mesh)?.original.triangles.length ?? 0) > 0;
    this.setWidth(mesh, toView, areVertices);
    if (isByHeight) this.setHeightScale(toView);
    const { onScale } = paint;
    if (onScale) this.drawOnScale(mesh.points, range, false, onScale, paint);
    else this.drawDots(mesh, range, isByHeight ? undefined : paint);
  }

  /** At the dots' present width. */
  drawDots(mesh: Mesh, range: Range, paint: LineStyle | undefined): void {
    this.drawAll(mesh, mesh.points, range, paint?.vertexColors?.indices ? undefined : mesh.points, paint);
  }

  drawVertices(mesh: Mesh, { start, end }: Range, toView: Matrix, paint: LineStyle): void {
    if (start === end) return;
    this.setWidth(mesh, toView, true);
    const colorIndices = paint.vertexColors?.indices ?? mesh.triangles;
    const corners = { start: start * 3, end: end * 3 };
    const { onScale } = paint;
    if (onScale) this.drawOnScale(mesh.triangles, corners, true, onScale, paint);
    else this.drawAll(mesh, mesh.triangles, corners, colorIndices, paint);
  }

  private setWidth(mesh: Mesh, toView: Matrix, areVertices: boolean): void {
    const width = pointWidth(this.frame, mesh, toView, areVertices);
    this.dots.setWidth(width);
    this.widest = Math.max(this.widest, width);
  }

  private setHeightScale(m: Matrix): void {
    const { view, camera } = this.frame;
    const [x, y, z] = transformDirection(orientationOf(view), upDirection(view.up));
    const height = Math.abs(dot(sizeOf(camera.extent.bounds), upDirection(view.up))) / camera.extent.radius;
    const scale = height > 1e-6 ? HEIGHT_STEPS / height : 0;
    for (let k = 0; k < 4; k++) this.toHeight[k] = scale * (x * m[k] + y * m[k + 4] + z * m[k + 8]);
    this.toHeight[3] += HEIGHT_STEPS / 2 - scale * dot([x, y, z], shiftOf(view));
  }

  /** Without paint, points are colored by their height. */
  private drawAll(mesh: Mesh, indices: Uint32Array, range: Range, colorIndices?: Uint32Array, paint?: LineStyle): void {
    for (let start = range.start; start < range.end; start += RUN_LENGTH) {
      const end = Math.min(start + RUN_LENGTH, range.end);
      if (paint) this.drawPainted(indices, start, end, colorIndices, paint);
      else this.drawByHeight(mesh.positions, indices, start, end);
    }
  }

  private drawPainted(
    indices: Uint32Array,
    start: number,
    end: number,
    colorIndices: Uint32Array | undefined,
    paint: LineStyle,
  ): void {
    const values = colorIndices && paint.vertexColors?.values;
    const plain = packInk(paint.color[0], paint.color[1], paint.color[2]);
    const { alpha } = paint;
    for (let at = start; at < end; at++) {
      const strength = alpha ? strengthOfAlpha(alpha.values[indices[at]], alpha.material) : FULL_STRENGTH;
      const corner = strength === 0 ? -1 : this.dots.place(this.vertices, indices[at]);
      if (corner < 0) continue;
      const index = values ? colorIndices[at] : NO_VALUE;
      const color =
        values && index !== NO_VALUE ? packInk(values[index * 3], values[index * 3 + 1], values[index * 3 + 2]) : plain;
      this.dots.paint(corner, (strength << 24) | color);
    }
  }

  private drawOnScale(indices: Uint32Array, range: Range, areCorners: boolean, onScale: MeshOnScale, paint: LineStyle) {
    const { scale, numberAt } = onScale;
    const inks = inksOf(scale.colors);
    const missing = packInk(...(scale.missing ?? paint.color));
    const { alpha } = paint;
    for (let at = range.start; at < range.end; at++) {
      const strength = alpha ? strengthOfAlpha(alpha.values[indices[at]], alpha.material) : FULL_STRENGTH;
      const corner = strength === 0 ? -1 : this.dots.place(this.vertices, indices[at]);
      if (corner < 0) continue;
      const place = placeOnScale(scale, numberAt(indices[at], areCorners ? at : undefined));
      this.dots.paint(corner, (strength << 24) | (place < 0 ? missing : inks[place]));
    }
  }

  private drawByHeight(positions: Float32Array, indices: Uint32Array, start: number, end: number): void {
    const { toHeight } = this;
    const inks = inksOf(heightColors());
    for (let at = start; at < end; at++) {
      const corner = this.dots.place(this.vertices, indices[at]);
      if (corner < 0) continue;
      const from = indices[at] * 3;
      const step =
        toHeight[0] * positions[from] +
        toHeight[1] * positions[from + 1] +
        toHeight[2] * positions[from + 2] +
        toHeight[3];
      this.dots.paint(corner, (FULL_STRENGTH << 24) | inks[clamp(step, 0, HEIGHT_STEPS - 1) | 0]);
    }
  }
}
