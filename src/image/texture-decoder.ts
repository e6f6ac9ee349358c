import { once } from 'node:events';
import { setImmediate } from 'node:timers/promises';
import { Worker } from 'node:worker_threads';
import { readImageHeader } from './image-header.ts';
import type { Mipmaps, TextureJob } from './texture-job.ts';

/** Up to here, decoding takes about as long as a frame or two, and less than starting a thread. */
const MAX_IN_PROCESS_PIXELS = 512 * 512;

async function decodeHere(job: TextureJob): Promise<Mipmaps> {
  const { runTextureJob } = await import('./texture-job.ts');
  await setImmediate();
  return runTextureJob(job);
}

/** Decodes one picture at a time, large ones in a thread so that a viewer keeps moving. */
export class TextureDecoder {
  private worker?: Worker;

  /** Throws an `ImageError` for what the header gives away. */
  async decode(job: TextureJob): Promise<Mipmaps> {
    const { width, height } = readImageHeader(job.bytes);
    if (width * height <= MAX_IN_PROCESS_PIXELS) return decodeHere(job);

    this.worker ??= new Worker(new URL('./texture-worker.js', import.meta.url), { execArgv: [] });
    // A view would take along the whole file that it is part of.
    const bytes = new Uint8Array(job.bytes);
    this.worker.postMessage({ ...job, bytes });
    try {
      const [mipmaps] = await once(this.worker, 'message');
      return mipmaps;
    } catch (error) {
      this.close();
      // The thread's script exists only in our own bundle, not in the sources or in another program's bundle.
      return (error as { code?: string }).code?.endsWith('MODULE_NOT_FOUND') ? decodeHere(job) : undefined;
    }
  }

  close(): void {
    void this.worker?.terminate();
    this.worker = undefined;
  }
}
