// How a quadratic cell spreads the values at its nodes: as the polynomial of least degree that passes through them.
import { cached } from '../base/cached.ts';
import type { Vec3 } from '../math/vector.ts';

/** The coefficient of xᵃ yᵇ zᶜ is at a + 3b + 9c. No power is above 2. */
export type Polynomial = Float64Array;

const TERM_COUNT = 27;
const degreeOf = (term: number): number => (term % 3) + (Math.floor(term / 3) % 3) + Math.floor(term / 9);
const TERMS_BY_DEGREE = [...Array(TERM_COUNT).keys()].sort((a, b) => degreeOf(a) - degreeOf(b));

/** By Horner's rule in each coordinate. */
export function polynomialAt(p: Polynomial, [x, y, z]: Vec3): number {
  let sum = 0;
  for (let layer = 18; layer >= 0; layer -= 9) {
    let inLayer = 0;
    for (let row = layer + 6; row >= layer; row -= 3)
      inLayer = inLayer * y + p[row] + x * (p[row + 1] + x * p[row + 2]);
    sum = sum * z + inLayer;
  }
  return sum;
}

function addMultiple(to: Polynomial, factor: number, other: Polynomial): void {
  for (let i = 0; i < to.length; i++) to[i] += factor * other[i];
}

/** For each node, the polynomial that is 1 there and 0 at the others. They are found by Gauss-Jordan elimination. */
const shapeFunctionsOf = cached((places: readonly Vec3[]): Map<number, Polynomial> => {
  const functions = new Map<number, Polynomial>();
  for (const i of TERMS_BY_DEGREE) {
    const term = new Float64Array(TERM_COUNT).with(i, 1);
    for (const [node, known] of functions) addMultiple(term, -polynomialAt(term, places[node]), known);
    // A term that is now 0 at every node adds nothing to those of lower degree.
    const node = places.findIndex((place) => Math.abs(polynomialAt(term, place)) > 1e-9);
    if (node < 0) continue;
    const height = polynomialAt(term, places[node]);
    const own = term.map((coefficient) => coefficient / height);
    for (const known of functions.values()) addMultiple(known, -polynomialAt(known, places[node]), own);
    functions.set(node, own);
  }
  return functions;
});

const polynomial = new Float64Array(TERM_COUNT);

/** The one that has these values at the nodes, which lie at `places` in the cell's own coordinates. The next call reuses it. */
export function polynomialThrough(places: readonly Vec3[], valueOfNode: (node: number) => number): Polynomial {
  polynomial.fill(0);
  for (const [node, shapeFunction] of shapeFunctionsOf(places))
    addMultiple(polynomial, valueOfNode(node), shapeFunction);
  return polynomial;
}
