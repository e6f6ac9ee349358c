import type { Image } from '../image/image.ts';
import type { Capabilities, ColorDepth } from '../present/capabilities.ts';
import type { DisplayName, PixelGrid } from '../present/displays.ts';
import type { Label } from '../present/label.ts';

export type TerminalEvent =
  /** A printable key is its character ('x', 'X', ' ', '?'); others are 'UP', 'SHIFT_TAB', 'ENTER', 'ESCAPE', 'CTRL_C'. */
  | { readonly type: 'key'; readonly name: string }
  /** Cells moved since the last event, right and down. */
  | { readonly type: 'drag'; readonly columns: number; readonly rows: number }
  /** 1 is away from the user, -1 toward. */
  | { readonly type: 'wheel'; readonly steps: number }
  /** The screen needs a new frame. Also sent on return from a suspend. */
  | { readonly type: 'resize' }
  | { readonly type: 'capabilities' }
  /** `isReady` has turned true. */
  | { readonly type: 'ready' };

export interface Frame {
  /** Of the size that `Terminal.pixelGrid` gave. */
  readonly image: Image;
  readonly display: DisplayName;
  readonly colors: ColorDepth;
  /** The picture's cells, from the top left. Labels may lie anywhere on the screen. */
  readonly columns: number;
  readonly rows: number;
  readonly labels: readonly Label[];
  /** More frames follow at once, so a slow link may get a rougher one. */
  readonly isMoving: boolean;
}

export interface Terminal {
  readonly size: { readonly columns: number; readonly rows: number };
  readonly capabilities: Capabilities;
  /** Whether a frame shown now would go out without queueing. When false, wait for the `ready` event. */
  readonly isReady: boolean;
  /** Whether the last frame has gone out in full. The terminal refines a still frame by itself until it has. */
  readonly isExact: boolean;
  /** Over the last second or so. */
  readonly link: { readonly framesPerSecond: number; readonly bytesPerSecond: number };
  /** The image to render. Displays of real pixels ask for fewer while moving. */
  pixelGrid(display: DisplayName, columns: number, rows: number, isMoving: boolean): PixelGrid;
  /** The image may be reused as soon as `isReady` is true. */
  show(frame: Frame): void;
  /** Gives the terminal back, after the replies still under way. Signals, errors and Ctrl-Z need no call. */
  close(): Promise<void>;
}

/** Takes over the terminal of standard output. Keys come from /dev/tty when standard input is something else. */
export declare function openTerminal(onEvent: (event: TerminalEvent) => void): Terminal;
