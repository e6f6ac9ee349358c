import { LINEAR_OF_BYTE, linearToByte, type Rgb } from '../image/color.ts';
import type { Image } from '../image/image.ts';
import { mix } from '../math/scalar.ts';
import { blueOf, type CellColor, CLEAR, greenOf, lightnessOf, packColor, redOf, toCellColor } from './cell-color.ts';

// The least alpha, out of 255, at which a pixel is kept: in general, and for a thin detail.
const MOSTLY_COVERED = 128;
const FAINTEST_DETAIL = 48;
/** A faint pixel that is darker than this is a shadow. */
const DARKEST_DETAIL = 0.04;

/** An image as a terminal can show it, where each pixel is either opaque or `CLEAR`. */
export class Pixels {
  readonly width: number;
  readonly isOnLight: boolean;
  /** Each pixel's four bytes. */
  readonly words: Int32Array;
  private readonly background: Rgb | undefined;
  private readonly backgroundColor: CellColor;

  constructor({ width, data }: Image, background: Rgb | undefined, blends = true) {
    this.width = width;
    const aligned = data.byteOffset % 4 === 0 ? data : new Uint8Array(data);
    this.words = new Int32Array(aligned.buffer, aligned.byteOffset, aligned.length / 4);
    this.background = blends ? background : undefined;
    this.backgroundColor = background ? toCellColor(background) : CLEAR;
    this.isOnLight = background !== undefined && lightnessOf(this.backgroundColor) > 0.5;
  }

  colorAt(index: number): CellColor {
    const pixel = this.words[index];
    const alpha = pixel >>> 24;
    if (alpha === 0) return CLEAR;
    if (alpha === 255) return pixel & 0xffffff;
    return this.background ? this.blend(pixel, alpha / 255, this.background) : this.cutOutAt(index);
  }

  /** For displays whose cells have one color for many pixels: cut out, but faded where the background is known. */
  shapedAt(index: number): CellColor {
    if (this.words[index] >>> 24 === 255) return this.words[index] & 0xffffff;
    const color = this.cutOutAt(index);
    return color === CLEAR || !this.background ? color : this.colorAt(index);
  }

  /** Without blending. Any blend would fringe on some background, so an edge pixel is all or nothing. */
  private cutOutAt(index: number): CellColor {
    const pixel = this.words[index];
    const alpha = pixel >>> 24;
    const isKept = alpha >= MOSTLY_COVERED || (alpha >= FAINTEST_DETAIL && this.isThinDetail(index, pixel));
    return isKept ? pixel & 0xffffff : CLEAR;
  }

  /** A faint pixel with no solid neighbor is a thin wire or glass, and is kept unless it is dark enough for a shadow. */
  private isThinDetail(index: number, pixel: number): boolean {
    const { width } = this;
    const column = index % width;
    const bordersSolid =
      (column > 0 && this.isSolid(index - 1)) ||
      (column < width - 1 && this.isSolid(index + 1)) ||
      this.isSolid(index - width) ||
      this.isSolid(index + width);
    return !bordersSolid && lightnessOf(pixel) > DARKEST_DETAIL;
  }

  private isSolid(index: number): boolean {
    return index >= 0 && index < this.words.length && this.words[index] >>> 24 >= MOSTLY_COVERED;
  }

  private blend(pixel: number, coverage: number, background: Rgb): CellColor {
    const color = packColor(
      linearToByte(mix(background[0], LINEAR_OF_BYTE[redOf(pixel)], coverage)),
      linearToByte(mix(background[1], LINEAR_OF_BYTE[greenOf(pixel)], coverage)),
      linearToByte(mix(background[2], LINEAR_OF_BYTE[blueOf(pixel)], coverage)),
    );
    return color === this.backgroundColor ? CLEAR : color;
  }
}
