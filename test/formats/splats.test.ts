import { gzipSync } from 'node:zlib';
import { describe, expect, test } from 'vitest';
import { InputError } from '../../src/base/errors.ts';
import { loadModelFile } from '../../src/files/load.ts';
import { largestDifference, seeded } from '../render/support.ts';
import { assertSound, meshOf, read } from '../support/models.ts';
import { compressedPly, dotSplat, randomSplats, splatPly, spz } from '../support/splat-files.ts';
import { treeWith } from '../support/tree.ts';

const splats = randomSplats(40, seeded(1));
const FILES = [
  ['compressed PLY', compressedPly(splats), '.ply', '-y'],
  ['.splat', dotSplat(splats), '.splat', '-y'],
  ...[2, 3, 4].map((version) => [`SPZ ${version}`, spz(splats, version), '.spz', undefined]),
];

const harmonicsOf = ({ harmonics }) => Float32Array.from(harmonics.values, (value) => value * harmonics.unit);

test('a splat PLY gives covariances, stands on −y, and keeps its place in a scene file', async () => {
  // A third of a turn about the diagonal takes x to y, y to z and z to x.
  const splat = { ...splats[0], scales: [1, 2, 3], rotation: [0.5, 0.5, 0.5, 0.5] };
  const { scene, notes } = await read(splatPly([splat, { ...splat, position: [NaN, 0, 0] }]));
  const { mesh } = scene.root;
  expect([...mesh.splats.values]).toEqual(
    [9, 0, 0, 1, 0, 4, ...splat.color, splat.opacity].map((value) => expect.closeTo(value, 4)),
  );
  expect([mesh.fields, scene.view.up, scene.inSceneFile.up]).toEqual([undefined, '-y', 'y']);
  expect(notes).toEqual(['left out 1 point with a coordinate that is not a number']);
});

test('a splat that is left out takes its harmonics with it', async () => {
  const [lost, kept] = randomSplats(2, seeded(5), 0.3, 1);
  const mesh = await meshOf(splatPly([{ ...lost, position: [0, Infinity, 0] }, kept]));
  const interleaved = [0, 3, 6, 1, 4, 7, 2, 5, 8].map((k) => kept.harmonics[k]);
  expect(mesh.harmonics).toEqual({ values: Float32Array.from(interleaved), width: 9, unit: 1 });
});

test.each([
  ['many.splat', dotSplat],
  ['many.ply', splatPly],
  ['many.spz', (many) => gzipSync(spz(many, 3))],
])('%s, which is read in pieces, holds each splat in its place', async (name, write) => {
  const many = randomSplats(17_000, seeded(6));
  const { mesh } = (await loadModelFile(treeWith({ [name]: write(many) })(name))).scene.root;
  const opacities = mesh.splats.values.filter((_, i) => i % 10 === 9);
  expect(
    largestDifference(
      many.flatMap(({ position }) => position),
      mesh.positions,
    ),
  ).toBeLessThan(0.001);
  expect(
    largestDifference(
      many.map(({ opacity }) => opacity),
      opacities,
    ),
  ).toBeLessThan(1 / 255);
});

describe.each(FILES)('%s', (name, file, extension, up) => {
  test('holds what the PLY does', async () => {
    const exact = await meshOf(splatPly(splats));
    const { scene, notes } = await read(file, extension);
    const { mesh } = scene.root;
    expect([notes, mesh.fields, mesh.points.length, scene.view.up]).toEqual([[], undefined, 40, up]);
    expect(largestDifference(exact.positions, mesh.positions)).toBeLessThan(0.003);
    expect(largestDifference(exact.splats.values, mesh.splats.values)).toBeLessThan(0.006);
    if (name !== '.splat') expect(largestDifference(exact.harmonics.values, harmonicsOf(mesh))).toBeLessThan(0.02);
  });

  test('is refused when cut off', async () => {
    await expect(read(file.subarray(0, file.length - 7), extension)).rejects.toThrow(/cut off/);
  });

  test('is sound or refused when damaged', async () => {
    const random = seeded(2);
    for (let round = 0; round < 60; round++) {
      const damaged = Buffer.from(file);
      for (const end of [150, file.length]) damaged[Math.floor(random(0, end))] = random(0, 256);
      await read(damaged, extension).then(
        ({ scene }) => assertSound(scene.root),
        (error) => expect(error).toBeInstanceOf(InputError),
      );
    }
  });
});
