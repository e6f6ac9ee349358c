import { cachedSteps, STEP_LENGTH, type Steps } from '../../base/steps.ts';
import { standInOf } from '../../detail/levels.ts';
import { polygonEdges } from '../../geometry/edges.ts';
import type { Mesh, Range } from '../../geometry/mesh.ts';
import type { Rgb } from '../../image/color.ts';
import { type Matrix, multiply, translation } from '../../math/matrix.ts';
import { hasDefaultColor, type Material } from '../../scene/material.ts';
import { PAINT_MATERIAL_NAME } from '../../scene/parts.ts';
import type { DrawList } from '../draws.ts';
import type { Frame } from '../frame.ts';
import type { Annotation } from '../options.ts';
import type { ProjectedVertices } from '../raster/vertices.ts';
import { wholeScaleOf } from '../shading/color-scale.ts';
import { edgeRingsOf } from '../sides.ts';
import type { Style } from '../styles.ts';
import { FeatureDrawer } from './features.ts';
import { SMALLEST_CLOUD } from './height-colors.ts';
import { FULL_STRENGTH, type Ink } from './ink.ts';
import { legible } from './legible.ts';
import { LineRasterizer } from './line-rasterizer.ts';
import { LineDrawer, type LineStyle } from './lines.ts';
import { isCoarse, penWidth } from './pen.ts';
import { PointDrawer } from './points.ts';

const edgesOf = cachedSteps((mesh: Mesh) => polygonEdges(mesh, standInOf(mesh)?.creases));

/** Over shaded faces, edges are their face's color darkened to this. */
const EDGE_SHADE = 0.04;

const askedColor = (mesh: Mesh, material: Material, { view }: Frame): Rgb | undefined =>
  mesh.isProp || material.name === PAINT_MATERIAL_NAME ? undefined : view.bodyColor;

const lineColor = (mesh: Mesh, material: Material, frame: Frame): Rgb =>
  askedColor(mesh, material, frame) ?? (frame.view.plain ? material.bodyColor : legible(material.bodyColor, frame));

/** Draws a mesh's own lines and points, and the edges or vertices of its triangles if the style shows them. */
export class Marker {
  /** Whether there were points enough to be shaded as a surface. */
  hasCloud = false;
  readonly points: PointDrawer;
  private sincePause = 0;
  private readonly pen: LineRasterizer;
  private readonly lines: LineDrawer;
  private readonly features: FeatureDrawer | undefined;
  /** In samples: how far a line can reach past its vertices. */
  private readonly lineReach: number;
  private readonly frame: Frame;
  private readonly style: Style;
  private readonly ink: Ink;
  private readonly vertices: ProjectedVertices;

  constructor(frame: Frame, style: Style, ink: Ink, vertices: ProjectedVertices) {
    const pen = new LineRasterizer(ink);
    this.pen = pen;
    this.points = new PointDrawer(frame, ink.dots, vertices);
    this.lines = new LineDrawer(frame, pen, vertices);
    this.features = style.marks === 'features' ? new FeatureDrawer(frame, ink, vertices) : undefined;
    this.lineReach = frame.samplesPerSide * (this.features ? Math.ceil(penWidth(frame)) : 1);
    this.frame = frame;
    this.style = style;
    this.ink = ink;
    this.vertices = vertices;
  }

  *draw(mesh: Mesh, materials: readonly Material[], toView: Matrix, culls: boolean): Steps {
    const { frame, style, points, lines, features, vertices } = this;
    const { plain } = frame.view;
    const original = standInOf(mesh)?.original ?? mesh;
    const isCloud = !plain && original.points.length >= SMALLEST_CLOUD;
    this.hasCloud ||= isCloud || (!plain && style.marks === 'vertices');
    const edges = style.marks === 'edges' && mesh.triangles.length > 0 ? yield* edgesOf(mesh.rest ?? mesh) : undefined;
    const rings = edges && culls && mesh.isSingleSided ? yield* edgeRingsOf(mesh.rest ?? mesh) : undefined;
    const featureEdges = features && mesh.triangles.length > 0 ? yield* features.begin(mesh, toView, culls) : undefined;
    yield* vertices.projectInSteps(mesh.positions, toView, frame.sampleLens);

    for (const [index, part] of mesh.parts.entries()) {
      const material = materials[part.material];
      const bodyColor = askedColor(mesh, material, frame);
      const paint: LineStyle = {
        color: lineColor(mesh, material, frame),
        vertexColors: bodyColor ? undefined : mesh.bodyColors,
        onScale: wholeScaleOf(frame, mesh, toView),
        shade: 1,
        alpha: mesh.alphas && !mesh.alphas.indices ? { values: mesh.alphas.values, material } : undefined,
      };
      const isUnpainted = !bodyColor && !mesh.bodyColors && !paint.alpha && hasDefaultColor(material);
      const isByHeight = isCloud && isUnpainted && frame.view.hasHeightColors !== false;
      this.pen.width = frame.samplesPerSide;
      if (edges && part.triangles.start < part.triangles.end) {
        const edgePaint = style.isLit ? { ...paint, shade: EDGE_SHADE } : paint;
        const range = { start: edges.partStarts[index], end: edges.partStarts[index + 1] };
        yield* this.inSteps(range, (run) => lines.drawEdges(mesh, edges, run, toView, edgePaint, rings));
      }
      if (features && featureEdges) {
        const range = { start: featureEdges.partStarts[index], end: featureEdges.partStarts[index + 1] };
        yield* this.inSteps(range, (run) => features.draw(mesh, featureEdges, run, toView, paint));
      }
      this.ink.setBlending(paint.alpha !== undefined);
      yield* this.inSteps(part.lines, (run) => lines.drawLines(mesh, run, toView, paint));
      if (style.marks === 'vertices') {
        yield* this.inSteps(part.triangles, (run) => points.drawVertices(mesh, run, toView, paint));
      }
      yield* this.inSteps(part.points, (run) => points.drawPoints(mesh, run, toView, paint, isByHeight));
      this.ink.setBlending(false);
    }
  }

  /** Call once all meshes are drawn. */
  *drawJunctions(drawList: DrawList): Steps {
    const { features, frame, ink } = this;
    if (features)
      yield* features.drawJunctions(drawList, ink.surfaces, ({ mesh, material }) => lineColor(mesh, material, frame));
  }

  private *inSteps({ start, end }: Range, draw: (run: Range) => void): Steps {
    const { points, vertices, ink } = this;
    for (let first = start; first < end; first += STEP_LENGTH) {
      const last = Math.min(first + STEP_LENGTH, end);
      draw({ start: first, end: last });
      ink.drawn.include(vertices.region.widened(Math.max(points.widest, this.lineReach), ink.width, ink.height));
      this.sincePause += last - first;
      if (this.sincePause < STEP_LENGTH) continue;
      this.sincePause = 0;
      yield;
    }
  }

  annotate({ mesh, color, width, showThrough }: Annotation): void {
    const { frame, pen, vertices, ink } = this;
    const toView = multiply(frame.camera.toView, translation(mesh.origin));
    const paint = { color, vertexColors: mesh.bodyColors, shade: 1, alpha: undefined };
    pen.width = Math.max(1, Math.round(width * frame.samplesPerSide));
    ink.hiddenStrength = Math.round(showThrough * FULL_STRENGTH);
    vertices.project(mesh.positions, mesh.positions.length / 3, toView, frame.sampleLens);
    if (this.features && mesh.isProp && showThrough === 0 && isCoarse(frame))
      this.features.drawLines(mesh, toView, color);
    else this.lines.drawLines(mesh, { start: 0, end: mesh.lines.length / 2 }, toView, paint);
    ink.dots.setWidth(pen.width);
    this.points.drawDots(mesh, { start: 0, end: mesh.points.length }, paint);
    ink.dots.flush();
    ink.drawn.include(vertices.region.widened(pen.width, ink.width, ink.height));
  }
}
