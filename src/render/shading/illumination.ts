// The terms of the illumination models. N, L (to the light) and V (to the eye) are unit vectors, H is halfway between L
// and V, and m is the roughness. See Cook and Torrance, "A Reflectance Model for Computer Graphics", 1982.

/** Any smoother, and a highlight is a point that no pixel sees. */
export const MIN_ROUGHNESS = 0.02;

/** The exponent that gives a Phong highlight about the size of a Cook-Torrance one. */
export const phongExponent = (m: number): number => Math.max(1, (2 / (m * m) - 2) / 4);

/** D, Beckmann's: how many microfacets face along H. */
export function distribution(nDotH: number, m: number): number {
  const cosineSquared = nDotH * nDotH;
  const spread = m * m * cosineSquared;
  return Math.exp((cosineSquared - 1) / spread) / (Math.PI * spread * cosineSquared);
}

/** G: the share of those facets that others neither shadow nor hide. */
export function geometry(nDotH: number, nDotV: number, nDotL: number, vDotH: number): number {
  const share = (2 * nDotH * (nDotV < nDotL ? nDotV : nDotL)) / vDotH;
  return share < 1 ? share : 1;
}

/** F: how much a facet reflects, for a surface color channel that is its reflectance head on. */
export function fresnel(c: number, surface: number): number {
  const root = Math.sqrt(surface < 0.99 ? surface : 0.99);
  const n = (1 + root) / (1 - root);
  const g = Math.sqrt(n * n + c * c - 1);
  const perpendicular = (g - c) / (g + c);
  const ratio = (c * (g + c) - 1) / (c * (g - c) + 1);
  return 0.5 * perpendicular * perpendicular * (1 + ratio * ratio);
}
