import { wholeOf } from '../content.ts';
import type { ModelFormat } from '../formats.ts';
import type { LoaderJob } from './task.ts';

const threeFormat = (name: LoaderJob['loader'], signature: RegExp): ModelFormat => ({
  name,
  extensions: [`.${name}`],
  matches: ({ head }) => signature.test(head),
  async load() {
    const { readWithThreeOrAssimp } = await import('./or-assimp.ts');
    return async (content, context) => readWithThreeOrAssimp({ loader: name, bytes: await wholeOf(content) }, context);
  },
});

export const THREE_FORMATS: readonly ModelFormat[] = [threeFormat('dae', /<COLLADA\b/)];
