// Welds the edges that meshes leave open, within a tolerance and across the whole scene. Closed edges are left
// alone, so the tolerance cannot collapse a fine detail, and closed bodies that touch stay apart.

import { finish } from '../../base/steps.ts';
import { nextCorner, previousCorner, triangleOfCorner } from '../../geometry/corners.ts';
import { Growable } from '../../geometry/growable.ts';
import { NO_VALUE } from '../../geometry/mesh.ts';
import { type Grouping, OrientedUnionFind } from '../../geometry/union-find.ts';
import { type Bounds, centerOf, diagonalOf } from '../../math/bounds.ts';
import { determinant, identity, largestScale } from '../../math/matrix.ts';
import { vectorAt } from '../../math/vector.ts';
import type { Scene } from '../../scene/scene.ts';
import { findRims } from './holes.ts';
import { matchEdges } from './match.ts';
import { addCorner, forEachSurface } from './surfaces.ts';
import { FLOAT32_STEP, TOLERANCE } from './survey.ts';
import { firstNearby } from './weld-near.ts';

/** Edges are indices into `points`, which has both ends of each. */
export interface Seams {
  readonly points: Float64Array;
  readonly holes: readonly (readonly number[])[];
  readonly touching: Uint32Array;
  /** Where three or more faces meet that are not the walls of solids. */
  readonly unpaired: readonly number[];
  readonly flipped: Uint32Array;
  /** The scene's shells, grouped by the seams between them. */
  readonly bodies: Grouping;
  /** The shells that were one triangle, and that welding left with no area. */
  readonly collapsedShells: readonly number[];
}

function gatherOpenEdges(scene: Scene) {
  const [points, apexes] = [0, 1].map(() => new Growable(Float64Array));
  const [shells, flips, faces, owners] = [0, 1, 2, 3].map(() => new Growable(Uint32Array));
  const lastMatrix = identity();
  let [owner, firstFace, rounding] = [0, 0, 0];
  const shellCount = forEachSurface(scene, (surface) => {
    const { mesh, matrix, survey, firstShell } = surface;
    if (survey.open.length === 0) return;
    // Meshes that follow each other in one place are one object, split by material.
    if (matrix.some((value, i) => value !== lastMatrix[i])) owner++;
    lastMatrix.set(matrix);
    rounding = Math.max(rounding, FLOAT32_STEP * survey.largestCoordinate * largestScale(matrix));
    const isMirrored = determinant(matrix) < 0;
    for (const edge of survey.open) {
      const triangle = triangleOfCorner(edge);
      addCorner(surface, isMirrored ? nextCorner(edge) : edge, points);
      addCorner(surface, isMirrored ? edge : nextCorner(edge), points);
      addCorner(surface, previousCorner(edge), apexes);
      shells.push(firstShell + survey.shells.groupOf[triangle]);
      flips.push(survey.shells.flips[triangle]);
      faces.push(firstFace + triangle);
      owners.push(owner);
    }
    firstFace += mesh.triangles.length / 3;
  });
  return {
    points: points.view(),
    apexes: apexes.view(),
    shells: shells.view(),
    flips: flips.view(),
    faces: faces.view(),
    owners: owners.view(),
    shellCount,
    rounding,
  };
}

/**
 * Leaves out edges that were welded to a point, and the two edges of a triangle that were welded to each other.
 * Returns the first edge of each triangle that loses all three.
 */
function leaveOutCollapsed(from: Uint32Array, to: Uint32Array, faces: Uint32Array): number[] {
  const lost: number[] = [];
  for (let edge = 0; edge < from.length; edge++) {
    for (let other = edge + 1; other < from.length && faces[other] === faces[edge]; other++) {
      if (from[edge] === to[other] && to[edge] === from[other])
        from[edge] = to[edge] = from[other] = to[other] = NO_VALUE;
    }
    if (from[edge] !== to[edge]) continue;
    from[edge] = to[edge] = NO_VALUE;
    if (edge >= 2 && faces[edge - 2] === faces[edge] && from[edge - 1] === NO_VALUE) lost.push(edge - 2);
  }
  return lost;
}

export function weldSeams(scene: Scene, bounds: Bounds): Seams {
  const { points, apexes, shells, flips, faces, owners, shellCount, rounding } = gatherOpenEdges(scene);
  const same = firstNearby(points, TOLERANCE * diagonalOf(bounds) + rounding, centerOf(bounds));
  const [from, to] = [0, 1].map((end) => shells.map((_, edge) => same[edge * 2 + end]));
  const collapsedShells = leaveOutCollapsed(from, to, faces).map((edge) => shells[edge]);
  const pieces = new OrientedUnionFind(shellCount);
  const join = (a: number, b: number, flip: number): void =>
    pieces.join(shells[a], shells[b], flip ^ flips[a] ^ flips[b]);
  const { open, touching, unpaired, flipped } = finish(
    matchEdges({
      from,
      to,
      vertexCount: same.length,
      owners: [(edge) => owners[edge]],
      cornerOf: (edge, corner) => (corner < 2 ? vectorAt(points, edge * 2 + corner) : vectorAt(apexes, edge)),
      join,
    }),
  );
  for (const ring of unpaired) for (const edge of ring) join(ring[0], edge, 0);
  const firstEdges = unpaired.map(([edge]) => edge);
  const ends = new Uint32Array(open.length * 2).map((_, end) => same[open[end >> 1] * 2 + (end & 1)]);
  const holes = findRims(ends, same.length).map((rim) => rim.map((edge) => open[edge]));
  return { points, holes, touching, unpaired: firstEdges, flipped, bodies: finish(pieces.grouped()), collapsedShells };
}
