// Turns kinds of values, and the settings table, into commander's options.
import { type Command, Option } from 'commander';
import type { ValueKind } from '../../settings/kinds.ts';
import { type Choices, DEFAULT_OPTIONS } from '../../settings/options.ts';
import type { Setting, SettingGroup } from '../../settings/setting.ts';
import { SETTINGS } from '../../settings/table.ts';
import { WrongWord } from '../errors.ts';

type Values = Pick<ValueKind<unknown>, 'placeholder' | 'expected' | 'names'>;

/** `subject` is what takes the value, such as `--style`. */
export function checked<T>(value: T | null, text: string, subject: string, { expected, names }: Values): T {
  if (value === null) throw new WrongWord(`${subject} takes ${expected}, not '${text}'`, text, names);
  return value;
}

/** The names are for completions. Commander's own `choices` would also take over the parsing. */
const valueOption = (name: string, { placeholder, names }: Values, help: string): Option =>
  Object.assign(new Option(`--${name} <${placeholder}>`, help), { argChoices: names });

/** An option of a command itself, which is no setting. */
export const commandOption = <T>(name: string, kind: ValueKind<T>, help: string): Option =>
  valueOption(name, kind, help).argParser((text) => checked(kind.parse(text), text, `--${name}`, kind));

/** Each use of the option adds to `choices` at once, which keeps lights of both kinds in their order. */
export function addSetting(command: Command, setting: Setting, choices: Choices): void {
  const { name, field, placeholder, help, byDefault } = setting;
  const add = (option: Option, fixedText?: string): void => {
    command.addOption(option).on(`option:${option.name()}`, (given: string) => {
      const text = fixedText ?? given;
      Object.assign(choices, checked(setting.parse(text, choices), text, `--${name}`, setting));
    });
  };
  if (placeholder) {
    add(valueOption(name, setting, byDefault ? `${help} (default: ${byDefault})` : help));
  } else {
    // A switch has both forms, as a scene file may have set it either way. Help shows the one that is not the default.
    const isOn = DEFAULT_OPTIONS[field] === true;
    add(new Option(`--${name}`, help).hideHelp(isOn), 'on');
    add(new Option(`--no-${name}`, `without ${help}`).hideHelp(!isOn), 'off');
  }
}

export function addSettings(command: Command, groups: readonly SettingGroup[], choices: Choices): void {
  for (const group of groups) {
    command.optionsGroup(group);
    for (const setting of SETTINGS[group]) addSetting(command, setting, choices);
  }
  command.optionsGroup('Options');
}
