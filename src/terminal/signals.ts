import { IS_WINDOWS } from './device.ts';

const FATAL_SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP', 'SIGQUIT'] as const;

interface TerminalHandlers {
  take(): void;
  /** Must finish before it returns, and do nothing if the terminal is already given back. */
  giveBack(): void;
  /** The process was stopped without notice and continued, and the shell may have changed the terminal meanwhile. */
  onContinue(): void;
}

export interface Guard {
  /** Stops the whole job, as Ctrl-Z does in other programs, and returns once it runs again. */
  suspend(): void;
  /** Ends the process by the signal, so that the shell sees the cause. */
  die(signal: NodeJS.Signals): void;
  remove(): void;
}

/** Has the terminal given back however the process ends or stops. */
export function guardTerminal({ take, giveBack, onContinue }: TerminalHandlers): Guard {
  const onStop = (): void => stop(process.pid);

  function stop(pid: number): void {
    if (IS_WINDOWS) return;
    giveBack();
    // A stopped job has restored the terminal, so `kill` may end it at once. It needs no handler for its own SIGCONT.
    listen('off');
    process.kill(pid, 'SIGTSTP');
    listen('on');
    take();
  }

  function die(signal: NodeJS.Signals): void {
    giveBack();
    process.removeAllListeners(signal);
    // Windows can send few signals, and shows no cause.
    process.kill(process.pid, IS_WINDOWS ? 'SIGTERM' : signal);
  }

  function listen(method: 'on' | 'off'): void {
    for (const signal of FATAL_SIGNALS) process[method](signal, die);
    process[method]('SIGTSTP', onStop);
    process[method]('SIGCONT', onContinue);
    process[method]('exit', giveBack);
  }

  listen('on');
  return { suspend: () => stop(0), die, remove: () => listen('off') };
}
