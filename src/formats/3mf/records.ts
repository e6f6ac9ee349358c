import { EQUALS, GREATER_THAN, LESS_THAN, MINUS, NINE, POINT, QUOTE, SLASH, SPACE, ZERO } from '../text/ascii.ts';
import { paintOf } from './paint.ts';
import type { Attributes } from './xml.ts';

const LARGEST_EXACT_POWER = 1e22;
/** A name of up to three bytes is compared as one number. */
const SHORT_NAME = 3;

/** Where Bambu Studio and OrcaSlicer, and PrusaSlicer, keep the filament that is painted on a triangle. */
const PAINT_NAMES = ['paint_color', 'slic3rpe:mmu_segmentation'];
const [BAMBU_PAINT, XMLNS] = [PAINT_NAMES[0], 'xmlns'].map((name) => Buffer.from(name));

/** How a list is written, with the prefixes in force there. */
export interface Spelling {
  /** Such as `<vertex`. */
  readonly opening: Buffer;
  /** The name of PrusaSlicer's attribute. */
  readonly paint: Buffer;
}

/** A record holds one element: a number for each attribute name, and the filament at PAINT_COLUMN. Absent ones are NaN. */
export const PAINT_COLUMN = 7;
export const RECORD_LENGTH = 8;
const batch = new Float64Array(256 * RECORD_LENGTH);

/** Gets records up to `end`, in an array that is reused. */
type RecordSink = (records: Float64Array, end: number) => void;

const keyOf = (name: string): number => [...name].reduce((key, letter) => (key << 8) | letter.charCodeAt(0), 0);

/** Some writers follow their locale. */
export const parseNumber = (text: string | undefined): number => (text?.trim() ? Number(text.replace(',', '.')) : NaN);

function isAt(bytes: Buffer, at: number, word: Buffer): boolean {
  for (let i = 0; i < word.length; i++) if (bytes[at + i] !== word[i]) return false;
  return true;
}

/** Reads a quoted number into the batch, and returns the place after it, or −1. */
function readNumber(bytes: Buffer, start: number, to: number): number {
  const sign = bytes[start] === MINUS ? -1 : 1;
  let at = start + (1 - sign) / 2;
  let byte = bytes[at];
  let digits = 0;
  let divisor = 1;
  const hasDigits = byte >= ZERO && byte <= NINE;
  for (; byte >= ZERO && byte <= NINE; byte = bytes[++at]) digits = digits * 10 + (byte - ZERO);
  if (byte === POINT) {
    for (byte = bytes[++at]; byte >= ZERO && byte <= NINE; byte = bytes[++at], divisor *= 10)
      digits = digits * 10 + (byte - ZERO);
  }
  if (byte !== QUOTE || !hasDigits || divisor > LARGEST_EXACT_POWER) return readRareNumber(bytes, start, to);
  batch[to] = (sign * digits) / divisor;
  return at + 1;
}

function closingQuote(bytes: Buffer, start: number): number {
  let at = start;
  while (bytes[at] !== QUOTE && bytes[at] !== LESS_THAN) at++;
  return bytes[at] === QUOTE ? at : -1;
}

function readRareNumber(bytes: Buffer, start: number, to: number): number {
  const close = closingQuote(bytes, start);
  if (close < 0) return -1;
  batch[to] = parseNumber(bytes.toString('latin1', start, close));
  return Number.isNaN(batch[to]) ? -1 : close + 1;
}

function readOtherAttribute(bytes: Buffer, nameStart: number, nameEnd: number, record: number, paint: Buffer): number {
  const close = closingQuote(bytes, nameEnd + 2);
  // A declaration may move the element to another namespace.
  if (close < 0 || isAt(bytes, nameStart, XMLNS)) return -1;
  const name = nameEnd - nameStart === BAMBU_PAINT.length ? BAMBU_PAINT : paint;
  if (name.length === nameEnd - nameStart && isAt(bytes, nameStart, name))
    batch[record + PAINT_COLUMN] = paintOf(bytes, nameEnd + 2, close);
  return close + 1;
}

/** Reads attributes into a record, and returns the place after the element's `/>`, or −1. A `<` must lie ahead. */
function readAttributes(bytes: Buffer, start: number, keys: Int32Array, record: number, paint: Buffer): number {
  for (let at = start; at >= 0; ) {
    let byte = bytes[at];
    while (byte <= SPACE) byte = bytes[++at];
    if (byte === SLASH) return bytes[at + 1] === GREATER_THAN ? at + 2 : -1;

    const nameStart = at;
    let key = 0;
    for (; byte > GREATER_THAN || (byte > SPACE && byte < LESS_THAN); byte = bytes[++at])
      key = ((key & 0xffff) << 8) | byte;
    if (byte !== EQUALS || bytes[at + 1] !== QUOTE) return -1;
    let slot = 0;
    while (slot < keys.length && keys[slot] !== key) slot++;
    const isNumber = slot < keys.length && at - nameStart <= SHORT_NAME;
    at = isNumber ? readNumber(bytes, at + 2, record + slot) : readOtherAttribute(bytes, nameStart, at, record, paint);
  }
  return -1;
}

/**
 * Reads a long list of empty elements with numbers for attributes, such as `<vertex x="1" y="2" z="3"/>`. These are
 * nearly all of a file, and reading them from the bytes is many times faster than an XML parser can be.
 */
export class RecordReader {
  private readonly names: readonly string[];
  private readonly keys: Int32Array;
  private readonly sink: RecordSink;
  /** The end of the last element that was read. */
  private done = 0;

  /** No name is longer than three letters. */
  constructor(names: readonly string[], sink: RecordSink) {
    this.names = names;
    this.keys = Int32Array.from(names, keyOf);
    this.sink = sink;
  }

  /** The plain way, for an element that the XML parser has read. */
  addParsed(attributes: Attributes): void {
    batch.fill(NaN, 0, RECORD_LENGTH);
    for (const [i, name] of this.names.entries()) batch[i] = parseNumber(attributes[name]);
    const paint = PAINT_NAMES.map((name) => attributes[name]).find(Boolean);
    if (paint) batch[PAINT_COLUMN] = paintOf(Buffer.from(paint, 'latin1'), 0, paint.length);
    this.sink(batch, RECORD_LENGTH);
  }

  /** Reads elements of one spelling, up to the first thing that is at all unusual, and returns its place. */
  addFromBytes(bytes: Buffer, start: number, spelling: Spelling): number {
    // Every loop stops at a `<`, so none needs a test for the end of the bytes.
    const end = bytes.lastIndexOf(LESS_THAN) - spelling.opening.length;
    this.done = start;
    for (let filled = batch.length; filled === batch.length; ) {
      filled = this.fillBatch(bytes, end, spelling);
      this.sink(batch, filled);
    }
    return this.done;
  }

  private fillBatch(bytes: Buffer, end: number, { opening, paint }: Spelling): number {
    let record = 0;
    for (; record < batch.length && this.done < end; record += RECORD_LENGTH) {
      let at = this.done;
      while (bytes[at] <= SPACE) at++;
      if (at >= end || !isAt(bytes, at, opening) || bytes[at + opening.length] > SPACE) break;
      for (let i = 0; i < RECORD_LENGTH; i++) batch[record + i] = NaN;
      at = readAttributes(bytes, at + opening.length, this.keys, record, paint);
      if (at < 0) break;
      this.done = at;
    }
    return record;
  }
}
