import fc from 'fast-check';
import { expect, test } from 'vitest';
import { assembleMesh } from '../../src/geometry/assemble.ts';
import { Welder } from '../../src/geometry/weld-soup.ts';

test('welding numbers the corners as a map of their coordinates does', () => {
  const coordinate = fc.constantFrom(0, -0, 1, -1, 0.5, 2 ** -140, Infinity);
  const triangles = fc.array(fc.array(coordinate, { minLength: 9, maxLength: 9 }), { maxLength: 300, size: 'max' });
  const property = fc.property(triangles, (triangles) => {
    const view = new DataView(Float32Array.from(triangles.flat()).buffer);
    const welded = new Welder(triangles.length);
    welded.add({ view, triangleCount: triangles.length, firstByte: 0, bytesPerTriangle: 36 });
    const names = triangles.flatMap((numbers) => [0, 3, 6].map((at) => numbers.slice(at, at + 3).join()));
    const distinct = [...new Set(names)];
    expect([...welded.corners]).toEqual(names.map((name) => distinct.indexOf(name)));
    expect(welded.hasGoodPositions).toBe(!triangles.flat().includes(Infinity));
    expect(welded.positions().join()).toBe(distinct.join());
  });
  fc.assert(property, { seed: 1, numRuns: 30 });
});

test('welding makes room for triangles that share no corners', () => {
  const half = 3000;
  const numbers = Float32Array.from({ length: half * 18 }, (_, i) => i % (half * 9));
  const welder = new Welder(half * 2);
  welder.add({ view: new DataView(numbers.buffer), triangleCount: half * 2, firstByte: 0, bytesPerTriangle: 36 });
  expect(welder.positions().join()).toBe(numbers.subarray(0, half * 9).join());
  expect(welder.corners.every((vertex, i) => vertex === i % (half * 3))).toBe(true);
});

test('assembling many faces pauses on the way, however they are parted', () => {
  const faceCount = 100_000;
  const draft = {
    positions: Float32Array.of(0, 0, 0, 1, 0, 0, 1, 1, 0, 0, 1, 0),
    corners: new Uint32Array(faceCount * 4).map((_, i) => i % 4),
    faceSizes: new Uint32Array(faceCount).fill(4),
  };
  const runs = Array.from({ length: 100 }, (_, i) => ({
    name: `${i}`,
    material: 0,
    firstFace: i * 1000,
    firstLine: 0,
    firstPoint: 0,
  }));
  const [whole, parted] = [draft, { ...draft, runs }].map((each) => [...assembleMesh(each)].length);
  expect(whole).toBeGreaterThan(3);
  expect(parted).toBeGreaterThanOrEqual(whole);
});
