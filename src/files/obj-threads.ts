import { availableParallelism } from 'node:os';
import { isMainThread, MessageChannel, type MessagePort, receiveMessageOnPort, Worker } from 'node:worker_threads';
import type { PlainRecords } from '../formats/obj/records.ts';
import type { ParsedAhead } from '../formats/reader.ts';
import type { OpenFile } from './open-file.ts';

export interface ObjJob {
  readonly descriptor: number;
  readonly cuts: readonly number[];
  /** How many pieces no worker has claimed, in shared memory. */
  readonly unclaimed: Int32Array;
  /** Takes a `[piece, records]` for each piece that is done. */
  readonly port: MessagePort;
}

/** Beyond this, the main thread's copying of their results is what takes the time. */
const MOST_WORKERS = 7;

/**
 * Has up to `wanted` workers parse pieces from the end of the file backward, until the main thread meets them. It never
 * waits for one, so a worker that is slow or fails costs nothing. Workers start no workers: the cores are taken.
 */
export function parseInWorkers(file: OpenFile, cuts: readonly number[], wanted: number): ParsedAhead {
  const length = isMainThread ? Math.min(wanted, MOST_WORKERS, availableParallelism() - 1) : 0;
  const unclaimed = new Int32Array(new SharedArrayBuffer(4)).fill(cuts.length - 1);
  const workers = Array.from({ length }, () => {
    const { port1, port2: port } = new MessageChannel();
    const workerData: ObjJob = { descriptor: file.descriptor, cuts, unclaimed, port };
    const options = { workerData, transferList: [port], execArgv: [] };
    const worker = new Worker(new URL('./obj-worker.js', import.meta.url), options).on('error', () => {});
    return { worker, results: port1 };
  });

  const done = new Map<number, PlainRecords>();
  return {
    take(piece) {
      if (piece < Atomics.load(unclaimed, 0)) return undefined;
      Atomics.store(unclaimed, 0, 0);
      for (const { results } of workers) {
        for (let next = receiveMessageOnPort(results); next; next = receiveMessageOnPort(results)) {
          done.set(next.message[0], next.message[1]);
        }
      }
      const records = done.get(piece);
      done.delete(piece);
      return records;
    },
    stop() {
      for (const { worker, results } of workers) {
        results.close();
        void worker.terminate();
      }
    },
  };
}
