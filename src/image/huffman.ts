// What deflate data needs to have codes of its own (RFC 1951, 3.2.2 and 3.2.7).

const LONGEST_CODE = 15;

/** Writes bits, the lowest first. */
export class BitWriter {
  /** The bytes that are full. */
  length = 0;
  private readonly view: DataView;
  private held = 0;
  private heldCount = 0;

  /** `bytes` needs four to spare. */
  constructor(bytes: Uint8Array) {
    this.view = new DataView(bytes.buffer, bytes.byteOffset);
  }

  /** At most 24 bits. */
  write(bits: number, count: number): void {
    const held = this.held | (bits << this.heldCount);
    const total = this.heldCount + count;
    this.view.setInt32(this.length, held, true);
    this.length += total >> 3;
    this.held = held >> (total & 24);
    this.heldCount = total & 7;
  }
}

/** The length of each symbol's code, or 0 for one that never comes. Of at most 512 symbols, at least two must come. */
export function codeLengths(counts: Int32Array): Uint8Array {
  // Each leaf is a count with its symbol in the low bits, which sorts without a comparer.
  const leaves = new Float64Array(counts.length);
  let leafCount = 0;
  for (let symbol = 0; symbol < counts.length; symbol++)
    if (counts[symbol] > 0) leaves[leafCount++] = counts[symbol] * 512 + symbol;
  leaves.subarray(0, leafCount).sort();

  const root = 2 * leafCount - 2;
  const [weights, parents, depths] = [0, 1, 2].map(() => new Int32Array(root + 1));
  // Taking the rarest symbols to be less rare makes the tree shallower. The rarest lies deepest.
  for (let least = 1; least === 1 || depths[0] > LONGEST_CODE; least *= 4) {
    for (let i = 0; i < leafCount; i++) weights[i] = Math.max(leaves[i] / 512, least);
    // Leaves and joined nodes both come in order of weight, so the lightest is at the front of one of the two.
    for (let node = leafCount, leaf = 0, joined = leafCount; node <= root; node++) {
      weights[node] = 0;
      for (let side = 0; side < 2; side++) {
        const child = leaf < leafCount && (joined === node || weights[leaf] <= weights[joined]) ? leaf++ : joined++;
        weights[node] += weights[child];
        parents[child] = node;
      }
    }
    for (let node = root - 1; node >= 0; node--) depths[node] = depths[parents[node]] + 1;
  }
  const lengths = new Uint8Array(counts.length);
  for (let i = 0; i < leafCount; i++) lengths[leaves[i] & 511] = depths[i];
  return lengths;
}

function reversed(bits: number, count: number): number {
  let result = 0;
  for (let i = 0; i < count; i++) result |= ((bits >> i) & 1) << (count - 1 - i);
  return result;
}

/** The codes that the lengths stand for, each turned around for `BitWriter`. */
export function canonicalCodes(lengths: Uint8Array): Int32Array {
  const codes = new Int32Array(lengths.length);
  for (let length = 1, code = 0; length <= LONGEST_CODE; length++, code *= 2) {
    for (let symbol = 0; symbol < lengths.length; symbol++) {
      if (lengths[symbol] === length) codes[symbol] = reversed(code++, length);
    }
  }
  return codes;
}

/** Starts the last block of a stream, in which every match is one byte back. That distance's code is a single 0 bit. */
export function writeBlockHeader(out: BitWriter, lengths: Uint8Array): void {
  out.write(0b101, 3);
  out.write(lengths.length - 257, 5);
  out.write(0, 5);
  // The lengths have a code too. In the plainest, the three ways to repeat are unused, and all else takes four bits.
  out.write(19 - 4, 4);
  for (let i = 0; i < 19; i++) out.write(i < 3 ? 0 : 4, 3);
  for (let i = 0; i <= lengths.length; i++) out.write(reversed(i < lengths.length ? lengths[i] : 1, 4), 4);
}
