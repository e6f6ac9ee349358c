import { counted } from '../../base/words.ts';
import { alphaNotes } from '../colors.ts';
import { UINT8 } from './header.ts';
import type { Table } from './table.ts';

/** Properties that give a shape or a color. Cameras and other records without them change no picture. */
const VISIBLE = /^([xyz]|v\d|vertex.*|.*indices|(\w+_)?(red|colou?rs?))$/;
const COLOR = /^(red|colou?rs?)$/;
const ALPHA_NAMES = ['alpha', 'diffuse_alpha', 'a'];

/** Call it after all other requests. It returns a function that gives the notes, once the body is read. */
export function requestSkipped(tables: readonly Table[]): () => string[] {
  const noteMakers = tables.map((table): (() => string[]) => {
    const { name, columns } = table;
    const skips = (names: RegExp): boolean => columns.some((column) => !column.values && names.test(column.name));
    const note = (text: string) => () =>
      table.rows > 0 ? [`${text} ${counted(table.rows, `${name.slice(0, 40)} record`)}`] : [];
    if (!columns.some(({ values }) => values)) return skips(VISIBLE) ? note('left out') : () => [];
    if (skips(COLOR)) return note('ignored the color of');
    const hasColors = columns.some((column) => column.values && /^(r|(diffuse_)?red)$/.test(column.name));
    const alphas = hasColors ? table.tuples(Float32Array, ...ALPHA_NAMES) : undefined;
    const isBytes = ALPHA_NAMES.some((alpha) => table.typeOf(alpha) === UINT8);
    return () => alphaNotes(alphas?.subarray(0, table.rows), isBytes ? 255 : undefined);
  });
  return () => noteMakers.flatMap((makeNotes) => makeNotes());
}
