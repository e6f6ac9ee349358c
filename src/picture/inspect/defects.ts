import { surveyScene } from '../../analysis/topology/surfaces.ts';
import { topologyOf } from '../../analysis/topology/topology.ts';
import { cached, getOrCreate } from '../../base/cached.ts';
import { finish } from '../../base/steps.ts';
import { counted } from '../../base/words.ts';
import { concatenated } from '../../geometry/arrays.ts';
import { OrientedUnionFind } from '../../geometry/union-find.ts';
import { firstAtSamePosition } from '../../geometry/weld.ts';
import { fromSrgb, type Rgb } from '../../image/color.ts';
import { boundsOfPoints, centerOf, diagonalOf } from '../../math/bounds.ts';
import { add, cross, length, scale, subtract, type Vec3, vectorAt } from '../../math/vector.ts';
import type { Line } from '../../present/text-layout.ts';
import type { Scene } from '../../scene/scene.ts';
import { findingsOf } from '../verdict.ts';
import { type Highlight, highlightMesh, type MarkupMaker, type Site } from './markup.ts';
import { swatch } from './page.ts';
import { lengthText } from './rulers.ts';

const KINDS = {
  open: { noun: 'open edge', color: fromSrgb(1, 0.1, 0.1) },
  nonManifold: { noun: 'non-manifold edge', color: fromSrgb(0.85, 0.1, 1) },
  flipped: { noun: 'flipped edge', color: fromSrgb(1, 0.62, 0) },
};
export const BACK_FACE_COLOR = fromSrgb(0.25, 0.45, 0.95);

/** One hole, or faulty edges that hang together. */
interface DefectSite extends Site {
  readonly kind: keyof typeof KINDS;
}

function siteOf(kind: DefectSite['kind'], edges: Float64Array): DefectSite {
  const bounds = boundsOfPoints(edges);
  const [center, radius] = [centerOf(bounds), diagonalOf(bounds) / 2];
  const count = counted(edges.length / 6, KINDS[kind].noun);
  const description = `${kind === 'open' ? `a hole of ${count}` : count}, ${lengthText(2 * radius)} across`;
  const facing = scale(facingOf(edges, center), kind === 'open' ? 1 : -1);
  const isLoop = length(facing) > 0.01 * radius ** 2;
  return { kind, description, edges, center, radius, directions: isLoop ? [facing, scale(facing, -1)] : [] };
}

/** The way that a hole opens. Its edges run as their faces do, and so clockwise when it is seen from outside. */
function facingOf(edges: Float64Array, center: Vec3): Vec3 {
  let sum: Vec3 = [0, 0, 0];
  for (let end = 0; end < edges.length / 3; end += 2) {
    sum = add(sum, cross(subtract(vectorAt(edges, end + 1), center), subtract(vectorAt(edges, end), center)));
  }
  return sum;
}

function connectedRuns(edges: Float64Array): Float64Array[] {
  const same = firstAtSamePosition(highlightMesh(edges, 'lines').positions);
  const pieces = new OrientedUnionFind(edges.length / 6);
  for (let end = 0; end < same.length; end++) pieces.join(end >> 1, same[end] >> 1, 0);
  const runs = new Map<number, number[]>();
  finish(pieces.grouped()).groupOf.forEach((group, edge) => {
    getOrCreate(runs, group, () => []).push(...edges.subarray(edge * 6, edge * 6 + 6));
  });
  return [...runs.values()].map((run) => Float64Array.from(run));
}

/** Holes first, and the larger of each kind before the smaller. */
const sitesOf = cached((scene: Scene): DefectSite[] => {
  const { holes, nonManifoldEdges, flippedEdges } = topologyOf(scene).places();
  const largestFirst = (kind: DefectSite['kind'], runs: readonly Float64Array[]): DefectSite[] =>
    runs.map((run) => siteOf(kind, run)).sort((a, b) => b.radius - a.radius);
  return [
    ...largestFirst('open', holes),
    ...largestFirst('nonManifold', connectedRuns(nonManifoldEdges)),
    ...largestFirst('flipped', connectedRuns(flippedEdges)),
  ];
});

/** Each site also gets a dot on its edges, so that one far smaller than a pixel shows. */
const marksOf = cached((scene: Scene): Highlight[] =>
  Object.entries(KINDS).flatMap(([kind, { color }]) => {
    const runs = sitesOf(scene).flatMap((site) => (site.kind === kind ? site.edges : []));
    const starts = runs.map((run) => run.subarray(0, 3));
    const [lines, dots] = [concatenated(Float64Array, runs), concatenated(Float64Array, starts)];
    return runs.length > 0
      ? [highlightMesh(lines, 'lines'), highlightMesh(dots, 'points')].map((mesh) => ({ mesh, color }))
      : [];
  }),
);

/** In the words of `info`, with the color of what is marked. */
function defectLegend(scene: Scene, notes: readonly string[] = []): Line[] {
  const topology = topologyOf(scene);
  const { defects } = topology;
  const { holes, nonManifold, flipped, insideOut, ...unmarked } = findingsOf({ ...topology, notes });
  const marked = (color: Rgb, text: string | undefined): Line[] => (text ? [[...swatch(color), [text]]] : []);
  const below = (text: string | undefined): Line[] => (text ? [[[`   ${text}`]]] : []);
  const showsBacks = holes || flipped || insideOut || nonManifold?.isFault;
  const lines = [
    ...marked(KINDS.open.color, holes && counted(defects.openEdges, KINDS.open.noun)),
    ...below(holes && `in ${counted(defects.holes, 'hole')}`),
    ...marked(KINDS.nonManifold.color, nonManifold?.text),
    ...marked(KINDS.flipped.color, flipped?.text),
    ...marked(BACK_FACE_COLOR, showsBacks ? 'back faces' : undefined),
    ...below(insideOut?.text),
    ...Object.values(unmarked).flatMap((finding): Line[] => (finding ? [[[finding.text]]] : [])),
  ];
  return lines.length > 0 ? lines : [[['no defects']]];
}

export const defectMarkup: MarkupMaker = function* ({ visible, subject }, { defects }) {
  if (!defects) return undefined;
  yield* surveyScene(visible);
  return { highlights: marksOf(visible), legend: defectLegend(visible, subject.notes), sites: () => sitesOf(visible) };
};
