// How a scene's triangles connect. Each mesh is surveyed by itself, and then the edges that are left open are
// welded across the scene.
import { cached } from '../../base/cached.ts';
import { nextCorner } from '../../geometry/corners.ts';
import { Growable } from '../../geometry/growable.ts';
import type { Grouping } from '../../geometry/union-find.ts';
import { type Bounds, centerOf } from '../../math/bounds.ts';
import type { Scene } from '../../scene/scene.ts';
import { sceneBounds } from '../../scene/world-points.ts';
import { measureBodies } from './bodies.ts';
import { type Seams, weldSeams } from './seams.ts';
import { findSolids } from './solids.ts';
import { addCorner, forEachSurface } from './surfaces.ts';

export interface Defects {
  /** Loops of open edges. */
  readonly holes: number;
  /** With a face on one side only. */
  readonly openEdges: number;
  /** Where three or more faces meet. */
  readonly nonManifoldEdges: number;
  /** Between two faces that are wound against each other. */
  readonly flippedEdges: number;
  /** With no area. */
  readonly degenerateTriangles: number;
}

/** In the scene's coordinates: six numbers for an edge, and nine for a face. */
export interface DefectPlaces {
  /** The edges around each hole, in order along its rim. Holes with more edges come first. */
  readonly holes: readonly Float64Array[];
  readonly nonManifoldEdges: Float64Array;
  readonly flippedEdges: Float64Array;
  /** The faces that are wound against most of their body's area. */
  readonly flippedFaces: Float64Array;
}

export interface SceneTopology {
  readonly bounds: Bounds;
  /** Null unless the surface is closed and has no flipped edges. The sum of the solids, less their cavities. */
  readonly volume: number | null;
  /** Whether the volume may count some space twice. If not, no two bodies overlap. */
  readonly mayOverlap: boolean;
  /** Sets of faces that are joined by edges. The wall of a cavity is one. */
  readonly bodies: number;
  /** Bodies that lie inside a solid and face the other way. Zero where there is no volume. */
  readonly cavities: number;
  /** Whether there are faces, and every edge has exactly two. */
  readonly watertight: boolean;
  /** As `watertight`, but solids may share edges. */
  readonly closed: boolean;
  /** Closed bodies whose faces all look inward, cavities aside. */
  readonly insideOutBodies: number;
  readonly defects: Defects;
  /** The body of each shell, and the owner of each body: itself, the solid around a cavity, or -1 if it is not counted. */
  membership(): { readonly grouping: Grouping; readonly owners: Int32Array };
  /** Found on the first call. */
  places(): DefectPlaces;
}

function countDefects(scene: Scene, seams: Seams): Defects {
  const defects = {
    holes: seams.holes.length,
    openEdges: seams.holes.reduce((sum, rim) => sum + rim.length, 0),
    nonManifoldEdges: seams.touching.length + seams.unpaired.length,
    flippedEdges: seams.flipped.length,
    degenerateTriangles: 0,
  };
  forEachSurface(scene, ({ survey }) => {
    defects.nonManifoldEdges += survey.touching.length;
    defects.flippedEdges += survey.flipped.length;
    defects.degenerateTriangles += survey.degenerateCount;
  });
  return defects;
}

function locateDefects(scene: Scene, seams: Seams, areasByWinding: Float64Array, hasFlips: boolean): DefectPlaces {
  function alongSeams(edges: Iterable<number>): Growable<Float64Array> {
    const points = new Growable(Float64Array);
    for (const edge of edges) points.append(seams.points.subarray(edge * 6), 6);
    return points;
  }
  const found = { touching: alongSeams([...seams.touching, ...seams.unpaired]), flipped: alongSeams(seams.flipped) };
  const faces = new Growable(Float64Array);
  forEachSurface(scene, (surface) => {
    for (const kind of ['touching', 'flipped'] as const) {
      for (const edge of surface.survey[kind]) {
        addCorner(surface, edge, found[kind]);
        addCorner(surface, nextCorner(edge), found[kind]);
      }
    }
    const { groupOf, flips } = surface.survey.shells;
    for (let triangle = 0; hasFlips && triangle < groupOf.length; triangle++) {
      const shell = surface.firstShell + groupOf[triangle];
      const body = seams.bodies.groupOf[shell];
      const minorityWinding = areasByWinding[body * 2] < areasByWinding[body * 2 + 1] ? 0 : 1;
      if ((flips[triangle] ^ seams.bodies.flips[shell]) !== minorityWinding) continue;
      for (let k = 0; k < 3; k++) addCorner(surface, triangle * 3 + k, faces);
    }
  });
  return {
    holes: seams.holes.map((rim) => alongSeams(rim).view()).sort((a, b) => b.length - a.length),
    nonManifoldEdges: found.touching.view(),
    flippedEdges: found.flipped.view(),
    flippedFaces: faces.view(),
  };
}

/** In the default pose, with every instance counted. */
export const topologyOf = cached((scene: Scene): SceneTopology => {
  const bounds = sceneBounds(scene);
  const seams = weldSeams(scene, bounds);
  const defects = countDefects(scene, seams);
  const measures = measureBodies(scene, seams, centerOf(bounds));
  const { areasByWinding } = measures;
  let owners: Int32Array = new Int32Array(seams.bodies.count).map((_, body) =>
    areasByWinding[body * 2] + areasByWinding[body * 2 + 1] > 0 ? body : -1,
  );
  const countBodies = (): number => owners.reduce((count, owner) => count + Number(owner >= 0), 0);
  const closed = countBodies() > 0 && defects.openEdges === 0 && seams.unpaired.length === 0;
  const solids = closed && defects.flippedEdges === 0 ? findSolids(scene, seams.bodies, measures) : undefined;
  // Where solids touch, sheets may be left between them, which are no bodies of their own.
  if (solids?.count && defects.nonManifoldEdges > 0) owners = solids.owners;
  else if (solids?.cavities) owners = owners.map((own, body) => (solids.owners[body] < 0 ? own : solids.owners[body]));
  let places: DefectPlaces | undefined;
  return {
    bounds,
    volume: solids?.volume ?? null,
    mayOverlap: solids?.mayOverlap ?? false,
    bodies: countBodies(),
    cavities: solids?.cavities ?? 0,
    watertight: closed && defects.nonManifoldEdges === 0,
    closed,
    insideOutBodies: solids?.insideOut ?? 0,
    defects,
    membership: () => ({ grouping: seams.bodies, owners }),
    places: () => (places ??= locateDefects(scene, seams, areasByWinding, defects.flippedEdges > 0)),
  };
});
