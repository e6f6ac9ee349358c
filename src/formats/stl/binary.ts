import { type Attribute, type Mesh, NO_VALUE } from '../../geometry/mesh.ts';
import { WELD_BATCH, Welder } from '../../geometry/welder.ts';
import { linearizeColors } from '../colors.ts';
import { checkPrimitiveCount } from '../limits.ts';
import { counted, InputError, type ReadContext } from '../reader.ts';
import { meshOfDraft } from '../single-mesh.ts';
import { latin1 } from '../text/encoding.ts';
import { FACET_BYTES, HEADER_BYTES, promisedFacets } from './layout.ts';

const NORMAL_BYTES = 12;
const WORD_OFFSET = 48;
const FLAG = 0x8000;

export async function readBinaryStl(bytes: Uint8Array, context: ReadContext, notes: string[]): Promise<Mesh> {
  const count = countFacets(bytes, notes);
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  const words = new Uint16Array(count);
  const welder = new Welder(count * 3);
  const batch = new Float32Array(WELD_BATCH * 3);
  for (let first = 0; first < count; first += WELD_BATCH / 3) {
    const end = Math.min(count, first + WELD_BATCH / 3);
    readFacets(view, first, end, batch, words);
    welder.add(batch.subarray(0, (end - first) * 9));
    await context.progress(end / count);
  }
  return meshOfDraft({ ...welder.finish(), bodyColors: facetColors(bytes, words) }, notes);
}

function countFacets(bytes: Uint8Array, notes: string[]): number {
  if (bytes.length < HEADER_BYTES) throw new InputError('too short for a binary STL');
  const room = (bytes.length - HEADER_BYTES) / FACET_BYTES;
  // A program that writes to a pipe cannot go back to fill in the count.
  const count = promisedFacets(bytes) || (Number.isInteger(room) ? room : 0);
  if (count > room) {
    const present = counted(Math.floor(room), 'triangle');
    throw new InputError(
      `cut off, or not an STL: the header promises ${counted(count, 'triangle')}, but the file has room for ${present}`,
    );
  }
  checkPrimitiveCount(count);
  const extraBytes = bytes.length - HEADER_BYTES - count * FACET_BYTES;
  if (extraBytes >= FACET_BYTES) notes.push(`ignored ${counted(extraBytes, 'byte')} after the last triangle`);
  return count;
}

function readFacets(view: DataView, first: number, end: number, corners: Float32Array, words: Uint16Array): void {
  for (let facet = first, out = 0; facet < end; facet++) {
    const start = HEADER_BYTES + facet * FACET_BYTES;
    for (let at = start + NORMAL_BYTES; at < start + WORD_OFFSET; at += 4) {
      const value = view.getFloat32(at, true);
      // Infinity is as bad a coordinate as NaN, but it equals itself, as welding needs.
      corners[out++] = Number.isNaN(value) ? Infinity : value;
    }
    words[facet] = view.getUint16(start + WORD_OFFSET, true);
  }
}

/**
 * A word may hold five bits a channel. Materialise Magics puts `COLOR=` and the model's color in the header, has red in
 * the low bits, and sets the top bit for "no color of its own". VisCAM has blue there, and sets the bit for "a color".
 * Other programs leave anything in the word.
 */
function facetColors(bytes: Uint8Array, words: Uint16Array): Attribute | undefined {
  const colorOfWord = usedWords(words);
  const used = [...colorOfWord.keys()];
  const headerColorAt = latin1(bytes.subarray(0, 77)).indexOf('COLOR=');
  const isMagics = headerColorAt >= 0;
  const isPadding = used.length === 1 && used[0] >> 8 === (used[0] & 255);
  const allFlagged = used.every((word) => word >= FLAG);
  if (!isMagics && (isPadding || used.some((word) => word > 0 && word < FLAG))) return undefined;

  const channels: number[] = [];
  for (const word of used) {
    // MeshLab writes the header of Magics, but flags each color.
    const hasOwn = isMagics ? !isPadding && (word < FLAG || (allFlagged && used.length > 1)) : word >= FLAG;
    const [low, middle, high] = [0, 5, 10].map((shift) => (((word >> shift) & 31) * 255) / 31);
    colorOfWord.set(word, hasOwn || isMagics ? channels.length / 3 : NO_VALUE);
    if (hasOwn) channels.push(isMagics ? low : high, middle, isMagics ? high : low);
    else if (isMagics) channels.push(...bytes.subarray(headerColorAt + 6, headerColorAt + 9));
  }
  const indices = new Uint32Array(words.length * 3);
  for (let i = 0; i < words.length; i++) {
    indices[i * 3] = indices[i * 3 + 1] = indices[i * 3 + 2] = colorOfWord.get(words[i]) ?? NO_VALUE;
  }
  return { values: linearizeColors(Float32Array.from(channels), 255), indices };
}

function usedWords(words: Uint16Array): Map<number, number> {
  const used = new Map<number, number>();
  for (let i = 0; i < words.length; i++) if (i === 0 || words[i] !== words[i - 1]) used.set(words[i], 0);
  return used;
}
