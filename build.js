// Brings a checkout up to date: installs the dependencies and bundles src/ into dist/, each only if stale.
import { execFileSync, execSync } from 'node:child_process';
import { readdirSync, readFileSync, rmSync, statSync } from 'node:fs';

const modified = (path) => statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0;

// Every run needs these, and Node reads one bundle much faster than their many small files.
const INLINED = [
  'commander',
  'gifenc',
  'color-string',
  'fast-string-width',
  'earcut',
  '@exodus/bytes',
  '@gltf-transform/core',
  '@gltf-transform/extensions',
  'saxes',
];

function install() {
  const isStale = modified('node_modules/.package-lock.json') < modified('package-lock.json');
  // `prepare` runs inside an install of npm's own.
  const isInstalling = process.env.npm_lifecycle_event === 'prepare' && modified('node_modules/esbuild');
  if (!isStale || isInstalling) return;
  execSync('npm ci --include=dev --ignore-scripts --no-audit --no-fund', { stdio: ['ignore', 2, 2] });
}

async function bundle() {
  const sources = readdirSync('src', { recursive: true }).map((name) => `src/${name}`);
  const newest = Math.max(...[...sources, 'build.js', 'package-lock.json'].map(modified));
  if (newest < modified('dist/cli.js')) return;

  const { dependencies } = JSON.parse(readFileSync('package.json', 'utf8'));
  const { build } = await import('esbuild');
  rmSync('dist', { recursive: true, force: true });
  const options = {
    outdir: 'dist',
    bundle: true,
    splitting: true,
    // Bundling turns `const` into `var`, which the engine cannot fold. This inlines the constants of the hot loops.
    minifySyntax: true,
    format: 'esm',
    platform: 'node',
    target: 'node20.19',
    external: Object.keys(dependencies).filter((name) => !INLINED.includes(name)),
    // The CommonJS packages among the inlined ones call `require`.
    banner: { js: "const require = process.getBuiltinModule('node:module').createRequire(import.meta.url);" },
  };
  // The library is bundled apart, as sharing chunks with it would split the command into more files to load.
  await build({ ...options, entryPoints: { index: 'src/index.ts' } });
  execFileSync(process.execPath, ['node_modules/typescript/bin/tsc', '-p', 'tsconfig.library.json'], {
    stdio: [0, 2, 2],
  });
  await build({ ...options, entryPoints: { cli: 'src/cli/main.ts', 'texture-worker': 'src/image/texture-worker.ts' } });
}

install();
await bundle();
