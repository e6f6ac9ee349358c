import { spawn } from '@lydell/node-pty';
import headless from '@xterm/headless';
import { onTestFinished, vi } from 'vitest';
import { COMMAND, plainEnvironment } from './command.ts';

export const FRAME_END = '\x1b[?2026l';

/** A screen that keeps what is written to it. */
export class Screen {
  terminal;

  constructor(columns, rows) {
    this.terminal = new headless.Terminal({ cols: columns, rows, allowProposedApi: true });
  }

  write(data) {
    return new Promise((resolve) => this.terminal.write(data, resolve));
  }

  /** The text of each row in sight. */
  lines() {
    const { active } = this.terminal.buffer;
    return Array.from({ length: this.terminal.rows }, (_, y) =>
      active.getLine(active.baseY + y).translateToString(true),
    );
  }

  text() {
    return this.lines().join('\n');
  }

  /** The first `rows` rows as half-block pixels: 0xRRGGBB, or -1 for the terminal's own background. */
  pixels(rows = this.terminal.rows) {
    const { active } = this.terminal.buffer;
    const pixels = [];
    for (let y = 0; y < rows; y++) {
      for (let x = 0; x < this.terminal.cols; x++) {
        const cell = active.getLine(active.baseY + y).getCell(x);
        const [glyph, ink, paper] = [cell.getChars() || ' ', cell.getFgColor(), cell.getBgColor()];
        pixels.push('▀█'.includes(glyph) ? ink : paper, '▄█'.includes(glyph) ? ink : paper);
      }
    }
    return pixels;
  }
}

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
