import type { Content } from '../content.ts';
import { countLineEnds } from './characters.ts';
import { latin1 } from './encoding.ts';
import { plainArrayOf, Scanner } from './scanner.ts';

const PIECE_BYTES = 1 << 19;
/** A cut is left out if no line ends within this many bytes. */
const SOUGHT_BYTES = 1024;
/** The end of a line that no backslash joins to the next. */
const LINE_END = /[^\\ \t\r\n][ \t]*(\r?\n|\r(?=[^\n]))/;

/** Offsets that part a text into pieces of whole lines. Piece i runs from entry i to the next. */
export function cutsOf(text: Content, pieceBytes = PIECE_BYTES): number[] {
  const cuts = [0];
  for (let at = pieceBytes; at < text.length; at += pieceBytes) {
    const found = LINE_END.exec(latin1(text.subarray(at, at + SOUGHT_BYTES)));
    if (!found) continue;
    at += found.index + found[0].length;
    if (at < text.length) cuts.push(at);
  }
  return [...cuts, text.length];
}

/** A scanner that holds only one piece of its text at a time. */
export class PieceScanner extends Scanner {
  /** Where `bytes` start in the text. */
  protected offset = 0;
  protected readonly text: Content;
  private readonly cuts: readonly number[];

  constructor(text: Content, cuts: readonly number[]) {
    super(new Uint8Array(0));
    this.text = text;
    this.cuts = cuts;
  }

  open(piece: number): void {
    this.offset = this.cuts[piece];
    this.bytes = plainArrayOf(this.text.subarray(this.offset, this.cuts[piece + 1]));
    this.at = 0;
  }

  /** Moves to an offset in the whole text. */
  seek(offset: number): void {
    this.open(this.cuts.findLastIndex((cut) => cut <= offset && cut < this.text.length));
    this.at = offset - this.offset;
  }

  /** Reads the earlier pieces again, so `bytes` are lost. */
  protected override lineAt(at: number): number {
    let line = super.lineAt(at);
    for (let piece = 0; this.cuts[piece] < this.offset; piece++) {
      line += countLineEnds(this.text.subarray(this.cuts[piece], this.cuts[piece + 1]));
    }
    return line;
  }

  protected override shareDone(): number {
    return (this.offset + this.at) / this.text.length;
  }
}
