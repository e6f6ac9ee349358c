import { setTimeout as sleep } from 'node:timers/promises';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { transformDirection } from '../../src/math/matrix.ts';
import { orientationOf } from '../../src/scene/orientation.ts';
import { drawnInputs, labelsOf } from '../../src/viewer/draw.ts';
import { optionsOf } from '../../src/viewer/in-effect.ts';
import { isAtRest } from '../../src/viewer/state.ts';
import { update } from '../../src/viewer/update.ts';
import { boxes, cube, open, press, sceneOf } from '../inspect/support.ts';
import { openViewer } from '../support/pty.ts';

const CUBE = sceneOf(boxes(cube(1)));
const start = (given = {}) => open(CUBE, { view: 'front', up: 'y', keyLight: { vector: [0, 0, 1] }, ...given });
const FRAME = 1 / 60;

/** The state at each frame, as the loop would go through `key` at these times and then a second of silence. */
function play(key, times, state = start()) {
  const frames = [];
  const waiting = [...times];
  for (let now = 0; now < times.at(-1) + 1; now += FRAME) {
    while (waiting[0] <= now) state = press(update(state, { type: 'tick', now: waiting.shift() }), key);
    state = update(state, { type: 'tick', now });
    frames.push(state);
  }
  return frames;
}

const every = (gap, count, from = 0) => Array.from({ length: count }, (_, i) => from + i * gap);
/** A press, the keyboard's delay, and then repeats for `seconds`. */
const held = (rate, seconds, delay = 0.5) => [0, ...every(1 / rate, Math.round(rate * seconds) + 1, delay)];

const degreesAround = ([x, , z]) => ((Math.atan2(x, z) * 180) / Math.PI + 360) % 360;
const turnShown = (state) => degreesAround(transformDirection(orientationOf(drawnInputs(state).shot), [0, 0, 1]));
const lightShown = (state) => degreesAround(drawnInputs(state).shot.keyLight.vector);
const changes = (values) => values.slice(1).map((value, i) => value - values[i]);

test.each([
  ['y', turnShown, 15],
  ['RIGHT', turnShown, 10],
  ['d', lightShown, 15],
])('a held %s goes 120 degrees a second, evenly, at any repeat rate, and then stops', (key, shown, step) => {
  for (const rate of [12, 15, 25, 40, 60]) {
    const angles = play(key, held(rate, 1.5)).map(shown);
    // From half a second after the first repeat, until the last.
    for (const change of changes(angles.slice(60, 120))) expect(Math.abs(change - 120 * FRAME)).toBeLessThan(1.1);
    expect(angles[120] - angles[60]).toBeCloseTo(120, -0.5);
    // It never jumps and never goes back, also when the repeats begin.
    expect(Math.max(...changes(angles))).toBeLessThan(3.5);
    expect(Math.min(...changes(angles))).toBeGreaterThan(-0.6);
    expect(angles.at(-1) - (step + 180)).toBeGreaterThan(0);
    expect(angles.at(-1) - (step + 180)).toBeLessThan(20);
    expect(angles[135]).toBeCloseTo(angles.at(-1), 0);
  }
});

test('a key that is let go soon after it began to repeat does not leap on', () => {
  const frames = play('y', held(30, 0.1));
  expect(turnShown(frames.at(-1))).toBeLessThan(15 + 120 * 0.2);
  expect(isAtRest(frames.at(-1))).toBe(true);
});

test('repeats that a link delivers late and in clumps turn as far as even ones', () => {
  const even = held(30, 2);
  const clumped = even.map((time) => (time < 0.7 ? time : Math.ceil(time / 0.125) * 0.125));
  const [a, b] = [even, clumped].map((times) => turnShown(play('y', times).at(-1)));
  expect(Math.abs(a - b)).toBeLessThan(12);
});

test('a held zoom or pan is the same at any rate', () => {
  for (const [key, measure] of [
    ['+', ({ zoom }) => Math.log10(zoom) * 16],
    ['L', ({ pan }) => pan[0] * 10],
  ]) {
    // One step for the press, and eight in each second.
    for (const rate of [15, 40]) expect(measure(optionsOf(play(key, held(rate, 2)).at(-1)))).toBeCloseTo(17.7, 0);
  }
});

test('taps, bursts and short scripts turn exactly 15 degrees for each key', () => {
  const gaps = fc.oneof(
    fc.array(fc.oneof(fc.constant(0), fc.double({ min: 0.1, max: 1.2, noNaN: true })), { maxLength: 12 }),
    fc.array(fc.double({ min: 0, max: 0.05, noNaN: true }), { maxLength: 5 }),
    fc.constant(Array(11).fill(0.08)),
  );
  const property = fc.property(gaps, (gaps) => {
    const times = [0];
    for (const gap of gaps) times.push(times.at(-1) + gap);
    expect(turnShown(play('y', times).at(-1))).toBeCloseTo(15 * times.length, 6);
  });
  fc.assert(property, { seed: 1, numRuns: 40 });
});

test('another key finds the steps of the keys before it complete', () => {
  const typed = [0, 0.02, 0.04].reduce((state, now) => press(update(state, { type: 'tick', now }), 'y'), start());
  expect(press(typed, 'c').command.join(' ')).toContain('--rotate 0,45,0');
});

test('one press glides the light, and a spin goes on under a held light', () => {
  const angles = play('d', [0]).map(lightShown);
  expect([angles[0], angles.at(-1)]).toEqual([0, expect.closeTo(15, 1)]);
  expect(Math.max(...changes(angles))).toBeLessThan(2.1);
  const last = play('d', held(30, 1), start({ spin: 30 })).at(-1);
  expect(turnShown(last)).toBeCloseTo(30 * last.now, 3);
});

test('the axis of a turn is marked on the screen, in place of the axes of the file', () => {
  const tag = (state) => labelsOf(state, optionsOf(state), {}).find(({ inverse }) => inverse);
  expect([...'xYz'].map((key) => tag(press(start(), key)))).toMatchObject([
    { text: ' x ', column: 77, row: 11 },
    { text: ' y ', column: 39, row: 0 },
    { text: ' z ', column: 39, row: 11 },
  ]);
  expect([['y'], ['y', 'LEFT']].map((keys) => drawnInputs(press(start(), ...keys)).shot.axes)).toEqual([false, true]);
  expect(tag(play('y', [0, 0]).at(-1))).toBeDefined();
  expect(tag(update(press(start(), 'y'), { type: 'tick', now: 2 }))).toBeUndefined();
});

async function degreesPerSecondHeld(rate) {
  const session = openViewer(['--demo', 'gear', '--spin', '0', '--view', 'front', '--plain', '--fps', '20']);
  await session.until(() => expect(session.text()).toContain('triangles'));
  session.type('z');
  await sleep(400);
  const began = performance.now();
  for (let i = 0; i <= rate; i++) {
    await sleep(began + (1000 * i) / rate - performance.now());
    session.type('z');
  }
  const seconds = (performance.now() - began) / 1000;
  session.type('c');
  const [, angle] = await session.until(() => /--rotate 0,0,(\S+)/.exec(session.text()) ?? expect.unreachable());
  return (((Number(angle) + 360) % 360) - 15) / seconds;
}

// A machine that stalls for long really does let go of the key, so there are more tries.
test('in a terminal, a key held at 15 and at 40 repeats a second turns about as far', { retry: 4 }, async () => {
  for (const speed of await Promise.all([15, 40].map(degreesPerSecondHeld)))
    expect(Math.abs(speed - 120)).toBeLessThan(30);
});
