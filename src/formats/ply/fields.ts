import { sharedArray } from '../../base/shared-memory.ts';
import { fitsFloat32 } from '../binary-numbers.ts';
import type { FileField } from '../file-fields.ts';
import { NOT_A_LIST } from './header.ts';
import type { Table } from './table.ts';

const COLOR_CHANNEL = /^((\w+_)?(red|green|blue)|colou?rs?)$/;
const SPLAT_SHAPE = /^(f_dc_\d+|f_rest_\d+|opacity|scale_\d|rot_\d|n[xyz]{1,2})$/;

/** Asks for every number that nothing else has asked for, and returns a function that gives them once the body is read. */
export function requestFields(table: Table, isText: boolean): () => FileField[] {
  const isSplats = table.typeOf('f_dc_0') !== undefined;
  const spare = table.columns.filter(
    ({ name, lengthType, values }) =>
      !values && lengthType === NOT_A_LIST && !COLOR_CHANNEL.test(name) && !(isSplats && SPLAT_SHAPE.test(name)),
  );
  const arrays = spare.map((column) => {
    // Text often has more digits than its declared type.
    const isNarrow = !isText && fitsFloat32(column.type);
    const values = isNarrow ? sharedArray(Float32Array, table.rows) : new Float64Array(table.rows);
    column.values = values;
    return values;
  });
  return () =>
    spare.map(({ spelling }, i) => ({ name: spelling, width: 1, values: arrays[i].subarray(0, table.rows) }));
}
