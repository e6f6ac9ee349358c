// From a point of a picture, through its pane, to the place on a model that shows there.
import { cachedLast } from '../../base/cached.ts';
import { finish, type Steps } from '../../base/steps.ts';
import { scale, type Vec3 } from '../../math/vector.ts';
import { type Hit, hitAt, type Pointer, sameHitIn } from '../../render/picking/hit.ts';
import { partsOf } from '../../scene/parts.ts';
import { unitFactor } from '../../scene/units.ts';
import { isAsking, type Shot } from '../../settings/inspection.ts';
import { aimedView, cameraOf } from '../aim.ts';
import type { DrawOptions, Grid, Subject } from '../picture.ts';
import { BACK_FACE_COLOR } from './defects.ts';
import { valueText } from './field-value.ts';
import { layOutPage, type StagedSubject } from './inspector.ts';
import type { Pixel } from './page.ts';
import { keyBudget, unlimited } from './time-budget.ts';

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
  /** What the color there stands for, such as `heat = 4.5`. */
  readonly value?: string;
}

/** The pane that has a pixel of the picture that these arguments draw or, without one, the last model's free view. */
export function* paneAt(
  models: readonly Subject[],
  given: Shot,
  grid: Grid,
  options: DrawOptions,
  pixel?: Pixel,
  budget = unlimited,
) {
  // Measurements take no room, so a pick need not wait for them.
  const shot = { ...given, measure: undefined, bores: false, time: isAsking(given) ? undefined : given.time };
  const { page, shares } = yield* layOutPage(models, shot, grid, options, { budget });
  const panes = shares.flatMap(({ exhibit, panes }, model) =>
    panes.map((pane) => {
      const [canvas, corner] = [page.canvasOf(pane.area), page.cornerOf(pane.area)];
      const [x, y] = pixel ? [pixel[0] - corner[0], pixel[1] - corner[1]] : [canvas.width / 2, canvas.height / 2];
      // A cloud's points are drawn up to a sixteenth of the canvas wide.
      const pointer: Pointer = { x, y, reach: Math.max(page.cellHeight, canvas.height / 32), searches: !pixel };
      return { model, exhibit, pane, canvas, corner, pointer };
    }),
  );
  const chosen = panes.findLast(({ pane, canvas, pointer: { x, y } }) =>
    pixel ? x >= 0 && x < canvas.width && y >= 0 && y < canvas.height : !pane.isFixed,
  );
  if (!chosen) return undefined;

  const { exhibit, pane, canvas, pointer } = chosen;
  const { drawn, framedBy } = exhibit;
  const view = aimedView(framedBy, pane.shot, canvas);
  const backFaceColor = pane.shot.defects ? BACK_FACE_COLOR : undefined;
  const findHit = cachedLast((): Hit | undefined => hitAt(drawn, view, canvas, { framedBy, backFaceColor }, pointer));
  return { ...chosen, page, camera: cameraOf(framedBy, view, canvas), findHit };
}

export type PointedPane = ReturnType<typeof paneAt> extends Steps<infer Result> ? NonNullable<Result> : never;

/**
 * What shows at a pixel of the picture that these arguments draw, or within a row of text of it. Without a pixel, it is
 * what shows closest to the middle of the last model's free view. Like a moving frame, it goes on without what is
 * still being worked out.
 */
export function pickAt(
  models: readonly Subject[],
  shot: Shot,
  grid: Grid,
  options: DrawOptions,
  pixel?: Pixel,
): Picked | undefined {
  const pane = finish(paneAt(models, shot, grid, options, pixel, keyBudget()));
  const seen = pane?.findHit();
  if (!pane || !seen) return undefined;
  const { model, exhibit, camera } = pane;
  const { drawn, subject, moment } = exhibit;
  const inWhole = (): Hit | undefined => sameHitIn(subject.scene, moment, camera, seen, isShownIn(exhibit));
  const hit = seen.mesh.isProp ? undefined : drawn === subject.scene ? seen : inWhole();
  const center = (hit ?? seen).position;
  const toOwnUnit = 1 / unitFactor(models[model].units, models[0].units);
  const position = scale(center, toOwnUnit);
  return {
    model,
    position,
    center,
    value: valueText(exhibit, seen),
    hit: hit && { ...hit, position, toScene: hit.toScene.map((value) => value * toOwnUnit) },
  };
}

function isShownIn({ subject, looks }: StagedSubject): (primitive: Omit<Hit, 'position'>) => boolean {
  const hidden = partsOf(subject.scene).filter((_, i) => looks?.[i].isHidden);
  return ({ node, kind, index }) =>
    !hidden.some(({ node: own, part }) => own === node && index >= part[kind].start && index < part[kind].end);
}
