// What changed between two models. Distances are between surfaces, so neither the triangulation nor the winding counts.
import { InputError } from '../../base/errors.ts';
import { inRuns, type Steps } from '../../base/steps.ts';
import type { Mesh } from '../../geometry/mesh.ts';
import { vertexSpacing } from '../../geometry/spacing.ts';
import { centerOf, diagonalOf } from '../../math/bounds.ts';
import { largestScale } from '../../math/matrix.ts';
import { clamp } from '../../math/scalar.ts';
import { length } from '../../math/vector.ts';
import type { Scene } from '../../scene/scene.ts';
import type { SpatialIndex } from '../spatial/spatial-index.ts';
import { surveyScene } from '../topology/surfaces.ts';
import { topologyOf } from '../topology/topology.ts';
import { ChangeList } from './changes.ts';
import { Deviation } from './deviation.ts';
import { FarthestSearch } from './farthest.ts';
import type { ChangedSide, Sides } from './patch-groups.ts';
import { PatchList } from './patch-list.ts';
import { facetErrorBetween, type Scales, storageErrorOf } from './precision.ts';
import { type ChangedRegion, findRegions } from './regions.ts';
import { comparedShapeOf, completeIndexOf } from './shape.ts';
import { DistanceTally } from './tally.ts';

/** As shares of the larger model's diagonal. */
const [DEFAULT_TOLERANCE, MOST_TOLERANCE, COARSEST] = [1e-4, 0.01, 0.03];
/** The most that is put down to rounding, and the most that is too little to refine, as shares of the tolerance. */
const [MOST_ROUNDING, NEGLIGIBLE] = [0.01, 0.02];

/** One model, cut in two along the tolerance. The meshes are in the scene's coordinates, and have no attributes. */
export interface ComparedModel {
  readonly changed: Mesh;
  /** For each position of `changed`: negative where material was removed, and else positive. */
  readonly distances: Float32Array;
  readonly unchanged: Mesh;
}

export interface ShapeDifference {
  readonly same: boolean;
  readonly tolerance: number;
  /** A point cloud is measured to a mesh, but not the mesh to the cloud, which would measure the gaps between points. */
  readonly directions: 'both' | 'first to second' | 'second to first';
  readonly maxDistance: number;
  /** Weighted by area. Where there is none they are weighted by length, and failing that each point counts once. */
  readonly meanDistance: number;
  readonly rmsDistance: number;
  /** The one with the largest distance comes first. */
  readonly regions: readonly ChangedRegion[];
}

/** With what a picture needs. */
export interface Difference extends ShapeDifference {
  readonly models: readonly [first: ComparedModel, second: ComparedModel];
}

function* scalesOf(
  a: SpatialIndex,
  b: SpatialIndex,
  facetError: number,
  asked?: number,
): Steps<Scales & { stated: number }> {
  const diagonal = Math.max(diagonalOf(a.bounds), diagonalOf(b.bounds));
  const usual = DEFAULT_TOLERANCE * diagonal;
  const stored = (yield* storageErrorOf(a, usual / 4)) + (yield* storageErrorOf(b, usual / 4));
  // Patches cannot be cut finer than doubles can say where they are.
  const finest = 2 ** -46 * Math.max(length(centerOf(a.bounds)), length(centerOf(b.bounds)));
  const rounding = Math.max(Math.min(a.rounding + b.rounding, MOST_ROUNDING * usual), finest);
  const stated = asked ?? clamp(stored + facetError * diagonal, usual, MOST_TOLERANCE * diagonal);
  const tolerance = Math.max(stated, rounding);
  const fine = Math.min(tolerance, Math.max(usual, rounding));
  const coarsest = (COARSEST / DEFAULT_TOLERANCE) * Math.max(usual, rounding);
  return { stated, coarsest, tolerance, fine, negligible: Math.max(NEGLIGIBLE * fine, rounding), rounding };
}

function* isSolid(scene: Scene): Steps<boolean> {
  yield* surveyScene(scene);
  const { closed, defects } = topologyOf(scene);
  return closed && defects.flippedEdges === 0;
}

/** Points are neighbors within a few times their usual spacing. */
function cloudReach(index: SpatialIndex): number {
  const { mesh, matrix } = index.instances.reduce((a, b) => (b.end - b.start > a.end - a.start ? b : a));
  const spacing = vertexSpacing(mesh) * largestScale(matrix);
  return spacing < Infinity ? 3 * spacing : 0;
}

/** For models that are within the tolerance, and so have no region to tell it. */
function* largestDistance(deviations: readonly Deviation[], rounding: number): Steps<number> {
  let distance = Math.max(rounding, ...deviations.map(({ tally }) => tally.largestMet));
  for (const { shape, other, tally } of deviations) {
    const search = new FarthestSearch(other, distance);
    for (let i = 0; i < shape.count; i++)
      if (search.mayGrowTo(tally.bounds[shape.index.order[i]])) yield* search.cover(shape.patchOf(i));
    distance = search.distance;
  }
  return distance > rounding ? distance : 0;
}

function averagesOf(deviations: readonly Deviation[]): Pick<Difference, 'meanDistance' | 'rmsDistance'> {
  const total = (dimension: number, key: 'extent' | 'distance' | 'squared'): number =>
    deviations.reduce((sum, { tally }) => sum + tally.sums[dimension][key], 0);
  const dimension = [2, 1].find((each) => total(each, 'extent') > 0) ?? 0;
  const extent = total(dimension, 'extent');
  return {
    meanDistance: total(dimension, 'distance') / extent,
    rmsDistance: Math.sqrt(total(dimension, 'squared') / extent),
  };
}

/** Where there are lists for them, `unchanged` gets the rest of each model. */
function* compareScenes(
  first: Scene,
  second: Scene,
  tolerance?: number,
  unchanged: readonly PatchList[] = [],
): Steps<{ figures: ShapeDifference; sides: Sides }> {
  const [a, b] = [yield* completeIndexOf(first), yield* completeIndexOf(second)];
  if (a.count === 0 || b.count === 0)
    throw new InputError(`the ${a.count === 0 ? 'first' : 'second'} model has nothing to compare`);
  const scales = yield* scalesOf(a, b, facetErrorBetween(first, second), tolerance);
  // A cloud is taken to be a sampling of a solid if the other model is one.
  const hasInside =
    !(a.isCloud && b.isCloud) && (a.isCloud || (yield* isSolid(first))) && (b.isCloud || (yield* isSolid(second)));
  const shapes = [yield* comparedShapeOf(first, scales, hasInside), yield* comparedShapeOf(second, scales, hasInside)];
  const measured: Deviation[] = [];

  function* compare(side: number, outsideSign: number): Steps<ChangedSide> {
    const [shape, other] = [shapes[side], shapes[1 - side]];
    const { index } = shape;
    const changes = new ChangeList(other, outsideSign, scales.tolerance);
    const deviation = new Deviation(shape, other, scales, new DistanceTally(shape.count, changes, unchanged[side]));
    if (index.isCloud || !other.index.isCloud) {
      yield* deviation.measure();
      measured.push(deviation);
    } else if (unchanged[side]) {
      yield* inRuns(shape.count, (start, end) => {
        for (let i = start; i < end; i++) unchanged[side].add(shape.patchOf(i));
      });
    }
    return { changes, index, reach: Math.max(2 * scales.fine, index.isCloud ? cloudReach(index) : 0) };
  }

  const sides = [yield* compare(0, hasInside ? -1 : 1), yield* compare(1, 1)] as const;
  const regions = yield* findRegions(sides, hasInside, scales.tolerance);
  const maxDistance = regions[0]?.maxDistance ?? (yield* largestDistance(measured, scales.rounding));
  const figures: ShapeDifference = {
    same: regions.length === 0,
    tolerance: scales.stated,
    directions: a.isCloud === b.isCloud ? 'both' : a.isCloud ? 'first to second' : 'second to first',
    maxDistance,
    ...(maxDistance > 0 ? averagesOf(measured) : { meanDistance: 0, rmsDistance: 0 }),
    regions,
  };
  return { figures, sides };
}

/**
 * How `second` differs from `first`, in their default poses. Both must be in one unit.
 * @throws InputError if one of them is empty
 */
export function* shapeDifferenceOf(first: Scene, second: Scene, tolerance?: number): Steps<ShapeDifference> {
  return (yield* compareScenes(first, second, tolerance)).figures;
}

/** The same, with each model cut along the tolerance. */
export function* differenceOf(first: Scene, second: Scene, tolerance?: number): Steps<Difference> {
  const rests = [new PatchList(), new PatchList()];
  const { figures, sides } = yield* compareScenes(first, second, tolerance, rests);
  function* modelOf(side: number): Steps<ComparedModel> {
    const { changes, index } = sides[side];
    const changed = yield* changes.patches.toMesh(centerOf(index.bounds));
    return { changed, distances: changes.distances.view(), unchanged: yield* rests[side].toMesh(changed.origin) };
  }
  return { ...figures, models: [yield* modelOf(0), yield* modelOf(1)] };
}

/** Whether each is within the tolerance of the other everywhere. It stops at the first place that is not. */
export function* isSameShape(first: Scene, second: Scene, tolerance?: number): Steps<boolean> {
  const [a, b] = [yield* completeIndexOf(first), yield* completeIndexOf(second)];
  if (a.count === 0 || b.count === 0) return a.count === b.count;
  const scales = yield* scalesOf(a, b, facetErrorBetween(first, second), tolerance);
  const limit = scales.tolerance;
  const shapes = [yield* comparedShapeOf(first, scales), yield* comparedShapeOf(second, scales)];
  for (const [shape, other] of [shapes, shapes.toReversed()]) {
    const search = new FarthestSearch(other, limit, true);
    for (let i = 0; i < shape.count; i++) {
      yield* search.cover(shape.patchOf(i));
      if (search.distance > limit) return false;
    }
  }
  return true;
}
