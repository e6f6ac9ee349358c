// PNG for moving pictures, in half the time that zlib's fastest level takes. zlib searches for a match at every
// byte. Here each pixel becomes its difference from the one above, and the only match is a run of no differences.
import { BitWriter, canonicalCodes, codeLengths, writeBlockHeader } from './huffman.ts';
import type { Image } from './image.ts';
import { chunk, pngHeader, uint32s } from './png.ts';

const FILTER_UP = 2;
const ZLIB_HEADER = 0x0178;
const ADLER_BASE = 65_521;
const END_OF_BLOCK = 256;
const SYMBOL_COUNT = 286;
const [SHORTEST_MATCH, LONGEST_MATCH] = [3, 258];

// A token is a byte, END_OF_BLOCK, or END_OF_BLOCK plus the length of a match.
const LAST_TOKEN = END_OF_BLOCK + LONGEST_MATCH;
const pastShortest = (token: number): number => token - END_OF_BLOCK - SHORTEST_MATCH;

/** Long matches share a symbol, and some bits after it tell them apart (RFC 1951, 3.2.5). */
const EXTRA_BITS = new Uint8Array(LAST_TOKEN + 1).map((_, token) =>
  pastShortest(token) < 8 || token === LAST_TOKEN ? 0 : 29 - Math.clz32(pastShortest(token)),
);
const SYMBOLS = Uint16Array.from(EXTRA_BITS, (extra, token) => {
  if (token === LAST_TOKEN) return SYMBOL_COUNT - 1;
  return pastShortest(token) < 0 ? token : END_OF_BLOCK + 1 + 4 * extra + (pastShortest(token) >> extra);
});

let scratch = { tokens: new Uint16Array(0), packed: new Uint8Array(0) };

/** Turns the filtered rows into tokens, and takes their Adler-32 checksum (RFC 1950). */
function tokenize({ width, height, data }: Image, tokens: Uint16Array): [length: number, checksum: number] {
  const view = new DataView(data.buffer, data.byteOffset);
  const stride = 4 * width;
  let length = 0;
  let sum = 1;
  let sumOfSums = 0;
  for (let y = 0, at = 0; y < height; y++) {
    tokens[length++] = FILTER_UP;
    sum += FILTER_UP;
    sumOfSums += sum;
    for (const end = at + stride; at < end; ) {
      const pixel = view.getInt32(at, true);
      const above = y > 0 ? view.getInt32(at - stride, true) : 0;
      const start = at;
      at += 4;
      if (pixel === above) {
        while (at < end && view.getInt32(at, true) === (y > 0 ? view.getInt32(at - stride, true) : 0)) at += 4;
        sumOfSums += (at - start) * sum;
        // A match repeats the byte before it, which must be a zero too.
        let zeros = at - start;
        if (tokens[length - 1] !== 0) {
          tokens[length++] = 0;
          zeros--;
        }
        while (zeros > 0) {
          const match = zeros <= LONGEST_MATCH ? zeros : Math.min(LONGEST_MATCH, zeros - SHORTEST_MATCH);
          tokens[length++] = END_OF_BLOCK + match;
          zeros -= match;
        }
        continue;
      }
      const red = (pixel - above) & 255;
      const green = ((pixel >> 8) - (above >> 8)) & 255;
      const blue = ((pixel >> 16) - (above >> 16)) & 255;
      const alpha = ((pixel >> 24) - (above >> 24)) & 255;
      tokens[length++] = red;
      tokens[length++] = green;
      tokens[length++] = blue;
      tokens[length++] = alpha;
      sumOfSums += 4 * (sum + red) + 3 * green + 2 * blue + alpha;
      sum += red + green + blue + alpha;
    }
    sum %= ADLER_BASE;
    sumOfSums %= ADLER_BASE;
  }
  tokens[length++] = END_OF_BLOCK;
  return [length, sumOfSums * 0x10000 + sum];
}

/** Returns how many bytes it wrote. */
function pack(tokens: Uint16Array, packed: Uint8Array): number {
  const counts = new Int32Array(SYMBOL_COUNT);
  for (let i = 0; i < tokens.length; i++) counts[SYMBOLS[tokens[i]]]++;
  const lengths = codeLengths(counts);
  const codes = canonicalCodes(lengths);
  // For each token: all its bits << 5 | how many they are.
  const table = new Int32Array(LAST_TOKEN + 1);
  for (let token = 0; token <= LAST_TOKEN; token++) {
    const [symbol, extra] = [SYMBOLS[token], EXTRA_BITS[token]];
    const bits = codes[symbol] | ((pastShortest(token) & ((1 << extra) - 1)) << lengths[symbol]);
    table[token] = (bits << 5) | (lengths[symbol] + extra + (token > END_OF_BLOCK ? 1 : 0));
  }
  const out = new BitWriter(packed);
  out.write(ZLIB_HEADER, 16);
  writeBlockHeader(out, lengths);
  for (let i = 0; i < tokens.length; i++) out.write(table[tokens[i]] >> 5, table[tokens[i]] & 31);
  out.write(0, 7);
  return out.length;
}

export function encodeQuickPng(image: Image): Buffer {
  const most = image.data.length + image.height + 1;
  if (scratch.tokens.length < most)
    scratch = { tokens: new Uint16Array(2 * most), packed: new Uint8Array(4 * most + 256) };
  const { tokens, packed } = scratch;
  const [length, checksum] = tokenize(image, tokens);
  const size = pack(tokens.subarray(0, length), packed);
  const pixels = chunk('IDAT', packed.subarray(0, size), uint32s(checksum));
  return Buffer.concat([pngHeader(image.width, image.height), pixels, chunk('IEND')]);
}
