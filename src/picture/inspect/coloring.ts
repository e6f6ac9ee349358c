import type { MarkupMaker } from './markup.ts';

// biome-ignore lint/correctness/useYield: to be written
export const coloringMarkup: MarkupMaker = function* () {
  return undefined;
};
