// Niantic's SPZ. Versions 2 and 3 are gzip data, which is undone before any reader sees it. Version 4 uses Zstandard.
import { InputError } from '../../base/errors.ts';
import { sharedArray } from '../../base/shared-memory.ts';
import { inRuns, type Steps } from '../../base/steps.ts';
import { createMesh } from '../../geometry/mesh.ts';
import { HARMONIC_0, HARMONIC_COUNT, HARMONICS_WIDTH } from '../../geometry/splats.ts';
import { dataViewOver } from '../binary-numbers.ts';
import { checkPrimitiveCount, checkUnpackedSize } from '../limits.ts';
import { type ParsedModel, type ReadContext, runWithPauses } from '../reader.ts';
import { meshOfDraft, modelOfMesh } from '../single-mesh.ts';
import { latin1 } from '../text/encoding.ts';
import { blankSplats, draftOfSplats, type SplatColumns, unpackSmallestThree } from './columns.ts';

const [IS_ANTIALIASED, HAS_EXTENSIONS] = [1, 2];
const COLOR_SCALE = 0.15;
const SCALES = new Float32Array(256).map((_, byte) => Math.exp(byte / 16 - 10));

const cutOff = (): InputError => new InputError('cut off: the file ends within the splats that it promises');

export async function readSpz(bytes: Uint8Array, context: ReadContext): Promise<ParsedModel> {
  if (latin1(bytes.subarray(0, 4)) !== 'NGSP') throw new InputError('not an SPZ file: it lacks the signature');
  if (bytes.length < 20) throw cutOff();
  const [version, count] = [4, 8].map((at) => dataViewOver(bytes).getUint32(at, true));
  const [degree, fractionBits, flags] = bytes.subarray(12, 15);
  if (version < 2 || version > 4) throw new InputError(`SPZ version ${version} is not read, only versions 2 to 4`);
  if (degree > 4) throw new InputError(`damaged SPZ header: harmonics of degree ${degree}`);
  checkPrimitiveCount(count);
  // Positions, opacities, colors, scales, rotations and harmonics.
  const sizes = [9, 1, 3, 3, version > 2 ? 4 : 3, 3 * degree * (degree + 2)].map((size) => size * count);
  const streams = version < 4 ? slices(bytes, 16, sizes) : await unpackStreams(bytes, sizes);
  const columns = await runWithPauses(splatsOfStreams(streams, fractionBits), context, 0);
  const notes = flags & HAS_EXTENSIONS ? ['ignored the SPZ extensions, which may name other axes'] : [];
  const draft = await runWithPauses(draftOfSplats(columns), context);
  const mesh = await runWithPauses(meshOfDraft(draft, notes), context);
  return modelOfMesh('spz', createMesh({ ...mesh, isAntialiased: (flags & IS_ANTIALIASED) > 0 }), notes);
}

function slices(bytes: Uint8Array, start: number, sizes: readonly number[]): Uint8Array[] {
  let end = start;
  return sizes.map((size) => {
    end += size;
    if (end > bytes.length) throw cutOff();
    return bytes.subarray(end - size, end);
  });
}

/** A table has the packed and the unpacked size of each stream that is not empty, and the streams follow it. */
async function unpackStreams(bytes: Uint8Array, sizes: readonly number[]): Promise<Uint8Array[]> {
  const total = sizes.reduce((sum, size) => sum + size);
  checkUnpackedSize(total, bytes.length);
  const start = dataViewOver(bytes).getUint32(16, true);
  const entrySizes = sizes.map((size) => (size > 0 ? 16 : 0));
  const packedSizes = slices(bytes, start, entrySizes).map((entry) =>
    entry.length > 0 ? Number(dataViewOver(entry).getBigUint64(0, true)) : 0,
  );
  const decoder = new (await import('three/addons/libs/zstddec.module.js')).ZSTDDecoder();
  await decoder.init();
  return slices(bytes, start + 16 * bytes[15], packedSizes).map((packed, i) => {
    const stream = sizes[i] > 0 ? decoder.decode(packed, sizes[i]) : packed;
    if (stream.length !== sizes[i]) throw new InputError('damaged SPZ data: a stream does not unpack to its size');
    return stream;
  });
}

const signedComponent = (bits: number): number => ((bits & 511) / 511) * (bits & 512 ? -Math.SQRT1_2 : Math.SQRT1_2);

/** A splat has `width` bytes, with red, green and blue together. */
function unpackHarmonics(bytes: Uint8Array, width: number, from: number, to: number, out: Float32Array): void {
  const kept = Math.min(width / 3, HARMONIC_COUNT) | 0;
  for (let i = from; i < to; i++) {
    for (let at = i * width, place = i * HARMONICS_WIDTH, end = place + kept; place < end; place++, at += 3) {
      out[place] = bytes[at] / 128 - 1;
      out[place + HARMONIC_COUNT] = bytes[at + 1] / 128 - 1;
      out[place + 2 * HARMONIC_COUNT] = bytes[at + 2] / 128 - 1;
    }
  }
}

function* splatsOfStreams(streams: readonly Uint8Array[], fractionBits: number): Steps<SplatColumns> {
  const [places, alphas, tints, sizes, turns, coefficients] = streams;
  const count = alphas.length;
  const columns = blankSplats(count);
  const { positions, scales, rotations, colors, opacities } = columns;
  const harmonics = sharedArray(Float32Array, coefficients.length > 0 ? count * HARMONICS_WIDTH : 0);
  const [unit, words, xyzw] = [2 ** -fractionBits, dataViewOver(turns), new Float32Array(4)];
  yield* inRuns(count, (from, to) => {
    unpackHarmonics(coefficients, (coefficients.length / count) | 0, from, to, harmonics);
    for (let i = from; i < to; i++) {
      for (let k = 0, at = i * 3; k < 3; k++, at++) {
        positions[at] = unit * (places[at * 3] | (places[at * 3 + 1] << 8) | ((places[at * 3 + 2] << 24) >> 8));
        scales[at] = SCALES[sizes[at]];
        colors[at] = 0.5 + (HARMONIC_0 * (tints[at] / 255 - 0.5)) / COLOR_SCALE;
      }
      opacities[i] = alphas[i] / 255;
      if (turns.length === count * 4) unpackSmallestThree(words.getUint32(i * 4, true), signedComponent, xyzw);
      else {
        for (let k = 0; k < 3; k++) xyzw[k] = turns[i * 3 + k] / 127.5 - 1;
        xyzw[3] = Math.sqrt(Math.max(1 - xyzw[0] ** 2 - xyzw[1] ** 2 - xyzw[2] ** 2, 0));
      }
      for (let k = 0; k < 4; k++) rotations[i * 4 + k] = xyzw[(k + 3) % 4];
    }
  });
  return { ...columns, harmonics };
}
