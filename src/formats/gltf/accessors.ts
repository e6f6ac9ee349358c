import type { GLTF } from '@gltf-transform/core';
import { getOrCreate } from '../../base/cached.ts';
import { InputError } from '../../base/errors.ts';
import {
  type Container,
  DRACO,
  entry,
  gltfExtension,
  isCount,
  MESHOPT,
  packedFormOf,
  usedViews,
  viewBytes,
} from './container.ts';

const WIDTHS: Record<string, number> = { SCALAR: 1, VEC2: 2, VEC3: 3, VEC4: 4, MAT2: 4, MAT3: 9, MAT4: 16 };
/** By `componentType`: the array that holds it, and the value that stands for 1 when it is normalized. */
const COMPONENTS: Record<number, { Array: ArrayType; one: number }> = {
  5120: { Array: Int8Array, one: 127 },
  5121: { Array: Uint8Array, one: 255 },
  5122: { Array: Int16Array, one: 32_767 },
  5123: { Array: Uint16Array, one: 65_535 },
  5125: { Array: Uint32Array, one: 1 },
  5126: { Array: Float32Array, one: 1 },
};

interface ArrayType {
  new (buffer: ArrayBuffer, byteOffset: number, length: number): ArrayLike<number>;
  readonly BYTES_PER_ELEMENT: number;
}

/** Called before bytes are allocated. It throws once the file has grown past the limit for unpacking. */
export type AllocationCheck = (bytes: number) => void;

const UNUSED_VIEW: GLTF.IBufferView = { buffer: 0, byteLength: 0 };

function checkedView(container: Container, view: GLTF.IBufferView, spend: AllocationCheck): GLTF.IBufferView {
  const packed = packedFormOf(view);
  viewBytes(container, packed ?? view);
  if (!packed) return view;
  const { count, byteStride } = packed;
  if (!isCount(count) || !isCount(byteStride)) throw new InputError('glTF has packed data without a valid size');
  spend(count * byteStride);
  return { ...view, byteLength: count * byteStride, extensions: { [MESHOPT]: packed } };
}

/** The library allocates what an accessor claims, and reads past the end of a view. */
function checkAccessor(
  accessor: GLTF.IAccessor,
  index: number,
  views: GLTF.IBufferView[],
  spend: AllocationCheck,
): void {
  function check({ bufferView, byteOffset = 0, count, type, componentType }: GLTF.IAccessor): void {
    const size = WIDTHS[type] * COMPONENTS[componentType]?.Array?.BYTES_PER_ELEMENT;
    if (!size) throw new InputError(`glTF accessor ${index} has an unknown type`);
    const view = bufferView === undefined ? undefined : entry(views, bufferView, 'buffer view');
    const stride = view?.byteStride ?? size;
    const isValid = isCount(count) && isCount(byteOffset) && isCount(stride);
    if (!isValid || (view && count > 0 && byteOffset + (count - 1) * stride + size > view.byteLength)) {
      throw new InputError(`glTF accessor ${index} promises ${count} values, which its buffer view does not hold`);
    }
    spend(count * size);
  }
  check(accessor);
  if (!accessor.sparse) return;
  const { count, indices, values } = accessor.sparse;
  check({ ...accessor, ...indices, count, type: 'SCALAR' });
  check({ ...accessor, ...values, count });
}

/** The accessor's numbers where they lie in the file, if they need no unpacking. Most do not. */
function arrayInPlace(
  container: Container,
  accessor: GLTF.IAccessor,
  views: GLTF.IBufferView[],
): ArrayLike<number> | undefined {
  const { bufferView, byteOffset = 0, count, type, componentType, sparse } = accessor;
  if (bufferView === undefined || sparse || count === 0 || gltfExtension(views[bufferView], MESHOPT)) return undefined;
  const { Array: Type } = COMPONENTS[componentType];
  const size = WIDTHS[type] * Type.BYTES_PER_ELEMENT;
  const bytes = viewBytes(container, views[bufferView]);
  const start = bytes.byteOffset + byteOffset;
  const isPlain = (views[bufferView].byteStride ?? size) === size && start % Type.BYTES_PER_ELEMENT === 0;
  return isPlain ? new Type(bytes.buffer as ArrayBuffer, start, count * WIDTHS[type]) : undefined;
}

/** The arrays of a file, by the index of their accessor. They are shared, so nothing may change them. */
export interface Accessors {
  /** The numbers as they are stored. */
  raw(index: number): ArrayLike<number>;
  /** How many numbers make up one value. */
  width(index: number): number;
  /** The numbers, with normalized integers brought into 0..1 or −1..1. */
  floats(index: number): Float32Array;
}

function toFloats(array: ArrayLike<number>, { normalized, componentType }: GLTF.IAccessor): Float32Array {
  if (array instanceof Float32Array) return array;
  const floats = new Float32Array(array);
  const { one } = COMPONENTS[componentType];
  if (normalized) for (let i = 0; i < floats.length; i++) floats[i] = Math.max(floats[i] / one, -1);
  return floats;
}

export async function readAccessors(container: Container, spend: AllocationCheck): Promise<Accessors> {
  const { accessors = [], bufferViews: views = [], meshes = [] } = container.json;
  const used = usedViews(container.json);
  // A stride of 0 meant "tightly packed" in glTF 1, and some converters keep it.
  const bufferViews = views.map((view) =>
    used.has(view) ? checkedView(container, { ...view, byteStride: view.byteStride || undefined }, spend) : UNUSED_VIEW,
  );
  for (const [i, accessor] of accessors.entries()) checkAccessor(accessor, i, bufferViews, spend);
  const primitives = meshes
    .flatMap((mesh) => mesh.primitives ?? [])
    .filter((primitive) => gltfExtension(primitive, DRACO))
    .map(({ attributes, indices, extensions }) => ({ attributes, indices, extensions }));

  // Draco primitives name their accessors by index, so with those the whole list is unpacked.
  const arrays = accessors.map((accessor) =>
    primitives.length > 0 ? undefined : arrayInPlace(container, accessor, bufferViews),
  );
  const packed = accessors.filter((_, i) => !arrays[i]);
  if (packed.length > 0) {
    const { unpack } = await import('./unpack.ts');
    const unpacked = (
      await unpack({ buffers: container.buffers, bufferViews, accessors: packed, primitives })
    ).values();
    for (let i = 0; i < arrays.length; i++) arrays[i] ??= unpacked.next().value;
  }

  const floats = new Map<number, Float32Array>();
  const raw = (index: number): ArrayLike<number> => entry(arrays, index, 'accessor');
  return {
    raw,
    width: (index) => WIDTHS[entry(accessors, index, 'accessor').type],
    floats: (index) => getOrCreate(floats, index, () => toFloats(raw(index), accessors[index])),
  };
}
