// The labels of round holes, and of the circles in a section.
import { findBores } from '../../analysis/features/bores.ts';
import { type SectionCircle, searchedEntriesOf, sectionCircles } from '../../analysis/features/circles.ts';
import { distanceFromAxis } from '../../analysis/features/cylinder.ts';
import type { RoundFeature } from '../../analysis/features/feature.ts';
import type { Plane } from '../../analysis/section/section.ts';
import { spatialIndexOf } from '../../analysis/spatial/spatial-index.ts';
import { cached, getOrCreate } from '../../base/cached.ts';
import { InputError } from '../../base/errors.ts';
import type { Steps } from '../../base/steps.ts';
import { counted } from '../../base/words.ts';
import { Growable } from '../../geometry/growable.ts';
import { fromSrgb } from '../../image/color.ts';
import { scale, vectorAt } from '../../math/vector.ts';
import { BOLD, DIM, type Line } from '../../present/text-layout.ts';
import type { Scene } from '../../scene/scene.ts';
import { sceneBounds } from '../../scene/world-points.ts';
import { isAsking } from '../../settings/inspection.ts';
import type { SightedCallout } from './callouts.ts';
import { FeatureWords } from './feature-words.ts';
import { isCutAway, sightOfFeature, towardEye } from './in-sight.ts';
import { type Highlight, highlightMesh, type MarkupMaker, type Site } from './markup.ts';
import { swatch } from './page.ts';
import { lengthText } from './rulers.ts';

/** Apart from the blue of overhangs, and the orange of what is measured. */
const BORE_COLOR = fromSrgb(0.05, 0.6, 0.05);
/** The legend lies over the picture, so it lists only this many diameters. */
const MOST_SIZES = 6;
/** With more circles than this, their labels would hide the section. */
const MOST_CIRCLES = 40;

type Circular = Pick<RoundFeature, 'diameter'> & Partial<RoundFeature>;

/** A line for each diameter, with how many have it. If there are too many, the commonest are listed. */
function sizeLines(rounds: readonly Circular[], words: FeatureWords, indent = ''): Line[] {
  const sizes = new Map<string, Circular[]>();
  for (const round of rounds)
    getOrCreate(sizes, `${round.isHexagon ? 'hex' : 'dia'} ${words.length(round.diameter)}`, () => []).push(round);
  const commonest = new Set([...sizes.values()].sort((a, b) => b.length - a.length).slice(0, MOST_SIZES));
  const lines = [...sizes].flatMap(([size, equals]): Line[] => {
    if (!commonest.has(equals)) return [];
    const depths = equals.flatMap(({ depth }) => depth ?? []).sort((a, b) => a - b);
    const [least, most] = [depths[0], depths[depths.length - 1]];
    const range = depths.length === 0 || lengthText(least) === lengthText(most) ? '' : `${lengthText(least)} to `;
    return [
      [
        [`${indent}${equals.length} x ${size}`],
        [depths.length > 0 ? `, depth ${range}${words.length(most)}` : '', DIM],
      ],
    ];
  });
  return sizes.size > MOST_SIZES
    ? [...lines, [[`${indent}and ${counted(sizes.size - MOST_SIZES, 'other size')}`, DIM]]]
    : lines;
}

const rimsOf = cached((bores: readonly RoundFeature[]): Highlight[] => {
  const rims = new Growable(Float64Array);
  for (const { outline } of bores) rims.append(outline, outline.length);
  return [{ mesh: highlightMesh(rims.view(), 'lines'), color: BORE_COLOR }];
});

const siteOfBore = (bore: RoundFeature, words: FeatureWords): Site => ({
  description: words.feature(bore).text,
  center: bore.center,
  radius: Math.hypot(bore.diameter, bore.depth) / 2,
  edges: bore.outline,
  directions: [bore.axis, scale(bore.axis, -1)],
});

export const boreMarkup: MarkupMaker = function* ({ visible, subject, cut }, shot) {
  if (!shot.bores) return undefined;
  const [index, { bores }] = [yield* spatialIndexOf(visible), yield* findBores(visible)];
  if (bores.length === 0) return { legend: [[['no round holes']]] };
  const words = new FeatureWords(index, subject.units);
  const noun = bores.some(({ isHexagon }) => isHexagon) ? 'hole' : 'round hole';
  const kept = bores.filter((bore) => !isCutAway(bore, cut?.plane));
  return {
    highlights: rimsOf(bores),
    callouts: kept.map(
      (bore): SightedCallout => ({
        position: bore.center,
        line: [[words.feature(bore).label, BOLD]],
        sight: (camera) => sightOfFeature(index, cut?.plane, camera, bore),
      }),
    ),
    legend: [[...swatch(BORE_COLOR), [counted(bores.length, noun)]], ...sizeLines(bores, words, '   ')],
    sites: () => kept.map((bore) => siteOfBore(bore, words)),
  };
};

const isCircleOf = ({ center, diameter }: SectionCircle, bore: RoundFeature): boolean =>
  Math.abs(bore.diameter - diameter) + distanceFromAxis(bore, center) < 0.01 * diameter;

/** A scene that is too large to measure can still be cut. */
function* circlesIfMeasurable(scene: Scene, plane: Plane): Steps<SectionCircle[]> {
  try {
    return yield* sectionCircles(scene, plane);
  } catch (error) {
    if (error instanceof InputError) return [];
    throw error;
  }
}

export const circleMarkup: MarkupMaker = function* ({ visible, subject, cut }, shot) {
  // Circles are found in the default pose.
  const isPosed = visible.clips.length > 0 && shot.time !== undefined && !isAsking(shot);
  if (!cut || isPosed) return undefined;
  const { plane } = cut;
  const circles = yield* circlesIfMeasurable(visible, plane);
  if (circles.length === 0) return undefined;
  const { rounding } = yield* searchedEntriesOf(visible);
  const words = new FeatureWords({ rounding, bounds: sceneBounds(visible) }, subject.units);
  if (circles.length > MOST_CIRCLES) return shot.bores ? undefined : { legend: sizeLines(circles, words) };
  const labeled = shot.bores ? (yield* findBores(visible)).bores : [];
  const callouts = circles
    .filter((circle) => !labeled.some((bore) => isCircleOf(circle, bore)))
    .map(({ center, diameter, isHole }): SightedCallout => {
      // The middle of a solid circle is often that of a hole too.
      const aside = (plane.axis + 1) % 3;
      const position = isHole ? center : vectorAt(center.with(aside, center[aside] + 0.4 * diameter));
      return {
        position,
        line: [[words.diameter(diameter), BOLD]],
        // From the side that is cut away, nothing is in front of the cut.
        sight: (camera) =>
          plane.sign * towardEye(camera, position)[plane.axis] > 0.05 ? { position, isHidden: false } : undefined,
      };
    });
  return { callouts };
};
