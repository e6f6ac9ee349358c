// Brings a checkout up to date, doing only what is stale. With --command-only, it stops once the command can run.
import '../bin/node-version.js';
import { execFileSync, execSync } from 'node:child_process';
import { readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { commanderPlugin } from './commander-plugin.js';
import { copyBasis } from './copy-basis.js';
import { fontPlugin } from './font-plugin.js';
import { outlinePlugin } from './outline-plugin.js';
import { threePlugin } from './three-plugin.js';

/**
 * Node spends as long on opening a small chunk as on parsing a large one, so what always runs together is one chunk.
 * A chunk takes the modules that it names and all that they import, unless an earlier one has them.
 */
const CHUNKS = [
  { name: 'start', tags: ['$initial'] },
  {
    name: 'meshes',
    test: /(formats.(single-mesh|textures|text.pieces)|analysis.measure|export.loading|geometry.weld|scene.(parts|fields))\.ts$/,
  },
  { name: 'topology', test: /analysis.(facts|topology.topology)\.ts$/ },
  {
    name: 'drawing',
    test: /(picture.picture|files.source|present.(text|displays.half)|terminal.environment)\.ts$/,
  },
  { name: 'still', test: /export.render\.ts$/ },
  { name: 'terminal', test: /terminal.query\.ts$/ },
  { name: 'viewer', test: /viewer.viewer\.ts$/ },
  { name: 'threads', test: /base.threads.pool\.ts$/ },
];

const modified = (path) => statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0;
const node = (...words) => execFileSync(process.execPath, words, { encoding: 'utf8', stdio: ['ignore', 'pipe', 2] });
const tsc = (...words) => node('node_modules/typescript/bin/tsc', ...words);

function install() {
  const isOutdated = modified('node_modules/.package-lock.json') < modified('package-lock.json');
  // `prepare` runs inside an install of npm's own.
  const isInstalling = process.env.npm_lifecycle_event === 'prepare' && modified('node_modules/rolldown');
  if (!isOutdated || isInstalling) return;
  console.error('Installing dependencies...');
  // The npm that runs this script hands down its own options, such as --global.
  const options = '--include=dev --no-global --no-dry-run --ignore-scripts --no-audit --no-fund --loglevel=error';
  execSync(`npm ci ${options}`, { stdio: ['ignore', 'ignore', 2] });
}

/** Packages in `dependencies` are installed with ttymesh, and all others are bundled. Returns the modules taken in. */
async function bundle(input, groups, plugins = []) {
  const installed = Object.keys(JSON.parse(readFileSync('package.json', 'utf8')).dependencies);
  const { build } = await import('rolldown');
  const { output } = await build({
    input,
    platform: 'node',
    plugins: [fontPlugin, outlinePlugin('dist'), threePlugin, ...plugins],
    external: (id) => installed.some((name) => id === name || id.startsWith(`${name}/`)),
    output: {
      dir: 'dist',
      format: 'esm',
      comments: { legal: true, jsdoc: false, annotation: false },
      codeSplitting: groups ? { groups } : true,
    },
  });
  return output.flatMap(({ moduleIds = [] }) => moduleIds);
}

/** The license of each package that one of the modules comes from. */
function licensesOf(modules) {
  const notices = new Map();
  for (const module of modules) {
    const [folder, name] = /^.*\/node_modules\/((?:@[^/]+\/)?[^/]+)/.exec(module.replaceAll('\\', '/')) ?? [];
    if (!folder || notices.has(name)) continue;
    const file = [folder, dirname(module)]
      .flatMap((place) => readdirSync(place).map((entry) => join(place, entry)))
      .find((path) => /[\\/]licen[cs]e[^\\/]*$/i.test(path));
    if (!file) throw new Error(`${name} has no license file to ship: move it to "dependencies"`);
    notices.set(name, `===== ${name} =====\n\n${readFileSync(file, 'utf8').trim()}\n`);
  }
  return [...notices.values()].sort().join('\n');
}

/** The worker, the command and the library are bundled apart, as sharing chunks would split each into more files. */
async function buildCommand() {
  rmSync('dist', { recursive: true, force: true });
  // A worker loads only the code of its task, so its chunks are not grouped.
  const worker = await bundle(['src/cli/ttymesh-worker.ts']);
  copyBasis();
  const { chunkPlugin } = await import('./chunk-plugin.js');
  const command = await bundle({ cli: 'src/cli/main.ts' }, CHUNKS, [chunkPlugin, commanderPlugin()]);
  return [...worker, ...command];
}

/** tsc declares every source file, and only those that the library's own declarations lead to are kept. */
function declareTypes() {
  tsc('-p', 'scripts/tsconfig.library.json');
  const listing = tsc('--ignoreConfig', '--listFilesOnly', '--module', 'nodenext', 'dist/types/index.d.ts');
  const reached = new Set(listing.split(/\r?\n/).map((path) => resolve(path)));
  for (const name of readdirSync('dist/types', { recursive: true })) {
    if (name.endsWith('.d.ts') && !reached.has(resolve('dist/types', name))) rmSync(join('dist/types', name));
  }
}

async function buildPackage() {
  const modules = [...(await buildCommand()), ...(await bundle({ index: 'src/index.ts' }, CHUNKS.slice(0, 1)))];
  declareTypes();
  writeFileSync('dist/ttymesh.1', node('bin/ttymesh.js', 'man'));
  writeFileSync('dist/LICENSES.txt', licensesOf(modules));
}

/** Whether any input is newer than `output`, which is the last file that a build writes. */
function isStale(output) {
  const within = (folder) => readdirSync(folder, { recursive: true }).map((name) => join(folder, name));
  const inputs = [...within('src'), ...within('scripts'), 'package.json', 'package-lock.json'];
  return inputs.some((input) => modified(input) >= modified(output));
}

install();
if (process.argv.includes('--command-only')) {
  if (isStale('dist/cli.js')) await buildCommand();
} else if (isStale('dist/LICENSES.txt')) await buildPackage();
