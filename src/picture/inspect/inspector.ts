// The picture with all that the inspection settings add. This module is loaded only when one of them is used.

import { surveyScene } from '../../analysis/topology/surfaces.ts';
import { InputError } from '../../base/errors.ts';
import type { Steps } from '../../base/steps.ts';
import { fromSrgb } from '../../image/color.ts';
import type { Image } from '../../image/image.ts';
import { type Bounds, sizeOf } from '../../math/bounds.ts';
import { type Area, DIM, INVERSE, type Line, shortened, wrapped } from '../../present/text-layout.ts';
import { projectPoint } from '../../render/camera/camera.ts';
import { extentOf } from '../../render/camera/extent.ts';
import type { Annotation } from '../../render/options.ts';
import { Renderer } from '../../render/renderer.ts';
import { isColorless } from '../../scene/assembly.ts';
import type { Scene } from '../../scene/scene.ts';
import { isAsking, type Shot } from '../../settings/inspection.ts';
import { AXES } from '../../settings/inspection-kinds.ts';
import { aimedView, cameraOf } from '../aim.ts';
import { unitSuffix } from '../fact-rows.ts';
import type { DrawInSteps, DrawingTools, DrawOptions, Grid, Subject } from '../picture.ts';
import { bedUnder } from './bed-outline.ts';
import { withBodiesAsParts } from './body-parts.ts';
import { writeCallouts } from './callouts.ts';
import { changedSubject, changeMarkup } from './changes.ts';
import { coloringOf } from './coloring.ts';
import { BACK_FACE_COLOR, defectMarkup } from './defects.ts';
import { shapeVerdict } from './figures.ts';
import { centersFor, framedTogether, inUnitOf, withBox } from './framing.ts';
import { underColorBar, writeLegend } from './legend.ts';
import { besideSidebar, comparisonAreas } from './margins.ts';
import { annotationOf, type Markup, type MarkupMaker } from './markup.ts';
import { measurementMarkup } from './measurements.ts';
import { type Font, MIDDLE_INK, Page, swatch } from './page.ts';
import { type Pane, panesOf } from './panes.ts';
import { PRINT_MARKUPS } from './print-checks.ts';
import { isShapeField, knownFieldNames } from './quantities.ts';
import { boxMesh, dimensionsOf, drawAxes, drawScaleBar, labelBox, lengthText } from './rulers.ts';
import { speckMarkup } from './specks.ts';
import { CAP_COLOR, hasOnlyPaintedCaps, type Staged, stageOf } from './stage.ts';
import { oneFrameBudget, type TimeBudget, unlimited } from './time-budget.ts';

const SELECTED_COLOR = fromSrgb(1, 0.55, 0);
const NOTICE_COLUMNS = 38;
const WORKING: Line = [['working...', DIM]];

/** In the order of their legends. */
const MARKUP_MAKERS: readonly MarkupMaker[] = [
  changeMarkup,
  defectMarkup,
  ...PRINT_MARKUPS,
  measurementMarkup,
  speckMarkup,
];

/** One model, ready to be drawn. */
export interface StagedSubject extends Staged {
  readonly subject: Subject;
  readonly framedBy: Scene;
  readonly box?: Bounds;
  readonly selectedBox?: Bounds;
  readonly markups: Markup[];
}

export function inspectingDrawer({ font, details }: DrawingTools): DrawInSteps {
  // Each pane keeps its own renderer, so that its buffers and its list of instances last from frame to frame.
  const renderers: Renderer[] = [];
  let spare: Image | undefined;

  return function* (models, given, grid, options = {}) {
    // Only the viewer has levels of detail, and only there may a moving frame be less than exact.
    const budget = details && options.isMoving ? oneFrameBudget() : unlimited;
    const { page, shot, shares, isWorking } = yield* layOutPage(models, given, grid, options, { budget, font, spare });
    let count = 0;
    spare = page.image;
    for (const { exhibit, area, panes } of shares) {
      for (const pane of panes) {
        renderers[count] ??= new Renderer(details);
        yield* drawPane(page, renderers[count++], exhibit, pane, options);
      }
      const legend = [...legendOf(page, area, exhibit, shot), ...(isWorking ? [WORKING] : [])];
      const bar = exhibit.markups.find(({ colorBar }) => colorBar)?.colorBar;
      // A drawing's straight views fill their corners.
      const free = panes.find(({ isFixed }) => !isFixed) ?? panes[0];
      writeLegend(page, panes.length > 1 ? free.area : area, free.title ? 1 : 0, legend, bar);
      const callouts = exhibit.markups.flatMap(({ callouts = [] }) => callouts);
      for (const { area, shot } of callouts.length > 0 ? panes : []) {
        const canvas = page.canvasOf(area);
        writeCallouts(
          page,
          area,
          cameraOf(exhibit.framedBy, aimedView(exhibit.framedBy, shot, canvas), canvas),
          callouts,
        );
      }
    }
    return page.finish();
  };
}

/** Gives each model its share of a page, and its panes there. Drawing and picking both start from this. */
export function* layOutPage(
  models: readonly Subject[],
  given: Shot,
  grid: Grid,
  options: DrawOptions,
  { budget, font, spare }: { budget: TimeBudget; font?: Font; spare?: Image },
) {
  const { subjects, isReady } = yield* subjectsToShow(models, given, options, budget);
  // Questions are about the default pose, but coordinates and a file's own fields hold in every pose.
  const isMeasured = subjects.some(({ scene }) => isShapeField(scene, given.colorBy ?? ''));
  const wanted = isMeasured || isAsking({ ...given, colorBy: undefined }) ? { ...given, time: undefined } : given;
  const exhibits = yield* stageSubjects(subjects, wanted, options, budget);
  const isSurveyed = yield* survey(exhibits, wanted, budget);
  colorSubjects(exhibits, wanted, options);
  const isMarked = yield* markUp(exhibits, wanted, budget);
  const verdict = yield* budget(shapeVerdict(subjects, wanted));
  const shot = isSurveyed ? wanted : { ...wanted, facts: false };
  const isWorking =
    !(isReady && isSurveyed && isMarked && verdict) ||
    exhibits.some(({ cut, hasFields }) => !hasFields || (wanted.section && !cut));
  const page = new Page(grid, { background: shot.background, backdrop: options.backdrop }, font, spare);
  const last = exhibits[exhibits.length - 1];
  const listsParts = shot.parts === true && options.selectedPart === undefined;
  const room = besideSidebar(page, page.whole, last.subject, last, shot, listsParts);
  const areas = comparisonAreas(page, room, subjects, verdict?.result);
  const centers = shot.center && exhibits.length > 1 ? centersFor(exhibits[0].framed)(last.framed)(shot.center) : [];
  const hasBar = exhibits.some(({ markups }) => markups.some(({ colorBar }) => colorBar));
  const shares = exhibits.map((exhibit, i) => ({
    exhibit,
    area: areas[i],
    panes: panesOf(
      page,
      hasBar ? underColorBar(areas[i], shot) : areas[i],
      centers[i] ? { ...shot, center: centers[i] } : shot,
      exhibit.framedBy,
    ),
  }));
  return { page, shot, shares, isWorking };
}

/** In one unit. The two models of a difference become one, and until that is ready the second stands in. */
function* subjectsToShow(models: readonly Subject[], shot: Shot, { selectedPart }: DrawOptions, budget: TimeBudget) {
  const subjects = models.map((model) => inUnitOf(models[0], model));
  if (shot.diff && subjects.length > 1) {
    const changed = yield* budget(changedSubject(subjects, shot));
    return { subjects: [changed?.result ?? subjects[1]], isReady: changed !== undefined };
  }
  const usesParts = shot.parts || shot.paint || shot.hide || shot.only || selectedPart !== undefined;
  for (const [i, subject] of usesParts ? subjects.entries() : [])
    subjects[i] = { ...subject, described: subject, scene: yield* withBodiesAsParts(subject.scene) };
  return { subjects, isReady: true };
}

/** Gives the models one color scale. It is their first markup, so that the others are drawn over it. */
function colorSubjects(exhibits: readonly StagedSubject[], shot: Shot, { isLenient }: DrawOptions): void {
  if (shot.colorBy === undefined || !exhibits.every(({ hasFields }) => hasFields)) return;
  const colored = exhibits.filter(({ subject }) => !shot.isColoredUnasked || isColorless(subject.scene));
  const quantities = colored.flatMap(({ quantity }) => quantity ?? []);
  // The parts that have the field may be hidden.
  if (shot.isColoredUnasked && quantities.length === 0) return;
  for (const { subject, quantity, visible, markups } of colored) {
    if (quantities.length > 0) {
      markups.push(coloringOf(quantities, quantity, subject, shot));
      continue;
    }
    const problem = `no field '${shot.colorBy}': there are ${knownFieldNames(visible).join(', ')}`;
    if (!isLenient) throw new InputError(`${subject.name}: ${problem}`);
    markups.push({ legend: wrapped(problem, NOTICE_COLUMNS).map((text) => [[text, INVERSE]]) });
  }
}

/** Says whether all markups were made within the budget. */
function* markUp(exhibits: readonly StagedSubject[], shot: Shot, budget: TimeBudget): Steps<boolean> {
  let isComplete = true;
  for (const exhibit of exhibits) {
    for (const make of MARKUP_MAKERS) {
      const made = yield* budget(make(exhibit, shot));
      if (made?.result) exhibit.markups.push(made.result);
      isComplete &&= made !== undefined;
    }
  }
  return isComplete;
}

/** Finds the topology that the figures need. Says whether that was done within the budget. */
function* survey(exhibits: readonly StagedSubject[], { facts }: Shot, budget: TimeBudget): Steps<boolean> {
  for (const { subject } of exhibits) {
    // A comparison is laid out around its figures.
    if (exhibits.length > 1) yield* surveyScene(subject.scene);
    if (facts && !(yield* budget(surveyScene((subject.described ?? subject).scene)))) return false;
  }
  return true;
}

function* stageSubjects(
  subjects: readonly Subject[],
  shot: Shot,
  options: DrawOptions,
  budget: TimeBudget,
): Steps<StagedSubject[]> {
  const { selectedPart, isLenient } = options;
  // Two models are cut at one place, so that their sections can be compared.
  const sectioned = subjects.length > 1 ? framedTogether(subjects[0].scene)(subjects[1].scene) : [];
  const staged: Staged[] = [];
  for (const [i, { scene }] of subjects.entries())
    staged.push(yield* stageOf(scene).set(scene, shot, sectioned[i], budget));
  const framed: Scene[] = [];
  for (const each of staged) framed.push(options.framedBy ?? (yield* framedWithMarks(each, shot, budget)));
  const framings = framed.length > 1 ? framedTogether(framed[0])(framed[1]) : framed;
  return subjects.map((subject, i) => {
    if (staged[i].unknownPart !== undefined && !isLenient) {
      throw new InputError(`${subject.name}: no part '${staged[i].unknownPart}': --parts lists them`);
    }
    const isSelected = selectedPart !== undefined && i === subjects.length - 1 && !shot.only;
    return {
      ...staged[i],
      subject,
      markups: [],
      framedBy: framings[i],
      box: shot.box ? stageOf(subject.scene).boundsOf(staged[i]) : undefined,
      selectedBox: isSelected ? stageOf(subject.scene).boundsOfPart(subject.scene, staged[i], selectedPart) : undefined,
    };
  });
}

/** A bed is often far larger than the model, so the camera fits it only if no other check needs a close look. */
function* framedWithMarks({ framed, visible }: Staged, shot: Shot, budget: TimeBudget): Steps<Scene> {
  const boxed = shot.box ? withBox(framed) : framed;
  if (!shot.bed || isAsking({ ...shot, bed: undefined })) return boxed;
  return (yield* budget(bedUnder(visible, shot.up, ...shot.bed)))?.result.around(boxed) ?? boxed;
}

function marksOf({ strokeWidth: width }: Page, { markups, cut, box, selectedBox }: StagedSubject): Annotation[] {
  return [
    ...(box ? [{ mesh: boxMesh(box), color: MIDDLE_INK, width: Math.max(1, width - 0.5), showThrough: 0 }] : []),
    ...(selectedBox ? [{ mesh: boxMesh(selectedBox), color: SELECTED_COLOR, width, showThrough: 0.4 }] : []),
    ...(cut?.openCuts.lines.length ? [{ mesh: cut.openCuts, color: CAP_COLOR, width, showThrough: 0 }] : []),
    ...markups.flatMap(({ highlights = [] }) => highlights.map((each) => annotationOf(each, width, cut?.plane))),
  ];
}

function* drawPane(
  page: Page,
  renderer: Renderer,
  exhibit: StagedSubject,
  { area, shot, title }: Pane,
  options: DrawOptions,
): Steps {
  const { drawn, framedBy, box, subject } = exhibit;
  const canvas = page.canvasOf(area);
  const view = aimedView(framedBy, shot, canvas);
  const backFaceColor = shot.defects ? BACK_FACE_COLOR : undefined;
  const scales = exhibit.markups.flatMap(({ scales = [] }) => scales);
  const extras = { ...options, framedBy, backFaceColor, scales, annotations: marksOf(page, exhibit) };
  yield* renderer.renderInto(page.image, page.cornerOf(area), drawn, view, canvas, extras);

  const camera = cameraOf(framedBy, view, canvas);
  if (box) labelBox(page, area, camera, box, shot.style === 'drawing');
  if (shot.scaleBar)
    drawScaleBar(page, area, camera, shot.center ? projectPoint(camera, shot.center)[2] : 0, unitSuffix(subject));
  if (shot.axes) drawAxes(page, area, view);
  if (title) page.write(area, [[title, DIM]], 0, 0);
}

function legendOf(
  page: Page,
  area: Area,
  { markups, framed, cut, box, unknownPart, subject }: StagedSubject,
  shot: Shot,
): Line[] {
  const lines = markups.flatMap(({ legend = [] }) => legend);
  if (cut) {
    const { axis, position } = cut.plane;
    const { bounds, whole } = extentOf(framed, shot);
    const isOutside = position < whole.min[axis] || position > whole.max[axis];
    const place = `${AXES[axis]} = ${lengthText(position, Math.max(...sizeOf(bounds)))}${unitSuffix(subject)}`;
    lines.push([
      ...(markups.some(({ scales }) => scales?.[0]?.missing) || hasOnlyPaintedCaps(cut) ? [] : swatch(CAP_COLOR)),
      [isOutside ? `${place}, outside the model` : place],
    ]);
  }
  if (box && shot.views !== '4') lines.push([[dimensionsOf(box).join(' x ') + unitSuffix(subject)]]);
  if (unknownPart !== undefined)
    lines.push([[shortened(`no part '${unknownPart}'`, area.columns, page.glyphs), INVERSE]]);
  return lines;
}
