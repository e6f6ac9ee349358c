// A wire, a slot or a groove can be thinner than a pixel, and slip between the pixels' centers. But it has a contour: an
// edge where the surface ends, folds back or has a crease. Such an edge lacks a twin that goes on smoothly on its other side.
import { cached } from '../../base/cached.ts';
import { inRuns, type Steps } from '../../base/steps.ts';
import { ringsOf } from '../../geometry/corners.ts';
import type { Attribute, Mesh } from '../../geometry/mesh.ts';
import { clamp } from '../../math/scalar.ts';
import type { DrawList } from '../draws.ts';
import { isSeeThrough } from '../faces.ts';
import type { Frame } from '../frame.ts';
import type { InstanceList } from '../instance-list.ts';
import type { FinePixels } from '../raster/fine-pixels.ts';
import type { Layers } from '../raster/layers.ts';
import { type ProjectedVertices, SUBSAMPLES } from '../raster/vertices.ts';
import type { VisibilityBuffer } from '../raster/visibility.ts';

/** Among this many layers of glass, one that is thinner than a pixel does not show. */
const DEEP_STACK = 8;

/** Marks the pixels along all contours that show. `buffer` has one sample in each pixel. */
export function* markContours(
  frame: Frame,
  instances: InstanceList,
  { visibility, drawList, layers }: { visibility: VisibilityBuffer; drawList: DrawList; layers?: Layers },
  vertices: ProjectedVertices,
  fine: FinePixels,
): Steps {
  const { toView, lens } = frame.camera;
  const normals = frame.view.shading === 'flat' ? undefined : drawList.normalsByMesh();
  for (let instance = 0; instance < instances.count; instance++) {
    const mesh = instances.meshes[instance];
    yield* vertices.projectInSteps(mesh.positions, instances.matrixOf(instance, toView), lens);
    const finder = new ContourFinder(mesh, normals?.get(mesh), vertices);
    const isGlass = instances.materials[instance].some((material) => isSeeThrough(material, mesh.alphas !== undefined));
    const shown = { buffer: visibility, layers: isGlass ? layers : undefined, pixelSize: 1 / -lens.scaleY };
    yield* finder.find((a, b) => markLine(a, b, vertices, shown, fine));
  }
}

/** A number for each normal, which those that point the same way share. */
const directionsOf = cached((normals: Float32Array): Int32Array => {
  const directions = new Int32Array(normals.length / 3);
  const byte = (at: number): number => (normals[at] * 127 + 128.5) | 0;
  for (let i = 0; i < directions.length; i++)
    directions[i] = (byte(i * 3) << 16) | (byte(i * 3 + 1) << 8) | byte(i * 3 + 2);
  return directions;
});

/**
 * Each triangle gives each of its edges a value: the key of one end less that of the other, going clockwise on the screen.
 * So the values of twins cancel, and those of a contour do not.
 */
class ContourFinder {
  private readonly mesh: Mesh;
  private readonly normalIndices: Uint32Array;
  private readonly directions: Int32Array;
  private readonly vertices: ProjectedVertices;
  /** By vertex: the sum of the values of the edges that face it. They form a closed ring unless it is on a contour. */
  private readonly sums: Int32Array;
  /** The edges whose two ends are both on a contour. They may still lead from one contour to another. */
  private readonly from: number[] = [];
  private readonly to: number[] = [];
  private readonly values: number[] = [];

  constructor(mesh: Mesh, normals: Required<Attribute> | undefined, vertices: ProjectedVertices) {
    this.mesh = mesh;
    this.normalIndices = normals?.indices ?? mesh.triangles;
    this.directions = normals ? directionsOf(normals.values) : new Int32Array(mesh.positions.length / 3);
    this.vertices = vertices;
    this.sums = new Int32Array(mesh.positions.length / 3);
  }

  /** Matching up all edges would cost more than it saves, so the vertices first rule out most of them. */
  *find(visit: (a: number, b: number) => void): Steps {
    yield* this.inParts((start, end, part) => this.sumAtVertices(start, end, part));
    yield* this.inParts((start, end, part) => this.listEdges(start, end, part));
    const [from, to, values] = [this.from, this.to, this.values].map((list) => new Uint32Array(list));
    const rings = yield* ringsOf(from, to, this.sums.length);
    yield* inRuns(rings.length, (start, end) => {
      for (let edge = start; edge < end; edge++) {
        if (rings[edge] > edge) continue;
        let sum = values[edge] | 0;
        for (let twin = rings[edge]; twin !== edge; twin = rings[twin]) sum = (sum + values[twin]) | 0;
        if (sum !== 0) visit(from[edge], to[edge]);
      }
    });
  }

  private *inParts(run: (start: number, end: number, part: number) => void): Steps {
    for (const [part, { triangles }] of this.mesh.parts.entries()) {
      const first = triangles.start;
      yield* inRuns(triangles.end - first, (start, end) => run((first + start) * 3, (first + end) * 3, part));
    }
  }

  /** A random-looking number that is the same for corners with the same vertex, normal and part. */
  private keyOf(corner: number, part: number): number {
    const direction = this.directions[this.normalIndices[corner]];
    const mixed = Math.imul(
      Math.imul(this.mesh.triangles[corner], 0x9e3779b1) ^ direction ^ Math.imul(part, 0xc2b2ae35),
      0x85ebca6b,
    );
    return mixed ^ (mixed >>> 15);
  }

  private sumAtVertices(start: number, end: number, part: number): void {
    const { sums, vertices } = this;
    const { triangles } = this.mesh;
    for (let at = start | 0; at < end; at += 3) {
      // biome-ignore format: one corner a line
      const a = triangles[at] | 0, ofA = this.keyOf(at, part),
        b = triangles[at + 1] | 0, ofB = this.keyOf(at + 1, part),
        c = triangles[at + 2] | 0, ofC = this.keyOf(at + 2, part);
      const winding = windingOf(a, b, c, vertices);
      sums[a] += Math.imul(winding, ofC - ofB);
      sums[b] += Math.imul(winding, ofA - ofC);
      sums[c] += Math.imul(winding, ofB - ofA);
    }
  }

  private listEdges(start: number, end: number, part: number): void {
    const { sums } = this;
    const { triangles } = this.mesh;
    for (let at = start | 0; at < end; at += 3) {
      const onContour =
        +(sums[triangles[at]] !== 0) + +(sums[triangles[at + 1]] !== 0) + +(sums[triangles[at + 2]] !== 0);
      if (onContour >= 2) this.listEdgesOf(at, part);
    }
  }

  private listEdgesOf(first: number, part: number): void {
    const { sums, from, to, values } = this;
    const { triangles } = this.mesh;
    const winding = windingOf(triangles[first], triangles[first + 1], triangles[first + 2], this.vertices);
    for (let one = first + 2, other = first; other < first + 3 && winding !== 0; one = other++) {
      if (sums[triangles[one]] === 0 || sums[triangles[other]] === 0) continue;
      from.push(triangles[one]);
      to.push(triangles[other]);
      values.push(Math.imul(winding, this.keyOf(other, part) - this.keyOf(one, part)));
    }
  }
}

/** Which way a triangle runs on the screen: 1 or −1, and 0 if it would have to be clipped. */
function windingOf(a: number, b: number, c: number, { points, cells }: ProjectedVertices): number {
  const ax = points[a << 1];
  const ay = points[(a << 1) | 1];
  const area =
    (points[b << 1] - ax) * (points[(c << 1) | 1] - ay) - (points[c << 1] - ax) * (points[(b << 1) | 1] - ay);
  return (cells[a] | cells[b] | cells[c]) < 0 ? 0 : 2 * +(area > 0) - 1;
}

/** Steps along the axis in which the line is longer, and marks the pixel on either side, unless both hide it. */
function markLine(
  a: number,
  b: number,
  { points, depths }: ProjectedVertices,
  { buffer, layers, pixelSize }: { buffer: VisibilityBuffer; layers?: Layers; pixelSize: number },
  fine: FinePixels,
): void {
  const isSteep = Math.abs(points[b * 2 + 1] - points[a * 2 + 1]) > Math.abs(points[b * 2] - points[a * 2]);
  const major = +isSteep;
  const from = points[a * 2 + major] / SUBSAMPLES;
  const to = points[b * 2 + major] / SUBSAMPLES;
  const across = points[a * 2 + 1 - major] / SUBSAMPLES;
  const rise = points[b * 2 + 1 - major] / SUBSAMPLES - across;
  const lastStep = Math.min(Math.round(Math.max(from, to)), (isSteep ? buffer.height : buffer.width) - 1) | 0;
  const lastAcross = (isSteep ? buffer.width : buffer.height) - 1;
  // In one step, the line's own depth changes by up to this.
  const slack = pixelSize + Math.abs(depths[b] - depths[a]) / (Math.abs(to - from) + 1);
  for (let step = Math.max(Math.round(Math.min(from, to)), 0) | 0; step <= lastStep; step++) {
    const t = clamp((step - from) / (to - from + 1e-9), 0, 1);
    const before = Math.floor(across + rise * t) | 0;
    if (before < -1 || before > lastAcross) continue;
    const one = Math.max(before, 0);
    const other = Math.min(before + 1, lastAcross);
    // biome-ignore format: one pixel a line
    const x0 = isSteep ? one : step, y0 = isSteep ? step : one,
      x1 = isSteep ? other : step, y1 = isSteep ? step : other;
    const depth = depths[a] + (depths[b] - depths[a]) * t + slack;
    if (depth <= farthestNear(buffer, x0, y0) && depth <= farthestNear(buffer, x1, y1)) continue;
    if (layers && layers.counts[y0 * buffer.width + x0] >= DEEP_STACK) continue;
    fine.marks[fine.at(x0, y0)] = fine.marks[fine.at(x1, y1)] = 1;
  }
}

/** How far back the surface at a sample can be, up to the next sample. */
function farthestNear({ depths, ids, slopes, width }: VisibilityBuffer, x: number, y: number): number {
  const at = y * width + x;
  return depths[at] - Math.abs(slopes[ids[at] * 3]) - Math.abs(slopes[ids[at] * 3 + 1]);
}
