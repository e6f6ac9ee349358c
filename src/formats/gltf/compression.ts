import type { PlatformIO } from '@gltf-transform/core';
import { EXTMeshoptCompression, KHRDracoMeshCompression } from '@gltf-transform/extensions';

export async function addDraco(io: PlatformIO): Promise<void> {
  const { default: draco } = await import('draco3dgltf');
  const decoder = await draco.createDecoderModule({ print() {}, printErr() {} });
  io.registerExtensions([KHRDracoMeshCompression]).registerDependencies({ 'draco3d.decoder': decoder });
}

export async function addMeshopt(io: PlatformIO): Promise<void> {
  const { MeshoptDecoder } = await import('meshoptimizer/decoder');
  await MeshoptDecoder.ready;
  io.registerExtensions([EXTMeshoptCompression]).registerDependencies({ 'meshopt.decoder': MeshoptDecoder });
}
