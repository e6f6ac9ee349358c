// Each function teaches a reader one extension, and returns its name.
import type { PlatformIO } from '@gltf-transform/core';
import { EXTMeshoptCompression, KHRDracoMeshCompression } from '@gltf-transform/extensions';

export async function addDraco(io: PlatformIO): Promise<string> {
  const { default: draco } = await import('draco3dgltf');
  const decoder = await draco.createDecoderModule({ print() {}, printErr() {} });
  io.registerExtensions([KHRDracoMeshCompression]).registerDependencies({ 'draco3d.decoder': decoder });
  return KHRDracoMeshCompression.EXTENSION_NAME;
}

export async function addMeshopt(io: PlatformIO): Promise<string> {
  const { MeshoptDecoder } = await import('meshoptimizer/decoder');
  await MeshoptDecoder.ready;
  io.registerExtensions([EXTMeshoptCompression]).registerDependencies({ 'meshopt.decoder': MeshoptDecoder });
  return EXTMeshoptCompression.EXTENSION_NAME;
}
