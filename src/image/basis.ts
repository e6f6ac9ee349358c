// The Basis Universal transcoder, which three.js ships. scripts/copy-basis.js puts it beside our own code.
import { existsSync, readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { pathToFileURL } from 'node:url';
import { compileFunction } from 'node:vm';

interface Ktx2File {
  isValid(): boolean;
  startTranscoding(): number;
  /** After the level come the layer, the face, the format, flags and two channels. Returns 0 if it fails. */
  transcodeImage(target: Uint8Array, level: number, ...options: number[]): number;
  close(): void;
  delete(): void;
}

interface Transcoder {
  initializeBasis(): void;
  KTX2File: new (bytes: Uint8Array) => Ktx2File;
}

const RGBA32 = 13;
const NAME = 'basis_transcoder';

async function start(): Promise<Transcoder> {
  const require = createRequire(import.meta.url);
  const isBuilt = existsSync(new URL(`${NAME}.wasm`, import.meta.url));
  const place = isBuilt ? import.meta.url : pathToFileURL(require.resolve(`three/addons/libs/basis/${NAME}.js`));
  const [script, wasmBinary] = ['js', 'wasm'].map((ending) => readFileSync(new URL(`${NAME}.${ending}`, place)));
  // The script is CommonJS in a package of ES modules, so Node will not load it.
  const create = compileFunction(`${script}\nreturn BASIS;`, ['require', '__dirname'])(require, '');
  const transcoder: Transcoder = await create({ wasmBinary, print() {}, printErr() {} });
  transcoder.initializeBasis();
  return transcoder;
}

let ready: Promise<Transcoder> | undefined;

/** Fills `pixels` with one mip level of an ETC1S or UASTC file, or throws. */
export async function transcodeBasis(bytes: Uint8Array, level: number, pixels: Uint8Array): Promise<void> {
  ready ??= start();
  try {
    const file = new (await ready).KTX2File(bytes);
    const isDone =
      file.isValid() && file.startTranscoding() && file.transcodeImage(pixels, level, 0, 0, RGBA32, 0, -1, -1);
    file.close();
    file.delete();
    if (!isDone) throw new Error('the transcoder failed');
  } catch (error) {
    // A damaged file may have spoiled its heap.
    ready = undefined;
    throw error;
  }
}
