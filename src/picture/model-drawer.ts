import { isDeepStrictEqual } from 'node:util';
import type { Image } from '../image/image.ts';
import type { Renderer } from '../render/renderer.ts';
import { aimedView } from './aim.ts';
import type { DrawInSteps, Subject } from './picture.ts';

/** A screen may erase the pixels under its labels. */
const copyOf = (image: Image): Image => ({ ...image, data: image.data.slice() });

/** Draws the model alone, with nothing that the inspection settings add. */
export function modelDrawer(renderer: Renderer): DrawInSteps {
  // A still of a huge model takes a second or two. It is kept, so that opening the help does not draw it again.
  let still: { subject: Subject; settings: unknown; image: Image } | undefined;
  return function* ([subject], shot, grid, options) {
    const { scene, notes } = subject;
    const settings = [shot, grid, options];
    // Textures arrive within the same scene, but always with a new list of notes.
    const isSame = notes && still?.subject.notes === notes && still.subject.scene === scene;
    if (still && isSame && isDeepStrictEqual(still.settings, settings))
      return { image: copyOf(still.image), labels: [] };
    still = undefined;
    const image = yield* renderer.renderInSteps(
      scene,
      aimedView(options?.framedBy ?? scene, shot, grid),
      grid,
      options,
    );
    if (options?.isMoving === false) still = { subject, settings, image: copyOf(image) };
    return { image, labels: [] };
  };
}
