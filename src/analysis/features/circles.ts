// The circles in a section.
import { cached } from '../../base/cached.ts';
import { cachedSteps, inRuns, type Steps } from '../../base/steps.ts';
import { nextCorner } from '../../geometry/corners.ts';
import { add, cross, dot, length, scale, subtract, type Vec3, vectorAt } from '../../math/vector.ts';
import type { Scene } from '../../scene/scene.ts';
import { chainLoops, type Point, type Segment, signedArea } from '../section/loops.ts';
import type { Plane } from '../section/section.ts';
import { type Entries, gatherEntries } from '../spatial/entries.ts';
import { compareRound } from './bores.ts';
import { axesAround, type Cylinder, cylinderAlong, offsetFrom, squareTo } from './cylinder.ts';
import type { RoundFeature } from './feature.ts';
import { joinedSurfaceOf, precisionAt } from './joined.ts';
import { isFreeForm, RoundFinder, roundFinderOf } from './round-at.ts';
import {
  arcThrough,
  goesAround,
  isHexagonal,
  LEAST_BEND,
  ROUNDNESS,
  turnsEvenly,
  WIDEST_UNEVEN_FACET,
} from './roundness.ts';

export interface SectionCircle {
  readonly center: Vec3;
  /** Through the corners of the facets. */
  readonly diameter: number;
  /** Whether the solid is outside it. */
  readonly isHole: boolean;
}

/** How many runs of a loop's corners are tried for the circle that most of it lies on. */
const RUNS = 8;

/** As in a section, a vertex in the plane counts as cut away. Each segment's owner is its triangle. */
function* crossingsOf(index: Entries, { axis, sign, position }: Plane): Steps<Segment<number>[]> {
  const { corners } = index;
  const heightOf = (corner: number): number => sign * (corners[corner * 3 + axis] - position);
  function pointBetween(below: number, above: number): Point {
    const share = heightOf(below) / (heightOf(below) - heightOf(above));
    const mixed = (k: number): number => corners[below * 3 + k] * (1 - share) + corners[above * 3 + k] * share;
    return [mixed((axis + 1) % 3), mixed((axis + 2) % 3)];
  }
  const segments: Segment<number>[] = [];
  yield* inRuns(index.count, (start, end) => {
    for (let owner = start; owner < end; owner++) {
      let from: Point | undefined;
      let to: Point | undefined;
      for (let edge = owner * 3; edge < owner * 3 + 3; edge++) {
        const next = nextCorner(edge);
        if (heightOf(edge) < 0 && heightOf(next) >= 0) to = pointBetween(edge, next);
        else if (heightOf(edge) >= 0 && heightOf(next) < 0) from = pointBetween(next, edge);
      }
      if (from && to) segments.push({ from, to, owner });
    }
  });
  return segments;
}

/** Leaves out the points that lie along a side, as where the cut met the diagonal of a facet. */
function cornersOfLoop(loop: readonly Vec3[], precision: number): Vec3[] {
  const isStraight = (before: Vec3, point: Vec3, after: Vec3): boolean => {
    const [into, out] = [subtract(point, before), subtract(after, point)];
    const doubleArea = length(cross(into, out));
    return doubleArea <= precision * length(add(into, out)) || doubleArea < LEAST_BEND * dot(into, out);
  };
  const corners: Vec3[] = [];
  for (const [i, point] of loop.entries())
    if (!isStraight(corners.at(-1) ?? loop[loop.length - 1], point, loop[i + 1] ?? corners[0] ?? loop[0]))
      corners.push(point);
  return corners;
}

/** The circle that most of a loop lies on, if there is one. */
export function circleOfLoop(loop: readonly Vec3[], normal: Vec3, precision: number): Cylinder | undefined {
  const corners = cornersOfLoop(loop, precision);
  const [u, v] = axesAround(normal);
  const runLength = Math.max(4, Math.floor(corners.length / 3));
  for (let run = 0; run < RUNS && corners.length >= 5; run++) {
    const first = Math.floor((run * corners.length) / RUNS);
    const some = Array.from({ length: runLength }, (_, i) => corners[(first + i) % corners.length]);
    const guess = cylinderAlong(normal, some);
    const isOn = (point: Vec3): boolean =>
      Math.abs(offsetFrom(guess, point)) <= 1.5 * precision + ROUNDNESS * guess.radius;
    if (!some.every(isOn)) continue;
    const circle = cylinderAlong(normal, corners.filter(isOn));
    const angleOf = (point: Vec3): number =>
      Math.atan2(dot(subtract(point, circle.center), v), dot(subtract(point, circle.center), u));
    const sidesOf = (points: readonly Vec3[]) =>
      points
        .slice(1)
        .flatMap((to, i) => (isOn(points[i]) && isOn(to) ? [arcThrough([points[i], to].map(angleOf))] : []));
    const sweeps = sidesOf(some).map(([, sweep]) => sweep);
    if (!turnsEvenly(sweeps)) continue;
    const facetAngle = Math.max(...sweeps);
    const widest = Math.max(1.05 * facetAngle, WIDEST_UNEVEN_FACET);
    const arcs = sidesOf([...corners, corners[0]]).filter(([, sweep]) => sweep <= widest);
    if (goesAround(arcs) && !isHexagonal(facetAngle)) return circle;
  }
  return undefined;
}

/** A loop with this many points is a circle as it stands, if they and its sides keep within this share of the radius. */
const FINE_POINTS = 2000;
const FINE_ERROR = 2e-5;

/** Such a loop's diameter is right to more digits than are shown, so its wall need not be found. */
function fineCircleOf(points: readonly Point[]): { center: Point; radius: number } | undefined {
  if (points.length < FINE_POINTS) return undefined;
  const some = Array.from({ length: 64 }, (_, i): Vec3 => [...points[Math.floor((i * points.length) / 64)], 0]);
  const {
    center: [x, y],
    radius,
  } = cylinderAlong([0, 0, 1], some);
  const isOn = (dx: number, dy: number): boolean =>
    Math.abs(Math.sqrt(dx * dx + dy * dy) - radius) <= FINE_ERROR * radius;
  const isFine = points.every((point, i) => {
    const next = points[(i + 1) % points.length];
    return isOn(point[0] - x, point[1] - y) && isOn((point[0] + next[0]) / 2 - x, (point[1] + next[1]) / 2 - y);
  });
  // A sliver along an arc does not go around it.
  return isFine && Math.abs(signedArea(points)) > 3 * radius * radius ? { center: [x, y], radius } : undefined;
}

/** Every section is searched, and most have no circle, so they do not pay for the index's tree. */
export const searchedEntriesOf = cachedSteps(gatherEntries);

function* findCircles(scene: Scene, plane: Plane): Steps<SectionCircle[]> {
  const index = yield* searchedEntriesOf(scene);
  if (index.isCloud) return [];
  const { axis, position } = plane;
  const normal = vectorAt([0, 0, 0].with(axis, 1));
  const inScene = ([x, y]: Point): Vec3 =>
    vectorAt([position, position, position].with((axis + 1) % 3, x).with((axis + 2) % 3, y));
  const { loops } = yield* chainLoops(yield* crossingsOf(index, plane), 8 * index.rounding);

  const circles: SectionCircle[] = [];
  let outward: number | undefined;
  for (const { points, owner } of loops) {
    yield;
    const fine = fineCircleOf(points);
    if (fine) {
      // The largest loop runs as those around solids do, even in a mesh that is inside out.
      outward ??= Math.sign(
        loops.map((each) => signedArea(each.points)).reduce((a, b) => (Math.abs(b) > Math.abs(a) ? b : a)),
      );
      circles.push({
        center: inScene(fine.center),
        diameter: 2 * fine.radius,
        isHole: outward * signedArea(points) < 0,
      });
      continue;
    }
    const loop = points.map(inScene);
    // A cut across a twisted triangulation misses the corners, but the wall has them.
    const wall = keepsTo(cylinderAlong(normal, loop), loop) ? yield* wallOf(scene, owner) : undefined;
    const ofWall = wall && length(cross(wall.axis, normal)) < 1e-3 && circleOfWall(wall, loop);
    const circle = ofWall || circleOfLoop(loop, normal, precisionAt(index, owner));
    if (!circle) continue;
    const inward = squareTo(subtract(circle.center, vectorAt(index.corners, owner * 3)), normal);
    const { normals } = yield* joinedSurfaceOf(scene);
    const isHole = dot(vectorAt(normals, owner), inward) > 0;
    circles.push({ center: vectorAt(circle.center.with(axis, position)), diameter: 2 * circle.radius, isHole });
  }
  return circles.sort(compareRound);
}

/** A wall's circle, if a loop keeps to it all the way round. */
function circleOfWall({ center, axis, diameter }: RoundFeature, loop: readonly Vec3[]): Cylinder | undefined {
  const level = add(center, scale(axis, dot(subtract(loop[0], center), axis)));
  const circle = { center: level, axis, radius: diameter / 2 };
  return keepsTo(circle, loop) ? circle : undefined;
}

function keepsTo(circle: Cylinder, loop: readonly Vec3[]): boolean {
  const sagitta = circle.radius * (1 - Math.cos(WIDEST_UNEVEN_FACET / 2));
  return loop.every((point) => Math.abs(offsetFrom(circle, point)) <= sagitta);
}

function* wallOf(scene: Scene, triangle: number): Steps<RoundFeature | undefined> {
  const surface = yield* joinedSurfaceOf(scene);
  const finder = isFreeForm(surface, triangle) ? new RoundFinder(surface) : yield* roundFinderOf(scene);
  return yield* finder.ofTriangle(triangle);
}

const circlesOf = cached((scene: Scene) => cachedSteps((plane: Plane) => findCircles(scene, plane)));

/** The round loops where a plane cuts a scene in its default pose, narrowest first. They are kept with the plane. */
export const sectionCircles = (scene: Scene, plane: Plane): Steps<SectionCircle[]> => circlesOf(scene)(plane);
