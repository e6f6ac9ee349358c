import { beforeAll, describe, expect, test } from 'vitest';
import { loadModel } from '../../src/index.ts';
import { likenessInMotion, smoothness, sparkle } from './quality.ts';

describe.each(['locomotive.obj', 'gear.obj', 'knot.obj'])('the default picture of %s', (file) => {
  let scene: Awaited<ReturnType<typeof loadModel>>;
  beforeAll(async () => {
    scene = await loadModel(new URL(`../../models/${file}`, import.meta.url));
  });

  test('is within 35 dB of one with 16 times the samples', () => {
    expect(Math.min(...smoothness(scene))).toBeGreaterThan(35);
  });

  test.each([
    [80, 46],
    [200, 98],
  ])('at %dx%d neither jumps when it stops, nor sparkles as it turns', (width, height) => {
    expect(likenessInMotion(scene, width, height)).toBeGreaterThan(32);
    for (const isMoving of [true, false]) expect(sparkle(scene, width, height, isMoving)).toBeLessThan(0.03);
  });
});
