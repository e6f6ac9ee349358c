import { describe, expect, test } from 'vitest';
import { sceneContents } from '../../src/analysis/measure.ts';
import { createMesh } from '../../src/geometry/mesh.ts';
import { calculate } from '../../src/lessons/kit/calculator.ts';
import { ballMesh, CUBE, group, part, sceneOf } from '../../src/lessons/kit/shapes.ts';
import { CLAY, extremeVertices } from '../../src/lessons/kit/stage.ts';
import { menuLabels } from '../../src/lessons/menu.ts';
import { presetOf } from '../../src/lessons/presets.ts';
import { modelOf, openStep, situationOf, stepOf, valuesOf } from '../../src/lessons/state.ts';
import { updateLesson } from '../../src/lessons/update.ts';
import { scaling, translation } from '../../src/math/matrix.ts';
import { createKeyReader } from '../../src/terminal/keys.ts';
import { layoutOf, open, picturesOf, press, STEPS, variantsOf, wordsOf } from './support.ts';

const zoomOf = (state) => situationOf(state).view.zoom;

describe('typing', () => {
  test.each([
    ['37', 37],
    ['-30', -30],
    ['=-12.5°', -12.5],
    ['100/3', 33.33],
    ['.5', 0.5],
  ])('%s sets the angle to %d, which then stays', (keys, angle) => {
    const state = updateLesson(press(open('rotation', 1), ...keys, 'ENTER'), { type: 'tick', now: 3 });
    expect([valuesOf(state).angle, zoomOf(state)]).toEqual([angle, zoomOf(open('rotation', 1))]);
    expect(wordsOf(state)).toContain(`cos ${angle}° =`);
  });

  test('a minus begins a number, so an underscore zooms out', () => {
    const state = open('rotation', 1);
    expect(['-', '_'].map((key) => zoomOf(press(state, key)) < zoomOf(state))).toEqual([false, true]);
  });

  test.each(['999', '3,5', '1/0', '=q', '2+'])('%s is refused, with what would do, and can be taken back', (keys) => {
    const state = press(open('rotation', 1), ...keys, 'ENTER');
    expect(wordsOf(state)).toContain('It takes a number from -360 to 360');
    expect(wordsOf(press(state, 'ESCAPE'))).toBe(wordsOf(open('rotation', 1)));
  });

  test('Tab goes from value to value, brackets step one, and a choice takes its name', () => {
    const state = press(open('light-color', 1), ...'=Red', 'TAB', ...'blux', 'BACKSPACE', 'e', 'ENTER');
    expect(wordsOf(state)).toContain('red light × blue body');
    expect(wordsOf(press(state, '['))).toContain('red light × green body');
  });

  test.each([
    ['1 − 2 − 3', -4],
    ['2 + 3 × 4 / 8', 3.5],
    ['-2^2', -4],
    ['2^3^2', 512],
    ['(-3)² + max(0, -1)', 9],
    ['cos 60° * 2', 1],
    ...['', '(1', '1 2', '(1, 2)', 'constructor', '1e3'].map((text) => [text, Number.NaN]),
  ])('%j comes to %d', (text, value) => expect(calculate(text).toFixed(9)).toBe(value.toFixed(9)));
});

describe('the pointer', () => {
  const click = (state, cell) => updateLesson(state, { type: 'click', ...cell });
  const drag = (state, columns, rows, isSecondary) => updateLesson(state, { type: 'drag', columns, rows, isSecondary });
  /** The cell at a share of the first picture's size. */
  function cellAt(state, x, y) {
    const [{ column, row, columns, rows }] = layoutOf(state).areas;
    return { column: column + Math.floor(x * columns), row: row + Math.floor(y * rows) };
  }

  test('drags a vertex by as much as it moves', () => {
    const state = open('rasterization', 1);
    // A huge pixel is four columns by two rows.
    const moved = drag(drag(click(state, cellAt(state, 0.4 / 9, 7.4 / 8)), 4, -1), 4, -1);
    const { ax, bx, by } = valuesOf(moved);
    expect([ax, Math.abs(bx - 2.4) < 0.15, Math.abs(by - 6.4) < 0.3]).toEqual([4, true, true]);
  });

  /** By way of the reports that a terminal sends. */
  function dragFrom(state, { column, row }, columns, rows) {
    const read = createKeyReader((event) => {
      state = updateLesson(state, event);
    });
    const [start, end] = [`${column + 1};${row + 1}`, `${column + 1 + columns};${row + 1 + rows}`];
    for (const report of [`0;${start}M`, `32;${end}M`, `0;${end}m`]) read(`\x1b[<${report}`);
    return state;
  }

  test('drags the vertex that it starts on, with no click before', () => {
    const state = open('rasterization', 1);
    const { ax, bx, row } = valuesOf(dragFrom(state, cellAt(state, 0.4 / 9, 7.4 / 8), 8, -2));
    expect([ax, row, Math.abs(bx - 2.4) < 0.15]).toEqual([4, 4, true]);
  });

  test('turns the view with a drag that starts off the dots', () => {
    const state = open('rotation', 1);
    const turned = dragFrom(state, cellAt(state, 0.98, 0.98), -5, 0);
    expect(valuesOf(turned).angle).toBe(valuesOf(state).angle);
    expect(situationOf(turned).view.rotate).not.toEqual(situationOf(state).view.rotate);
  });

  test('puts the light where it is clicked, on our side of the ball', () => {
    const state = open('phong', 4, { columns: 160, rows: 48 });
    const { azimuth, elevation } = valuesOf(click(state, cellAt(state, 0.5, 0.5 - 0.24)));
    expect([Math.abs(azimuth) < 4, Math.abs(elevation - 30) < 4]).toEqual([true, true]);
  });

  test('turns the view where there is no dot, and with another button anywhere', () => {
    const isTurned = (state) => situationOf(state).view.rotate !== stepOf(state).view.rotate;
    const states = [
      drag(open('rotation', 4), 5, 0),
      drag(open('rotation', 1), 5, 0, true),
      drag(open('rotation', 1), 5, 0),
    ];
    expect(states.map(isTurned)).toEqual([true, true, false]);
  });

  test.each([24, 10])('opens the lesson whose row is clicked in a menu of %i rows', (rows) => {
    const menu = press(open('phong', 2, { rows }), 'ESCAPE');
    const { column, row } = menuLabels(menu).find(({ text }) => text.startsWith('shading'));
    const opened = click(menu, { column, row });
    expect([opened.overlay, stepOf(opened).title]).toEqual([undefined, 'Flat, Gouraud, Phong']);
    expect(click(menu, { column, row: 0 })).toBe(menu);
  });
});

test('Esc goes back to the menu and then quits, and the help returns to where it was opened', () => {
  const [step, menu] = [open('rotation', 2), press(open('rotation', 2), 'ESCAPE')];
  expect([menu.overlay, menu.hasQuit, press(menu, 'ESCAPE').hasQuit]).toEqual(['menu', false, true]);
  for (const state of [step, menu]) {
    expect(press(state, '?').showsHelp).toBe(true);
    expect(press(state, '?', 'ESCAPE')).toMatchObject({ showsHelp: false, hasQuit: false, stepIndex: 1 });
    expect(press(state, '?', 'ESCAPE').overlay).toBe(state.overlay);
  }
});

test.each(STEPS)('the command of c opens $name $number as it stood', ({ name, number, step }) => {
  const varied = variantsOf(open(name, number), 1);
  for (const state of [varied[1], press(varied.at(-1), '+', 'X', '!')]) {
    const [, , ...settings] = press(state, 'c').command;
    const assignments = settings.map((phrase) => phrase.replace('--set ', '').split('='));
    const course = { ...state.course, presets: new Map([[step, presetOf(step, state.course, assignments, name)]]) };
    const again = openStep(course, state.lessonIndex, state.stepIndex, state.viewer.screen);
    const page = (each) => wordsOf(each).replace(/space \w+/, '');
    expect([page(again), zoomOf(again)]).toEqual([page(state), zoomOf(state)]);
    for (const [k, angle] of situationOf(state).view.rotate.entries())
      expect(situationOf(again).view.rotate[k]).toBeCloseTo(angle, 5);
  }
});

describe("the student's own file", () => {
  const named = (name, node) => ({ ...node, name });
  const wheel = named('wheel\x1b[2J', part(CUBE, CLAY, translation([2000, 0, 0])));
  const model = sceneOf(
    named('cart', group(scaling([0.001, 0.001, 0.001]), wheel, named('camera', group(scaling([1, 1, 1]))))),
  );

  test('is listed by its own nodes, without those that show nothing', () => {
    const words = wordsOf(open('hierarchy', 1, { model }));
    expect(words).toMatch(/2 └ cart\n.*3 └ wheel/);
    expect([words.includes('camera'), words.includes('\x1b')]).toEqual([false, false]);
  });

  test('shows its own matrices, also if they scale far down', () => {
    const words = wordsOf(open('hierarchy', 4, { model, held: { turn: 0 } }));
    expect(words).toMatch(/world = parent × local\n \[0\.00100 0\.00000 0\.00000 2\.00000 \]/);
  });

  test('is simplified where each triangle is drawn, says so, and keeps its shape', () => {
    const fine = sceneOf(part(ballMesh(120), CLAY));
    const [whole, solid, wire] = [
      ['rotation', 1],
      ['z-buffer', 5],
      ['hidden-lines', 2],
    ].map(([name, number]) => open(name, number, { model: fine }));
    const counts = [whole, solid].map((state) => sceneContents(modelOf(state)).triangles);
    expect([counts[0], counts[1] > 7000 && counts[1] <= 8000]).toEqual([14160, true]);
    expect(wordsOf(solid)).toContain(`Simplified to ${counts[1]} triangles`);
    expect(wordsOf(wire)).toContain('Simplified to 4 slices');
    for (const vertex of extremeVertices(modelOf(wire))) expect(Math.hypot(...vertex)).toBeGreaterThan(0.7);
  });

  test('may be a lone point, or only lines', () => {
    const positions = Float32Array.of(0, 0, 0, 1, 2, 3);
    const meshes = [
      { positions: positions.slice(3), points: Uint32Array.of(0) },
      { positions, lines: Uint32Array.of(0, 1) },
    ];
    for (const mesh of meshes) {
      for (const { name, number } of STEPS.filter(({ step }) => step.model)) {
        const state = open(name, number, { model: sceneOf(part(createMesh(mesh), CLAY)) });
        expect(wordsOf(state)).not.toMatch(/NaN|Infinity|undefined|more room/);
        expect(picturesOf(state).length).toBeGreaterThan(0);
      }
    }
  });
});
