import { setTimeout as sleep } from 'node:timers/promises';
import { loadModelFile } from '../../src/files/load.ts';
import { pixelGrid } from '../../src/present/displays.ts';
import { imageToText } from '../../src/present/text.ts';
import { Renderer } from '../../src/render/renderer.ts';
import { turnAboutUp } from '../../src/scene/orientation.ts';
import { resolveView } from '../../src/scene/view.ts';
import { DEFAULT_OPTIONS } from '../../src/settings/options.ts';
import { Screen } from '../support/screen.ts';
import { median } from './commands.ts';
import { inTerminal, PICTURE_BYTES, settle, type Viewer } from './measure.ts';
import { COLUMNS, type Frame, ROWS } from './terminal.ts';

const SAMPLES = 5;
const SAMPLE_GAP_MS = 600;
/** All but the status line. */
const PICTURE_ROWS = ROWS - 1;

/** In dB. The terminal's own background counts as black. */
function psnr(one: number[], other: number[]): number {
  let sum = 0;
  for (const [i, pixel] of one.entries()) {
    const [a, b] = [Math.max(pixel, 0), Math.max(other[i], 0)];
    for (const shift of [0, 8, 16]) sum += (((a >> shift) & 255) - ((b >> shift) & 255)) ** 2;
  }
  return 10 * Math.log10((255 ** 2 * 3 * one.length) / sum);
}

/** The frames of a spin, in several runs that follow each other. */
const recordSpin = (viewer: Viewer): Promise<Frame[][]> =>
  inTerminal(viewer, async (terminal) => {
    const frames: Frame[] = [];
    terminal.onFrame((frame) => frames.push(frame));
    await settle(terminal);
    const runs: Frame[][] = [];
    while (runs.length < SAMPLES) {
      await sleep(SAMPLE_GAP_MS);
      await terminal.frame();
      runs.push(frames.splice(0));
    }
    return runs;
  });

/** Draws the moving picture at full detail, some degrees into the spin, with every cell exact. */
async function exactDrawer(path: string): Promise<(degrees: number) => Promise<number[]>> {
  const model = await loadModelFile(path);
  await model.loadTextures();
  const view = resolveView(model.scene, { fit: 'turn' });
  const grid = pixelGrid('half', COLUMNS, PICTURE_ROWS);
  const renderer = new Renderer();
  return async (degrees) => {
    const turned = { ...view, rotate: turnAboutUp(view, degrees) };
    const image = renderer.render(model.scene, turned, grid, { isMoving: true });
    const text = await imageToText(image, {
      display: 'half',
      colors: 'truecolor',
      columns: COLUMNS,
      rows: PICTURE_ROWS,
    });
    const screen = new Screen(COLUMNS, ROWS);
    await screen.write(text.replaceAll('\n', '\r\n'));
    return screen.pixels(PICTURE_ROWS);
  };
}

/** The highest score near an angle, to within a hundredth of a degree. */
async function peakNear(guess: number, scoreAt: (degrees: number) => Promise<number>): Promise<number> {
  let [best, peak] = [guess, await scoreAt(guess)];
  for (let step = 16; step > 0.005; ) {
    const from = best;
    for (const degrees of [from - step, from + step]) {
      const score = await scoreAt(degrees);
      if (score > peak) [best, peak] = [degrees, score];
    }
    if (best === from) step /= 2;
  }
  return peak;
}

/** The median PSNR of the screen in mid-spin. A frame does not tell its angle, so the clock's guess is refined. */
export async function measureFidelity(viewer: Viewer, path: string): Promise<number> {
  const runs = await recordSpin(viewer);
  const startMs = runs[0].find(({ text }) => text.length > PICTURE_BYTES)?.ms ?? 0;
  const drawExact = await exactDrawer(path);
  const screen = new Screen(COLUMNS, ROWS);
  const ratios: number[] = [];
  for (const frames of runs) {
    await screen.write(Buffer.from(frames.map(({ text }) => text).join(''), 'latin1'));
    const shown = screen.pixels(PICTURE_ROWS);
    const guess = (DEFAULT_OPTIONS.spin * (frames[frames.length - 1].ms - startMs)) / 1000;
    ratios.push(await peakNear(guess, async (degrees) => psnr(shown, await drawExact(degrees))));
  }
  return median(ratios);
}
