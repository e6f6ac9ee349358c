// The commands and their options. Each command's code is loaded only when it runs.

import { Command, CommanderError } from 'commander';
import manifest from '../../package.json' with { type: 'json' };
import { UsageError } from '../base/errors.ts';
import { OUTPUT_FORMAT, type OutputRequest, outputOf, takesNotes } from '../export/output.ts';
import { DEMO_NAMES } from '../files/demos.ts';
import { statsOf, withLostBytes } from '../files/disk.ts';
import type { Inputs } from '../files/source.ts';
import { pairingOf } from '../settings/inspection.ts';
import { COUNT, oneOf } from '../settings/kinds.ts';
import type { Choices } from '../settings/options.ts';
import { GROUPS, PICTURE_GROUPS, settingNamed } from '../settings/table.ts';
import { isInteractive, print } from '../terminal/stdout.ts';
import { WrongWord } from './errors.ts';
import { allowedBy, checkStandardInput, demosFrom, inputsOf, recipeOf } from './sources.ts';
import { formatHelp } from './usage/help.ts';
import { addSetting, addSettings, checked, commandOption } from './usage/options.ts';

const DEMO = oneOf('NAME', DEMO_NAMES);
const SHELL = oneOf('SHELL', ['bash', 'zsh', 'fish']);

const withAllow = (command: Command): Command =>
  command.option('--allow <DIR>', 'side files, such as textures, may also come from DIR; repeatable', addFolder);

function addFolder(path: string, folders: string[] = []): string[] {
  if (!statsOf(path)) throw new UsageError(`--allow takes a folder, and '${path}' does not exist`);
  return [...folders, path];
}

const withModels = (command: Command): Command =>
  withAllow(command)
    .argument('[PATH...]', 'a model, scene file or folder; - is standard input')
    .addOption(commandOption('demo', DEMO, `a bundled model: ${DEMO.expected}`));

const addWord = (word: string, words: string[] = []): string[] => [...words, word];

/** These are no settings, so that no scene file, panel or printed command can ever hold a command to run. */
const withBuild = (command: Command): Command =>
  command
    .option('--build <COMMAND>', 'run it now and when a source is saved, and show the model', addWord)
    .option('--source <PATH>', 'a file or folder that --build reads; repeatable', addWord);

const withOutput = (command: Command, help: string, frames: string): Command =>
  command
    .option('-o, --output <FILE>', help)
    .addOption(commandOption('format', OUTPUT_FORMAT, `${OUTPUT_FORMAT.expected} (default: by the extension)`))
    .addOption(
      commandOption('frames', COUNT, `frames in an animation, which plays at 25 a second (default: ${frames})`),
    );

function printNote(note: string | undefined): void {
  if (note) process.stderr.write(`ttymesh: note: ${note}\n`);
}

async function draw(inputs: Inputs, choices: Choices, request: OutputRequest): Promise<void> {
  const { sources, passedOver } = inputs;
  // A watch may draw one model of many.
  const count = choices.watch && !pairingOf(choices) ? 1 : sources.length;
  if (passedOver && takesNotes(outputOf(request, count, choices))) printNote(passedOver);
  if (choices.watch) return (await import('../export/watch.ts')).renderOnChange(inputs, choices, request);
  return (await import('../export/render.ts')).exportPictures(sources, choices, request);
}

function addViewer(program: Command, choices: Choices): void {
  withBuild(withModels(program)).action(async (paths: string[], { demo }) => {
    const recipe = recipeOf(program, choices);
    const [first = ''] = paths;
    if (/^[a-z][\w-]*$/i.test(first) && !choices.watch && !statsOf(first)) {
      const mistake = (await import('./usage/mistakes.ts')).wrongCommand(program, first);
      if (mistake) throw mistake;
    }
    const inputs =
      paths.length > 0 || choices.together || choices.sequence || choices.frame || choices.rate
        ? inputsOf(program, choices)
        : { paths, sources: demosFrom(demo) };
    if (isInteractive()) return (await import('./view.ts')).view({ ...inputs, recipe }, choices);
    const sources = paths.length > 0 ? inputs.sources : inputs.sources.slice(0, pairingOf(choices) ? 2 : 1);
    return draw({ ...inputs, sources, recipe }, choices, {});
  });
  addSettings(program, GROUPS, choices);
}

function addRender(program: Command, choices: Choices): void {
  const command = program
    .command('render')
    .summary('draw a still, an animation or a sheet, and exit')
    .description('Draws a still, an animation or a sheet of several models, as text or into a file.');
  const outputHelp = 'where to write; DIR/ gets a file for each model (default: -, standard output)';
  withOutput(command, outputHelp, '100, or the clip');
  withBuild(withModels(command)).action(() => {
    const recipe = recipeOf(command, choices);
    return draw({ ...inputsOf(command, choices), recipe }, choices, command.optsWithGlobals());
  });
  addSetting(command, settingNamed('watch'), choices);
  addSettings(command, PICTURE_GROUPS, choices);
}

function addInfo(program: Command, choices: Choices): void {
  const command = program
    .command('info')
    .summary('say what is in a file, and whether it is whole')
    .description('Gives the counts, size, volume and defects of each model.')
    .option('--json', 'one object a file, one a line')
    .option('--check', 'exit with 1 if a model has a fault')
    .option('--long', 'every fact of each file, in place of the table');
  withModels(command).action(async (_, request) => {
    const { sources, passedOver } = inputsOf(command, choices);
    printNote(passedOver);
    await (await import('./info.ts')).info(sources, request, choices);
  });
  for (const name of ['together', 'up', 'joint']) addSetting(command, settingNamed(name), choices);
  addSettings(command, ['Questions'], choices);
}

function addDiff(program: Command, choices: Choices): void {
  const command = program
    .command('diff')
    .summary('say how two models differ in shape')
    .description(
      'Measures between the surfaces of two models. Exits with 0 if they are the same, 1 if not, and 2 on trouble.',
    )
    .argument('<A>', 'the model before')
    .argument('<B>', 'the model after')
    .option('--json', 'the answer as one object');
  withAllow(command).action(async (a: string, b: string, { json }) => {
    checkStandardInput([a, b]);
    const sources = [a, b].map((path) => ({ path, allow: allowedBy(command) }));
    await (await import('./diff.ts')).printDifference(sources, { json, tolerance: choices.tolerance });
  });
  addSetting(command, settingNamed('tolerance'), choices);
}

function addLesson(program: Command, choices: Choices): void {
  const command = program
    .command('lesson')
    .summary('learn how a 3D picture is made')
    .description(
      'Opens an interactive lesson, or their menu. Piped or with -o, it draws one step, or into DIR/ every step.',
    )
    .argument('[NAME]', 'a lesson from --list')
    .argument('[PATH]', 'your own model, for the steps where any will do')
    .option('--list', 'print the lessons, one a line')
    .addOption(commandOption('step', COUNT, 'the step to start at, or to save'))
    .option('--set <NAME=VALUE>', "hold one of the step's values, such as angle=37; repeatable", addWord);
  withAllow(command).action(async (name, path, request) =>
    (await import('./lesson.ts')).lesson(name, path, choices, { ...request, allow: allowedBy(command) }),
  );
  withOutput(command, 'save the step as a slide; DIR/ gets one for each step', '200');
  // A lesson decides the rest of its picture itself.
  const background = { ...settingNamed('background'), help: 'the color of a slide', byDefault: 'near black' };
  addSetting(command, background, choices);
  addSetting(command, settingNamed('fps'), choices);
  addSettings(command, ['Display'], choices);
}

function addGuides(program: Command): void {
  const completions = program
    .command('completions')
    .summary('print a completion script for bash, zsh or fish')
    .description('Prints a script with which a shell completes commands, options and values.')
    .argument('<SHELL>', SHELL.expected, (text) => checked(SHELL.parse(text), text, 'completions', SHELL))
    .action(async (shell) => print((await import('./usage/completions.ts')).completionScript(program, shell)));
  program
    .command('man')
    .summary('print the man page')
    .description('Prints the man page, in roff.')
    .action(async () => print((await import('./usage/man-page.ts')).manPage(program)));
  const names = program.commands.map((command) => command.name());
  const help = program
    .command('help')
    .summary("show a command's options")
    .description("Shows a command's options.")
    .argument('[COMMAND]', names.join(', '))
    .action((name?: string) => {
      const command = name ? program.commands.find((each) => each.name() === name) : program;
      if (!command) throw new WrongWord(`there is no command '${name}'`, String(name), names);
      command.outputHelp();
    });
  completions.registeredArguments[0].argChoices = SHELL.names?.slice();
  help.registeredArguments[0].argChoices = names;
}

export function createProgram(): Command {
  const choices: Choices = {};
  const program = new Command('ttymesh')
    .usage('[options] [PATH...]')
    .description(
      'Shows 3D models in the terminal: OBJ, STL, PLY, glTF, 3MF, STEP, USD, FBX, URDF, LAS, VTK and more. With no path, it opens the bundled ones. On a pipe it acts as render.',
    )
    .enablePositionalOptions()
    .exitOverride()
    .showSuggestionAfterError(false)
    .configureOutput({ writeOut: print, outputError: () => {} })
    .configureHelp({ formatHelp })
    .helpOption('-h, --help', 'show this help')
    .version(manifest.version, '-V, --version', 'print the version');
  addViewer(program, choices);
  addRender(program, choices);
  addInfo(program, choices);
  addDiff(program, choices);
  addLesson(program, choices);
  addGuides(program);
  return program;
}

/** Runs one command line. A mistake in it is thrown as a `UsageError`. */
export async function run(args: readonly string[]): Promise<void> {
  const program = createProgram();
  let running = program;
  program.hook('preSubcommand', async (_, command) => {
    running = command;
    // An option may come before the command's name, but only if that command takes it.
    const stray = program.options.find(
      (option) =>
        program.getOptionValueSource(option.attributeName()) === 'cli' &&
        option.negate === (program.getOptionValue(option.attributeName()) === false) &&
        !command.options.some(({ long }) => long === option.long),
    );
    if (stray) throw (await import('./usage/mistakes.ts')).wrongOption(command, `--${stray.name()}`);
  });
  try {
    await program.parseAsync(withLostBytes(args), { from: 'user' });
  } catch (error) {
    // Commander ends `--help` and `--version` by throwing.
    if (error instanceof CommanderError && error.exitCode === 0) return;
    throw (await import('./usage/mistakes.ts')).explained(error, running);
  }
}
