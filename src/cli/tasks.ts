// All that a worker thread can do. Each entry loads its code only when it is asked for.
import type { TaskRequest } from '../base/threads/pool.ts';
import { JobQueue } from '../base/threads/queue.ts';

/** What a `Thread` can run. */
export const TASKS = {
  texture: async () => (await import('../image/texture-job.ts')).runTextureJob,
  simplify: async () => (await import('../detail/simplify-task.ts')).simplifyInWorker,
  three: async () => (await import('../formats/three/task.ts')).runLoader,
  cad: async () => (await import('../formats/cad/cad-task.ts')).meshCad,
  laz: async () => (await import('../formats/scans/las/laz-task.ts')).unpackLaz,
  jobs: async () => doJobs,
};

/** What a `Pool` can share out. Each is the function that makes the same jobs for the main thread. */
const JOB_MAKERS = {
  turn: async () => (await import('../export/turntable.ts')).turnEncoder,
  lesson: async () => (await import('../lessons/export.ts')).lessonEncoder,
  tiles: async () => (await import('../export/sheet/sheet.ts')).tileJobs,
  stills: async () => (await import('../export/folder.ts')).stillJobs,
  bands: async () => (await import('../export/bands.ts')).bandJobs,
  facts: async () => (await import('./info.ts')).factJobs,
};

/** A worker's part in a `Pool`. It does not say why a job failed, because the main thread does that job again. */
async function* doJobs(input: {
  recipe: TaskRequest;
  counters: Int32Array;
}): AsyncGenerator<{ index: number; isDone: boolean; result?: unknown }> {
  const queue = new JobQueue(input.counters);
  const jobs = await (await JOB_MAKERS[input.recipe.task]())(input.recipe.setup as never);
  for (;;) {
    const index = queue.waitForJob();
    try {
      yield { index, isDone: true, result: await jobs.run(index) };
    } catch {
      yield { index, isDone: false };
    }
  }
}

// `base` may not import the tables, so they tell it their types. A wrong name or input is then a compile error.
type Loaded<Table extends Record<string, () => unknown>> = { [Name in keyof Table]: Awaited<ReturnType<Table[Name]>> };
declare module '../base/threads/thread.ts' {
  interface Tasks extends Loaded<typeof TASKS> {}
}
declare module '../base/threads/pool.ts' {
  interface JobMakers extends Loaded<typeof JOB_MAKERS> {}
}
