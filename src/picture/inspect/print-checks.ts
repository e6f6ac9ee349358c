import type { MarkupMaker } from './markup.ts';

// biome-ignore lint/correctness/useYield: to be written
export const printMarkup: MarkupMaker = function* () {
  return undefined;
};
