import { cached } from '../base/cached.ts';
import { sequence } from '../geometry/arrays.ts';
import { pointAttributes, vertexDataOf } from '../geometry/attributes.ts';
import { createMesh, type Mesh, meshFlags } from '../geometry/mesh.ts';
import { PIECE_SIZE, type Piece, primitiveCount } from './simplify/pieces.ts';
import type { SimplifyProgress } from './simplify/simplify.ts';
import type { SplatTree } from './simplify/splat-tree.ts';

/** A whole mesh at one level of detail. Its pieces fit together without cracks, which those of two levels would not. */
export interface Level {
  readonly error: number;
  readonly isSketch: boolean;
  readonly pieces: readonly Piece[];
  /** Of triangles or points. */
  readonly count: number;
}

/** What the mesh of a piece is drawn in place of. */
interface StandIn {
  readonly original: Mesh;
  readonly error: number;
  /** Whether its triangles are the original's own. */
  readonly isExact: boolean;
  readonly creases?: Uint8Array;
}

const standIns = new WeakMap<Mesh, StandIn>();

export const standInOf = (mesh: Mesh): StandIn | undefined => standIns.get(mesh.rest ?? mesh);

/** The renderer needs memory for each vertex of the mesh in hand, so a larger cloud is drawn in slices. */
const SLICE_SIZE = 1 << 18;

/** Meshes that together are this one, and that share its arrays. */
export const slicesOf = cached((mesh: Mesh): Mesh[] => {
  const { positions, points, parts, triangles, lines } = mesh;
  const isCloud = triangles.length + lines.length === 0 && parts.length === 1 && points.length * 3 === positions.length;
  if (!isCloud || points.length <= SLICE_SIZE) return [mesh];
  const numbers = sequence(SLICE_SIZE);
  return Array.from({ length: Math.ceil(points.length / SLICE_SIZE) }, (_, i) => {
    const [start, end] = [i * SLICE_SIZE, Math.min((i + 1) * SLICE_SIZE, points.length)];
    const attributes = pointAttributes(mesh).map((each) => ({
      ...each,
      values: each.values.subarray(start * each.width, end * each.width),
    }));
    const arrays = { positions: positions.subarray(start * 3, end * 3), points: numbers.subarray(0, end - start) };
    const slice = createMesh({ ...meshFlags(mesh), ...vertexDataOf(attributes), ...arrays }, parts[0].material);
    standIns.set(slice, { original: mesh, error: 0, isExact: true });
    return slice;
  });
});

let allPoints: Uint32Array | undefined;

/** One mesh's levels of detail, as far as they are built. */
export class MeshLevels {
  /** From fine to coarse. */
  list: Level[] = [];
  /** What a mesh of splats gets in place of that list. */
  splatTree?: SplatTree = undefined;
  isFinished = false;
  /** Whether the level that leaves nothing out has been asked for. */
  hasAskedForWhole = false;
  /** The number of the last picture that asked for these. */
  askedIn = 0;
  /** What is simplified, and what the levels are drawn in place of. */
  readonly mesh: Mesh;
  readonly original: Mesh;
  private arrived: Piece[] = [];

  constructor(mesh: Mesh, original: Mesh) {
    this.mesh = mesh;
    this.original = original;
  }

  /** The coarsest level that is good enough. */
  within(error: number): Level | undefined {
    for (let i = this.list.length - 1; i >= 0; i--) if (this.list[i].error <= error) return this.list[i];
    return undefined;
  }

  receive({ delivery, isSketch, splatTree }: SimplifyProgress): void {
    if (!delivery) {
      this.splatTree = splatTree;
      this.finish();
      return;
    }
    const { pieces, error, endsLevel } = delivery;
    for (const piece of pieces) this.arrived.push(this.adopt(piece, error, error === 0 && !isSketch));
    if (!endsLevel) return;
    // A true level replaces the sketches that are as fine as it, or finer.
    const others = this.list.filter((level) => isSketch || !level.isSketch || level.error > error);
    const count = this.arrived.reduce((sum, { mesh }) => sum + primitiveCount(mesh), 0);
    this.list = [...others, { error, isSketch, pieces: this.arrived, count }].sort((a, b) => a.error - b.error);
    this.arrived = [];
  }

  finish(): void {
    this.isFinished = true;
    this.list = this.list.filter((level) => !level.isSketch);
  }

  private adopt({ mesh: sent, sphere, creases, sources }: Piece, error: number, isExact: boolean): Piece {
    allPoints ??= sequence(PIECE_SIZE);
    const points = allPoints.subarray(0, sent.triangles.length > 0 ? 0 : sent.positions.length / 3);
    const mesh = createMesh({ ...sent, ...meshFlags(this.original), points, parts: undefined }, sent.parts[0].material);
    standIns.set(mesh, { original: this.original, error, isExact, creases });
    return { mesh, sphere, sources };
  }
}
