import { type GLTF, Logger, PlatformIO } from '@gltf-transform/core';
import { DRACO, gltfExtension, MESHOPT } from './container.ts';

/** Every buffer is handed over, so the library needs no way to files or the network. */
class ClosedIO extends PlatformIO {
  protected readURI(): never {
    throw new Error('no resources can be fetched');
  }
  protected resolve = (): string => '';
  protected dirname = (): string => '';
}

interface PackedData {
  readonly buffers: readonly Uint8Array[];
  readonly bufferViews: GLTF.IBufferView[];
  readonly accessors: GLTF.IAccessor[];
  /** Those that are packed with Draco. */
  readonly primitives: GLTF.IMeshPrimitive[];
}

/**
 * Has glTF-Transform unpack accessors: interleaved, sparse, Draco and meshopt. It is shown nothing else, as its
 * object graph is slow for many nodes, loses shear, and refuses a whole file for one unknown extension or lost image.
 */
export async function unpack({
  buffers,
  bufferViews,
  accessors,
  primitives,
}: PackedData): Promise<ArrayLike<number>[]> {
  const io = new ClosedIO().setLogger(new Logger(Logger.Verbosity.SILENT));
  const extensionsUsed: string[] = [];
  if (primitives.length > 0) {
    await (await import('./compression.ts')).addDraco(io);
    extensionsUsed.push(DRACO);
  }
  if (bufferViews.some((view) => gltfExtension(view, MESHOPT))) {
    await (await import('./compression.ts')).addMeshopt(io);
    extensionsUsed.push(MESHOPT);
  }
  const document = await io.readJSON({
    json: {
      asset: { version: '2.0' },
      extensionsUsed,
      buffers: buffers.map(({ length }, i) => ({ uri: `${i}.bin`, byteLength: length })),
      bufferViews,
      accessors,
      meshes: [{ primitives }],
    },
    resources: Object.fromEntries(buffers.map((bytes, i) => [`${i}.bin`, bytes as Uint8Array<ArrayBuffer>])),
  });
  return document
    .getRoot()
    .listAccessors()
    .map((accessor) => accessor.getArray() ?? []);
}
