const [NEXT, END] = [0, 1];

/** Hands out the numbers of jobs, each once, to all threads that share its memory. */
export class JobQueue {
  readonly counters: Int32Array;

  constructor(counters: Int32Array = new Int32Array(new SharedArrayBuffer(8))) {
    this.counters = counters;
  }

  get claimed(): number {
    return Atomics.load(this.counters, NEXT);
  }

  /** Jobs from `end` on must wait, so that results do not pile up. */
  openUpTo(end: number): void {
    Atomics.store(this.counters, END, end);
    Atomics.notify(this.counters, END);
  }

  /** The next job, if it is open. */
  claim(): number | undefined {
    for (let index = this.claimed; index < Atomics.load(this.counters, END); index = this.claimed) {
      if (Atomics.compareExchange(this.counters, NEXT, index, index + 1) === index) return index;
    }
    return undefined;
  }

  /** Blocks the thread until it gets a job. */
  waitForJob(): number {
    for (;;) {
      const end = Atomics.load(this.counters, END);
      const index = this.claim();
      if (index !== undefined) return index;
      Atomics.wait(this.counters, END, end);
    }
  }
}
