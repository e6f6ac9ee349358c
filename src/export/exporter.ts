import type { TextureBacklog } from '../formats/textures.ts';
import type { Subject } from '../picture/picture.ts';
import { isInspecting } from '../settings/inspection.ts';
import { type Choices, viewOf } from '../settings/options.ts';
import { Progress } from '../terminal/progress.ts';
import { drawersFor, FEWEST_BANDED_PIXELS, mediumFor } from './medium.ts';
import { printNotes } from './notes.ts';
import { isAnimation, type Output, takesNotes } from './output.ts';
import { drawStill, emptyNotes } from './still.ts';

/** Turns a model, and perhaps one to compare it with, into the pieces of a file. It may add to `notes`. */
export type Exporter = (
  subjects: readonly Subject[],
  notes: string[],
  backlog?: TextureBacklog,
) => AsyncIterable<Uint8Array>;

/** `linesBelow` gives what will be printed under the picture. */
export async function exporterFor(
  output: Output,
  choices: Choices,
  progress = new Progress(false),
  linesBelow = (): string[] => [],
): Promise<Exporter> {
  const { format, frames } = output;
  if (isAnimation(format)) {
    const { paintLoop } = await import('./turntable.ts');
    return (subjects, notes) => paintLoop({ subjects, choices, format, frames }, progress, notes);
  }
  const { size: whole, sizeAbove, backdrop, gridOf, encode } = await mediumFor(output, choices);
  const drawerOf = drawersFor(choices, format === 'txt');
  const isLarge = format === 'png' && whole[0] * whole[1] >= FEWEST_BANDED_PIXELS;
  return async function* (subjects, notes, backlog) {
    const [{ scene }] = subjects;
    const [draw, shot] = [await drawerOf(scene), viewOf(scene, choices)];
    if (isLarge && !isInspecting(shot) && !shot.envelope) {
      const { paintInBands } = await import('./bands.ts');
      const grid = gridOf(whole);
      // In a folder of pictures, the threads are already busy with one model each.
      const blank = yield* paintInBands({ scene, choices, canvas: grid }, progress, output.kind !== 'folder');
      const attempt = { draw, subjects, grid, frameCount: 1, shotAt: () => shot };
      if (blank || shot.ground) notes.push(...(await emptyNotes(attempt, blank)));
      return;
    }
    const fitting = sizeAbove(linesBelow());
    if (!fitting) {
      progress.clear();
      printNotes(linesBelow());
    }
    const size = fitting ?? whole;
    const target = { grid: gridOf(size), backdrop, takesNotes: takesNotes(output), backlog };
    const still = await drawStill(draw, subjects, choices, target);
    notes.push(...still.notes);
    yield encode(still.picture, size);
  };
}
