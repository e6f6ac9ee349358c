import { reportError } from '../terminal/stderr.ts';
import { run } from './program.ts';

run(process.argv.slice(2)).catch(reportError);
