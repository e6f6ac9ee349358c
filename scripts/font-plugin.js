// Lets the bundler and the tests import `FONT.bdf?subset`, as src/image/font.d.ts describes it.
import { readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';

/** From here on come Chinese, Japanese and Korean, which are over nine tenths of the font. */
const FIRST_LEFT_OUT = 0x2e80;

/** An entry of Adobe's Glyph Bitmap Distribution Format. */
const GLYPH = /^ENCODING (\d+)\n.*\nDWIDTH (\d+) .*\nBBX \S+ (\S+) (\S+) (\S+)\nBITMAP\n([^N]*?)ENDCHAR/gm;

const subsetOf = (bdf) =>
  [...bdf.matchAll(GLYPH)]
    .filter(([, code]) => code < FIRST_LEFT_OUT)
    .map(([, code, advance, height, left, bottom, rows]) =>
      [code, advance, left, Number(bottom) + Number(height), ...rows.split('\n')].join(' ').trimEnd(),
    );

export const fontPlugin = {
  name: 'font',
  enforce: 'pre',
  load(id) {
    if (!id.endsWith('.bdf?subset')) return null;
    const path = id.replace('?subset', '');
    const font = `\n${subsetOf(readFileSync(path, 'utf8')).join('\n')}\n`;
    // The license must travel with the font.
    const license = readFileSync(join(dirname(path), 'LICENSE.txt'), 'utf8');
    return { code: `/*!\n${license}*/\nexport default ${JSON.stringify(font)};`, moduleType: 'js' };
  },
};
