// Niantic's SPZ. Versions 2 and 3 are gzip data, which is undone before any reader sees it. Version 4 uses Zstandard.
import { InputError } from '../../base/errors.ts';
import { sharedArray } from '../../base/shared-memory.ts';
import { inRuns, type Steps } from '../../base/steps.ts';
import { createMesh } from '../../geometry/mesh.ts';
import { HARMONIC_0, type Harmonics } from '../../geometry/splats.ts';
import { dataViewOver } from '../binary-numbers.ts';
import { checkPrimitiveCount, checkUnpackedSize } from '../limits.ts';
import { type ParsedModel, type ReadContext, runWithPauses } from '../reader.ts';
import { meshOfDraft, modelOfMesh } from '../single-mesh.ts';
import { latin1 } from '../text/encoding.ts';
import {
  COLOR,
  draftOfSplats,
  OPACITY,
  POSITION,
  ROTATION,
  SCALES,
  type UnpackSplat,
  unpackSmallestThree,
} from './draft.ts';

const [IS_ANTIALIASED, HAS_EXTENSIONS] = [1, 2];
const COLOR_SCALE = 0.15;
const SCALE_OF_BYTE = new Float64Array(256).map((_, byte) => Math.exp(byte / 16 - 10));
const COLOR_OF_BYTE = new Float64Array(256).map((_, byte) => 0.5 + (HARMONIC_0 * (byte / 255 - 0.5)) / COLOR_SCALE);
/** A sign, and nine bits of size. */
const COMPONENT_OF_BITS = new Float64Array(1024).map(
  (_, bits) => ((bits & 511) / 511) * (bits & 512 ? -Math.SQRT1_2 : Math.SQRT1_2),
);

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
  const notes = flags & HAS_EXTENSIONS ? ['ignored the SPZ extensions, which may name other axes'] : [];
  const draft = await runWithPauses(draftOfSplats(count, unpacker(streams, fractionBits)), context, 0);
  const harmonics = await runWithPauses(harmonicsOf(streams[5], count), context);
  const mesh = await runWithPauses(meshOfDraft({ ...draft, harmonics }, notes), context);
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

function unpacker([places, alphas, tints, sizes, turns]: readonly Uint8Array[], fractionBits: number): UnpackSplat {
  const unit = 2 ** -fractionBits;
  const words = turns.length === alphas.length * 4 ? dataViewOver(turns) : undefined;
  return (index, splat) => {
    for (let k = 0, at = index * 3; k < 3; k++, at++) {
      splat[POSITION + k] = unit * (places[at * 3] | (places[at * 3 + 1] << 8) | ((places[at * 3 + 2] << 24) >> 8));
      splat[SCALES + k] = SCALE_OF_BYTE[sizes[at]];
      splat[COLOR + k] = COLOR_OF_BYTE[tints[at]];
    }
    splat[OPACITY] = alphas[index] / 255;
    if (words) unpackSmallestThree(words.getUint32(index * 4, true), COMPONENT_OF_BITS, 'xyzw', splat);
    else unpackFirstThree(turns, index * 3, splat);
  };
}

/** Version 2 has x, y and z of a unit quaternion whose w is not negative. */
function unpackFirstThree(turns: Uint8Array, at: number, splat: Float64Array): void {
  let rest = 1;
  for (let k = 0; k < 3; k++) {
    const component = turns[at + k] / 127.5 - 1;
    splat[ROTATION + 1 + k] = component;
    rest -= component * component;
  }
  splat[ROTATION] = Math.sqrt(Math.max(rest, 0));
}

/** The bytes only lose their bias of 128, four at a time. */
function* harmonicsOf(biased: Uint8Array, count: number): Steps<Harmonics | undefined> {
  if (biased.length === 0) return undefined;
  const values = sharedArray(Int8Array, biased.length);
  const [source, words] = [dataViewOver(biased), new DataView(values.buffer)];
  const wordCount = Math.floor(biased.length / 4);
  yield* inRuns(wordCount, (from, to) => {
    for (let i = from; i < to; i++) words.setInt32(i * 4, source.getInt32(i * 4, true) ^ 0x8080_8080, true);
  });
  for (let i = wordCount * 4; i < biased.length; i++) values[i] = biased[i] - 128;
  return { values, width: biased.length / count, unit: 1 / 128 };
}
