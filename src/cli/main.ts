import { CommanderError } from 'commander';
import { reportError, UsageError } from './errors.ts';
import { createProgram } from './program.ts';

process.stdout.on('error', (error: NodeJS.ErrnoException) => {
  // A reader that has seen enough, such as `head`, is no failure.
  if (error.code !== 'EPIPE') reportError(`standard output: ${error.message}`);
  process.exit();
});

createProgram()
  .parseAsync()
  .catch((error: unknown) => {
    if (!(error instanceof CommanderError)) reportError(error);
    else if (error.exitCode !== 0) reportError(new UsageError(error.message.replace(/^error: /, '')));
  });
