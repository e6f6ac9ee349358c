import { statSync } from 'node:fs';
import { join } from 'node:path';
import { DISPLAY_NAMES } from '../../src/present/displays.ts';
import { ILLUMINATIONS, SHADINGS, STYLES } from '../../src/scene/view.ts';
import { isOnPath, median, run, TTYMESH } from './commands.ts';
import { costs } from './costs.ts';
import { measureFidelity } from './fidelity.ts';
import { type Link, LOCAL } from './link.ts';
import { firstFrameMs, measureResponse, measureSpin, type Viewer } from './measure.ts';
import { type Sample, writeHugeRing, writeInstances } from './samples.ts';
import { printRow, printTable, ratio } from './table.ts';
import { COLUMNS, ROWS } from './terminal.ts';

export interface Setting {
  /** For the sections that compare models. */
  readonly samples: readonly Sample[];
  /** For those that need only one. */
  readonly subject: Sample;
  readonly seconds: number;
  /** For the sections that give a spread. */
  readonly runs: number;
  /** The `bin/ttymesh.js` of another build to compare with. */
  readonly baseline?: string;
  /** For temporary files. */
  readonly folder: string;
}

const PEERS = ['voxcii', '3d-ascii-viewer'].filter(isOnPath);
const LINKS: Link[] = [
  LOCAL,
  { name: '20 Mbit/s, 30 ms', megabits: 20, roundTripMs: 30 },
  { name: '2 Mbit/s, 80 ms', megabits: 2, roundTripMs: 80 },
  { name: '0.5 Mbit/s, 200 ms', megabits: 0.5, roundTripMs: 200 },
];
const RATE_COLUMNS = ['Frames/s', 'CPU per frame, ms', 'kB per frame'];

const ours = ({ path }: Sample, options = ''): Viewer => ({
  command: [...TTYMESH, path, ...options.split(' ').filter(Boolean)],
  marksFrames: true,
});

const peersFor = ({ path }: Sample): [name: string, Viewer][] =>
  PEERS.filter(() => path.endsWith('.obj')).map((name) => [name, { command: [name, path], marksFrames: false }]);

function inProcess({ path }: Sample, ...sizes: string[]): { loadMs: number; frameMs: number[] } {
  const script = ['test/bench/run-script.js', 'test/bench/in-process.ts'];
  return JSON.parse(run([process.execPath, ...script, path, ...sizes]).output);
}

const medianOf = (count: number, measure: () => number): number => median(Array.from({ length: count }, measure));

async function peers({ samples, seconds }: Setting): Promise<void> {
  const ratioColumns = PEERS.map((name) => `CPU / ${name}`);
  printTable('Spinning, beside the peers', 'Model', 'Viewer', ...RATE_COLUMNS, 'Peak MB', ...ratioColumns);
  for (const sample of samples) {
    const peerCpuMs: number[] = [];
    const plain = '--plain --colors none';
    const viewers: [string, Viewer][] = [
      ...peersFor(sample),
      ['ttymesh', ours(sample)],
      [`ttymesh \`${plain}\``, ours(sample, plain)],
    ];
    for (const [name, viewer] of viewers) {
      const { framesPerSecond, cpuMsPerFrame, bytesPerFrame, peakMegabytes } = await measureSpin(viewer, seconds);
      const isPeer = PEERS.includes(name);
      if (isPeer) peerCpuMs.push(cpuMsPerFrame);
      const ratios = PEERS.map((_, i) => (isPeer || !peerCpuMs[i] ? '' : ratio(cpuMsPerFrame, peerCpuMs[i])));
      printRow(sample.name, name, framesPerSecond, cpuMsPerFrame, bytesPerFrame / 1000, peakMegabytes, ...ratios);
    }
  }
}

async function start({ samples }: Setting): Promise<void> {
  const nodeMs = medianOf(11, () => run([process.execPath, '-e', '0']).ms);
  const peerColumns = PEERS.map((name) => `First frame of ${name}`);
  const title = `Start-up in ms, where \`node -e 0\` takes ${nodeMs.toFixed(0)}`;
  printTable(
    title,
    'Model',
    'Load',
    'Piped still (/ node)',
    'First frame (/ node)',
    ...peerColumns.map((name) => `${name} (ours / it)`),
  );
  for (const sample of samples) {
    const starts = statSync(sample.path).size > 10e6 ? 3 : 7;
    const loadMs = medianOf(3, () => inProcess(sample).loadMs);
    const stillMs = medianOf(starts, () => run([...TTYMESH, 'render', sample.path, '--size', `${COLUMNS}x${ROWS}`]).ms);
    const firstMs = await firstFrameMs(ours(sample), starts);
    const peerCells = PEERS.map(() => '');
    for (const [i, [, viewer]] of peersFor(sample).entries()) {
      const peerMs = await firstFrameMs(viewer, starts);
      peerCells[i] = `${peerMs.toFixed(0)} (${ratio(firstMs, peerMs)})`;
    }
    printRow(
      sample.name,
      loadMs,
      ...[stillMs, firstMs].map((ms) => `${ms.toFixed(0)} (${ratio(ms, nodeMs)})`),
      ...peerCells,
    );
  }
}

/** Spins the subject with its default options, and then with each of these. */
const compareOptions =
  (title: string, optionSets: string[]) =>
  async ({ subject, seconds }: Setting) => {
    printTable(`${title}: ${subject.name}`, 'Options', ...RATE_COLUMNS, 'CPU / default');
    let defaultMs = 0;
    for (const options of ['', ...optionSets]) {
      const { framesPerSecond, cpuMsPerFrame, bytesPerFrame } = await measureSpin(ours(subject, options), seconds);
      defaultMs ||= cpuMsPerFrame;
      const name = options ? `\`${options}\`` : 'default';
      printRow(name, framesPerSecond, cpuMsPerFrame, bytesPerFrame / 1000, ratio(cpuMsPerFrame, defaultMs));
    }
  };

async function large({ folder, seconds }: Setting): Promise<void> {
  printTable('Huge models', 'Model', 'First frame, ms', ...RATE_COLUMNS, 'Peak bytes per triangle or point');
  for (const sample of [writeHugeRing(folder, 2110, 'triangles'), writeHugeRing(folder, 2237, 'points')]) {
    const firstMs = await firstFrameMs(ours(sample), 1);
    const { framesPerSecond, cpuMsPerFrame, bytesPerFrame, peakMegabytes } = await measureSpin(
      { ...ours(sample), warmUpMs: 5000 },
      seconds,
    );
    const bytesEach = (peakMegabytes * 1e6) / sample.count;
    printRow(sample.name, firstMs, framesPerSecond, cpuMsPerFrame, bytesPerFrame / 1000, bytesEach);
  }
}

async function instances({ folder, seconds }: Setting): Promise<void> {
  const sample = writeInstances(folder);
  printTable('Instances', 'Scene', ...RATE_COLUMNS, 'Peak MB');
  const { framesPerSecond, cpuMsPerFrame, bytesPerFrame, peakMegabytes } = await measureSpin(ours(sample), seconds);
  printRow(sample.name, framesPerSecond, cpuMsPerFrame, bytesPerFrame / 1000, peakMegabytes);
}

async function animation({ subject, folder }: Setting): Promise<void> {
  printTable(`Animation files, 60 frames of 480x360: ${subject.name}`, 'Format', 'Seconds', 'kB');
  for (const format of ['gif', 'apng']) {
    const path = join(folder, `spin.${format}`);
    const { ms } = run([...TTYMESH, 'render', subject.path, '--frames', '60', '--size', '480x360', '-o', path]);
    printRow(format.toUpperCase(), ms / 1000, statSync(path).size / 1000);
  }
}

async function frames({ samples }: Setting): Promise<void> {
  const sizes = ['400x200', '1280x720'];
  printTable('A full-detail `--plain` frame, wall time in ms', 'Model', ...sizes);
  for (const sample of samples) printRow(sample.name, ...inProcess(sample, ...sizes).frameMs);
}

async function links({ subject, seconds }: Setting): Promise<void> {
  printTable(
    `Links: ${subject.name}`,
    'Link',
    'Frames/s',
    'kB per frame',
    'Key to picture, ms',
    '`q` to prompt, ms',
    'PSNR, dB',
  );
  for (const link of LINKS) {
    const viewer = { ...ours(subject), link };
    const { framesPerSecond, bytesPerFrame, keyMs, quitMs } = await measureResponse(viewer, seconds);
    const psnr = await measureFidelity(viewer, subject.path);
    printRow(link.name, framesPerSecond, bytesPerFrame / 1000, keyMs, quitMs, psnr);
  }
}

export const SECTIONS: Record<string, (setting: Setting) => Promise<void>> = {
  peers,
  start,
  styles: compareOptions(
    'Styles',
    STYLES.map((style) => `--style ${style}`),
  ),
  light: compareOptions(
    'Shading and illumination',
    SHADINGS.flatMap((shading) => ILLUMINATIONS.map((model) => `--shading ${shading} --illumination ${model}`)),
  ),
  displays: compareOptions(
    'Displays',
    DISPLAY_NAMES.map((display) => `--display ${display}`),
  ),
  instances,
  large,
  animation,
  frames,
  links,
  costs,
};
