import { claimProcess } from '../base/threads/own-process.ts';
import { reportError } from '../terminal/stderr.ts';
import { run } from './program.ts';

claimProcess();
run(process.argv.slice(2)).catch(reportError);
