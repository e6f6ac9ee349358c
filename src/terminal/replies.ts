// The questions are from xterm's "Control Sequences" and from kitty's graphics protocol. They go out in rounds,
// because some do harm in the wrong terminal: st scrolls on the one for sixel, and tmux takes kitty's for a title.
import { fromSrgb } from '../image/color.ts';
import type { Capabilities } from '../present/capabilities.ts';
import { type CellSize, type DisplayName, hasRealPixels, type PutInFile } from '../present/displays.ts';
import type { TerminalSize } from './device.ts';
import { demandedColors, guessCapabilities, isMultiplexed } from './environment.ts';
import { askTmux, type OuterTerminals } from './tmux.ts';

const ASK_BACKGROUND = '\x1b]11;?\x1b\\';
const ASK_SIZES = '\x1b[16t\x1b[14t';
const ASK_SIXEL_AREA = '\x1b[?2;1;0S';
const ASK_NAME = '\x1b[>0q';
/** Sets an RGB color and reads it back. This finds truecolor over SSH, which drops COLORTERM. */
const ASK_TRUECOLOR = '\x1b[48;2;1;2;3m\x1bP$qm\x1b\\\x1b[0m';
const ASK_KITTY = '\x1b_Gi=31,s=1,v=1,a=q,t=d,f=24;AAAA\x1b\\';
const askKittyFile = (path: string): string =>
  `\x1b_Gi=32,s=1,v=1,a=q,t=t,f=24;${Buffer.from(path).toString('base64')}\x1b\\`;
/** Every terminal answers this, so it ends a round. */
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

const PIXEL_DISPLAYS = BY_SHARPNESS.filter(hasRealPixels);

interface Needs {
  /** Without them, the first round is enough. */
  readonly wantsPixels?: boolean;
  /** With it, kitty is asked whether it can read our files. */
  readonly putInFile?: PutInFile;
}

/** Gathers the terminal's replies into capabilities, and decides from them what else to ask. */
export class ReplyCollector {
  capabilities: Capabilities;
  /** Whether the first round is over, which tells a terminal from a multiplexer. */
  isIdentified = false;
  readsFiles = false;
  /** What tmux has said, if that is what answers. */
  outer: OuterTerminals | undefined;
  /** The terminal's name and version. */
  name = '';
  private readonly env: NodeJS.ProcessEnv;
  private readonly needs: Needs;
  private questions = '';
  private isFirstRound = true;
  private knowsCellSize = false;

  constructor(env: NodeJS.ProcessEnv, needs: Needs = { wantsPixels: true }) {
    this.env = env;
    this.needs = needs;
    this.capabilities = guessCapabilities(env);
  }

  /** The first round of questions. */
  begin(): string {
    const { env } = this;
    if (env.TERM === 'dumb' || env.TERM === 'linux') return '';
    this.isFirstRound = true;
    // screen hands the question for truecolor to the terminal outside, as text.
    return ASK_BACKGROUND + ASK_SIZES + ASK_NAME + (isMultiplexed(env) ? '' : ASK_TRUECOLOR) + ASK_FEATURES;
  }

  /** A new size may come from a new font, or in tmux from another terminal. */
  afterResize(): string {
    const { isInTmux, displays } = this.capabilities;
    return ASK_SIZES + (isInTmux ? ASK_FEATURES : displays.includes('sixel') ? ASK_SIXEL_AREA : '');
  }

  /** The questions that the replies so far have led to. */
  takeQuestions(): string {
    const { questions } = this;
    this.questions = '';
    return questions;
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
    if (reply.startsWith('\x1b_G')) return this.readKitty(reply);
    if (/^\x1b\[\?[\d;]*c$/.test(reply)) return this.readFeatures(reply.slice(3, -1).split(';'));
    if (reply.startsWith('\x1bP>|')) return this.readName(reply.slice(4, -2));
    return { cellSize: { ...this.capabilities.cellSize, ...this.readSize(reply, size) } };
  }

  private readName(name: string): Partial<Capabilities> {
    this.name = name;
    return {
      ...this.withDisplays(DISPLAYS_BY_NAME.flatMap(([pattern, names]) => (pattern.test(name) ? names : []))),
      ...(TRUECOLOR_NAME.test(name) && this.withTruecolor()),
      ...(name.startsWith('tmux') && { isInTmux: true }),
      // Konsole keeps every iTerm2 image until the screen is erased. It has kitty's, which can be deleted.
      ...(name.startsWith('Konsole') && { blocked: ['iterm'] }),
    };
  }

  private readKitty(reply: string): Partial<Capabilities> {
    if (reply.startsWith('\x1b_Gi=32;')) this.readsFiles = reply.includes(';OK');
    if (!reply.startsWith('\x1b_Gi=31;OK')) return {};
    const path = this.needs.putInFile?.(new Uint8Array(3));
    if (path) this.questions += askKittyFile(path);
    return this.withDisplays(['kitty']);
  }

  private readFeatures([model, ...features]: string[]): Partial<Capabilities> {
    const { isFirstRound } = this;
    this.isFirstRound = false;
    this.isIdentified = true;
    if (this.capabilities.isInTmux) return this.readTmux(features.includes('4'));
    if (!this.needs.wantsPixels) return {};
    // Zellij lists sixel whatever is outside it, and has no way to tell.
    const hasSixel = features.includes('4') && !this.name.startsWith('Zellij');
    // screen, an old tmux and Apple's Terminal pass for a nameless VT100. Kitty's question would become text or a title.
    if (model === '1' && !hasSixel && !this.name) {
      const { env } = this;
      return isMultiplexed(env) || env.TMUX || env.STY ? { blocked: PIXEL_DISPLAYS } : {};
    }
    if (!isFirstRound) return this.withDisplays(hasSixel ? ['sixel'] : []);
    this.questions += ASK_KITTY + (hasSixel ? ASK_SIXEL_AREA + ASK_FEATURES : '');
    return {};
  }

  private readTmux(hasSixel: boolean): Partial<Capabilities> {
    const outer = askTmux(this.env) ?? this.outer;
    this.outer = outer;
    const shown = outer?.displays.filter((name) => hasSixel || name !== 'sixel') ?? [];
    const { displays } = this.capabilities;
    const cellSize = {
      ...this.capabilities.cellSize,
      ...(outer && this.withCellSize(outer.cellWidth, outer.cellHeight)),
    };
    // tmux rounds an image up to whole cells.
    const [width, height] = [cellSize.width, cellSize.height].map(
      (side) => XTERM_SIXEL_LIMIT - (XTERM_SIXEL_LIMIT % side),
    );
    // Whoever asks for a display by name may know better, unless it cannot get through.
    const mayWork = { sixel: hasSixel && outer?.hasSixel !== false, kitty: outer?.passesThrough !== false };
    return {
      colors: demandedColors(this.env) ?? outer?.colors ?? 'truecolor',
      displays: [...displays.filter((name) => !hasRealPixels(name)), ...shown],
      blocked: ['iterm', ...(['sixel', 'kitty'] as const).filter((name) => !mayWork[name])],
      cellSize: { ...cellSize, sixelLimit: outer?.hasXterm ? { width, height } : undefined },
    };
  }

  private readSize(reply: string, { columns, rows }: TerminalSize): Partial<CellSize> {
    const [, kind, first, second] = /^\x1b\[(6|4|\?2;0);(\d+);(\d+)[tS]$/.exec(reply) ?? [];
    const [a, b] = [Number(first), Number(second)];
    if (kind === '6') return this.withCellSize(b, a);
    if (kind === '4') return this.knowsCellSize ? {} : this.withCellSize(b / columns, a / rows);
    if (!kind || !a || !b) return {};

    // xterm tells its size in no other way. Where a side is cut off, cells are taken to be twice as high as wide.
    const [isWidthCut, isHeightCut] = [a === XTERM_SIXEL_LIMIT, b === XTERM_SIXEL_LIMIT];
    const limit = { sixelLimit: isWidthCut || isHeightCut ? { width: a, height: b } : undefined };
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
