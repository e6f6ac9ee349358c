import { RUN_LENGTH } from '../../base/steps.ts';
import { standInOf } from '../../detail/levels.ts';
import { nextCorner } from '../../geometry/corners.ts';
import type { Edges } from '../../geometry/edges.ts';
import { type Mesh, NO_VALUE, type Range } from '../../geometry/mesh.ts';
import type { Rgb } from '../../image/color.ts';
import type { Matrix } from '../../math/matrix.ts';
import { smoothstep } from '../../math/scalar.ts';
import type { Material } from '../../scene/material.ts';
import type { Frame } from '../frame.ts';
import { Clipper } from '../raster/clip.ts';
import { type ProjectedVertices, SUBSAMPLES } from '../raster/vertices.ts';
import type { MeshOnScale } from '../shading/color-scale.ts';
import { bordersFront, eyeIn } from '../sides.ts';
import { FULL_STRENGTH } from './ink.ts';
import type { LineRasterizer } from './line-rasterizer.ts';

/** Edges that are this few pixels apart would run together, and are left out. From the second on they show in full. */
export const FADED_SPACING = 1.2;
const CLEAR_SPACING = 6;

/** What lines are drawn with. */
export interface LineStyle {
  readonly color: Rgb;
  readonly vertexColors: Mesh['bodyColors'];
  /** Outranks both. */
  readonly onScale?: MeshOnScale;
  /** Multiplies any of them. */
  readonly shade: number;
  /** Set if the mesh's own lines and points have vertex alpha: its values, and the material that they belong to. */
  readonly alpha: { readonly values: Float32Array; readonly material: Material } | undefined;
}

/** Draws a mesh's own lines, and the edges of its polygons. */
export class LineDrawer {
  /** A level of detail has the creases and outlines of its mesh, but its other edges are its own. */
  private isStandIn = false;
  private isPiece = false;
  /** Set if the edges between culled faces are left out. */
  private rings?: Uint32Array = undefined;
  /** As `eyeIn` gives it. */
  private readonly eye = new Float64Array(4);
  private readonly frame: Frame;
  private readonly pen: LineRasterizer;
  private readonly vertices: ProjectedVertices;
  private readonly clipper: Clipper;

  constructor(frame: Frame, pen: LineRasterizer, vertices: ProjectedVertices) {
    this.frame = frame;
    this.pen = pen;
    this.vertices = vertices;
    this.clipper = new Clipper(frame.sampleLens);
  }

  drawLines(mesh: Mesh, { start: first, end }: Range, toView: Matrix, paint: LineStyle): void {
    for (let start = first; start < end; start += RUN_LENGTH) {
      this.drawLineRun(mesh, { start, end: Math.min(start + RUN_LENGTH, end) }, toView, paint);
    }
  }

  private drawLineRun(mesh: Mesh, { start, end }: Range, toView: Matrix, paint: LineStyle): void {
    const isColored = paint.vertexColors?.indices === undefined;
    this.pen.strength = FULL_STRENGTH;
    this.pen.alphaMaterial = paint.alpha?.material;
    this.setScale(paint);
    for (let at = start * 2; at < end * 2; at += 2) {
      if (this.isInOneCell(mesh.lines, at)) continue;
      this.setEndColor(0, paint, isColored ? mesh.lines[at] : NO_VALUE);
      this.setEndColor(3, paint, isColored ? mesh.lines[at + 1] : NO_VALUE);
      for (let k = 0; paint.alpha && k < 2; k++) this.pen.alphas[k] = paint.alpha.values[mesh.lines[at + k]];
      for (let k = 0; paint.onScale && k < 2; k++) this.pen.numbers[k] = paint.onScale.numberAt(mesh.lines[at + k]);
      this.draw(mesh, mesh.lines, at, toView);
    }
  }

  drawEdges(mesh: Mesh, edges: Edges, range: Range, toView: Matrix, paint: LineStyle, rings?: Uint32Array): void {
    const { start: first, end } = range;
    this.rings = rings;
    this.pen.alphaMaterial = undefined;
    this.setScale(paint);
    this.isPiece = standInOf(mesh)?.creases !== undefined;
    this.isStandIn = standInOf(mesh)?.isExact === false;
    this.eye.set(eyeIn(toView, this.frame.sampleLens.perspective));
    for (let start = first; start < end; start += RUN_LENGTH) {
      this.drawEdgeRun(mesh, edges, { start, end: Math.min(start + RUN_LENGTH, end) }, toView, paint);
    }
  }

  private drawEdgeRun(mesh: Mesh, edges: Edges, { start, end }: Range, toView: Matrix, paint: LineStyle): void {
    const { ends, corners, isDiagonal } = edges;
    const { rings, eye } = this;
    const colorIndices = paint.vertexColors?.indices ?? mesh.triangles;
    for (let edge = start; edge < end; edge++) {
      if (this.isInOneCell(ends, edge * 2)) continue;
      this.pen.strength = this.frame.view.plain
        ? FULL_STRENGTH * (1 - isDiagonal[edge])
        : this.strengthOf(mesh, edges, edge);
      if (this.pen.strength === 0 || (rings && !bordersFront(mesh, rings, corners[edge], eye))) continue;
      this.setEndColor(0, paint, colorIndices[corners[edge]]);
      this.setEndColor(3, paint, colorIndices[nextCorner(corners[edge])]);
      for (let k = 0; paint.onScale && k < 2; k++)
        this.pen.numbers[k] = paint.onScale.numberAt(ends[edge * 2 + k], k ? nextCorner(corners[edge]) : corners[edge]);
      this.draw(mesh, ends, edge * 2, toView);
    }
  }

  private setScale({ onScale, shade }: LineStyle): void {
    this.pen.onScale = onScale && { scale: onScale.scale, shade, perspective: this.frame.sampleLens.perspective };
  }

  /** Such ends have no sample between them. */
  private isInOneCell(ends: Uint32Array, at: number): boolean {
    const { cells } = this.vertices;
    return cells[ends[at]] === cells[ends[at + 1]] && cells[ends[at]] >= 0;
  }

  /** Creases and outlines carry the shape, and always show. Other edges fade as they crowd together. */
  private strengthOf({ positions }: Mesh, { ends, wings, isDiagonal }: Edges, edge: number): number {
    const { points, cells } = this.vertices;
    const a = ends[edge * 2];
    const b = ends[edge * 2 + 1];
    const one = wings[edge * 2];
    const other = wings[edge * 2 + 1];
    if (other === NO_VALUE) return FULL_STRENGTH;
    const isOutlineOnly = this.isStandIn || isDiagonal[edge] === 1;
    if ((cells[a] | cells[b] | cells[one] | cells[other]) < 0) return isOutlineOnly ? 0 : FULL_STRENGTH;

    const pixel = SUBSAMPLES * this.frame.samplesPerSide;
    const x = (points[b * 2] - points[a * 2]) / pixel;
    const y = (points[b * 2 + 1] - points[a * 2 + 1]) / pixel;
    const oneX = points[one * 2] - points[a * 2];
    const oneY = points[one * 2 + 1] - points[a * 2 + 1];
    const otherX = points[other * 2] - points[a * 2];
    const otherY = points[other * 2 + 1] - points[a * 2 + 1];
    // The triangle across a cut is taken to be like this one.
    const mirror = other === one && this.isPiece ? -1 : 1;
    const oneArea = x * oneY - y * oneX;
    const otherArea = mirror * (x * otherY - y * otherX);
    // At an outline the surface folds back, and both triangles lie on one side of the edge. Snapping can flip a sliver,
    // whose side is then found in space.
    const wingSpan = Math.abs(oneX) + Math.abs(oneY) + Math.abs(otherX) + Math.abs(otherY);
    const doubt = Math.abs(x) + Math.abs(y) + wingSpan / pixel;
    const fold =
      Math.abs(oneArea) > doubt && Math.abs(otherArea) > doubt
        ? oneArea * otherArea
        : mirror * this.sideOf(positions, a * 3, b * 3, one * 3) * this.sideOf(positions, a * 3, b * 3, other * 3);
    if (fold >= 0) return FULL_STRENGTH;
    if (isOutlineOnly) return 0;
    const spacing = Math.abs(oneArea - otherArea) / (2 * pixel * Math.sqrt(x * x + y * y));
    // Dots cannot fade, and a half-faded line would break up.
    if (this.frame.sharesColors) return spacing > (FADED_SPACING + CLEAR_SPACING) / 2 ? FULL_STRENGTH : 0;
    return (FULL_STRENGTH * smoothstep(FADED_SPACING, CLEAR_SPACING, spacing) + 0.5) | 0;
  }

  /** −1, 0 or 1, by the side of the edge from a to b on which the eye sees c. They are places in `p`. */
  private sideOf(p: Float32Array, a: number, b: number, c: number): number {
    const { eye } = this;
    // biome-ignore format: from a to b, to c and to the eye
    const ux = p[b] - p[a], uy = p[b + 1] - p[a + 1], uz = p[b + 2] - p[a + 2],
      vx = p[c] - p[a], vy = p[c + 1] - p[a + 1], vz = p[c + 2] - p[a + 2],
      ex = eye[0] - eye[3] * p[a], ey = eye[1] - eye[3] * p[a + 1], ez = eye[2] - eye[3] * p[a + 2];
    const volume = ex * (uy * vz - uz * vy) + ey * (uz * vx - ux * vz) + ez * (ux * vy - uy * vx);
    return +(volume > 0) - +(volume < 0);
  }

  /** `at` is 0 for the line's start, and 3 for its end. */
  private setEndColor(at: number, { color, vertexColors, shade }: LineStyle, index: number): void {
    const values = index === NO_VALUE ? undefined : vertexColors?.values;
    for (let k = 0; k < 3; k++) this.pen.colors[at + k] = shade * (values ? values[index * 3 + k] : color[k]);
  }

  private draw(mesh: Mesh, ends: Uint32Array, at: number, toView: Matrix): void {
    const { vertices, clipper, pen } = this;
    if ((vertices.cells[ends[at]] | vertices.cells[ends[at + 1]]) >= 0) {
      pen.line(vertices, ends[at], ends[at + 1]);
    } else if (clipper.clip(mesh.positions, ends, at, 2, toView) === 2) {
      for (let k = 0; k < 3; k++) trimEnds(pen.colors, k, k + 3, clipper);
      trimEnds(pen.alphas, 0, 1, clipper);
      trimEnds(pen.numbers, 0, 1, clipper);
      pen.line(clipper.vertices, 0, 1);
    }
  }
}

/** Replaces the values at a line's start and end by those at the ends of what clipping left. */
function trimEnds(values: Float64Array, start: number, end: number, { along }: Clipper): void {
  const change = values[end] - values[start];
  values[end] = values[start] + change * along[1];
  values[start] += change * along[0];
}
