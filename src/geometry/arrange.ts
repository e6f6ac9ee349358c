import { getOrCreate } from '../base/cached.ts';
import { sharedArray } from '../base/shared-memory.ts';
import { inRuns, STEP_LENGTH, type Steps } from '../base/steps.ts';
import type { MeshDraft, Run } from './draft.ts';
import { Growable } from './growable.ts';
import { NO_VALUE, type Part } from './mesh.ts';
import { diagonalsOf, triangulate } from './triangulate.ts';

/** A draft's primitives as triangles, lines and points, part by part. */
export interface Arrangement {
  /** For each corner of each triangle, its place in the draft's `corners`. Absent if they stay as they are. */
  readonly cornerPlaces?: Uint32Array;
  readonly diagonals?: Uint8Array;
  readonly smoothingGroups?: Uint32Array;
  readonly lines: Uint32Array;
  readonly points: Uint32Array;
  readonly parts: Part[];
  readonly faults: Faults;
}

/** Counts of what was wrong with a draft. */
export interface Faults {
  /** Faces, lines and points that were left out for using a position that is not a number. */
  dropped: number;
  /** Faces that were left out for having under three corners. */
  shortFaces: number;
  /** Faces that `triangulate` could not tile. */
  tangledFaces: number;
}

/** A run, with where it ends. */
interface Span {
  readonly run: Run;
  readonly firstCorner: number;
  readonly faceEnd: number;
  readonly lineEnd: number;
  readonly pointEnd: number;
}

const NONE = new Uint32Array(0);
const WHOLE: Run = { name: '', material: 0, firstFace: 0, firstLine: 0, firstPoint: 0 };

/** The runs that hold something, listed by part, in order of first appearance. */
function spansByPart({ runs = [WHOLE], corners = NONE, faceSizes, lines = NONE, points = NONE }: MeshDraft): Span[][] {
  const byPart = new Map<string, Span[]>();
  let firstCorner = 0;
  runs.forEach((run, i) => {
    const next: Run | undefined = runs[i + 1];
    const faceEnd = next?.firstFace ?? faceSizes?.length ?? corners.length / 3;
    const lineEnd = next?.firstLine ?? lines.length / 2;
    const pointEnd = next?.firstPoint ?? points.length;
    if (faceEnd === run.firstFace && lineEnd === run.firstLine && pointEnd === run.firstPoint) return;
    const spans = getOrCreate(byPart, `${run.material} ${run.name}`, () => []);
    spans.push({ run, firstCorner, faceEnd, lineEnd, pointEnd });
    for (let face = run.firstFace; next && face < faceEnd; face++) firstCorner += faceSizes?.[face] ?? 3;
  });
  return [...byPart.values()];
}

function* countFaces({ corners = NONE, faceSizes }: MeshDraft) {
  const counts = { mostTriangles: faceSizes ? 0 : corners.length / 3, hasPolygons: false, shortFaces: 0 };
  if (!faceSizes) return counts;
  yield* inRuns(faceSizes.length, (from, to) => {
    for (let face = from; face < to; face++) {
      const size = faceSizes[face];
      if (size < 3) counts.shortFaces++;
      else counts.mostTriangles += size - 2;
      if (size > 3) counts.hasPolygons = true;
    }
  });
  return counts;
}

/** Triangulates the faces, groups all primitives by part, and leaves out those that touch a position marked bad. */
export function* arrange(draft: MeshDraft, isBad: Uint8Array | undefined): Steps<Arrangement> {
  const { positions, corners = NONE, faceSizes, lines = NONE, points = NONE } = draft;
  const spanLists = spansByPart(draft);
  const { mostTriangles, hasPolygons, shortFaces } = yield* countFaces(draft);
  const isInOrder = spanLists.flat().every(({ run }, i, all) => i === 0 || run.firstFace >= all[i - 1].faceEnd);
  const cornerPlaces =
    hasPolygons || shortFaces > 0 || isBad || !isInOrder ? sharedArray(Uint32Array, mostTriangles * 3) : undefined;
  const diagonals = hasPolygons ? new Uint8Array(mostTriangles) : undefined;
  const hasGroups = draft.runs?.some((run) => run.smoothingGroup !== undefined);
  const smoothingGroups = hasGroups ? new Uint32Array(mostTriangles) : undefined;
  // The lines and points of a single sound run stay where they are.
  const isWhole = !isBad && (draft.runs?.length ?? 1) === 1;
  const keptLines = new Growable(Uint32Array, isWhole ? lines : lines.length);
  const keptPoints = new Growable(Uint32Array, isWhole ? points : points.length);
  let triangleCount = 0;
  const faults = { dropped: 0, shortFaces, tangledFaces: 0 };

  function isDropped(indices: Uint32Array, start: number, size: number): boolean {
    for (let i = start; isBad && i < start + size; i++) {
      if (!isBad[indices[i]]) continue;
      faults.dropped++;
      return true;
    }
    return false;
  }

  function addFaces({ run, firstCorner, faceEnd }: Span, out: Uint32Array): Steps {
    let start = firstCorner;
    return inRuns(faceEnd - run.firstFace, (from, to) => {
      for (let face = run.firstFace + from; face < run.firstFace + to; face++) {
        const size = faceSizes ? faceSizes[face] : 3;
        if (!isDropped(corners, start, size) && size >= 3) {
          if (!triangulate(positions, corners, start, size, out, triangleCount * 3)) faults.tangledFaces++;
          const end = triangleCount + size - 2;
          for (let i = triangleCount; diagonals && i < end; i++) diagonals[i] = diagonalsOf(out, i * 3, size);
          triangleCount = end;
        }
        start += size;
      }
    });
  }

  function addOthers(indices: Uint32Array, size: number, start: number, end: number, kept: Growable<Uint32Array>) {
    return inRuns(end - start, (from, to) => {
      for (let at = (start + from) * size; at < (start + to) * size; at += size) {
        if (!isDropped(indices, at, size)) for (let k = 0; k < size; k++) kept.push(indices[at + k]);
      }
    });
  }

  const parts: Part[] = [];
  for (const spans of spanLists) {
    const [firstTriangle, firstLine, firstPoint] = [triangleCount, keptLines.length / 2, keptPoints.length];
    for (const span of spans) {
      const before = triangleCount;
      if (cornerPlaces) yield* addFaces(span, cornerPlaces);
      else triangleCount += span.faceEnd - span.run.firstFace;
      smoothingGroups?.fill(span.run.smoothingGroup ?? NO_VALUE, before, triangleCount);
      if (isWhole) [keptLines.length, keptPoints.length] = [lines.length, points.length];
      else {
        yield* addOthers(lines, 2, span.run.firstLine, span.lineEnd, keptLines);
        yield* addOthers(points, 1, span.run.firstPoint, span.pointEnd, keptPoints);
      }
      // Short runs have no pause of their own.
      if (Math.floor(triangleCount / STEP_LENGTH) > Math.floor(before / STEP_LENGTH)) yield;
    }
    parts.push({
      name: spans[0].run.name,
      material: spans[0].run.material,
      triangles: { start: firstTriangle, end: triangleCount },
      lines: { start: firstLine, end: keptLines.length / 2 },
      points: { start: firstPoint, end: keptPoints.length },
    });
  }

  return {
    cornerPlaces: cornerPlaces?.subarray(0, triangleCount * 3),
    diagonals: diagonals?.subarray(0, triangleCount),
    smoothingGroups: smoothingGroups?.subarray(0, triangleCount),
    lines: keptLines.view(),
    points: keptPoints.view(),
    parts,
    faults,
  };
}
