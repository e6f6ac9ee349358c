// Node 20 does not run TypeScript, so a script is bundled first. Usage, from the project's root: SCRIPT [ARGUMENT...]
import { basename, isAbsolute, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { build } from 'rolldown';
import { threePlugin } from '../../scripts/three-plugin.js';

const [script] = process.argv.splice(2, 1);
const outdir = `node_modules/.cache/${basename(script, '.ts')}`;
await build({
  input: { main: script },
  platform: 'node',
  plugins: [threePlugin],
  external: (id) => !/^(\.|three\b)/.test(id) && !isAbsolute(id) && id !== script,
  output: { dir: outdir, entryFileNames: '[name].mjs', chunkFileNames: '[name]-[hash].mjs', cleanDir: true },
});
process.argv[1] = resolve(outdir, 'main.mjs');
await import(pathToFileURL(process.argv[1]).href);
