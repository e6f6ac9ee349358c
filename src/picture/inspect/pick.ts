// From a point of a picture, through its pane, to the place on a model that shows there.
import { finish } from '../../base/steps.ts';
import { scale, type Vec3 } from '../../math/vector.ts';
import { type Hit, hitAt, type Pointer, sameHitIn } from '../../render/picking/hit.ts';
import { partsOf } from '../../scene/parts.ts';
import { unitFactor } from '../../scene/units.ts';
import type { Shot } from '../../settings/inspection.ts';
import { aimedView, cameraOf } from '../aim.ts';
import type { DrawOptions, Grid, Subject } from '../picture.ts';
import { BACK_FACE_COLOR } from './defects.ts';
import { layOutPage, type StagedSubject } from './inspector.ts';
import type { Pixel } from './page.ts';
import { unlimited } from './time-budget.ts';

/** A place on a model. */
export interface Picked {
  /** Which of the subjects. */
  readonly model: number;
  /** In the coordinates of its file. */
  readonly position: Vec3;
  /** The same in the unit of the first subject, as `center` takes it. */
  readonly center: Vec3;
  /** The primitive of the whole model, uncut and with all its parts. The cap of a section has none. */
  readonly hit?: Hit;
}

/**
 * What shows at a pixel of the picture that these arguments draw, or within a row of text of it. Without a pixel, it is
 * what shows closest to the middle of the last model's free view.
 */
export function pickAt(
  models: readonly Subject[],
  given: Shot,
  grid: Grid,
  options: DrawOptions,
  pixel?: Pixel,
): Picked | undefined {
  const { page, shares } = finish(layOutPage(models, given, grid, options, { budget: unlimited }));
  const panes = shares.flatMap(({ exhibit, panes }, model) =>
    panes.map((pane) => {
      const [canvas, [left, top]] = [page.canvasOf(pane.area), page.cornerOf(pane.area)];
      const [x, y] = pixel ? [pixel[0] - left, pixel[1] - top] : [canvas.width / 2, canvas.height / 2];
      // A cloud's points are drawn up to a sixteenth of the canvas wide.
      const pointer: Pointer = { x, y, reach: Math.max(page.cellHeight, canvas.height / 32), searches: !pixel };
      return { model, exhibit, pane, canvas, pointer };
    }),
  );
  const chosen = panes.findLast(({ pane, canvas, pointer: { x, y } }) =>
    pixel ? x >= 0 && x < canvas.width && y >= 0 && y < canvas.height : !pane.isFixed,
  );
  if (!chosen) return undefined;

  const { model, exhibit, pane, canvas, pointer } = chosen;
  const { drawn, framedBy, subject, moment } = exhibit;
  const view = aimedView(framedBy, pane.shot, canvas);
  const backFaceColor = pane.shot.defects ? BACK_FACE_COLOR : undefined;
  const seen = hitAt(drawn, view, canvas, { framedBy, backFaceColor }, pointer);
  if (!seen) return undefined;
  const inWhole = (): Hit | undefined =>
    sameHitIn(subject.scene, moment, cameraOf(framedBy, view, canvas), seen, isShownIn(exhibit));
  const hit = seen.mesh.isProp ? undefined : drawn === subject.scene ? seen : inWhole();
  const center = (hit ?? seen).position;
  const toOwnUnit = 1 / unitFactor(models[model].units, models[0].units);
  const position = scale(center, toOwnUnit);
  return {
    model,
    position,
    center,
    hit: hit && { ...hit, position, toScene: hit.toScene.map((value) => value * toOwnUnit) },
  };
}

function isShownIn({ subject, looks }: StagedSubject): (primitive: Omit<Hit, 'position'>) => boolean {
  const hidden = partsOf(subject.scene).filter((_, i) => looks?.[i].isHidden);
  return ({ node, kind, index }) =>
    !hidden.some(({ node: own, part }) => own === node && index >= part[kind].start && index < part[kind].end);
}
