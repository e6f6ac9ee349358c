import type { Capabilities } from '../present/capabilities.ts';
import { guessCapabilities } from './environment.ts';

/** Asks the terminal once. When standard output is not a terminal, it gives the environment's guess. */
export async function queryCapabilities(): Promise<Capabilities> {
  if (!process.stdout.isTTY) return guessCapabilities();
  return (await import('./ask.ts')).ask();
}
