import { reportError } from './errors.ts';
import { run } from './program.ts';

run(process.argv.slice(2)).catch(reportError);
