import type { Capabilities } from '../present/capabilities.ts';

/** Asks the terminal once. When standard output is not a terminal, it gives the environment's guess. */
export declare function queryCapabilities(): Promise<Capabilities>;
