// Node 20 does not run TypeScript, so a script is bundled first. Usage, from the project's root: SCRIPT [ARGUMENT...]
import { basename, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { build } from 'esbuild';

const [script] = process.argv.splice(2, 1);
const outdir = `node_modules/.cache/${basename(script, '.ts')}`;
await build({
  entryPoints: { main: script },
  outdir,
  outExtension: { '.js': '.mjs' },
  bundle: true,
  splitting: true,
  minifySyntax: true,
  packages: 'external',
  format: 'esm',
  platform: 'node',
});
process.argv[1] = resolve(outdir, 'main.mjs');
await import(pathToFileURL(process.argv[1]).href);
