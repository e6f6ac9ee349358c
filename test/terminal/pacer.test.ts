import { expect, test } from 'vitest';
import { Pacer } from '../../src/terminal/pacer.ts';

const EXACT_BYTES = 70_000;

/** A viewer that wants 60 frames a second, in simulated time. `linkAt` gives megabits a second and the round trip. */
function simulate(linkAt, { drawMs = 2, isAnswering = () => true } = {}) {
  const pacer = new Pacer();
  const [frames, answers] = [[], []];
  const now = { time: 0, idle: 0 };
  let [wireFreeAt, dueAt] = [0, 0];
  function send(bytes) {
    const [megabits, roundTrip] = linkAt(now.time);
    pacer.sent(bytes, now);
    wireFreeAt = Math.max(wireFreeAt, now.time) + bytes / (megabits * 125);
    answers.push(wireFreeAt + roundTrip);
    // A key that just missed the frame before this one waits for this one.
    if (bytes)
      frames.push({ at: now.time, bytes, latency: wireFreeAt + roundTrip - (frames.at(-1)?.at ?? 0) + drawMs });
  }
  for (; now.time < 20_000; now.time += 0.5, now.idle += 0.5) {
    while (answers[0] <= now.time && isAnswering(now.time)) {
      answers.shift();
      pacer.acknowledged(now);
    }
    if (now.time < Math.max(dueAt, pacer.readyAt)) continue;
    dueAt = now.time + 1000 / 60;
    now.time += drawMs;
    const bytes = Math.min(pacer.budget(now.time), EXACT_BYTES);
    if (pacer.wantsProbe(now.time)) send(0);
    send(bytes);
  }
  return frames.filter(({ at }) => at > 10_000);
}

const rate = (frames) => frames.length / 10;
const worstLatency = (frames) => Math.max(...frames.map(({ latency }) => latency));

test.each([
  [1000, 0, 55, 50],
  [20, 30, 45, 120],
  [2, 80, 20, 250],
  [0.5, 200, 6, 700],
  [100, 300, 55, 400],
  [2, 700, 20, 1000],
])('%d Mbit/s and %d ms give %d frames a second within %d ms', (megabits, roundTrip, frameRate, latency) => {
  const frames = simulate(() => [megabits, roundTrip]);
  expect(rate(frames)).toBeGreaterThanOrEqual(frameRate);
  expect(worstLatency(frames)).toBeLessThanOrEqual(latency);
});

test.each([2, 20, 80])('a fast link loses nothing when a frame takes %d ms to draw', (drawMs) => {
  const frames = simulate(() => [200, 1], { drawMs });
  expect(new Set(frames.map(({ bytes }) => bytes))).toEqual(new Set([EXACT_BYTES]));
});

test('it follows a link that slows down, and one that speeds up', () => {
  const slowed = simulate((time) => [time < 1000 ? 50 : 2, 80]);
  expect(rate(slowed)).toBeGreaterThanOrEqual(20);
  expect(worstLatency(slowed)).toBeLessThanOrEqual(250);
  expect(simulate((time) => [time < 4000 ? 2 : 50, 80]).at(0).bytes).toBe(EXACT_BYTES);
});

test('it keeps its rate when the round trip grows', () => {
  expect(rate(simulate((time) => [20, time < 3000 ? 30 : 90]))).toBeGreaterThanOrEqual(45);
});

test('a terminal that never answers gets a steady rate', () => {
  expect(rate(simulate(() => [1000, 0], { isAnswering: () => false }))).toBeGreaterThan(25);
});

test('frames do not pile up in a link that has stalled', () => {
  expect(rate(simulate(() => [20, 30], { isAnswering: (time) => time < 9000 }))).toBeLessThan(0.5);
});
