// The questions are from xterm's "Control Sequences" and from kitty's graphics protocol.
import { fromSrgb } from '../image/color.ts';
import type { Capabilities } from '../present/capabilities.ts';
import { type CellSize, type DisplayName, hasRealPixels } from '../present/displays.ts';
import type { TerminalSize } from './device.ts';
import { demandedColors, guessCapabilities, isMultiplexed } from './environment.ts';

const ASK_BACKGROUND = '\x1b]11;?\x1b\\';
export const ASK_SIZES = '\x1b[16t\x1b[14t';
const ASK_SIXEL_AREA = '\x1b[?2;1;0S';
const ASK_NAME = '\x1b[>0q';
/** Sets an RGB color and reads it back. This finds truecolor over SSH, which drops COLORTERM. */
const ASK_TRUECOLOR = '\x1b[48;2;1;2;3m\x1bP$qm\x1b\\\x1b[0m';
const ASK_KITTY = '\x1b_Gi=31,s=1,v=1,a=q,t=d,f=24;AAAA\x1b\\';
const ASK_FEATURES = '\x1b[c';

const BY_SHARPNESS: readonly DisplayName[] = [
  'ascii',
  'braille',
  'half',
  'quadrant',
  'sextant',
  'octant',
  'sixel',
  'iterm',
  'kitty',
];

/** No question tells whether a font has a glyph, so these go by the name of a terminal that draws them itself. */
const DISPLAYS_BY_NAME: [RegExp, DisplayName[]][] = [
  [/^(kitty|ghostty|foot|WezTerm)/i, ['sextant']],
  [/^(kitty\((0\.[4-9]\d|[1-9])|ghostty (1\.[2-9]|[2-9])|foot\((1\.[2-9]\d|[2-9]))/i, ['octant']],
  [/^(iTerm2|WezTerm|mintty)/i, ['iterm']],
];
const TRUECOLOR_NAME = /^(kitty|ghostty|foot|WezTerm|iTerm2|mintty|tmux|Konsole|VTE|contour|xterm\.js)/i;
/** xterm reports the smaller of its window and its limit for images, which is this unless changed. */
const XTERM_SIXEL_LIMIT = 1000;

export function questions(env: NodeJS.ProcessEnv): string {
  if (env.TERM === 'dumb' || env.TERM === 'linux') return '';
  // tmux takes kitty's question for a title, and screen hands the other to the terminal outside as text.
  const direct = isMultiplexed(env) ? '' : ASK_TRUECOLOR + ASK_KITTY + ASK_SIXEL_AREA;
  return ASK_BACKGROUND + ASK_SIZES + ASK_NAME + direct + ASK_FEATURES;
}

/** Gathers the terminal's replies into capabilities. */
export class ReplyCollector {
  capabilities: Capabilities;
  private readonly env: NodeJS.ProcessEnv;
  private knowsCellSize = false;

  constructor(env: NodeJS.ProcessEnv) {
    this.env = env;
    this.capabilities = guessCapabilities(env);
  }

  /** Returns whether the reply changed anything. */
  learn(reply: string, size: TerminalSize): boolean {
    const learned = { ...this.capabilities, ...this.read(reply, size) };
    if (JSON.stringify(learned) === JSON.stringify(this.capabilities)) return false;
    this.capabilities = learned;
    return true;
  }

  private read(reply: string, size: TerminalSize): Partial<Capabilities> {
    const background = /^\x1b\]11;rgba?:([\da-f]{1,4})\/([\da-f]{1,4})\/([\da-f]{1,4})/i.exec(reply);
    if (background) {
      const [red, green, blue] = background.slice(1).map((hex) => Number.parseInt(hex, 16) / (16 ** hex.length - 1));
      return { background: fromSrgb(red, green, blue) };
    }
    if (/^\x1bP[01]\$r.*48[:;]2[:;]+(\d*:)?1[:;]2[:;]3/.test(reply)) return this.withTruecolor();
    if (reply.startsWith('\x1b_Gi=31;OK')) return this.withDisplays(['kitty']);
    if (/^\x1b\[\?\d+(;\d+)*;4(;\d*)*c$/.test(reply)) return this.withDisplays(['sixel']);
    if (reply.startsWith('\x1bP>|')) {
      const name = reply.slice(4);
      const displays = DISPLAYS_BY_NAME.flatMap(([pattern, names]) => (pattern.test(name) ? names : []));
      return { ...this.withDisplays(displays), ...(TRUECOLOR_NAME.test(name) && this.withTruecolor()) };
    }
    return { cellSize: { ...this.capabilities.cellSize, ...this.readSize(reply, size) } };
  }

  private readSize(reply: string, { columns, rows }: TerminalSize): Partial<CellSize> {
    const [, kind, first, second] = /^\x1b\[(6|4|\?2;0);(\d+);(\d+)[tS]$/.exec(reply) ?? [];
    const [a, b] = [Number(first), Number(second)];
    if (kind === '6') return this.withCellSize(b, a);
    if (kind === '4') return this.knowsCellSize ? {} : this.withCellSize(b / columns, a / rows);
    if (!kind || !a || !b) return {};

    // xterm tells its size in no other way. Where a side is cut off, cells are taken to be twice as high as wide.
    const [isWidthCut, isHeightCut] = [a === XTERM_SIXEL_LIMIT, b === XTERM_SIXEL_LIMIT];
    const limit = isWidthCut || isHeightCut ? { sixelLimit: { width: a, height: b } } : {};
    if (this.knowsCellSize || (isWidthCut && isHeightCut)) return limit;
    const width = isWidthCut ? b / rows / 2 : a / columns;
    return { ...limit, ...this.withCellSize(width, isHeightCut ? 2 * width : b / rows) };
  }

  private withCellSize(width: number, height: number): Partial<CellSize> {
    const isPlausible = width >= 2 && height >= width && height <= Math.min(4 * width, 256);
    this.knowsCellSize ||= isPlausible;
    return isPlausible ? { width: Math.floor(width), height: Math.floor(height) } : {};
  }

  private withTruecolor(): Partial<Capabilities> {
    return { colors: demandedColors(this.env) ?? 'truecolor' };
  }

  private withDisplays(added: DisplayName[]): Partial<Capabilities> {
    const { displays, unicode } = this.capabilities;
    const usable = added.filter((name) => unicode || hasRealPixels(name));
    return { displays: BY_SHARPNESS.filter((name) => displays.includes(name) || usable.includes(name)) };
  }
}
