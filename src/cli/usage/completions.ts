// Completion scripts. Each holds all of its words, so that pressing Tab starts no program.
import type { Command, Option } from 'commander';
import { shellQuote } from '../../files/shell-quote.ts';
import { LESSONS } from '../../lessons/table.ts';
import { visibleOptions } from './help.ts';

/** What may follow one command. */
interface Completions {
  /** Empty for the viewer. */
  readonly name: string;
  readonly summary: string;
  readonly options: readonly Option[];
  /** For its first argument. */
  readonly words: readonly string[];
  /** Whether files may stand in the first place, or only after it. */
  readonly files?: 'first' | 'later';
}

function completionsOf(program: Command): [viewer: Completions, ...commands: Completions[]] {
  const ofCommand = (command: Command): Completions => {
    const takesPath = command.registeredArguments.map((argument) => argument.name() === 'PATH');
    const words =
      command.name() === 'lesson' ? LESSONS.map(({ name }) => name) : command.registeredArguments[0]?.argChoices;
    return {
      name: command.parent ? command.name() : '',
      summary: command.summary(),
      options: visibleOptions(command),
      words: words ?? [],
      files: takesPath[0] ? 'first' : takesPath[1] ? 'later' : undefined,
    };
  };
  return [ofCommand(program), ...program.commands.map(ofCommand)];
}

const flagsOf = ({ short, long }: Option): string[] => [short, long].filter((flag) => flag !== undefined);
const takesFile = ({ flags }: Option): boolean => /<(FILE|DIR)>$/.test(flags);
const valuesOf = ({ argChoices = [] }: Option): string => argChoices.join(' ');
const briefOf = ({ description }: Option): string => description.replace(/ \(default: .*/, '');

function bash(program: Command): string[] {
  const [viewer, ...commands] = completionsOf(program);
  const names = commands.map(({ name }) => name);
  const valued = new Map([viewer, ...commands].flatMap(({ options }) => options).map((each) => [each.long, each]));
  const valueCase = (option: Option): string =>
    `    ${flagsOf(option).join('|')}) words='${valuesOf(option)}' files=${takesFile(option) ? 1 : ''} ;;`;
  const commandCases = [...commands, { ...viewer, name: '*', words: names }].map(
    ({ name, options, words, files }) =>
      `    ${name}) options='${options.flatMap(flagsOf).join(' ')}' words='${words.join(' ')}' files=${files ?? ''} ;;`,
  );
  return [
    '_ttymesh() {',
    '  local word=$2 previous=$3 options words files line command first=1',
    // Bash splits --style=wire into three words.
    `  [[ $previous == = ]] && previous=\${COMP_WORDS[COMP_CWORD-2]}`,
    `  ((COMP_CWORD > 1)) && case \${COMP_WORDS[1]} in ${names.join('|')}) command=\${COMP_WORDS[1]} first=2 ;; esac`,
    '  case $command in',
    ...commandCases,
    '  esac',
    '  if ((COMP_CWORD > first)); then words=; elif [[ $files == later ]]; then files=; fi',
    '  [[ $word == -* ]] && words=$options files=',
    '  case $previous in',
    ...[...valued.values()].filter(({ required }) => required).map(valueCase),
    '  esac',
    '  COMPREPLY=($(compgen -W "$words" -- "$word"))',
    '  [[ $files ]] && while IFS= read -r line; do COMPREPLY+=("$line"); done < <(compgen -f -- "$word")',
    '  return 0',
    '}',
    'complete -o filenames -F _ttymesh ttymesh',
  ];
}

function zsh(program: Command): string[] {
  const [viewer, ...commands] = completionsOf(program);
  function specsOf(option: Option): string[] {
    const action = takesFile(option) ? '_files' : option.argChoices ? `(${option.argChoices.join(' ')})` : ' ';
    const value = option.required ? `:${/<(.*)>/.exec(option.flags)?.[1].replaceAll(':', '\\:')}:${action}` : '';
    const brief = briefOf(option).replace(/[[\]]/g, '\\$&');
    return flagsOf(option).map((flag) => `*${flag}${value && flag === option.long ? '=' : ''}[${brief}]${value}`);
  }
  function call({ options, words, files }: Completions): string {
    const operands = words.length > 0 ? [`1:name:(${words.join(' ')})`] : [];
    if (files) operands.push('*:path:_files');
    return ['_arguments -S', ...[...options.flatMap(specsOf), ...operands].map(shellQuote)].join(' \\\n      ');
  }
  return [
    '#compdef ttymesh',
    '_ttymesh() {',
    `  local -a names=(${commands.map(({ name, summary }) => shellQuote(`${name}:${summary}`)).join(' ')})`,
    '  (( CURRENT == 2 )) && [[ $PREFIX != -* ]] && { _describe command names; _files; return 0 }',
    '  case $words[2] in',
    ...commands.map((command) => `    ${command.name}) shift words; (( CURRENT-- )); ${call(command)} ;;`),
    `    *) ${call(viewer)} ;;`,
    '  esac',
    '}',
    // The script may be sourced, or found in $fpath.
    'if [[ $funcstack[1] == _ttymesh ]]; then _ttymesh "$@"; else compdef _ttymesh ttymesh; fi',
  ];
}

function fish(program: Command): string[] {
  const [viewer, ...commands] = completionsOf(program);
  const line = (...words: string[]): string => ['complete -c ttymesh', ...words.map(shellQuote)].join(' ');
  function linesOf({ name, options, words, files }: Completions): string[] {
    const when = name ? `__ttymesh_runs ${name}` : `not __ttymesh_runs ${commands.map((each) => each.name).join(' ')}`;
    const optionLines = options.map((option) => {
      const listed = option.required ? ['-x', '-a', valuesOf(option)] : [];
      const value = takesFile(option) ? ['-rF'] : listed;
      const short = option.short ? ['-s', option.short.slice(1)] : [];
      return line('-n', when, ...short, '-l', option.name(), ...value, '-d', briefOf(option));
    });
    const first =
      words.length > 0 ? [line('-n', `${when}; and __fish_is_nth_token 2`, '-f', '-a', words.join(' '))] : [];
    return [...optionLines, ...first, ...(files ? [] : [line('-n', when, '-f')])];
  }
  return [
    'function __ttymesh_runs',
    '  set -l words (commandline -opc)',
    '  contains -- "$words[2]" $argv',
    'end',
    ...commands.map(({ name, summary }) =>
      line('-n', 'test (count (commandline -opc)) = 1', '-a', name, '-d', summary),
    ),
    ...[viewer, ...commands].flatMap(linesOf),
  ];
}

const SCRIPTS = { bash, zsh, fish };

export const completionScript = (program: Command, shell: keyof typeof SCRIPTS): string =>
  `${SCRIPTS[shell](program).join('\n')}\n`;
