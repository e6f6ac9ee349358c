import { describe, expect, test } from 'vitest';
import { assertSoundOrRefused, corrupt, SAMPLES, seededRandom } from '../support/damaged-meshes.ts';
import { read } from '../support/models.ts';

describe.each(Object.entries(SAMPLES))('%s', (name, sample) => {
  test.skipIf(name.endsWith('.mtl'))('is a model when whole', async () => {
    // Only a .splat file has no signature.
    expect((await read(sample, name.endsWith('.splat') ? '.splat' : undefined)).format).toBe(name.split('.')[1]);
  });

  test('gives a sound model or one line when cut at any length', async () => {
    for (let length = 0; length <= sample.length; length++)
      await assertSoundOrRefused(name, sample.subarray(0, length));
  });

  test('gives a sound model or one line when corrupted', async () => {
    const random = seededRandom(7);
    for (let round = 0; round < 300; round++) await assertSoundOrRefused(name, corrupt(sample, random));
  });
});
