// Brings a checkout up to date: installs the dependencies and bundles src/ into dist/, each only if stale.
import { execFileSync, execSync } from 'node:child_process';
import { readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { fontPlugin } from './font-plugin.js';

const modified = (path) => statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0;

// Every run needs these, and Node reads one bundle much faster than their many small files.
const INLINED = [
  'commander',
  'gifenc',
  'color-string',
  'fast-string-width',
  'fastest-levenshtein',
  'earcut',
  '@exodus/bytes',
  '@gltf-transform/core',
  '@gltf-transform/extensions',
  'saxes',
];

/**
 * Node spends as long on opening a small chunk as on parsing a large one, so what always runs together is one chunk.
 * A chunk takes the modules that it names and all that they import, unless an earlier one has them.
 */
const CHUNKS = [
  { name: 'start', tags: ['$initial'] },
  { name: 'meshes', test: /(formats.(single-mesh|textures|text.scanner)|scene.measure|cli.progress)\.ts$/ },
  { name: 'drawing', test: /(viewer.picture|viewer.source|present.(text|displays.half)|terminal.environment)\.ts$/ },
  { name: 'still', test: /cli.render\.ts$/ },
  { name: 'terminal', test: /terminal.query\.ts$/ },
  { name: 'viewer', test: /viewer.viewer\.ts$/ },
];

function install() {
  const isStale = modified('node_modules/.package-lock.json') < modified('package-lock.json');
  // `prepare` runs inside an install of npm's own.
  const isInstalling = process.env.npm_lifecycle_event === 'prepare' && modified('node_modules/rolldown');
  if (!isStale || isInstalling) return;
  execSync('npm ci --include=dev --ignore-scripts --no-audit --no-fund', { stdio: ['ignore', 2, 2] });
}

async function bundle() {
  const sources = readdirSync('src', { recursive: true }).map((name) => `src/${name}`);
  const newest = Math.max(...[...sources, 'build.js', 'font-plugin.js', 'package-lock.json'].map(modified));
  if (newest < modified('dist/cli.js')) return;

  const { dependencies } = JSON.parse(readFileSync('package.json', 'utf8'));
  const { build } = await import('rolldown');
  rmSync('dist', { recursive: true, force: true });
  const external = Object.keys(dependencies).filter((name) => !INLINED.includes(name));
  const options = {
    platform: 'node',
    plugins: [fontPlugin],
    external: (id) => external.some((name) => id === name || id.startsWith(`${name}/`)),
    output: { dir: 'dist', format: 'esm', comments: { legal: true, jsdoc: false, annotation: false } },
  };
  const chunked = (groups) => ({ ...options, output: { ...options.output, codeSplitting: { groups } } });
  // The library, the command and the workers are bundled apart, as sharing chunks would split each into more files.
  await build({ ...chunked(CHUNKS.slice(0, 1)), input: { index: 'src/index.ts' } });
  await build({ ...chunked(CHUNKS), input: { cli: 'src/cli/main.ts' } });
  execFileSync(process.execPath, ['node_modules/typescript/bin/tsc', '-p', 'tsconfig.library.json'], {
    stdio: [0, 2, 2],
  });
  await build({
    ...options,
    input: {
      'texture-worker': 'src/image/texture-worker.ts',
      'detail-worker': 'src/render/detail/detail-worker.ts',
    },
  });
  writeFileSync('dist/ttymesh.1', execFileSync(process.execPath, ['dist/cli.js', 'man']));
}

install();
await bundle();
