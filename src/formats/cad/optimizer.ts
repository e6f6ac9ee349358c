// V8 compiles busy WebAssembly a second time, to make it faster. The kernel's work is spread over so many functions that
// for a small file this takes twice as long as the work does, and the process cannot end until it is over.
import { setFlagsFromString } from 'node:v8';

/** The setting is the whole process's, so each hold must be followed by a release. */
export const holdOptimizer = (): void => setFlagsFromString('--wasm-tier-up-filter=0');

export const releaseOptimizer = (): void => setFlagsFromString('--wasm-tier-up-filter=-1');
