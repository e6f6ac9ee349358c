import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { inflateSync } from 'node:zlib';
import type { Image } from './image.ts';
import { type ImageHeader, readImageHeader } from './image-header.ts';
import type { TextureKind } from './texture.ts';

/** A PNG's header, its last chunk, and those between that say what the pixels are. */
const NEEDED_CHUNKS = ['IHDR', 'PLTE', 'tRNS', 'IDAT'];
const PNG_END = Buffer.from('0000000049454e44ae426082', 'hex');
const INTERLACE_BYTE = 28;

/** pngjs refuses the padding that GLB writers leave after the end, and unpacks interlaced data without a bound. */
async function decodePng(bytes: Uint8Array, { width, height }: ImageHeader): Promise<Image> {
  const file = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
  const chunks: Buffer[] = [];
  const packed: Buffer[] = [];
  for (let at = 8, end = 0; at + 12 <= file.length; at = end) {
    end = at + 12 + file.readUInt32BE(at);
    const type = file.toString('latin1', at + 4, at + 8);
    if (type === 'IEND') break;
    if ((type === 'IHDR') !== (at === 8)) throw new Error('misplaced header');
    if (NEEDED_CHUNKS.includes(type)) chunks.push(file.subarray(at, end));
    if (type === 'IDAT') packed.push(file.subarray(at + 8, end - 4));
  }
  if (file[INTERLACE_BYTE]) inflateSync(Buffer.concat(packed), { maxOutputLength: 8 * (width + 1) * (height + 1) });
  const { PNG } = await import('pngjs');
  const { data } = PNG.sync.read(Buffer.concat([file.subarray(0, 8), ...chunks, PNG_END]), { checkCRC: false });
  return { width, height, data };
}

/** Many programs leave alpha at 0 throughout when they have none. */
function opaqueIfAllClear(image: Image): Image {
  const { data } = image;
  for (let at = 3; at < data.length; at += 4) if (data[at] > 0) return image;
  for (let at = 3; at < data.length; at += 4) data[at] = 255;
  return image;
}

async function decodeTga(bytes: Uint8Array): Promise<Image> {
  const codec = await import('@lunapaint/tga-codec');
  // The copy is for the library, which reads from the start of the buffer.
  const { image, details } = await codec.decodeTga(new Uint8Array(bytes));
  const { bitDepth, imageType } = details.header;
  // The library reads the one alpha bit of a 16-bit color as "clear", but the programs that write it mean "opaque".
  if (bitDepth === 16 && imageType % 8 === 2) for (let at = 3; at < image.data.length; at += 4) image.data[at] ^= 255;
  return opaqueIfAllClear(image);
}

async function decodeBmp(bytes: Uint8Array): Promise<Image> {
  const { decode } = await import('bmp-ts');
  const file = Buffer.from(bytes);
  // Plain colors have no use for the masks in a longer header, but the library would apply them, even if they are 0.
  const hasPlainColors = file.readUInt16LE(28) > 8 && file.readUInt32LE(30) === 0;
  if (hasPlainColors) file.writeUInt32LE(40, 14);
  const { width, height, data } = decode(file, { toRGBA: true, maxResolutionInMP: Infinity });
  return opaqueIfAllClear({ width, height, data });
}

interface WasmCodec {
  init(module: unknown, options: object): Promise<void>;
  default(bytes: Uint8Array): Promise<{ width: number; height: number; data: Uint8ClampedArray }>;
}

declare const WebAssembly: { compile(bytes: Uint8Array): Promise<unknown> };

/** Left alone, the jSquash codecs `fetch` their code, which fails in Node, and print over the viewer's screen. */
function wasmDecoder(load: () => Promise<unknown>, wasmFile: string): (bytes: Uint8Array) => Promise<Image> {
  let compiled: Promise<unknown> | undefined;
  let ready: Promise<WasmCodec> | undefined;
  async function start(): Promise<WasmCodec> {
    compiled ??= WebAssembly.compile(readFileSync(createRequire(import.meta.url).resolve(wasmFile)));
    const codec = (await load()) as WasmCodec;
    await codec.init(await compiled, { print() {}, printErr() {} });
    return codec;
  }
  return async (bytes) => {
    ready ??= start();
    try {
      const { width, height, data } = await (await ready).default(bytes);
      return { width, height, data: new Uint8Array(data.buffer, data.byteOffset, data.length) };
    } catch (error) {
      // A codec that throws leaks its stack and heap, and would in time fail on good files. So it is loaded afresh.
      ready = undefined;
      throw error;
    }
  };
}

const DECODERS = {
  png: decodePng,
  tga: decodeTga,
  bmp: decodeBmp,
  jpeg: wasmDecoder(() => import('@jsquash/jpeg/decode.js'), '@jsquash/jpeg/codec/dec/mozjpeg_dec.wasm'),
  webp: wasmDecoder(() => import('@jsquash/webp/decode.js'), '@jsquash/webp/codec/dec/webp_dec.wasm'),
};

/** One image for each of the kinds. A file that holds smaller versions gives the one that fits `maxPixels`. */
export async function decodeImages(
  bytes: Uint8Array,
  kinds: readonly TextureKind[],
  maxPixels: number,
): Promise<Image[]> {
  const header = readImageHeader(bytes);
  if (header.codec === 'ktx2') return (await import('./ktx2.ts')).decodeKtx2(bytes, kinds, maxPixels);
  const image = await DECODERS[header.codec](bytes, header);
  return kinds.map(() => image);
}
