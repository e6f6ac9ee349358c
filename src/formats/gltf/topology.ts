import type { GLTF } from '@gltf-transform/core';
import { InputError } from '../../base/errors.ts';
import { finish, inRuns } from '../../base/steps.ts';
import { pickRows, sequence } from '../../geometry/arrays.ts';
import type { GltfSource } from './source.ts';

/** The points, lines or triangles of a primitive, over only the vertices that they use. */
export interface PrimitiveIndices {
  readonly kind: (typeof KINDS)[number];
  readonly indices: Uint32Array;
  /** How many vertices the file's attributes have. */
  readonly vertexCount: number;
  /** The file's number of each vertex. If not set, all are kept. */
  readonly kept?: Uint32Array;
}

const KINDS = ['points', 'lines', 'triangles'] as const;
const TRIANGLES = 4;
const WARM_UP_INDICES = 3000;

/** For each mode: the corners of one element, how many elements n vertices make, and where corner k of element i is. */
const MODES: { size: number; count(n: number): number; corner?(i: number, k: number, n: number): number }[] = [
  { size: 1, count: (n) => n },
  { size: 2, count: (n) => Math.floor(n / 2) },
  { size: 2, count: (n) => (n > 1 ? n : 0), corner: (i, k, n) => (i + k) % n },
  { size: 2, count: (n) => n - 1, corner: (i, k) => i + k },
  { size: 3, count: (n) => Math.floor(n / 3) },
  { size: 3, count: (n) => n - 2, corner: (i, k) => i + (i % 2 === 1 && k > 0 ? 3 - k : k) },
  { size: 3, count: (n) => n - 2, corner: (i, k) => (k === 2 ? 0 : i + k + 1) },
];

function listedVertices({ accessors }: GltfSource, indices: number | undefined, vertexCount: number): Uint32Array {
  const listed = indices === undefined ? sequence(vertexCount) : accessors.raw(indices);
  return listed instanceof Uint32Array ? listed : new Uint32Array(listed);
}

function unrolled(listed: Uint32Array, { size, count, corner }: (typeof MODES)[number]): Uint32Array {
  const elements = Math.max(count(listed.length), 0);
  if (!corner) return listed.subarray(0, elements * size);
  const indices = new Uint32Array(elements * size);
  for (let i = 0; i < elements; i++) {
    for (let k = 0; k < size; k++) indices[i * size + k] = listed[corner(i, k, listed.length)];
  }
  return indices;
}

/** The lowest and highest index. Primitives that share one long list of vertices each use a short run of it. */
function indexRange(indices: Uint32Array): [low: number, high: number] {
  let low = indices[0];
  let high = low;
  for (let i = 1; i < indices.length; i++) {
    const index = indices[i];
    if (index < low) low = index;
    if (index > high) high = index;
  }
  return [low, high];
}

/** A 1 for each vertex from `low` on that is used. The last entry stands for all past `high`. */
function markUsed(indices: Uint32Array, low: number, high: number): Uint8Array {
  const isUsed = new Uint8Array(high - low + 2);
  finish(inRuns(indices.length, (from, to) => mark(isUsed, indices, low, from, to)));
  return isUsed;
}

/** Sets the engine to compiling the one hot loop on another thread, so that it is ready once the JSON has been read. */
export function warmUpTopology(): void {
  markUsed(new Uint32Array(WARM_UP_INDICES), 0, 0);
}

function mark(isUsed: Uint8Array, indices: Uint32Array, low: number, from: number, to: number): void {
  const past = isUsed.length - 1;
  for (let i = from; i < to; i++) {
    const place = indices[i] - low;
    isUsed[place < past ? place : past] = 1;
  }
}

/** Three searches in the engine's own code are over before a loop of ours has been compiled. */
export const allFinite = (values: Float32Array): boolean =>
  !values.includes(NaN) && !values.includes(Infinity) && !values.includes(-Infinity);

function withoutBadPositions(indices: Uint32Array, size: number, positions: Float32Array): Uint32Array {
  const isBad = (vertex: number): boolean =>
    !Number.isFinite(positions[3 * vertex] + positions[3 * vertex + 1] + positions[3 * vertex + 2]);
  return indices.filter((_, at) => {
    const first = at - (at % size);
    for (let k = 0; k < size; k++) if (isBad(indices[first + k])) return false;
    return true;
  });
}

function renumbered(indices: Uint32Array, low: number, isUsed: Uint8Array): Pick<PrimitiveIndices, 'indices' | 'kept'> {
  const numberOf = new Uint32Array(isUsed.length);
  const kept = new Uint32Array(isUsed.length);
  let count = 0;
  for (let i = 0; i < isUsed.length; i++) {
    if (!isUsed[i]) continue;
    numberOf[i] = count;
    kept[count++] = low + i;
  }
  const mapped = new Uint32Array(indices.length);
  for (let i = 0; i < indices.length; i++) mapped[i] = numberOf[indices[i] - low];
  return { indices: mapped, kept: kept.slice(0, count) };
}

/** Undefined if the primitive draws nothing. */
export function readTopology(source: GltfSource, primitive: GLTF.IMeshPrimitive): PrimitiveIndices | undefined {
  const { attributes, mode: modeNumber = TRIANGLES } = primitive;
  const mode = MODES[modeNumber];
  if (!mode) throw new InputError(`glTF has no primitive mode ${modeNumber}`);
  if (source.accessors.width(attributes.POSITION) !== 3) throw new InputError('glTF positions must be VEC3');
  const positions = source.accessors.floats(attributes.POSITION);
  const vertexCount = Math.floor(positions.length / 3);
  let indices = unrolled(listedVertices(source, primitive.indices, vertexCount), mode);
  if (indices.length === 0) return undefined;

  const [low, high] = indices.length < vertexCount ? indexRange(indices) : [0, vertexCount - 1];
  let isUsed = high < vertexCount ? markUsed(indices, low, high) : undefined;
  if (!isUsed || isUsed.at(-1)) {
    const [, highest] = indexRange(indices);
    throw new InputError(
      `glTF accessor ${primitive.indices} has the index ${highest}, but only ${vertexCount} vertices`,
    );
  }
  source.spend(indices.byteLength);
  if (!allFinite(positions.subarray(3 * low, 3 * high + 3))) {
    const good = withoutBadPositions(indices, mode.size, positions);
    source.tally.add(
      'left out {face} with a coordinate that is not a number',
      (indices.length - good.length) / mode.size,
    );
    if (good.length === 0) return undefined;
    indices = good;
    isUsed = markUsed(good, low, high);
  }
  const usesAll = isUsed.indexOf(0) === vertexCount;
  return { kind: KINDS[mode.size - 1], vertexCount, ...(usesAll ? { indices } : renumbered(indices, low, isUsed)) };
}

/** The first `width` numbers of each kept vertex, or undefined if the accessor is absent or has too few. */
export function readAttribute(
  { accessors, spend, tally }: GltfSource,
  { vertexCount, kept }: PrimitiveIndices,
  accessor: number | undefined,
  width: number,
): Float32Array | undefined {
  if (accessor === undefined) return undefined;
  const stride = accessors.width(accessor);
  const all = accessors.floats(accessor);
  if (stride < width || all.length < vertexCount * stride) {
    tally.add('left out {vertex attribute} with too few values');
    return undefined;
  }
  if (!kept && stride === width) return all.subarray(0, vertexCount * width);
  spend(4 * (kept?.length ?? vertexCount) * width);
  return pickRows(all, stride, kept ?? sequence(vertexCount), 0, width);
}
