// DEC sixel graphics, from chapter 14 of the VT330/VT340 Programmer Reference Manual, volume 2.
// An image is a stack of bands, six pixels high. Each band is drawn once for each of its colors.
import { type Color, choosePalette, Ditherer } from '../../image/palette.ts';
import { blueOf, CLEAR, greenOf, redOf } from '../cell-color.ts';
import type { PixelDisplay } from '../displays.ts';
import { Pixels } from '../pixels.ts';

const REGISTERS = 256;
const MAX_SAMPLES = 20_000;
const BAND_HEIGHT = 6;
/** The second parameter leaves the pixels that get no color as they are. */
const START = '\x1bP0;1q';
const END = '\x1b\\';

const CHARACTERS = Array.from({ length: 64 }, (_, bits) => String.fromCharCode(63 + bits));

const repeat = (bits: number, count: number): string =>
  count > 3 ? `!${count}${CHARACTERS[bits]}` : CHARACTERS[bits].repeat(count);

function defineRegister(color: Color, register: number): string {
  const percents = color.map((byte) => Math.round(byte / 2.55));
  return `#${register};2;${percents.join(';')}`;
}

/** Chooses a palette, and turns each of `colors` that is not clear into its register. */
function indexColors(colors: Int32Array): Color[] {
  const drawn = new Uint32Array(colors.length);
  let count = 0;
  for (let i = 0; i < colors.length; i++) {
    const color = colors[i];
    if (color !== CLEAR) drawn[count++] = (redOf(color) << 16) | (greenOf(color) << 8) | blueOf(color);
  }
  const stride = Math.ceil(count / MAX_SAMPLES) | 1;
  const samples = new Uint32Array(Math.ceil(count / stride)).map((_, i) => drawn[i * stride]);
  const palette = choosePalette(samples, REGISTERS);
  const ditherer = new Ditherer(palette);
  for (let i = 0; i < colors.length; i++) {
    const color = colors[i];
    // A dither would break up the runs that keep sixel short. Place (0, 3) of the pattern gives the nearest color.
    if (color !== CLEAR) colors[i] = ditherer.entryAt(0, 3, redOf(color), greenOf(color), blueOf(color));
  }
  return palette;
}

/** Encodes bands. `scale` screen pixels each way show one pixel of the image. */
class BandEncoder {
  /** For each register, a row of six-bit columns. */
  private readonly bits: Uint8Array;
  /** For each register, where its part of that row starts and ends. */
  private readonly starts = new Int32Array(REGISTERS);
  private readonly ends = new Int32Array(REGISTERS);
  private readonly width: number;
  private readonly scale: number;

  constructor(width: number, scale: number) {
    this.bits = new Uint8Array(REGISTERS * width);
    this.width = width;
    this.scale = scale;
  }

  encode(registers: Int32Array, top: number, bottom: number): string {
    const { bits, starts, ends, width } = this;
    starts.fill(width);
    ends.fill(0);
    for (let y = top; y < bottom; y++) {
      const row = Math.floor(y / this.scale) * width;
      for (let x = 0; x < width; x++) {
        const register = registers[row + x];
        if (register === CLEAR) continue;
        bits[register * width + x] |= 1 << (y - top);
        if (x < starts[register]) starts[register] = x;
        if (x >= ends[register]) ends[register] = x + 1;
      }
    }
    const passes: string[] = [];
    for (let register = 0; register < REGISTERS; register++) if (ends[register]) passes.push(this.takePass(register));
    return passes.join('$');
  }

  private takePass(register: number): string {
    const { bits, scale } = this;
    const row = register * this.width;
    const start = row + this.starts[register];
    const end = row + this.ends[register];
    let pass = `#${register}${repeat(0, (start - row) * scale)}`;
    for (let at = start, next = start; at < end; at = next) {
      while (next < end && bits[next] === bits[at]) next++;
      pass += repeat(bits[at], (next - at) * scale);
    }
    bits.fill(0, start, end);
    return pass;
  }
}

export const sixel: PixelDisplay = {
  encode(image, { background, live }) {
    const pixels = new Pixels(image, background);
    const registers = new Int32Array(image.width * image.height);
    for (let i = 0; i < registers.length; i++) registers[i] = pixels.colorAt(i);
    const palette = indexColors(registers);

    const scale = live?.scale ?? 1;
    const height = image.height * scale;
    const encoder = new BandEncoder(image.width, scale);
    const bands: string[] = [];
    for (let top = 0; top < height; top += BAND_HEIGHT) {
      bands.push(encoder.encode(registers, top, Math.min(top + BAND_HEIGHT, height)));
    }
    return `${START}"1;1;${image.width * scale};${height}${palette.map(defineRegister).join('')}${bands.join('-')}${END}`;
  },
  paintsOver: true,
};
