import { shellQuote } from '../files/shell-quote.ts';
import type { Source } from '../files/source.ts';
import type { Options } from './options.ts';
import { PICTURE_GROUPS, SETTINGS } from './table.ts';

function sourceWords({ path, demo, together }: Source): string[] {
  if (together) return together.flatMap((each) => sourceWords({ path: each }));
  if (demo) return ['--demo', demo];
  return [path.startsWith('-') && path !== '-' ? `./${path}` : path];
}

/** The command that draws `options`, where it would draw `base` by itself. A line may break between the phrases. */
export function renderCommand(sources: readonly Source[], options: Options, base: Options): string[] {
  const settings = PICTURE_GROUPS.flatMap((group) => SETTINGS[group]);
  const words = [
    ...(sources.length > 1 ? sources.flatMap(({ path }) => sourceWords({ path })) : sourceWords(sources[0])),
    ...(sources[0].allow ?? []).flatMap((path) => ['--allow', ...sourceWords({ path })]),
    ...settings.flatMap((setting) => setting.words(options, base)),
  ];
  const phrases = ['ttymesh render'];
  for (const word of words) {
    const isValue = !word.startsWith('--') && phrases.length > 1;
    phrases.push(isValue ? `${phrases.pop()} ${shellQuote(word)}` : shellQuote(word));
  }
  return phrases;
}
