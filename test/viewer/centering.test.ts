import { afterEach, expect, test, vi } from 'vitest';
import { aimedView, cameraOf } from '../../src/picture/aim.ts';
import { DISPLAY_NAMES } from '../../src/present/displays.ts';
import { projectPoint } from '../../src/render/camera/camera.ts';
import { runLoop } from '../../src/terminal/frame-loop.ts';
import { createKeyReader } from '../../src/terminal/keys.ts';
import { glided } from '../../src/viewer/glide.ts';
import { commandOf, optionsOf } from '../../src/viewer/in-effect.ts';
import * as inspector from '../../src/viewer/inspect/inspector.ts';
import { canvasOf } from '../../src/viewer/room.ts';
import { currentScene } from '../../src/viewer/state.ts';
import { update } from '../../src/viewer/update.ts';
import { boxes, near, open, press, sceneOf } from '../inspect/support.ts';

afterEach(() => vi.useRealTimers());

const BRICK = sceneOf(boxes({ min: [0, 0, 0], max: [4, 3, 2] }));
const click = (state, column, row, isDouble = true) => update(state, { type: 'click', column, row, isDouble });
const wait = (state, seconds) => update(state, { type: 'tick', now: state.now + seconds });

/** Where the center is drawn at this moment, in cells. */
function placeOfCenter(state) {
  const [scene, canvas] = [currentScene(state), canvasOf(state)];
  const view = aimedView(scene, glided(optionsOf(state), state.glide, state.now), canvas);
  return projectPoint(cameraOf(scene, view, canvas), state.choices.center).slice(0, 2);
}

test.each(DISPLAY_NAMES)('in the %s display, a double click glides that point to the middle', (display) => {
  const clicked = click(open(BRICK, { display, pan: [0.1, 0] }), 50, 8);
  expect(placeOfCenter(clicked)).toEqual(near([50.5, 8.5], 1));
  expect(placeOfCenter(press(wait(clicked, 1), 'c'))).toEqual(near([40, 11.5]));
  expect(placeOfCenter(wait(press(clicked, 'LEFT', 'UP'), 1))).toEqual(near([40, 11.5]));
});

test('beside the panel, the picture is narrower', () => {
  const panel = press(open(BRICK), 'TAB');
  expect(placeOfCenter(click(panel, 20, 12))).toEqual(near([20.5, 12.5], 1));
  expect(click(panel, 50, 12).choices.center).toBeUndefined();
});

test('* centers on the surface in the middle, c prints that, and r undoes it', () => {
  const centered = press(open(BRICK, { view: 'front' }), '*');
  expect(centered.notice).toBe('centered on 2, 1.5, 2');
  expect(commandOf(centered).join(' ')).toContain('--center 2,1.5,2');
  expect(press(centered, 'r').choices.center).toBeUndefined();
});

test('a miss says so, and a single click does not center', () => {
  const state = open(BRICK);
  expect(click(state, 0, 0)).toMatchObject({ choices: state.choices, notice: 'nothing there to center on' });
  expect(press(open(BRICK, { pan: [20, 0] }), '*').notice).toBe('nothing in view to center on');
  expect(click(state, 40, 12, false).choices.center).toBeUndefined();
});

test('a double click and the keys after it wait for their code', () => {
  const act = (state) => press(click(state, 45, 10), '+');
  const waiting = act({ ...open(BRICK), inspector: undefined });
  expect(waiting.choices).toEqual(open(BRICK).choices);
  expect(update(waiting, { type: 'inspector', inspector }).choices).toEqual(act(open(BRICK)).choices);
});

test('a click is a press and a release of the left button, with no drag between them', () => {
  const clicksOf = (...reports) => {
    const events = [];
    const read = createKeyReader((event) => events.push(event));
    for (const report of reports) read(`\x1b[<${report}`);
    return events.filter(({ type }) => type === 'click');
  };
  expect(clicksOf('0;5;3M', '0;5;3m')).toEqual([{ type: 'click', column: 4, row: 2 }]);
  expect(clicksOf('0;5;3M', '32;5;3M', '0;5;3m')).toHaveLength(1);
  expect(clicksOf('0;5;3M', '32;6;3M', '32;5;3M', '0;5;3m')).toEqual([]);
  expect(clicksOf('2;5;3M', '2;5;3m', '16;5;3M', '16;5;3m', '0;5;3m')).toEqual([]);
});

test('two clicks are a double click if they are close in time and place', () => {
  vi.useFakeTimers();
  const doubles = [];
  let emit = (_) => {};
  const openFake = (onEvent) => {
    emit = onEvent;
    return { size: { columns: 8, rows: 4 }, isReady: false };
  };
  runLoop(openFake, {
    start: () => 0,
    update: (_, event) => event.type === 'click' && doubles.push(event.isDouble),
    frameInterval: () => 1,
    wakesAt: () => Infinity,
    isDone: () => false,
    react() {},
  });
  for (const [delay, column] of [
    [0, 3],
    [200, 4],
    [200, 4],
    [600, 4],
    [100, 7],
    [100, 7],
  ]) {
    vi.advanceTimersByTime(delay);
    emit({ type: 'click', column, row: 1 });
  }
  expect(doubles).toEqual([false, true, false, false, false, true]);
});
