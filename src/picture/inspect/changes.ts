// `--diff`: two models as one, and marks on what has changed.
import { type Difference, differenceOf } from '../../analysis/difference/difference.ts';
import type { ChangedRegion } from '../../analysis/difference/regions.ts';
import { cutMesh } from '../../analysis/section/cut.ts';
import { heightsOf, type Plane } from '../../analysis/section/section.ts';
import { cached, cachedLast } from '../../base/cached.ts';
import { cachedSteps, inRuns, ResumableWork, type Steps } from '../../base/steps.ts';
import { counted, grouped } from '../../base/words.ts';
import { Growable } from '../../geometry/growable.ts';
import { BLACK, WHITE } from '../../image/color.ts';
import { translation } from '../../math/matrix.ts';
import { add, length, scale, subtract, type Vec3, vectorAt } from '../../math/vector.ts';
import { DIM, INVERSE, type Line } from '../../present/text-layout.ts';
import type { Scene } from '../../scene/scene.ts';
import { isAsking, type Shot } from '../../settings/inspection.ts';
import type { Subject } from '../picture.ts';
import { distanceText, lossOf, placeTexts } from './change-report.ts';
import {
  CHANGE_COLORS,
  type ChangedPiece,
  type ChangeKind,
  changedPieces,
  changedScene,
  colorOfPiece,
} from './changed-scene.ts';
import { type Callout, type Highlight, highlightMesh, type MarkupMaker, type Site } from './markup.ts';
import { swatch } from './page.ts';

/** They tell the kinds apart where there are no colors. */
const SIGNS: Record<ChangeKind, string> = { added: '+', removed: '-', moved: '~' };
/** Of each kind. More would bury the model. */
const [MOST_DOTS, MOST_CALLOUTS] = [100, 2];

interface Changes {
  readonly difference: Difference;
  readonly scene: Scene;
  readonly pieces: readonly ChangedPiece[];
  /** For each piece. */
  readonly outlines: readonly Float64Array[];
  readonly byKind: ReadonlyMap<ChangeKind, readonly ChangedRegion[]>;
  readonly highlights: readonly Highlight[];
}

/** Where a change shows best: on the outer of the two surfaces. */
const markOf = ({ kind, peak }: ChangedRegion): Vec3 => peak[kind === 'removed' ? 0 : 1];

/** The edges that run along the tolerance. Drawn as lines, they show a change that is too thin to cover a pixel. */
function* outlineOf(
  { mesh: { origin, positions, triangles }, distances }: ChangedPiece,
  tolerance: number,
): Steps<Float64Array> {
  const ends = new Growable(Float64Array);
  const isOnRim = (vertex: number): boolean => Math.abs(distances[vertex]) <= Math.fround(tolerance);
  yield* inRuns(triangles.length, (start, end) => {
    for (let i = start; i < end; i++) {
      const [from, to] = [triangles[i], triangles[i % 3 === 2 ? i - 2 : i + 1]];
      if (!isOnRim(from) || !isOnRim(to)) continue;
      for (const vertex of [from, to]) for (const value of add(origin, vectorAt(positions, vertex))) ends.push(value);
    }
  });
  return ends.view();
}

function* findChanges(first: Scene, second: Scene, tolerance: number | undefined): Steps<Changes> {
  const difference = yield* differenceOf(first, second, tolerance);
  const pieces = yield* changedPieces(difference);
  const outlines: Float64Array[] = [];
  for (const piece of pieces) outlines.push(yield* outlineOf(piece, difference.tolerance));
  const byKind = new Map(pieces.map(({ kind }) => [kind, difference.regions.filter((region) => region.kind === kind)]));
  const highlights = [
    ...pieces.map((piece, i) => ({ mesh: highlightMesh(outlines[i], 'lines'), color: colorOfPiece(piece) })),
    ...[...byKind].map(([kind, regions]) => ({
      mesh: highlightMesh(regions.slice(0, MOST_DOTS).flatMap(markOf), 'points'),
      color: CHANGE_COLORS[kind],
    })),
  ].filter(({ mesh }) => mesh.positions.length > 0);
  const scene = yield* changedScene(difference, pieces, first.view);
  return { difference, scene, pieces, outlines, byKind, highlights };
}

const workOn = cached((first: Scene) =>
  cached((second: Scene) =>
    cachedLast((tolerance: number | undefined) => new ResumableWork(findChanges(first, second, tolerance))),
  ),
);

/** A subject that `changedSubject` has made. */
export interface ChangedSubject extends Subject {
  readonly changes?: Changes;
  readonly warnings?: readonly string[];
}

/** The one model that shows how the second of two differs from the first. They must be in one unit. */
export function* changedSubject([first, second]: readonly Subject[], shot: Shot): Steps<ChangedSubject> {
  const changes = yield* workOn(first.scene)(second.scene)(shot.tolerance).result();
  const warnings = [first, second].flatMap((model) => (lossOf(model) ? `${model.name} ${lossOf(model)}` : []));
  // The colored scene is a patchwork of both, and would give wrong answers. Other questions get the marks alone.
  const colorBy = shot.colorBy === 'distance' ? undefined : shot.colorBy;
  const scene = shot.box || isAsking({ ...shot, diff: false, colorBy }) ? second.scene : changes.scene;
  return { ...second, units: first.units, scene, described: second, changes, warnings };
}

function legendOf({ difference, byKind }: Changes, subject: Subject): Line[] {
  const { same, maxDistance, meanDistance, rmsDistance, tolerance } = difference;
  const text = (distance: number): string => distanceText(distance, subject);
  const kinds = [...byKind].map(
    ([kind, regions]): Line => [
      ...swatch(CHANGE_COLORS[kind]),
      [`${SIGNS[kind]} ${kind}: ${counted(regions.length, 'region')}, up to ${text(regions[0].maxDistance)}`],
    ],
  );
  const averages = `mean ${text(meanDistance)}, RMS ${text(rmsDistance)}`;
  if (same) {
    const figures: Line[] = maxDistance > 0 ? [[[`${averages}, largest ${text(maxDistance)}`, DIM]]] : [];
    return [[[`the same, within ${text(tolerance)}`]], ...figures];
  }
  const before: Line[] = byKind.has('moved') ? [[...swatch(CHANGE_COLORS.removed), ['  where it was']]] : [];
  return [...kinds, ...before, [[averages, DIM]]];
}

/** The spaces set it off from a picture that is itself made of signs. */
const labelOf = ({ kind, maxDistance }: ChangedRegion): Line => [
  [
    ` ${SIGNS[kind]}${distanceText(maxDistance)} `,
    { background: CHANGE_COLORS[kind], color: kind === 'removed' ? BLACK : WHITE },
  ],
];

function calloutsOf({ byKind }: Changes, plane: Plane | undefined, most: number): Callout[] {
  const isKept = (region: ChangedRegion): boolean =>
    !plane || plane.sign * (markOf(region)[plane.axis] - plane.position) <= 0;
  return [...byKind.values()]
    .flatMap((regions) => regions.filter(isKept).slice(0, most))
    .sort((a, b) => b.maxDistance - a.maxDistance)
    .map((region) => ({ position: markOf(region), line: labelOf(region) }));
}

/** A region's outline, and its mark, as segments. */
function edgesOf({ pieces, outlines, difference }: Changes, region: ChangedRegion): Float64Array {
  const { kind, center, size } = region;
  const edges = [...markOf(region), ...markOf(region)];
  for (const ends of outlines.filter((_, i) => pieces[i].kind === kind)) {
    for (let at = 0; at < ends.length; at += 6) {
      const isWithin = center.every(
        (middle, axis) => Math.abs(ends[at + axis] - middle) <= size[axis] / 2 + difference.tolerance,
      );
      if (isWithin) edges.push(...ends.subarray(at, at + 6));
    }
  }
  return Float64Array.from(edges);
}

function siteOf(changes: Changes, region: ChangedRegion, subject: Subject): Site {
  const { kind, center, size, maxDistance, peak } = region;
  const outward = scale(subtract(peak[1], peak[0]), kind === 'removed' ? -1 : 1);
  const [place] = placeTexts(region, changes.difference.tolerance);
  return {
    description: `${distanceText(maxDistance, subject)} ${kind} ${region.scattered ? `in ${grouped(region.scattered)} scattered places` : `at ${place}`}`,
    center,
    // A stray point has no size, and is seen with the surface that it strays from.
    radius: Math.max(length(size) / 2, maxDistance),
    directions: [outward],
    // There may be thousands of sites, and only one is flown to.
    get edges() {
      return edgesOf(changes, region);
    },
  };
}

/** Both surfaces where a section passes through a change, which its cap would hide. */
const tracesOf = cached(({ pieces }: Changes) =>
  cachedSteps(function* (plane: Plane): Steps<Highlight[]> {
    const traces: Highlight[] = [];
    for (const piece of pieces) {
      const { mesh } = piece;
      const { heights } = yield* heightsOf(mesh, translation(mesh.origin), plane);
      const { crossings } = yield* cutMesh(mesh, heights);
      const ends = crossings.flatMap(({ from, to }) =>
        [from, to].flatMap((end) => add(mesh.origin, end).with(plane.axis, plane.position)),
      );
      if (ends.length > 0) traces.push({ mesh: highlightMesh(ends, 'lines'), color: colorOfPiece(piece) });
    }
    return traces;
  }),
);

export const changeMarkup: MarkupMaker = function* ({ subject, cut }, { colorBy, views }) {
  const { changes, warnings = [] }: ChangedSubject = subject;
  if (!changes) return undefined;
  const traces = cut ? yield* tracesOf(changes)(cut.plane) : [];
  // A color scale has the colors to itself.
  const withoutSwatch = (line: Line): Line => line.filter(([, style]) => !(colorBy && style?.background));
  return {
    highlights: colorBy ? [] : [...changes.highlights, ...traces],
    callouts: colorBy ? [] : calloutsOf(changes, cut?.plane, views === '4' ? 1 : MOST_CALLOUTS),
    legend: [...warnings.map((text): Line => [[text, INVERSE]]), ...legendOf(changes, subject).map(withoutSwatch)],
    sites: () => changes.difference.regions.map((region) => siteOf(changes, region, subject)),
  };
};
