// DEC sixel graphics, from chapter 14 of the VT330/VT340 Programmer Reference Manual, volume 2.
// An image is a stack of bands, six pixels high. Each band is drawn once for each of its colors.
import { CLEAR, toCellColor } from '../cell-color.ts';
import type { ImageRoute, PixelDisplay } from '../displays.ts';
import { Pixels } from '../pixels.ts';
import { LONGEST_SEQUENCE } from '../strips.ts';
import { REGISTERS, Registers } from './sixel-registers.ts';

const BAND_HEIGHT = 6;
/** The second parameter leaves the pixels that get no color as they are. */
const START = '\x1bP0;1q';
const END = '\x1b\\';
const [NO_BITS, REPEAT, SELECT, RETURN, NEXT_BAND, ZERO] = Buffer.from('?!#$-0');

// A run is a stretch of columns in which one register has the same bits: | start | end | bits | its register's next run |
const RUN_END = 1;
const RUN_BITS = 2;
const RUN_NEXT = 3;
const RUN = 4;
/** A register, a gap and a repeated character. */
const MAX_RUN_BYTES = 24;

function writeNumber(out: Uint8Array, at: number, value: number): number {
  const end = at + (value < 10 ? 1 : value < 100 ? 2 : value < 1000 ? 3 : value < 10_000 ? 4 : 5);
  for (let i = end - 1, rest = value; i >= at; i--, rest = (rest / 10) | 0) out[i] = ZERO + (rest % 10);
  return end;
}

function writeRepeated(out: Uint8Array, at: number, character: number, count: number): number {
  if (count <= 3) {
    out[at] = out[at + 1] = out[at + 2] = character;
    return at + count;
  }
  out[at] = REPEAT;
  const end = writeNumber(out, at + 1, count);
  out[end] = character;
  return end + 1;
}

class BandEncoder {
  private out = Buffer.alloc(0);
  private length = 0;
  /** The first run is none, so that 0 ends a list. */
  private runs = new Int32Array(0);
  private readonly firstRuns = new Int32Array(REGISTERS);
  private readonly lastRuns = new Int32Array(REGISTERS);
  /** Each register's bits in the column at hand. */
  private readonly bits = new Uint8Array(REGISTERS);
  /** For each row of the image in the band at hand: where it starts, and the bits that it covers. */
  private readonly rowStarts = new Int32Array(BAND_HEIGHT);
  private readonly rowBits = new Int32Array(BAND_HEIGHT);

  /** `scale` screen pixels each way show one pixel of the image. `height` is in screen pixels. */
  encode(registers: Int16Array, width: number, scale: number, height: number): string {
    const mostRuns = BAND_HEIGHT * width + 1;
    if (this.runs.length < mostRuns * RUN) this.runs = new Int32Array(mostRuns * RUN);
    this.length = 0;
    for (let top = 0; top < height; top += BAND_HEIGHT) {
      const room = this.length + mostRuns * MAX_RUN_BYTES;
      if (room > this.out.length) this.out = Buffer.concat([this.out], 2 * room);
      if (top > 0) this.out[this.length++] = NEXT_BAND;
      this.findRuns(registers, width, this.findRows(top, Math.min(top + BAND_HEIGHT, height), width, scale));
      this.writeRuns(scale);
    }
    return this.out.toString('latin1', 0, this.length);
  }

  private findRows(top: number, bottom: number, width: number, scale: number): number {
    const first = Math.floor(top / scale);
    let row = 0;
    this.rowBits.fill(0);
    for (let y = top; y < bottom; y++) {
      row = Math.floor(y / scale) - first;
      this.rowStarts[row] = (first + row) * width;
      this.rowBits[row] |= 1 << (y - top);
    }
    return row + 1;
  }

  private findRuns(registers: Int16Array, width: number, rowCount: number): void {
    const { runs, firstRuns, lastRuns, bits, rowStarts, rowBits } = this;
    let left = width;
    let right = 0;
    for (let row = 0; row < rowCount; row++) {
      const start = rowStarts[row];
      let from = 0;
      let to = width;
      while (from < left && registers[start + from] === CLEAR) from++;
      while (to > right && to > from && registers[start + to - 1] === CLEAR) to--;
      left = from;
      if (to > from) right = to;
    }
    firstRuns.fill(0);
    lastRuns.fill(0);
    for (let x = left, free = RUN; x < right; x++) {
      for (let row = 0; row < rowCount; row++) {
        const register = registers[rowStarts[row] + x];
        if (register !== CLEAR) bits[register] |= rowBits[row];
      }
      for (let row = 0; row < rowCount; row++) {
        const register = registers[rowStarts[row] + x];
        if (register === CLEAR || bits[register] === 0) continue;
        const last = lastRuns[register];
        if (runs[last + RUN_END] === x && runs[last + RUN_BITS] === bits[register]) runs[last + RUN_END]++;
        else {
          runs[free] = x;
          runs[free + RUN_END] = x + 1;
          runs[free + RUN_BITS] = bits[register];
          runs[free + RUN_NEXT] = 0;
          if (last === 0) firstRuns[register] = free;
          else runs[last + RUN_NEXT] = free;
          lastRuns[register] = free;
          free += RUN;
        }
        bits[register] = 0;
      }
    }
  }

  private writeRuns(scale: number): void {
    const { out, runs, firstRuns } = this;
    let at = this.length;
    let x = 0;
    for (let register = 0; register < REGISTERS; register++) {
      const first = firstRuns[register];
      if (first === 0) continue;
      // A color that starts to the right of the last one's end needs no return.
      if (runs[first] < x) {
        out[at++] = RETURN;
        x = 0;
      }
      out[at] = SELECT;
      at = writeNumber(out, at + 1, register);
      for (let run = first; run !== 0; run = runs[run + RUN_NEXT]) {
        at = writeRepeated(out, at, NO_BITS, (runs[run] - x) * scale);
        x = runs[run + RUN_END];
        at = writeRepeated(out, at, NO_BITS + runs[run + RUN_BITS], (x - runs[run]) * scale);
      }
    }
    this.length = at;
  }
}

export function sixel({ isInTmux }: ImageRoute): PixelDisplay {
  const registers = new Registers();
  const bands = new BandEncoder();
  return {
    encode(image, { background, live, continuesBelow }) {
      const { scale = 1, isMoving = false } = live ?? {};
      registers.assign(new Pixels(image, background), background ? toCellColor(background) : CLEAR, isMoving);
      // tmux counts the last band in full, which would make the image reach into the text below it.
      const whole = image.height * scale;
      const height = isInTmux && !continuesBelow ? whole - (whole % BAND_HEIGHT) : whole;
      const size = `"1;1;${image.width * scale};${height}`;
      return START + size + registers.definitions + bands.encode(registers.ofPixel, image.width, scale, height) + END;
    },
    removal: 'paint',
    isFragile: isInTmux,
    maxLength: isInTmux ? LONGEST_SEQUENCE : undefined,
  };
}
