import { nextCorner } from '../../geometry/corners.ts';
import { polygonEdges } from '../../geometry/edges.ts';
import { type Mesh, NO_VALUE, type Part } from '../../geometry/mesh.ts';
import type { Rgb } from '../../image/color.ts';
import { identity, type Matrix } from '../../math/matrix.ts';
import type { Material } from '../../scene/material.ts';
import { cached } from '../cache.ts';
import type { Frame } from '../frame.ts';
import { Clipper } from '../raster/clip.ts';
import { Region } from '../raster/region.ts';
import type { ProjectedVertices } from '../raster/vertices.ts';
import type { Style } from '../styles.ts';
import { FULL_STRENGTH, type Ink } from './ink.ts';
import { Pen } from './pen.ts';

const edgesOf = cached(polygonEdges);

/** Over shaded faces, edges are their face's color darkened to this. */
const EDGE_SHADE = 0.04;

/** Draws a mesh's own lines and points, and the edges or vertices of its triangles if the style shows them. */
export class Marker {
  private readonly frame: Frame;
  private readonly style: Style;
  private readonly ink: Ink;
  private readonly pen: Pen;
  private readonly clipper: Clipper;
  private readonly vertices: ProjectedVertices;
  private toView = identity();
  private color: Rgb = [0, 0, 0];
  private vertexColors: Mesh['bodyColors'] = undefined;
  private shade = 1;

  constructor(frame: Frame, style: Style, ink: Ink, vertices: ProjectedVertices) {
    this.frame = frame;
    this.style = style;
    this.ink = ink;
    this.pen = new Pen(ink);
    this.clipper = new Clipper(frame.sampleLens);
    this.vertices = vertices;
  }

  /** The vertices must be the mesh's, projected with `toView`. */
  draw(mesh: Mesh, materials: readonly Material[], toView: Matrix): void {
    const { frame, style, pen, ink } = this;
    this.toView = toView;
    pen.width = frame.samplesPerSide;
    mesh.parts.forEach((part, index) => {
      this.color = frame.view.bodyColor ?? materials[part.material].bodyColor;
      this.vertexColors = frame.view.bodyColor ? undefined : mesh.bodyColors;
      this.shade = typeof style.faces === 'function' ? EDGE_SHADE : 1;
      pen.strength = FULL_STRENGTH;
      if (style.marks === 'edges') this.drawEdges(mesh, index);
      if (style.marks === 'vertices') this.drawVertices(mesh, part);
      this.shade = 1;
      pen.strength = FULL_STRENGTH;
      this.drawLines(mesh, part);
      this.drawPoints(mesh, part);
    });
    const { left, top, right, bottom } = this.vertices.region;
    const margin = pen.width;
    ink.drawn.include(
      new Region().set(
        Math.max(left - margin, 0),
        Math.max(top - margin, 0),
        Math.min(right + margin, ink.width),
        Math.min(bottom + margin, ink.height),
      ),
    );
  }

  private drawEdges(mesh: Mesh, partIndex: number): void {
    const { ends, corners, partStarts } = edgesOf(mesh.rest ?? mesh);
    const colorIndices = this.vertexColors?.indices ?? mesh.triangles;
    for (let edge = partStarts[partIndex]; edge < partStarts[partIndex + 1]; edge++) {
      this.dip(0, colorIndices[corners[edge]]);
      this.dip(3, colorIndices[nextCorner(corners[edge])]);
      this.line(mesh, ends, edge * 2);
    }
  }

  private drawVertices(mesh: Mesh, { triangles }: Part): void {
    const colorIndices = this.vertexColors?.indices ?? mesh.triangles;
    for (let corner = triangles.start * 3; corner < triangles.end * 3; corner++) {
      this.dip(0, colorIndices[corner]);
      this.point(mesh.triangles[corner]);
    }
  }

  private drawLines(mesh: Mesh, { lines }: Part): void {
    const hasColors = !this.vertexColors?.indices;
    for (let at = lines.start * 2; at < lines.end * 2; at += 2) {
      this.dip(0, hasColors ? mesh.lines[at] : NO_VALUE);
      this.dip(3, hasColors ? mesh.lines[at + 1] : NO_VALUE);
      this.line(mesh, mesh.lines, at);
    }
  }

  private drawPoints(mesh: Mesh, { points }: Part): void {
    const hasColors = !this.vertexColors?.indices;
    for (let at = points.start; at < points.end; at++) {
      this.dip(0, hasColors ? mesh.points[at] : NO_VALUE);
      this.point(mesh.points[at]);
    }
  }

  /** Loads one of the pen's two colors. */
  private dip(at: number, colorIndex: number): void {
    const values = colorIndex === NO_VALUE ? undefined : this.vertexColors?.values;
    for (let k = 0; k < 3; k++)
      this.pen.colors[at + k] = this.shade * (values ? values[colorIndex * 3 + k] : this.color[k]);
  }

  private point(vertex: number): void {
    if (this.vertices.cells[vertex] >= 0) this.pen.point(this.vertices, vertex);
  }

  private line(mesh: Mesh, ends: Uint32Array, at: number): void {
    const { vertices, clipper, pen } = this;
    if ((vertices.cells[ends[at]] | vertices.cells[ends[at + 1]]) >= 0) {
      pen.line(vertices, ends[at], ends[at + 1]);
    } else if (clipper.clip(mesh.positions, ends, at, 2, this.toView) === 2) {
      for (let k = 0; k < 3; k++) {
        const change = pen.colors[k + 3] - pen.colors[k];
        pen.colors[k + 3] = pen.colors[k] + change * clipper.along[1];
        pen.colors[k] += change * clipper.along[0];
      }
      pen.line(clipper.vertices, 0, 1);
    }
  }
}
