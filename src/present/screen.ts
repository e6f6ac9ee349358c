import type { Rgb } from '../image/color.ts';
import type { DisplayName } from './displays.ts';
import type { CellImage } from './fit.ts';
import type { Label } from './label.ts';

export interface ScreenFrame extends CellImage {
  readonly display: DisplayName;
  /** They may lie anywhere on the screen, also beside the picture. */
  readonly labels: readonly Label[];
  /** More frames follow at once, so a slow link may get a rougher one. */
  readonly isMoving: boolean;
}

/** Remembers what a terminal of one size shows, and gives the bytes that change it. */
export interface Screen {
  /** `budget` is about the most bytes that the link takes for one frame. */
  draw(frame: ScreenFrame, background: Rgb | undefined, budget: number): Uint8Array;
  /** Whether the last frame went out in full. If not, `refine` gives the next part of what is missing. */
  readonly isExact: boolean;
  refine?(budget: number): Uint8Array;
}

/** A terminal that knows these codes shows what lies between them all at once. */
export const BEGIN_FRAME = '\x1b[?2026h';
export const END_FRAME = '\x1b[?2026l';
/** A status request. The terminal answers it in turn, which shows that everything before it has arrived. */
export const ACKNOWLEDGE = '\x1b[5n';
export const FINISH_FRAME = END_FRAME + ACKNOWLEDGE;
export const ERASE_SCREEN = '\x1b[0m\x1b[2J';
