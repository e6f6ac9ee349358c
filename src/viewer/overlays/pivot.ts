import type { Label } from '../../present/label.ts';
import { BOLD, glyphsFor, INVERSE } from '../../present/text-layout.ts';
import type { Size } from '../../settings/options.ts';
import type { ViewerState } from '../state.ts';

/** The screen axis that a key has just turned about: its two ends, as of a spit through the model. */
export function pivotLabels({ pivot, now, axesUntil, screen }: ViewerState, [columns, rows]: Size): Label[] {
  if (!pivot || now >= axesUntil || columns < 12 || rows < 6) return [];
  const { across, down } = glyphsFor(screen.capabilities);
  const [column, row] = [columns >> 1, rows >> 1];
  const tag = (column: number, row: number): Label => ({ column: column - 1, row, text: ` ${pivot} `, ...INVERSE });
  if (pivot === 'z') return [tag(column, row)];
  if (pivot === 'y')
    return [tag(column, 0), ...[1, rows - 2, rows - 1].map((row) => ({ column, row, text: down, ...BOLD }))];
  const length = columns >> 3;
  const text = across.repeat(length);
  return [...[0, columns - length].map((column) => ({ column, row, text, ...BOLD })), tag(columns - 2, row)];
}
