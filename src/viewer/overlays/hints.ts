// The keys that the status line names, as many as there is room for.
import { sharperDisplay } from '../../present/capabilities.ts';
import { BOLD, DIM, type Line, lineWidth } from '../../present/text-layout.ts';
import { optionsOf } from '../in-effect.ts';
import { isRobot } from '../pose.ts';
import type { ViewerState } from '../state.ts';

/** In the order in which they are written. */
const HINTS = {
  joints: ['1', 'joints'],
  sharper: ['!', 'sharper'],
  turn: ['x y z', 'turn'],
  light: ['w a s d', 'light'],
  files: ['F', 'files'],
  settings: ['Tab', 'settings'],
  search: ['/', 'find'],
  help: ['?', 'help'],
  quit: ['q', 'quit'],
};

export type Hint = keyof typeof HINTS;

/** Those that apply, the most needed first. */
export function hintsOf(state: ViewerState): Hint[] {
  const { file, sources, screen, choices } = state;
  const { display, colors } = optionsOf(state);
  const hints: (Hint | false | undefined)[] = [
    'help',
    // Without it, nobody would guess that a robot can move.
    file.status === 'shown' && isRobot(file.scene) && 'joints',
    'quit',
    'turn',
    'light',
    !choices.display && sharperDisplay(screen.capabilities, display, colors) && 'sharper',
    sources.length > 1 && !sources[0].demo && 'files',
    'search',
    'settings',
  ];
  return hints.filter((hint) => typeof hint === 'string');
}

/** Whether the first screen can do without it. */
export const isMinor = (hint: Hint): boolean => hint === 'search' || hint === 'settings';

export const hintLine = (hints: readonly Hint[]): Line =>
  Object.entries(HINTS)
    .filter(([name]) => hints.includes(name as Hint))
    .flatMap(
      ([, [key, action]]): Line => [
        [` ${key}`, BOLD],
        [` ${action} `, DIM],
      ],
    );

/** The first of them that fit together. */
export const fittingHints = (hints: readonly Hint[], columns: number): Hint[] =>
  hints.filter((_, i) => lineWidth(hintLine(hints.slice(0, i + 1))) <= columns);
