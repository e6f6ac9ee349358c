import type { Rgb } from '../image/color.ts';
import type { Image } from '../image/image.ts';
import type { ColorDepth } from './capabilities.ts';
import type { DisplayName } from './displays.ts';
import type { Label } from './label.ts';

export interface TextOptions {
  readonly display: DisplayName;
  readonly colors: ColorDepth;
  readonly columns: number;
  readonly rows: number;
  /** What partly transparent pixels blend into. Without it they are drawn to suit both dark and light. */
  readonly terminalBackground?: Rgb;
  readonly labels?: readonly Label[];
}

/** An image of the size that `pixelGrid` gives, as `rows` lines that each end in a newline. */
export declare function toText(image: Image, options: TextOptions): Promise<string>;
