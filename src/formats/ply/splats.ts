// Gaussian splats as their inventors' trainer writes them, and as PlayCanvas compresses them.
import { InputError } from '../../base/errors.ts';
import { inRuns, type Steps } from '../../base/steps.ts';
import { HARMONIC_0 } from '../../geometry/splats.ts';
import type { FileDraft } from '../single-mesh.ts';
import { blankSplats, draftOfSplats, unpackSmallestThree } from '../splats/columns.ts';
import type { Table } from './table.ts';

const SHAPE = ['x y z', 'scale_0 scale_1 scale_2', 'rot_0 rot_1 rot_2 rot_3', 'f_dc_0 f_dc_1 f_dc_2', 'opacity'];
const PACKED = 'packed_position packed_rotation packed_scale packed_color';
const SPLATS_IN_A_CHUNK = 256;

const hasAll = (table: Table, names: string): boolean =>
  names.split(' ').every((name) => table.typeOf(name) !== undefined);

/** Asks for the vertices as splats, if they are, and returns a function that gives them once the body is read. */
export function requestSplats(vertices: Table, tables: readonly Table[]): (() => Steps<FileDraft>) | undefined {
  if (hasAll(vertices, PACKED)) return requestCompressed(vertices, tables);
  if (!SHAPE.every((names) => hasAll(vertices, names))) return undefined;
  const arrays = SHAPE.map((names) => vertices.tuples(Float32Array, names) as Float32Array);
  const getHarmonics = requestHarmonics(vertices);
  return function* () {
    const [positions, scales, rotations, colors, opacities] = arrays;
    const count = vertices.rows;
    yield* inRuns(count, (from, to) => {
      for (let i = from; i < to; i++) opacities[i] = 1 / (1 + Math.exp(-opacities[i]));
      for (let at = from * 3; at < to * 3; at++) {
        scales[at] = Math.exp(scales[at]);
        colors[at] = 0.5 + HARMONIC_0 * colors[at];
      }
    });
    const read = { positions: positions.subarray(0, count * 3), colors: colors.subarray(0, count * 3) };
    return yield* draftOfSplats({ ...read, scales, rotations, opacities, harmonics: getHarmonics() });
  };
}

function requestHarmonics(table: Table | undefined): () => Float32Array | undefined {
  const width = table?.columns.filter(({ name }) => name.startsWith('f_rest_')).length ?? 0;
  if (!table || ![9, 24, 45, 72].includes(width)) return () => undefined;
  const values = table.tuples(Float32Array, Array.from({ length: width }, (_, k) => `f_rest_${k}`).join(' '));
  return () => values?.subarray(0, table.rows * width);
}

const centeredComponent = (bits: number): number => (bits / 1023 - 0.5) * Math.SQRT2;

/** One of three shares, in 11, 10 and 11 bits. */
const shareAt = (word: number, k: number): number =>
  k === 0 ? (word >>> 21) / 2047 : k === 1 ? ((word >>> 11) & 1023) / 1023 : (word & 2047) / 2047;

/** Each chunk has the ranges that the numbers of its splats are shares of. Early files have none for colors. */
function requestCompressed(vertices: Table, tables: readonly Table[]): () => Steps<FileDraft> {
  const [chunks, harmonicTable] = ['chunk', 'sh'].map((name) => tables.find((table) => table.name === name));
  const [places, sizes, tints] = ['x y z', 'scale_x scale_y scale_z', 'r g b'].map((names) =>
    chunks?.tuples(Float32Array, `${names.replace(/\w+/g, 'min_$&')} ${names.replace(/\w+/g, 'max_$&')}`),
  );
  const words = vertices.tuples(Uint32Array, PACKED) as Uint32Array;
  const getHarmonics = requestHarmonics(harmonicTable);
  return function* () {
    const count = vertices.rows;
    if (!chunks || !places || !sizes || chunks.rows * SPLATS_IN_A_CHUNK < count)
      throw new InputError('damaged compressed PLY: some splats have no chunk with their ranges');
    const columns = blankSplats(count);
    const { positions, scales, rotations, colors, opacities } = columns;
    const rotation = new Float32Array(4);
    yield* inRuns(count, (from, to) => {
      for (let i = from; i < to; i++) {
        const color = words[i * 4 + 3];
        for (let k = 0, at = Math.floor(i / SPLATS_IN_A_CHUNK) * 6; k < 3; k++, at++) {
          positions[i * 3 + k] = within(places, at, shareAt(words[i * 4], k));
          scales[i * 3 + k] = Math.exp(within(sizes, at, shareAt(words[i * 4 + 2], k)));
          const channel = ((color >>> (24 - 8 * k)) & 255) / 255;
          colors[i * 3 + k] = tints ? within(tints, at, channel) : channel;
        }
        opacities[i] = (color & 255) / 255;
        unpackSmallestThree(words[i * 4 + 1], centeredComponent, rotation);
        for (let k = 0; k < 4; k++) rotations[i * 4 + k] = rotation[k];
      }
    });
    const harmonics = harmonicTable?.rows === count ? getHarmonics() : undefined;
    yield* inRuns(harmonics?.length ?? 0, (from, to) => {
      for (let at = from; harmonics && at < to; at++) harmonics[at] = (harmonics[at] * 8) / 255 - 4;
    });
    return yield* draftOfSplats({ ...columns, harmonics });
  };
}

const within = (ranges: Float32Array, at: number, share: number): number =>
  ranges[at] + (ranges[at + 3] - ranges[at]) * share;
