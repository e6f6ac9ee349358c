import type { Choices } from '../viewer/settings/options.ts';
import type { Source } from '../viewer/source.ts';
import { runViewer } from '../viewer/viewer.ts';
import { reportError, UsageError } from './errors.ts';
import { print } from './stdout.ts';

export async function view(
  sources: readonly Source[],
  choices: Choices,
  paths: readonly string[],
  passedOver?: string,
): Promise<void> {
  if (choices.compare && sources.length < 2) throw new UsageError('--compare needs two models');
  const { command, failures } = await runViewer(sources, choices, paths, passedOver).catch((error) => ({
    command: undefined,
    failures: [error],
  }));
  for (const failure of failures) reportError(failure);
  if (command) await print(`${command}\n`);
  // A load may still be under way, or waiting for standard input.
  process.exit();
}
