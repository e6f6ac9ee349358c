// The man page, in the man(7) macros of roff.
import type { Command } from 'commander';
import { keyHelp } from '../view.ts';
import { EXAMPLES, type HelpEntry, type HelpSection, sectionsOf, synopsisOf } from './help.ts';

const STATUSES: readonly HelpEntry[] = [
  ['0', 'all is done; for diff, the models are the same'],
  ['1', 'an input or output failed, or info --check found a fault; for diff, the models differ'],
  ['2', 'wrong usage; for diff, any trouble'],
];

const ENVIRONMENT: readonly HelpEntry[] = [
  ['NO_COLOR', 'turns colors off, unless --colors or FORCE_COLOR is given'],
  ['FORCE_COLOR', '1, 2 or 3 sets 16 colors, 256 colors or truecolor, whatever the terminal says'],
  ['TTYMESH_THREADS', 'the most threads that share the frames of an animation, a large PNG, or many models'],
  ['TERM', 'with the value dumb, the viewer acts as render'],
];

/** The empty `\&` keeps a period or a quote at the start of a line from being taken for a request. */
const escaped = (text: string): string =>
  `\\&${text.replaceAll('\\', '\\e').replaceAll('-', '\\-').replaceAll("'", '\\(aq').replaceAll('~', '\\(ti')}`;

const tagged = (entries: readonly HelpEntry[]): string[] =>
  entries.flatMap(([term, description]) => ['.TP', `\\fB${escaped(term)}\\fR`, escaped(description)]);

const subsection = ([heading, entries]: HelpSection): string[] => [`.SS ${heading}`, ...tagged(entries)];

export function manPage(program: Command): string {
  const shared = sectionsOf(program).filter(([heading]) => heading !== 'Commands');
  const isShared = ([heading]: HelpSection): boolean =>
    !['Arguments', 'Options'].includes(heading) && shared.some(([other]) => other === heading);
  const commands = [program, ...program.commands];
  return [
    `.TH TTYMESH 1 "" "ttymesh ${program.version()}"`,
    // Words are left whole and unspaced, so that an option can be searched for.
    '.nh',
    '.ad l',
    '.SH NAME',
    'ttymesh \\- a 3D model viewer for the terminal',
    '.SH SYNOPSIS',
    ...commands.flatMap((command) => [escaped(synopsisOf(command)), '.br']),
    '.SH DESCRIPTION',
    escaped(program.description()),
    '.SH OPTIONS',
    'render takes these too, but for those of the viewer alone.',
    ...shared.flatMap(subsection),
    '.SH COMMANDS',
    ...program.commands.flatMap((command) => [
      `.SS ${command.name()}`,
      escaped(command.description()),
      ...sectionsOf(command)
        .filter((section) => !isShared(section))
        .flatMap(([, entries]) => tagged(entries.filter(([term]) => !term.endsWith('--help')))),
    ]),
    '.SH KEYS',
    ...keyHelp().flatMap(subsection),
    '.SH "EXIT STATUS"',
    ...tagged(STATUSES),
    '.SH ENVIRONMENT',
    ...tagged(ENVIRONMENT),
    '.SH EXAMPLES',
    ...tagged([...new Map(Object.values(EXAMPLES).flat())]),
    '',
  ].join('\n');
}
