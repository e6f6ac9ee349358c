// Each triangle is measured at its center. Where a wall may be thinner elsewhere on it, the triangles behind it are
// clipped to its outline, and it is measured where they come nearest.
import { RUN_LENGTH, type Steps } from '../../base/steps.ts';
import { diagonalOf } from '../../math/bounds.ts';
import {
  add,
  dot,
  length,
  meanOfPoints,
  pointBetween,
  scale,
  subtract,
  type Vec3,
  vectorAt,
} from '../../math/vector.ts';
import type { Scene } from '../../scene/scene.ts';
import { cosineOfEntry } from '../spatial/entries.ts';
import { forEachNearSlabs } from '../spatial/in-slabs.ts';
import { axesAlong, longestEdgeLength, SLAB } from '../spatial/slabs.ts';
import { boxesOfNodes } from '../spatial/tree.ts';
import { type FaultySpot, type Finding, gatherFindings } from './findings.ts';
import { type Passage, passageFrom, TAPERED } from './passage.ts';
import { clipToPrism, cornersOfEntry } from './polygons.ts';
import { centerOfEntry, isBuried, type PrintSolid, printSolidOf } from './solid.ts';
import { type WallMeasure, wallAcross } from './wall-gauge.ts';

export interface Walls {
  /** Null if no two faces have material between them, as in a sheet or a cloud. */
  readonly thinnestWall: number | null;
  /** In the middle of that wall. */
  readonly thinnestAt: Vec3 | null;
  /** If not, walls with a side missing were not measured, so there may be thinner ones. */
  readonly isClosed: boolean;
  /** Thinnest first. The value is the thickness, and the size is about the area of one side. */
  readonly findings: readonly Finding[];
  /** Three for each entry of the scene's index, near its corners: the depth of material. NaN at sharp edges, and where unknown. */
  readonly thicknesses: Float32Array;
}

/** A wall is sought only where it would be thinner than the best so far by this factor. */
const GAIN = 0.995;
/** The search behind a triangle leaves out this share of its rim, where all the triangles of a fan meet. */
const RIM = 0.05;
/** How far toward the middle a point is moved, so that its ray does not run along an edge. */
const NUDGE = 1e-4;

const middleOf = ({ passage: { point, normal }, value }: WallMeasure): Vec3 => add(point, scale(normal, -value / 2));

/** Whether a node may hold the other side of a wall, by the box around its normals. */
function mayOppose(normalBoxes: Float64Array, node: number, normal: Vec3): boolean {
  let least = 0;
  for (let axis = 0; axis < 3; axis++)
    least += normal[axis] * normalBoxes[node * 6 + axis + (normal[axis] < 0 ? 3 : 0)];
  return -least >= TAPERED;
}

class WallSurvey {
  readonly thicknesses: Float32Array;
  /** The thinnest place of each triangle that is below the limit. */
  readonly thin = new Map<number, WallMeasure>();
  thinnest?: WallMeasure = undefined;
  /** How far the ray from each center went. */
  private readonly depths: Float32Array;
  private readonly region = new Float64Array(3 * SLAB);
  private readonly solid: PrintSolid;
  private readonly limit: number;
  private readonly normalBoxes: Float64Array;
  private readonly diagonal: number;

  constructor(solid: PrintSolid, limit: number, normalBoxes: Float64Array) {
    this.solid = solid;
    this.normalBoxes = normalBoxes;
    this.diagonal = diagonalOf(solid.index.bounds);
    this.limit = limit;
    this.thicknesses = new Float32Array(solid.count * 3).fill(Number.NaN);
    this.depths = new Float32Array(solid.count).fill(Number.NaN);
  }

  sample(entry: number): void {
    const { index, normals, areas, tolerance } = this.solid;
    const edge = longestEdgeLength(index.corners, entry);
    // A triangle that is narrower than its rounding faces no way in particular.
    if (2 * areas[entry] <= edge * Math.min(tolerance, 16 * index.rounding)) return;
    const center = centerOfEntry(index.corners, entry);
    const passage = passageFrom(this.solid, center, vectorAt(normals, entry));
    this.depths[entry] = passage?.depth ?? Infinity;
    this.thicknesses.fill(this.record(entry, passage), entry * 3, entry * 3 + 3);
    if (!passage || edge < passage.depth) return;
    cornersOfEntry(index.corners, entry).forEach((corner, k) => {
      const near = passageFrom(this.solid, pointBetween(corner, center, 0.25), passage.normal);
      this.thicknesses[entry * 3 + k] = this.record(entry, near);
    });
  }

  refine(entry: number): void {
    const { index, normals, tolerance } = this.solid;
    const bound = this.boundFor(entry);
    // A small triangle is as thick as at its center, but over still smaller ones, which find it from their side.
    const edge = longestEdgeLength(index.corners, entry);
    if (Number.isNaN(this.depths[entry]) || (edge < bound && this.depths[entry] - edge / 2 > bound)) return;
    const normal = vectorAt(normals, entry);
    const triangle = cornersOfEntry(index.corners, entry);
    const center = meanOfPoints(triangle);
    axesAlong(index.corners, entry, normal)?.forEach((axis, k) => {
      const heights = triangle.map((corner) => dot(pointBetween(corner, center, RIM), axis));
      const [low, high] = [Math.min(...heights), Math.max(...heights)];
      this.region.set(k < 2 ? [...axis, low, high] : [...axis, low - bound, high - tolerance], k * SLAB);
    });
    const visit = (other: number): void => {
      if (-cosineOfEntry(normals, other, normal) >= TAPERED) this.measureToward(entry, triangle, normal, other);
    };
    forEachNearSlabs(index, this.region, visit, (node) => !mayOppose(this.normalBoxes, node, normal));
  }

  /** Only a wall thinner than this would change anything. */
  private boundFor(entry: number): number {
    const own = this.thin.get(entry);
    return own ? GAIN * own.value : Math.max(GAIN * (this.thinnest?.value ?? this.diagonal), this.limit);
  }

  private measureToward(entry: number, triangle: Vec3[], normal: Vec3, other: number): void {
    const { index, tolerance } = this.solid;
    const depthOf = (point: Vec3): number => dot(subtract(triangle[0], point), normal);
    const behind = cornersOfEntry(index.corners, other);
    const bound = this.boundFor(entry);
    if (behind.every((corner) => depthOf(corner) >= bound)) return;
    const overlap = clipToPrism(behind, triangle, normal, 0);
    if (overlap.length < 3) return;
    const middle = meanOfPoints(overlap);
    // The nearest corner may be buried in another body, so the others are tried in turn.
    for (const corner of [...overlap, middle].sort((a, b) => depthOf(a) - depthOf(b))) {
      // Where a wall tapers to nothing, it is measured where its sides can first be told apart.
      const clear = (3 * tolerance - depthOf(corner)) / (depthOf(middle) - depthOf(corner));
      const point = pointBetween(
        corner,
        middle,
        Math.abs(depthOf(corner)) < 3 * tolerance && clear < 1 ? Math.max(clear, NUDGE) : NUDGE,
      );
      const depth = depthOf(point);
      if (depth >= this.boundFor(entry)) return;
      if (depth > 2 * tolerance) this.record(entry, passageFrom(this.solid, add(point, scale(normal, depth)), normal));
    }
  }

  private record(entry: number, passage: Passage | undefined): number {
    if (!passage) return Number.NaN;
    const { solid } = this;
    const matters = passage.depth < Math.max(this.limit, this.thinnest?.value ?? Infinity);
    if ((matters || solid.bodyCount > 1) && isBuried(solid, passage.point, passage.normal)) return Number.NaN;
    // Telling a wall from an edge takes searches, which are spared where the material is thick anyway.
    if (!matters) return passage.depth;
    const wall = wallAcross(solid, passage);
    const value = wall?.value ?? Number.NaN;
    if (value < (this.thinnest?.value ?? Infinity)) this.thinnest = wall;
    if (wall && value < (this.thin.get(entry)?.value ?? this.limit)) this.thin.set(entry, wall);
    return passage.depth < this.limit ? Math.max(value, passage.depth) : passage.depth;
  }
}

/** A spot belongs to the smaller of its two triangles, so that two pockets over one large triangle stay two findings. */
function spotsOf({ areas }: PrintSolid, { thin, thicknesses }: WallSurvey, limit: number): FaultySpot[] {
  const thinShare = (entry: number): number =>
    thicknesses.subarray(entry * 3, entry * 3 + 3).reduce((sum, value) => sum + Number(value < limit), 0) / 3;
  return Array.from(thin, ([own, measurement]): FaultySpot => {
    const { exit } = measurement.passage;
    const [entry, larger] = areas[own] < areas[exit] ? [own, exit] : [exit, own];
    const partner = thinShare(larger) > 0.5 ? larger : undefined;
    const size = (areas[own] * thinShare(own)) / 2;
    return { entry, partner, position: middleOf(measurement), value: measurement.value, size };
  });
}

/** The two sides of one thin point need not share a corner, and are then found one after the other. */
const withoutRepeats = (findings: readonly Finding[]): Finding[] =>
  findings.filter(({ position, value }, i) => i === 0 || length(subtract(position, findings[i - 1].position)) > value);

/** Findings are the walls that are thinner than `minWall` by more than rounding. */
export function* wallsOf(scene: Scene, minWall = 0): Steps<Walls> {
  const solid = yield* printSolidOf(scene);
  const { index, count, isClosed, tolerance } = solid;
  const limit = minWall - 2 * tolerance;
  const survey = new WallSurvey(solid, limit, yield* boxesOfNodes({ corners: solid.normals, stride: 3 }, index));
  for (const pass of ['sample', 'refine'] as const) {
    // In the order of the tree, each ray finds what it needs still in the cache.
    for (let i = 0; i < count; i++) {
      survey[pass](index.order[i]);
      if (i % RUN_LENGTH === 0) yield;
    }
  }
  const { thicknesses, thinnest } = survey;
  // What is thinner than the thinnest wall is an edge.
  const least = Math.fround(thinnest?.value ?? Infinity);
  for (let i = 0; i < thicknesses.length; i++) if (thicknesses[i] < least) thicknesses[i] = Number.NaN;
  const findings = yield* gatherFindings(
    index,
    spotsOf(solid, survey, limit),
    (spot, other) => spot.value < other.value,
  );
  return {
    thinnestWall: thinnest?.value ?? null,
    thinnestAt: thinnest ? middleOf(thinnest) : null,
    isClosed,
    findings: withoutRepeats(findings.sort((a, b) => a.value - b.value)),
    thicknesses,
  };
}
