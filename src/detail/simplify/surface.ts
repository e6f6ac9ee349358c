import { faceNormals } from '../../geometry/face-normals.ts';
import type { Mesh } from '../../geometry/mesh.ts';
import { firstAtSamePosition } from '../../geometry/weld.ts';
import { clamp } from '../../math/scalar.ts';
import { collapse } from './collapse.ts';
import { bytesAt, piecesOf, surfaceOf } from './cut.ts';
import { joinPatches, patchOf, type RowLayout, rowLayoutOf, type SurfacePatch } from './patch.ts';
import { type LevelChunk, sphereAround } from './pieces.ts';
import { withoutSlivers } from './sketch.ts';
import { byPlace } from './spatial-order.ts';

/** The most triangles that are simplified together. The simplifier's memory stays small, and in the cache. */
const BLOCK_SIZE = 16_384;
/** The most triangles that blocks are joined to, and the same after a step that left more than a share of them. */
const USUAL_JOIN = 2 * BLOCK_SIZE;
const STALLED_JOIN = 6 * BLOCK_SIZE;
const STALLED_SHARE = 0.9;
/** Cuts keep all of the full mesh's vertices, so those of a huge mesh have to go sooner. */
const LEAST_JOINED_SHARE = 1 / 40;
/** In radii of the mesh. Where less is needed, so little is on screen that the full mesh is cheap. */
const FINEST_ERROR = 3e-4;
const COARSEST_FIRST_ERROR = 0.0015;
/**
 * From one level's error to the next, by the triangles in the first. The usual sizes on a terminal are closest. Large
 * levels take long to build and much memory, and a scene may have thousands of tiny ones.
 */
const STEPS = [
  { upTo: 500, step: 2 },
  { upTo: 2000, step: Math.SQRT2 },
  { upTo: 10_000, step: 1.26 },
  { upTo: 64_000, step: Math.SQRT2 },
  { upTo: 200_000, step: 2 },
];
const LARGEST_STEP = 3;
/** A level is worth keeping if it has at most this share of the last one's triangles, or of the mesh's. */
const WORTHWHILE_SHARE = 0.88;
const FIRST_SHARE = 0.7;
/** With less of its area left, a mesh is losing leaves, wires or crumbs: each too small to see, but not all together. */
const LEAST_AREA_SHARE = 0.85;
const FEWEST_TRIANGLES = 10;

/** Lets keys be read, and garbage be collected. */
const PAUSE: LevelChunk = { pieces: [], error: 0, endsLevel: false };

interface Measures {
  readonly count: number;
  readonly area: number;
  readonly radius: number;
}

const sum = (numbers: number[]): number => numbers.reduce((total, number) => total + number, 0);
const countOf = (patches: SurfacePatch[]): number => sum(patches.map(({ triangles }) => triangles.length / 3));

function areaOf(patch: SurfacePatch, { width }: RowLayout): number {
  const faces = faceNormals(surfaceOf(patch, width));
  let area = 0;
  for (let at = 3; at < faces.length; at += 4) area += faces[at];
  return area;
}

/** All of a mesh's triangles, cut into pieces. */
export function* wholeSurface(mesh: Mesh): Generator<LevelChunk> {
  const layout = rowLayoutOf(mesh);
  const blocks = byPlace(mesh.positions, mesh.triangles, 3, BLOCK_SIZE);
  const spans = blockSpans(mesh, blocks);
  for (const [block, triangles] of blocks.entries()) {
    const patch = patchOf(mesh, layout, triangles, block, spans);
    const pieces = piecesOf(patch, layout, mesh.diagonals && bytesAt(mesh.diagonals, triangles));
    yield { pieces, error: 0, endsLevel: triangles === blocks.at(-1) };
  }
}

/** Ever simpler copies of a mesh's triangles. */
export function* surfaceLevels(full: Mesh): Generator<LevelChunk> {
  const layout = rowLayoutOf(full);
  const radius = sphereAround(full.positions)[3];
  if (radius === 0) return;
  const count = full.triangles.length / 3;
  const error = radius * clamp(70 / count, FINEST_ERROR, COARSEST_FIRST_ERROR);
  const mesh = count > BLOCK_SIZE && !full.poseSignatures ? withoutSlivers(full, error) : full;
  const blocks = byPlace(mesh.positions, mesh.triangles, 3, BLOCK_SIZE);
  yield PAUSE;
  const spans = blocks.length > 1 ? blockSpans(mesh, blocks) : undefined;

  let area = 0;
  const patches: SurfacePatch[] = [];
  for (const [block, triangles] of blocks.entries()) {
    yield PAUSE;
    const patch = patchOf(mesh, layout, triangles, block, spans);
    area += areaOf(patch, layout);
    patches.push(count > BLOCK_SIZE ? collapse(patch, layout, error) : patch);
  }
  yield* coarserLevels(patches, layout, { count, area, radius }, error);
}

/** `patches` are within `error` of the full mesh. */
function* coarserLevels(
  patches: SurfacePatch[],
  layout: RowLayout,
  full: Measures,
  error: number,
): Generator<LevelChunk> {
  const { radius, area: fullArea } = full;
  let mostWorthwhile = FIRST_SHARE * full.count;
  let lastCount = Infinity;
  // Errors add up from copy to copy, so several levels are made from one source.
  let source = patches;
  while (error < radius && mostWorthwhile > FEWEST_TRIANGLES) {
    const count = countOf(patches);
    if (count <= mostWorthwhile) {
      if (sum(patches.map((patch) => areaOf(patch, layout))) <= LEAST_AREA_SHARE * fullArea) return;
      for (const patch of patches) {
        yield { pieces: piecesOf(patch, layout), error, endsLevel: patch === patches.at(-1) };
      }
      mostWorthwhile = WORTHWHILE_SHARE * count;
    }
    // Where little is gained, it may be the cuts that are in the way.
    const most = Math.max(
      count > STALLED_SHARE * lastCount ? STALLED_JOIN : USUAL_JOIN,
      LEAST_JOINED_SHARE * full.count,
    );
    const larger = joinSmall(patches, layout, most);
    lastCount = count;
    if (count * 3 < countOf(source) || larger.length < patches.length) source = larger;
    error *= STEPS.find(({ upTo }) => count <= upTo)?.step ?? LARGEST_STEP;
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
function joinSmall(patches: SurfacePatch[], { width }: RowLayout, most: number): SurfacePatch[] {
  const larger: SurfacePatch[] = [];
  for (const patch of patches) {
    const last = larger.at(-1);
    if (last && countOf([last, patch]) <= most) larger[larger.length - 1] = joinPatches(last, patch, width);
    else larger.push(patch);
  }
  return larger;
}
