// From the paths of a command line to the models that they name.

import type { Command } from 'commander';
import { UsageError } from '../base/errors.ts';
import { DEMOS } from '../files/demos.ts';
import { absolute, statsOf } from '../files/disk.ts';
import { inFrameOrder } from '../files/frame-order.ts';
import { listModels } from '../files/list.ts';
import { type BuildRecipe, type Inputs, joinedNames, type Source } from '../files/source.ts';
import { pairingOf } from '../settings/inspection.ts';
import type { Choices } from '../settings/options.ts';

/** All of the bundled models, from the one that was asked for. */
export function demosFrom(demo = DEMOS[0].name): Source[] {
  const first = DEMOS.findIndex(({ name }) => name === demo);
  return [...DEMOS.slice(first), ...DEMOS.slice(0, first)].map(({ name, path }) => ({ path, demo: name }));
}

/** Standard input can be read once, and only from a pipe or a file. */
export function checkStandardInput(paths: readonly string[], isWatching = false): void {
  if (!paths.includes('-')) return;
  if (process.stdin.isTTY) throw new UsageError('- reads a model from a pipe, and standard input is the keyboard');
  if (paths.indexOf('-') < paths.lastIndexOf('-')) throw new UsageError('- is standard input, which holds one model');
  if (isWatching) throw new UsageError('--watch needs a file, and standard input is none');
}

/** What `--build` and `--source` ask for, if they were given. A build implies `--watch`, which this adds to `choices`. */
export function recipeOf(command: Command, choices: Choices): BuildRecipe | undefined {
  const [build, ...others] = valuesOf(command, 'build');
  const [sources, models] = [valuesOf(command, 'source'), command.args];
  if (build === undefined && sources.length === 0) return undefined;
  if (build?.trim() === '') throw new UsageError('the command of --build is empty');
  if (build === undefined) throw new UsageError("--source needs a command to run, such as --build 'make part.stl'");
  if (sources.length === 0) throw new UsageError('--build needs --source PATH, the file or folder whose saves run it');
  if (others.length > 0) throw new UsageError('--build takes one command: join several with &&');
  if (models.length === 0 || models.includes('-'))
    throw new UsageError('--build needs the path of the model that it writes');
  if (choices.watch === false) throw new UsageError('--build watches its sources, so it cannot go with --no-watch');
  for (const source of sources) {
    const stats = statsOf(source);
    if (!stats) throw new UsageError(`--source takes a file or a folder, and '${source}' does not exist`);
    if (!stats.isDirectory() && models.some((model) => absolute(model) === absolute(source)))
      throw new UsageError(
        `'${source}' is both a source and the model: give the file that the build writes as the path`,
      );
  }
  Object.assign(choices, { watch: true });
  return { command: build, sources, models };
}

function checkSequence(paths: readonly string[], choices: Choices): void {
  const { sequence, frame, rate, together } = choices;
  if (!sequence && (frame || rate)) throw new UsageError(`--${frame ? 'frame' : 'rate'} is for a --sequence`);
  if (!sequence) return;
  const other = together ? '--together' : pairingOf(choices);
  if (other) throw new UsageError(`--sequence shows one model at a time, and so cannot go with ${other}`);
  if (paths.length === 0) throw new UsageError('--sequence needs a folder, or files');
  const pipe = paths.find((path) => path === '-' || statsOf(path)?.isFIFO());
  if (pipe) throw new UsageError(`--sequence reads each frame more than once, and '${pipe}' is a pipe`);
}

/** Takes the paths and options of a command whose line has been parsed. */
export function inputsOf(command: Command, choices: Choices): Inputs {
  const paths = command.args;
  const { demo } = command.optsWithGlobals();
  if (choices.together && pairingOf(choices))
    throw new UsageError(`--together makes one model, and ${pairingOf(choices)} needs two: give one or the other`);
  checkSequence(paths, choices);
  if (choices.together && paths.length === 0) throw new UsageError('--together needs paths');
  if (demo && paths.length > 0) throw new UsageError('give either --demo or paths, not both');
  if (demo) return { paths, sources: demosFrom(demo).slice(0, 1) };
  if (paths.length === 0) throw new UsageError('give a path, or --demo NAME');
  if (paths.includes('')) throw new UsageError('a path is empty');
  checkStandardInput(paths, choices.watch);
  const { models, passedOver } = listModels(paths);
  const allow = allowedBy(command);
  if (choices.together)
    return { paths: [], sources: [{ path: joinedNames(paths), together: paths, allow }], passedOver };
  const ordered = choices.sequence ? inFrameOrder(models) : models;
  if (!choices.watch && (choices.frame ?? 0) > ordered.length)
    throw new UsageError(`no frame ${choices.frame}: the last is ${ordered.length}`);
  return { paths, sources: ordered.map((path) => ({ path, allow })), passedOver };
}

/** Every value of a repeatable option, before the command's name and after it. */
const valuesOf = (command: Command, option: string): string[] =>
  [command.parent, command].flatMap((each) => each?.getOptionValue(option) ?? []);

export const allowedBy = (command: Command): string[] => valuesOf(command, 'allow');
