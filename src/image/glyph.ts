/** In pixels at scale 1. Every letter is this wide, and in the bitmap font some signs are twice that. */
export const LETTER_WIDTH = 6;
export const LINE_HEIGHT = 16;

/** The shape of a character, in pixels at scale 1 from the top left of its place in the line. */
export interface FontGlyph {
  readonly advance: number;
  /** Closed polygons, each as x and y in turn. */
  readonly contours: readonly (readonly number[])[];
}
