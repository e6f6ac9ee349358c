// The terms of the illumination models. N, L (to the light) and V (to the eye) are unit vectors, H is halfway between L
// and V, and m is the roughness. See Cook and Torrance, "A Reflectance Model for Computer Graphics", 1982.

/** Any smoother, and a highlight is a point that no pixel sees. */
export const MIN_ROUGHNESS = 0.02;

/** The exponent that gives a Phong highlight about the size of a Cook-Torrance one. */
export const phongExponent = (mSquared: number): number => (mSquared < 1 / 3 ? 0.5 / mSquared - 0.5 : 1);

/** Past this x, e^−x leaves nothing that eight bits could show of even the sharpest highlight. */
export const DECAY_LIMIT = 20;
const DECAY_STEPS = 32;
const DECAY_TABLE = new Float64Array(DECAY_LIMIT * DECAY_STEPS).map((_, step) => Math.exp(-step / DECAY_STEPS));

/** e^−x to seven digits, from a table and the start of its series, in a fraction of the time of `Math.exp`. */
export function decay(x: number): number {
  if (!(x < DECAY_LIMIT)) return 0;
  const step = (x * DECAY_STEPS) | 0;
  const rest = x - step * (1 / DECAY_STEPS);
  return DECAY_TABLE[step] * (1 - rest * (1 - rest * (1 / 2 - rest * (1 / 6))));
}

const LOG_STEPS = 128;
const LOG_TABLE = new Float64Array(LOG_STEPS + 1).map((_, step) => Math.log((step + 0.5) / LOG_STEPS));

/** base^exponent for a base up to 1, by the series of the logarithm around a table's. It errs by under 3e-4. */
export function power(base: number, exponent: number): number {
  const step = (base * LOG_STEPS) | 0;
  const rest = (base * LOG_STEPS - step - 0.5) / (base * LOG_STEPS + step + 0.5);
  return decay(Math.abs(exponent * (LOG_TABLE[step] + rest * (2 + rest * rest * (2 / 3)))));
}

/** D, Beckmann's: how many microfacets face along H. */
export function distribution(nDotH: number, mSquared: number): number {
  const cosineSquared = nDotH * nDotH;
  const scale = 1 / (mSquared * cosineSquared * cosineSquared);
  return decay((1 - cosineSquared) * cosineSquared * scale) * scale * (1 / Math.PI);
}

/** G: the share of those facets that others neither shadow nor hide. */
export function geometry(nDotH: number, nDotV: number, nDotL: number, vDotH: number): number {
  const share = (2 * nDotH * (nDotV < nDotL ? nDotV : nDotL)) / vDotH;
  return share < 1 ? share : 1;
}

/** F: how much a facet reflects, for a surface color channel that is its reflectance head on. */
export const fresnel = (c: number, surface: number): number => fresnelOfIndex(c, refractiveIndex(surface));

export function refractiveIndex(surface: number): number {
  const root = Math.sqrt(surface < 0.99 ? surface : 0.99);
  return (1 + root) / (1 - root);
}

export function fresnelOfIndex(c: number, n: number): number {
  const g = Math.sqrt(n * n + c * c - 1);
  const above = c * (g + c) - 1;
  const below = c * (g - c) + 1;
  const scale = (g - c) / ((g + c) * below);
  return 0.5 * scale * scale * (below * below + above * above);
}
