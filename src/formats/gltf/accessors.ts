import { Accessor, type GLTF, Logger, PlatformIO } from '@gltf-transform/core';
import { InputError } from '../reader.ts';
import { type Container, entry, extensionOf, isCount, viewBytes } from './container.ts';

export const DRACO = 'KHR_draco_mesh_compression';
export const MESHOPT = 'EXT_meshopt_compression';
/** The ratified name of the same layout, with newer bitstreams that the same decoder reads. */
export const KHR_MESHOPT = 'KHR_meshopt_compression';

/** Called before bytes are allocated. It throws once the file has grown past the limit for unpacking. */
export type Spend = (bytes: number) => void;

/** Every buffer is handed over, so the library needs no way to files or the network. */
class ClosedIO extends PlatformIO {
  protected readURI(): never {
    throw new Error('no resources can be fetched');
  }
  protected resolve = (): string => '';
  protected dirname = (): string => '';
}

type PackedView = GLTF.IBufferView & { count: number; byteStride: number };

function checkedView(container: Container, view: GLTF.IBufferView, spend: Spend): GLTF.IBufferView {
  const packed = extensionOf<PackedView>(view, MESHOPT) ?? extensionOf<PackedView>(view, KHR_MESHOPT);
  viewBytes(container, packed ?? view);
  if (!packed) return view;
  const { count, byteStride } = packed;
  if (!isCount(count) || !isCount(byteStride)) throw new InputError('glTF has packed data without a valid size');
  spend(count * byteStride);
  return { ...view, byteLength: count * byteStride, extensions: { [MESHOPT]: packed } };
}

/** The library allocates what an accessor claims, and reads past the end of a view. */
function checkAccessor(accessor: GLTF.IAccessor, index: number, views: GLTF.IBufferView[], spend: Spend): void {
  function check({ bufferView, byteOffset = 0, count, type, componentType }: GLTF.IAccessor): void {
    const size = Accessor.getElementSize(type) * Accessor.getComponentSize(componentType);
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

/** The unpacked arrays of a file. */
export class Accessors {
  private readonly list: Accessor[];
  private readonly floatsOf = new Map<Accessor, Float32Array>();

  constructor(list: Accessor[]) {
    this.list = list;
  }

  /** The numbers as they are stored. */
  raw(index: number): ArrayLike<number> {
    return entry(this.list, index, 'accessor').getArray() ?? [];
  }

  /** How many numbers make up one value. */
  width(index: number): number {
    return entry(this.list, index, 'accessor').getElementSize();
  }

  /** The numbers, with normalized integers brought into 0..1 or −1..1. The array is shared. */
  floats(index: number): Float32Array {
    const accessor = entry(this.list, index, 'accessor');
    const array = this.raw(index);
    if (array instanceof Float32Array) return array;
    let floats = this.floatsOf.get(accessor);
    if (floats) return floats;
    floats = new Float32Array(array);
    this.floatsOf.set(accessor, floats);
    if (accessor.getNormalized()) {
      const isSigned = array instanceof Int8Array || array instanceof Int16Array;
      const largest = 2 ** (8 * accessor.getComponentSize() - (isSigned ? 1 : 0)) - 1;
      for (let i = 0; i < floats.length; i++) floats[i] = Math.max(floats[i] / largest, -1);
    }
    return floats;
  }
}

/**
 * Has glTF-Transform unpack the accessors: interleaved, sparse, Draco and meshopt. It is shown nothing else, as its
 * object graph is slow for many nodes, loses shear, and refuses a whole file for one unknown extension or lost image.
 */
export async function readAccessors(container: Container, spend: Spend): Promise<Accessors> {
  const { json, buffers } = container;
  // A stride of 0 meant "tightly packed" in glTF 1, and some converters keep it.
  const bufferViews = (json.bufferViews ?? []).map((view) =>
    checkedView(container, { ...view, byteStride: view.byteStride || undefined }, spend),
  );
  for (const [i, accessor] of (json.accessors ?? []).entries()) checkAccessor(accessor, i, bufferViews, spend);
  const dracoPrimitives = (json.meshes ?? [])
    .flatMap((mesh) => mesh.primitives ?? [])
    .filter((primitive) => extensionOf(primitive, DRACO))
    .map(({ attributes, indices, extensions }) => ({ attributes, indices, extensions }));

  const io = new ClosedIO().setLogger(new Logger(Logger.Verbosity.SILENT));
  const used: string[] = [];
  if (dracoPrimitives.length > 0) used.push(await (await import('./compression.ts')).addDraco(io));
  if (bufferViews.some((view) => extensionOf(view, MESHOPT))) {
    used.push(await (await import('./compression.ts')).addMeshopt(io));
  }
  const document = await io.readJSON({
    json: {
      asset: { version: '2.0' },
      extensionsUsed: used,
      buffers: buffers.map(({ length }, i) => ({ uri: `${i}.bin`, byteLength: length })),
      bufferViews,
      accessors: json.accessors,
      meshes: [{ primitives: dracoPrimitives }],
    },
    resources: Object.fromEntries(buffers.map((bytes, i) => [`${i}.bin`, bytes as Uint8Array<ArrayBuffer>])),
  });
  return new Accessors(document.getRoot().listAccessors());
}
