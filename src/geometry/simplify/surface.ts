import { clamp } from '../../math/scalar.ts';
import { faceNormals } from '../face-normals.ts';
import type { Mesh } from '../mesh.ts';
import { firstAtSamePosition } from '../weld.ts';
import { collapse } from './collapse.ts';
import { piecesOf, surfaceOf } from './cut.ts';
import { joined, type Layout, layoutOf, type Patch, patchOf } from './patch.ts';
import { type Delivery, sphereAround } from './pieces.ts';
import { trianglesByPlace } from './spatial-order.ts';

/** The most triangles that are simplified together. The simplifier's memory stays small, and in the cache. */
const BLOCK_SIZE = 16_384;
/** In radii of the mesh. Where less is needed, so little is on screen that the full mesh is cheap. */
const FINEST_ERROR = 3e-4;
const COARSEST_FIRST_ERROR = 0.0015;
/** From one level's error to the next. Large levels are far apart, as they take long to build and much memory. */
const SMALL_STEP = Math.SQRT2;
const LARGE_STEP = 3;
/** For levels between those sizes, and for tiny ones, of which a scene may have thousands. */
const MIDDLE_STEP = 2;
const FEW_TRIANGLES = 500;
/** A level is worth keeping if it has at most this share of the last one's triangles, or of the mesh's. */
const WORTHWHILE_SHARE = 0.85;
const FIRST_SHARE = 0.7;
/** With less of its area left, a mesh is losing leaves, wires or crumbs: each too small to see, but not all together. */
const LEAST_AREA_SHARE = 0.85;
const FEWEST_TRIANGLES = 10;

/** Lets keys be read, and garbage be collected. */
const PAUSE: Delivery = { pieces: [], error: 0, endsLevel: false };

interface Measures {
  readonly count: number;
  readonly area: number;
  readonly radius: number;
}

const sum = (numbers: number[]): number => numbers.reduce((total, number) => total + number, 0);
const countOf = (patches: Patch[]): number => sum(patches.map(({ triangles }) => triangles.length / 3));

function areaOf(patch: Patch, { width }: Layout): number {
  const faces = faceNormals(surfaceOf(patch, width));
  let area = 0;
  for (let at = 3; at < faces.length; at += 4) area += faces[at];
  return area;
}

/** All of a mesh's triangles, cut into pieces. */
export function* wholeSurface(mesh: Mesh): Generator<Delivery> {
  const layout = layoutOf(mesh);
  const blocks = trianglesByPlace(mesh.positions, mesh.triangles, BLOCK_SIZE);
  for (const triangles of blocks) {
    const pieces = piecesOf(patchOf(mesh, layout, triangles, 0), layout, false);
    yield { pieces, error: 0, endsLevel: triangles === blocks.at(-1) };
  }
}

/** Ever simpler copies of a mesh's triangles. */
export function* surfaceLevels(mesh: Mesh): Generator<Delivery> {
  const layout = layoutOf(mesh);
  const radius = sphereAround(mesh.positions)[3];
  if (radius === 0) return;
  const count = mesh.triangles.length / 3;
  const error = radius * clamp(100 / count, FINEST_ERROR, COARSEST_FIRST_ERROR);
  const blocks = trianglesByPlace(mesh.positions, mesh.triangles, BLOCK_SIZE);
  yield PAUSE;
  const spans = blocks.length > 1 ? blockSpans(mesh, blocks) : undefined;

  let area = 0;
  const patches: Patch[] = [];
  for (const [block, triangles] of blocks.entries()) {
    yield PAUSE;
    const patch = patchOf(mesh, layout, triangles, block, spans);
    area += areaOf(patch, layout);
    patches.push(spans ? collapse(patch, layout, error) : patch);
  }
  yield* coarserLevels(patches, layout, { count, area, radius }, error);
}

function stepAt(count: number): number {
  if (count > 12 * BLOCK_SIZE) return LARGE_STEP;
  return count > FEW_TRIANGLES && count < 4 * BLOCK_SIZE ? SMALL_STEP : MIDDLE_STEP;
}

/** `patches` are within `error` of the full mesh. */
function* coarserLevels(patches: Patch[], layout: Layout, full: Measures, error: number): Generator<Delivery> {
  const { radius, area: fullArea } = full;
  let mostWorthwhile = FIRST_SHARE * full.count;
  // Errors add up from copy to copy, so several levels are made from one source.
  let source = patches;
  while (error < radius && mostWorthwhile > FEWEST_TRIANGLES) {
    const count = countOf(patches);
    if (count <= mostWorthwhile) {
      if (sum(patches.map((patch) => areaOf(patch, layout))) <= LEAST_AREA_SHARE * fullArea) return;
      for (const patch of patches) {
        yield { pieces: piecesOf(patch, layout, true), error, endsLevel: patch === patches.at(-1) };
      }
      mostWorthwhile = WORTHWHILE_SHARE * count;
    }
    const larger = joinSmall(patches, layout);
    if (count * 3 < countOf(source) || larger.length < patches.length) source = larger;
    error *= stepAt(count);
    patches = [];
    for (const patch of source) {
      patches.push(collapse(patch, layout, error));
      yield PAUSE;
    }
  }
}

/** For each vertex, the first and the last block that has a corner at its position. */
function blockSpans({ positions, triangles }: Mesh, blocks: Uint32Array[]): Float32Array {
  const sameVertex = firstAtSamePosition(positions);
  const spans = new Float32Array(sameVertex.length * 2).fill(-1);
  blocks.forEach((items, block) => {
    for (let i = 0; i < items.length; i++) {
      for (let k = 0; k < 3; k++) {
        const at = sameVertex[triangles[items[i] * 3 + k]] * 2;
        if (spans[at] < 0) spans[at] = block;
        spans[at + 1] = block;
      }
    }
  });
  for (let at = 0; at < spans.length; at++) spans[at] = spans[sameVertex[at >> 1] * 2 + (at & 1)];
  return spans;
}

/** Joining two patches frees the cut between them. */
function joinSmall(patches: Patch[], { width }: Layout): Patch[] {
  const larger: Patch[] = [];
  for (const patch of patches) {
    const last = larger.at(-1);
    if (last && countOf([last, patch]) <= 2 * BLOCK_SIZE) larger[larger.length - 1] = joined(last, patch, width);
    else larger.push(patch);
  }
  return larger;
}
