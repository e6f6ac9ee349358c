import { type Picture, pictureDrawer } from '../../viewer/picture.ts';
import { type Choices, type Size, viewOf } from '../../viewer/settings/options.ts';
import type { Source } from '../../viewer/source.ts';
import { grouped } from '../../viewer/words.ts';
import { type Medium, mediumFor } from '../medium.ts';
import { relativeNames } from '../names.ts';
import { deliver, type Output } from '../output.ts';
import { forEachModel, type Progress } from '../progress.ts';
import { subjectOf } from '../subjects.ts';
import { type Caption, fittedNames, pixelPen, textPen, verdictOf } from './captions.ts';
import { fitted, flowing, growing, type Layout, PIXEL_MEASURES, TEXT_MEASURES } from './layout.ts';
import { Tiles } from './tiles.ts';

/** A tile's width for each step in the size of its letters. */
const PIXELS_PER_SCALE = 190;
const FAILED: Caption = { text: 'failed', isWarning: true };

function layoutFor(count: number, isText: boolean, medium: Medium, given: Size | undefined): Layout {
  if (given) return fitted(count, given, isText ? TEXT_MEASURES : PIXEL_MEASURES);
  return isText ? flowing(count, medium.size) : growing(count);
}

export async function renderSheet(
  sources: readonly Source[],
  choices: Choices,
  output: Output,
  progress: Progress,
): Promise<void> {
  const [medium, draw] = await Promise.all([
    mediumFor(output, choices),
    pictureDrawer(choices, { isText: output.format === 'txt' }),
  ]);
  const { cells } = medium.gridOf(medium.size);
  const layout = layoutFor(sources.length, cells !== undefined, medium, choices.size);
  const pen = cells
    ? textPen(cells)
    : await pixelPen(Math.max(1, Math.floor(Math.min(...layout.tile) / PIXELS_PER_SCALE + 0.5)));
  const tiles = new Tiles(medium, layout, pen, choices.background);
  const places = layout.across * layout.down;
  const shown = sources.length > places ? sources.slice(0, places - 1) : sources;
  const names = fittedNames(
    relativeNames(sources).map((parts) => parts.join('/')),
    tiles.room,
    pen.glyphs.more,
  );

  const inputs = new Set(sources.map(({ path }) => path));
  const pages: Uint8Array[] = [];
  async function add(picture: Picture | undefined, captions: readonly Caption[]): Promise<void> {
    const page = await tiles.add(picture, captions);
    if (page && output.path === undefined) await deliver(output, page, [], progress);
    else if (page) pages.push(page);
  }

  let lastDrawn = -1;
  await forEachModel(
    shown,
    progress,
    async (model, source, index) => {
      const subject = await subjectOf(model, source, choices);
      for (const path of model.sources) inputs.add(path);
      const picture = draw([subject], viewOf(model.scene, choices), tiles.grid, { backdrop: medium.backdrop });
      await add(picture, [{ text: names[index] }, ...(tiles.hasVerdicts ? [verdictOf(model.scene)] : [])]);
      lastDrawn = index;
    },
    async (index) => {
      if (lastDrawn < index) await add(undefined, [{ text: names[index] }, FAILED]);
    },
  );
  const leftOut = sources.length - shown.length;
  for (let place = shown.length; place < places; place++) {
    await add(undefined, leftOut > 0 ? [{ text: `+${grouped(leftOut)}`, isWarning: true }] : []);
  }
  // A sheet of nothing but failures would replace a good one.
  const isWorthKeeping = lastDrawn >= 0 || shown.length === 0;
  if (output.path !== undefined && isWorthKeeping) await deliver(output, Buffer.concat(pages), [...inputs], progress);
}
