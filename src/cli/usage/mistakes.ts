// Says what was probably meant. It is loaded only once something has gone wrong.
import { type Command, CommanderError } from 'commander';
import { UsageError } from '../../base/errors.ts';
import { nearName } from '../../base/near-name.ts';
import { DEMO_NAMES } from '../../files/demos.ts';
import { WrongWord } from '../errors.ts';

const withGuess = (message: string, guess: string | undefined): UsageError =>
  new UsageError(guess ? `${message}; did you mean ${guess}?` : message);

const takes = ({ options }: Command, flag: string): boolean =>
  options.some(({ long, short }) => flag === long || flag === short);
const titleOf = (command: Command): string => (command.parent ? command.name() : 'the viewer');

/** Such as `style wire` for `wireframe`. */
const optionWithValue = ({ options }: Command, word: string): string | undefined =>
  options.flatMap((option) =>
    (option.argChoices ?? [])
      .filter((value) => value.length > 2 && word.startsWith(value))
      .map((value) => `${option.name()} ${value}`),
  )[0];

/** For an option that `command` does not take. */
export function wrongOption(command: Command, typed: string): UsageError {
  const program = command.parent ?? command;
  const [flag] = typed.split('=');
  if (takes(command, flag)) return new UsageError(`${flag} takes no value`);
  const owners = [program, ...program.commands].filter((each) => takes(each, flag)).map(titleOf);
  if (owners.length > 0) {
    return new UsageError(`${flag} is an option of ${owners.join(' and ')}, not of ${titleOf(command)}`);
  }
  const names = ['help', ...command.options.map((option) => option.name())];
  const word = flag.replace(/^-+/, '');
  const guess = flag === '-v' ? 'version' : (nearName(word, names) ?? optionWithValue(command, word));
  return withGuess(`unknown option '${flag}'`, guess && `--${guess}`);
}

/** For a first word that is no file: what is wrong, if it seems meant as a command or a bundled model. */
export function wrongCommand({ commands }: Command, word: string): UsageError | undefined {
  const guess = nearName(word, [...commands.map((command) => command.name()), ...DEMO_NAMES]);
  if (!guess) return undefined;
  return withGuess(`'${word}' is no file or command`, DEMO_NAMES.includes(guess) ? `--demo ${guess}` : guess);
}

/** What to report in place of an error that `command` ran into. */
export function explained(error: unknown, command: Command): unknown {
  if (error instanceof WrongWord) return withGuess(error.message, nearName(error.word, error.known));
  if (!(error instanceof CommanderError)) return error;
  // Commander tells which option it means only in its message.
  const [, quoted] = /'(.*)'/s.exec(error.message) ?? [];
  if (error.code === 'commander.unknownOption') return wrongOption(command, quoted);
  if (error.code !== 'commander.optionMissingArgument') return new UsageError(error.message.replace(/^error: /, ''));
  return new UsageError(`a value is missing: ${quoted.replace(/[<>]|^-\w, /g, '')}`);
}
