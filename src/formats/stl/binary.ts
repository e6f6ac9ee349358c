import { type Mesh, NO_VALUE } from '../../geometry/mesh.ts';
import { inRuns, type Steps } from '../../geometry/steps.ts';
import { weldCorners } from '../../geometry/weld-soup.ts';
import type { FileColors } from '../colors.ts';
import { checkPrimitiveCount } from '../limits.ts';
import { counted, InputError, paced, type ReadContext } from '../reader.ts';
import { meshOfDraft } from '../single-mesh.ts';
import { latin1 } from '../text/encoding.ts';
import { FACET_BYTES, HEADER_BYTES, promisedFacets } from './layout.ts';

const NORMAL_BYTES = 12;
const WORD_OFFSET = 48;
const WORD_COUNT = 0x10000;
const FLAG = 0x8000;

export async function readBinaryStl(bytes: Uint8Array, context: ReadContext, notes: string[]): Promise<Mesh> {
  const count = countFacets(bytes, notes);
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  const soup = { view, triangleCount: count, firstByte: HEADER_BYTES + NORMAL_BYTES, bytesPerTriangle: FACET_BYTES };
  const welded = await paced(weldCorners(soup), context, 0.3);
  const words = await paced(readWords(view, count), context, 0.9);
  const draft = { ...welded, usesAllPositions: true, bodyColors: words && facetColors(bytes, words) };
  return paced(meshOfDraft(draft, notes), context);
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

/** Each facet's word, or undefined if all are 0 and the header gives that no meaning. */
function* readWords(view: DataView, count: number): Steps<Uint16Array | undefined> {
  const words = new Uint16Array(count);
  let anyBits = 0;
  yield* inRuns(count, (from, to) => {
    for (let facet = from; facet < to; facet++) {
      const word = view.getUint16(HEADER_BYTES + facet * FACET_BYTES + WORD_OFFSET, true);
      if (word !== 0) words[facet] = word;
      anyBits |= word;
    }
  });
  return anyBits !== 0 || headerColorPlace(new Uint8Array(view.buffer, view.byteOffset)) >= 0 ? words : undefined;
}

const headerColorPlace = (bytes: Uint8Array): number => latin1(bytes.subarray(0, 77)).indexOf('COLOR=');

/**
 * A word may hold five bits a channel. Materialise Magics puts `COLOR=` and the model's color in the header, has red in
 * the low bits, and sets the top bit for "no color of its own". VisCAM has blue there, and sets the bit for "a color".
 * Other programs leave anything in the word.
 */
function facetColors(bytes: Uint8Array, words: Uint16Array): FileColors | undefined {
  const used = usedWords(words);
  const headerColorAt = headerColorPlace(bytes);
  const isMagics = headerColorAt >= 0;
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
    else if (isMagics) channels.push(...bytes.subarray(headerColorAt + 6, headerColorAt + 9));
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
