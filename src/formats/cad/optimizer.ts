// V8 compiles busy WebAssembly a second time, to make it faster. The kernel's work is spread over so many functions that
// for a small file this takes twice as long as the work does, and the process cannot end until it is over.
import { setFlagsFromString } from 'node:v8';

/** It holds for each function that first runs meanwhile, anywhere in the process, so it must soon be released. */
export const holdOptimizer = (): void => setFlagsFromString('--wasm-tier-up-filter=0');

export const releaseOptimizer = (): void => setFlagsFromString('--wasm-tier-up-filter=-1');
