// The library. Importing it has no effect, and nothing in it touches the terminal.

import { fileURLToPath } from 'node:url';
import { type AnsweredFacts, describeScene, type Inquiry } from './analysis/describe.ts';
import type { DescribedScene } from './analysis/facts.ts';
import { finish } from './base/steps.ts';
import { LevelsOfDetail } from './detail/details.ts';
import { loadModelFile } from './files/load.ts';
import type { SceneDescription } from './formats/scene-file/description.ts';
import { draftScene } from './formats/scene-file/draft.ts';
import type { ModelSource } from './formats/scene-file/nodes.ts';
import { paste } from './image/compose.ts';
import { createImage, type Image, MAX_IMAGE_SIDE } from './image/image.ts';
import * as font from './image/lettering.ts';
import { encodePng } from './image/png.ts';
import type { Vec3 } from './math/vector.ts';
import { type ChangeReport, changeReportOf } from './picture/inspect/change-report.ts';
import { inspectingDrawer } from './picture/inspect/inspector.ts';
import { type DrawPicture, pictureDrawer, type Subject } from './picture/picture.ts';
import type { ColorDepth } from './present/capabilities.ts';
import { type DisplayName, pixelGrid } from './present/displays.ts';
import type { Label } from './present/label.ts';
import { assemblyOf } from './scene/assembly.ts';
import { posedScene } from './scene/joints.ts';
import type { Scene } from './scene/scene.ts';
import { poseProblem } from './settings/joint-kinds.ts';
import { type JointOption, parseOptions, type RenderOptions } from './settings/library-options.ts';
import { type Choices, choiceProblem, viewOf } from './settings/options.ts';
import { SETTINGS } from './settings/table.ts';

export { InputError } from './base/errors.ts';
export type * from './formats/scene-file/description.ts';
export { pointInBox, pointInSphere, segmentEntersBox, segmentEntersSphere } from './math/inside.ts';
export type { AnsweredFacts, ChangeReport, Image, Inquiry, RenderOptions, Scene, Vec3 };

/** A scene that came from a file. */
export interface Model extends Scene {
  /** Such as `obj`. */
  readonly format: string;
  /** Such as `millimeter`, if the file says. */
  readonly units?: string;
  /** What was repaired or left out. */
  readonly notes: readonly string[];
}

export interface Picture extends Image {
  /** The display that it was drawn for, if any. */
  readonly display?: DisplayName;
  /** With a display, the words that `toText` lays over the pixels. Without one they are in the image. */
  readonly labels?: readonly Label[];
}

export interface LoadOptions {
  /** More folders that side files may come from, as with `--allow`. A model that is given as bytes has no others. */
  readonly allow?: readonly (string | URL)[];
}

const pathOf = (path: string | URL): string => (typeof path === 'string' ? path : fileURLToPath(path));

/**
 * Reads a model or a scene file, with its textures. `source` is its path or its bytes.
 * @throws InputError with one line that starts with the path
 */
export async function loadModel(source: string | URL | Uint8Array, options: LoadOptions = {}): Promise<Model> {
  const { allow = [] } = options;
  if (!Array.isArray(allow)) throw new TypeError('allow takes a list of folders');
  const model = await loadModelFile(source instanceof Uint8Array ? source : pathOf(source), {
    allow: allow.map(pathOf),
  });
  await model.loadTextures();
  const { scene, format, units, notes }: DescribedScene = model;
  return { ...scene, format, units, notes };
}

const isScene = (value: unknown): value is Scene => (value as Partial<Scene> | undefined)?.root !== undefined;

/**
 * Makes a scene from what a scene file would hold. A `model` is a scene here, and not a path.
 * @throws InputError with the path to the mistake, such as `scene[0].triangle`
 */
export function buildScene(description: SceneDescription): Scene {
  const draft = draftScene(description);
  function sceneAt({ source, isDemo }: ModelSource): Scene {
    if (isDemo) source.fail('only a scene file can name a demo: read it with loadModel, and give that as the model');
    return isScene(source.value) ? source.value : source.expected('a scene from loadModel or buildScene');
  }
  return draft.finish(draft.modelSources.map(sceneAt));
}

/** A scene, with what its file said besides. */
function subjectOf(scene: Scene, index = 0): Subject & DescribedScene {
  if (!isScene(scene)) throw new TypeError('expected a scene from buildScene or, once awaited, from loadModel');
  const { format = 'scene', units, notes = [] }: Partial<Model> = scene;
  return { name: `model ${index + 1}`, scene, format, units, notes };
}

function inPose<Posed extends Subject>(subject: Posed, { joint }: Choices): Posed {
  const problem = poseProblem(subject.scene, joint);
  if (problem) throw new RangeError(problem);
  return joint ? { ...subject, scene: posedScene(subject.scene, joint) } : subject;
}

function subjectsOf(scene: Scene, { compare, diff, together }: RenderOptions): Subject[] {
  const given = Object.entries({ compare, diff, together }).filter(([, value]) => value !== undefined);
  if (given.length > 1) throw new RangeError(`${given[0][0]} and ${given[1][0]} cannot be combined`);
  const others = given.flatMap(([, value]) => value ?? []);
  if (!others.every(isScene))
    throw new RangeError(`${given[0][0]} takes ${together ? 'a list of scenes' : 'a second scene'}`);
  const subjects = [scene, ...others].map(subjectOf);
  return together ? [{ name: 'together', format: 'together', ...assemblyOf(subjects) }] : subjects;
}

function checkedSwitch(name: string, value: unknown): boolean {
  if (typeof value !== 'boolean') throw new RangeError(`${name} takes true or false, not ${value}`);
  return value;
}

function pictureOf(draw: DrawPicture, scene: Scene, options: RenderOptions): Picture {
  const { compare, diff, together } = options;
  const unposed = subjectsOf(scene, options);
  const switches = { compare: compare && true, diff: diff && true, together: together && true };
  const choices = parseOptions({ ...options, ...switches }, (name) => name !== 'colors');
  const subjects = unposed.map((subject) => inPose(subject, choices));
  const display = choices.display as DisplayName | undefined;
  const [width, height] = choices.size ?? (display ? [80, 24] : [800, 600]);
  const canvas = display ? pixelGrid(display, width, height) : { width, height, pixelAspect: 1 };
  if (Math.max(canvas.width, canvas.height) > MAX_IMAGE_SIDE) {
    throw new RangeError(`size ${width}x${height} needs over ${MAX_IMAGE_SIDE} pixels a side`);
  }
  const problem = choiceProblem(subjects[0].scene, choices);
  if (problem) throw new RangeError(`there is ${problem}`);
  const cells = display && { columns: width, rows: height, unicode: display !== 'ascii' };
  const { image, labels } = draw(subjects, viewOf(subjects[0].scene, choices), { ...canvas, cells });
  // The drawer reuses its image for the next picture.
  return { ...image, data: image.data.slice(), display, labels };
}

/** New buffers cost as much as a plain picture does, so those of the last call serve again unless they were collected. */
let lastDrawer: WeakRef<ReturnType<typeof pictureDrawer>> | undefined;

/**
 * Draws a scene into a new image.
 * @throws TypeError for an unknown option, RangeError for a wrong value, and InputError for a part that is not there
 */
export function render(scene: Scene, options: RenderOptions = {}): Picture {
  const drawer = lastDrawer?.deref() ?? pictureDrawer({ inspectingDrawer, font });
  lastDrawer = new WeakRef(drawer);
  return pictureOf(drawer.draw, scene, options);
}

export interface AnimationRenderer {
  /**
   * Like the function `render`. With `moving`, the frame is drawn as the viewer draws one in motion: with fewer samples
   * and, for a large model, from simpler meshes, which are built in the background between frames.
   */
  render(scene: Scene, options?: RenderOptions & { readonly moving?: boolean }): Picture;
}

/** For many frames, as it keeps its buffers and levels of detail. It never keeps the process alive. */
export function createRenderer(): AnimationRenderer {
  const { draw } = pictureDrawer({ inspectingDrawer, font, details: new LevelsOfDetail() });
  return {
    render(scene, { moving = false, ...options } = {}) {
      const drawOptions = checkedSwitch('moving', moving) ? { isMoving: true } : undefined;
      return pictureOf((subjects, shot, grid) => draw(subjects, shot, grid, drawOptions), scene, options);
    },
  };
}

/**
 * What `info --json` gives, with the answers to any questions.
 * @throws TypeError for an unknown question, and RangeError for a wrong value
 */
export function describe(scene: Scene, questions: Inquiry & { readonly joint?: JointOption } = {}): AnsweredFacts {
  const isQuestion = (name: string): boolean =>
    ['up', 'joint'].includes(name) || SETTINGS.Questions.some((each) => each.name === name);
  const choices = parseOptions(questions, isQuestion);
  return describeScene(inPose(subjectOf(scene), choices), choices);
}

/**
 * What `diff --json` gives. The tolerance is in the first scene's unit.
 * @throws InputError if a scene is empty, or a part of its file is lost
 */
export function diff(first: Scene, second: Scene, options: { readonly tolerance?: number } = {}): ChangeReport {
  const { tolerance } = parseOptions(options, (name) => name === 'tolerance');
  return finish(changeReportOf(subjectOf(first), subjectOf(second, 1), tolerance));
}

export interface ToTextOptions {
  /** `truecolor` by default. */
  readonly colors?: ColorDepth;
  /** Gives every line the full width, so that a layout around it stands still. */
  readonly pad?: boolean;
}

/** Lines for a terminal, in the picture's display. Any other image is drawn in half blocks or, with no colors, in ASCII. */
export async function toText(picture: Picture, options: ToTextOptions = {}): Promise<string> {
  const { pad = false, ...others } = options;
  const { colors = 'truecolor' } = parseOptions(others, (name) => name === 'colors');
  const display = picture.display ?? (colors === 'none' ? 'ascii' : 'half');
  const cell = pixelGrid(display, 1, 1);
  const [columns, rows] = [Math.ceil(picture.width / cell.width), Math.ceil(picture.height / cell.height)];
  // Transparent pixels fill up the last cells.
  const padded = createImage(columns * cell.width, rows * cell.height);
  paste(padded, picture, 0, 0);
  return (await import('./present/text.ts')).imageToText(padded, {
    display,
    colors,
    columns,
    rows,
    labels: picture.labels,
    pad: checkedSwitch('pad', pad),
  });
}

/** The bytes of a PNG file. */
export const toPng = (image: Image): Uint8Array => encodePng(image);
