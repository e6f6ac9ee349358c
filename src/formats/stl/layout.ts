// A binary STL is 80 bytes of header, a count, and for each facet a normal, three corners and a 16-bit word.
export const HEADER_BYTES = 84;
export const FACET_BYTES = 50;

const MOST_PADDING = 512;

export const promisedFacets = (bytes: Uint8Array): number =>
  bytes.length < HEADER_BYTES ? 0 : new DataView(bytes.buffer, bytes.byteOffset).getUint32(80, true);

/** The surest sign of a binary STL, whose header may well start with `solid`. */
export function hasBinaryStlSize(bytes: Uint8Array): boolean {
  const facets = promisedFacets(bytes);
  const padding = bytes.length - HEADER_BYTES - facets * FACET_BYTES;
  return facets > 0 && padding >= 0 && padding < MOST_PADDING;
}
