// ttymesh beside the other programs that do the same job. Each run measures them one right after the other.
import { join } from 'node:path';
import { isOnPath, median, run, TTYMESH } from './commands.ts';
import { firstFrameMs, measureSpin } from './measure.ts';
import type { Setting } from './sections.ts';
import { medianAndSpread, printRow, printTable } from './table.ts';

type Measure = () => number | Promise<number>;

/** Prints a row for each of our ways, against one peer. */
async function compare(runs: number, [peer, theirs]: [string, Measure], ours: Record<string, Measure>): Promise<void> {
  const times: number[][] = [];
  while (times.length < runs) {
    const row: number[] = [];
    for (const measure of [theirs, ...Object.values(ours)]) row.push(await measure());
    times.push(row);
  }
  const column = (index: number): number[] => times.map((row) => row[index]);
  for (const [i, name] of Object.keys(ours).entries()) {
    const ratios = times.map((row) => Number((row[i + 1] / row[0]).toPrecision(2)));
    printRow(name, median(column(i + 1)), peer, median(column(0)), medianAndSpread(ratios));
  }
}

const startTable = (title: string): void => printTable(title, 'Job', 'ttymesh', 'Peer', 'Its time', 'Ratio');
const viewer = (...words: string[]) => ({ command: [...TTYMESH, ...words], marksFrames: true });
const peerViewer = (name: string, path: string) => ({ command: [name, path], marksFrames: false });

export async function spin({ samples, subject, seconds, runs }: Setting): Promise<void> {
  if (!isOnPath('voxcii')) throw new Error('voxcii is not on PATH');
  startTable('CPU time of a frame while spinning, in ms');
  const cpuOf = (spinning: ReturnType<typeof viewer>) => async () =>
    (await measureSpin(spinning, seconds)).cpuMsPerFrame;
  for (const sample of samples) {
    const { name, path } = sample;
    const displays = sample === subject ? ['kitty', 'sixel'] : [];
    await compare(runs, ['voxcii', cpuOf(peerViewer('voxcii', path))], {
      [name]: cpuOf(viewer(path)),
      [`${name}, plain ASCII`]: cpuOf(viewer(path, '--plain', '--colors', 'none')),
      ...Object.fromEntries(displays.map((each) => [`${name}, ${each}`, cpuOf(viewer(path, '--display', each))])),
    });
  }
}

export async function start({ samples, runs }: Setting): Promise<void> {
  startTable('Wall time to the first frame, in ms');
  for (const { name, path } of samples) {
    const ours = { [name]: () => firstFrameMs(viewer(path), 1) };
    await compare(runs, ['`node -e 0`', () => run([process.execPath, '-e', '0']).ms], ours);
    if (!isOnPath('3d-ascii-viewer')) continue;
    await compare(runs, ['3d-ascii-viewer', () => firstFrameMs(peerViewer('3d-ascii-viewer', path), 1)], ours);
  }
}

export async function stills({ samples, runs, folder }: Setting): Promise<void> {
  if (!isOnPath('f3d')) throw new Error('f3d is not on PATH');
  startTable('Wall time from the start to a PNG of 800x600, in ms');
  for (const { name, path } of samples) {
    const f3d = ['xvfb-run', '-a', 'f3d', path, '-qat', '--resolution', '800,600', '--output', join(folder, 'f3d.png')];
    await compare(runs, ['`f3d -qat`', () => run(f3d).ms], {
      [name]: () => run([...TTYMESH, 'render', path, '-o', join(folder, 'still.png')]).ms,
    });
  }
}

export async function library({ subject: { name, path }, runs }: Setting): Promise<void> {
  if (!isOnPath('llvmpipe')) throw new Error('llvmpipe is not on PATH');
  startTable('CPU time of a frame of 1280x720 through the library, in ms');
  const frameOf = (options: object) => (): number =>
    Number(
      run([process.execPath, 'test/bench/library-frame.mjs', path, JSON.stringify({ size: [1280, 720], ...options })])
        .output,
    );
  await compare(runs, ['llvmpipe', () => JSON.parse(run(['llvmpipe', path, '1280', '720']).output).cpuMsPerFrame], {
    [`${name}, plain`]: frameOf({ plain: true }),
    [`${name}, default`]: frameOf({}),
  });
}
