// Load times of each format beside three.js's loaders and `assimp info`, each in a fresh process.
// Usage: npm run bench:formats -- [--no-peers] [NAME...], where a name such as `stl` picks the files that contain it.
import { spawnSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { extname, join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { loadModelFile } from '../../src/files/load.ts';
import { FORMATS } from '../../src/formats/formats.ts';
import { torus, WRITERS } from '../support/mesh-files.ts';
import { median } from './commands.ts';
import { medianAndSpread, printRow, printTable, ratio } from './table.ts';

const SIDES = [158, 500];
const RUNS = 5;
/** Importing leaves the compiler's threads busy for a while. */
const SETTLING_MS = 100;
/** A peer that takes longer shows as a dash. three.js needs minutes for a large 3MF on Node's stand-in for the DOM. */
const TIME_LIMIT_MS = 20_000;

const THREE_LOADERS = {
  '.obj': ['OBJLoader', 'OBJLoader'],
  '.stl': ['STLLoader', 'STLLoader'],
  '.ply': ['PLYLoader', 'PLYLoader'],
  '.xyz': ['XYZLoader', 'XYZLoader'],
  '.glb': ['GLTFLoader', 'GLTFLoader'],
  '.3mf': ['3MFLoader', 'ThreeMFLoader'],
};

// On both sides, the code is imported before the clock starts.
async function ourLoader(extension: string) {
  await FORMATS.find(({ extensions }) => extensions.includes(extension))?.load();
  return loadModelFile;
}

/** three.js leaves an STL as loose triangles. With `welds`, it goes on to share their corners, as we do. */
async function threeLoader(extension: string, welds: boolean) {
  const [file, name] = THREE_LOADERS[extension];
  // Node has no DOMParser, which the 3MF loader needs.
  if (extension === '.3mf') globalThis.DOMParser = (await import('linkedom')).DOMParser;
  const specifier = `three/addons/loaders/${file}.js`;
  const loader = new (await import(specifier))[name]();
  const utilities = 'three/addons/utils/BufferGeometryUtils.js';
  const mergeVertices = welds && (await import(utilities)).mergeVertices;
  return (path: string) => {
    const bytes = readFileSync(path);
    if (extension === '.glb') return loader.parseAsync(bytes.buffer, '');
    if (welds) return mergeVertices(loader.parse(bytes.buffer).deleteAttribute('normal'));
    return loader.parse(extension === '.obj' || extension === '.xyz' ? bytes.toString() : bytes.buffer);
  };
}

async function loadOnce(who: string, path: string) {
  const load = await (who === 'ttymesh' ? ourLoader(extname(path)) : threeLoader(extname(path), who === 'welding'));
  await setTimeout(SETTLING_MS);
  const start = performance.now();
  await load(path);
  const ms = performance.now() - start;
  // On Linux, maxRSS starts from that of the parent process.
  const peak = process.platform === 'linux' && /VmHWM:\s*(\d+)/.exec(readFileSync('/proc/self/status', 'utf8'))?.[1];
  console.log(JSON.stringify({ ms, megabytes: Number(peak || process.resourceUsage().maxRSS) / 1024 }));
}

function inNode(who: string, path: string) {
  const { status, stdout } = spawnSync(process.execPath, [process.argv[1], '--load', who, path], {
    timeout: TIME_LIMIT_MS,
  });
  return status === 0 ? JSON.parse(stdout.toString()) : undefined;
}

function inAssimp(...words: string[]) {
  const start = performance.now();
  const { status } = spawnSync('assimp', words, { stdio: 'ignore' });
  return status === 0 ? { ms: performance.now() - start } : undefined;
}

type Run = () => { ms: number; megabytes?: number } | undefined;

/** The times of each, in order, or none if it fails. They take turns, so that a busy spell slows all alike. */
function inTurns(...runs: (Run | false)[]) {
  const all = runs.map(() => []);
  for (let round = 0; round < RUNS; round++) {
    for (const [i, run] of runs.entries()) {
      const result = run && all[i].length === round && run();
      if (result) all[i].push(result);
    }
  }
  return all;
}

const medianMs = (results: { ms: number }[]) => (results.length > 0 ? median(results.map(({ ms }) => ms)) : undefined);

function compare(folder: string, names: string[], withPeers: boolean) {
  const assimpStart = medianMs(inTurns(() => inAssimp('version'))[0]) ?? 0;
  const columns = [
    'File',
    'Triangles',
    'MB',
    'ttymesh',
    'Peak MB',
    'three.js',
    'three.js, welded',
    'assimp',
    'Against the faster',
  ];
  printTable('Load time in ms, without the start of the program', ...columns);
  const shapes = SIDES.map(torus);
  for (const name of names) {
    for (const shape of shapes) {
      const [path, bytes] = [join(folder, name), WRITERS[name](shape)];
      writeFileSync(path, bytes);
      const [ours, threeRun, weldedRun, assimpRun] = inTurns(
        () => inNode('ttymesh', path),
        withPeers && extname(name) in THREE_LOADERS && (() => inNode('three', path)),
        withPeers && extname(name) === '.stl' && (() => inNode('welding', path)),
        withPeers && (() => inAssimp('info', path)),
      );
      if (ours.length === 0) throw new Error(`${name} did not load`);
      const [three, welded] = [threeRun, weldedRun].map(medianMs);
      const assimp = medianMs(assimpRun.map(({ ms }) => ({ ms: ms - assimpStart })));
      const ms = ours.map((each) => each.ms);
      const faster = Math.min(three ?? Infinity, assimp ?? Infinity);
      const peers = [three ?? '–', welded ?? '–', assimp ?? '–', faster < Infinity ? ratio(median(ms), faster) : '–'];
      const size = name.endsWith('.xyz') ? `${shape.vertices.length} points` : shape.faces.length;
      printRow(
        name,
        size,
        bytes.length / 1e6,
        medianAndSpread(ms),
        median(ours.map(({ megabytes }) => megabytes)),
        ...peers,
      );
    }
  }
}

const words = process.argv.slice(2);
if (words[0] === '--load') await loadOnce(words[1], words[2]);
else {
  const filters = words.filter((word) => word !== '--no-peers');
  const names = Object.keys(WRITERS).filter((name) => !filters.length || filters.some((word) => name.includes(word)));
  const folder = mkdtempSync(join(tmpdir(), 'ttymesh-bench-'));
  try {
    compare(folder, names, !words.includes('--no-peers'));
  } finally {
    rmSync(folder, { recursive: true });
  }
}
