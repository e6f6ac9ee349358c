import type { Capabilities } from '../present/capabilities.ts';

/** What the environment alone says. It never touches the terminal, so it is safe on a pipe. */
export declare function guessCapabilities(env?: NodeJS.ProcessEnv): Capabilities;
