import { type Color, choosePalette, PaletteSearch } from '../../image/palette.ts';
import { blueOf, type CellColor, CLEAR, greenOf, packColor, redOf } from '../cell-color.ts';
import type { Pixels } from '../pixels.ts';

export const REGISTERS = 256;
const MAX_SAMPLES = 20_000;
/** A moving picture keeps its palette until the mean squared error has grown by this factor. */
const STALE_ERROR = 1.1;

/** Sixel gives a channel in percent. */
const toPercent = (byte: number): number => Math.round(byte / 2.55);
const asShown = (byte: number): number => Math.round(toPercent(byte) * 2.55);

/** Evenly spread over what is drawn, as 0xRRGGBB. */
function samplesOf(pixels: Pixels, skipped: CellColor): Uint32Array {
  const { words } = pixels;
  let drawn = 0;
  for (let i = 0; i < words.length; i++) if (words[i] !== 0) drawn++;
  const stride = Math.ceil(drawn / MAX_SAMPLES) | 1;
  const samples = new Uint32Array(Math.ceil(drawn / stride));
  let count = 0;
  for (let i = 0, wait = 1; i < words.length; i++) {
    if (words[i] === 0 || --wait > 0) continue;
    const color = pixels.colorAt(i);
    wait = color === CLEAR || color === skipped ? 1 : stride;
    if (color !== CLEAR && color !== skipped)
      samples[count++] = (redOf(color) << 16) | (greenOf(color) << 8) | blueOf(color);
  }
  return samples.subarray(0, count);
}

/** The terminal's color registers, and which of them each pixel gets. A dither would break up the runs that keep sixel short. */
export class Registers {
  /** The codes that set them. */
  definitions = '';
  /** For each pixel of the last image, its register or `CLEAR`. */
  ofPixel = new Int16Array(0);
  private colors = new Int32Array(0);
  private search = new PaletteSearch([]);
  /** The nearest register plus one, by the top seven bits of each channel, or 0 if it is not yet known. */
  private readonly known = new Uint16Array(1 << 21);
  private readonly knownKeys: number[] = [];
  /** The least that the mean squared error has been with these colors. */
  private leastError = -1;
  private background: CellColor = CLEAR;

  /** The `background` gets the first register. An error in it would show as a trail, and Konsole fills the image with it. */
  assign(pixels: Pixels, background: CellColor, mayKeepColors: boolean): void {
    if (this.ofPixel.length !== pixels.words.length) this.ofPixel = new Int16Array(pixels.words.length);
    if (mayKeepColors && background === this.background && this.colors.length > 0) {
      const error = this.match(pixels);
      this.leastError = Math.min(this.leastError, error);
      if (error <= STALE_ERROR * this.leastError) return;
    }
    this.background = background;
    this.choose(pixels);
    this.leastError = this.match(pixels);
  }

  private choose(pixels: Pixels): void {
    const { background } = this;
    const own: Color[] = background === CLEAR ? [] : [[redOf(background), greenOf(background), blueOf(background)]];
    const chosen = [...own, ...choosePalette(samplesOf(pixels, background), REGISTERS - own.length)];
    const colors = [
      ...new Set(chosen.map(([red, green, blue]) => packColor(asShown(red), asShown(green), asShown(blue)))),
    ];
    const palette = colors.map((color): Color => [redOf(color), greenOf(color), blueOf(color)]);
    this.colors = Int32Array.from(colors);
    this.search = new PaletteSearch(palette);
    this.definitions = palette.map((color, register) => `#${register};2;${color.map(toPercent).join(';')}`).join('');
    // Konsole loses the last definition if an empty band comes right after it.
    this.definitions += '#0';
    for (const key of this.knownKeys) this.known[key] = 0;
    this.knownKeys.length = 0;
  }

  /** Fills `ofPixel`, and returns the mean squared error. */
  private match(pixels: Pixels): number {
    const { ofPixel, known, colors, background } = this;
    const { words } = pixels;
    let error = 0;
    let count = 0;
    ofPixel.fill(CLEAR);
    for (let i = 0; i < words.length; i++) {
      if (words[i] === 0) continue;
      const color = pixels.colorAt(i);
      if (color === CLEAR) continue;
      if (color === background) {
        ofPixel[i] = 0;
        continue;
      }
      const red = redOf(color);
      const green = greenOf(color);
      const blue = blueOf(color);
      const key = ((red >> 1) << 14) | ((green >> 1) << 7) | (blue >> 1);
      if (known[key] === 0) {
        known[key] = this.search.nearest(red, green, blue) + 1;
        this.knownKeys.push(key);
      }
      const register = known[key] - 1;
      const r = redOf(colors[register]) - red;
      const g = greenOf(colors[register]) - green;
      const b = blueOf(colors[register]) - blue;
      ofPixel[i] = register;
      error += r * r + g * g + b * b;
      count++;
    }
    return error / Math.max(count, 1);
  }
}
