import type { Jobs } from './pool.ts';

/** What a worker can be asked for. Each is the function that makes the same jobs for the main thread. */
const TASKS = {
  turn: async () => (await import('../animate.ts')).turnEncoder,
  lesson: async () => (await import('../lesson.ts')).lessonEncoder,
  tiles: async () => (await import('../sheet/sheet.ts')).tileJobs,
  stills: async () => (await import('../folder.ts')).stillJobs,
  bands: async () => (await import('../bands.ts')).bandJobs,
  facts: async () => (await import('../info.ts')).factJobs,
};

type Task = keyof typeof TASKS;

/** A task, and the plain data that its function takes. */
export type Recipe = {
  [Name in Task]: { readonly task: Name; readonly setup: Parameters<Awaited<ReturnType<(typeof TASKS)[Name]>>>[0] };
}[Task];

export const jobsOf = async ({ task, setup }: Recipe): Promise<Jobs<unknown>> => (await TASKS[task]())(setup as never);
