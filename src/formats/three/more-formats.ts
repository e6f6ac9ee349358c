import { wholeReader } from '../content.ts';
import type { ModelFormat } from '../formats.ts';
import type { Reader } from '../reader.ts';

/** Some are archives, which show the name of a file inside near their start, or else go by their own extension. */
const format = (name: string, extensions: string[], signature: RegExp, load: () => Promise<Reader>): ModelFormat => ({
  name,
  extensions,
  matches: ({ head, extension }) => signature.test(head) || (head.startsWith('PK') && extensions.includes(extension)),
  load: async () => wholeReader(await load()),
});

export const USD_AND_VOX_FORMATS: readonly ModelFormat[] = [
  format(
    'usd',
    ['.usd', '.usda', '.usdc', '.usdz'],
    /^(\s*#usda\b|PXR-USDC|PK\x03\x04.{26}[^\0]*?\.usd)/is,
    async () => (await import('./usd/read-usd.ts')).readUsd,
  ),
  format('amf', ['.amf'], /<amf\b|^PK\x03\x04.*\.amf/is, async () => (await import('../amf/read-amf.ts')).readAmf),
  format('vox', ['.vox'], /^VOX .{4}MAIN/s, async () => (await import('../vox/read-vox.ts')).readVox),
];
