import { once } from 'node:events';
import { expect, test } from 'vitest';
import { InTurn } from '../../../src/base/threads/in-turn.ts';

test('a job whose tick throws is stopped, one that waits never starts, and the next has its turn', async () => {
  const turns = new InTurn();
  const events = [];
  const endless = (name) => async (signal) => {
    events.push(`${name} starts`);
    await once(signal, 'abort');
    events.push(`${name} stops`);
  };
  const results = await Promise.allSettled([
    turns.run(endless('slow'), async (ms) => (ms > 120 ? Promise.reject('too slow') : undefined)),
    turns.run(endless('waiting'), (ms) => Promise.reject(`called off at ${ms}`)),
    turns.run(
      async () => [...events],
      async () => {},
    ),
  ]);
  expect(results.map(({ reason, value }) => reason ?? value)).toEqual([
    'too slow',
    'called off at 0',
    ['slow starts', 'slow stops'],
  ]);
});
