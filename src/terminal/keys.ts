// The one place that knows terminal-kit. It names keys and mouse reports, and gets only whole ones:
// its parser loops forever on half a character.
import { createRequire } from 'node:module';
import { PassThrough, Writable } from 'node:stream';
import { PASTE_START } from './tokenizer.ts';

/** The left button was pressed and released in one cell, which is counted from 0 at the top left. */
export interface Click {
  readonly type: 'click';
  readonly column: number;
  readonly row: number;
  /** Set by the frame loop, which has the clock, on the second click of a pair. */
  readonly isDouble?: boolean;
}

/** Cells moved since the last event, right and down. */
export interface Drag {
  readonly type: 'drag';
  readonly columns: number;
  readonly rows: number;
  /** With a modifier, or another button than the left. */
  readonly isSecondary?: boolean;
  /** In the first move with the left button: the cell where it was pressed. */
  readonly from?: Pick<Click, 'column' | 'row'>;
}

export type InputEvent =
  | Click
  | Drag
  /**
   * A printable key is its character ('x', 'X', ' ', '?'); others are 'UP', 'SHIFT_TAB', 'ENTER', 'ESCAPE', 'CTRL_C'.
   * 'PASTE' has a `text`. 'ESCAPE_OR_ALT' comes before a key that had Alt, or that followed Escape closely: the bytes
   * are the same, and tmux and screen hold Escape back for long enough to make the second common.
   */
  | { readonly type: 'key'; readonly name: string; readonly text?: string }
  /** 1 is away from the user, -1 toward. */
  | { readonly type: 'wheel'; readonly steps: number };

interface MouseReport {
  readonly x: number;
  readonly y: number;
  /** The report's button number, with its modifier bits. */
  readonly code: number;
}

interface TerminalKit {
  createTerminal(options: object): {
    grabInput(options: object): void;
    on(event: 'key', listener: (name: string) => void): void;
    on(event: 'mouse', listener: (name: string, report: MouseReport) => void): void;
  };
}

/** terminal-kit gives sideways scrolling the names of the wheel. */
const SIDEWAYS = 2;
/** The bits of a report's code for the middle and right buttons, Shift, Alt and Ctrl. */
const SECONDARY = 0b11111;
/** It erases a word in a shell, as Ctrl-W does. */
const ALT_BACKSPACE = '\x1b\x7f';

/** Loads terminal-kit, which takes some 50 ms, and returns the function that takes each sequence. */
export function createKeyReader(onEvent: (event: InputEvent) => void): (sequence: string) => void {
  const kit: TerminalKit = createRequire(import.meta.url)('terminal-kit');
  const stdin = new PassThrough();
  // Its own codes go nowhere, because the modes must be set before it loads and reset on any signal.
  const stdout = new Writable({ write: (_chunk, _encoding, done) => done() });
  const terminal = kit.createTerminal({
    stdin,
    stdout,
    stderr: stdout,
    isTTY: false,
    generic: 'xterm',
    appId: 'xterm-truecolor',
  });
  terminal.grabInput({});
  const names: string[] = [];
  terminal.on('key', (name) => names.push(name));

  let pointer: MouseReport | undefined;
  /** The press that may yet become a click. */
  let press: MouseReport | undefined;
  terminal.on('mouse', (name, report) => {
    if (name.startsWith('MOUSE_WHEEL')) {
      if (!(report.code & SIDEWAYS)) onEvent({ type: 'wheel', steps: name === 'MOUSE_WHEEL_UP' ? 1 : -1 });
    } else if (name === 'MOUSE_DRAG' || name === 'MOUSE_MOTION') {
      // Motion is reported only while a button is down.
      const isSecondary = (report.code & SECONDARY) !== 0 || undefined;
      const from = press && { column: press.x - 1, row: press.y - 1 };
      if (pointer)
        onEvent({ type: 'drag', columns: report.x - pointer.x, rows: report.y - pointer.y, isSecondary, from });
      if (report.x !== press?.x || report.y !== press.y) press = undefined;
      pointer = report;
    } else if (name.includes('BUTTON')) {
      if (name === 'MOUSE_LEFT_BUTTON_RELEASED' && report.x === press?.x && report.y === press.y)
        onEvent({ type: 'click', column: report.x - 1, row: report.y - 1 });
      pointer = name.endsWith('PRESSED') ? report : undefined;
      press = report.code & SECONDARY ? undefined : pointer;
    }
  });
  function read(sequence: string): void {
    stdin.emit('data', Buffer.from(sequence));
    // A sequence that it does not know comes out as Escape and then its letters.
    const [name, ...more] = names.splice(0);
    if (name && more.length === 0) onEvent({ type: 'key', name });
  }
  return (sequence) => {
    if (sequence.startsWith(PASTE_START))
      onEvent({ type: 'key', name: 'PASTE', text: sequence.slice(PASTE_START.length) });
    else if (sequence === ALT_BACKSPACE) onEvent({ type: 'key', name: 'CTRL_W' });
    else if (/^\x1b.$/su.test(sequence)) {
      onEvent({ type: 'key', name: 'ESCAPE_OR_ALT' });
      read(sequence.slice(1));
    } else read(sequence);
  };
}
