import { expect, test } from 'vitest';
import { Meter } from '../../src/terminal/meter.ts';

test('the meter gives the rates of the last half second, and leaves a rest out of them', () => {
  const meter = new Meter();
  for (let time = 0; time <= 500; time += 20) meter.count(1000, time);
  expect(meter.traffic).toEqual({ framesPerSecond: 50, bytesPerSecond: 50_000 });
  for (let time = 9000; time <= 9500; time += 100) meter.count(200, time);
  expect(meter.traffic).toEqual({ framesPerSecond: 10, bytesPerSecond: 2000 });
});
