// Lets the bundler and the tests import `FONT.woff2?outlines`, as src/image/font.d.ts describes it.
import { copyFileSync, mkdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { gzipSync } from 'node:zlib';

/** From here on come braille and rare signs. */
const FIRST_LEFT_OUT = 0x2800;

async function outlinesOf(path) {
  const font = (await import('fontkit')).create(readFileSync(path));
  const letterWidth = font.glyphForCodePoint(32).advanceWidth;
  const lines = font.characterSet
    .filter((code) => code < FIRST_LEFT_OUT)
    .flatMap((code) => {
      const usual = font.glyphForCodePoint(code);
      // Arrows and many signs are two letters wide, unless their narrow forms are asked for.
      const [glyph] =
        usual.advanceWidth > letterWidth ? font.layout(String.fromCodePoint(code), ['NWID']).glyphs : [usual];
      return glyph.advanceWidth === letterWidth ? `${code} ${glyph.path.toSVG()}` : [];
    });
  return gzipSync(`\n${lines.join('\n')}\n`);
}

/** Reading the font takes seconds, so the result is kept. */
async function cachedOutlines(path) {
  const cached = resolve('node_modules/.cache', `${basename(path, '.woff2')}.gz`);
  const written = statSync(cached, { throwIfNoEntry: false })?.mtimeMs ?? 0;
  if ([path, import.meta.filename].some((input) => statSync(input).mtimeMs >= written)) {
    mkdirSync(dirname(cached), { recursive: true });
    writeFileSync(cached, await outlinesOf(path));
  }
  return cached;
}

/** `folder` is where the bundle goes, if there is one. */
export const outlinePlugin = (folder) => ({
  name: 'outlines',
  enforce: 'pre',
  load: {
    filter: { id: /\.woff2\?outlines$/ },
    async handler(id) {
      const cached = await cachedOutlines(id.replace('?outlines', ''));
      if (folder) {
        mkdirSync(folder, { recursive: true });
        copyFileSync(cached, join(folder, basename(cached)));
      }
      return {
        code: `export default ${JSON.stringify(folder ? basename(cached) : pathToFileURL(cached))};`,
        moduleType: 'js',
      };
    },
  },
});
