import type { ReadStream } from 'node:tty';
import { ACKNOWLEDGE } from '../present/screen.ts';
import { IS_WINDOWS, openKeyboard, readUntil, writeAll } from './device.ts';
import { type ClockReading, Pacer } from './pacer.ts';
import { ASK_PAST_TMUX, type OuterTerminals } from './tmux.ts';
import { Tokenizer } from './tokenizer.ts';

const ACKNOWLEDGED = '\x1b[0n';
/** What a terminal beyond tmux is taken to keep up with, in bytes a millisecond: 2 Mbit/s over SSH, and else 24. */
const ASSUMED_SPEEDS = { remote: 250, local: 3000 };

const moment = (): ClockReading => ({ time: performance.now(), idle: performance.nodeTiming.idleTime });

interface Listener {
  onKey(sequence: string): void;
  onReply(sequence: string): void;
  /** Called after each piece of input. */
  onInput(): void;
  /** The terminal is gone, as when a connection drops. */
  onLost(): void;
}

/** Both directions of the line to the terminal, with a count of the answers that are still to come. */
export class Connection {
  pacer: Pacer;
  private readonly listener: Listener;
  private readonly keyboard: ReadStream | undefined;
  private readonly tokenizer: Tokenizer;
  /** They wait until the answers that came with them are counted, because a key may shut the line. */
  private readonly keys: string[] = [];
  private flushTimer: NodeJS.Timeout | undefined;
  private isOpen = false;
  private asksPastTmux = false;

  constructor(listener: Listener) {
    this.listener = listener;
    this.tokenizer = new Tokenizer({
      onKey: (sequence) => this.keys.push(sequence),
      onReply: (reply) => (reply === ACKNOWLEDGED ? this.pacer.acknowledged(moment()) : listener.onReply(reply)),
    });
    this.keyboard = openKeyboard((bytes) => this.receive(bytes));
    this.pacer = new Pacer(this.canListen);
    const onLost = (): unknown => this.isOpen && listener.onLost();
    this.keyboard?.on('end', onLost).on('error', onLost);
  }

  /**
   * No question may be asked unless its reply can be read, even as the process ends. That takes a keyboard, and a read
   * that does not block, which Windows lacks.
   */
  get canListen(): boolean {
    return this.keyboard !== undefined && !IS_WINDOWS;
  }

  /** Input stops being echoed and held back by lines. */
  open(): void {
    this.keyboard?.setRawMode(false).setRawMode(true).resume();
    this.isOpen = true;
  }

  write(output: Uint8Array | string): void {
    if (!writeAll(output) && this.isOpen) this.listener.onLost();
  }

  /** tmux skips text that a slow link cannot carry, but it queues images without end. So these need pacing beyond it. */
  lookPastTmux(outer: OuterTerminals | undefined): void {
    this.asksPastTmux = outer?.canAcknowledge === true;
    this.pacer.speedLimit =
      outer && !outer.canAcknowledge ? ASSUMED_SPEEDS[outer.isRemote ? 'remote' : 'local'] : Infinity;
  }

  /** A frame ends in a request for acknowledgement. */
  sendFrame(bytes: Uint8Array): void {
    if (this.pacer.wantsProbe(performance.now())) this.probe('');
    this.pacer.sent(bytes.length, moment());
    const isAsItIs = this.canListen && !this.asksPastTmux;
    this.write(isAsItIs ? bytes : Buffer.concat([bytes.subarray(0, -ACKNOWLEDGE.length), Buffer.from(this.request)]));
  }

  /** Writes the last codes, and takes in every answer under way, or they would land at the shell's prompt. */
  shut(codes: string): void {
    if (!this.isOpen) return;
    this.isOpen = false;
    clearTimeout(this.flushTimer);
    this.probe(codes);
    if (this.canListen) this.drain();
    this.pacer = new Pacer(this.canListen);
    this.keys.length = 0;
    this.keyboard?.setRawMode(false).pause();
  }

  destroy(): void {
    this.keyboard?.destroy();
  }

  private get request(): string {
    return this.canListen ? (this.asksPastTmux ? ASK_PAST_TMUX : '') + ACKNOWLEDGE : '';
  }

  private drain(): void {
    const { pacer, tokenizer, keyboard } = this;
    const read = (bytes: Uint8Array): void => tokenizer.write(bytes);
    // The first answer shows that the rest will come too, so it earns them a longer wait.
    const owed = pacer.unanswered;
    readUntil(() => pacer.unanswered < owed, pacer.patience(performance.now()), read, keyboard);
    if (pacer.unanswered < owed)
      readUntil(() => pacer.unanswered === 0, pacer.patience(performance.now()), read, keyboard);
  }

  private probe(codes: string): void {
    this.pacer.sent(0, moment());
    this.write(codes + this.request);
  }

  private receive(bytes: Uint8Array): void {
    clearTimeout(this.flushTimer);
    this.tokenizer.write(bytes);
    if (!this.isOpen) return;
    const wait = this.tokenizer.patienceMs;
    this.flushTimer = wait ? this.flushAfter(wait) : undefined;
    this.deliver();
  }

  private deliver(): void {
    for (let key = this.keys.shift(); key; key = this.keys.shift()) this.listener.onKey(key);
    this.listener.onInput();
  }

  /** Timers run before input is read, so the rest of a sequence gets one more turn of the loop to show up. */
  private flushAfter(wait: number): NodeJS.Timeout {
    const flush = (): void => {
      if (timer !== this.flushTimer) return;
      this.tokenizer.flush();
      this.deliver();
    };
    const timer = setTimeout(() => setImmediate(flush), wait);
    return timer;
  }
}
