import { UsageError } from '../base/errors.ts';
import type { Inputs } from '../files/source.ts';
import { pairingOf } from '../settings/inspection.ts';
import type { Choices } from '../settings/options.ts';
import { reportError } from '../terminal/stderr.ts';
import { print } from '../terminal/stdout.ts';
import { KEYS } from '../viewer/controls/keys.ts';
import { runViewer } from '../viewer/viewer.ts';
import type { HelpSection } from './usage/help.ts';

/** The viewer's keys under their headings, for the man page. */
export const keyHelp = (): HelpSection[] =>
  Object.entries(KEYS).map(([heading, bindings]) => [heading, bindings.map(({ label, help }) => [label, help])]);

export async function view(inputs: Inputs, choices: Choices): Promise<void> {
  if (pairingOf(choices) && inputs.sources.length < 2) throw new UsageError(`${pairingOf(choices)} needs two models`);
  const { command, failures } = await runViewer(inputs, choices).catch((error) => ({
    command: undefined,
    failures: [error],
  }));
  for (const failure of failures) reportError(failure);
  if (command) await print(`${command}\n`);
  // A load may still be under way, or waiting for standard input.
  process.exit();
}
