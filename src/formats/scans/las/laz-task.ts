// Unpacks LAZ with laz-perf. Its memory grows, so this runs in a worker: see "Hot loops" in docs/internals.md.
import type { EventEmitter } from 'node:events';
import { readFile } from 'node:fs/promises';
import { createRequire } from 'node:module';
import { InputError } from '../../../base/errors.ts';
import { dataViewOver } from '../../binary-numbers.ts';
import type { LasHeader } from './header.ts';
import { BLOCK_BYTES, cloudOfRecords, type LasCloud } from './records.ts';
import { chunksWithoutWaveforms, WAVEFORM_BYTES } from './waveforms.ts';

interface LazPerf {
  readonly HEAPU8: Uint8Array;
  _malloc(bytes: number): number;
  _free(address: number): void;
  ChunkDecoder: new () => {
    open(pointFormat: number, recordBytes: number, address: number): void;
    getPoint(address: number): void;
    delete(): void;
  };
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

/** Unpacks the next record to an address. */
type NextRecord = (address: number) => void;

function openFile(laz: LazPerf, { bytes, header: { start, minorVersion } }: LazFile): NextRecord {
  const file = laz._malloc(bytes.length);
  laz.HEAPU8.set(bytes, file);
  // laz-perf knows only LAS 1.2 and later, whose header starts as the earlier ones do.
  laz.HEAPU8[file + 25] = Math.max(minorVersion, 2);
  // A writer that cannot seek puts the place of the table of chunks at the end, where laz-perf does not look.
  if (dataViewOver(bytes).getBigInt64(start, true) === -1n) laz.HEAPU8.set(bytes.subarray(-8), file + start);
  const reader = new laz.LASZip();
  reader.open(file, bytes.length);
  return (address) => reader.getPoint(address);
}

/** `unpacked` is the header of the records that this gives. */
function openWithoutWaveforms(laz: LazPerf, { bytes, header }: LazFile, unpacked: LasHeader): NextRecord {
  const chunks = chunksWithoutWaveforms(bytes, header);
  let [decoder, memory, left] = [new laz.ChunkDecoder(), 0, 0];
  return (address) => {
    while (left === 0) {
      const { chunk, count } = chunks.next().value;
      decoder.delete();
      laz._free(memory);
      [decoder, memory, left] = [new laz.ChunkDecoder(), laz._malloc(chunk.length), count];
      laz.HEAPU8.set(chunk, memory);
      decoder.open(unpacked.pointFormat, unpacked.recordBytes, memory);
    }
    decoder.getPoint(address);
    left--;
  };
}

/** Yields the share done, and at last the cloud. */
export async function* unpackLaz(file: LazFile): AsyncGenerator<number | LasCloud> {
  const laz = await loadLazPerf();
  const { pointFormat, recordBytes } = file.header;
  const header =
    pointFormat < 9
      ? file.header
      : { ...file.header, pointFormat: pointFormat === 9 ? 6 : 8, recordBytes: recordBytes - WAVEFORM_BYTES };
  const block = laz._malloc(BLOCK_BYTES + recordBytes);
  let next: NextRecord | undefined;
  function recordsAt(_first: number, count: number): Uint8Array {
    const end = block + count * header.recordBytes;
    try {
      next ??= header === file.header ? openFile(laz, file) : openWithoutWaveforms(laz, file, header);
      for (let address = block; address < end; address += header.recordBytes) next(address);
    } catch {
      // All that laz-perf throws is an address.
      throw new InputError('the compressed points are damaged, or are packed in a way that is not supported');
    }
    return laz.HEAPU8.subarray(block, end);
  }
  yield yield* cloudOfRecords(header, recordsAt);
}
