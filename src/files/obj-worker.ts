// Parses pieces of a large OBJ file, for `obj-threads.ts`.
import { workerData } from 'node:worker_threads';
import { parseAlone } from '../formats/obj/parser.ts';
import type { ObjJob } from './obj-threads.ts';
import { OpenFile } from './open-file.ts';

const { descriptor, cuts, unclaimed, port }: ObjJob = workerData;
const file = new OpenFile(descriptor, cuts[cuts.length - 1]);
const claim = (): number => Atomics.sub(unclaimed, 0, 1) - 1;

for (let piece = claim(); piece >= 0; piece = claim()) {
  const records = parseAlone(file, cuts, piece);
  // Then most other pieces would be wasted work too.
  if (!records && piece < cuts.length - 2) break;
  if (records)
    port.postMessage(
      [piece, records],
      records.lists.map(({ buffer }) => buffer as ArrayBuffer),
    );
}
