// V8 compiles busy WebAssembly a second time, to make it faster. The kernel's work is spread over so many functions that
// for a small file this takes twice as long as the work does, and the process cannot end until it is over.
import { setFlagsFromString } from 'node:v8';
import { ownsProcess } from '../../base/threads/thread.ts';

/** V8's flags are those of the whole process, so a program that imports ttymesh keeps its own. */
function setFilter(value: number): void {
  if (ownsProcess()) setFlagsFromString(`--wasm-tier-up-filter=${value}`);
}

/** It holds for each function that first runs meanwhile, anywhere in the process, so it must soon be released. */
export const holdOptimizer = (): void => setFilter(0);

export const releaseOptimizer = (): void => setFilter(-1);
