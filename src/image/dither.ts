// Bayer's ordered dither. It depends on the place alone, so the pattern stays still from frame to frame.

const BAYER = Uint8Array.of(0, 8, 2, 10, 12, 4, 14, 6, 3, 11, 1, 9, 15, 7, 13, 5);

/** From 0 to 15. */
export const bayerRank = (x: number, y: number): number => BAYER[(y & 3) * 4 + (x & 3)];

/** Between 0 and 1. */
export const ditherThreshold = (x: number, y: number): number => (bayerRank(x, y) + 0.5) / 16;
