// A scan has a subject, and around it whatever else the cameras saw. The subject is where the points are dense.
import { faceNormals } from '../../geometry/face-normals.ts';
import { createMesh } from '../../geometry/mesh.ts';
import { distanceToNeighbor, vertexSpacing } from '../../geometry/spacing.ts';
import { type Bounds, boundsOfPoints, diagonalOf } from '../../math/bounds.ts';
import { largestScale } from '../../math/matrix.ts';
import { clamp } from '../../math/scalar.ts';
import { subtract, type Vec3 } from '../../math/vector.ts';
import { forEachInstance } from '../../scene/instances.ts';
import { DEFAULT_POSE } from '../../scene/keyframes.ts';
import { sampleCloud } from '../../scene/sample-points.ts';
import { createNode, type Scene } from '../../scene/scene.ts';

/** Fewer points say too little about their density. */
const MIN_POINTS = 200;
/** Density is judged in a small sample, and the camera is fitted to a larger one. */
const JUDGED = 1024;
const FITTED = 8192;
/** A speck with fewer points of the sample than this is never dense. */
const NEIGHBORS = 16;
/**
 * The densest points are this share of all. A point is dense if its neighbors are up to `SPREAD` times as far as theirs,
 * or up to `WIDE_SPREAD` times if it is not among the sparsest tenth.
 */
const DENSEST = 0.1;
const SPREAD = 3;
const WIDE_SPREAD = 4;
/**
 * An object may be sampled finely in places. A cloud is taken to have a background only if, as shares of its diagonal,
 * its dense part is smaller than the first, or all but its sparsest tenth is smaller than the second.
 */
const TINY_CORE = 0.35;
const SMALL_BULK = 0.7;
/** Meshes are small if their area is under this share of the square of the dense part's diagonal. */
const SMALL_AREA = 0.25;

interface DensePart {
  /** Some of its points, to fit the camera to. */
  readonly sample: Scene;
  /** Between all of them. */
  readonly spacing: number;
}

/** Undefined for a compact cloud, and for all other models. */
export function densePartOf(scene: Scene, whole: Bounds): DensePart | undefined {
  const { points, others } = primitivesOf(scene);
  if (scene.isComposed || points < Math.max(MIN_POINTS, others)) return undefined;
  const { core, bulk } = denseBounds(sampleCloud(scene, JUDGED));
  const size = diagonalOf(core);
  const hasBackground = size < TINY_CORE * diagonalOf(whole) || diagonalOf(bulk) < SMALL_BULK * diagonalOf(whole);
  if (!hasBackground || !Number.isFinite(size) || areaOf(scene) > SMALL_AREA * size ** 2) return undefined;
  const positions = positionsFrom(
    core.min,
    sampleCloud(scene, FITTED).filter((point) =>
      point.every((value, k) => value >= core.min[k] && value <= core.max[k]),
    ),
  );
  const mesh = createMesh({ origin: core.min, positions });
  const spacing = vertexSpacing(mesh) / Math.sqrt(Math.max(1, points / FITTED));
  return { sample: { ...scene, root: createNode({ mesh }) }, spacing };
}

function primitivesOf(scene: Scene): { points: number; others: number } {
  let [points, others] = [0, 0];
  forEachInstance(scene, DEFAULT_POSE, (mesh) => {
    points += mesh.points.length;
    others += mesh.triangles.length / 3 + mesh.lines.length / 2;
  });
  return { points, others };
}

function areaOf(scene: Scene): number {
  let area = 0;
  forEachInstance(scene, DEFAULT_POSE, (mesh, matrix) => {
    const [faces, factor] = [faceNormals(mesh), largestScale(matrix) ** 2];
    for (let at = 3; at < faces.length; at += 4) area += faces[at] * factor;
  });
  return area;
}

const positionsFrom = (origin: Vec3, points: readonly Vec3[]): Float32Array =>
  new Float32Array(points.flatMap((point) => subtract(point, origin)));

/** The boxes around the dense points, and around all but the sparsest tenth. */
function denseBounds(points: readonly Vec3[]): { core: Bounds; bulk: Bounds } {
  const positions = positionsFrom(points[0], points);
  const distances = Float64Array.from(points, (_, i) => distanceToNeighbor(positions, i * 3, NEIGHBORS));
  const sorted = distances.toSorted();
  const [close, far] = [DENSEST, 0.9].map((share) => sorted[Math.floor(share * points.length)]);
  // Each point of the sample stands for those around it, so a box reaches a little past it.
  const around = (point: Vec3) => [-close / 2, close / 2].flatMap((by) => point.map((value) => value + by));
  const within = (limit: number): Bounds =>
    boundsOfPoints(new Float64Array(points.filter((_, i) => distances[i] <= limit).flatMap(around)));
  return { core: within(clamp(far, SPREAD * close, WIDE_SPREAD * close)), bulk: within(far) };
}
