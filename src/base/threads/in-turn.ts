const TICK_MS = 50;

/** Runs jobs one after another, for a `Thread` that many callers share and whose task cannot report on itself. */
export class InTurn {
  private last: Promise<unknown> = Promise.resolve();

  /**
   * Until the job is over, `onTick` is told often for how long it has run, which is 0 while it waits. If that throws,
   * the job's signal is aborted, and the run rejects at once with that error.
   */
  async run<Result>(
    job: (signal: AbortSignal) => Promise<Result>,
    onTick: (ms: number) => Promise<void>,
  ): Promise<Result> {
    const stop = new AbortController();
    let began: number | undefined;
    const turn = this.last.then(() => {
      stop.signal.throwIfAborted();
      began = performance.now();
      return job(stop.signal);
    });
    this.last = turn.then(
      () => {},
      () => {},
    );
    let timer: NodeJS.Timeout | undefined;
    try {
      return await new Promise((resolve, reject) => {
        timer = setInterval(() => onTick(began === undefined ? 0 : performance.now() - began).catch(reject), TICK_MS);
        turn.then(resolve, reject);
      });
    } finally {
      clearInterval(timer);
      stop.abort();
    }
  }
}
