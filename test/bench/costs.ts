// What unusual jobs cost, beside a job that should cost about as much.
import { spawn, spawnSync } from 'node:child_process';
import { appendFileSync, existsSync, mkdtempSync, readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { ENVIRONMENT, median, TTYMESH } from './commands.ts';
import * as heavy from './heavy-samples.ts';
import { measureSpin } from './measure.ts';
import type { Setting } from './sections.ts';
import { medianAndSpread, printRow, printTable, ratio } from './table.ts';
import { Usage } from './usage.ts';

interface Cost {
  readonly cpuMs: number;
  readonly peakMegabytes: number;
}

/** Measures one run of a job with a build of ttymesh. */
type Job = (command: readonly string[]) => Cost | Promise<Cost>;

function exited(...args: string[]): Job {
  return ([node, script]) => {
    const { status, stderr, output } = spawnSync(node, ['-r', './test/bench/report-usage.cjs', script, ...args], {
      env: ENVIRONMENT,
      stdio: ['ignore', 'ignore', 'pipe', 'pipe'],
    });
    if (status !== 0) throw new Error(`${args.join(' ')} failed: ${stderr}`);
    return JSON.parse(String(output[3]));
  };
}

function frameOf(seconds: number, ...args: string[]): Job {
  return async (command) => {
    const rates = await measureSpin({ command: [...command, ...args], marksFrames: true }, seconds);
    return { cpuMs: rates.cpuMsPerFrame, peakMegabytes: rates.peakMegabytes };
  };
}

/** From the save of one model in a watched folder until the process is idle again. */
function oneSave(folder: string, models: string): Job {
  return async ([node, script]) => {
    const pictures = mkdtempSync(join(folder, 'pictures-'));
    const args = [script, 'render', '--watch', models, '--size', '64x48', '-o', `${pictures}/`];
    const watcher = spawn(node, args, { env: ENVIRONMENT, stdio: 'ignore' });
    const usage = new Usage(watcher.pid as number);
    async function cpuMsOnceIdle(isDone: () => boolean): Promise<number> {
      for (let before = -Infinity; ; await sleep(1000)) {
        if (watcher.exitCode !== null) throw new Error('the watch ended');
        const { all } = usage.cpuMs();
        if (isDone() && all - before < 100) return all;
        before = all;
      }
    }
    try {
      const [names, picture] = [readdirSync(models), join(pictures, '0.png')];
      const before = await cpuMsOnceIdle(() => existsSync(picture) && readdirSync(pictures).length >= names.length);
      const drawnAt = statSync(picture).mtimeMs;
      appendFileSync(join(models, '0.obj'), `v ${2 + Math.random()} 0 0\nf -1 -2 -3\n`);
      const after = await cpuMsOnceIdle(() => statSync(picture).mtimeMs > drawnAt);
      return { cpuMs: after - before, peakMegabytes: usage.peakMegabytes() };
    } finally {
      watcher.kill();
    }
  };
}

async function jobsIn(folder: string, seconds: number): Promise<[name: string, job: Job, beside?: [string, Job]][]> {
  const [cube, prism, skinned] = [
    heavy.writeCube(folder),
    heavy.writePrism(folder, 1e5),
    heavy.writeSkinned(folder, 500),
  ];
  const png = await heavy.writeTextured(folder, 8, 4096, 'png');
  const jpeg = await heavy.writeTextured(folder, 8, 4096, 'jpg');
  const huge = await heavy.writeTextured(folder, 2, 16_384, 'huge.png');
  const largeCube = ['render', cube, '--size', '8192x8192', '-o'];
  return [
    ['`info`, eight 4096² textures', exited('info', png), ['a cube', exited('info', cube)]],
    ['80x24 still, eight 4096² PNG textures', exited('render', png)],
    ['80x24 still, eight 4096² JPEG textures', exited('render', jpeg)],
    ['80x24 still, two 16384² PNG textures', exited('render', huge)],
    ['A cube at 8192x8192, PNG', exited(...largeCube, join(folder, 'large.png'))],
    ['A cube at 8192x8192, GIF of one frame', exited(...largeCube, join(folder, 'large.gif'), '--frames', '1')],
    [
      '100 see-through layers at 800x600',
      exited('render', heavy.writeLayers(folder, 100), '--view', 'front', '-o', join(folder, 'glass.png')),
    ],
    ['One save under `render --watch`, 1,000 models', oneSave(folder, heavy.writeCubes(folder, 1000))],
    [
      '`--section` of a prism with 100,000 sides',
      exited('render', prism, '--section', 'y'),
      ['uncut', exited('render', prism)],
    ],
    [
      'A frame with `--box`, 250,000 skinned vertices',
      frameOf(seconds, skinned, '--box'),
      ['no box', frameOf(seconds, skinned)],
    ],
  ];
}

export async function costs({ folder, seconds, runs, baseline }: Setting): Promise<void> {
  const jobs = await jobsIn(folder, seconds);
  const title = `Unusual jobs: the median of ${runs} runs, with the least and the most`;
  printTable(title, 'Job', 'CPU, ms', 'Peak MB', 'CPU / a like job', ...(baseline ? ['CPU / baseline', 'Its MB'] : []));
  // This fills the cache of bytecode.
  await exited('render', heavy.writeCube(folder))(TTYMESH);
  for (const [name, job, [besideName, besideJob] = []] of jobs) {
    const [ours, beside, before]: Cost[][] = [[], [], []];
    // They take turns, so that a busy spell slows all of them.
    while (ours.length < runs) {
      ours.push(await job(TTYMESH));
      if (besideJob) beside.push(await besideJob(TTYMESH));
      if (baseline) before.push(await job([process.execPath, baseline]));
    }
    const [cpuMs, megabytes] = (['cpuMs', 'peakMegabytes'] as const).map(
      (key) => (all: Cost[]) => all.map((each) => each[key]),
    );
    const over = (others: Cost[]): string => ratio(median(cpuMs(ours)), median(cpuMs(others)));
    printRow(
      name,
      medianAndSpread(cpuMs(ours)),
      medianAndSpread(megabytes(ours)),
      besideJob ? `${over(beside)} ${besideName}` : '',
      ...(baseline ? [over(before), median(megabytes(before))] : []),
    );
  }
}
