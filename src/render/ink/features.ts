// Silhouettes, creases and borders: the lines of the drawing style.
import { cachedSteps, inRuns, type Steps } from '../../base/steps.ts';
import { standInOf } from '../../detail/levels.ts';
import { nextCorner, triangleOfCorner } from '../../geometry/corners.ts';
import { triangleCross } from '../../geometry/face-normals.ts';
import { type FeatureEdges, featureEdges, OPEN, SMOOTH } from '../../geometry/feature-edges.ts';
import { type Mesh, NO_VALUE, type Range } from '../../geometry/mesh.ts';
import type { Rgb } from '../../image/color.ts';
import type { Matrix } from '../../math/matrix.ts';
import { vectorAt } from '../../math/vector.ts';
import type { Frame } from '../frame.ts';
import { Clipper } from '../raster/clip.ts';
import type { ProjectedVertices } from '../raster/vertices.ts';
import { eyeIn } from '../sides.ts';
import { FULL_STRENGTH, type Ink, packInk } from './ink.ts';
import { legible } from './legible.ts';
import type { LineStyle } from './lines.ts';
import { Pen } from './pen.ts';

const featuresOf = cachedSteps(featureEdges);

/** In radians: a face that turns no more to the eye or away is seen edge on, whatever rounding made of it. */
const EDGE_ON = 2e-4;
/** In pixels of depth: on an organic mesh, a bump that hides less has no silhouette. */
const LEAST_BUMP = 1.5;

const cross = new Float64Array(3);

/** Draws one instance at a time: `begin`, and then `draw` for the edges of each part. */
export class FeatureDrawer {
  /** For each triangle, 1 if the eye sees its front, −1 if its back, and 0 if its edge. */
  private sides = new Int8Array(0);
  private culls = false;
  private readonly ends = new Uint32Array(2);
  private readonly frame: Frame;
  private readonly pen: Pen;
  private readonly vertices: ProjectedVertices;
  private readonly clipper: Clipper;

  constructor(frame: Frame, ink: Ink, vertices: ProjectedVertices) {
    this.frame = frame;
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
    // The pieces of a level of detail meet at any angle.
    this.pen.isOrganic = edges.isOrganic || standInOf(mesh) !== undefined;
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
    const { sides, pen, culls } = this;
    const { vertexColors } = paint;
    const ownColor = fullInk(paint.color);
    for (let edge = start; edge < end; edge++) {
      const corner = corners[edge];
      const kind = kinds[edge];
      const one = sides[triangleOfCorner(corner)];
      const other = sides[across[edge]];
      // A smooth edge is a silhouette where the surface turns from the eye.
      if (kind < OPEN && one === (kind === SMOOTH ? other : -other)) continue;
      if (culls && one < 0 && other < 0) continue;
      const index = vertexColors ? (vertexColors.indices ?? mesh.triangles)[corner] : NO_VALUE;
      const color = vertexColors && index !== NO_VALUE ? vectorAt(vertexColors.values, index) : undefined;
      pen.color = color ? fullInk(legible(color, this.frame)) : ownColor;
      pen.skipsSeams = kind === OPEN;
      pen.leastGap = isOrganic && kind < OPEN ? LEAST_BUMP : 0;
      this.drawEdge(mesh, corner, toView);
    }
  }

  private drawEdge({ positions, triangles }: Mesh, corner: number, toView: Matrix): void {
    const { vertices, clipper, pen, ends } = this;
    ends[0] = triangles[corner];
    ends[1] = triangles[nextCorner(corner)];
    if ((vertices.cells[ends[0]] | vertices.cells[ends[1]]) >= 0) pen.line(vertices, ends[0], ends[1]);
    else if (clipper.clip(positions, ends, 0, 2, toView) === 2) pen.line(clipper.vertices, 0, 1);
  }
}

const fullInk = (color: Rgb): number => (FULL_STRENGTH << 24) | packInk(...color);
