import type { Content } from '../content.ts';

// A binary STL is 80 bytes of header, a count, and for each facet a normal, three corners and a 16-bit word.
export const HEADER_BYTES = 84;
export const FACET_BYTES = 50;

const MOST_PADDING = 512;

export function promisedFacets(content: Content): number {
  if (content.length < HEADER_BYTES) return 0;
  const { buffer, byteOffset } = content.subarray(HEADER_BYTES - 4, HEADER_BYTES);
  return new DataView(buffer, byteOffset).getUint32(0, true);
}

/** The surest sign of a binary STL, whose header may well start with `solid`. */
export function hasBinaryStlSize(content: Content): boolean {
  const facets = promisedFacets(content);
  const padding = content.length - HEADER_BYTES - facets * FACET_BYTES;
  return facets > 0 && padding >= 0 && padding < MOST_PADDING;
}
