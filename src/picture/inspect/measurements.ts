import type { MarkupMaker } from './markup.ts';

// biome-ignore lint/correctness/useYield: to be written
export const measurementMarkup: MarkupMaker = function* () {
  return undefined;
};
