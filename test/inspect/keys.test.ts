import { expect, test } from 'vitest';
import { CUT_OFF_NOTE } from '../../src/formats/single-mesh.ts';
import { buildScene } from '../../src/index.ts';
import { rowOf } from '../../src/math/matrix.ts';
import { aimedView, cameraOf, lightsIn } from '../../src/picture/aim.ts';
import { projectPoint } from '../../src/render/camera/camera.ts';
import { orientationOf } from '../../src/scene/orientation.ts';
import { glided } from '../../src/viewer/glide.ts';
import { commandOf, optionsOf } from '../../src/viewer/in-effect.ts';
import * as inspector from '../../src/viewer/inspect/inspector.ts';
import { canvasOf } from '../../src/viewer/room.ts';
import { currentScene, isMovingBySelf } from '../../src/viewer/state.ts';
import { update } from '../../src/viewer/update.ts';
import { boxes, cube, near, open, press, sceneOf, shown } from './support.ts';

const BRICK = sceneOf(boxes({ min: [0, 0, 0], max: [4, 3, 2] }));
const HOLED = sceneOf(
  boxes(cube(5), { min: [7, 0, 0], max: [8, 1, 1], without: [4] }, { min: [0, -9, 0], max: [2, -7, 2], without: [2] }),
);
const wait = (state, seconds) => update(state, { type: 'tick', now: state.now + seconds });
const command = (state) => commandOf(state).join(' ');

/** The cell at which a point of the model is drawn at this moment. */
function placeOf(state, point) {
  const [scene, canvas] = [currentScene(state), canvasOf(state)];
  const view = aimedView(scene, glided(optionsOf(state), state.glide, state.now), canvas);
  return projectPoint(cameraOf(scene, view, canvas), point).slice(0, 2);
}

test.each([...'+vxHu', 'vv'])('%s starts from the picture on screen, and ends exactly on the settings', (keys) => {
  const before = wait(press(open(BRICK, { rotate: [10, 20, 0] }), ...keys.slice(0, -1)), 0.05);
  const after = press(before, keys.at(-1));
  for (const corner of [
    [0, 0, 0],
    [4, 3, 0],
    [4, 0, 2],
  ])
    expect(placeOf(after, corner)).toEqual(near(placeOf(before, corner), -0.3));
  const [midway, done] = [wait(after, 0.07), wait(after, 0.6)];
  expect(placeOf(midway, [0, 0, 0])).not.toEqual(near(placeOf(done, [0, 0, 0]), 2));
  expect([isMovingBySelf(midway), isMovingBySelf(done)]).toEqual([true, false]);
  expect(glided(optionsOf(done), done.glide, done.now)).toEqual(optionsOf(after));
});

test('the axes show after a turn, but not after a zoom or without the status line', () => {
  const showsAxes = (given, key) => press(open(BRICK, given), key).axesUntil > 0;
  expect([showsAxes({}, 'x'), showsAxes({}, '+'), showsAxes({ hud: false }, 'x')]).toEqual([true, false, false]);
});

test('a secondary drag carries the model with the pointer', () => {
  const before = open(BRICK, { zoom: 3 });
  const [x, y] = placeOf(before, [2, 1.5, 1]);
  const after = update(before, { type: 'drag', columns: 7, rows: -3, isSecondary: true });
  expect(placeOf(after, [2, 1.5, 1])).toEqual(near([x + 7, y - 3], 1));
});

test('a flight looks into each hole in turn, the larger first, and the view then turns about it', () => {
  const [first, second] = ['.', '..'].map((keys) => wait(press(open(HOLED), ...keys), 1));
  expect([first, second].map(({ choices }) => choices.center)).toEqual([
    [1, -9, 1],
    [7.5, 0.5, 0],
  ]);
  const [towardFirst, towardSecond] = [first, second].map((state) => rowOf(orientationOf(optionsOf(state)), 2));
  expect(Math.max(towardFirst[1], towardSecond[2])).toBeLessThan(-0.8);
  expect(placeOf(wait(press(second, 'LEFT', 'UP'), 1), [7.5, 0.5, 0])).toEqual(near([40, 11.5]));
  expect(command(press(second, 'r'))).toBe('ttymesh render a.obj --fit turn --defects --size 80x23');
  expect(press(open(BRICK), '.').notice).toMatch(/^no open/);
});

test('a flight goes around what is in the way', () => {
  const covered = sceneOf(
    boxes({ min: [-1, -1, -1], max: [1, 1, 0], without: [5] }, { min: [-1.5, -1.5, 3], max: [9, 9, 4] }),
  );
  const toward = rowOf(orientationOf(optionsOf(press(open(covered), '.'))), 2);
  // The line from the hole to the eye passes beside the plate.
  expect(Math.min(toward[0], toward[1]) * (3 / Math.abs(toward[2]))).toBeLessThan(-1.5);
});

test('keys wait, in their order, for the code that one of them needs', () => {
  const waiting = press({ ...open(HOLED), inspector: undefined }, '.', '.', '+');
  expect(waiting.choices.center).toBeUndefined();
  expect(update(waiting, { type: 'inspector', inspector }).choices).toEqual(press(open(HOLED), '.', '.', '+').choices);
});

test('a section slides in its own unit, up to the ends of the model', () => {
  expect(command(press(open(BRICK), ...'SS]]\\'))).toContain("--section '-y=54%'");
  const cut = open(BRICK, { section: { axis: 'x', position: 3.87, isPercent: false } });
  expect([']', ']]]]]]'].map((keys) => press(cut, ...keys).choices.section.position)).toEqual([3.9, 4]);
  expect(command(press(open(BRICK, { rotate: [0, 180, 0] }), 'S'))).toContain("--section '-x=50%'");
});

test('the part list hides, paints and shows alone', () => {
  const list = press(open(HOLED), 'P');
  expect(command(press(list, ' ', 'UP', ' ', 'UP', 'RIGHT'))).toContain("--paint '2=red' --hide 1,3");
  expect(command(press(list, 'ENTER', 'DOWN'))).toContain('--only 2');
  expect(command(press(list, 'ENTER', 'ENTER', ' ', ' ', 'RIGHT', 'LEFT'))).toBe(command(list));
});

test('C keeps the file on screen, and n passes over it', () => {
  const comparing = press(open(BRICK, {}, ['a', 'b', 'c']), 'C');
  const commands = ['', 'n', 'nn', 'C'].map((keys) => command(press(comparing, ...keys)));
  expect(commands.map((text) => /render (.*?) --/.exec(text)[1])).toEqual(['a b', 'a c', 'a b', 'b']);
  expect(press(open(BRICK), 'C').notice).toMatch(/no other file/);
});

test('while watching, a failed or cut-off load leaves the last good model', () => {
  const watching = open(BRICK, { watch: true });
  for (const file of [{ status: 'failed', message: 'empty' }, shown(HOLED, [CUT_OFF_NOTE])]) {
    const broken = update(watching, { type: 'file', file });
    expect(broken.file).toMatchObject({ scene: BRICK, problem: expect.any(String) });
    expect(update(broken, { type: 'file', file: shown(HOLED) }).file).toEqual(shown(HOLED));
  }
});

test("moving one of a scene's lights leaves the others moving", () => {
  const lights = [{ direction: { keyframes: { 0: [0, 0, 1], 2: [2, 0, 1] } } }, { direction: [0, 1, 1] }];
  const scene = buildScene({
    lights,
    scene: [
      {
        triangle: [
          [0, 0, 0],
          [1, 0, 0],
          [0, 1, 0],
        ],
      },
    ],
  });
  const moved = press(open(scene, { spin: undefined }), 'e', 'a');
  const [now, later] = [moved, wait(moved, 1)].map((state) => lightsIn(scene, optionsOf(state)));
  expect(later[0].vector).not.toEqual(now[0].vector);
  expect(later[1].vector).toEqual(moved.choices.moveLight[0].vector);
});
