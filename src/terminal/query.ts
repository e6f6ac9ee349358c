import type { Capabilities } from '../present/capabilities.ts';
import { type DisplayName, hasRealPixels } from '../present/displays.ts';
import { guessCapabilities } from './environment.ts';

/** Asks the terminal what is needed to draw in `display`. When standard output is not a terminal, it gives the environment's guess. */
export async function queryCapabilities(display?: DisplayName | 'auto'): Promise<Capabilities> {
  if (!process.stdout.isTTY) return guessCapabilities();
  return (await import('./ask.ts')).ask(display !== undefined && (display === 'auto' || hasRealPixels(display)));
}
