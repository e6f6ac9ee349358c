import { expect, test } from 'vitest';
import { identity, transformDirection, transformPoint, translation } from '../../src/math/matrix.ts';
import { rotationAbout } from '../../src/math/rotation.ts';
import { aimedView, cameraOf } from '../../src/picture/aim.ts';
import { pictureDrawer } from '../../src/picture/picture.ts';
import { pixelGrid } from '../../src/present/displays.ts';
import { projectPoint } from '../../src/render/camera/camera.ts';
import { drawnInputs, labelsOf } from '../../src/viewer/draw.ts';
import { commandOf, optionsOf } from '../../src/viewer/in-effect.ts';
import { inspectingDrawer } from '../../src/viewer/inspect/inspector.ts';
import { canvasOf } from '../../src/viewer/room.ts';
import { currentScene, isPicking } from '../../src/viewer/state.ts';
import { update } from '../../src/viewer/update.ts';
import { open, press, shown } from '../inspect/support.ts';
import { cube } from '../support/solids.ts';
import { drilled, moved, poses, sceneOfTriangles } from '../support/turned-parts.ts';

const washer = (diameter) => drilled(24, [diameter / 2, 4], [diameter / 2, 0]);
const pair = (first = 5.2) => [...washer(first), ...moved(washer(8), translation([24, 18, 0]))];
const [PAIR, BRICK] = [pair(), cube([0, 0, 0], [40, 30, 20])].map(sceneOfTriangles);
const FRONT = { view: 'front', ortho: true, up: 'y' };

function settled(given) {
  let state = given;
  while (isPicking(state)) state = update(state, { type: 'tick', now: state.now + 0.03 });
  return state;
}

const type = (state, ...keys) => settled(press(state, ...keys));
const click = (state, column, row, isDouble = false) =>
  settled(update(state, { type: 'click', column, row, isDouble }));

function clickOn(state, point) {
  const [scene, canvas] = [currentScene(state), canvasOf(state)];
  const [x, y] = projectPoint(cameraOf(scene, aimedView(scene, optionsOf(state), canvas), canvas), point);
  return click(state, Math.floor(x), Math.floor(y));
}

/** The words in the picture, which `render` draws too. */
function wordsOf(state, unicode = true) {
  const { subjects, shot } = drawnInputs(state);
  const grid = { cells: { columns: 80, rows: 23, unicode }, ...pixelGrid('half', 80, 23) };
  const { labels } = pictureDrawer({ inspectingDrawer }).draw(subjects, shot, grid);
  return labels.map(({ text }) => text).join('');
}

const statusOf = (state) =>
  labelsOf(state, optionsOf(state), {})
    .flatMap(({ row, text }) => (row === 23 ? text : []))
    .join('');

test('three keys measure a hole, and two more the distance to the next', () => {
  const first = type(open(PAIR, { ...FRONT, spin: 30 }), 'ENTER', '.', 'ENTER');
  expect(statusOf(first)).toMatch(/hole, diameter 5.2, depth 4 .*Enter picks {2}\. next {2}Esc leaves/);
  expect(first.isPlaying).toBe(false);
  const second = type(first, '.', 'ENTER');
  expect(statusOf(second)).toContain('axis distance 30 (x 24, y 18, z 0)');
  expect(wordsOf(second)).toContain('axis distance 30 (x 24, y 18, z 0)');
  expect(commandOf(second)).toContain('--measure 0,0,2:24,18,2');
  expect(type(second, 'ENTER').choices.measure).toEqual([[[24, 18, 2]]]);
});

test('the arrows move the cursor and not the model, and Esc backs out one step at a time', () => {
  const start = type(open(BRICK, FRONT), 'ENTER');
  expect(statusOf(start)).toContain('face, area 1200');
  const moved = type(start, 'RIGHT', 'SHIFT_UP');
  expect(moved).toMatchObject({ measuring: { cursor: { column: 41, row: 8 } }, choices: start.choices });
  expect(statusOf(type(start, ...Array(9).fill('SHIFT_LEFT')))).toContain('nothing here');
  expect(statusOf(type(start, ...'yyyyyy'))).toContain('face, area 600');
  const left = type(start, 'ENTER', 'ESCAPE');
  expect([left.measuring, left.choices.measure?.length]).toEqual([undefined, 1]);
  const cleared = type(left, 'ESCAPE');
  expect([cleared.choices.measure, cleared.hasQuit]).toEqual([undefined, false]);
});

test.each([identity(), ...poses(4)].map((pose) => ({ pose })))('clicks give exact figures in pose %#', ({ pose }) => {
  // The side of the parts that faces the eye.
  const [, , facing] = transformDirection(pose, [0, 0, 1]);
  const isTop = facing > 0;
  const at = (state, x, y, top) => clickOn(state, transformPoint(pose, [x, y, isTop ? top : 0]));
  const hole = at(open(sceneOfTriangles(moved(pair(), pose)), FRONT), 0, 0, 4);
  expect(hole.notice).toBe('hole, diameter 5.2, depth 4');
  expect(at(hole, 24, 18, 4).notice).toMatch(/^axis distance 30 /);
  const brick = open(sceneOfTriangles(moved(cube([0, 0, 0], [40, 30, 20]), pose)), FRONT);
  // Seen nearly edge-on, all of a face is within a cell of its edges.
  if (Math.abs(facing) < 0.2) return;
  expect(at(brick, 20, 15, 20).notice).toBe('face, area 1200');
  expect(at(brick, 20, 0, 20).notice).toBe('edge, length 40');
  expect(at(at(brick, 0, 0, 20), 40, 30, 20).notice).toMatch(/^distance 50 /);
});

test('looking down a hole picks it, with or without a face behind', () => {
  const backed = sceneOfTriangles([...washer(16), ...cube([-15, -15, -9], [30, 30, 2])]);
  for (const scene of [sceneOfTriangles(washer(16)), backed])
    expect(click(open(scene, FRONT), 40, 11).notice).toBe('hole, diameter 16, depth 4');
});

test('a cap stands for the nearest wall, and a section labels its circles', () => {
  const section = { axis: 'z', position: 50, isPercent: true };
  const cut = open(BRICK, { ...FRONT, section });
  expect(clickOn(clickOn(cut, [3, 15, 10]), [37, 15, 10]).notice).toBe('gap 40 (x 40, y 0, z 0)');
  const words = wordsOf(open(PAIR, { ...FRONT, section }));
  for (const label of ['Ø5.2', 'Ø8', 'Ø24']) expect(words).toContain(label);
});

test('each of four views can be clicked', () => {
  const views = open(BRICK, { views: '4', up: 'y' });
  expect([click(views, 20, 5), click(views, 20, 17), click(views, 60, 17)].map(({ notice }) => notice)).toEqual(
    [800, 1200, 600].map((area) => `face, area ${area}`),
  );
});

test('a double click centers, and leaves the measurement as it was', () => {
  const measured = clickOn(open(BRICK, FRONT), [0, 0, 20]);
  const { choices } = click(click(measured, 42, 11), 42, 11, true);
  expect(choices.measure).toEqual([[[0, 0, 20]]]);
  expect(choices.center[2]).toBe(20);
});

test('a reload measures again, and another file starts clean', () => {
  const measured = type(open(PAIR, { ...FRONT, watch: true }, ['a.stl', 'b.stl']), 'ENTER', '.', 'ENTER');
  const reloaded = settled(update(measured, { type: 'file', file: shown(sceneOfTriangles(pair(3.4))) }));
  expect(wordsOf(reloaded)).toContain('hole, diameter 3.4, depth 4');
  expect(statusOf(reloaded)).toContain('hole, diameter 3.4');
  expect(press(measured, 'n').choices.measure).toBeUndefined();
});

test('0 labels the holes and counts equal ones, in ASCII where only that is safe', () => {
  const state = press(open(sceneOfTriangles(pair(8)), FRONT), '0');
  expect(wordsOf(state)).toMatch(/2 round holes {3}2 x dia 8, depth 4Ø8Ø8/);
  expect(wordsOf(state, false)).toMatch(/^[ -~]*dia 8dia 8$/);
  expect(press(state, '.').notice).toBe('1 of 2: hole, diameter 8, depth 4');
});

test('--measure gives angles and units, and says when a position is far off', () => {
  const ramp = moved(cube([0, 50, 0], [10, 10, 10]), rotationAbout('y', 30));
  const scene = sceneOfTriangles([...cube([0, 0, 0], [40, 30, 20]), ...ramp]);
  const measure = [[[20, 15, 120], transformPoint(rotationAbout('y', 30), [5, 55, 10])]];
  const state = update(open(scene, { measure }), { type: 'file', file: { ...shown(scene), units: 'millimeter' } });
  expect(wordsOf(state)).toMatch(/face, area 1200 mm\^2 +20,15,120 is 100 mm from the surface.*angle 150 deg/);
});
