import { draggedValue } from '../../src/lessons/dials.ts';
import { layOutStep } from '../../src/lessons/layout.ts';
import { PagePainter } from '../../src/lessons/page.ts';
import { contentOf, dialsIn, openStep } from '../../src/lessons/state.ts';
import { LESSONS } from '../../src/lessons/table.ts';
import { updateLesson } from '../../src/lessons/update.ts';
import { DEFAULT_CELL_SIZE } from '../../src/present/displays.ts';

export const STEPS = LESSONS.flatMap(({ name, steps }) => steps.map((step, i) => ({ name, number: i + 1, step })));

export function open(name, number, { columns = 80, rows = 24, unicode = true, model, held = {}, time = 0 } = {}) {
  const capabilities = { colors: 'truecolor', unicode, cellSize: DEFAULT_CELL_SIZE, displays: ['half'] };
  const index = LESSONS.findIndex((lesson) => lesson.name === name);
  const state = openStep({ lessons: LESSONS, given: {}, model }, index, number - 1, { columns, rows, capabilities });
  return { ...state, held, time };
}

export const press = (state, ...keys) => keys.reduce((now, name) => updateLesson(now, { type: 'key', name }), state);

export const layoutOf = (state) => layOutStep(state, contentOf(state), true);

/** The rows of the screen, as text. */
export function rowsOf(state) {
  const rows = Array(state.viewer.screen.rows).fill('');
  for (const { row, column, text } of layoutOf(state).labels) {
    rows[row] = rows[row].padEnd(column).slice(0, column) + text + rows[row].slice(column + text.length);
  }
  return rows;
}

/** The words on screen, with each run of blanks as one. */
export const wordsOf = (state) => rowsOf(state).join('\n').replace(/ +/g, ' ').replace(/ $/gm, '');

/** A step as it opens, later on, with each dial at each end, and with values drawn at random from a fixed seed. */
export function variantsOf(state, randomCount = Number(process.env.TTYMESH_LESSON_TRIES ?? 6)) {
  let seed = 1 + 31 * state.lessonIndex + state.stepIndex;
  const random = () => {
    seed = (seed * 48271) % 2147483647;
    return (seed % 10007) / 10007;
  };
  const dials = Object.entries(dialsIn(state));
  function anyValue(dial) {
    const [least, most] = dial.wraps && dial.isAngle ? [-360, 360] : dial.range;
    const value = least + random() * (most - least);
    return dial.isWhole ? draggedValue(dial, value) : Number(value.toFixed(2));
  }
  return [
    state,
    { ...state, time: 2.9 },
    ...dials.flatMap(([name, { range }]) => range.map((value) => ({ ...state, held: { [name]: value } }))),
    ...Array.from({ length: randomCount }, () => ({
      ...state,
      time: 8 * random(),
      held: Object.fromEntries(dials.map(([name, dial]) => [name, anyValue(dial)])),
    })),
  ];
}

/** The same, and for an exercise each of those checked, and then solved. */
export const stagesOf = (state) =>
  variantsOf(state).flatMap((each) =>
    contentOf(state).check ? [each, press(each, 'ENTER'), press(each, '!')] : [each],
  );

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
