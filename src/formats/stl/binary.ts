import { InputError } from '../../base/errors.ts';
import { counted } from '../../base/words.ts';
import { type Mesh, NO_VALUE } from '../../geometry/mesh.ts';
import { Welder } from '../../geometry/weld-soup.ts';
import type { FileColors } from '../colors.ts';
import type { Content } from '../content.ts';
import { checkPrimitiveCount } from '../limits.ts';
import { type ReadContext, runWithPauses } from '../reader.ts';
import { meshOfDraft } from '../single-mesh.ts';
import { latin1 } from '../text/encoding.ts';
import { FACET_BYTES, HEADER_BYTES, promisedFacets } from './layout.ts';

const NORMAL_BYTES = 12;
const WORD_OFFSET = 48;
const WORD_COUNT = 0x10000;
const FLAG = 0x8000;
/** Few enough to stay in the processor's cache between being read and being welded. */
const FACETS_AT_ONCE = 4096;

export async function readBinaryStl(content: Content, context: ReadContext, notes: string[]): Promise<Mesh> {
  const count = countFacets(content, notes);
  const headerColor = headerColorOf(content.subarray(0, HEADER_BYTES));
  const welder = new Welder(count);
  // Without a color in the header, words of 0 mean nothing.
  let words = headerColor && new Uint16Array(count);
  for (let first = 0; first < count; first += FACETS_AT_ONCE) {
    const triangleCount = Math.min(FACETS_AT_ONCE, count - first);
    const start = HEADER_BYTES + first * FACET_BYTES;
    const bytes = content.subarray(start, start + triangleCount * FACET_BYTES);
    const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
    if (welder.add({ view, triangleCount, firstByte: NORMAL_BYTES, bytesPerTriangle: FACET_BYTES }) !== 0) {
      words ??= new Uint16Array(count);
      copyWords(view, words.subarray(first, first + triangleCount));
    }
    await context.progress(first / count);
  }
  const { corners, hasGoodPositions } = welder;
  const bodyColors = words && facetColors(words, headerColor);
  const draft = { positions: welder.positions(), corners, hasGoodPositions, usesAllPositions: true, bodyColors };
  return runWithPauses(meshOfDraft(draft, notes), context);
}

function countFacets(content: Content, notes: string[]): number {
  if (content.length < HEADER_BYTES) throw new InputError('too short for a binary STL');
  const room = (content.length - HEADER_BYTES) / FACET_BYTES;
  // A program that writes to a pipe cannot go back to fill in the count.
  const count = promisedFacets(content) || (Number.isInteger(room) ? room : 0);
  if (count > room) {
    const present = counted(Math.floor(room), 'triangle');
    throw new InputError(
      `cut off, or not an STL: the header promises ${counted(count, 'triangle')}, but the file has room for ${present}`,
    );
  }
  checkPrimitiveCount(count);
  const extraBytes = content.length - HEADER_BYTES - count * FACET_BYTES;
  if (extraBytes >= FACET_BYTES) notes.push(`ignored ${counted(extraBytes, 'byte')} after the last triangle`);
  return count;
}

function copyWords(facets: DataView, words: Uint16Array): void {
  for (let i = 0; i < words.length; i++) words[i] = facets.getUint16(i * FACET_BYTES + WORD_OFFSET, true);
}

function headerColorOf(header: Uint8Array): number[] | undefined {
  const at = latin1(header.subarray(0, 77)).indexOf('COLOR=');
  return at < 0 ? undefined : [...header.subarray(at + 6, at + 9)];
}

/**
 * A word may hold five bits a channel. Materialise Magics puts `COLOR=` and the model's color in the header, has red in
 * the low bits, and sets the top bit for "no color of its own". VisCAM has blue there, and sets the bit for "a color".
 * Other programs leave anything in the word.
 */
function facetColors(words: Uint16Array, headerColor: number[] | undefined): FileColors | undefined {
  const used = usedWords(words);
  const isMagics = headerColor !== undefined;
  const isPadding = used.length === 1 && used[0] >> 8 === (used[0] & 255);
  const allFlagged = used.every((word) => word >= FLAG);
  if (!isMagics && (isPadding || used.some((word) => word > 0 && word < FLAG))) return undefined;

  const channels: number[] = [];
  const colorOfWord = new Uint32Array(WORD_COUNT);
  for (const word of used) {
    // MeshLab writes the header of Magics, but flags each color.
    const hasOwn = isMagics ? !isPadding && (word < FLAG || (allFlagged && used.length > 1)) : word >= FLAG;
    const [low, middle, high] = [0, 5, 10].map((shift) => (((word >> shift) & 31) * 255) / 31);
    colorOfWord[word] = hasOwn || isMagics ? channels.length / 3 : NO_VALUE;
    if (hasOwn) channels.push(isMagics ? low : high, middle, isMagics ? high : low);
    else if (isMagics) channels.push(...headerColor);
  }
  const indices = new Uint32Array(words.length * 3);
  for (let i = 0; i < words.length; i++) {
    indices[i * 3] = indices[i * 3 + 1] = indices[i * 3 + 2] = colorOfWord[words[i]];
  }
  return { values: Float32Array.from(channels), range: 255, indices };
}

function usedWords(words: Uint16Array): number[] {
  const isUsed = new Uint8Array(WORD_COUNT);
  const used: number[] = [];
  for (let i = 0; i < words.length; i++) {
    if (!isUsed[words[i]]) used.push(words[i]);
    isUsed[words[i]] = 1;
  }
  return used;
}
