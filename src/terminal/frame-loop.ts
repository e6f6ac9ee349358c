import type { Steps } from '../base/steps.ts';
import type { Capabilities } from '../present/capabilities.ts';
import type { ScreenFrame } from '../present/screen.ts';
import type { Click, InputEvent } from './keys.ts';
import type { Terminal, TerminalEvent } from './terminal.ts';

/** The longest that drawing goes on before keys get their turn, in seconds. */
const SLICE_SECONDS = 0.012;
/** The longest that a key's answer waits for a still. */
const LONGEST_KEY_WAIT = 0.1;

/** The longest time between the two clicks of a double click. */
const DOUBLE_CLICK_SECONDS = 0.5;

export interface TerminalState {
  readonly columns: number;
  readonly rows: number;
  readonly capabilities: Capabilities;
}

export type LoopEvent =
  | InputEvent
  | { readonly type: 'screen'; readonly screen: TerminalState }
  /** Comes before every frame and every other event, with the seconds since the loop began. */
  | { readonly type: 'tick'; readonly now: number };

/** What the loop runs. It knows nothing of models, so anything that draws frames can be one. */
interface Program<State, Event> {
  start(screen: TerminalState): State;
  /** Changes nothing but caches. Returning the same state means that there is nothing new to draw. */
  update(state: State, event: Event | LoopEvent): State;
  /**
   * Undefined leaves the screen as it is. Events are handled between steps. A still is dropped if one changes the state,
   * or if a key has waited too long. The next frame is then `isHurried`: it is a cheap one, and the still follows it.
   */
  draw(state: State, terminal: Terminal, isHurried: boolean): ScreenFrame | Steps<ScreenFrame> | undefined;
  /** Whether `draw` would give a still. Only a program that draws in steps need say. */
  isAtRest?(state: State): boolean;
  /** The least time between frames, in seconds. */
  frameInterval(state: State): number;
  /** When the picture next changes by itself, on the clock of `tick`. Infinity lets the process sleep. */
  wakesAt(state: State): number;
  isDone(state: State): boolean;
  /** Starts the work that a state calls for, such as loading a file, which answers through `send`. */
  react(state: State, send: (event: Event) => void): void;
}

type OpenTerminal = (onEvent: (event: TerminalEvent) => void) => Terminal;

/** Opens the terminal, and draws the newest state whenever it can be shown. Resolves with the last state. */
export function runLoop<State, Event>(open: OpenTerminal, program: Program<State, Event>): Promise<State> {
  return new Promise((resolve, reject) => new Loop(open, program, { resolve, reject }));
}

class Loop<State, Event> {
  private readonly program: Program<State, Event>;
  private readonly outcome: { resolve(state: State): void; reject(error: unknown): void };
  private readonly terminal: Terminal;
  private readonly startedAt = performance.now();
  private state: State;
  private isStale = true;
  private isHurried = false;
  /** When a key came that no frame has answered yet. */
  private keyAt = Infinity;
  /** A click that a second one would make double. */
  private firstClick?: Click & { readonly at: number };
  private isOver = false;
  /** When the last frame was due. */
  private frameAt = -Infinity;
  private timer?: NodeJS.Timeout;
  private timerAt = Infinity;
  /** The frame that is under way. */
  private drawing?: { readonly steps: Steps<ScreenFrame>; readonly isStill: boolean };

  constructor(open: OpenTerminal, program: Program<State, Event>, outcome: Loop<State, Event>['outcome']) {
    this.program = program;
    this.outcome = outcome;
    this.terminal = open((event) => {
      if (event.type === 'ready') this.step(() => {});
      else if (event.type === 'resize' || event.type === 'capabilities') this.changeScreen();
      else this.press(event.type === 'click' ? this.paired(event) : event);
    });
    this.state = program.start(this.screen);
    this.step(() => {});
  }

  private get screen(): TerminalState {
    const { size, capabilities } = this.terminal;
    return { columns: size.columns, rows: size.rows, capabilities };
  }

  private get now(): number {
    return (performance.now() - this.startedAt) / 1000;
  }

  private tick(): void {
    this.state = this.program.update(this.state, { type: 'tick', now: this.now });
  }

  private readonly send = (event: Event | LoopEvent): void =>
    this.step(() => {
      const wakesAt = this.program.wakesAt(this.state);
      this.tick();
      const before = this.state;
      this.state = this.program.update(before, event);
      this.isStale ||= this.state !== before || wakesAt < Infinity;
      // A moving frame is finished even so, or a held key would leave the screen without any.
      if (this.isStale && this.drawing?.isStill) this.hurry();
    });

  private press(event: LoopEvent): void {
    this.send(event);
    if (this.isStale) this.keyAt = Math.min(this.keyAt, this.now);
  }

  /** The hand may slip by a cell between two clicks. A third one starts a new pair. */
  private paired(click: Click): Click {
    const { firstClick: first, now } = this;
    const isDouble =
      first !== undefined &&
      now - first.at <= DOUBLE_CLICK_SECONDS &&
      Math.max(Math.abs(click.column - first.column), Math.abs(click.row - first.row)) <= 1;
    this.firstClick = isDouble ? undefined : { ...click, at: now };
    return { ...click, isDouble };
  }

  private hurry(): void {
    this.drawing = undefined;
    this.isHurried = this.isStale = true;
  }

  private changeScreen(): void {
    this.isStale ||= this.drawing !== undefined;
    this.drawing = undefined;
    this.send({ type: 'screen', screen: this.screen });
  }

  /** Does `work`, and then whatever the state calls for. An error ends the loop with the terminal restored. */
  private step(work: () => void): void {
    if (this.isOver) return;
    try {
      work();
      this.program.react(this.state, this.send);
      if (this.program.isDone(this.state)) this.end(() => this.outcome.resolve(this.state));
      else this.schedule();
    } catch (error) {
      this.end(() => this.outcome.reject(error));
    }
  }

  /** Frames wait for a timer, so that a burst of keys costs one frame. */
  private schedule(): void {
    const interval = this.program.frameInterval(this.state);
    const dueAt = Math.max(this.frameAt + interval, this.isStale ? 0 : this.program.wakesAt(this.state));
    // A timer that is soon enough stays. Set anew at every event, it would never run during a stream of them.
    if (dueAt >= this.timerAt || this.drawing || !this.terminal.isReady) return;
    if (this.timerAt < Infinity) clearTimeout(this.timer);
    this.timerAt = dueAt;
    const delay = Math.max(0, Math.ceil((dueAt - this.now) * 1000));
    this.timer = setTimeout(() => this.step(() => this.draw(dueAt, interval)), delay);
  }

  private draw(dueAt: number, interval: number): void {
    this.timerAt = Infinity;
    if (!this.terminal.isReady) return;
    // Timers run a little late. Counting from when the frame was due keeps that from lowering the rate.
    this.frameAt = this.now - dueAt < interval ? dueAt : this.now;
    this.isStale = false;
    this.tick();
    const frame = this.program.draw(this.state, this.terminal, this.isHurried);
    if (!frame) this.frameAt = -Infinity;
    else if (!('next' in frame)) this.show(frame);
    else {
      this.drawing = { steps: frame, isStill: !this.isHurried && this.program.isAtRest?.(this.state) === true };
      this.drawSlice(frame);
    }
  }

  private drawSlice(steps: Steps<ScreenFrame>): void {
    if (steps !== this.drawing?.steps) return;
    const pausesAt = this.now + SLICE_SECONDS;
    let step = steps.next();
    while (!step.done && this.now < pausesAt) step = steps.next();
    if (!step.done) {
      if (this.drawing.isStill && this.now > this.keyAt + LONGEST_KEY_WAIT) this.hurry();
      else setImmediate(() => this.step(() => this.drawSlice(steps)));
      return;
    }
    this.drawing = undefined;
    if (this.terminal.isReady) this.show(step.value);
    else this.isStale = true;
  }

  private show(frame: ScreenFrame): void {
    this.isStale ||= this.isHurried && frame.isMoving;
    this.isHurried = false;
    this.keyAt = Infinity;
    this.terminal.show(frame);
  }

  private end(settle: () => void): void {
    this.isOver = true;
    clearTimeout(this.timer);
    // Closing waits for the terminal's answers, and some may be in the very input that is being handed out now.
    queueMicrotask(() => this.terminal.close().then(settle, this.outcome.reject));
  }
}
