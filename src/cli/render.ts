import { InputError } from '../formats/reader.ts';
import { MAX_IMAGE_SIDE } from '../image/image.ts';
import type { Capabilities } from '../present/capabilities.ts';
import { pictureDrawer, type Subject } from '../viewer/picture.ts';
import { nameOf, type Source } from '../viewer/settings/command.ts';
import { type Choices, clipProblem, type Size, viewOf } from '../viewer/settings/options.ts';
import { UsageError } from './errors.ts';
import { type Output, outputOf, print, type Request } from './output.ts';
import { forEachModel, Progress } from './progress.ts';

const STILL_SIZE: Size = [800, 600];
const PIPE_SIZE: Size = [80, 24];

/** Turns a model, and perhaps one to compare it with, into the pieces of a file. */
type Painter = (subjects: readonly Subject[], choices: Choices) => AsyncIterable<Uint8Array>;

/** Only a terminal that will show the text is asked about itself. */
async function capabilitiesFor(isForTerminal: boolean): Promise<Capabilities> {
  if (isForTerminal) return (await import('../terminal/query.ts')).queryCapabilities();
  return (await import('../terminal/environment.ts')).guessCapabilities();
}

async function textPainter(given: Choices, isForTerminal: boolean): Promise<Painter> {
  const [{ chooseDisplay }, { pixelGrid }, { toText }, capabilities] = await Promise.all([
    import('../present/capabilities.ts'),
    import('../present/displays.ts'),
    import('../present/text.ts'),
    capabilitiesFor(isForTerminal),
  ]);
  const screen = process.stdout;
  // The last row is left for the prompt, which would otherwise push the first one out of sight.
  const whole: Size = isForTerminal && screen.columns ? [screen.columns, Math.max(1, screen.rows - 1)] : PIPE_SIZE;
  const [columns, rows] = given.size ?? whole;
  const colors = given.colors ?? capabilities.colors;
  const display = chooseDisplay(given.display, capabilities, colors);
  const grid = pixelGrid(display, columns, rows, capabilities.cellSize);
  if (Math.max(grid.width, grid.height) > MAX_IMAGE_SIDE) {
    throw new UsageError(
      `--size ${columns}x${rows} needs over ${MAX_IMAGE_SIDE} pixels a side in the ${display} display`,
    );
  }
  const draw = await pictureDrawer(given);
  const cells = { columns, rows, unicode: capabilities.unicode };
  return async function* (subjects, choices) {
    const terminalBackground = capabilities.background;
    const view = viewOf(subjects[0].scene, choices);
    const { image, labels } = draw(subjects, view, { ...grid, cells }, { backdrop: terminalBackground });
    yield Buffer.from(await toText(image, { display, colors, columns, rows, terminalBackground, labels }));
  };
}

async function* paintPng(subjects: readonly Subject[], choices: Choices): AsyncIterable<Uint8Array> {
  const { encodePng } = await import('../image/png.ts');
  const [width, height] = choices.size ?? STILL_SIZE;
  const draw = await pictureDrawer(choices);
  yield encodePng(draw(subjects, viewOf(subjects[0].scene, choices), { width, height, pixelAspect: 1 }).image);
}

async function painterFor({ format, path, frames }: Output, given: Choices, progress: Progress): Promise<Painter> {
  if (format === 'txt') return textPainter(given, path === undefined && process.stdout.isTTY);
  if (format === 'png') return paintPng;
  const { paintLoop } = await import('./animate.ts');
  return (subjects, choices) => paintLoop(subjects, choices, { format, frames, progress });
}

export async function render(sources: readonly Source[], choices: Choices, request: Request): Promise<void> {
  const output = outputOf(request, sources.length);
  // A file manager that reads the text from a pipe has the terminal to itself.
  const progress = new Progress(output.path !== undefined || output.format !== 'txt' || process.stdout.isTTY);
  const paint = await painterFor(output, choices, progress);
  await forEachModel(sources, progress, async (model, source) => {
    const problem = clipProblem(model.scene, choices);
    if (problem) throw new InputError(`${source.path}: ${problem}`);
    await model.loadTextures();
    progress.show('Drawing');
    const pieces = paint([{ name: nameOf(source), scene: model.scene }], choices);
    if (output.path !== undefined) {
      return (await import('../files/write.ts')).writeWhole(output.path, pieces, model.sources);
    }
    for await (const piece of pieces) {
      if (process.stdout.isTTY) progress.clear();
      await print(piece);
    }
  });
}
