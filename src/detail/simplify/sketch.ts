import { finish } from '../../base/steps.ts';
import { gather, pickRows, sequence } from '../../geometry/arrays.ts';
import { listAttributes, pointAttributes, vertexDataAt, vertexDataOf } from '../../geometry/attributes.ts';
import { cornersOf, nextCorner, renumber } from '../../geometry/corners.ts';
import { Growable } from '../../geometry/growable.ts';
import { createMesh, type Mesh } from '../../geometry/mesh.ts';
import { numberGridCells } from '../../geometry/vertex-clusters.ts';
import { firstAtSamePosition } from '../../geometry/weld.ts';
import { sampleIndex } from '../../math/scalar.ts';

// A sketch is a rough copy of a large mesh that takes one pass to make. It is shown until the true levels are built.

const CELLS_PER_SIDE = 96;
const SKETCH_POINTS = 100_000;
const SLIVER_PROBES = 256;

/** Merges the vertices in each cell of a grid, and keeps the triangles that span three (Rossignac and Borrel, 1993). */
export function sketchOfSurface(mesh: Mesh): Mesh {
  const { cubes, count } = finish(numberGridCells(mesh.positions, CELLS_PER_SIDE));
  return merged(mesh, cubes, count);
}

/**
 * The same on a fine grid, if most triangles are much narrower than its cells. Blocks of such slivers have all their
 * vertices on their cuts, where none may move.
 */
export function withoutSlivers(mesh: Mesh, side: number): Mesh {
  const { positions, triangles } = mesh;
  const count = triangles.length / 3;
  const cellOf = (value: number): number => Math.round(value / side);
  const inOneCell = (a: number, b: number): boolean =>
    [0, 1, 2].every((k) => cellOf(positions[triangles[a] * 3 + k]) === cellOf(positions[triangles[b] * 3 + k]));
  const lost = sequence(SLIVER_PROBES).filter((probe) => {
    const first = sampleIndex(probe, count / SLIVER_PROBES) * 3;
    return [0, 1, 2].some((k) => inOneCell(first + k, nextCorner(first + k)));
  });
  if (lost.length < SLIVER_PROBES / 2) return mesh;
  const cells = firstAtSamePosition(positions.map(cellOf));
  return merged(mesh, cells, renumber(cells, cells.length).length);
}

function merged(mesh: Mesh, cells: Uint32Array, count: number): Mesh {
  const kept = new Growable(Uint32Array);
  const parts = mesh.parts.map((part) => {
    const start = kept.length;
    for (let triangle = part.triangles.start; triangle < part.triangles.end; triangle++) {
      const a = cells[mesh.triangles[triangle * 3]];
      const b = cells[mesh.triangles[triangle * 3 + 1]];
      const c = cells[mesh.triangles[triangle * 3 + 2]];
      if (a !== b && b !== c && c !== a) kept.push(triangle);
    }
    return { ...part, triangles: { start, end: kept.length } };
  });
  const attributes = listAttributes(mesh).map((attribute) => ({
    ...attribute,
    indices: cornersOf(attribute.indices ?? mesh.triangles, kept.view()),
  }));
  return createMesh({
    ...vertexDataOf(attributes),
    positions: meansOfCells(mesh.positions, cells, count),
    triangles: gather(cells, cornersOf(mesh.triangles, kept.view())),
    parts,
    smoothingGroups: mesh.smoothingGroups && gather(mesh.smoothingGroups, kept.view()),
  });
}

function meansOfCells(positions: Float32Array, cells: Uint32Array, count: number): Float32Array {
  const sums = new Float64Array(count * 3);
  const counts = new Uint32Array(count);
  for (let vertex = 0; vertex < cells.length; vertex++) {
    for (let k = 0; k < 3; k++) sums[cells[vertex] * 3 + k] += positions[vertex * 3 + k];
    counts[cells[vertex]]++;
  }
  return Float32Array.from(sums, (sum, at) => sum / counts[(at / 3) | 0]);
}

/** An even sample of the points. */
export function sketchOfCloud(mesh: Mesh): Mesh {
  const { positions, points, parts } = mesh;
  const stride = points.length / SKETCH_POINTS;
  const all = sequence(SKETCH_POINTS);
  // The jitter keeps the sample from falling in step with a scanner's rows.
  const vertices = all.map((i) => points[Math.floor((i + (Math.imul(i * i, 0x9e3779b1) >>> 0) / 2 ** 32) * stride)]);
  const scaled = (index: number): number => Math.round(index / stride);
  return createMesh({
    positions: pickRows(positions, 3, vertices),
    points: all,
    ...vertexDataAt(pointAttributes(mesh), vertices),
    parts: parts.map((part) => ({
      ...part,
      points: { start: scaled(part.points.start), end: scaled(part.points.end) },
    })),
  });
}
