import { wholeReader } from '../content.ts';
import type { ModelFormat } from '../formats.ts';

export const ROBOT_FORMATS: readonly ModelFormat[] = [
  {
    name: 'urdf',
    extensions: ['.urdf'],
    // A xacro file comes here too, to be told how to expand it.
    matches: ({ head }) => /^\s*</.test(head) && /<robot[\s>]|\sxmlns:xacro\s*=/.test(head),
    load: async () => wholeReader((await import('./read-urdf.ts')).readUrdf),
  },
];
