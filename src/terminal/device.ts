import { closeSync, constants, openSync, readSync, writeSync } from 'node:fs';
import { isatty, ReadStream } from 'node:tty';

const STDIN = 0;
const STDOUT = 1;
export const IS_WINDOWS = process.platform === 'win32';
const CONTROLLING_TERMINAL = IS_WINDOWS ? '\\\\.\\CONIN$' : '/dev/tty';

const sleepOneMs = (): unknown => Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 1);
const wouldBlock = (error: unknown): boolean => (error as NodeJS.ErrnoException).code === 'EAGAIN';

export interface TerminalSize {
  readonly columns: number;
  readonly rows: number;
}

/** A serial line or a bare pty reports a size of 0. */
export const screenSize = (): TerminalSize => ({
  columns: process.stdout.columns || 80,
  rows: process.stdout.rows || 24,
});

/** Writes past the stream, which costs less and is done on return. False means that the terminal is gone. */
export function writeAll(output: Uint8Array | string): boolean {
  // A Windows console reads raw bytes in its legacy code page, and only the stream converts them.
  if (IS_WINDOWS) return process.stdout.write(output) || process.stdout.writable;
  const bytes = typeof output === 'string' ? Buffer.from(output) : output;
  for (let at = 0; at < bytes.length; ) {
    try {
      at += writeSync(STDOUT, bytes, at);
    } catch (error) {
      if (!wouldBlock(error)) return false;
      sleepOneMs();
    }
  }
  return true;
}

/** The keyboard, also when standard input brings something else. Undefined if the process has none. */
export function openKeyboard(onBytes: (bytes: Uint8Array) => void): ReadStream | undefined {
  const buffer = Buffer.alloc(4096);
  // Every frame is acknowledged, and `onread` spares each answer a new buffer and a trip through the stream.
  const options = { onread: { buffer, callback: (length: number) => onBytes(buffer.subarray(0, length)) } };
  try {
    return new ReadStream(isatty(STDIN) ? STDIN : openSync(CONTROLLING_TERMINAL, 'r+'), options as object);
  } catch {
    return undefined;
  }
}

/** The keyboard as a file whose reads do not wait. */
function openForPolling(keyboard: ReadStream | undefined): { fd: number; close(): void } {
  try {
    const fd = openSync(CONTROLLING_TERMINAL, constants.O_RDONLY | constants.O_NONBLOCK);
    return { fd, close: () => closeSync(fd) };
  } catch {
    // `su -c` leaves no controlling terminal, and no right to open the device again. Only the stream's handle has the switch.
    const handle = (keyboard as { _handle?: { setBlocking(blocks: boolean): void } } | undefined)?._handle;
    handle?.setBlocking(false);
    return { fd: handle ? STDIN : -1, close: () => handle?.setBlocking(true) };
  }
}

/** Reads without the event loop, which no longer turns when the process is ending. */
export function readUntil(
  isDone: () => boolean,
  timeoutMs: number,
  onBytes: (bytes: Uint8Array) => void,
  keyboard: ReadStream | undefined,
): void {
  const deadline = performance.now() + timeoutMs;
  const buffer = Buffer.alloc(4096);
  const { fd, close } = openForPolling(keyboard);
  while (!isDone() && performance.now() < deadline) {
    try {
      const length = readSync(fd, buffer);
      if (length === 0) break;
      onBytes(buffer.subarray(0, length));
    } catch (error) {
      if (!wouldBlock(error)) break;
      sleepOneMs();
    }
  }
  close();
}
