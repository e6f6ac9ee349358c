// Decodes a PNG a row at a time, so that the picture need never be in memory. The libraries only give it whole.
// The sections are those of the W3C's PNG specification, third edition.
import { Readable } from 'node:stream';
import { constants, createInflate } from 'node:zlib';
import { MAX_IMAGE_SIDE } from './image.ts';

const [GRAY, COLOR, PALETTE, GRAY_ALPHA, COLOR_ALPHA] = [0, 2, 3, 4, 6];
const CHANNELS: Record<number, number> = { [GRAY]: 1, [COLOR]: 3, [PALETTE]: 1, [GRAY_ALPHA]: 2, [COLOR_ALPHA]: 4 };
/** zlib works on another thread, and each piece that goes there or back costs a round trip. */
const PIECE_BYTES = 1 << 19;

/** Which pixels a pass holds: its first column and row, and the steps to the next (section 8.1). */
type Pass = readonly [left: number, top: number, across: number, down: number];
// biome-ignore format: one pass after the other
const ADAM7: Pass[] = [[0, 0, 8, 8], [4, 0, 8, 8], [0, 4, 4, 8], [2, 0, 4, 4], [0, 2, 2, 4], [1, 0, 2, 2], [0, 1, 1, 2]];

interface PngFile {
  readonly width: number;
  readonly height: number;
  readonly depth: number;
  readonly colorType: number;
  readonly isInterlaced: boolean;
  readonly palette?: Buffer;
  /** The alphas of the palette, or the one color that is clear. */
  readonly transparency?: Buffer;
  readonly packed: readonly Buffer[];
}

function readChunks(file: Buffer): PngFile {
  const chunks: Record<string, Buffer[] | undefined> = { IHDR: [], PLTE: [], tRNS: [], IDAT: [] };
  // GLB writers leave padding after the end.
  for (let at = 8, end = 0; at + 12 <= file.length; at = end) {
    end = at + 12 + file.readUInt32BE(at);
    const type = file.toString('latin1', at + 4, at + 8);
    if (type === 'IEND') break;
    if ((type === 'IHDR') !== (at === 8)) throw new Error('misplaced header');
    chunks[type]?.push(file.subarray(at + 8, end - 4));
  }
  const { IHDR: [header] = [], PLTE: [palette] = [], tRNS: [transparency] = [], IDAT: packed = [] } = chunks;
  const [depth, colorType, compression, filtering, interlacing] = header.subarray(8);
  const depths = colorType === GRAY ? [1, 2, 4, 8, 16] : colorType === PALETTE ? [1, 2, 4, 8] : [8, 16];
  if (!CHANNELS[colorType] || !depths.includes(depth) || compression || filtering || interlacing > 1)
    throw new Error('unknown kind of pixels');
  const [width, height] = [header.readUInt32BE(0), header.readUInt32BE(4)];
  return { width, height, depth, colorType, isInterlaced: interlacing === 1, palette, transparency, packed };
}

/** Many writers cut the data into thousands of small chunks. */
function* inLargePieces(chunks: readonly Buffer[]): Generator<Buffer> {
  for (let start = 0, end = 0; end < chunks.length; start = end) {
    for (let length = 0; end < chunks.length && length < PIECE_BYTES; ) length += chunks[end++].length;
    yield end === start + 1 ? chunks[start] : Buffer.concat(chunks.slice(start, end));
  }
}

/** Paeth's predictor less the pixel up and to the left, by how the upper and the left pixel differ from that one. */
const PAETH_OFFSETS = new Uint8Array(512 * 512);
const paethIndex = (up: number, left: number): number => ((up & 511) << 9) | (left & 511);

function fillPaethOffsets(): void {
  for (let up = -255; up <= 255; up++) {
    for (let left = -255; left <= 255; left++) {
      const least = Math.min(Math.abs(up), Math.abs(left), Math.abs(up + left));
      PAETH_OFFSETS[paethIndex(up, left)] = least === Math.abs(up) ? left : least === Math.abs(left) ? up : 0;
    }
  }
}

// The rows in hand, with up to eight bytes to a pixel. As constants they are twice as fast: see docs/internals.md.
const thisRow = new Uint8Array(8 * (MAX_IMAGE_SIDE + 1));
const rowAbove = new Uint8Array(thisRow.length);

/** Section 9, in place. Both rows start with `step` zeros, which stand for the pixel to the left of the first. */
function unfilter(filter: number, row: Uint8Array, above: Uint8Array, step: number): void {
  if (filter === 0) return;
  const undo = [undoSub, undoUp, undoAverage, undoPaeth][filter - 1];
  if (!undo) throw new Error('unknown filter');
  if (undo === undoPaeth && PAETH_OFFSETS[1] === 0) fillPaethOffsets();
  thisRow.set(row);
  rowAbove.set(above);
  undo(step, row.length);
  row.set(thisRow.subarray(0, row.length));
}

function undoSub(step: number, length: number): void {
  for (let i = step | 0, left = 0; i < length; i++, left++) thisRow[i] += thisRow[left];
}

function undoUp(step: number, length: number): void {
  for (let i = step | 0; i < length; i++) thisRow[i] += rowAbove[i];
}

function undoAverage(step: number, length: number): void {
  for (let i = step | 0, left = 0; i < length; i++, left++) thisRow[i] += (thisRow[left] + rowAbove[i]) >> 1;
}

function undoPaeth(step: number, length: number): void {
  for (let i = step | 0, left = 0, end = length | 0; i < end; i = (i + 1) | 0, left = (left + 1) | 0) {
    const corner = rowAbove[left];
    const offset = PAETH_OFFSETS[paethIndex((rowAbove[i] - corner) | 0, (thisRow[left] - corner) | 0)];
    thisRow[i] = (thisRow[i] + corner + offset) | 0;
  }
}

/** Turns a row's bytes into pixels, with red in the low byte. */
type Expander = (bytes: Uint8Array, pixels: Int32Array) => void;

const thisRowWords = new DataView(thisRow.buffer);

function expandColors(bytes: Uint8Array, pixels: Int32Array): void {
  thisRow.set(bytes);
  for (let x = 0, at = 0; x < pixels.length; x++, at += 3) pixels[x] = thisRowWords.getInt32(at, true) | (255 << 24);
}

function expanderOf({ depth, colorType, palette, transparency }: PngFile): Expander {
  if (depth === 8 && colorType === COLOR_ALPHA) return (bytes, pixels) => new Uint8Array(pixels.buffer).set(bytes);
  if (depth === 8 && colorType === COLOR && !transparency) return expandColors;
  const channels = CHANNELS[colorType];
  const most = 2 ** depth - 1;
  const sampleAt = (bytes: Uint8Array, i: number): number =>
    depth === 16
      ? (bytes[2 * i] << 8) | bytes[2 * i + 1]
      : (bytes[(i * depth) >> 3] >> (8 - depth - ((i * depth) & 7))) & most;

  if (colorType === PALETTE) {
    const colors = new Int32Array((palette?.length ?? 0) / 3).map(
      (_, i) => (palette?.readUIntLE(3 * i, 3) ?? 0) | ((transparency?.[i] ?? 255) << 24),
    );
    return (bytes, pixels) => {
      for (let x = 0; x < pixels.length; x++) {
        const entry = sampleAt(bytes, x);
        if (entry >= colors.length) throw new Error('a color is not in the palette');
        pixels[x] = colors[entry];
      }
    };
  }
  const hasAlpha = colorType >= GRAY_ALPHA;
  const [toGreen, toBlue] = channels < 3 ? [0, 0] : [1, 2];
  const clear = [0, toGreen, toBlue].map((k) => (transparency && !hasAlpha ? transparency.readUInt16BE(2 * k) : -1));
  const byteOf = new Uint8Array(most + 1).map((_, sample) => Math.round((255 * sample) / most));
  return (bytes, pixels) => {
    for (let x = 0, i = 0; x < pixels.length; x++, i += channels) {
      const red = sampleAt(bytes, i);
      const green = sampleAt(bytes, i + toGreen);
      const blue = sampleAt(bytes, i + toBlue);
      const alpha = hasAlpha ? byteOf[sampleAt(bytes, i + channels - 1)] : 255;
      const isClear = red === clear[0] && green === clear[1] && blue === clear[2];
      pixels[x] = isClear ? 0 : byteOf[red] | (byteOf[green] << 8) | (byteOf[blue] << 16) | (alpha << 24);
    }
  };
}

/** Yields each array that the next of the unpacked bytes have to fill, and hands on the rows as they are complete. */
function* rowReader(png: PngFile, addRow: (pixels: Uint8Array) => void): Generator<Uint8Array> {
  const { width, height, isInterlaced } = png;
  const bitsPerPixel = png.depth * CHANNELS[png.colorType];
  const step = Math.ceil(bitsPerPixel / 8);
  const expand = expanderOf(png);
  // The last of Adam7's passes holds the odd rows, so the even ones have to wait for it.
  const evenRows = new Int32Array(isInterlaced ? width * Math.ceil(height / 2) : 0);
  const addEvenRow = (y: number): void => addRow(new Uint8Array(evenRows.buffer, 2 * y * width, 4 * width));

  for (const [left, top, across, down] of isInterlaced ? ADAM7 : [[0, 0, 1, 1]]) {
    const pixels = new Int32Array(Math.max(0, Math.ceil((width - left) / across)));
    let [row, above] = [0, 1].map(() => new Uint8Array(step + Math.ceil((pixels.length * bitsPerPixel) / 8)));
    for (let y = top; y < height && pixels.length > 0; y += down, [row, above] = [above, row]) {
      // The filter's number comes first, and borrows the place of the last zero.
      yield row.subarray(step - 1);
      const filter = row[step - 1];
      row[step - 1] = 0;
      unfilter(filter, row, above, step);
      expand(row.subarray(step), pixels);
      if (isInterlaced && y % 2 === 0) {
        for (let x = 0; x < pixels.length; x++) evenRows[(y / 2) * width + left + x * across] = pixels[x];
        continue;
      }
      if (isInterlaced) addEvenRow(y - 1);
      addRow(new Uint8Array(pixels.buffer));
    }
  }
  if (isInterlaced && height % 2 === 1) addEvenRow(height - 1);
}

/** Calls `addRow` with the RGBA bytes of each row from the top, which it reuses. Throws if the file is damaged. */
export async function decodePngRows(bytes: Uint8Array, addRow: (pixels: Uint8Array) => void): Promise<void> {
  const png = readChunks(Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length));
  const reader = rowReader(png, addRow);
  const inflate = createInflate({ chunkSize: PIECE_BYTES, finishFlush: constants.Z_SYNC_FLUSH });
  let unfilled: Uint8Array | undefined = reader.next().value;
  for await (let piece of Readable.from(inLargePieces(png.packed), { highWaterMark: 1 }).pipe(inflate)) {
    while (unfilled && piece.length >= unfilled.length) {
      unfilled.set(piece.subarray(0, unfilled.length));
      piece = piece.subarray(unfilled.length);
      unfilled = reader.next().value;
    }
    if (!unfilled) return;
    unfilled.set(piece);
    unfilled = unfilled.subarray(piece.length);
  }
  throw new Error('the pixels are cut off');
}
