import { glyphsFor, shortened } from '../present/text-layout.ts';

const QUIET_MS = 500;

const CLEAR_LINE = '\r\x1b[K';

/** One line on a terminal's standard error, for work that has gone on for a while. */
export class Progress {
  private readonly isWanted: boolean;
  private shown = '';
  /** Goes before each task, such as `3/200 `. */
  step = '';

  constructor(isWanted: boolean) {
    this.isWanted = isWanted;
  }

  show(task: string, fraction?: number): void {
    if (!this.isWanted || performance.now() < QUIET_MS || !process.stderr.isTTY || process.env.TERM === 'dumb') return;
    const percent = fraction === undefined ? '' : ` ${Math.floor(fraction * 100)}%`;
    const room = (process.stderr.columns || 80) - percent.length - 1;
    const line = shortened(this.step + task, room, glyphsFor({ unicode: false })) + percent;
    if (line !== this.shown) process.stderr.write(CLEAR_LINE + line);
    this.shown = line;
  }

  clear(): void {
    if (this.shown) process.stderr.write(CLEAR_LINE);
    this.shown = '';
  }
}
