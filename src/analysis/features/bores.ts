import { cachedSteps, RUN_LENGTH, type Steps } from '../../base/steps.ts';
import { triangleOfCorner } from '../../geometry/corners.ts';
import { add, scale, subtract } from '../../math/vector.ts';
import type { Scene } from '../../scene/scene.ts';
import { spatialIndexOf } from '../spatial/spatial-index.ts';
import { steadyDirection } from './cylinder.ts';
import type { Bore, RoundFeature } from './feature.ts';
import { forEachTriangle, type JoinedSurface, joinedSurfaceOf, pointWithin, segmentsOf } from './joined.ts';
import { joinPieces } from './pieces.ts';
import { isHexagonal } from './roundness.ts';
import { guessWall, type WallStart } from './strips.ts';
import { growWall, heightRange, isRoundWall, type Wall } from './walls.ts';

export interface FoundBores {
  /** With the hexagonal holes. Narrowest first, and then by the x, y and z of their centers. */
  readonly bores: readonly RoundFeature[];
  /** The bore whose wall a triangle is part of. */
  readonly boreOf: ReadonlyMap<number, RoundFeature>;
}

export function roundFeature(surface: JoinedSurface, wall: Wall): RoundFeature {
  const [low, high] = heightRange(surface, wall);
  const center = add(wall.center, scale(wall.axis, (low + high) / 2));
  return {
    kind: wall.side > 0 ? 'bore' : 'shaft',
    isHexagon: isHexagonal(wall.facetAngle),
    diameter: 2 * wall.radius,
    center,
    axis: steadyDirection(wall.axis),
    depth: high - low,
    // Its center may be another's too, as where two holes cross or a pin sits in one. Its wall is its own.
    position: pointWithin(surface, wall.triangles),
    outline: segmentsOf(surface, wall.border),
  };
}

function* hollowWalls(surface: JoinedSurface): Steps<Wall[]> {
  const { twins } = surface;
  const tried = new Uint8Array(twins.length);
  const walls: Wall[] = [];
  let next = 0;
  function tryEdges(): WallStart | undefined {
    for (const end = Math.min(next + RUN_LENGTH, twins.length); next < end; ) {
      const edge = next++;
      const start = tried[edge] ? undefined : guessWall(surface, edge, 1, tried);
      if (start) return start;
    }
    return undefined;
  }
  while (next < twins.length) {
    yield;
    const start = tryEdges();
    const wall = start && (yield* growWall(surface, start));
    if (!wall) continue;
    walls.push(wall);
    yield* forEachTriangle(wall.triangles, (triangle) => {
      for (let edge = triangle * 3; edge < triangle * 3 + 3; edge++)
        if (wall.triangles.has(triangleOfCorner(twins[edge]))) tried[edge] = 1;
    });
  }
  return walls;
}

type Circular = Pick<Bore, 'diameter' | 'center'>;

/** Figures that differ only by rounding are equal, so that it cannot change the order. */
export function compareRound(a: Circular, b: Circular): number {
  const differences = [a.diameter - b.diameter, ...subtract(a.center, b.center)];
  return differences.find((difference) => Math.abs(difference) > 1e-3 * Math.min(a.diameter, b.diameter)) ?? 0;
}

export const findBores = cachedSteps(function* (scene: Scene): Steps<FoundBores> {
  const bores: RoundFeature[] = [];
  const boreOf = new Map<number, RoundFeature>();
  const { isCloud } = yield* spatialIndexOf(scene);
  if (isCloud) return { bores, boreOf };
  const surface = yield* joinedSurfaceOf(scene);
  const walls = yield* joinPieces(surface, yield* hollowWalls(surface));
  // Where two cylinders fit much the same triangles, the one that fits more is right.
  for (const wall of walls.sort((a, b) => b.triangles.size - a.triangles.size)) {
    yield;
    const taken = [...wall.triangles].filter((triangle) => boreOf.has(triangle));
    if (2 * taken.length > wall.triangles.size || !(yield* isRoundWall(surface, wall))) continue;
    const bore = roundFeature(surface, wall);
    bores.push(bore);
    for (const triangle of wall.triangles) if (!boreOf.has(triangle)) boreOf.set(triangle, bore);
  }
  return { bores: bores.sort(compareRound), boreOf };
});

/** Every round hole of a scene, or every hexagonal one, with only the figures that `info` gives. */
export function* boresOf(scene: Scene, shape: 'round' | 'hexagonal' = 'round'): Steps<Bore[]> {
  const { bores } = yield* findBores(scene);
  return bores
    .filter(({ isHexagon }) => isHexagon === (shape === 'hexagonal'))
    .map(({ diameter, center, axis, depth }) => ({ diameter, center, axis, depth }));
}
