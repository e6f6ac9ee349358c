import { type Plane, type Section, sectionOf } from '../../analysis/section/section.ts';
import { cached, cachedLast } from '../../base/cached.ts';
import { ResumableWork, type Steps } from '../../base/steps.ts';
import { fromSrgb, type Rgb } from '../../image/color.ts';
import type { Bounds } from '../../math/bounds.ts';
import { mix } from '../../math/scalar.ts';
import { add, scale } from '../../math/vector.ts';
import { extentOf } from '../../render/camera/extent.ts';
import { momentOf } from '../../scene/instances.ts';
import { DEFAULT_POSE, type Moment } from '../../scene/keyframes.ts';
import { CAP_MATERIAL_NAME, createMaterial, type Material } from '../../scene/material.ts';
import { type Look, PAINT_MATERIAL_NAME, partsOf, withLooks } from '../../scene/parts.ts';
import type { Scene } from '../../scene/scene.ts';
import { playingBounds, sceneBounds } from '../../scene/world-points.ts';
import { type Cut, nearSide, type PartChoice, type Shot } from '../../settings/inspection.ts';
import { AXES } from '../../settings/inspection-kinds.ts';
import { looksOf } from './looks.ts';
import { type Quantity, quantityOf, withDerivedFields } from './quantities.ts';
import { type CornerField, overhangFieldsOf, wallFieldsOf, withCornerFields } from './shape-fields.ts';
import { type TimeBudget, unlimited } from './time-budget.ts';

export const CAP_COLOR = fromSrgb(0.1, 0.66, 0.62);
export const OVERLAP_COLOR = fromSrgb(0.72, 0.1, 0.85);

/** A cap glows a little, so that it shows on the dark side too. */
const capIn = (color: Rgb, name = CAP_MATERIAL_NAME): Material =>
  createMaterial({ name, bodyColor: scale(color, 0.6), emission: scale(color, 0.25), specularity: 0 });
const CAP = capIn(CAP_COLOR);
const OVERLAP = capIn(OVERLAP_COLOR, 'overlap');
/** Paler than its part. */
const paintedCap = cached(({ bodyColor }: Material) => capIn(add(scale(bodyColor, 0.9), [0.22, 0.22, 0.22])));
const capMaterial = (material: Material): Material =>
  material.name === PAINT_MATERIAL_NAME || material.isTinted ? paintedCap(material) : CAP;

/** Whether all of a section's caps have the colors of their parts. */
export const hasOnlyPaintedCaps = ({ scene }: Section): boolean => {
  const caps = scene.root.children.filter(({ materials }) => materials[0]?.name === CAP_MATERIAL_NAME);
  return caps.length > 0 && caps.every(({ materials }) => materials[0] !== CAP);
};

/** A model as the inspection settings leave it. */
export interface Staged {
  /** With its parts hidden and painted, and cut. */
  readonly drawn: Scene;
  /** Uncut, and with only the parts that show. */
  readonly visible: Scene;
  /** What the camera fits. `hide` does not move the camera, but `only` fits it to the parts that are left. */
  readonly framed: Scene;
  readonly moment: Moment;
  readonly looks?: readonly Look[];
  readonly unknownPart?: PartChoice;
  readonly cut?: Section & { readonly plane: Plane };
  /** What `colorBy` names, if the model has it. */
  readonly quantity?: Quantity;
  /** False while the fields to color by are still being measured. */
  readonly hasFields: boolean;
}

/** All that colors the faces. The fields must be on the meshes before those are cut. */
function* fieldsFor(visible: Scene, shot: Shot) {
  const { colorBy, minWall, maxOverhang, up } = shot;
  return {
    quantity: colorBy === undefined ? undefined : yield* quantityOf(visible, shot, colorBy),
    thin: minWall ? (yield* wallFieldsOf(visible, minWall)).thin : undefined,
    steep: maxOverhang === undefined ? undefined : (yield* overhangFieldsOf(visible, up, maxOverhang)).steep,
  };
}

function planeOf({ axis: name, side, position, isPercent }: Cut, { min, max }: Bounds, shot: Shot): Plane {
  const axis = AXES.indexOf(name);
  const sign = (side ?? nearSide(shot, name)) === '+' ? 1 : -1;
  return { axis, sign, position: isPercent ? mix(min[axis], max[axis], position / 100) : position };
}

interface Cutting {
  readonly scene: Scene;
  readonly plane: Plane;
  readonly work: ResumableWork<Section>;
}

/** Derives scenes from one model. They stay the same objects from frame to frame, as the renderer's caches need. */
export class Stage {
  private readonly restyle = cachedLast(
    (scene: Scene, parts: Shot['parts'], paint: Shot['paint'], hide: Shot['hide'], only: Shot['only']) => {
      const { looks, unknown } = looksOf(scene, { parts, paint, hide, only });
      return { looks, unknown, scene: withLooks(scene, looks) };
    },
  );

  private readonly addFields = cachedLast(
    (scene: Scene, derived: Quantity['derived'], ...measured: (CornerField | undefined)[]) => {
      const fields = measured.filter((field) => field !== undefined);
      const withDerived = derived ? withDerivedFields(scene, derived) : scene;
      return fields.length > 0 ? withCornerFields(withDerived, fields) : withDerived;
    },
  );

  private readonly cut = cachedLast(
    (
      scene: Scene,
      bounds: Bounds,
      overlap: Material | undefined,
      clip: number,
      time: number,
      axis: number,
      sign: Plane['sign'],
      position: number,
    ) => {
      const plane = { axis, sign, position };
      const work = new ResumableWork(sectionOf(scene, { clip, time }, plane, bounds, capMaterial, overlap));
      return { scene, plane, work };
    },
  );
  private underWay?: Cutting = undefined;
  private lastCut?: { readonly of: Scene; readonly cut: Staged['cut'] } = undefined;

  private readonly measure = boundsMeasurer();
  private readonly measurePart = boundsMeasurer();
  private readonly onlyPart = cachedLast((scene: Scene, selected: number) =>
    withLooks(
      scene,
      partsOf(scene).map((_, i) => ({ isHidden: i !== selected })),
    ),
  );

  /** `sectioned` is the scene that a section's percent is of. */
  *set(scene: Scene, shot: Shot, sectioned?: Scene, budget = unlimited): Steps<Staged> {
    const { parts, paint, hide, only, section } = shot;
    const styled = parts || paint || hide || only ? this.restyle(scene, parts, paint, hide, only) : undefined;
    const visible = styled && (hide || only) ? styled.scene : scene;
    const framed = only && styled?.looks.some(({ isHidden }) => !isHidden) ? visible : scene;
    const moment = scene.clips.length > 0 ? momentOf(scene, shot) : DEFAULT_POSE;
    const fields = yield* budget(fieldsFor(visible, shot));
    const { quantity, thin, steep } = fields?.result ?? {};
    const drawn = this.addFields(styled?.scene ?? scene, quantity?.derived, quantity?.measured, thin, steep);
    const { looks, unknown: unknownPart } = styled ?? {};
    const staged = { drawn, visible, framed, moment, looks, unknownPart, quantity, hasFields: fields !== undefined };
    if (!section) {
      this.underWay = this.lastCut = undefined;
      return staged;
    }
    const { axis, sign, position } = planeOf(section, extentOf(sectioned ?? framed, shot).bounds, shot);
    const overlap = shot.crossings ? OVERLAP : undefined;
    const wanted = this.cut(
      drawn,
      extentOf(framed, shot).bounds,
      overlap,
      moment.clip,
      moment.time,
      axis,
      sign,
      position,
    );
    const cut = yield* this.latestCut(wanted, budget);
    return { ...staged, drawn: cut?.scene ?? drawn, cut };
  }

  /** A moving frame first finishes the cut that is under way. If each began its own, a sliding plane would show none. */
  private *latestCut(wanted: Cutting, budget: TimeBudget): Steps<Staged['cut']> {
    const isResumed = budget !== unlimited && this.underWay?.scene === wanted.scene;
    const cutting = (isResumed && this.underWay) || wanted;
    this.underWay = cutting;
    const done = yield* budget(cutting.work.result());
    if (done) {
      this.underWay = undefined;
      this.lastCut = { of: cutting.scene, cut: { ...done.result, plane: cutting.plane } };
    }
    return this.lastCut?.of === wanted.scene ? this.lastCut.cut : undefined;
  }

  /** Undefined if nothing shows. */
  boundsOf({ visible, moment }: Staged): Bounds | undefined {
    return this.measure(visible, moment.clip, moment.time);
  }

  boundsOfPart(scene: Scene, { moment }: Staged, selected: number): Bounds | undefined {
    return this.measurePart(this.onlyPart(scene, selected), moment.clip, moment.time);
  }
}

/** All pictures of a model, and all questions about them, share its stage, so that a section is cut only once. */
export const stageOf = cached((_: Scene) => new Stage());

/** A still poses its meshes whole in any case. A second moment shows that a clip is playing. */
function boundsMeasurer(): (scene: Scene, clip: number, time: number) => Bounds | undefined {
  let firstTime: number | undefined;
  return cachedLast((scene: Scene, clip: number, time: number) => {
    firstTime ??= time;
    const bounds = time === firstTime ? sceneBounds(scene, [{ clip, time }]) : playingBounds(scene, { clip, time });
    return bounds.min[0] <= bounds.max[0] ? bounds : undefined;
  });
}
