// Runs the user's command, away from the terminal, so that it can be ended with all that it has started.
import { type ChildProcess, spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';

/** How a command ended. */
export interface CommandResult {
  /** Such as `failed with status 1`. Undefined if it succeeded. */
  readonly failure?: string;
  /** Standard output and standard error. The middle of a flood is left out. */
  readonly output: string;
}

/** The time that a command gets to tidy up, as `make` does by deleting a half-written target. */
const GRACE_MS = 300;
const KEPT_CHARACTERS = 1 << 16;

/**
 * Runs `$1`. Beside it a watchdog reads descriptor 3, which the system closes however ttymesh ends, even by SIGKILL,
 * and then ends the process group. Its shell lives on after SIGTERM only to send SIGKILL.
 */
const SUPERVISOR = `(trap '' TERM; read _ <&3; kill -TERM 0; sleep ${GRACE_MS / 1000}; kill -KILL 0) >/dev/null 2>&1 &
exec /bin/sh -c "$1" 2>&1 3<&-`;

const HAS_GROUPS = process.platform !== 'win32';

/** A detached child is in a session of its own, where even /dev/tty does not lead to the terminal. */
const start = (command: string): ChildProcess =>
  HAS_GROUPS
    ? spawn('/bin/sh', ['-c', SUPERVISOR, 'sh', command], { detached: true, stdio: ['ignore', 'pipe', 'pipe', 'pipe'] })
    : spawn(command, { shell: true, windowsHide: true, stdio: ['ignore', 'pipe', 'pipe'] });

function signalAll({ pid, exitCode }: ChildProcess, signal: NodeJS.Signals): void {
  if (pid === undefined) return;
  try {
    if (HAS_GROUPS) process.kill(-pid, signal);
    else if (exitCode === null) spawnSync('taskkill', ['/pid', String(pid), '/t', '/f'], { windowsHide: true });
  } catch {
    // They have all ended.
  }
}

/** POSIX shells give 126 for a program that cannot be run, and 127 for one that is not found. */
function failureOf(status: number | null, signal: string | null): string | undefined {
  if (status === 0) return undefined;
  if (status === 126 || status === 127) return 'could not start a program';
  return signal ? `was ended by ${signal}` : `failed with status ${status}`;
}

/** Runs a command line to its end, or until `stop` is aborted. None of its processes is left when this returns. */
export async function runCommand(command: string, stop: AbortSignal): Promise<CommandResult> {
  let [head, tail] = ['', ''];
  function keep(text: string): void {
    if (head.length < KEPT_CHARACTERS) head += text;
    else tail = (tail + text).slice(-KEPT_CHARACTERS);
  }
  const child = start(command);
  const streams = [child.stdout, child.stderr].flatMap((stream) => stream?.setEncoding('utf8').on('data', keep) ?? []);
  // The pipes close when the last process that has them is gone.
  const closed = Promise.allSettled(streams.map((stream) => once(stream, 'close')));
  const kill = (): void => signalAll(child, 'SIGKILL');
  if (!HAS_GROUPS) process.once('exit', kill);

  const failure = await once(child, 'exit', { signal: stop }).then(
    ([status, signal]) => failureOf(status, signal),
    (error: Error) => (stop.aborted ? 'was stopped' : `could not start: ${error.message}`),
  );
  signalAll(child, 'SIGTERM');
  await Promise.race([closed, sleep(GRACE_MS)]);
  kill();
  process.off('exit', kill);
  for (const stream of child.stdio ?? []) stream?.destroy();
  return { failure, output: head + tail };
}
