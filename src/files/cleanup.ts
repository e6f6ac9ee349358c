const ENDING_SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;

/** Runs `work` and then `cleanUp`, also if the process exits or is ended by a signal meanwhile. */
export async function withCleanup<T>(work: () => Promise<T>, cleanUp: () => void): Promise<T> {
  function onSignal(signal: NodeJS.Signals): void {
    // Listening took away the signal's default effect. Any other listener decides for itself.
    if (process.listenerCount(signal) > 0) return;
    cleanUp();
    // Windows cannot send SIGHUP.
    process.kill(process.pid, process.platform === 'win32' ? 'SIGTERM' : signal);
  }
  process.once('exit', cleanUp);
  for (const signal of ENDING_SIGNALS) process.once(signal, onSignal);
  try {
    return await work();
  } finally {
    process.off('exit', cleanUp);
    for (const signal of ENDING_SIGNALS) process.off(signal, onSignal);
    cleanUp();
  }
}
