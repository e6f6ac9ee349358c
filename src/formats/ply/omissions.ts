import { counted } from '../../base/words.ts';
import type { Table } from './table.ts';

/** Properties that give a shape or a color. Cameras and other records without them change no picture. */
const VISIBLE = /^([xyz]|v\d|vertex.*|.*indices|(\w+_)?(red|colou?rs?))$/;
const COLOR = /^(red|colou?rs?)$/;

/** Notes for the elements and colors that nobody asked for. Call it once the body is read. */
export const skippedNotes = (tables: readonly Table[]): string[] =>
  tables.flatMap(({ name, columns, rows }) => {
    const isRead = columns.some(({ values }) => values);
    const isSkipped = columns.some((column) => !column.values && (isRead ? COLOR : VISIBLE).test(column.name));
    const records = counted(rows, `${name.slice(0, 40)} record`);
    return rows > 0 && isSkipped ? `${isRead ? 'ignored the color of' : 'left out'} ${records}` : [];
  });
