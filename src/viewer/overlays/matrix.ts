import { type Matrix, rowOf } from '../../math/matrix.ts';
import { normalize } from '../../math/vector.ts';
import type { Label } from '../../present/label.ts';
import { BORDER, DIM, glyphsFor, type Line, lineWidth, placeBox } from '../../present/text-layout.ts';
import { orientationOf } from '../../scene/orientation.ts';
import type { View } from '../../scene/view.ts';
import { pickedLight } from '../controls/lighting.ts';
import type { ViewerState } from '../state.ts';

/** With a fixed number of decimals, and never a negative zero. */
export const fixed = (value: number, decimals = 2): string => value.toFixed(decimals).replace(/^-(?=[0.]+$)/, '');

/** Numbers that keep their places as they change. */
const inColumns = (values: readonly number[]): string => values.map((value) => fixed(value).padStart(5)).join(' ');

/** The three rows of a matrix, without its translation. */
export const matrixRows = (matrix: Matrix): string[] => [0, 1, 2].map((row) => `[${inColumns(rowOf(matrix, row))} ]`);

/** The rotation that is being drawn, and the picked light, in the top left corner. */
export function matrixLabels(state: ViewerState, view: View): Label[] {
  const { light } = pickedLight(state);
  const isPoint = light.kind === 'point';
  const lines: Line[] = [
    [['file to screen axes', DIM]],
    ...matrixRows(orientationOf(view)).map((row): Line => [[row]]),
    [[isPoint ? 'light position' : 'toward the light', DIM]],
    [[`(${inColumns(isPoint ? light.vector : normalize(light.vector))} )`]],
  ];
  const width = Math.min(state.screen.columns, Math.max(...lines.map(lineWidth)) + BORDER.columns);
  const box = { column: 0, row: 0, width, title: 'Rotation', footer: 'ttymesh lesson', lines };
  return placeBox(box, glyphsFor(state.screen.capabilities));
}
