import { TextureBacklog } from '../formats/textures.ts';
import { isBlank } from '../image/blank.ts';
import type { Rgb } from '../image/color.ts';
import type { Image } from '../image/image.ts';
import type { DrawPicture, Grid, LabeledImage, Subject } from '../picture/picture.ts';
import { CLEAR } from '../present/cell-color.ts';
import type { Label } from '../present/label.ts';
import { Pixels } from '../present/pixels.ts';
import { centered, wrapped } from '../present/text-layout.ts';
import { isInspecting } from '../settings/inspection.ts';
import { type Choices, viewOf } from '../settings/options.ts';
import { FEWEST_BANDED_PIXELS, STILL_SIZE } from './medium.ts';
import type { Output } from './output.ts';
import type { Attempt } from './why-empty.ts';

interface StillTarget {
  readonly grid: Grid;
  readonly backdrop?: Rgb;
  /** Whether notes are printed. If not, as for text on a pipe, an empty picture has its note written into it. */
  readonly takesNotes: boolean;
  /** The one that the models' textures were loaded with. */
  readonly backlog?: TextureBacklog;
}

/** For the textures of an output that is drawn by `drawStill`. Text is taken to have a pixel for each cell. */
export function backlogFor({ format }: Output, { size }: Choices): TextureBacklog | undefined {
  const [width, height] = size ?? (format === 'txt' ? [1, 1] : STILL_SIZE);
  const isStill = format === 'txt' || (format === 'png' && width * height < FEWEST_BANDED_PIXELS);
  return isStill ? new TextureBacklog(width * height) : undefined;
}

/** A note if the model does not show, which says why. */
export async function emptyNotes(attempt: Attempt, isKnownBlank?: boolean): Promise<string[]> {
  const cause = (await import('./why-empty.ts')).whyEmpty(attempt, isKnownBlank);
  return cause ? [`the picture is empty: ${cause}`] : [];
}

/** One picture, with a note if it is empty. */
export async function drawStill(
  draw: DrawPicture,
  subjects: readonly Subject[],
  choices: Choices,
  { grid, backdrop, takesNotes, backlog }: StillTarget,
): Promise<{ picture: LabeledImage; notes: string[] }> {
  const shot = viewOf(subjects[0].scene, choices);
  const isUnseen = grid.cells && !shot.background ? (image: Image) => isLostInText(image, backdrop) : undefined;
  const attempt = { draw, subjects, grid, frameCount: 1, shotAt: () => shot, isUnseen };
  // The ground, a box or a legend may be all that there is. Asking draws again, so it comes first.
  const notes = shot.ground || isInspecting(shot) ? await emptyNotes(attempt) : [];
  const faults: string[] = [];
  let drawn: LabeledImage;
  do drawn = draw(subjects, shot, grid, { backdrop });
  while (await backlog?.decodeSampled(faults, !shot.plain));
  if (notes.length === 0 && (isUnseen ? isUnseen(drawn.image) : isBlank(drawn.image, shot.background))) {
    drawn = structuredClone(drawn);
    notes.push(...(await emptyNotes(attempt, true)));
  }
  const { image, labels } = drawn;
  const words = takesNotes ? [] : notes.flatMap((note) => inTheMiddle(note, grid));
  return { picture: { image, labels: [...labels, ...words] }, notes: [...faults, ...notes] };
}

/** Text leaves out faint pixels. */
function isLostInText(image: Image, backdrop: Rgb | undefined): boolean {
  const pixels = new Pixels(image, backdrop);
  return pixels.words.every((word, index) => word === 0 || pixels.colorAt(index) === CLEAR);
}

function inTheMiddle(note: string, { cells }: Grid): Label[] {
  if (!cells) return [];
  const lines = wrapped(note, cells.columns).slice(0, cells.rows);
  const top = centered(lines.length, cells.rows);
  return lines.map((text, i) => ({ text, column: centered(text.length, cells.columns), row: top + i }));
}
