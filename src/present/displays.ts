/** In screen pixels. */
export interface CellSize {
  readonly width: number;
  readonly height: number;
}

export const DEFAULT_CELL_SIZE: CellSize = { width: 8, height: 16 };

/** The image that a display wants. */
export interface PixelGrid {
  readonly width: number;
  readonly height: number;
  /** A pixel's width over its height. */
  readonly pixelAspect: number;
}

const DISPLAYS = {
  half: { across: 1, down: 2 },
  ascii: { across: 2, down: 4 },
};

export type DisplayName = keyof typeof DISPLAYS;
export const DISPLAY_NAMES = Object.keys(DISPLAYS) as DisplayName[];

export function pixelGrid(
  display: DisplayName,
  columns: number,
  rows: number,
  cellSize = DEFAULT_CELL_SIZE,
): PixelGrid {
  const { across, down } = DISPLAYS[display];
  return {
    width: columns * across,
    height: rows * down,
    pixelAspect: (cellSize.width * down) / (cellSize.height * across),
  };
}
