import { statSync } from 'node:fs';
import { join } from 'node:path';
import { DISPLAY_NAMES } from '../../src/present/displays.ts';
import { ILLUMINATIONS, SHADINGS, STYLES } from '../../src/scene/view.ts';
import { run, TTYMESH } from './commands.ts';
import { costs } from './costs.ts';
import { measureFidelity } from './fidelity.ts';
import { type Link, LOCAL } from './link.ts';
import { firstFrameMs, measureResponse, measureSpin, type Viewer } from './measure.ts';
import { library, spin, start, stills } from './peers.ts';
import { type Sample, writeHugeRing, writeInstances } from './samples.ts';
import { printRow, printTable, ratio } from './table.ts';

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
  spin,
  start,
  stills,
  library,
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
  links,
  costs,
};
