import { createRequire } from 'node:module';
import type { SaxesParser } from 'saxes';

/** `position` has it count lines and columns for its errors, which takes time. */
export function createXmlParser({ position }: { position: boolean }): SaxesParser<{ xmlns: false }> {
  // For an import, Node would search the package's source for its exports, which takes longer than a small file does.
  const saxes: typeof import('saxes') = createRequire(import.meta.url)('saxes');
  return new saxes.SaxesParser({ xmlns: false, position });
}
