import { setTimeout as sleep } from 'node:timers/promises';
import { median } from './commands.ts';
import type { Link } from './link.ts';
import { Terminal } from './terminal.ts';

export interface Viewer {
  readonly command: readonly string[];
  readonly marksFrames: boolean;
  readonly link?: Link;
  /** For a model so large that its background work is slow to begin. */
  readonly warmUpMs?: number;
}

interface Rates {
  readonly framesPerSecond: number;
  readonly cpuMsPerFrame: number;
  readonly bytesPerFrame: number;
  readonly peakMegabytes: number;
}

const WARM_UP_MS = 1500;
const LONGEST_WARM_UP_MS = 60_000;
const POLL_MS = 250;

export async function inTerminal<Result>(
  viewer: Viewer,
  use: (terminal: Terminal) => Promise<Result>,
): Promise<Result> {
  const terminal = new Terminal(viewer.command, viewer.marksFrames, viewer.link);
  try {
    return await use(terminal);
  } finally {
    terminal.close();
  }
}

/** Waits out the work of loading, until the background threads together use under a tenth of a core. */
export async function settle(terminal: Terminal, warmUpMs = WARM_UP_MS): Promise<void> {
  const deadline = (await terminal.frame()).ms + LONGEST_WARM_UP_MS;
  await sleep(warmUpMs - POLL_MS);
  for (let isBusy = true; isBusy && terminal.now() < deadline; ) {
    const before = terminal.usage.cpuMs().background;
    await sleep(POLL_MS);
    isBusy = terminal.usage.cpuMs().background - before > POLL_MS / 10;
  }
}

async function ratesOver(terminal: Terminal, seconds: number, warmUpMs?: number): Promise<Rates> {
  await settle(terminal, warmUpMs);
  const first = await terminal.frame();
  const cpuBefore = terminal.usage.cpuMs().all;
  // These readings catch the threads that do not live to the end.
  while (terminal.now() < first.ms + seconds * 1000) {
    await sleep(POLL_MS);
    terminal.usage.cpuMs();
  }
  const last = await terminal.frame();
  const count = last.count - first.count;
  return {
    framesPerSecond: (count * 1000) / (last.ms - first.ms),
    cpuMsPerFrame: (terminal.usage.cpuMs().all - cpuBefore) / count,
    bytesPerFrame: (last.bytes - first.bytes) / count,
    peakMegabytes: terminal.usage.peakMegabytes(),
  };
}

export const measureSpin = (viewer: Viewer, seconds: number): Promise<Rates> =>
  inTerminal(viewer, (terminal) => ratesOver(terminal, seconds, viewer.warmUpMs));

/** A status line or a progress bar is no picture, and is much shorter than one. */
export const PICTURE_BYTES = 1000;

/** The median of several starts. */
export async function firstFrameMs(viewer: Viewer, starts: number): Promise<number> {
  const times: number[] = [];
  const isPicture = ({ text }: { text: string }) => !viewer.marksFrames || text.length > PICTURE_BYTES;
  while (times.length < starts) times.push((await inTerminal(viewer, (terminal) => terminal.frame(isPicture))).ms);
  return median(times);
}

/** A word that only the help overlay shows. */
const HELP_WORD = /orbit/i;
const KEY_PRESSES = 5;

/** How fast ttymesh spins, answers `?` with its overlay, and answers `q` with the shell's prompt. */
export const measureResponse = (viewer: Viewer, seconds: number) =>
  inTerminal(viewer, async (terminal) => {
    const rates = await ratesOver(terminal, seconds);
    const keyMs: number[] = [];
    while (keyMs.length < KEY_PRESSES) {
      // Uneven pauses, so that keys fall at all points of a frame.
      await sleep(37 * keyMs.length);
      const typed = terminal.now();
      terminal.type('?');
      keyMs.push((await terminal.frame(({ text }) => HELP_WORD.test(text))).ms - typed);
      terminal.type('?');
      await sleep(300 + 2 * keyMs[0]);
    }
    const typed = terminal.now();
    terminal.type('q');
    await terminal.prompt();
    return { ...rates, keyMs: median(keyMs), quitMs: terminal.now() - typed };
  });
