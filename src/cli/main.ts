import { errorAt } from '../files/errors.ts';
import { reportError } from './errors.ts';
import { run } from './program.ts';

process.stdout.on('error', (error: NodeJS.ErrnoException) => {
  // A reader that has seen enough, such as `head`, is no failure.
  if (error.code !== 'EPIPE') reportError(errorAt('standard output', error));
  process.exit();
});

run(process.argv.slice(2)).catch(reportError);
