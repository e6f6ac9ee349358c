// Standard output. Node builds `process.stdout` on first use, which is slow, so a pipe is written to directly.
import { fstatSync, writeSync } from 'node:fs';
import { errorAt } from '../files/errors.ts';
import { reportError } from './stderr.ts';

const STDOUT = 1;

/** On Windows, only the stream knows a console from a file, and converts text for it. */
const mayBeTerminal = (): boolean => process.platform === 'win32' || fstatSync(STDOUT).isCharacterDevice();

export const isTerminal = (): boolean => mayBeTerminal() && stream().isTTY === true;

/** Whether standard output can hold a full-screen program. */
export const isInteractive = (): boolean => isTerminal() && process.env.TERM !== 'dumb';

function giveUp(error: NodeJS.ErrnoException): never {
  // A reader that has seen enough, such as `head`, is no failure.
  if (error.code !== 'EPIPE') reportError(errorAt('standard output', error));
  process.exit();
}

let opened: NodeJS.WriteStream | undefined;
const stream = (): NodeJS.WriteStream => (opened ??= process.stdout.on('error', giveUp));

const printThroughStream = (data: string | Uint8Array): Promise<void> =>
  new Promise((resolve) => stream().write(data, (error) => error || resolve()));

/** Resolves when the bytes are out, so that a slow reader holds up the writer and not memory. */
export async function print(data: string | Uint8Array): Promise<void> {
  if (mayBeTerminal()) return printThroughStream(data);
  let rest = typeof data === 'string' ? Buffer.from(data) : data;
  try {
    while (rest.length > 0) rest = rest.subarray(writeSync(STDOUT, rest));
  } catch (error) {
    const failure = error as NodeJS.ErrnoException;
    // Only the stream can wait for a full pipe that has been set not to block.
    return failure.code === 'EAGAIN' ? printThroughStream(rest) : giveUp(failure);
  }
}
