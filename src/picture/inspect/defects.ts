import { heightsOf, type Plane } from '../../analysis/section/section.ts';
import { topologyOf } from '../../analysis/topology/topology.ts';
import { OrientedUnionFind } from '../../analysis/topology/union-find.ts';
import { cached, getOrCreate } from '../../base/cached.ts';
import { finish } from '../../base/steps.ts';
import { counted } from '../../base/words.ts';
import { sequence } from '../../geometry/arrays.ts';
import { createMesh, type Mesh } from '../../geometry/mesh.ts';
import { firstAtSamePosition } from '../../geometry/weld.ts';
import { fromSrgb, type Rgb } from '../../image/color.ts';
import { boundsOfPoints, centerOf, sizeOf } from '../../math/bounds.ts';
import { translation } from '../../math/matrix.ts';
import { length, type Vec3, vectorAt } from '../../math/vector.ts';
import type { Line } from '../../present/text-layout.ts';
import type { Annotation } from '../../render/options.ts';
import type { Scene } from '../../scene/scene.ts';
import { findingsOf } from '../verdict.ts';
import { swatch } from './page.ts';

const KINDS = {
  open: { noun: 'open edge', color: fromSrgb(1, 0.1, 0.1) },
  nonManifold: { noun: 'non-manifold edge', color: fromSrgb(0.85, 0.1, 1) },
  flipped: { noun: 'flipped edge', color: fromSrgb(1, 0.62, 0) },
};
export const BACK_FACE_COLOR = fromSrgb(0.25, 0.45, 0.95);

/** How much of a mark shows through what is in front of it. */
const SHOW_THROUGH = 0.4;

/** One hole, or faulty edges that hang together. */
export interface DefectSite {
  readonly kind: keyof typeof KINDS;
  /** Six numbers each, in the scene's coordinates. */
  readonly edges: Float64Array;
  readonly center: Vec3;
  readonly radius: number;
}

function siteOf(kind: DefectSite['kind'], edges: Float64Array): DefectSite {
  const bounds = boundsOfPoints(edges);
  return { kind, edges, center: centerOf(bounds), radius: length(sizeOf(bounds)) / 2 };
}

/** In float32, about the first point. */
function meshOf(points: Float64Array, kind: 'lines' | 'points'): Mesh {
  const origin = points.length > 0 ? vectorAt(points) : undefined;
  const positions = new Float32Array(points.length);
  for (let i = 0; i < points.length; i++) positions[i] = points[i] - points[i % 3];
  return createMesh({ origin, positions, [kind]: sequence(points.length / 3) });
}

function connectedRuns(edges: Float64Array): Float64Array[] {
  const same = firstAtSamePosition(meshOf(edges, 'lines').positions);
  const pieces = new OrientedUnionFind(edges.length / 6);
  for (let end = 0; end < same.length; end++) pieces.join(end >> 1, same[end] >> 1, 0);
  const runs = new Map<number, number[]>();
  finish(pieces.grouped()).groupOf.forEach((group, edge) => {
    getOrCreate(runs, group, () => []).push(...edges.subarray(edge * 6, edge * 6 + 6));
  });
  return [...runs.values()].map((run) => Float64Array.from(run));
}

/** Holes first, and the larger of each kind before the smaller. */
export const sitesOf = cached((scene: Scene): DefectSite[] => {
  const { holes, nonManifoldEdges, flippedEdges } = topologyOf(scene).places();
  const largestFirst = (kind: DefectSite['kind'], runs: readonly Float64Array[]): DefectSite[] =>
    runs.map((run) => siteOf(kind, run)).sort((a, b) => b.radius - a.radius);
  return [
    ...largestFirst('open', holes),
    ...largestFirst('nonManifold', connectedRuns(nonManifoldEdges)),
    ...largestFirst('flipped', connectedRuns(flippedEdges)),
  ];
});

export function describeSite({ kind, edges }: DefectSite): string {
  const count = counted(edges.length / 6, KINDS[kind].noun);
  return kind === 'open' ? `a hole of ${count}` : count;
}

function joined(runs: readonly Float64Array[]): Float64Array {
  const all = new Float64Array(runs.reduce((sum, run) => sum + run.length, 0));
  let filled = 0;
  for (const run of runs) {
    all.set(run, filled);
    filled += run.length;
  }
  return all;
}

/** Each site also gets a dot on its edges, so that one far smaller than a pixel shows. */
const marksOf = cached((scene: Scene): { mesh: Mesh; color: Rgb }[] =>
  Object.entries(KINDS).flatMap(([kind, { color }]) => {
    const runs = sitesOf(scene).flatMap((site) => (site.kind === kind ? site.edges : []));
    const [lines, dots] = [joined(runs), joined(runs.map((run) => run.subarray(0, 3)))];
    return runs.length > 0 ? [meshOf(lines, 'lines'), meshOf(dots, 'points')].map((mesh) => ({ mesh, color })) : [];
  }),
);

const keptBy = cached((plane: Plane) =>
  cached((mesh: Mesh): Mesh => {
    const { heights } = finish(heightsOf(mesh, translation(mesh.origin), plane));
    const lines = mesh.lines.filter((_, i, ends) => heights[ends[i]] + heights[ends[i ^ 1]] <= 0);
    return createMesh({ ...mesh, lines, points: mesh.points.filter((point) => heights[point] <= 0), parts: undefined });
  }),
);

/** What a section has cut away is not marked. */
export const defectMarks = (scene: Scene, strokeWidth: number, plane: Plane | undefined): Annotation[] =>
  marksOf(scene).map(({ mesh, color }) => ({
    mesh: plane ? keptBy(plane)(mesh) : mesh,
    color,
    width: strokeWidth * (mesh.points.length > 0 ? 2.25 : 1.25),
    showThrough: SHOW_THROUGH,
  }));

/** In the words of `info`, with the color of what is marked. */
export function defectLegend(scene: Scene, notes: readonly string[] = []): Line[] {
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
