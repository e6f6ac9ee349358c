import { readdirSync, readFileSync } from 'node:fs';

/** What a running process has used, read from Linux's /proc. */
export class Usage {
  private readonly pid: number;
  /** A thread that has ended keeps its last reading. */
  private readonly threadMs = new Map<number, number>();

  constructor(pid: number) {
    this.pid = pid;
  }

  /** The scheduler counts in nanoseconds, where `stat` has only ticks of 10 ms. */
  cpuMs(): { all: number; background: number } {
    for (const thread of readdirSync(`/proc/${this.pid}/task`)) {
      try {
        const schedule = readFileSync(`/proc/${this.pid}/task/${thread}/schedstat`, 'utf8');
        this.threadMs.set(Number(thread), Number.parseInt(schedule, 10) / 1e6);
      } catch {
        // It ended after the listing.
      }
    }
    const all = [...this.threadMs.values()].reduce((sum, ms) => sum + ms, 0);
    return { all, background: all - (this.threadMs.get(this.pid) ?? 0) };
  }

  peakMegabytes(): number {
    return (Number(readFileSync(`/proc/${this.pid}/status`, 'utf8').match(/VmHWM:\s*(\d+)/)?.[1]) * 1024) / 1e6;
  }
}
