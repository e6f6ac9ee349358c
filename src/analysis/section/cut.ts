import { cachedSteps, inRuns, type Steps } from '../../base/steps.ts';
import { nextCorner } from '../../geometry/corners.ts';
import { Growable } from '../../geometry/growable.ts';
import type { Mesh, Part, Range } from '../../geometry/mesh.ts';
import { normalSteps } from '../../geometry/normals.ts';
import { centerIfFar } from '../../geometry/positions.ts';
import { type Split, submesh } from '../../geometry/submesh.ts';
import { add, type Vec3 } from '../../math/vector.ts';
import { holdsLabels } from '../../scene/field-roles.ts';

/** Where a triangle meets the plane. Seen from the side that is cut away, the solid is on the left. */
interface Crossing {
  readonly from: Vec3;
  readonly to: Vec3;
}

interface CutMesh {
  readonly mesh: Mesh;
  /** For each part, the start and the end of each of its crossings. */
  readonly splitsByPart: readonly (readonly Split[])[];
  /** Those of all parts. They are made when they are read. */
  readonly crossings: Crossing[];
}

export const pointOfSplit = ({ positions }: Mesh, { from, to, share }: Split): Vec3 => [
  positions[3 * from] * (1 - share) + positions[3 * to] * share,
  positions[3 * from + 1] * (1 - share) + positions[3 * to + 1] * share,
  positions[3 * from + 2] * (1 - share) + positions[3 * to + 2] * share,
];

/**
 * With its normals settled, a mesh keeps its shading up to the cut, and no later cut computes them again. Far from its
 * origin, the new points would snap to the few that float32 has there.
 */
const readyToCut = cachedSteps(function* (mesh: Mesh): Steps<Mesh> {
  const { origin, positions } = yield* centerIfFar(mesh.positions);
  return { ...mesh, origin: add(mesh.origin, origin), positions, normals: yield* normalSteps(mesh) };
});

/**
 * What lies below a plane, given each position's height above it. A vertex in the plane counts as above, so the
 * crossings are those of a plane a hair lower, and a face that lies in the plane is left to the cap.
 */
export function* cutMesh(mesh: Mesh, heights: Float64Array): Steps<CutMesh> {
  const cutter = new Cutter(mesh, heights);
  const parts: Part[] = [];
  for (const part of mesh.parts) parts.push(yield* cutter.cutPart(part));
  const { corners, diagonals, lines, points, splits, splitsByPart } = cutter;
  const selection = { corners: corners.view(), lines: lines.view(), points: points.view(), parts, splits };
  return {
    mesh: yield* submesh(yield* readyToCut(mesh), {
      ...selection,
      holdsLabels,
      diagonals: diagonals.subarray(0, corners.length / 3),
    }),
    splitsByPart,
    get crossings() {
      const tips = splitsByPart.flat().map((split) => pointOfSplit(mesh, split));
      return tips.flatMap((from, i) => (i % 2 === 0 ? { from, to: tips[i + 1] } : []));
    },
  };
}

class Cutter {
  readonly corners: Growable<Uint32Array>;
  readonly diagonals: Uint8Array;
  readonly lines = new Growable(Uint32Array);
  readonly points = new Growable(Uint32Array);
  readonly splits: Split[] = [];
  readonly splitsByPart: Split[][] = [];
  private readonly mesh: Mesh;
  private readonly heights: Float64Array;

  constructor(mesh: Mesh, heights: Float64Array) {
    this.mesh = mesh;
    this.heights = heights;
    // A cut makes at most two triangles of one.
    this.corners = new Growable(Uint32Array, mesh.triangles.length * 2);
    this.diagonals = new Uint8Array((mesh.triangles.length / 3) * 2);
  }

  *cutPart(part: Part): Steps<Part> {
    const { corners, lines, points, mesh, heights } = this;
    const starts = [corners.length / 3, lines.length / 2, points.length];
    const over = ({ start: first, end: last }: Range, run: (start: number, end: number) => void): Steps =>
      inRuns(last - first, (start, end) => run(first + start, first + end));
    const firstSplit = this.splits.length;
    yield* over(part.triangles, (start, end) => this.cutTriangles(start, end));
    this.splitsByPart.push(this.splits.slice(firstSplit));
    yield* over(part.lines, (start, end) => {
      for (let line = start; line < end; line++) this.cutLine(mesh.lines[line * 2], mesh.lines[line * 2 + 1]);
    });
    yield* over(part.points, (start, end) => {
      for (let i = start; i < end; i++) if (heights[mesh.points[i]] < 0) points.push(mesh.points[i]);
    });
    return {
      ...part,
      triangles: { start: starts[0], end: corners.length / 3 },
      lines: { start: starts[1], end: lines.length / 2 },
      points: { start: starts[2], end: points.length },
    };
  }

  private cutTriangles(start: number, end: number): void {
    const { heights } = this;
    const { triangles, diagonals } = this.mesh;
    for (let triangle = start, a = start * 3; triangle < end; triangle++, a += 3) {
      const below =
        +(heights[triangles[a]] < 0) |
        (+(heights[triangles[a + 1]] < 0) << 1) |
        (+(heights[triangles[a + 2]] < 0) << 2);
      const bits = diagonals ? diagonals[triangle] : 0;
      if (below === 0b111) this.addTriangle(a, a + 1, a + 2, bits);
      else if (below !== 0) this.cutTriangle(a, below, bits);
    }
  }

  /** Bit k of `below` is for corner k. The corners are renamed so that the edge from a to b goes up through the plane. */
  private cutTriangle(first: number, below: number, diagonals: number): void {
    const turn = below === 0b001 || below === 0b101 ? 0 : below === 0b010 || below === 0b011 ? 1 : 2;
    const a = first + turn;
    const b = nextCorner(a);
    const c = nextCorner(b);
    const bits = ((diagonals | (diagonals << 3)) >> turn) & 0b111;
    const keepsC = (below >> (c - first)) & 1;
    const entry = this.splitEdge(keepsC ? c : a, keepsC ? b : c);
    const exit = this.splitEdge(a, b);
    if (keepsC) {
      this.addTriangle(a, exit, entry, (bits & 0b001) | 0b100);
      this.addTriangle(a, entry, c, (bits & 0b110) | 0b001);
    } else {
      this.addTriangle(a, exit, entry, bits & 0b101);
    }
  }

  private cutLine(a: number, b: number): void {
    const { heights, lines } = this;
    const [low, high] = heights[a] <= heights[b] ? [a, b] : [b, a];
    if (heights[low] >= 0) return;
    lines.push(low);
    lines.push(heights[high] < 0 ? high : this.mesh.positions.length / 3 + this.split(low, high, 0, 0));
  }

  private addTriangle(a: number, b: number, c: number, diagonals: number): void {
    const { values, length } = this.corners;
    values[length] = a;
    values[length + 1] = b;
    values[length + 2] = c;
    this.diagonals[length / 3] = diagonals;
    this.corners.length = length + 3;
  }

  /** Always from below to above, so that the two triangles at an edge find the very same point. Gives the new corner. */
  private splitEdge(below: number, above: number): number {
    const { triangles } = this.mesh;
    return triangles.length + this.split(triangles[below], triangles[above], below, above);
  }

  private split(from: number, to: number, fromCorner: number, toCorner: number): number {
    const share = this.heights[from] / (this.heights[from] - this.heights[to]);
    return this.splits.push({ from, to, fromCorner, toCorner, share }) - 1;
  }
}
