// The print checks on the model: colored faces, a dot for each finding, the figures, and sites to fly to.
import { crossingTrianglesOf } from '../../analysis/print/crossings.ts';
import type { Finding } from '../../analysis/print/findings.ts';
import { type PrintSolid, printSolidOf } from '../../analysis/print/solid.ts';
import type { Walls } from '../../analysis/print/walls.ts';
import { nearestPoint } from '../../analysis/spatial/nearest.ts';
import { SurfaceHit } from '../../analysis/spatial/spatial-index.ts';
import { cached } from '../../base/cached.ts';
import { counted } from '../../base/words.ts';
import { fromSrgb, type Rgb } from '../../image/color.ts';
import { diagonalOf } from '../../math/bounds.ts';
import { clamp } from '../../math/scalar.ts';
import { add, scale, type Vec3, vectorAt } from '../../math/vector.ts';
import type { Line } from '../../present/text-layout.ts';
import { unitSuffix } from '../fact-rows.ts';
import { bedUnder } from './bed-outline.ts';
import { heightOverCut } from './in-sight.ts';
import { type Highlight, highlightMesh, type MarkupMaker, type Site } from './markup.ts';
import { swatch } from './page.ts';
import { lengthText } from './rulers.ts';
import { overhangFieldsOf, wallFieldsOf } from './shape-fields.ts';
import { OVERLAP_COLOR } from './stage.ts';

// They differ in lightness as well as in hue, from each other and from the default clay.
const THIN_COLOR = fromSrgb(0.9, 0.2, 0.05);
const OVERHANG_COLOR = fromSrgb(0.2, 0.55, 1);
const BED_COLORS = { fits: fromSrgb(0.35, 0.75, 0.45), fails: fromSrgb(1, 0.75, 0) };

/** Most findings are inside the material or under it. */
const DOT_SHOW_THROUGH = 0.9;
const FEW_FINDINGS = 8;

const dotsOf = cached((findings: readonly Finding[]) =>
  highlightMesh(
    findings.flatMap(({ position }) => position),
    'points',
  ),
);
const linesOf = cached((segments: Float64Array) => highlightMesh(segments, 'lines'));

const dots = (findings: readonly Finding[], color: Rgb): Highlight => ({
  mesh: dotsOf(findings),
  color,
  showThrough: DOT_SHOW_THROUGH,
  // A few must be found at a glance, and many must not hide the model.
  width: findings.length <= FEW_FINDINGS ? 3.5 : undefined,
});

const marked = (color: Rgb, text: string): Line => [...swatch(color), [text]];
const below = (text: string): Line => [[`   ${text}`]];

const placeText = (solid: PrintSolid, position: Vec3): string =>
  position.map((value) => lengthText(value, diagonalOf(solid.index.bounds))).join(', ');

/** `depth` is how far the finding lies under its triangle. It is shown with enough around it to tell where it is. */
function siteOf(solid: PrintSolid, { position, entry }: Finding, words: string, across: number, depth = 0): Site {
  const normal = vectorAt(solid.normals, entry);
  const surface = add(position, scale(normal, depth));
  return {
    description: `${words} at ${placeText(solid, position)}`,
    center: position,
    radius: clamp(across / 2, diagonalOf(solid.index.bounds) / 12, diagonalOf(solid.index.bounds) / 4),
    edges: Float64Array.of(...surface, ...surface),
    directions: [normal],
  };
}

/** With no wall under the limit, the thinnest is marked all the same. */
const wallsToMark = cached((solid: PrintSolid) =>
  cached(({ findings, thinnestAt, thinnestWall }: Walls): readonly Finding[] => {
    if (findings.length > 0 || !thinnestAt || thinnestWall === null) return findings;
    const hit = new SurfaceHit();
    nearestPoint(solid.index, thinnestAt, hit);
    return [{ position: thinnestAt, entry: hit.entry, value: thinnestWall, size: 0 }];
  }),
);

const wallMarkup: MarkupMaker = function* ({ visible, subject, cut }, { minWall }) {
  if (minWall === undefined) return undefined;
  const { walls, thin, limit, measure } = yield* wallFieldsOf(visible, minWall);
  const solid = yield* printSolidOf(visible);
  const findings = wallsToMark(solid)(walls);
  if (findings.length === 0) return { legend: [[['no wall to measure']]] };
  const text = (thickness: number): string => lengthText(thickness) + unitSuffix(subject);
  const count = walls.findings.length;
  const [thinnest] = findings;
  return {
    scales:
      count > 0 ? [{ source: thin.name, low: 0, high: limit, colors: [THIN_COLOR], endsAtHigh: true, measure }] : [],
    highlights: [dots(findings, THIN_COLOR)],
    callouts:
      heightOverCut(cut?.plane, thinnest.position) > 0
        ? []
        : [{ position: thinnest.position, line: [[text(thinnest.value)]] }],
    legend: [
      marked(THIN_COLOR, `thinnest wall ${text(walls.thinnestWall ?? thinnest.value)}`),
      below(`at ${placeText(solid, thinnest.position)}`),
      ...(minWall > 0 ? [below(`${count > 0 ? counted(count, 'place') : 'none'} under ${text(minWall)}`)] : []),
      ...(walls.isClosed ? [] : [below('open: may be thinner')]),
    ],
    sites: () =>
      findings.map((each) => siteOf(solid, each, `wall ${text(each.value)}`, Math.sqrt(each.size), each.value / 2)),
  };
};

const overhangMarkup: MarkupMaker = function* ({ visible, subject }, { maxOverhang, up }) {
  if (maxOverhang === undefined) return undefined;
  const { overhangs, steep } = yield* overhangFieldsOf(visible, up, maxOverhang);
  const solid = yield* printSolidOf(visible);
  const { findings, overhangArea } = overhangs;
  if (findings.length === 0) return { legend: [[[`no overhang over ${maxOverhang} deg`]]] };
  const text = (area: number): string => lengthText(area) + unitSuffix(subject, '^2');
  return {
    scales: [{ source: steep.name, low: 0, high: 1, colors: [OVERHANG_COLOR] }],
    highlights: [dots(findings, OVERHANG_COLOR)],
    legend: [
      marked(OVERHANG_COLOR, `overhang area ${text(overhangArea)}`),
      below(`${counted(findings.length, 'place')} over ${maxOverhang} deg`),
    ],
    sites: () =>
      findings.map((each) =>
        siteOf(solid, each, `${Math.round(each.value)} deg, area ${text(each.size)}`, Math.sqrt(each.size)),
      ),
  };
};

const crossingMarkup: MarkupMaker = function* ({ visible, subject, cut }, { crossings }) {
  if (!crossings) return undefined;
  const { crossingTriangles, findings, segments } = yield* crossingTrianglesOf(visible);
  const solid = yield* printSolidOf(visible);
  const overlap = cut?.overlap;
  const lines = [linesOf(segments), ...(overlap ? [overlap.edges] : [])];
  const onCut = overlap && `${lengthText(overlap.area)}${unitSuffix(subject, '^2')} overlap on the cut`;
  const count = counted(crossingTriangles, 'crossing triangle');
  return {
    highlights: [...lines.map((mesh) => ({ mesh, color: OVERLAP_COLOR })), dots(findings, OVERLAP_COLOR)],
    legend: [
      findings.length > 0 ? marked(OVERLAP_COLOR, count) : [['no crossing triangles']],
      ...(onCut ? [findings.length > 0 ? below(onCut) : marked(OVERLAP_COLOR, onCut)] : []),
    ],
    sites: () =>
      findings.map((each) =>
        siteOf(solid, each, `crossing ${lengthText(each.size)}${unitSuffix(subject)} long`, each.size / 2),
      ),
  };
};

const bedMarkup: MarkupMaker = function* ({ visible, subject }, { bed, up }) {
  if (!bed) return undefined;
  const { fit, outline } = yield* bedUnder(visible, up, ...bed);
  const color = fit.fitsBed ? BED_COLORS.fits : BED_COLORS.fails;
  const turned = fit.turnDegrees === 0 ? [] : [below(`turned by ${lengthText(fit.turnDegrees, 100)} deg`)];
  const needs = fit.size.map((side) => lengthText(side, Math.max(...fit.size))).join('x') + unitSuffix(subject);
  return {
    highlights: [{ mesh: outline, color }],
    legend: [
      marked(color, `${fit.fitsBed ? 'fits' : 'does not fit'} ${bed.join('x')}`),
      ...(fit.fitsBed ? [] : [below(`needs ${needs}`)]),
      ...turned,
    ],
  };
};

/** In the order of their legends and sites. */
export const PRINT_MARKUPS: readonly MarkupMaker[] = [wallMarkup, overhangMarkup, crossingMarkup, bedMarkup];
