import type { Command, Help, Option } from 'commander';
import { wrapped } from '../../present/text-layout.ts';

export type HelpEntry = readonly [term: string, description: string];
export type HelpSection = readonly [heading: string, entries: readonly HelpEntry[]];

/** By command. */
export const EXAMPLES: Readonly<Record<string, readonly HelpEntry[]>> = {
  ttymesh: [
    ['ttymesh', 'spin a bundled model; ? lists the keys'],
    ['ttymesh part.stl --defects', 'see where a mesh is broken'],
    ['ttymesh render part.stl -o part.png', 'save a picture'],
    ['ttymesh info part.stl', 'count and measure'],
    ['ttymesh lesson rotation', 'learn how it is drawn'],
    ['ttymesh help render', 'the options of one command'],
  ],
  render: [
    ['ttymesh render part.stl', 'draw it once, as text'],
    ['ttymesh render part.stl -o part.png', 'save a picture'],
    ['ttymesh render part.stl -o spin.gif', 'save one turn as an animation'],
    ['ttymesh render runs/ -o sheet.png', 'a contact sheet of a folder'],
    ['ttymesh render runs/ -o thumbs/', 'a picture for each model'],
  ],
  info: [
    ['ttymesh info part.stl', 'its size, volume and defects'],
    ['ttymesh info runs/', 'a table of a folder'],
    ['ttymesh info --check part.stl', 'test it in a script'],
    ['ttymesh info --bores part.stl', 'list its round holes'],
    ['ttymesh info --check --min-wall 0.8 part.stl', 'fail on a thin wall'],
  ],
  diff: [
    ['ttymesh diff old.stl new.stl', 'what changed, and where'],
    ['ttymesh diff a.stl scan.ply --tolerance 0.2', 'test a scan in a script'],
    ['ttymesh --diff old.stl new.stl', 'see the changes in the viewer'],
  ],
  lesson: [
    ['ttymesh lesson', 'choose from a menu'],
    ['ttymesh lesson z-buffer --step 4', 'start at a step'],
    ['ttymesh lesson normals -o slide.png', 'save the first step as a slide'],
  ],
  completions: [
    ['source <(ttymesh completions bash)', 'in ~/.bashrc'],
    ['source <(ttymesh completions zsh)', 'in ~/.zshrc, after compinit'],
    ['ttymesh completions fish | source', 'in ~/.config/fish/config.fish'],
  ],
  man: [['ttymesh man | man -l -', 'read it where it is not installed']],
  help: [['ttymesh help render', 'the same as ttymesh render --help']],
};

export const visibleOptions = (command: Command): Option[] => command.createHelp().visibleOptions(command);

export const synopsisOf = (command: Command): string =>
  `${command.parent ? 'ttymesh ' : ''}${command.name()} ${command.usage()}`.trim();

/** All that there is to list of a command, in the order of both `--help` and the man page. */
export function sectionsOf(command: Command): HelpSection[] {
  const sections = new Map<string, HelpEntry[]>();
  const add = (heading: string, term: string, description: string): void => {
    sections.set(heading, [...(sections.get(heading) ?? []), [term, description]]);
  };
  for (const each of command.commands) add('Commands', each.name(), each.summary());
  for (const each of command.registeredArguments) add('Arguments', each.name(), each.description);
  for (const { helpGroupHeading = 'Options', flags, description } of visibleOptions(command)) {
    add(helpGroupHeading, flags.replace(/[<>]/g, ''), description);
  }
  return [...sections];
}

const COLUMNS = 80;
const TERM_COLUMNS = 22;

/** A term that is too long for its column gets a line of its own. */
function listed([heading, entries]: HelpSection, termColumns: number): string[] {
  const lines = entries.flatMap(([term, description]) => {
    const rest = wrapped(description, COLUMNS - termColumns - 4).map((line) => `${' '.repeat(termColumns + 4)}${line}`);
    const start = `  ${term}`;
    return term.length > termColumns ? [start, ...rest] : rest.with(0, start + rest[0].slice(start.length));
  });
  return ['', `${heading}:`, ...lines];
}

export const formatHelp: Help['formatHelp'] = (command) => {
  const examples = EXAMPLES[command.name()] ?? [];
  return [
    `Usage: ${synopsisOf(command)}`,
    ...(command.parent ? [] : ['       ttymesh COMMAND [options] ...']),
    '',
    ...wrapped(command.description(), COLUMNS),
    ...sectionsOf(command).flatMap((section) => listed(section, TERM_COLUMNS)),
    ...listed(['Examples', examples], Math.max(...examples.map(([term]) => term.length))),
    '',
  ].join('\n');
};
