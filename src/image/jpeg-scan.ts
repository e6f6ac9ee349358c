// The coefficients of a sequential JPEG in gray or YCbCr, as most are. The sections are those of ITU-T T.81.

const [BASELINE, EXTENDED, HUFFMAN_TABLES, SCAN, QUANTIZERS, RESTART_INTERVAL, ADOBE] = [
  0xc0, 0xc1, 0xc4, 0xda, 0xdb, 0xdd, 0xee,
];

/** The place in a block, row by row, of each coefficient as they are stored: along the diagonals, back and forth. */
const ZIGZAG = Uint8Array.from({ length: 64 }, (_, place) => place).sort((a, b) => {
  const [ofA, ofB] = [a, b].map((place) => (place >> 3) + (place & 7));
  return ofA - ofB || (ofA % 2 === 1 ? a - b : b - a);
});

export interface JpegComponent {
  /** How many of its blocks lie side by side in a unit, and how many one above the other. */
  readonly across: number;
  readonly down: number;
  readonly quantizers: Uint8Array;
  readonly dcCodes: Uint16Array;
  readonly acCodes: Uint16Array;
  lastDc: number;
}

/** The last block that was read: the places and values of its DC coefficient and of the others that are not 0. */
export const jpegBlock = { count: 0, places: new Uint8Array(64), values: new Float64Array(64) };

/** For any 16 bits, the length of the code that they start with times 256, plus its symbol (annex C). */
function codeTable(counts: Uint8Array, symbols: Uint8Array): Uint16Array {
  const table = new Uint16Array(1 << 16);
  for (let length = 1, next = 0, start = 0; length <= 16; length++) {
    for (let i = 0; i < counts[length - 1]; i++, start += 1 << (16 - length))
      table.fill((length << 8) | symbols[next++], start, start + (1 << (16 - length)));
  }
  return table;
}

/** The coded bytes without the zero after each 0xff, and without the markers of restarts (section B.1.1.5). */
function unstuffed(coded: Buffer): Uint8Array {
  const bytes = new Uint8Array(coded.length);
  for (let from = 0, length = 0; ; ) {
    const at = coded.indexOf(0xff, from);
    if (at < 0) throw new Error('the scan has no end');
    length += coded.copy(bytes, length, from, coded[at + 1] === 0 ? at + 1 : at);
    // A read may look four bytes ahead.
    if (coded[at + 1] !== 0 && coded[at + 1] >> 3 !== 0xd0 >> 3) return bytes.subarray(0, length + 4);
    from = at + 2;
  }
}

/** Reads the blocks of a picture in order. It throws at anything that is damaged, or of another kind. */
export class JpegScan {
  readonly components: JpegComponent[];
  private readonly bits: DataView;
  private readonly restartInterval: number;
  private position = 0;
  private unitCount = 0;

  constructor(file: Buffer) {
    const segments = new Map<number, Buffer>();
    const [quantizers, codes] = [new Map<number, Uint8Array>(), new Map<number, Uint16Array>()];
    let at = 2;
    for (; !segments.has(SCAN); at += 2 + file.readUInt16BE(at + 2)) {
      const [marker, segment] = [file[at + 1], file.subarray(at + 4, at + 2 + file.readUInt16BE(at + 2))];
      if (file[at] !== 0xff) throw new Error('no marker');
      segments.set(marker, segment);
      // Quantizers of 16 bits have their id in the high half too, so they are not found later.
      for (let i = 0; marker === QUANTIZERS && i < segment.length; i += segment[i] < 16 ? 65 : 129)
        quantizers.set(segment[i], segment.subarray(i + 1, i + 65));
      for (let i = 0; marker === HUFFMAN_TABLES && i < segment.length; ) {
        const counts = segment.subarray(i + 1, i + 17);
        codes.set(segment[i], codeTable(counts, segment.subarray(i + 17)));
        i += 17 + counts.reduce((sum, count) => sum + count);
      }
    }
    const [frame, scan] = [segments.get(BASELINE) ?? segments.get(EXTENDED), segments.get(SCAN) as Buffer];
    const isRgb = segments.get(ADOBE)?.[11] === 0 || frame?.[6] === 'R'.charCodeAt(0);
    if (frame?.[0] !== 8 || frame[5] !== scan[0] || (scan[0] !== 1 && (scan[0] !== 3 || isRgb)))
      throw new Error('another kind of JPEG');
    this.components = Array.from({ length: scan[0] }, (_, i) => {
      const [[id, sampling, quantizer], tables] = [frame.subarray(6 + 3 * i), scan[2 + 2 * i]];
      const [ofDc, ofAc, steps] = [codes.get(tables >> 4), codes.get(16 | (tables & 15)), quantizers.get(quantizer)];
      if (!ofDc || !ofAc || !steps || id !== scan[1 + 2 * i]) throw new Error('a table is missing');
      const [across, down] = scan[0] === 1 ? [1, 1] : [sampling >> 4, sampling & 15];
      return { across, down, quantizers: Uint8Array.from(steps), dcCodes: ofDc, acCodes: ofAc, lastDc: 0 };
    });
    this.restartInterval = segments.get(RESTART_INTERVAL)?.readUInt16BE(0) ?? 0;
    const { buffer, length } = unstuffed(Buffer.concat([file.subarray(at), Buffer.alloc(4)]));
    this.bits = new DataView(buffer, 0, length);
  }

  /** Call before each unit, which has the blocks of all components that cover one patch of the picture. */
  beginUnit(): void {
    if (this.restartInterval === 0 || this.unitCount++ % this.restartInterval !== 0) return;
    this.position = (this.position + 7) & ~7;
    for (const component of this.components) component.lastDc = 0;
  }

  /** Into `jpegBlock` (section F.2.2). */
  readBlock(component: JpegComponent): void {
    const { bits } = this;
    const { quantizers, acCodes } = component;
    let position = this.position | 0;
    let count = 0;
    for (let k = 0, codes = component.dcCodes; k < 64; k++, codes = acCodes) {
      const code = codes[(bits.getInt32(position >> 3) << (position & 7)) >>> 16];
      position = (position + (code >> 8)) | 0;
      if (k > 0 && (code & 255) === 0 && code !== 0) break;
      // The symbol gives the zeros that come first, and the bits of the value. If the first of those is 0, it is negative.
      const size = code & 15;
      k += (code >> 4) & 15;
      if (code === 0 || k > 63) throw new Error('damaged');
      const ahead = bits.getInt32(position >> 3) << (position & 7);
      let value = size === 0 ? 0 : ((ahead >>> (32 - size)) + ((~ahead >> 31) & (1 - (1 << size)))) | 0;
      position = (position + size) | 0;
      if (k === 0) value = component.lastDc += value;
      jpegBlock.places[count] = ZIGZAG[k];
      jpegBlock.values[count++] = value * quantizers[k];
    }
    jpegBlock.count = count;
    this.position = position;
  }
}
