// Which triangle lies across each edge, for meshes as they really come: unwelded, doubled, flipped and with slivers.
import { inRuns, type Steps } from '../base/steps.ts';
import { edgeRingSteps, nextCorner, triangleOfCorner } from './corners.ts';
import { CREASE_COSINE, cosineBetween, faceNormalSteps } from './face-normals.ts';
import type { Mesh } from './mesh.ts';

/** In place of a twin: no face lies across the edge, or several do that branch. */
export const NO_TWIN = -1;
export const BRANCHING = -2;

/** A triangle lower than this share of the mesh's size has a normal that rounding decides, if it is also slender. */
const SLIVER_HEIGHT = 2e-5;
const SLIVER_SHAPE = 0.02;
const MOST_FACES_AT_EDGE = 16;

export class Neighbors {
  readonly mesh: Mesh;
  readonly sameVertex: Uint32Array;
  readonly rings: Uint32Array;
  /** For each edge, the one across it along which the surface goes on. Slivers count as absent. */
  readonly twins: Int32Array;
  private readonly faces: Float32Array;
  private readonly slivers: Uint8Array;

  private constructor(mesh: Mesh, sameVertex: Uint32Array, rings: Uint32Array, faces: Float32Array) {
    this.mesh = mesh;
    this.sameVertex = sameVertex;
    this.rings = rings;
    this.faces = faces;
    this.twins = new Int32Array(rings.length);
    this.slivers = new Uint8Array(rings.length / 3);
  }

  static *of(mesh: Mesh, sameVertex: Uint32Array, size: number): Steps<Neighbors> {
    const rings = yield* edgeRingSteps(mesh.triangles, sameVertex);
    const neighbors = new Neighbors(mesh, sameVertex, rings, yield* faceNormalSteps(mesh));
    yield* inRuns(rings.length / 3, (start, end) => {
      for (let triangle = start; triangle < end; triangle++) neighbors.markSliver(triangle, size);
    });
    yield* inRuns(rings.length, (start, end) => {
      for (let edge = start; edge < end; edge++) neighbors.twins[edge] = neighbors.findTwin(edge);
    });
    return neighbors;
  }

  isOfSliver(edge: number): boolean {
    return this.slivers[triangleOfCorner(edge)] === 1;
  }

  /** −1 if one of the two faces is flipped, and else 1. */
  winding(edge: number, twin: number): number {
    const { triangles } = this.mesh;
    return this.sameVertex[triangles[edge]] === this.sameVertex[triangles[twin]] ? -1 : 1;
  }

  /** Of the angle by which the surface bends from one face to the other. */
  cosine(edge: number, twin: number): number {
    return this.winding(edge, twin) * cosineBetween(this.faces, triangleOfCorner(edge), triangleOfCorner(twin));
  }

  lengthOf(edge: number): number {
    const { positions: p, triangles } = this.mesh;
    const a = triangles[edge] * 3;
    const b = triangles[nextCorner(edge)] * 3;
    return Math.sqrt((p[b] - p[a]) ** 2 + (p[b + 1] - p[a + 1]) ** 2 + (p[b + 2] - p[a + 2]) ** 2);
  }

  private markSliver(triangle: number, size: number): void {
    const first = triangle * 3;
    const base = Math.max(this.lengthOf(first), this.lengthOf(first + 1), this.lengthOf(first + 2));
    const area = this.faces[triangle * 4 + 3];
    this.slivers[triangle] = +(2 * area <= base * Math.min(SLIVER_HEIGHT * size, SLIVER_SHAPE * base));
  }

  private findTwin(edge: number): number {
    const { rings } = this;
    if (rings[rings[edge]] === edge)
      return rings[edge] === edge || this.isOfSliver(rings[edge]) ? NO_TWIN : rings[edge];
    let twin = NO_TWIN;
    let straightest = -Infinity;
    let faceCount = 1;
    let branches = false;
    for (let other = rings[edge], seen = 0; other !== edge; other = rings[other]) {
      if (++seen > MOST_FACES_AT_EDGE) return BRANCHING;
      if (this.isOfSliver(other)) continue;
      const cosine = this.cosine(edge, other);
      faceCount++;
      // The faces of a doubled surface lie on one another, and do not branch.
      branches ||= Math.abs(cosine) < CREASE_COSINE;
      if (cosine <= straightest) continue;
      straightest = cosine;
      twin = other;
    }
    return branches && faceCount > 2 ? BRANCHING : twin;
  }
}
