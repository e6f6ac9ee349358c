import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Scanner } from '../../src/formats/text/scanner.ts';

function numbersIn(line) {
  const out = new Float64Array(16);
  return [...out.subarray(0, new Scanner(Buffer.from(line)).numbers(out, 0, 16))];
}

test.each([
  ['.8e-1 +1 2. 1E+002 -.7e+02', [0.08, 1, 2, 100, -70]],
  ['1\t2  3 # 4', [1, 2, 3]],
  ['1 2 3#4', [1, 2, 3]],
  ['1 2\r3', [1, 2]],
  ['1 \\\r\n 2\\\n3', [1, 2, 3]],
  ['0,5 1,25 0', [0.5, 1.25, 0]],
  ['0,5;-1,25e1;0', [0.5, -12.5, 0]],
  ['"0,5","1,5","2"', [0.5, 1.5, 2]],
  [' 1,2,3 ', [1, 2, 3]],
  ['1,2,3 # a remark', [1, 2, 3]],
  ['1,500.5,1.500,5', [1, 500.5, 1.5, 5]],
  ['1, 2, 3', [1, 2, 3]],
  ['1,-2,3', [1, -2, 3]],
  ['1,-2,-3,4', [1, -2, -3, 4]],
  ['1.5,2,3 255,0,0', [1.5, 2, 3, 255, 0, 0]],
  ['nan -nan(ind) inf -1#IND00 -1.#IND00 1.#QNAN 7', [NaN, NaN, NaN, NaN, NaN, NaN, 7]],
  ['3.1+e2 1e - . 1.2.3 7', [NaN, NaN, NaN, NaN, NaN, 7]],
  ['0.000000000000000000000000000125 1e-300 1e999', [1.25e-28, 1e-300, Infinity]],
])('reads %j', (line, expected) => {
  expect(numbersIn(line)).toEqual(expected);
});

test('agrees with Number exactly up to 15 digits, and within rounding beyond', () => {
  const values = fc.double({ min: -1e30, max: 1e30, noNaN: true });
  const property = fc.property(values, fc.integer({ min: 1, max: 30 }), (value, digits) => {
    const word = value.toPrecision(digits);
    expect(Math.abs(numbersIn(word)[0] - Number(word))).toBeLessThanOrEqual(digits <= 15 ? 0 : Math.abs(value) * 1e-15);
  });
  fc.assert(property, { seed: 1, numRuns: 1000 });
});

test.each(['1,500.5 2 3', '1;-1.500,5;3', '"1,500.5",2,3'])('names the thousands separator in %j', (line) => {
  expect(() => numbersIn(line)).toThrow(/^line 1: -?1.500.5 may be one number or two/);
});

test('counts lines whatever ends them', () => {
  expect(new Scanner(Buffer.from('a\nb\r\nc\rd'), 7).error('wrong').message).toBe('line 4: wrong');
});
