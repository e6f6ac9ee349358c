import { InputError } from '../../base/errors.ts';
import type { Growable } from '../../geometry/growable.ts';
import type { ReadContext } from '../reader.ts';
import {
  BACKSLASH,
  COMMA,
  DELETE,
  HASH,
  LINE_FEED,
  LOWER_CASE_BIT,
  LOWER_E,
  MINUS,
  NINE,
  PLUS,
  POINT,
  RETURN,
  SEMICOLON,
  SPACE,
  TAB,
  ZERO,
} from './ascii.ts';
import {
  countLineEnds,
  findGroupedNumber,
  isDigit,
  isLineEnd,
  isNoBreakSpace,
  isSeparator,
  mayGroupThousands,
  roleOfCommas,
} from './characters.ts';
import { latin1 } from './encoding.ts';

/** A float64 holds powers of ten up to this one exactly, so one division rounds a number of up to 15 digits correctly. */
export const MAX_EXACT_POWER = 22;
const POWERS_OF_TEN = Float64Array.from({ length: MAX_EXACT_POWER + 1 }, (_, power) => Number(`1e${power}`));
const BYTES_BETWEEN_PAUSES = 1 << 18;
const LONGEST_NAME = 1024;

/** NaN for a power that is not exact. */
export const timesPowerOfTen = (digits: number, power: number): number =>
  power < 0 ? digits / POWERS_OF_TEN[-power] : digits * POWERS_OF_TEN[power];

/** Buffers and plain arrays differ in shape, and the hot loops are fastest when they only ever see one. */
export const plainArrayOf = (bytes: Uint8Array): Uint8Array =>
  new Uint8Array(bytes.buffer, bytes.byteOffset, bytes.length);

/** Reads lines of words and numbers straight from bytes, making no strings. `#` starts a comment. */
export class Scanner {
  bytes: Uint8Array;
  /** The offset of the next byte. */
  at: number;

  constructor(bytes: Uint8Array, at = 0) {
    this.bytes = plainArrayOf(bytes);
    this.at = at;
  }

  /** Calls `readLines` until the text ends or it returns true, with pauses. It is to read lines that start before `end`. */
  async inSlices(context: ReadContext, readLines: (end: number) => boolean | undefined): Promise<void> {
    const { length } = this.bytes;
    while (this.at < length && !readLines(Math.min(length, this.at + BYTES_BETWEEN_PAUSES))) {
      await context.progress(Math.min(1, this.shareDone()));
    }
  }

  /** Moves to the next word or number of this line, past a backslash that joins lines, and says if there is one. */
  hasMore(): boolean {
    const { bytes } = this;
    for (; ; this.at++) {
      const byte = bytes[this.at];
      if (byte > COMMA && byte < DELETE && byte !== SEMICOLON && byte !== BACKSLASH) return true;
      if (byte === LINE_FEED || byte === RETURN) return false;
      if (isNoBreakSpace(bytes, this.at)) this.at++;
      else if (!isSeparator(byte) && !(byte === BACKSLASH && this.joinLines()))
        return !isLineEnd(byte) && byte !== HASH;
    }
  }

  /** Moves to the first word or number from here on, past empty lines and comments, and says if there is one. */
  findRecord(): boolean {
    while (!this.hasMore()) {
      this.nextLine();
      if (this.at >= this.bytes.length) return false;
    }
    return true;
  }

  nextLine(): void {
    const { bytes } = this;
    let { at } = this;
    while (bytes[at] !== LINE_FEED && !isLineEnd(bytes[at])) at++;
    this.at = at + (bytes[at] === RETURN && bytes[at + 1] === LINE_FEED ? 2 : 1);
  }

  /** Moves to the next space or line end. */
  skipWord(): void {
    const { bytes } = this;
    let { at } = this;
    while (bytes[at] > SPACE && !isNoBreakSpace(bytes, at)) at++;
    this.at = at;
  }

  /** The next word of this line in lower case, or '' at its end. */
  word(): string {
    if (!this.hasMore()) return '';
    const start = this.at++;
    this.skipWord();
    return latin1(this.bytes.subarray(start, Math.min(this.at, start + LONGEST_NAME))).toLowerCase();
  }

  /** The rest of the line, trimmed. A `#` inside a word, or in the first, belongs to the name. */
  name(): Uint8Array {
    const { bytes } = this;
    while (isNoBreakSpace(bytes, this.at)) this.at += 2;
    while (bytes[this.at] === SPACE || bytes[this.at] === TAB || (bytes[this.at] === BACKSLASH && this.joinLines()))
      this.at++;
    const start = this.at;
    let end = start;
    for (; !isLineEnd(bytes[this.at]) && this.at < start + LONGEST_NAME; this.at++) {
      const startsComment = bytes[this.at] === HASH && end < this.at && !isDigit(bytes[this.at + 1]);
      if (startsComment) break;
      if (bytes[this.at] > SPACE) end = this.at + 1;
    }
    return bytes.subarray(start, end);
  }

  /**
   * Reads up to `most` numbers of this line into `out` from `offset`, and returns how many. A word that is no number,
   * such as `nan` or `-1.#IND00`, reads as NaN. The digits are gathered as a whole number, and scaled once.
   */
  numbers(out: Float64Array, offset: number, most: number): number {
    const { bytes } = this;
    const first = this.at;
    let hasDecimalCommas: boolean | undefined;
    let count = 0;
    let at = first;
    while (count < most) {
      let byte = bytes[at];
      if (byte === LINE_FEED) break;
      if (byte === SPACE) byte = bytes[++at];
      if (!(byte >= MINUS && byte <= NINE)) {
        this.at = at;
        if (!this.hasMore()) return count;
        at = this.at;
        byte = bytes[at];
      }
      const isNegative = byte === MINUS;
      if (isNegative || byte === PLUS) byte = bytes[++at];
      const start = at;
      let digits = 0;
      for (; byte >= ZERO && byte <= NINE; byte = bytes[++at]) digits = digits * 10 + (byte - ZERO);
      let digitCount = at - start;
      let decimals = 0;
      if (byte === COMMA && isDigit(bytes[at + 1])) {
        hasDecimalCommas ??= most === 1 || this.hasDecimalCommas(first);
        if (hasDecimalCommas) byte = POINT;
      }
      if (byte === POINT) {
        const point = at;
        for (byte = bytes[++at]; byte >= ZERO && byte <= NINE; byte = bytes[++at]) digits = digits * 10 + (byte - ZERO);
        decimals = at - point - 1;
        digitCount += decimals;
        if (byte === COMMA && decimals === 3) hasDecimalCommas ??= this.hasDecimalCommas(first);
      }
      const isPlain = (byte <= SPACE || byte === COMMA) && digitCount > 0 && digitCount <= MAX_EXACT_POWER;
      if (isPlain) out[offset + count] = decimals === 0 ? digits : digits / POWERS_OF_TEN[decimals];
      else {
        this.at = at;
        out[offset + count] = this.finishNumber(start, digits, digitCount, decimals);
        at = this.at;
      }
      if (isNegative) out[offset + count] *= -1;
      count++;
    }
    this.at = at;
    return count;
  }

  /** Appends all the numbers of this line, and moves to the next. After an unfinished last line, `at` is past the end. */
  appendLine(record: Growable<Float64Array>): void {
    for (let most = 64; this.hasMore(); most *= 2) {
      record.length += this.numbers(record.reserve(most), record.length, most);
    }
    this.nextLine();
  }

  /** Whether this line runs into the end of the text, so that a record missing something was cut off. */
  isCutOff(): boolean {
    let { at } = this;
    while (!isLineEnd(this.bytes[at])) at++;
    return at >= this.bytes.length;
  }

  /** An error that names the line around `at`. Lines are counted only now, to keep that out of the hot loops. */
  error(message: string, at = this.at): InputError {
    return new InputError(`line ${this.lineAt(at)}: ${message}`);
  }

  protected lineAt(at: number): number {
    return 1 + countLineEnds(this.bytes, Math.min(at, this.bytes.length));
  }

  protected shareDone(): number {
    return this.at / this.bytes.length;
  }

  /** The rarer endings of a number whose digits have been read: an exponent, very many digits, or junk. */
  private finishNumber(start: number, digits: number, digitCount: number, decimals: number): number {
    const { bytes } = this;
    const power = this.exponent() - decimals;
    const end = this.at;
    const isAtComment = bytes[end] === HASH && !/^#(in[df]|[qs]nan)/i.test(latin1(bytes.subarray(end, end + 5)));
    const isAtSpace = isNoBreakSpace(bytes, end) && (decimals > 0 || !mayGroupThousands(bytes, end));
    if (isAtComment || isAtSpace) {
      if (digitCount === 0) return NaN;
    } else if (bytes[end] !== BACKSLASH || end === start) {
      while (!isSeparator(bytes[this.at]) && !isLineEnd(bytes[this.at])) this.at++;
    }
    if (digitCount === 0 || this.at > end || Number.isNaN(power)) return NaN;
    if (digitCount <= MAX_EXACT_POWER && Math.abs(power) <= MAX_EXACT_POWER) return timesPowerOfTen(digits, power);
    return end - start > LONGEST_NAME ? NaN : Number(latin1(bytes.subarray(start, end)).replace(',', '.'));
  }

  /** Reads an exponent such as `e-3`. It is 0 if there is none, and NaN if it has no digits. */
  protected exponent(): number {
    const { bytes } = this;
    if ((bytes[this.at] | LOWER_CASE_BIT) !== LOWER_E) return 0;
    const sign = bytes[++this.at];
    if (sign === MINUS || sign === PLUS) this.at++;
    let exponent = isDigit(bytes[this.at]) ? 0 : NaN;
    while (isDigit(bytes[this.at])) exponent = exponent * 10 + (bytes[this.at++] - ZERO);
    return sign === MINUS ? -exponent : exponent;
  }

  private hasDecimalCommas(start: number): boolean {
    const role = roleOfCommas(this.bytes, start);
    if (role !== 'mixed') return role === 'decimal';
    const grouped = findGroupedNumber(latin1(this.bytes.subarray(start, start + 256)).split(/[\r\n#]/)[0]);
    if (grouped) throw this.error(`${grouped} may be one number or two: save it without a thousands separator`, start);
    return false;
  }

  /** At a backslash that ends its line, moves to the line break's last byte. */
  private joinLines(): boolean {
    const { bytes } = this;
    let at = this.at + 1;
    while (bytes[at] === SPACE || bytes[at] === TAB) at++;
    if (!isLineEnd(bytes[at])) return false;
    this.at = bytes[at] === RETURN && bytes[at + 1] === LINE_FEED ? at + 1 : at;
    return true;
  }
}
