import { paintedFilament } from './paint.ts';
import type { Attributes } from './xml.ts';

const SPACE = 32;
const QUOTE = 34;
const MINUS = 45;
const POINT = 46;
const SLASH = 47;
const ZERO = 48;
const NINE = 57;
const TAG_START = 60;
const EQUALS = 61;
const TAG_END = 62;
const POWERS_OF_TEN = [1, 10, 100, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15, 1e16, 1e17];
/** A name of up to three bytes is compared as one number. */
const SHORT_NAME = 3;

/** Where Bambu Studio and OrcaSlicer, and PrusaSlicer, keep the filament that is painted on a triangle. */
const PAINT_ATTRIBUTES = ['paint_color', 'slic3rpe:mmu_segmentation'];
/** The place in a record of the painted filament. */
export const PAINT = 7;

const keyOf = (name: string): number => [...name].reduce((key, letter) => (key << 8) | letter.charCodeAt(0), 0);

/** Some writers follow their locale. */
export const parseNumber = (text: string | undefined): number => (text?.trim() ? Number(text.replace(',', '.')) : NaN);

/**
 * Reads a long list of empty elements with numbers for attributes, such as `<vertex x="1" y="2" z="3"/>`. These are
 * nearly all of a file, and reading them from the bytes is many times faster than an XML parser can be.
 */
export class RecordReader {
  /** The number for each of `names`, then at PAINT the filament. NaN where absent. */
  private readonly record = new Float64Array(PAINT + 1);
  private readonly names: readonly string[];
  private readonly keys: Int32Array;
  private readonly add: (record: Float64Array) => void;

  /** No name is longer than three letters. `add` gets each record, in an array that is reused. */
  constructor(names: readonly string[], add: (record: Float64Array) => void) {
    this.names = names;
    this.keys = Int32Array.from(names, keyOf);
    this.add = add;
  }

  /** The plain way, for an element that the XML parser has read. */
  addParsed(attributes: Attributes): void {
    this.record.fill(NaN);
    for (const [i, name] of this.names.entries()) this.record[i] = parseNumber(attributes[name]);
    for (const name of PAINT_ATTRIBUTES) if (attributes[name]) this.record[PAINT] = paintedFilament(attributes[name]);
    this.add(this.record);
  }

  /** Reads elements that begin with `opening`, up to the first thing that is at all unusual, and returns its place. */
  addFromBytes(bytes: Buffer, start: number, opening: Uint8Array): number {
    // With a `>` known to lie ahead, most loops need no test for the end of the bytes.
    const end = bytes.lastIndexOf(TAG_END);
    for (let done = start; ; ) {
      let at = done;
      while (at < end && bytes[at] <= SPACE) at++;
      if (at + opening.length >= end) return done;
      for (let i = 0; i < opening.length; i++) if (bytes[at++] !== opening[i]) return done;
      if (bytes[at] > SPACE) return done;
      at = this.readAttributes(bytes, at, end);
      if (at < 0) return done;
      this.add(this.record);
      done = at;
    }
  }

  /** Returns the place after the element's `/>`, or −1. */
  private readAttributes(bytes: Buffer, start: number, end: number): number {
    const { record, keys } = this;
    for (let i = 0; i <= PAINT; i++) record[i] = NaN;
    for (let at = start; ; ) {
      let byte = bytes[at];
      while (byte <= SPACE) byte = bytes[++at];
      if (byte === SLASH) return bytes[at + 1] === TAG_END ? at + 2 : -1;

      const nameStart = at;
      let key = 0;
      for (; byte > SPACE && byte !== EQUALS && byte !== TAG_END; byte = bytes[++at]) key = (key << 8) | byte;
      if (byte !== EQUALS || bytes[at + 1] !== QUOTE) return -1;
      let slot = at - nameStart > SHORT_NAME ? keys.length : 0;
      while (slot < keys.length && keys[slot] !== key) slot++;
      at = slot < keys.length ? this.readNumber(bytes, at + 2, slot) : this.readOther(bytes, nameStart, at);
      if (at < 0 || at > end) return -1;
    }
  }

  /** Returns the place after the closing quote, or −1. */
  private readNumber(bytes: Buffer, start: number, slot: number): number {
    const isNegative = bytes[start] === MINUS;
    const first = isNegative ? start + 1 : start;
    let at = first;
    let byte = bytes[at];
    let digits = 0;
    for (; byte >= ZERO && byte <= NINE; byte = bytes[++at]) digits = digits * 10 + (byte - ZERO);
    const hasDigits = at > first;
    let decimals = 0;
    if (byte === POINT) {
      for (byte = bytes[++at]; byte >= ZERO && byte <= NINE; byte = bytes[++at], decimals++) {
        digits = digits * 10 + (byte - ZERO);
      }
    }
    if (byte === QUOTE && hasDigits && decimals < POWERS_OF_TEN.length) {
      this.record[slot] = (isNegative ? -digits : digits) / POWERS_OF_TEN[decimals];
      return at + 1;
    }
    const close = bytes.indexOf(QUOTE, at);
    if (close >= 0) this.record[slot] = parseNumber(bytes.toString('latin1', start, close));
    return close < 0 || Number.isNaN(this.record[slot]) ? -1 : close + 1;
  }

  private readOther(bytes: Buffer, nameStart: number, nameEnd: number): number {
    let close = nameEnd + 2;
    while (close < bytes.length && bytes[close] !== QUOTE && bytes[close] !== TAG_START) close++;
    if (bytes[close] !== QUOTE) return -1;
    if (close > nameEnd + 2 && PAINT_ATTRIBUTES.includes(bytes.toString('latin1', nameStart, nameEnd))) {
      this.record[PAINT] = paintedFilament(bytes.toString('latin1', nameEnd + 2, close));
    }
    return close + 1;
  }
}
