// The cap of a mesh that is the surface of cells: a polygon for each cell that the plane passes through.
import { inRuns, type Steps } from '../../base/steps.ts';
import type { DataField, FieldValues } from '../../geometry/attributes.ts';
import { CELL_SHAPES, CELL_TYPE } from '../../geometry/cell-shapes.ts';
import { type CellVolume, cellFaces, isSolidType, ringOfPatch } from '../../geometry/cells.ts';
import { Growable } from '../../geometry/growable.ts';
import { createMesh, type Mesh } from '../../geometry/mesh.ts';
import { polynomialAt, polynomialThrough } from '../../geometry/shape-functions.ts';
import { triangulate } from '../../geometry/triangulate.ts';
import { meanOfPoints, normalize, pointBetween, type Vec3 } from '../../math/vector.ts';
import { holdsLabels } from '../../scene/field-roles.ts';

/**
 * `heights` are those of the volume's positions above the plane, and `normal` points up from it in the mesh's space.
 * The cap has the fields that the cells have values of.
 */
export function* capOfCells(mesh: Mesh, volume: CellVolume, heights: Float64Array, normal: Vec3): Steps<Mesh> {
  const slicer = new CellSlicer(volume, heights, normal);
  yield* inRuns(volume.types.length, (start, end) => {
    for (let cell = start; cell < end; cell++) if (slicer.mayCross(cell)) slicer.addCell(cell);
  });
  const triangles = slicer.triangles.view();
  const fields: DataField[] = [];
  for (const field of mesh.fields ?? []) {
    if (field.indices === volume.cellOfCorner) fields.push({ ...field, indices: slicer.cellOfCorner.view() });
    if (field.indices === volume.pointOfCorner) {
      const onCap = holdsLabels(field) ? slicer.nearest(field.values) : slicer.interpolate(field.values, field.width);
      fields.push({ ...field, values: onCap, indices: undefined });
    }
    yield;
  }
  return createMesh({
    origin: mesh.origin,
    positions: Float32Array.from(slicer.positions.view()),
    triangles,
    normals: { values: Float32Array.from(normalize(normal)), indices: new Uint32Array(triangles.length) },
    diagonals: new Uint8Array(triangles.length / 3).fill(0b111),
    fields,
    isProp: true,
  });
}

/** An edge between two points: the one below the plane, and the one that is not. */
type CutEdge = readonly [below: number, above: number];

/** A loop through a quadratic cell. Its vertices lie at `path`, and the cell's points at `places`, in the cell's own coordinates. */
interface QuadraticLoop {
  readonly points: Uint32Array;
  readonly places: readonly Vec3[];
  readonly firstVertex: number;
  readonly path: readonly Vec3[];
}

class CellSlicer {
  readonly positions = new Growable(Float64Array);
  readonly triangles = new Growable(Uint32Array);
  readonly cellOfCorner = new Growable(Uint32Array);
  /** The two points of each vertex's edge. The vertex after a loop's is its center, and has zeros. */
  private readonly ends = new Growable(Uint32Array);
  private readonly loopSizes: number[] = [];
  private readonly quadraticLoops: QuadraticLoop[] = [];
  private readonly volume: CellVolume;
  private readonly heights: Float64Array;
  private readonly normal: Vec3;

  constructor(volume: CellVolume, heights: Float64Array, normal: Vec3) {
    this.volume = volume;
    this.heights = heights;
    this.normal = normal;
  }

  mayCross(cell: number): boolean {
    const { heights } = this;
    const { types, starts, nodes } = this.volume;
    // The counts among a polyhedron's nodes are read as points too, which at worst wastes a closer look.
    let below = 0;
    for (let at = starts[cell]; at < starts[cell + 1]; at++) below += +(heights[nodes[at]] < 0);
    const isSplit = below < starts[cell + 1] - starts[cell] || types[cell] === CELL_TYPE.polyhedron;
    return below > 0 && isSplit && isSolidType(types[cell]);
  }

  /** Each triangle of the cell's faces that is cut joins two cut edges, and so they link up into loops. */
  addCell(cell: number): void {
    const { heights, volume } = this;
    const links = new Map<number, { edge: CutEdge; others: number[] }>();
    const cutKeys: number[] = [];
    const tryEdge = (a: number, b: number): void => {
      if (heights[a] < 0 === heights[b] < 0) return;
      const edge: CutEdge = heights[a] < 0 ? [a, b] : [b, a];
      const key = edge[0] * heights.length + edge[1];
      if (!links.has(key)) links.set(key, { edge, others: [] });
      if (cutKeys.push(key) < 2) return;
      links.get(cutKeys[0])?.others.push(cutKeys[1]);
      links.get(cutKeys[1])?.others.push(cutKeys[0]);
      cutKeys.length = 0;
    };
    for (const { patches } of cellFaces(volume, cell)) {
      for (const patch of patches) {
        const ring = ringOfPatch(volume, cell, patch);
        for (let k = 2; k < ring.length; k++) {
          tryEdge(ring[0], ring[k - 1]);
          tryEdge(ring[k - 1], ring[k]);
          tryEdge(ring[k], ring[0]);
        }
      }
    }
    for (const first of links.keys()) {
      const loop: CutEdge[] = [];
      for (let key = first, link = links.get(key); link; link = links.get(key)) {
        loop.push(link.edge);
        links.delete(key);
        key = link.others.find((other) => links.has(other)) ?? -1;
      }
      if (loop.length >= 3) this.addLoop(loop, cell);
    }
  }

  /** A fan about the center spreads the values evenly. A loop that its center cannot see all of is split another way. */
  private addLoop(loop: readonly CutEdge[], cell: number): void {
    const { positions, triangles, ends } = this;
    const [first, size, firstCorner] = [positions.length / 3, loop.length, triangles.length];
    for (const [below, above] of loop) {
      ends.push(below);
      ends.push(above);
    }
    ends.padTo(ends.length + 2, 0);
    const values = positions.reserve((size + 1) * 3);
    this.interpolateLoop(this.volume.positions, 3, first, size, values);
    const center = first + size;
    if (!Number.isFinite(values[center * 3] + values[center * 3 + 1] + values[center * 3 + 2])) {
      ends.length = first * 2;
      return;
    }
    positions.length += (size + 1) * 3;
    this.loopSizes.push(size);
    this.noteIfQuadratic(loop, cell, first);

    const ring = loop.map((_, k) => first + k);
    const areas = ring.map((vertex, k) => this.areaOf(center, vertex, ring[(k + 1) % size]));
    const area = areas.reduce((sum, each) => sum + each);
    if (area < 0) ring.reverse();
    if (areas.every((each) => each / area > -1e-6) || area === 0) {
      for (let k = 0; k < size; k++)
        for (const vertex of [center, ring[k], ring[(k + 1) % size]]) triangles.push(vertex);
    } else {
      const places = new Uint32Array((size - 2) * 3);
      triangulate(values, Uint32Array.from(ring), 0, size, places, 0);
      for (const place of places) triangles.push(ring[place]);
    }
    this.cellOfCorner.padTo(this.cellOfCorner.length + triangles.length - firstCorner, cell);
  }

  private noteIfQuadratic(loop: readonly CutEdge[], cell: number, firstVertex: number): void {
    const { heights, volume } = this;
    const places = CELL_SHAPES[volume.types[cell]]?.places;
    if (!places) return;
    const points = volume.nodes.subarray(volume.starts[cell], volume.starts[cell] + places.length);
    // In a collapsed cell, a point has several places.
    if (new Set(points).size < points.length) return;
    const path = loop.map(([below, above]) => {
      const [from, to] = [places[points.indexOf(below)], places[points.indexOf(above)]];
      return pointBetween(from, to, heights[below] / (heights[below] - heights[above]));
    });
    path.push(meanOfPoints(path));
    this.quadraticLoops.push({ points, places, firstVertex, path });
  }

  /** In proportion to a triangle's area, and positive if it runs counterclockwise about the normal. */
  private areaOf(a: number, b: number, c: number): number {
    const p = this.positions.values;
    const side = (to: number, axis: number): number => p[to * 3 + (axis % 3)] - p[a * 3 + (axis % 3)];
    let area = 0;
    for (let x = 0; x < 3; x++)
      area += this.normal[x] * (side(b, x + 1) * side(c, x + 2) - side(b, x + 2) * side(c, x + 1));
    return area;
  }

  /** For labels, which may not be mixed: each vertex of the cap takes that of its edge's nearer end. */
  nearest(values: FieldValues): Float32Array {
    const { heights } = this;
    const ends = this.ends.values;
    const labels = new Float32Array(this.positions.length / 3);
    let first = 0;
    for (const size of this.loopSizes) {
      for (let vertex = first; vertex < first + size; vertex++) {
        const below = ends[vertex * 2];
        const above = ends[vertex * 2 + 1];
        labels[vertex] = values[-heights[below] < heights[above] ? below : above];
      }
      // The middle takes the median, which is the majority's label if there is one.
      labels[first + size] = labels.slice(first, first + size).sort()[size >> 1];
      first += size + 1;
    }
    return labels;
  }

  /** The values at the cap's vertices, from those at the volume's points. */
  interpolate(values: FieldValues, width: number): Float32Array {
    const mixed = new Float64Array((this.positions.length / 3) * width);
    let first = 0;
    for (const size of this.loopSizes) {
      this.interpolateLoop(values, width, first, size, mixed);
      first += size + 1;
    }
    for (const { points, places, firstVertex, path } of this.quadraticLoops) {
      for (let k = 0; k < width; k++) {
        const polynomial = polynomialThrough(places, (node) => values[points[node] * width + k]);
        for (let i = 0; i < path.length; i++) mixed[(firstVertex + i) * width + k] = polynomialAt(polynomial, path[i]);
      }
    }
    return new Float32Array(mixed);
  }

  private interpolateLoop(values: FieldValues, width: number, first: number, size: number, out: Float64Array): void {
    const { heights } = this;
    const ends = this.ends.values;
    for (let k = 0; k < width; k++) {
      let sum = 0;
      for (let vertex = first; vertex < first + size; vertex++) {
        const below = ends[vertex * 2];
        const above = ends[vertex * 2 + 1];
        const share = heights[below] / (heights[below] - heights[above]);
        out[vertex * width + k] = values[below * width + k] * (1 - share) + values[above * width + k] * share;
        sum += out[vertex * width + k];
      }
      out[(first + size) * width + k] = sum / size;
    }
  }
}
