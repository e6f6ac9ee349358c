import type { Jobs } from '../../base/threads/pool.ts';
import { grouped } from '../../base/words.ts';
import { statsOf } from '../../files/disk.ts';
import type { Source } from '../../files/source.ts';
import { TextureBacklog } from '../../formats/textures.ts';
import type { Rgb } from '../../image/color.ts';
import type { Grid, LabeledImage } from '../../picture/picture.ts';
import type { Choices, Size } from '../../settings/options.ts';
import type { Progress } from '../../terminal/progress.ts';
import { forEachResult, modelJobs } from '../batch.ts';
import { filesNamedBy } from '../loading.ts';
import { drawersFor, type Medium, mediumFor } from '../medium.ts';
import { relativeNames } from '../names.ts';
import { noteLines, printNotes } from '../notes.ts';
import { deliver, type Output, takesNotes } from '../output.ts';
import { drawStill } from '../still.ts';
import { subjectOf } from '../subjects.ts';
import { type Caption, pixelCaptions, textCaptions, verdictOf } from './captions.ts';
import { fittedNames } from './fitted-names.ts';
import {
  fittedLayout,
  growingLayout,
  PIXEL_MEASURES,
  type SheetLayout,
  scrollingLayout,
  TEXT_MEASURES,
} from './layout.ts';
import { Tiles } from './tiles.ts';

/** A tile's width for each step in the size of its letters. */
const PIXELS_PER_SCALE = 190;
const FAILED: Caption = { text: 'failed', isWarning: true };

function layoutFor(count: number, isText: boolean, medium: Medium, given: Size | undefined): SheetLayout {
  if (given) return fittedLayout(count, given, isText ? TEXT_MEASURES : PIXEL_MEASURES);
  return isText ? scrollingLayout(count, medium.size) : growingLayout(count);
}

interface TileSetup {
  readonly sources: readonly Source[];
  readonly choices: Choices;
  readonly grid: Grid;
  readonly backdrop?: Rgb;
  readonly takesNotes: boolean;
  readonly hasVerdicts: boolean;
}

interface Tile {
  readonly picture: LabeledImage;
  readonly verdicts: readonly Caption[];
  readonly notes: readonly string[];
  /** The files that its model names. */
  readonly named: readonly string[];
}

export async function tileJobs(setup: TileSetup, progress?: Progress, named?: Set<string>): Promise<Jobs<Tile>> {
  const { sources, choices, grid, hasVerdicts } = setup;
  const drawerOf = drawersFor(choices, grid.cells !== undefined);
  return modelJobs(
    sources,
    progress,
    async (model, source) => {
      const backlog = new TextureBacklog(grid.width * grid.height);
      const subject = await subjectOf(model, source, choices, backlog);
      const { picture, notes } = await drawStill(await drawerOf(subject.scene), [subject], choices, {
        ...setup,
        backlog,
      });
      return {
        picture: structuredClone(picture),
        verdicts: hasVerdicts ? [verdictOf(model)] : [],
        notes: [...model.notes, ...notes],
        named: model.named,
      };
    },
    named,
  );
}

export async function renderSheet(
  sources: readonly Source[],
  choices: Choices,
  output: Output,
  progress: Progress,
): Promise<void> {
  const medium = await mediumFor(output, choices);
  const { cells } = medium.gridOf(medium.size);
  const layout = layoutFor(sources.length, cells !== undefined, medium, choices.size);
  const pen = cells
    ? textCaptions(cells)
    : await pixelCaptions(Math.max(1, Math.floor(Math.min(...layout.tile) / PIXELS_PER_SCALE + 0.5)));
  const tiles = new Tiles(medium, layout, pen, choices.background);
  const places = layout.across * layout.down;
  const shown = sources.length > places ? sources.slice(0, places - 1) : sources;
  const names = fittedNames(
    relativeNames(sources).map((parts) => parts.join('/')),
    tiles.room,
    pen.glyphs.more,
    pen.lookOf,
  );

  const inputs = new Set<string>();
  let hasPicture = false;
  const lines: string[] = [];
  const pages: Uint8Array[] = [];
  async function add(picture: LabeledImage | undefined, captions: readonly Caption[]): Promise<void> {
    const page = await tiles.add(picture, captions);
    if (page && output.path === undefined) await deliver(output, page, [], progress);
    else if (page) pages.push(page);
  }

  const setup = {
    sources: shown,
    choices,
    grid: tiles.grid,
    backdrop: medium.backdrop,
    takesNotes: takesNotes(output),
    hasVerdicts: tiles.hasVerdicts,
  };
  await forEachResult(
    await tileJobs(setup, progress, inputs),
    { task: 'tiles', setup },
    progress,
    async (tile, index) => {
      for (const path of tile.named) inputs.add(path);
      await add(tile.picture, [{ text: names[index] }, ...tile.verdicts]);
      hasPicture = true;
      lines.push(...noteLines(sources[index], tile.notes));
    },
    (index) => add(undefined, [{ text: names[index] }, FAILED]),
  );
  const leftOut = sources.length - shown.length;
  for (let place = shown.length; place < places; place++) {
    await add(undefined, leftOut > 0 ? [{ text: `+${grouped(leftOut)}`, isWarning: true }] : []);
  }
  // A sheet of nothing but failures would replace a good one.
  const isWorthKeeping = hasPicture || shown.length === 0;
  if (output.path !== undefined && isWorthKeeping) {
    // Models that were left off are read only if there is a file to lose.
    const others = statsOf(output.path)?.isFile() ? await filesNamedBy(sources.slice(shown.length)) : [];
    await deliver(output, Buffer.concat(pages), [...inputs, ...others], progress);
  }
  if (setup.takesNotes) printNotes(lines);
}
