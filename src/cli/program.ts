import { Command, Option } from 'commander';
import manifest from '../../package.json' with { type: 'json' };
import { DEMOS } from '../files/demos.ts';
import type { Source } from '../viewer/settings/command.ts';
import { type Kind, oneOf } from '../viewer/settings/kinds.ts';
import { type Choices, DEFAULT_OPTIONS } from '../viewer/settings/options.ts';
import type { Group, Setting } from '../viewer/settings/setting.ts';
import { PICTURE_GROUPS, SETTINGS, WATCH } from '../viewer/settings/table.ts';
import { UsageError } from './errors.ts';
import { FORMAT, FRAMES, type Request } from './output.ts';

const EXAMPLES = `
Examples:
  ttymesh bunny.obj                      spin a model; ? lists the keys
  ttymesh render bunny.obj -o bunny.png  save a picture
  ttymesh render bunny.obj -o spin.gif   save one turn as an animation
  ttymesh lesson rotation                learn how it is drawn
  ttymesh info bunny.obj                 count and measure`;

const PATHS_HELP = 'models, scene files, folders, or - for standard input';
const DEMO = oneOf(
  'NAME',
  DEMOS.map(({ name }) => name),
);

function valid<T>(value: T | null, name: string, expected: string, text: string): T {
  if (value === null) throw new UsageError(`--${name} takes ${expected}, not '${text}'`);
  return value;
}

/** An option of a command itself, which is no setting. */
const commandOption = <T>(name: string, kind: Pick<Kind<T>, 'placeholder' | 'expected' | 'parse'>, help: string) =>
  new Option(`--${name} <${kind.placeholder}>`, help).argParser((text) =>
    valid(kind.parse(text), name, kind.expected, text),
  );

const demoOption = (): Option => commandOption('demo', DEMO, `a bundled model: ${DEMO.expected}`);

function refuseOutput(): never {
  throw new UsageError('-o belongs to render, as in: ttymesh render PATH -o FILE');
}

/** Each use of the option adds to `choices` at once, which keeps lights of both kinds in their order. */
function addSetting(command: Command, setting: Setting, choices: Choices): void {
  const { name, field, placeholder, expected, help, byDefault } = setting;
  const add = (option: Option, fixedText?: string): void => {
    command.addOption(option).on(`option:${option.name()}`, (given: string) => {
      const text = fixedText ?? given;
      Object.assign(choices, valid(setting.parse(text, choices), name, expected, text));
    });
  };
  if (placeholder) {
    add(new Option(`--${name} <${placeholder}>`, byDefault ? `${help} (default: ${byDefault})` : help));
  } else {
    // A switch has both forms, as a scene file may have set it either way. Help shows the one that departs.
    const isOn = DEFAULT_OPTIONS[field] === true;
    add(new Option(`--${name}`, help).hideHelp(isOn), 'on');
    add(new Option(`--no-${name}`, `without ${help}`).hideHelp(!isOn), 'off');
  }
}

function addSettings(command: Command, groups: readonly Group[], choices: Choices): void {
  for (const group of groups) {
    command.optionsGroup(`${group}:`);
    for (const setting of SETTINGS[group]) addSetting(command, setting, choices);
  }
  command.optionsGroup('Options:');
}

async function sourcesOf(paths: string[], demo: string | undefined): Promise<Source[]> {
  if (demo && paths.length > 0) throw new UsageError('give either --demo or paths, not both');
  if (demo) return DEMOS.filter(({ name }) => name === demo).map(({ path }) => ({ path, demo }));
  if (paths.length === 0) throw new UsageError('give a path, or --demo NAME');
  const { listModels } = await import('../files/list.ts');
  return listModels(paths).map((path) => ({ path }));
}

/** All of the bundled models, from the one that was asked for. */
function demosFrom(demo: string | undefined): Source[] {
  const first = Math.max(
    0,
    DEMOS.findIndex(({ name }) => name === demo),
  );
  return [...DEMOS.slice(first), ...DEMOS.slice(0, first)].map(({ name, path }) => ({ path, demo: name }));
}

/** A lesson decides the rest of its picture itself. */
const LESSON_SETTINGS = ['display', 'colors', 'size', 'fps'];

function addLessonCommand(program: Command, choices: Choices): void {
  const lesson = program
    .command('lesson')
    .description('learn how a 3D picture is made; with no name, choose from a menu')
    .argument('[name]', 'a lesson from --list')
    .argument('[file]', 'your own model, for the steps where any will do')
    .option('--list', 'print the lessons, one a line')
    .addOption(
      commandOption('step', { ...FRAMES, expected: 'a whole number from 1' }, 'the step to start at, or to save'),
    )
    .option('-o, --output <FILE>', 'save the step as a slide; the extension picks the format')
    .addOption(commandOption('format', FORMAT, FORMAT.expected))
    .addOption(commandOption('frames', FRAMES, 'frames in a loop, played at 25 a second (default: 200)'))
    .action(async (name, file, request) => (await import('./lesson.ts')).lesson(name, file, choices, request));
  for (const setting of Object.values(SETTINGS).flat()) {
    if (LESSON_SETTINGS.includes(setting.name)) addSetting(lesson, setting, choices);
    if (setting.name === 'background')
      addSetting(lesson, { ...setting, help: 'the color of a slide', byDefault: 'near black' }, choices);
  }
}

async function draw(sources: Source[], choices: Choices, request: Request, paths: string[]): Promise<void> {
  if (choices.watch) return (await import('./watch.ts')).renderOnChange(sources, choices, request, paths);
  return (await import('./render.ts')).render(sources, choices, request);
}

/** Each command's code is loaded only when it runs. */
export function createProgram(): Command {
  const choices: Choices = {};
  const program = new Command('ttymesh')
    .description('Shows 3D models in the terminal. With no path, it opens the bundled ones.')
    .enablePositionalOptions()
    .exitOverride()
    .configureOutput({ outputError: () => {} })
    .argument('[paths...]', PATHS_HELP)
    .addOption(demoOption())
    .addOption(new Option('-o, --output <FILE>').hideHelp().argParser(refuseOutput))
    .version(manifest.version)
    .helpCommand(true)
    .addHelpText('after', EXAMPLES)
    .action(async (paths: string[], { demo }) => {
      const sources = paths.length > 0 ? await sourcesOf(paths, demo) : demosFrom(demo);
      if (process.stdout.isTTY && process.env.TERM !== 'dumb')
        return (await import('./view.ts')).view(sources, choices, paths);
      return draw(paths.length > 0 ? sources : sources.slice(0, 1), choices, {}, paths);
    });
  addSettings(program, Object.keys(SETTINGS) as Group[], choices);

  const render = program
    .command('render')
    .description('draw a still, an animation or a sheet of several models, as text or into a file')
    .argument('[paths...]', PATHS_HELP)
    .option(
      '-o, --output <FILE>',
      'where to write: the extension picks the format, DIR/ gets a file for each model, and - is standard output',
    )
    .addOption(commandOption('format', FORMAT, FORMAT.expected))
    .addOption(commandOption('frames', FRAMES, 'frames in a loop, played at 25 a second (default: 100, or the clip)'))
    .addOption(demoOption())
    .action(async (paths: string[], _, command: Command) => {
      const { demo, ...request } = command.optsWithGlobals();
      await draw(await sourcesOf(paths, demo), choices, request, paths);
    });
  addSetting(render, WATCH, choices);
  addSettings(render, PICTURE_GROUPS, choices);

  program
    .command('info')
    .description('say what is in a file')
    .argument('[paths...]', PATHS_HELP)
    .option('--json', 'one object a file, one a line')
    .option('--check', 'exit with 1 if a model has a defect')
    .option('--long', 'every fact of each file, in place of the table for several')
    .addOption(demoOption())
    .action(async (paths: string[], _, command: Command) => {
      const { demo, ...request } = command.optsWithGlobals();
      await (await import('./info.ts')).info(await sourcesOf(paths, demo), request);
    });
  addLessonCommand(program, choices);
  return program;
}
