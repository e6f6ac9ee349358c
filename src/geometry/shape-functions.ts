// How a quadratic cell spreads the values at its nodes: as the polynomial of least degree that passes through them.
import { cached } from '../base/cached.ts';
import type { Vec3 } from '../math/vector.ts';

/** The powers of x, y and z, from 0 to 2 each, by rising degree. */
const POWERS = Array.from({ length: 27 }, (_, i): Vec3 => [i % 3, Math.floor(i / 3) % 3, Math.floor(i / 9)]).sort(
  (a, b) => a[0] + a[1] + a[2] - (b[0] + b[1] + b[2]),
);

/** A coefficient for each of `POWERS`. */
export type Polynomial = Float64Array;

const power = (base: number, exponent: number): number => (exponent === 0 ? 1 : exponent === 1 ? base : base * base);

export function polynomialAt(polynomial: Polynomial, x: number, y: number, z: number): number {
  let sum = 0;
  for (let i = 0; i < POWERS.length; i++)
    sum += polynomial[i] * power(x, POWERS[i][0]) * power(y, POWERS[i][1]) * power(z, POWERS[i][2]);
  return sum;
}

function addMultiple(to: Polynomial, factor: number, other: Polynomial): void {
  for (let i = 0; i < to.length; i++) to[i] += factor * other[i];
}

/** For each node, the polynomial that is 1 there and 0 at the others. They are found by Gauss-Jordan elimination. */
const shapeFunctionsOf = cached((places: readonly Vec3[]): Map<number, Polynomial> => {
  const functions = new Map<number, Polynomial>();
  for (const i of POWERS.keys()) {
    const term = new Float64Array(POWERS.length).with(i, 1);
    for (const [node, known] of functions) addMultiple(term, -polynomialAt(term, ...places[node]), known);
    // A term that is now 0 at every node adds nothing to those of lower degree.
    const node = places.findIndex((place) => Math.abs(polynomialAt(term, ...place)) > 1e-9);
    if (node < 0) continue;
    const height = polynomialAt(term, ...places[node]);
    const own = term.map((coefficient) => coefficient / height);
    for (const known of functions.values()) addMultiple(known, -polynomialAt(known, ...places[node]), own);
    functions.set(node, own);
  }
  return functions;
});

/** The one that has these values at the nodes, which lie at `places` in the cell's own coordinates. */
export function polynomialThrough(places: readonly Vec3[], valueOfNode: (node: number) => number): Polynomial {
  const polynomial = new Float64Array(POWERS.length);
  for (const [node, shapeFunction] of shapeFunctionsOf(places))
    addMultiple(polynomial, valueOfNode(node), shapeFunction);
  return polynomial;
}
