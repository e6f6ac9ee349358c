// What `--measure` finds, and how that is marked.
import { separationOf } from '../../analysis/features/between.ts';
import { distanceFromAxis } from '../../analysis/features/cylinder.ts';
import type { Feature } from '../../analysis/features/feature.ts';
import { featureAt } from '../../analysis/features/feature-at.ts';
import { nearestPoint } from '../../analysis/spatial/nearest.ts';
import { type SpatialIndex, SurfaceHit, spatialIndexOf } from '../../analysis/spatial/spatial-index.ts';
import { cached } from '../../base/cached.ts';
import { cachedSteps, type Steps } from '../../base/steps.ts';
import { fromSrgb } from '../../image/color.ts';
import { boundsOfPoints, centerOf, diagonalOf } from '../../math/bounds.ts';
import { dot, meanOfPoints, subtract, type Vec3, vectorAt } from '../../math/vector.ts';
import { BOLD, type Line } from '../../present/text-layout.ts';
import type { Scene } from '../../scene/scene.ts';
import type { Measurement } from '../../settings/inspection.ts';
import type { SightedCallout } from './callouts.ts';
import { FeatureWords } from './feature-words.ts';
import { sightOfFeature } from './in-sight.ts';
import { type Highlight, highlightMesh, type Markup, type MarkupMaker, type Site } from './markup.ts';
import { swatch } from './page.ts';
import { boreMarkup, circleMarkup } from './round-marks.ts';
import { lengthText } from './rulers.ts';

const FEATURE_COLOR = fromSrgb(1, 0.5, 0);
const SPAN_COLOR = fromSrgb(0.95, 0.15, 0.6);
/** A position that is farther from the model than this share of its diagonal may be a mistake. */
const FAR = 0.01;

interface Measured {
  readonly features: readonly Feature[];
  readonly highlights: readonly Highlight[];
}

function highlightsOf(features: readonly Feature[]): Highlight[] {
  const marks = features.map(({ outline, position }) => ({
    mesh: outline.length > 0 ? highlightMesh(outline, 'lines') : highlightMesh(position, 'points'),
    color: FEATURE_COLOR,
  }));
  if (features.length < 2) return marks;
  const { from, to } = separationOf(features[0], features[1]);
  const span = (['lines', 'points'] as const).map((kind) => highlightMesh([...from, ...to], kind));
  return [...marks, ...span.map((mesh) => ({ mesh, color: SPAN_COLOR }))];
}

/** The feature at each position of a measurement. A model of lines alone has none. */
export const measuredIn = cached((scene: Scene) =>
  cachedSteps(function* (positions: Measurement): Steps<Measured> {
    const features: Feature[] = [];
    for (const position of positions) {
      const feature = yield* featureAt(scene, position);
      if (feature) features.push(feature);
    }
    return { features, highlights: highlightsOf(features) };
  }),
);

/** A short position at which `--measure` finds a feature. A hole's center still finds it after its size has changed. */
export function* positionFor(scene: Scene, feature: Feature): Steps<Vec3> {
  const diagonal = diagonalOf((yield* spatialIndexOf(scene)).bounds);
  const short = (point: Vec3): Vec3 => vectorAt(point.map((value) => Number(lengthText(value, diagonal / 100))));
  const center = feature.kind === 'bore' && short(feature.center);
  return center && (yield* featureAt(scene, center)) === feature ? center : short(feature.position);
}

/** How far a position is from the model, if that is worth saying. The air in a hole counts as the hole. */
function farness(index: SpatialIndex, position: Vec3, feature: Feature): number | undefined {
  const isInHole =
    feature.kind === 'bore' &&
    distanceFromAxis(feature, position) <= feature.diameter / 2 &&
    Math.abs(dot(subtract(position, feature.center), feature.axis)) <=
      feature.depth / 2 + FAR * diagonalOf(index.bounds);
  const hit = new SurfaceHit();
  return !isInHole && nearestPoint(index, position, hit) && hit.distance > FAR * diagonalOf(index.bounds)
    ? hit.distance
    : undefined;
}

function siteOfFeature(index: SpatialIndex, feature: Feature, description: string): Site {
  const { outline, position } = feature;
  const edges = outline.length > 0 ? outline : Float64Array.of(...position, ...position);
  const bounds = boundsOfPoints(edges);
  const radius = diagonalOf(bounds) / 2 || diagonalOf(index.bounds) / 10;
  const directions = 'normal' in feature ? [feature.normal] : 'axis' in feature ? [feature.axis] : [];
  return { description, center: centerOf(bounds), radius, edges, directions };
}

function* markupOfMeasurement(
  { visible, subject, cut }: Parameters<MarkupMaker>[0],
  positions: Measurement,
): Steps<Markup> {
  const index = yield* spatialIndexOf(visible);
  const { features, highlights } = yield* measuredIn(visible)(positions);
  if (features.length === 0) return { legend: [[['no surface or point to measure']]] };
  const words = new FeatureWords(index, subject.units);
  const legend = features.flatMap((feature, i): Line[] => {
    const line: Line = [...swatch(FEATURE_COLOR), [words.feature(feature).text]];
    const far = farness(index, positions[i], feature);
    return far ? [line, [[`   ${positions[i].join(',')} is ${words.length(far)} from the surface`]]] : [line];
  });
  const callouts = features.map(
    (feature): SightedCallout => ({
      position: feature.position,
      line: [[words.feature(feature).label]],
      sight: (camera) => sightOfFeature(index, cut?.plane, camera, feature),
    }),
  );
  if (features.length > 1) {
    const { text, label } = words.between(features[0], features[1]);
    const { from, to } = separationOf(features[0], features[1]);
    legend.push([...swatch(SPAN_COLOR), [text, BOLD]]);
    callouts.unshift({ position: meanOfPoints([from, to]), line: [[label, BOLD]] });
  }
  const sites = (): Site[] => features.map((feature) => siteOfFeature(index, feature, words.feature(feature).text));
  return { highlights, callouts, legend, sites };
}

/** The measurements, the bores and the circles of a section. */
export const measurementMarkup: MarkupMaker = function* (model, shot) {
  const markups: Markup[] = [];
  for (const positions of shot.measure ?? []) markups.push(yield* markupOfMeasurement(model, positions));
  for (const make of [boreMarkup, circleMarkup]) markups.push((yield* make(model, shot)) ?? {});
  return {
    // Of two marks in one place the later shows, and a measured hole should stand out from the others.
    highlights: markups.toReversed().flatMap(({ highlights = [] }) => highlights),
    callouts: markups.flatMap(({ callouts = [] }) => callouts),
    legend: markups.flatMap(({ legend = [] }) => legend),
    sites: () => markups.flatMap(({ sites }) => sites?.() ?? []),
  };
};
