// The edges that a drawing of a mesh may show, whichever way it is seen.
import { inRuns, type Steps } from '../base/steps.ts';
import { toRadians } from '../math/scalar.ts';
import { dot, normalize, subtract, type Vec3, vectorAt } from '../math/vector.ts';
import { sequence } from './arrays.ts';
import { groupSteps, nextCorner, previousCorner, triangleOfCorner } from './corners.ts';
import type { Mesh } from './mesh.ts';
import { BRANCHING, Neighbors, NO_TWIN } from './neighbors.ts';
import { COARSEST_STEP, isStepOfCurve } from './profile.ts';
import { samePositionSteps } from './weld.ts';

/** Never drawn. */
const FLAT = 0;
/** Drawn where it is a silhouette. The second is for two faces of which one is flipped. */
export const SMOOTH = 1;
export const SMOOTH_FLIPPED = 2;
/** No face of this mesh lies across it. It is a border unless the surface goes on anyway, as at a T-junction. */
export const OPEN = 3;
/** The same on a curved surface, which may go on at an angle. */
export const OPEN_CURVED = 4;
/** Always drawn. A shallow one must also lead on to others. */
const CREASE = 5;
const SHALLOW_CREASE = 6;

const FLAT_COSINE = Math.cos(toRadians(0.06));
const CURVED_COSINE = Math.cos(toRadians(7));
const SHALLOWEST_COSINE = Math.cos(toRadians(10));
const SHARP_COSINE = Math.cos(COARSEST_STEP);
/** A crease goes on along an edge that turns from it by less than this angle, and has this share of its bend. */
const LEADING_COSINE = Math.cos(toRadians(25));
const LEADING_SHARE = 0.7;
/** From this bend on, a crease counts even with a loose end. */
const SURE_BEND = toRadians(28);
/** Designed parts have flat faces. A mesh of many edges with a smaller share of flat ones, by squared length, is organic. */
const LEAST_FLAT_SHARE = 0.08;
const FEWEST_ORGANIC_EDGES = 1000;
/** On an organic mesh, creases that are together shorter than this share of its size, or than so many edges, are noise. */
const SHORTEST_CREASE = 0.08;
const FEWEST_CREASE_EDGES = 8;

export interface FeatureEdges {
  /** For each edge, the corner at which it starts, the triangle across it or else its own, and its kind. */
  readonly corners: Uint32Array;
  readonly across: Uint32Array;
  readonly kinds: Uint8Array;
  /** Where each part's edges start, and after that where the last one's end. */
  readonly partStarts: Uint32Array;
  /** Whether it was scanned or sculpted, so that its small bumps mean nothing. */
  readonly isOrganic: boolean;
}

export function* featureEdges(mesh: Mesh): Steps<FeatureEdges> {
  const size = yield* diagonalOfPoints(mesh.positions);
  // The caps of two bodies that touch stay apart, so that each has its border.
  const sameVertex = mesh.isProp ? sequence(mesh.positions.length / 3) : yield* samePositionSteps(mesh.positions);
  const neighbors = yield* Neighbors.of(mesh, sameVertex, size);
  const kinds = new Uint8Array(mesh.triangles.length);
  let [pairCount, allWeight, flatWeight] = [0, 0, 0];
  yield* inRuns(kinds.length, (start, end) => {
    for (let edge = start; edge < end; edge++) {
      if (neighbors.isOfSliver(edge) || isLeftToTwin(neighbors, edge)) continue;
      kinds[edge] = kindByAngle(neighbors, edge);
      if (neighbors.twins[edge] < 0) continue;
      const weight = neighbors.lengthOf(edge) ** 2;
      pairCount++;
      allWeight += weight;
      if (kinds[edge] === FLAT) flatWeight += weight;
    }
  });
  const isOrganic = pairCount >= FEWEST_ORGANIC_EDGES && flatWeight < LEAST_FLAT_SHARE * allWeight;
  const steps: number[] = [];
  yield* forEachOfKind(kinds, SHALLOW_CREASE, (edge) => {
    if (!isOrganic && !isStepOfCurve(neighbors, edge, bendAt(neighbors, edge))) return;
    kinds[edge] = smoothKind(neighbors, edge);
    if (!isOrganic) steps.push(edge);
  });
  yield* isOrganic ? dropShortCreases(neighbors, kinds, size) : mendLooseCreases(neighbors, kinds, steps);
  yield* markCurvedOpenings(neighbors, kinds);
  yield* markFaceBorders(neighbors, kinds);
  return { ...(yield* listEdges(neighbors, kinds)), isOrganic };
}

function* diagonalOfPoints(positions: Float32Array): Steps<number> {
  const low = new Float64Array(3).fill(Infinity);
  const high = new Float64Array(3).fill(-Infinity);
  yield* inRuns(positions.length, (start, end) => {
    for (let i = start; i < end; i++) {
      low[i % 3] = Math.min(low[i % 3], positions[i]);
      high[i % 3] = Math.max(high[i % 3], positions[i]);
    }
  });
  return Math.hypot(...high.map((value, k) => value - low[k]));
}

const isLeftToTwin = ({ twins }: Neighbors, edge: number): boolean => twins[edge] > edge && twins[twins[edge]] === edge;

const smoothKind = (neighbors: Neighbors, edge: number): number =>
  neighbors.twins[edge] >= 0 && neighbors.winding(edge, neighbors.twins[edge]) < 0 ? SMOOTH_FLIPPED : SMOOTH;

function kindByAngle(neighbors: Neighbors, edge: number): number {
  const twin = neighbors.twins[edge];
  if (twin === BRANCHING) return CREASE;
  if (twin === NO_TWIN) return neighbors.mesh.isProp && neighbors.rings[edge] === edge ? CREASE : OPEN;
  const cosine = neighbors.cosine(edge, twin);
  if (cosine > FLAT_COSINE) return FLAT;
  if (cosine > SHALLOWEST_COSINE) return smoothKind(neighbors, edge);
  return cosine > SHARP_COSINE ? SHALLOW_CREASE : CREASE;
}

const forEachOfKind = (kinds: Uint8Array, kind: number, visit: (edge: number) => void): Steps =>
  inRuns(kinds.length, (start, end) => {
    for (let edge = start; edge < end; edge++) if (kinds[edge] === kind) visit(edge);
  });

const endsOf = ({ mesh: { triangles }, sameVertex }: Neighbors, edge: number): number[] => [
  sameVertex[triangles[edge]],
  sameVertex[triangles[nextCorner(edge)]],
];

const bendAt = (neighbors: Neighbors, edge: number): number => Math.acos(neighbors.cosine(edge, neighbors.twins[edge]));

/** Whether `next` leads on from `edge` at their common vertex, nearly straight and with a like bend. */
function leadsOn(neighbors: Neighbors, edge: number, next: number, vertex: number): boolean {
  const at = (index: number): Vec3 => vectorAt(neighbors.mesh.positions, index);
  const [back, on] = [edge, next].map((each) => normalize(subtract(at(farEnd(neighbors, each, vertex)), at(vertex))));
  return -dot(back, on) > LEADING_COSINE && bendAt(neighbors, next) > LEADING_SHARE * bendAt(neighbors, edge);
}

const farEnd = (neighbors: Neighbors, edge: number, vertex: number): number =>
  endsOf(neighbors, edge).find((end) => end !== vertex) ?? vertex;

/**
 * A crease with a loose end goes on along any of the `steps` of curves that lead on from it, so that it does not break
 * up. A shallow one that still has a loose end then is an accident of how a curved face was divided.
 */
function* mendLooseCreases(neighbors: Neighbors, kinds: Uint8Array, steps: readonly number[]): Steps {
  const degrees = new Uint32Array(neighbors.sameVertex.length);
  for (const kind of [OPEN, CREASE, SHALLOW_CREASE]) {
    yield* forEachOfKind(kinds, kind, (edge) => {
      for (const vertex of endsOf(neighbors, edge)) degrees[vertex]++;
    });
  }
  const stepEnds = Uint32Array.from(steps.flatMap((edge) => endsOf(neighbors, edge)));
  const { starts, members } = yield* groupSteps(stepEnds, degrees.length);
  function extend(first: number, start: number): void {
    for (let edge = first, vertex = start; degrees[vertex] === 1; ) {
      const nearby = Array.from(members.subarray(starts[vertex], starts[vertex + 1]), (end) => steps[end >> 1]);
      const next = nearby.find((step) => kinds[step] < OPEN && leadsOn(neighbors, edge, step, vertex));
      if (next === undefined) return;
      kinds[next] = SHALLOW_CREASE;
      degrees[vertex]++;
      [edge, vertex] = [next, farEnd(neighbors, next, vertex)];
      degrees[vertex]++;
    }
  }
  for (const kind of [CREASE, SHALLOW_CREASE]) {
    yield* forEachOfKind(kinds, kind, (edge) => {
      const [a, b] = endsOf(neighbors, edge);
      // An edge that is loose at both ends leads nowhere.
      if (neighbors.twins[edge] >= 0 && degrees[a] + degrees[b] > 2) for (const end of [a, b]) extend(edge, end);
    });
  }
  yield* forEachOfKind(kinds, SHALLOW_CREASE, (edge) => {
    const isLoose = endsOf(neighbors, edge).some((vertex) => degrees[vertex] < 2);
    kinds[edge] = isLoose && bendAt(neighbors, edge) < SURE_BEND ? smoothKind(neighbors, edge) : CREASE;
  });
}

function* dropShortCreases(neighbors: Neighbors, kinds: Uint8Array, size: number): Steps {
  // Creases that meet are joined in a union-find forest of their vertices.
  const parents = sequence(neighbors.sameVertex.length);
  function rootOf(start: number): number {
    let vertex = start;
    while (parents[vertex] !== vertex) vertex = parents[vertex] = parents[parents[vertex]];
    return vertex;
  }
  const chainOf = (edge: number): number => rootOf(endsOf(neighbors, edge)[0]);
  yield* forEachOfKind(kinds, CREASE, (edge) => {
    const [a, b] = endsOf(neighbors, edge).map(rootOf);
    parents[a] = b;
  });
  const lengths = new Float32Array(parents.length);
  const counts = new Uint32Array(parents.length);
  yield* forEachOfKind(kinds, CREASE, (edge) => {
    lengths[chainOf(edge)] += neighbors.lengthOf(edge);
    counts[chainOf(edge)]++;
  });
  yield* forEachOfKind(kinds, CREASE, (edge) => {
    const isShort = lengths[chainOf(edge)] < SHORTEST_CREASE * size || counts[chainOf(edge)] < FEWEST_CREASE_EDGES;
    if (isShort) kinds[edge] = smoothKind(neighbors, edge);
  });
}

function* markCurvedOpenings(neighbors: Neighbors, kinds: Uint8Array): Steps {
  if (!kinds.includes(OPEN)) return;
  const { mesh, sameVertex, twins } = neighbors;
  const isCurved = new Uint8Array(sameVertex.length);
  yield* forEachOfKind(kinds, SMOOTH, (edge) => {
    if (neighbors.cosine(edge, twins[edge]) > CURVED_COSINE) return;
    for (const vertex of endsOf(neighbors, edge)) isCurved[vertex] = 1;
  });
  yield* forEachOfKind(kinds, OPEN, (edge) => {
    if (isCurved[sameVertex[mesh.triangles[previousCorner(edge)]]]) kinds[edge] = OPEN_CURVED;
  });
}

/** Where smoothing groups differ, the file itself says that two faces meet, however smoothly. */
function* markFaceBorders({ mesh: { smoothingGroups: groups }, rings }: Neighbors, kinds: Uint8Array): Steps {
  if (!groups) return;
  yield* inRuns(kinds.length, (start, end) => {
    for (let edge = start; edge < end; edge++) {
      if (rings[edge] < edge && groups[triangleOfCorner(edge)] !== groups[triangleOfCorner(rings[edge])]) {
        kinds[edge] = CREASE;
      }
    }
  });
}

function* listEdges({ mesh: { parts }, twins }: Neighbors, allKinds: Uint8Array) {
  let count = 0;
  yield* inRuns(allKinds.length, (start, end) => {
    for (let edge = start; edge < end; edge++) count += +(allKinds[edge] !== FLAT);
  });
  const [corners, across, kinds] = [new Uint32Array(count), new Uint32Array(count), new Uint8Array(count)];
  const partStarts = new Uint32Array(parts.length + 1);
  let at = 0;
  for (const [index, { triangles }] of parts.entries()) {
    yield* inRuns(triangles.end - triangles.start, (start, end) => {
      for (let edge = (triangles.start + start) * 3; edge < (triangles.start + end) * 3; edge++) {
        if (allKinds[edge] === FLAT) continue;
        corners[at] = edge;
        across[at] = triangleOfCorner(twins[edge] < 0 ? edge : twins[edge]);
        kinds[at++] = allKinds[edge];
      }
    });
    partStarts[index + 1] = at;
  }
  return { corners, across, kinds, partStarts };
}
