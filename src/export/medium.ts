import { getOrCreate } from '../base/cached.ts';
import { UsageError } from '../base/errors.ts';
import type { Rgb } from '../image/color.ts';
import { MAX_IMAGE_SIDE } from '../image/image.ts';
import {
  type DrawingTools,
  type DrawPicture,
  type Grid,
  type LabeledImage,
  pictureDrawer,
} from '../picture/picture.ts';
import type { Capabilities } from '../present/capabilities.ts';
import { textWidth } from '../present/label.ts';
import type { Scene } from '../scene/scene.ts';
import { isInspecting } from '../settings/inspection.ts';
import { type Choices, type Size, viewOf } from '../settings/options.ts';
import { isTerminal } from '../terminal/stdout.ts';
import type { Output } from './output.ts';

export const STILL_SIZE: Size = [800, 600];
const PIPE_SIZE: Size = [80, 24];
/** A PNG with this many pixels is drawn and packed in bands. */
export const FEWEST_BANDED_PIXELS = 2_000_000;

/** What a still picture becomes: text, whose sizes are in cells, or a PNG file, whose sizes are in pixels. */
export interface Medium {
  /** As given, or the default. */
  readonly size: Size;
  /** The size that leaves room for these lines below it. Undefined if they would push a given size off the screen. */
  sizeAbove(lines: readonly string[]): Size | undefined;
  /** The color that the picture will be shown on, if it is known. */
  readonly backdrop?: Rgb;
  gridOf(size: Size): Grid;
  encode(picture: LabeledImage, size: Size): Promise<Uint8Array>;
}

/** Only a terminal that will show the text is asked about itself. */
async function capabilitiesFor(isForTerminal: boolean, { display }: Choices): Promise<Capabilities> {
  if (isForTerminal) return (await import('../terminal/query.ts')).queryCapabilities(display);
  return (await import('../terminal/environment.ts')).guessCapabilities();
}

async function textMedium(given: Choices, isForTerminal: boolean): Promise<Medium> {
  const [{ chooseDisplay }, { pixelGrid }, { imageToText }, capabilities] = await Promise.all([
    import('../present/capabilities.ts'),
    import('../present/displays.ts'),
    import('../present/text.ts'),
    capabilitiesFor(isForTerminal, given),
  ]);
  const screen = isForTerminal ? process.stdout : undefined;
  // The last row is left for the prompt, which would otherwise push the first one out of sight.
  const whole: Size = screen?.columns ? [screen.columns, Math.max(1, screen.rows - 1)] : PIPE_SIZE;
  const colors = given.colors ?? capabilities.colors;
  const display = chooseDisplay(given.display, capabilities, colors);
  const { cellSize, unicode, background } = capabilities;
  const limit = display === 'sixel' ? cellSize.sixelLimit : undefined;
  const wanted = given.size ?? whole;
  // Labels and strips are placed by cells, so these must be no more than the image fills.
  const size: Size = limit
    ? [
        Math.min(wanted[0], Math.floor(limit.width / cellSize.width)),
        Math.min(wanted[1], Math.floor(limit.height / cellSize.height)),
      ]
    : wanted;
  const gridOf = ([columns, rows]: Size): Grid => ({
    ...pixelGrid(display, columns, rows, cellSize),
    cells: { columns, rows, unicode },
  });
  const { width, height } = gridOf(size);
  if (Math.max(width, height) > MAX_IMAGE_SIDE) {
    throw new UsageError(
      `--size ${size.join('x')} needs over ${MAX_IMAGE_SIDE} pixels a side in the ${display} display`,
    );
  }
  const encode: Medium['encode'] = async ({ image, labels }, [columns, rows]) => {
    const options = { display, colors, columns, rows, terminalBackground: background, labels, route: capabilities };
    return Buffer.from(await imageToText(image, options));
  };
  function sizeAbove(lines: readonly string[]): Size | undefined {
    if (!screen?.columns || lines.length === 0 || !process.stderr.isTTY) return size;
    const rows = lines.reduce((sum, line) => sum + Math.ceil(textWidth(line) / whole[0]), 0);
    if (given.size) return size[1] <= whole[1] && size[1] + rows > whole[1] ? undefined : size;
    return [size[0], Math.max(size[1] - rows, Math.ceil(size[1] / 2))];
  }
  return { size, sizeAbove, backdrop: background, gridOf, encode };
}

const pngMedium = ({ size = STILL_SIZE }: Choices): Medium => ({
  size,
  sizeAbove: () => size,
  gridOf: ([width, height]) => ({ width, height, pixelAspect: 1 }),
  async encode({ image }) {
    const { encodePng, encodeLargePng } = await import('../image/png.ts');
    return image.width * image.height < FEWEST_BANDED_PIXELS ? encodePng(image) : encodeLargePng(image);
  },
});

export const mediumFor = async ({ format, path }: Output, given: Choices): Promise<Medium> =>
  format === 'txt' ? textMedium(given, path === undefined && isTerminal()) : pngMedium(given);

/** Loads only the code that `choices` need. */
export async function loadDrawingTools(choices: Choices, { isText = false } = {}): Promise<DrawingTools> {
  if (!isInspecting(choices)) return {};
  const { inspectingDrawer } = await import('../picture/inspect/inspector.ts');
  return { inspectingDrawer, font: isText ? undefined : await import('../image/lettering.ts') };
}

/** Gives a drawer for each model. One that is colored by a field needs more code than the choices tell. */
export function drawersFor(choices: Choices, isText: boolean): (scene: Scene) => Promise<DrawPicture> {
  const drawers = new Map<boolean, Promise<DrawPicture>>();
  return (scene) => {
    const shot = viewOf(scene, choices);
    const load = async (): Promise<DrawPicture> => pictureDrawer(await loadDrawingTools(shot, { isText })).draw;
    return getOrCreate(drawers, isInspecting(shot), load);
  };
}
