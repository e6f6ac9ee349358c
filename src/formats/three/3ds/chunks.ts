import { Chunk } from 'three-internals/TDSLoader.js';
import { InputError } from '../../../base/errors.ts';

const HEADER_BYTES = 6;

// Left to itself, three.js would read a chunk of no length for ever.
const { readChunk } = Chunk.prototype;
export function guardChunks(): void {
  Chunk.prototype.readChunk = function () {
    const next = readChunk.call(this);
    if (next && next.size < HEADER_BYTES) throw new InputError('damaged 3DS file: a chunk is shorter than its header');
    return next;
  };
}

/** The chunks from where the reading of this one has got to. Each is an id, a length and the content. */
export function chunksIn(chunk: Chunk | undefined): Chunk[] {
  const chunks: Chunk[] = [];
  for (let next = chunk?.readChunk(); next; next = chunk?.readChunk()) chunks.push(next);
  return chunks;
}

export const withId = (chunks: readonly Chunk[], id: number): Chunk | undefined =>
  chunks.find((chunk) => chunk.id === id);

export const floatsIn = (chunk: Chunk | undefined, length: number): number[] =>
  chunk ? Array.from({ length }, () => chunk.readFloat()) : [];
