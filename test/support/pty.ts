import { spawn } from '@lydell/node-pty';
import { onTestFinished, vi } from 'vitest';
import { COMMAND, plainEnvironment } from './command.ts';
import { Screen } from './screen.ts';

export const FRAME_END = '\x1b[?2026l';

/** A program on a pseudoterminal that answers as xterm.js does. It is ended with the test. */
export class Session extends Screen {
  /** All that the program wrote. */
  output = '';
  /** Resolves with `{ exitCode, signal }` once the screen has taken in everything. */
  exited;
  child;

  constructor(file, args, { columns = 80, rows = 24, env = {}, cwd } = {}) {
    super(columns, rows);
    this.child = spawn(file, args, { cols: columns, rows, cwd, env: plainEnvironment(env) });
    let isRunning = true;
    this.child.onData((data) => {
      this.terminal.write(data, () => {
        this.output += data;
      });
    });
    this.terminal.onData((reply) => isRunning && this.child.write(reply));
    this.exited = new Promise((resolve) =>
      this.child.onExit((status) => {
        isRunning = false;
        this.write('').then(() => resolve(status));
      }),
    );
    onTestFinished(() => isRunning && this.child.kill('SIGKILL'));
  }

  get frameCount() {
    return this.output.split(FRAME_END).length - 1;
  }

  type(keys) {
    this.child.write(keys);
  }

  resize(columns, rows) {
    this.terminal.resize(columns, rows);
    this.child.resize(columns, rows);
  }

  /** Tries `check` until it stops throwing. */
  until(check) {
    return vi.waitFor(check, { timeout: 20_000, interval: 20 });
  }
}

/** Runs the real command in a terminal. */
export const openViewer = (args, options) => new Session(process.execPath, [COMMAND, ...args], options);
