import { parentPort } from 'node:worker_threads';
import { runTextureJob, type TextureJob } from './texture-job.ts';

parentPort?.on('message', async (job: TextureJob) => {
  const mipmaps = await runTextureJob(job);
  // Small arrays may lie in Node's shared pool, which cannot be handed over.
  const large = (mipmaps ?? []).flat().filter(({ data }) => data.length > Buffer.poolSize);
  parentPort?.postMessage(mipmaps, [...new Set(large.map(({ data }) => data.buffer as ArrayBuffer))]);
});
