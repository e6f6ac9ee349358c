import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { runLoop } from '../../src/terminal/frame-loop.ts';

const fake = { terminal: undefined, emit: undefined };
function openFake(onEvent) {
  fake.emit = onEvent;
  fake.terminal = { size: { columns: 8, rows: 4 }, isReady: true, show: vi.fn(), close: vi.fn(async () => {}) };
  return fake.terminal;
}

beforeEach(() => vi.useFakeTimers());
afterEach(() => vi.useRealTimers());

/** Its frames are the keys so far. It moves while their number is odd, ends at q and fails at !. */
const run = (framesPerSecond) =>
  runLoop(openFake, {
    start: () => '',
    update: (keys, event) => keys + (event.name ?? ''),
    draw(keys) {
      if (keys.endsWith('!')) throw new Error('broken');
      return { keys };
    },
    frameInterval: () => 1 / framesPerSecond,
    wakesAt: (keys) => (keys.length % 2 ? 0 : Infinity),
    isDone: (keys) => keys.endsWith('q'),
    react() {},
  });

const type = (keys) => [...keys].map((name) => fake.emit({ type: 'key', name }));
const frames = () => fake.terminal.show.mock.calls.map(([{ keys }]) => keys);

test('motion comes at the rate asked for, and rest leaves no timer', () => {
  run(60);
  type('a');
  vi.advanceTimersByTime(1995);
  expect(frames()).toHaveLength(120);
  type('b');
  vi.advanceTimersByTime(100);
  expect(frames().slice(120)).toEqual(['ab']);
  expect(vi.getTimerCount()).toBe(0);
});

test('a stream of events neither holds frames back nor raises their rate', () => {
  run(10);
  for (let i = 0; i < 1900; i++) {
    type('ab');
    vi.advanceTimersByTime(0.5);
  }
  expect(frames()).toHaveLength(10);
});

test('nothing is drawn while the link is busy, and then only the newest state', () => {
  run(60);
  fake.terminal.isReady = false;
  type('abcd');
  vi.advanceTimersByTime(1000);
  expect(frames()).toEqual([]);
  fake.terminal.isReady = true;
  fake.emit({ type: 'ready' });
  vi.advanceTimersByTime(1000);
  expect(frames()).toEqual(['abcd']);
});

test('the terminal is closed after the input at hand, and not from within it', async () => {
  const done = run(60);
  type('qx');
  expect(fake.terminal.close).not.toHaveBeenCalled();
  expect(await done).toBe('q');
  expect(fake.terminal.close).toHaveBeenCalledOnce();
});

test('an error gives the terminal back before it is reported', async () => {
  const done = run(60);
  type('!');
  vi.advanceTimersByTime(1);
  await expect(done).rejects.toThrow('broken');
  expect(fake.terminal.close).toHaveBeenCalledOnce();
});

/** Like `run`, but a frame takes steps of 10 ms each. */
const runSlowly = (steps = 6) =>
  runLoop(openFake, {
    start: () => '',
    update: (keys, event) => keys + (event.name ?? ''),
    *draw(keys, _, isHurried) {
      for (let step = 0; step < steps; step++) {
        spent += 10;
        yield;
      }
      return isHurried ? { keys: `${keys} in a hurry`, isMoving: true } : { keys };
    },
    frameInterval: () => 1 / 60,
    wakesAt: (keys) => (keys.length % 2 ? 0 : Infinity),
    isAtRest: (keys) => keys.length % 2 === 0,
    isDone: () => false,
    react() {},
  });
let spent = 0;

test.each([
  ['a still is dropped, and a quick frame comes before the next', 'ab', 'cd', ['abcd in a hurry', 'abcd']],
  ['a moving frame is finished', 'a', 'b', ['a', 'ab']],
])('when a key comes between two slices, %s', (_, before, during, shown) => {
  const now = performance.now.bind(performance);
  const clock = vi.spyOn(performance, 'now').mockImplementation(() => now() + spent);
  runSlowly();
  type(before);
  const started = spent;
  vi.advanceTimersToNextTimer();
  expect(spent - started).toBeGreaterThan(0);
  expect(frames()).toEqual([]);
  type(during);
  vi.runAllTimers();
  expect(frames()).toEqual(shown);
  clock.mockRestore();
});

test.each([
  [6, ['ab']],
  [30, ['ab in a hurry', 'ab']],
])('a key waits only so long for a still of %i steps', (steps, shown) => {
  const now = performance.now.bind(performance);
  const clock = vi.spyOn(performance, 'now').mockImplementation(() => now() + spent);
  runSlowly(steps);
  type('ab');
  vi.runAllTimers();
  expect(frames()).toEqual(shown);
  clock.mockRestore();
});
