import { expect, test } from 'vitest';
import { metersPer, unitFactor, unitOfMeters, unitSymbol } from '../../src/scene/units.ts';

test.each([
  [0.001, 'millimeter', 'mm'],
  [Math.fround(0.0254), 'inch', 'in'],
  [0.3048, 'foot', 'ft'],
  [0.3048006096, 'US survey foot', 'ftUS'],
  [0.3, '0.3 meter', '(0.3 m)'],
  [2.54e-8, '2.54e-8 meter', '(2.54e-8 m)'],
])('a unit of %d meters is %s', (meters, name, symbol) => {
  expect(unitOfMeters(meters)).toBe(name);
  expect(unitSymbol(name)).toBe(symbol);
  expect(metersPer(name) / meters).toBeCloseTo(1, 6);
});

test.each([0, -1, NaN, Infinity])('%d meters is no unit', (meters) => {
  expect(unitOfMeters(meters)).toBeUndefined();
});

test('lengths are converted only between two known units', () => {
  expect(unitFactor('inch', 'millimeter')).toBeCloseTo(25.4, 12);
  expect([unitFactor('inch', undefined), unitFactor(undefined, 'inch'), unitFactor('cubit', 'inch')]).toEqual([
    1, 1, 1,
  ]);
});
