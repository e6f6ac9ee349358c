import type { Jobs, TaskRequest } from '../base/threads/pool.ts';

/** What a worker can be asked for. Each is the function that makes the same jobs for the main thread. */
const TASKS = {
  turn: async () => (await import('../export/turntable.ts')).turnEncoder,
  lesson: async () => (await import('../lessons/export.ts')).lessonEncoder,
  tiles: async () => (await import('../export/sheet/sheet.ts')).tileJobs,
  stills: async () => (await import('../export/folder.ts')).stillJobs,
  bands: async () => (await import('../export/bands.ts')).bandJobs,
  facts: async () => (await import('./info.ts')).factJobs,
};

export const jobsOf = async ({ task, setup }: TaskRequest): Promise<Jobs<unknown>> =>
  (await TASKS[task as keyof typeof TASKS]())(setup as never);
