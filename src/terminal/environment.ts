import type { Capabilities, ColorDepth } from '../present/capabilities.ts';
import { DEFAULT_CELL_SIZE } from '../present/displays.ts';

type Environment = NodeJS.ProcessEnv;

// tmux counts, because it converts colors for the terminal outside it.
const TRUECOLOR_TERM =
  /^(tmux|alacritty|foot|wezterm|contour|rio|mintty|st(term)?\b)|kitty|ghostty|direct|truecolor|24bit/;
const TRUECOLOR_PROGRAM = /^(iTerm\.app|iTerm2|WezTerm|vscode|ghostty|mintty|Hyper)$/;
const BASIC_TERM = /^(linux|ansi|cons25|vt\d+|screen|rxvt)$|-(8|16)?color$/;
const FORCED_DEPTHS: Record<string, ColorDepth | undefined> = { 0: 'none', false: 'none', 2: '256', 3: 'truecolor' };

/** Whether tmux or GNU screen stands between the program and the terminal. */
export const isMultiplexed = ({ TERM = '' }: Environment): boolean => /^(tmux|screen)/.test(TERM);

/** The depth that the user demands, which no reply of the terminal overrules. FORCE_COLOR reads as in Node. */
export function demandedColors({ FORCE_COLOR, NO_COLOR }: Environment): ColorDepth | undefined {
  if (FORCE_COLOR) return FORCED_DEPTHS[FORCE_COLOR] ?? '16';
  return NO_COLOR ? 'none' : undefined;
}

function likelyColors(env: Environment): ColorDepth {
  const { TERM = '', COLORTERM = '', TERM_PROGRAM = '', LC_TERMINAL = '' } = env;
  if (TERM === 'dumb') return 'none';
  // GNU screen hands on the variables of the terminal outside it, but not its colors.
  if (env.STY && TERM.startsWith('screen')) return TERM.includes('256') ? '256' : '16';
  if (/^(truecolor|24bit)$/i.test(COLORTERM) || TRUECOLOR_TERM.test(TERM) || env.TMUX || env.WT_SESSION)
    return 'truecolor';
  if (TRUECOLOR_PROGRAM.test(TERM_PROGRAM) || TRUECOLOR_PROGRAM.test(LC_TERMINAL)) return 'truecolor';
  return BASIC_TERM.test(TERM) ? '16' : '256';
}

/** An unset locale says nothing: containers and SSH sessions often have none, behind a UTF-8 terminal. */
function allowsUnicode({ TERM, LC_ALL, LC_CTYPE, LANG }: Environment): boolean {
  const locale = LC_ALL || LC_CTYPE || LANG || '';
  const isPlainlyOther = /^(C|POSIX)$|\./.test(locale) && !/utf-?8/i.test(locale);
  return TERM !== 'dumb' && !isPlainlyOther;
}

/** What the environment alone says. It never touches the terminal, so it is safe on a pipe. */
export function guessCapabilities(env: Environment = process.env): Capabilities {
  const unicode = allowsUnicode(env);
  const hasSmallFont = env.TERM === 'linux';
  return {
    colors: demandedColors(env) ?? likelyColors(env),
    unicode,
    cellSize: DEFAULT_CELL_SIZE,
    displays: !unicode ? ['ascii'] : hasSmallFont ? ['ascii', 'half'] : ['ascii', 'braille', 'half', 'quadrant'],
  };
}
