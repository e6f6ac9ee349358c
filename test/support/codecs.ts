import { readFileSync } from 'node:fs';
import { Document, NodeIO } from '@gltf-transform/core';
import draco from 'draco3dgltf';
import { MeshoptEncoder } from 'meshoptimizer';

/** An image as a JPEG or WebP file. */
export async function encoded(codec, wasm, image, options) {
  const { init, default: encode } = await import(`@jsquash/${codec}/encode.js`);
  await init(await WebAssembly.compile(readFileSync(`node_modules/@jsquash/${codec}/codec/enc/${wasm}.wasm`)));
  return Buffer.from(await encode(image, options));
}

/** A GLB file of a 2x2 square, compressed by a glTF extension. */
export async function compressedSquare(extension) {
  const document = new Document();
  const buffer = document.createBuffer();
  const array = (type, values) => document.createAccessor('', buffer).setType(type).setArray(values);
  const primitive = document
    .createPrimitive()
    .setAttribute('POSITION', array('VEC3', Float32Array.of(0, 0, 0, 2, 0, 0, 2, 2, 0, 0, 2, 0)))
    .setIndices(array('SCALAR', Uint16Array.of(0, 1, 2, 0, 2, 3)));
  document.createScene().addChild(document.createNode().setMesh(document.createMesh().addPrimitive(primitive)));
  document.createExtension(extension).setRequired(true);
  await MeshoptEncoder.ready;
  const encoders = { 'meshopt.encoder': MeshoptEncoder, 'draco3d.encoder': await draco.createEncoderModule() };
  return new NodeIO().registerExtensions([extension]).registerDependencies(encoders).writeBinary(document);
}
