import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import type { Image } from './image.ts';
import { type ImageHeader, readImageHeader } from './image-header.ts';
import { buildMipmap, MipmapBuilder } from './mipmap.ts';
import { holdsNumbers, type TextureKind } from './texture.ts';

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
  tga: decodeTga,
  bmp: decodeBmp,
  jpeg: wasmDecoder(() => import('@jsquash/jpeg/decode.js'), '@jsquash/jpeg/codec/dec/mozjpeg_dec.wasm'),
  webp: wasmDecoder(() => import('@jsquash/webp/decode.js'), '@jsquash/webp/codec/dec/webp_dec.wasm'),
};

/** Only a worker decodes a picture of this size, and there a detached buffer slows no frame. */
const LEAST_FREED_BYTES = 4 * 2048 * 2048;

/** The engine would let several pictures pile up before it collects them. A closed port drops what it is sent at once. */
function free(buffer: ArrayBuffer): void {
  const { port1 } = new MessageChannel();
  port1.close();
  port1.postMessage(undefined, [buffer]);
}

/** Undefined for the kinds of JPEG that only the library reads. */
async function eighthsOfJpeg(
  bytes: Uint8Array,
  { width, height }: ImageHeader,
  kinds: readonly TextureKind[],
): Promise<Image[] | undefined> {
  if (width % 8 !== 0 || height % 8 !== 0) return undefined;
  const { jpegBlockMeans } = await import('./jpeg-blocks.ts');
  try {
    return kinds.map((kind) => jpegBlockMeans(bytes, width, height, !holdsNumbers(kind)));
  } catch {
    return undefined;
  }
}

/**
 * One mipmap for each of the kinds, without the levels that have over `maxPixels`. Throws if the picture is damaged.
 * @param mayEstimate whether the small levels of a JPEG may be a byte or two off, which is much faster
 */
export async function decodeMipmaps(
  bytes: Uint8Array,
  kinds: readonly TextureKind[],
  maxPixels: number,
  mayEstimate = false,
): Promise<Image[][]> {
  const header = readImageHeader(bytes);
  const { codec, width, height } = header;
  if (codec === 'png') {
    const builders = kinds.map((kind) => new MipmapBuilder(width, height, kind, maxPixels));
    await (await import('./png-rows.ts')).decodePngRows(bytes, (row) => {
      for (const builder of builders) builder.addRow(row);
    });
    return builders.map(({ levels }) => levels);
  }
  const isEstimated = mayEstimate && codec === 'jpeg' && 64 * maxPixels <= width * height;
  const images =
    (isEstimated && (await eighthsOfJpeg(bytes, header, kinds))) ||
    (codec === 'ktx2'
      ? await (await import('./ktx2.ts')).decodeKtx2(bytes, kinds, maxPixels)
      : [await DECODERS[codec](bytes)]);
  const mipmaps = kinds.map((kind, i) => buildMipmap(images[i] ?? images[0], kind, maxPixels));
  for (const { data } of images) if (data.length >= LEAST_FREED_BYTES) free(data.buffer as ArrayBuffer);
  return mipmaps;
}
