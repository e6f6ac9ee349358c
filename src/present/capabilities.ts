import type { Rgb } from '../image/color.ts';
import { type CellSize, type DisplayName, hasRealPixels, type ImageRoute } from './displays.ts';

export const COLOR_DEPTHS = ['truecolor', '256', '16', 'none'] as const;
export type ColorDepth = (typeof COLOR_DEPTHS)[number];

/** What is known of the terminal that will show the output. */
export interface Capabilities extends ImageRoute {
  readonly colors: ColorDepth;
  /** False where only ASCII is safe. */
  readonly unicode: boolean;
  /** Undefined until the terminal has reported it. */
  readonly background?: Rgb;
  readonly cellSize: CellSize;
  /** The displays that it is known to support, from the plainest to the sharpest. */
  readonly displays: readonly DisplayName[];
  /** The displays that are known to be lost or garbled. The sharpest that works stands in for them. */
  readonly blocked?: readonly DisplayName[];
}

/** The display to draw with, given what the user asked for, if anything, and the color depth in use. */
export function chooseDisplay(
  requested: DisplayName | 'auto' | undefined,
  { unicode, displays, blocked }: Capabilities,
  colors: ColorDepth,
): DisplayName {
  if (requested && requested !== 'auto' && !blocked?.includes(requested)) return requested;
  if (colors === 'none' || !unicode) return 'ascii';
  return requested ? displays[displays.length - 1] : 'half';
}

/** The best display of real pixels that the terminal has confirmed, unless one is in use or color is off. */
export function sharperDisplay(
  { displays }: Capabilities,
  inUse: DisplayName,
  colors: ColorDepth,
): DisplayName | undefined {
  return colors === 'none' || hasRealPixels(inUse) ? undefined : displays.findLast(hasRealPixels);
}
