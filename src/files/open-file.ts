import { closeSync, read, readSync } from 'node:fs';
import { InputError } from '../base/errors.ts';
import type { LazyContent } from '../formats/content.ts';

export type ProgressCallback = (fraction: number) => Promise<void>;

const BYTES_BETWEEN_PAUSES = 1 << 24;
/** Reading fewer bytes takes less time than waking another thread. */
const LEAST_SHARED_BYTES = 1 << 20;

/** A regular file. Its pieces all pass through one buffer. */
export class OpenFile implements LazyContent {
  readonly length: number;
  private readonly descriptor: number;
  private readonly progress?: ProgressCallback;
  private buffer = new Uint8Array(0);
  private all?: Promise<Uint8Array>;

  /** `progress` hears how `whole` and `copyTo` get on. */
  constructor(descriptor: number, length: number, progress?: ProgressCallback) {
    this.descriptor = descriptor;
    this.length = length;
    this.progress = progress;
  }

  subarray(start: number, end: number): Uint8Array {
    const count = Math.max(0, Math.min(end, this.length) - start);
    if (count > this.buffer.length) this.buffer = new Uint8Array(Math.min(count * 2, this.length));
    const bytes = this.buffer.subarray(0, count);
    this.fill(bytes, start);
    return bytes;
  }

  whole(): Promise<Uint8Array> {
    this.all ??= this.copyTo(new Uint8Array(Buffer.allocUnsafeSlow(this.length).buffer));
    return this.all;
  }

  close(): void {
    closeSync(this.descriptor);
  }

  async copyTo(bytes: Uint8Array): Promise<Uint8Array> {
    for (let start = 0; start < bytes.length; start += BYTES_BETWEEN_PAUSES) {
      const part = bytes.subarray(start, start + BYTES_BETWEEN_PAUSES);
      if (part.length < LEAST_SHARED_BYTES) this.fill(part, start);
      else await this.fillOnTwoThreads(part, start);
      await this.progress?.(start / bytes.length);
    }
    return bytes;
  }

  /** The time goes to mapping fresh memory, which Node's own thread pool can share. */
  private async fillOnTwoThreads(bytes: Uint8Array, start: number): Promise<void> {
    const half = bytes.length >> 1;
    const helping = new Promise<number>((resolve) =>
      read(this.descriptor, bytes, half, bytes.length - half, start + half, (error, count) =>
        resolve(error ? 0 : count),
      ),
    );
    this.fill(bytes.subarray(0, half), start);
    const filled = half + (await helping);
    this.fill(bytes.subarray(filled), start + filled);
  }

  private fill(bytes: Uint8Array, start: number): void {
    for (let filled = 0; filled < bytes.length; ) {
      const count = readSync(this.descriptor, bytes, filled, bytes.length - filled, start + filled);
      if (count === 0) throw new InputError('the file became shorter while it was being read');
      filled += count;
    }
  }
}
