import type { Rgb } from '../image/color.ts';
import type { Image } from '../image/image.ts';
import type { ColorDepth } from './capabilities.ts';
import type { Cells, GlyphSet } from './cells.ts';
import { half } from './displays/half.ts';
import type { Pixels } from './pixels.ts';

/** In screen pixels. */
export interface CellSize {
  readonly width: number;
  readonly height: number;
  /** Where the terminal cuts off a sixel image, if it does. */
  readonly sixelLimit?: { readonly width: number; readonly height: number };
}

export const DEFAULT_CELL_SIZE: CellSize = { width: 8, height: 16 };

/** The image that a display wants. */
export interface PixelGrid {
  readonly width: number;
  readonly height: number;
  /** A pixel's width over its height. */
  readonly pixelAspect: number;
  /** Whether a cell has more pixels than the two colors that it can show. */
  readonly sharesColors?: boolean;
}

/** Draws with characters. */
export interface CellDisplay {
  readonly glyphs: GlyphSet;
  /** Fills the first `rows` rows of `cells`, each as far as `columns`, with sRGB colors. */
  fit(pixels: Pixels, cells: Cells, columns: number, rows: number, colors: ColorDepth): void;
}

/** What is particular to the way from an image to the screen. */
export interface ImageRoute {
  readonly isInTmux?: boolean;
}

export interface ImagePlacement {
  readonly columns: number;
  readonly rows: number;
  readonly background: Rgb | undefined;
  /** Whether another strip of the same picture follows. */
  readonly continuesBelow?: boolean;
  /** Only in the viewer, where each image takes the place of the last. */
  readonly live?: {
    readonly isMoving: boolean;
    /** Screen pixels to one of the image's, each way. */
    readonly scale: number;
    readonly putInFile?: PutInFile;
  };
}

/** Writes a file that the terminal can read, and gives its path unless that failed. */
export type PutInFile = (bytes: Uint8Array) => string | undefined;

/** Draws with the terminal's real pixels. */
export interface PixelDisplay {
  /** The codes that show the image at the cursor. */
  encode(image: Image, placement: ImagePlacement): string;
  /** How the next image gets rid of the last: it deletes it, takes its place, or has the background painted where it was. */
  readonly removal: 'delete' | 'cover' | 'paint';
  /** Whether text that is written anywhere on its rows erases the whole image. */
  readonly isFragile?: boolean;
  /** The longest that one image's codes may be. */
  readonly maxLength?: number;
  /** If present, the image shows only in cells that hold this text, wherever the cursor was. */
  placeholders?(column: number, row: number, width: number): string;
  /** The codes that remove what clearing the screen does not. */
  readonly cleanUp?: string;
}

export type Display = CellDisplay | PixelDisplay;

interface Entry {
  /** Pixels across and down a cell. Without it they are the screen's own. */
  readonly perCell?: readonly [number, number];
  readonly load: (route: ImageRoute) => Display | Promise<Display>;
}

const DISPLAYS = {
  half: { perCell: [1, 2], load: () => half },
  ascii: { perCell: [2, 4], load: async () => (await import('./displays/ascii.ts')).ascii },
  braille: { perCell: [2, 4], load: async () => (await import('./displays/braille.ts')).braille },
  quadrant: { perCell: [2, 2], load: async () => (await import('./displays/blocks.ts')).quadrant() },
  sextant: { perCell: [2, 3], load: async () => (await import('./displays/blocks.ts')).sextant() },
  octant: { perCell: [2, 4], load: async () => (await import('./displays/blocks.ts')).octant() },
  kitty: { load: async (route) => (await import('./displays/kitty.ts')).kitty(route) },
  sixel: { load: async (route) => (await import('./displays/sixel.ts')).sixel(route) },
  iterm: { load: async () => (await import('./displays/iterm.ts')).iterm },
} satisfies Record<string, Entry>;

export type DisplayName = keyof typeof DISPLAYS;
export const DISPLAY_NAMES = Object.keys(DISPLAYS) as DisplayName[];

export const loadDisplay = (name: DisplayName, route: ImageRoute = {}): Display | Promise<Display> =>
  DISPLAYS[name].load(route);

export const hasRealPixels = (name: DisplayName): boolean => !('perCell' in DISPLAYS[name]);

export function pixelGrid(name: DisplayName, columns: number, rows: number, cellSize = DEFAULT_CELL_SIZE): PixelGrid {
  const entry: Entry = DISPLAYS[name];
  const [across, down] = entry.perCell ?? [cellSize.width, cellSize.height];
  const limit = name === 'sixel' ? cellSize.sixelLimit : undefined;
  return {
    width: Math.min(columns * across, limit?.width ?? Infinity),
    height: Math.min(rows * down, limit?.height ?? Infinity),
    pixelAspect: (cellSize.width * down) / (cellSize.height * across),
    sharesColors: entry.perCell !== undefined && across * down > 2,
  };
}
