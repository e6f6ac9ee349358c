import { wholeReader } from '../content.ts';
import type { ModelFormat } from '../formats.ts';
import type { LoaderJob } from './task.ts';

const threeFormat = (name: LoaderJob['loader'], signature: RegExp): ModelFormat => ({
  name,
  extensions: [`.${name}`],
  matches: ({ head }) => signature.test(head),
  async load() {
    const { readWithThreeOrAssimp } = await import('./or-assimp.ts');
    return wholeReader((bytes, context) => readWithThreeOrAssimp({ loader: name, bytes }, context));
  },
});

export const THREE_FORMATS: readonly ModelFormat[] = [
  threeFormat('fbx', /^(Kaydara FBX Binary|; FBX )/),
  threeFormat('dae', /<COLLADA\b/),
  threeFormat('3ds', /^MM.{4}(\x02\x00\x0a\x00|==)/s),
];
