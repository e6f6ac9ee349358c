// Why a picture shows nothing of its model. Settings are taken back one by one until it does, and the last is the cause.

import { sceneArea, sceneContents } from '../analysis/measure.ts';
import { isBlank } from '../image/blank.ts';
import type { Image } from '../image/image.ts';
import type { DrawPicture, Grid, Subject } from '../picture/picture.ts';
import { isSeeThrough } from '../render/faces.ts';
import { forEachInstance } from '../scene/instances.ts';
import { DEFAULT_POSE } from '../scene/keyframes.ts';
import type { Scene } from '../scene/scene.ts';
import { DEFAULT_VIEW } from '../scene/view.ts';
import type { Shot } from '../settings/inspection.ts';

/** Nothing is drawn but the model. */
const BARE: Partial<Shot> = {
  background: undefined,
  ground: false,
  box: false,
  axes: false,
  scaleBar: false,
  colorBy: undefined,
  shadows: false,
  occlusion: false,
  outlines: false,
};

/** With cells, words stay out of the image. */
const CELLS = { columns: 80, rows: 24, unicode: false };
/** Pixels enough to see that most models show. */
const GLANCE_PIXELS = 2000;

type Remedy = readonly [cause: string, changes: Partial<Shot>];

/** The camera comes early, so that hidden parts are blamed only if the others show from nowhere. */
function remediesFor({ zoom, rotate: [x, y, z], time, clip }: Shot, scene: Scene): Remedy[] {
  const duration = scene.clips[clip]?.duration ?? 0;
  const moments = duration > 0 ? [0.2, 0.5, 0.9].map((share) => (time ?? 0) + share * duration) : [];
  // Rounding can give a face without area a pixel from some other angle.
  const tilt: Partial<Shot> = sceneArea(scene) > 0 ? { rotate: [x + 7, y + 11, z] } : {};
  return [
    ['only the backs of single-sided faces are in view: --no-cull shows them', { cull: false }],
    ['the pan moves the model out of the picture', { pan: DEFAULT_VIEW.pan }],
    ['nothing is in sight from --position', { position: undefined }],
    ['--center is away from the model', { center: undefined }],
    [zoom < 1 ? 'the zoom makes the model too small to see' : 'the zoom is on a place that is empty', { zoom: 1 }],
    ['the eye is so near that it looks past the model', { eye: DEFAULT_VIEW.eye }],
    ['the model is seen edge-on: try another --view', tilt],
    ...[...moments, undefined].map(
      (other): Remedy => ['the animation has the model out of sight at this time: try another --time', { time: other }],
    ),
    ['--section cuts all of the model away', { section: undefined }],
    ['--hide leaves nothing to see', { hide: undefined }],
    ['--only leaves nothing to see', { only: undefined }],
  ];
}

/** What is left once no setting is to blame. */
function faultOf(scene: Scene): string {
  const { triangles, lines, points } = sceneContents(scene);
  if (triangles + lines + points === 0) return 'the model has no faces, lines or points';
  let isClear = true;
  forEachInstance(scene, DEFAULT_POSE, (mesh, _, { materials }) => {
    isClear &&= mesh.parts.every(({ material }) => isSeeThrough(materials[material], mesh.alphas !== undefined));
  });
  return isClear ? "the model's materials are transparent" : 'the faces have no area, or are too small to see';
}

/** What is drawn: a loop, or a still, which has one frame. */
export interface Attempt {
  readonly draw: DrawPicture;
  readonly subjects: readonly Subject[];
  readonly grid: Grid;
  readonly frameCount: number;
  shotAt(frame: number): Shot;
  /** Whether nothing of an image without a background will show. By default any pixel that is not clear does. */
  isUnseen?(image: Image): boolean;
}

/** Undefined if any frame shows some of the model. `isKnownBlank` says that the picture is all background. */
export function whyEmpty(
  { draw, subjects, grid, frameCount, shotAt, isUnseen }: Attempt,
  isKnownBlank = false,
): string | undefined {
  function shows(shot: Shot, scale = 1): boolean {
    const [width, height] = [grid.width, grid.height].map((side) => Math.ceil(side * scale));
    const { image } = draw(subjects, { ...shot, ...BARE }, { cells: CELLS, ...grid, width, height });
    return !(isUnseen ? isUnseen(image) : isBlank(image, undefined));
  }
  const glance = Math.sqrt(GLANCE_PIXELS / (grid.width * grid.height));
  if (!isKnownBlank && glance < 1 && shows(shotAt(0), glance)) return undefined;
  for (let frame = 0; frame < frameCount; frame++) {
    if (shows(shotAt(frame))) return isKnownBlank ? 'the model has the color of the background' : undefined;
  }

  let shot = shotAt(0);
  for (const [cause, changes] of remediesFor(shot, subjects[0].scene)) {
    const next = { ...shot, ...changes };
    if (JSON.stringify(next) !== JSON.stringify(shot) && shows(next)) return cause;
    shot = next;
  }
  return faultOf(subjects[0].scene);
}
