import { EventEmitter, once } from 'node:events';
import { type IPty, spawn } from '@lydell/node-pty';
import { ENVIRONMENT } from './commands.ts';
import { type Link, LOCAL, Wire } from './link.ts';
import { Usage } from './usage.ts';

export const [COLUMNS, ROWS] = [200, 50];

const FRAME_END = '\x1b[?2026l';
/** The answers of a text terminal with cells of 8x16 pixels. */
const ANSWERS: Record<string, string> = {
  '\x1b[c': '\x1b[?62;22c',
  '\x1b[0c': '\x1b[?62;22c',
  '\x1b[5n': '\x1b[0n',
  '\x1b[6n': '\x1b[1;1R',
  '\x1b[16t': '\x1b[6;16;8t',
  '\x1b[?2026$p': '\x1b[?2026;2$y',
};
const WATCHED = new RegExp(
  [FRAME_END, ...Object.keys(ANSWERS)].map((code) => code.replace(/[[?$]/g, '\\$&')).join('|'),
  'g',
);
const LONGEST_WATCHED = 16;

/** What an OpenSSH connection takes from a program before it makes the program wait. */
const BUFFER_BYTES = 2 ** 20;
/** The peers do not mark their frames, so a silence ends one. Their set-up is too short to pass for a picture. */
const SILENCE_MS = 8;
const SET_UP_BYTES = 300;
const PATIENCE_MS = 60_000;

/** How things stood when a frame had fully arrived. */
export interface Frame {
  /** Since the command was started. */
  readonly ms: number;
  readonly bytes: number;
  readonly count: number;
  /** The frame itself. */
  readonly text: string;
}

/** A command in a pseudo-terminal, at the far end of a link. */
export class Terminal {
  readonly usage: Usage;
  private readonly start = performance.now();
  private readonly events = new EventEmitter();
  private readonly pty: IPty;
  private readonly keyboard: Wire;
  private readonly screen: Wire;
  private readonly marksFrames: boolean;
  private unfinished = '';
  private scanned = 0;
  private bytes = 0;
  private count = 0;
  private silence?: NodeJS.Timeout;
  private hasExited = false;
  private readonly ended = new AbortController();

  constructor([file, ...args]: readonly string[], marksFrames: boolean, link: Link = LOCAL) {
    this.marksFrames = marksFrames;
    this.pty = spawn(file, args, {
      cols: COLUMNS,
      rows: ROWS,
      env: ENVIRONMENT,
      name: ENVIRONMENT.TERM,
      encoding: null,
    });
    this.usage = new Usage(this.pty.pid);
    this.keyboard = new Wire(link, (keys) => this.hasExited || this.pty.write(keys));
    this.screen = new Wire(link, (packet) => this.show(packet));
    this.pty.onData((data) => {
      this.screen.send((data as unknown as Buffer).toString('latin1'));
      if (this.screen.bytesInFlight > BUFFER_BYTES) this.pty.pause();
    });
    this.pty.onExit(() => {
      this.hasExited = true;
      // As the shell would, and it too has to cross the link.
      this.screen.send('$ ');
    });
  }

  now(): number {
    return performance.now() - this.start;
  }

  type(keys: string): void {
    this.keyboard.send(keys);
  }

  onFrame(listener: (frame: Frame) => void): void {
    this.events.on('frame', listener);
  }

  /** The next frame that passes the test. */
  frame(isWanted: (frame: Frame) => boolean = () => true): Promise<Frame> {
    return new Promise((resolve, reject) => {
      const { signal } = this.ended;
      const finish = (settle: () => void) => {
        clearTimeout(timer);
        this.events.off('frame', onFrame);
        signal.removeEventListener('abort', fail);
        settle();
      };
      const fail = () =>
        finish(() => reject(new Error(`no frame came: ${JSON.stringify(this.unfinished.slice(-200))}`)));
      const onFrame = (frame: Frame) => isWanted(frame) && finish(() => resolve(frame));
      const timer = setTimeout(fail, signal.aborted ? 0 : PATIENCE_MS);
      this.events.on('frame', onFrame);
      signal.addEventListener('abort', fail);
    });
  }

  async prompt(): Promise<void> {
    if (!this.ended.signal.aborted)
      await once(this.ended.signal, 'abort', { signal: AbortSignal.timeout(PATIENCE_MS) });
  }

  close(): void {
    clearTimeout(this.silence);
    this.keyboard.close();
    this.screen.close();
    if (!this.hasExited) this.pty.kill('SIGKILL');
  }

  private show(packet: string): void {
    if (this.screen.bytesInFlight <= BUFFER_BYTES) this.pty.resume();
    this.unfinished += packet;
    this.scan();
    if (!this.marksFrames && this.bytes + this.unfinished.length > SET_UP_BYTES) {
      const ms = this.now();
      clearTimeout(this.silence);
      this.silence = setTimeout(() => this.endFrame(this.unfinished.length, ms), SILENCE_MS);
    }
    if (this.hasExited && this.screen.bytesInFlight === 0) this.ended.abort();
  }

  private scan(): void {
    for (;;) {
      WATCHED.lastIndex = this.scanned;
      const code = WATCHED.exec(this.unfinished)?.[0];
      if (!code) break;
      this.scanned = WATCHED.lastIndex;
      if (code === FRAME_END) this.endFrame(this.scanned, this.now());
      else this.type(ANSWERS[code]);
    }
    this.scanned = Math.max(this.scanned, this.unfinished.length - LONGEST_WATCHED);
  }

  private endFrame(length: number, ms: number): void {
    const text = this.unfinished.slice(0, length);
    this.unfinished = this.unfinished.slice(length);
    this.scanned = 0;
    this.bytes += length;
    this.events.emit('frame', { ms, bytes: this.bytes, count: ++this.count, text } satisfies Frame);
  }
}
