// Gaussian splats as their inventors' trainer writes them, and as PlayCanvas compresses them.
import { InputError } from '../../base/errors.ts';
import { inRuns, type Steps } from '../../base/steps.ts';
import type { Attribute } from '../../geometry/mesh.ts';
import { HARMONIC_0, type Harmonics } from '../../geometry/splats.ts';
import type { FileDraft } from '../single-mesh.ts';
import {
  COLOR,
  draftOfSplats,
  OPACITY,
  POSITION,
  SCALES,
  UNPACKED_WIDTH,
  type UnpackSplat,
  unpackSmallestThree,
} from '../splats/draft.ts';
import type { Table } from './table.ts';

/** In the order of an unpacked splat. */
const TRAINED = 'x y z scale_0 scale_1 scale_2 rot_0 rot_1 rot_2 rot_3 f_dc_0 f_dc_1 f_dc_2 opacity';
const PACKED = 'packed_position packed_rotation packed_scale packed_color';
const SPLATS_IN_A_CHUNK = 256;

/** Asks for the vertices as splats, if they are, and returns a function that gives them once the body is read. */
export function requestSplats(vertices: Table, tables: readonly Table[]): (() => Steps<FileDraft>) | undefined {
  const packed = vertices.tuples(Uint32Array, PACKED);
  if (packed) return requestCompressed(vertices, packed, tables);
  const rows = vertices.tuples(Float32Array, TRAINED);
  if (!rows) return undefined;
  const getHarmonics = requestHarmonics(vertices);
  const unpack: UnpackSplat = (index, splat) => {
    for (let k = 0; k < UNPACKED_WIDTH; k++) splat[k] = rows[index * UNPACKED_WIDTH + k];
    for (let k = 0; k < 3; k++) {
      splat[SCALES + k] = Math.exp(splat[SCALES + k]);
      splat[COLOR + k] = 0.5 + HARMONIC_0 * splat[COLOR + k];
    }
    splat[OPACITY] = 1 / (1 + Math.exp(-splat[OPACITY]));
  };
  return function* () {
    return { ...(yield* draftOfSplats(vertices.rows, unpack)), harmonics: getHarmonics() };
  };
}

/** The file has all coefficients of red, then those of green and of blue. */
function requestHarmonics(table: Table | undefined): () => (Harmonics & Attribute) | undefined {
  const width = table?.columns.filter(({ name }) => name.startsWith('f_rest_')).length ?? 0;
  if (!table || ![9, 24, 45, 72].includes(width)) return () => undefined;
  const names = Array.from({ length: width }, (_, k) => `f_rest_${((k % 3) * width) / 3 + Math.floor(k / 3)}`);
  const values = table.tuples(Float32Array, names.join(' '));
  return () => values && { values: values.subarray(0, table.rows * width), width, unit: 1 };
}

const COMPONENT_OF_BITS = new Float64Array(1024).map((_, bits) => (bits / 1023 - 0.5) * Math.SQRT2);

/** One of three shares, in 11, 10 and 11 bits. */
const shareAt = (word: number, k: number): number =>
  k === 0 ? (word >>> 21) / 2047 : k === 1 ? ((word >>> 11) & 1023) / 1023 : (word & 2047) / 2047;

/** Each chunk has the ranges that the numbers of its splats are shares of. Early files have none for colors. */
function requestCompressed(vertices: Table, words: Uint32Array, tables: readonly Table[]): () => Steps<FileDraft> {
  const [chunks, harmonicTable] = ['chunk', 'sh'].map((name) => tables.find((table) => table.name === name));
  const [places, sizes, tints] = ['x y z', 'scale_x scale_y scale_z', 'r g b'].map((names) =>
    chunks?.tuples(Float32Array, `${names.replace(/\w+/g, 'min_$&')} ${names.replace(/\w+/g, 'max_$&')}`),
  );
  const getHarmonics = requestHarmonics(harmonicTable);
  return function* () {
    const count = vertices.rows;
    if (!chunks || !places || !sizes || chunks.rows * SPLATS_IN_A_CHUNK < count)
      throw new InputError('damaged compressed PLY: some splats have no chunk with their ranges');
    const draft = yield* draftOfSplats(count, (index, splat) => {
      const color = words[index * 4 + 3];
      for (let k = 0, at = Math.floor(index / SPLATS_IN_A_CHUNK) * 6; k < 3; k++, at++) {
        splat[POSITION + k] = within(places, at, shareAt(words[index * 4], k));
        splat[SCALES + k] = Math.exp(within(sizes, at, shareAt(words[index * 4 + 2], k)));
        const channel = ((color >>> (24 - 8 * k)) & 255) / 255;
        splat[COLOR + k] = tints ? within(tints, at, channel) : channel;
      }
      splat[OPACITY] = (color & 255) / 255;
      unpackSmallestThree(words[index * 4 + 1], COMPONENT_OF_BITS, 'wxyz', splat);
    });
    const harmonics = harmonicTable?.rows === count ? getHarmonics() : undefined;
    if (!harmonics) return draft;
    const { values } = harmonics;
    yield* inRuns(values.length, (from, to) => {
      for (let at = from; at < to; at++) values[at] = (values[at] * 8) / 255 - 4;
    });
    return { ...draft, harmonics };
  };
}

const within = (ranges: Float32Array, at: number, share: number): number =>
  ranges[at] + (ranges[at + 3] - ranges[at]) * share;
