import type { Capabilities } from '../present/capabilities.ts';
import { type DisplayName, hasRealPixels, type PixelGrid } from '../present/displays.ts';
import { PixelScreen } from '../present/pixel-screen.ts';
import type { ScreenFrame } from '../present/screen.ts';
import { Connection } from './connection.ts';
import { screenSize, type TerminalSize } from './device.ts';
import { ImageFiles } from './image-files.ts';
import { createKeyReader, type InputEvent } from './keys.ts';
import { Meter, type Traffic } from './meter.ts';
import { ReplyCollector } from './replies.ts';
import { ScreenSelector } from './screen-selector.ts';
import { type Guard, guardTerminal } from './signals.ts';

export type TerminalEvent =
  | InputEvent
  /** The screen needs a new frame. Also sent on return from a suspend. */
  | { readonly type: 'resize' }
  | { readonly type: 'capabilities' }
  /** `isReady` has turned true. */
  | { readonly type: 'ready' };

export interface Terminal {
  readonly size: TerminalSize;
  readonly capabilities: Capabilities;
  /** Whether a frame shown now would go out without queueing. When false, wait for the `ready` event. */
  readonly isReady: boolean;
  /** Whether the last frame has gone out in full. The terminal refines a still frame by itself until it has. */
  readonly isExact: boolean;
  readonly link: Traffic;
  /** The image to render. Displays of real pixels ask for fewer while moving. */
  pixelGrid(display: DisplayName, columns: number, rows: number, isMoving: boolean): PixelGrid;
  /** The image may be reused as soon as `isReady` is true. */
  show(frame: ScreenFrame): void;
  /** Gives the terminal back, after the replies still under way. Signals, errors and Ctrl-Z need no call. */
  close(): Promise<void>;
}

// The alternate screen; no cursor; no wrapping; mouse drags, in the long form; marks around pasted text.
const SET_MODES = '\x1b[?1049h\x1b[?25l\x1b[?7l\x1b[?1002h\x1b[?1006h\x1b[?2004h';
// GNU screen has no alternate screen by default, so the picture is erased too.
const RESET_MODES = '\x1b[0m\x1b[H\x1b[J\x1b[?2004l\x1b[?1006l\x1b[?1002l\x1b[?7h\x1b[?25h\x1b[?1049l';

/** How long real pixels wait for the terminal to say what it is. */
const ANSWER_MS = 500;

/** A stopped job is not told of a new size. */
const refreshSize = (): unknown => process.kill(process.pid, 'SIGWINCH');

class LiveTerminal implements Terminal {
  size = screenSize();
  isReady = true;
  private readonly onEvent: (event: TerminalEvent) => void;
  private readonly files = new ImageFiles();
  private readonly survey = new ReplyCollector(process.env, { wantsPixels: true, putInFile: this.files.put });
  private readonly painter = new ScreenSelector();
  private readonly meter = new Meter();
  private readonly connection: Connection;
  private readonly guard: Guard;
  private readKey: ((sequence: string) => void) | undefined;
  private timer: NodeJS.Timeout | undefined;
  /** Set while a frame has been dropped for want of the terminal's first answers. */
  private withheld: NodeJS.Timeout | undefined;
  private answerDueAt = 0;
  private isPainting = false;
  private isMoving = false;
  private isClosed = false;
  private hasLearned = false;
  private hasResized = false;

  constructor(onEvent: (event: TerminalEvent) => void) {
    this.onEvent = onEvent;
    this.connection = new Connection({
      onKey: (sequence) => this.keyReader()(sequence),
      onReply: (reply) => {
        if (this.survey.learn(reply, this.size)) this.hasLearned = true;
      },
      onInput: () => this.afterInput(),
      onLost: () => this.guard.die('SIGHUP'),
    });
    this.guard = guardTerminal({
      take: () => {
        this.take();
        this.repaint();
        refreshSize();
      },
      giveBack: () => this.giveBack(),
      onContinue: () => {
        this.connection.open();
        refreshSize();
      },
    });
    process.on('SIGWINCH', this.repaint);
    this.take();
  }

  get capabilities(): Capabilities {
    return this.survey.capabilities;
  }

  get isExact(): boolean {
    return !this.isPainting && (this.painter.screen?.isExact ?? false);
  }

  get link(): Traffic {
    return this.meter.traffic;
  }

  pixelGrid(display: DisplayName, columns: number, rows: number, isMoving: boolean): PixelGrid {
    return this.painter.pixelGrid(display, columns, rows, isMoving, this.capabilities);
  }

  show(frame: ScreenFrame): void {
    if (this.isClosed) return;
    const { connection } = this;
    // Until it is known whether tmux is in between, an image could end up as the title of its pane.
    const wait = hasRealPixels(frame.display) && !this.survey.isIdentified ? this.answerDueAt - performance.now() : 0;
    if (wait > 0) {
      this.withheld ??= setTimeout(() => this.release(), Math.ceil(wait));
      return;
    }
    if (this.hasResized && connection.canListen) connection.write(this.survey.afterResize());
    this.hasResized = false;
    this.isMoving = frame.isMoving;
    connection.lookPastTmux(hasRealPixels(frame.display) ? this.survey.outer : undefined);
    const budget = connection.pacer.budget(performance.now());
    const bytes = this.painter.paint(frame, this.capabilities, budget, (codes) => connection.write(codes));
    if (bytes instanceof Promise) void this.sendLater(bytes);
    else this.send(bytes);
  }

  async close(): Promise<void> {
    this.isClosed = true;
    this.isReady = false;
    clearTimeout(this.timer);
    clearTimeout(this.withheld);
    this.giveBack();
    this.connection.destroy();
    this.guard.remove();
    process.off('SIGWINCH', this.repaint);
  }

  private take(): void {
    const { connection } = this;
    connection.open();
    const questions = connection.canListen ? this.survey.begin() : '';
    if (questions) this.answerDueAt = performance.now() + ANSWER_MS;
    connection.write(SET_MODES + questions);
  }

  private giveBack(): void {
    this.connection.shut(this.painter.cleanUp + RESET_MODES);
    this.survey.takeQuestions();
    this.files.removeAllBut(0);
  }

  private release(): void {
    clearTimeout(this.withheld);
    this.withheld = undefined;
    this.answerDueAt = 0;
    this.onEvent({ type: 'resize' });
  }

  private readonly repaint = (): void => {
    this.size = screenSize();
    this.hasResized = true;
    this.painter.forget();
    this.onEvent({ type: 'resize' });
    this.advance();
  };

  private keyReader(): (sequence: string) => void {
    this.readKey ??= createKeyReader((event) => {
      if (event.type === 'key' && event.name === 'CTRL_Z') this.guard.suspend();
      else this.onEvent(event);
    });
    return this.readKey;
  }

  private afterInput(): void {
    const { survey } = this;
    const questions = survey.takeQuestions();
    if (questions) this.connection.write(questions);
    this.painter.putInFile = survey.readsFiles ? this.files.put : undefined;
    if (this.withheld && survey.isIdentified) this.release();
    if (this.hasLearned) {
      this.hasLearned = false;
      if (this.painter.screen instanceof PixelScreen) this.painter.forget();
      this.onEvent({ type: 'capabilities' });
    }
    this.advance();
  }

  private async sendLater(bytes: Promise<Uint8Array>): Promise<void> {
    this.isPainting = true;
    this.isReady = false;
    const painted = await bytes;
    this.isPainting = false;
    if (this.isClosed) return;
    this.send(painted);
    if (this.isReady) this.onEvent({ type: 'ready' });
  }

  private send(bytes: Uint8Array): void {
    this.connection.sendFrame(bytes);
    this.meter.count(bytes.length, performance.now());
    this.isReady = this.waitForLink();
    if (this.isReady && this.needsRefining) this.wakeIn(1);
  }

  private get needsRefining(): boolean {
    return !this.isMoving && this.painter.screen?.isExact === false;
  }

  /** Returns true if the link has room now. If not, it has `advance` called when it will. */
  private waitForLink(): boolean {
    clearTimeout(this.timer);
    const wait = this.connection.pacer.readyAt - performance.now();
    if (wait > 0) this.wakeIn(wait);
    return wait <= 0;
  }

  private wakeIn(milliseconds: number): void {
    // Answers that have come meanwhile are read between the timer and the immediate.
    this.timer = setTimeout(() => setImmediate(() => this.advance()), Math.ceil(milliseconds));
  }

  /** Offers the link to the viewer when it has room, and else spends it on refining. */
  private advance(): void {
    if (this.isClosed || this.isPainting || (this.isReady && !this.needsRefining)) return;
    const wasReady = this.isReady;
    this.isReady = this.waitForLink();
    if (!this.isReady) return;
    // The first frame is on the screen, and none is under way whose timing the load would spoil.
    this.keyReader();
    if (!wasReady) this.onEvent({ type: 'ready' });
    // The viewer may draw from a timer of its own, so it gets a moment to go first.
    if (!wasReady && this.isReady && this.needsRefining) this.wakeIn(2);
    else if (this.isReady && this.needsRefining) this.refine();
  }

  private refine(): void {
    const bytes = this.painter.screen?.refine?.(this.connection.pacer.budget(0));
    if (bytes) this.send(bytes);
  }
}

/** Takes over the terminal of standard output. Keys come from /dev/tty when standard input is something else. */
export const openTerminal = (onEvent: (event: TerminalEvent) => void): Terminal => new LiveTerminal(onEvent);
