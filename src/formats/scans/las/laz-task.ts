// Unpacks LAZ with laz-perf. Its memory grows, so this runs in a worker: see "Hot loops" in docs/internals.md.
import type { EventEmitter } from 'node:events';
import { readFile } from 'node:fs/promises';
import { createRequire } from 'node:module';
import { InputError } from '../../../base/errors.ts';
import { dataViewOver } from '../../binary-numbers.ts';
import type { LasHeader } from './header.ts';
import { cloudOfRecords, type LasCloud } from './records.ts';

interface LazPerf {
  readonly HEAPU8: Uint8Array;
  _malloc(bytes: number): number;
  LASZip: new () => { open(address: number, length: number): void; getPoint(address: number): void };
}

export interface LazFile {
  readonly bytes: Uint8Array;
  readonly header: LasHeader;
}

const ERROR_EVENTS = ['uncaughtException', 'unhandledRejection'];

async function loadLazPerf(): Promise<LazPerf> {
  const require = createRequire(import.meta.url);
  const wasmBinary = await readFile(require.resolve('laz-perf/lib/node/laz-perf.wasm'));
  const emitter: EventEmitter = process;
  const before = new Set(ERROR_EVENTS.flatMap((event) => emitter.listeners(event)));
  const loading = require('laz-perf/lib/node/laz-perf.js')({ wasmBinary, print() {}, printErr() {} });
  // It adds handlers that would end a program which has its own.
  for (const event of ERROR_EVENTS) {
    for (const listener of emitter.listeners(event))
      if (!before.has(listener)) emitter.off(event, listener as () => void);
  }
  return loading;
}

/** Yields the share done, and at last the cloud. */
export async function* unpackLaz({ bytes, header }: LazFile): AsyncGenerator<number | LasCloud> {
  const { recordBytes, start, minorVersion } = header;
  const laz = await loadLazPerf();
  const [file, record] = [laz._malloc(bytes.length), laz._malloc(recordBytes)];
  laz.HEAPU8.set(bytes, file);
  // laz-perf knows only LAS 1.2 and later, whose header starts as the earlier ones do.
  laz.HEAPU8[file + 25] = Math.max(minorVersion, 2);
  // A writer that cannot seek puts the place of the table of chunks at the end, where laz-perf does not look.
  if (dataViewOver(bytes).getBigInt64(start, true) === -1n) laz.HEAPU8.set(bytes.subarray(-8), file + start);

  const reader = new laz.LASZip();
  function recordsAt(first: number, count: number): Uint8Array {
    const records = new Uint8Array(count * recordBytes);
    try {
      if (first === 0) reader.open(file, bytes.length);
      for (let at = 0; at < records.length; ) {
        reader.getPoint(record);
        const heap = laz.HEAPU8;
        for (let k = 0; k < recordBytes; k++) records[at++] = heap[record + k];
      }
    } catch {
      // All that laz-perf throws is an address.
      throw new InputError('the compressed points are damaged, or are packed in a way that is not supported');
    }
    return records;
  }
  yield yield* cloudOfRecords(header, recordsAt);
}
