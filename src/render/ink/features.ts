// Silhouettes, creases and borders: the lines of the drawing style.
import { cachedSteps, inRuns, type Steps } from '../../base/steps.ts';
import { standInOf } from '../../detail/levels.ts';
import { nextCorner, triangleOfCorner } from '../../geometry/corners.ts';
import { triangleCross } from '../../geometry/face-normals.ts';
import { type FeatureEdges, featureEdges, OPEN, OPEN_CURVED, SMOOTH } from '../../geometry/feature-edges.ts';
import { type Mesh, NO_VALUE, type Range } from '../../geometry/mesh.ts';
import type { Rgb } from '../../image/color.ts';
import type { Matrix } from '../../math/matrix.ts';
import { mix, toRadians } from '../../math/scalar.ts';
import { vectorAt } from '../../math/vector.ts';
import type { Draw, DrawList } from '../draws.ts';
import type { Frame } from '../frame.ts';
import { Clipper } from '../raster/clip.ts';
import type { ProjectedVertices } from '../raster/vertices.ts';
import { NO_TRIANGLE, type VisibilityBuffer } from '../raster/visibility.ts';
import { eyeIn } from '../sides.ts';
import { FULL_STRENGTH, type Ink, packInk } from './ink.ts';
import { legible } from './legible.ts';
import type { LineStyle } from './lines.ts';
import { isTiny, Pen } from './pen.ts';

const featuresOf = cachedSteps(featureEdges);

/** In radians: a face that turns no more to the eye or away is seen edge on, whatever rounding made of it. */
const EDGE_ON = 2e-4;
/** In pixels of depth: on an organic mesh, a bump that hides less has no silhouette. */
const LEAST_BUMP = 1.5;

/** Two parts meet in a line from the first angle on. Within one part, a smaller one than the second may be a curve's. */
const JUNCTION_COSINE = Math.cos(toRadians(35));
const OWN_JUNCTION_COSINE = Math.cos(toRadians(60));
/** Two faces that meet at an open edge at a smaller angle than these are one surface. */
const SEAM_COSINE = Math.cos(toRadians(12));
const CURVED_SEAM_COSINE = Math.cos(toRadians(46));
/** In pixels of depth: what lets an outline cover the creases beside it. */
const LIFT = 3;
/** In pixels of depth: a line that hides this much is an outline. */
const LEAST_OUTLINE = 3;
const FAINT_SHARE = 0.28;
const ROWS_IN_A_STEP = 64;

const cross = new Float64Array(3);

/** Draws one instance at a time: `begin`, and then `draw` for the edges of each part. */
export class FeatureDrawer {
  /** For each triangle, 1 if the eye sees its front, −1 if its back, and 0 if its edge. */
  private sides = new Int8Array(0);
  private culls = false;
  /** The pieces of a level of detail are as rough as an organic mesh. */
  private isRough = false;
  /** The meshes so far that are not organic. The wrinkles of the others would pass for junctions. */
  private readonly designed = new Set<Mesh>();
  private readonly ends = new Uint32Array(2);
  /** In a tiny picture with a color for each pixel, all lines are faint but the outlines, so that those stand out. */
  private readonly hasTones: boolean;
  private readonly frame: Frame;
  private readonly pen: Pen;
  private readonly vertices: ProjectedVertices;
  private readonly clipper: Clipper;

  constructor(frame: Frame, ink: Ink, vertices: ProjectedVertices) {
    this.frame = frame;
    this.hasTones = isTiny(frame) && !frame.sharesColors;
    this.pen = new Pen(frame, ink);
    this.vertices = vertices;
    this.clipper = new Clipper(frame.sampleLens);
  }

  *begin(mesh: Mesh, toView: Matrix, culls: boolean): Steps<FeatureEdges> {
    const edges = yield* featuresOf(mesh.rest ?? mesh);
    const eye = eyeIn(toView, this.frame.sampleLens.perspective);
    const count = mesh.triangles.length / 3;
    if (this.sides.length < count) this.sides = new Int8Array(count);
    this.culls = culls && mesh.isSingleSided === true;
    this.isRough = edges.isOrganic || standInOf(mesh) !== undefined;
    if (!this.isRough) this.designed.add(mesh);
    yield* inRuns(count, (start, end) => this.findSides(mesh, eye, start, end));
    return edges;
  }

  private findSides(mesh: Mesh, eye: Float64Array, start: number, end: number): void {
    const { positions, triangles } = mesh;
    for (let triangle = start; triangle < end; triangle++) {
      const at = triangles[triangle * 3] * 3;
      const x = eye[0] - eye[3] * positions[at];
      const y = eye[1] - eye[3] * positions[at + 1];
      const z = eye[2] - eye[3] * positions[at + 2];
      triangleCross(mesh, triangle, cross);
      const facing = cross[0] * x + cross[1] * y + cross[2] * z;
      const most = (cross[0] * cross[0] + cross[1] * cross[1] + cross[2] * cross[2]) * (x * x + y * y + z * z);
      this.sides[triangle] = facing * facing > EDGE_ON * EDGE_ON * most ? +(facing > 0) * 2 - 1 : 0;
    }
  }

  draw(mesh: Mesh, edges: FeatureEdges, { start, end }: Range, toView: Matrix, paint: LineStyle): void {
    const { corners, across, kinds, isOrganic } = edges;
    const { sides, pen, culls, ends, hasTones } = this;
    for (let edge = start; edge < end; edge++) {
      const corner = corners[edge];
      const kind = kinds[edge];
      const one = sides[triangleOfCorner(corner)];
      const other = sides[across[edge]];
      // A smooth edge is a silhouette where the surface turns from the eye.
      if (kind < OPEN && one === (kind === SMOOTH ? other : -other)) continue;
      if (culls && one < 0 && other < 0) continue;
      const isOpen = kind === OPEN || kind === OPEN_CURVED;
      const color = this.colorAt(mesh, corner, paint);
      ends[0] = mesh.triangles[corner];
      ends[1] = mesh.triangles[nextCorner(corner)];
      pen.color = this.inkOf(color, hasTones);
      pen.seamCosine = !isOpen ? 1 : kind === OPEN && !this.isRough ? SEAM_COSINE : CURVED_SEAM_COSINE;
      pen.leastGap = isOrganic && kind < OPEN ? LEAST_BUMP : 0;
      // A cap's border lies on that of the faces that were cut, and must win all along.
      pen.lift = mesh.isProp ? LIFT : 0;
      this.drawLine(mesh, ends, 0, toView);
      if (!hasTones) continue;
      pen.color = this.inkOf(color, false);
      pen.leastGap = LEAST_OUTLINE;
      pen.lift += LIFT;
      this.drawLine(mesh, ends, 0, toView);
    }
  }

  private colorAt({ triangles }: Mesh, corner: number, { color, vertexColors }: LineStyle): Rgb {
    if (!vertexColors) return color;
    const index = (vertexColors.indices ?? triangles)[corner];
    return index === NO_VALUE ? color : legible(vectorAt(vertexColors.values, index), this.frame);
  }

  /** Draws a mesh's own lines with the same pen. */
  drawLines(mesh: Mesh, toView: Matrix, color: Rgb): void {
    this.pen.color = this.inkOf(color, this.hasTones);
    for (let at = 0; at < mesh.lines.length; at += 2) this.drawLine(mesh, mesh.lines, at, toView);
  }

  private inkOf(color: Rgb, isFaint: boolean): number {
    if (!isFaint) return (FULL_STRENGTH << 24) | packInk(color[0], color[1], color[2]);
    // Faint ink is opaque too, as a terminal of unknown color shows a pixel whole or not at all.
    const paper = this.frame.backdrop === 'light' ? 0.5 : 0;
    return this.inkOf(vectorAt(color.map((value) => mix(paper, value, FAINT_SHARE))), false);
  }

  /**
   * Bodies that pass through each other share no edge, so the line where they meet is found in the picture. `colorOf`
   * gives the color of a draw's lines.
   */
  *drawJunctions(
    { draws, count }: DrawList,
    { ids, sources, drawn, width }: VisibilityBuffer,
    colorOf: (draw: Draw) => Rgb,
  ): Steps {
    const { pen, designed } = this;
    const inks = draws.slice(0, count).map((draw) => this.inkOf(colorOf(draw), this.hasTones));
    const isDesigned = draws.slice(0, count).map(({ mesh }) => designed.has(mesh));
    pen.lift = 0;
    function join(column: number, row: number, right: number, down: number): void {
      const [id, next] = [ids[row * width + column], ids[(row + down) * width + column + right]];
      const [one, other] = [sources[id * 2], sources[next * 2]];
      if (next === NO_TRIANGLE || !(isDesigned[one] || isDesigned[other])) return;
      pen.color = inks[Math.max(one, other)];
      pen.junction(column, row, right, down, one === other ? OWN_JUNCTION_COSINE : JUNCTION_COSINE);
    }
    function scan(row: number): void {
      const hasBelow = row + 1 < drawn.bottom;
      for (let column = drawn.left, at = row * width + column; column < drawn.right; column++, at++) {
        if (ids[at] === NO_TRIANGLE) continue;
        if (column + 1 < drawn.right && ids[at + 1] !== ids[at]) join(column, row, 1, 0);
        if (hasBelow && ids[at + width] !== ids[at]) join(column, row, 0, 1);
      }
    }
    for (let row = drawn.top; row < drawn.bottom && designed.size > 0; row++) {
      scan(row);
      if (row % ROWS_IN_A_STEP === 0) yield;
    }
  }

  private drawLine({ positions }: Mesh, ends: Uint32Array, at: number, toView: Matrix): void {
    const { vertices, clipper, pen } = this;
    if ((vertices.cells[ends[at]] | vertices.cells[ends[at + 1]]) >= 0) pen.line(vertices, ends[at], ends[at + 1]);
    else if (clipper.clip(positions, ends, at, 2, toView) === 2) pen.line(clipper.vertices, 0, 1);
  }
}
