import { layOutStep } from '../../src/lessons/layout.ts';
import { PagePainter } from '../../src/lessons/page.ts';
import { openStep, situationOf, stepOf } from '../../src/lessons/state.ts';
import { LESSONS } from '../../src/lessons/table.ts';
import { updateLesson } from '../../src/lessons/update.ts';
import { DEFAULT_CELL_SIZE } from '../../src/present/displays.ts';

export const STEPS = LESSONS.flatMap(({ name, steps }) => steps.map((step, i) => ({ name, number: i + 1, step })));

export function open(name, number, { columns = 80, rows = 24, unicode = true, model, held = {}, time } = {}) {
  const capabilities = { colors: 'truecolor', unicode, cellSize: DEFAULT_CELL_SIZE, displays: ['half'] };
  const index = LESSONS.findIndex((lesson) => lesson.name === name);
  const state = openStep({ lessons: LESSONS, given: {}, model }, index, number - 1, { columns, rows, capabilities });
  return { ...state, held, time: time ?? state.time };
}

export const press = (state, ...keys) => keys.reduce((now, name) => updateLesson(now, { type: 'key', name }), state);

export const layoutOf = (state) => layOutStep(state, stepOf(state).show(situationOf(state)), true);

/** The words on screen, with each run of blanks as one. */
export function wordsOf(state) {
  const rows = Array.from({ length: state.viewer.screen.rows }, () => []);
  for (const { row, column, text } of layoutOf(state).labels) rows[row][column] = text;
  return rows
    .map((row) => Array.from(row, (text) => text ?? '').join(''))
    .join('\n')
    .replace(/ +/g, ' ');
}

const painter = new PagePainter();

/** Each pane as drawn with two by four pixels to a cell: its sRGB pixels, and the one at a share of its size. */
export function picturesOf(state) {
  const { columns, rows } = state.viewer.screen;
  const grid = { width: 2 * columns, height: 4 * rows, pixelAspect: 1 };
  const { image } = painter.paint(state, grid, { isMoving: false, hasKeys: true });
  return layoutOf(state).areas.map((area) => {
    const [width, height] = [2 * area.columns, 4 * area.rows];
    const pixels = Array.from({ length: width * height }, (_, i) => {
      const at = ((4 * area.row + Math.floor(i / width)) * grid.width + 2 * area.column + (i % width)) * 4;
      return [...image.data.subarray(at, at + 3)];
    });
    return { pixels, at: (x, y) => pixels[Math.floor(y * height) * width + Math.floor(x * width)] };
  });
}
