// The library. Importing it has no effect, and nothing in it touches the terminal.
import { fileURLToPath } from 'node:url';
import type { DescribedScene } from './analysis/facts.ts';
import { loadModelFile } from './files/load.ts';
import type { SceneDescription } from './formats/scene-file/description.ts';
import { draftScene } from './formats/scene-file/draft.ts';
import type { Field } from './formats/scene-file/field.ts';
import { paste } from './image/compose.ts';
import { createImage, type Image, MAX_IMAGE_SIDE } from './image/image.ts';
import * as font from './image/lettering.ts';
import { encodePng } from './image/png.ts';
import type { Vec3 } from './math/vector.ts';
import { inspectingDrawer } from './picture/inspect/inspector.ts';
import { pictureDrawer } from './picture/picture.ts';
import type { ColorDepth } from './present/capabilities.ts';
import { type DisplayName, pixelGrid } from './present/displays.ts';
import type { Label } from './present/label.ts';
import type { Scene } from './scene/scene.ts';
import { parseOptions, type RenderOptions } from './settings/library-options.ts';
import { choiceProblem, viewOf } from './settings/options.ts';

export { InputError } from './base/errors.ts';
export type * from './formats/scene-file/description.ts';
export { pointInBox, pointInSphere, segmentEntersBox, segmentEntersSphere } from './math/inside.ts';
export type { Image, RenderOptions, Scene, Vec3 };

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
  const sceneAt = (field: Field): Scene =>
    isScene(field.value) ? field.value : field.expected('a scene from loadModel or buildScene');
  return draft.finish(draft.modelSources.map(sceneAt));
}

/**
 * Draws a scene into a new image.
 * @throws TypeError for an unknown option, RangeError for a wrong value, and InputError for a part that is not there
 */
export function render(scene: Scene, options: RenderOptions = {}): Picture {
  if (!isScene(scene)) throw new TypeError('render takes a scene from buildScene or, once awaited, from loadModel');
  const { compare } = options;
  if (compare !== undefined && !isScene(compare)) throw new RangeError('compare takes a second scene');
  const choices = parseOptions({ ...options, compare: compare && true }, (name) => name !== 'colors');
  const display = choices.display as DisplayName | undefined;
  const [width, height] = choices.size ?? (display ? [80, 24] : [800, 600]);
  const canvas = display ? pixelGrid(display, width, height) : { width, height, pixelAspect: 1 };
  if (Math.max(canvas.width, canvas.height) > MAX_IMAGE_SIDE) {
    throw new RangeError(`size ${width}x${height} needs over ${MAX_IMAGE_SIDE} pixels a side`);
  }
  const problem = choiceProblem(scene, choices);
  if (problem) throw new RangeError(`there is ${problem}`);
  const subjects = (compare ? [scene, compare] : [scene]).map((each, i) => ({
    ...(each as Partial<Model>),
    scene: each,
    name: `model ${i + 1}`,
  }));
  const cells = display && { columns: width, rows: height, unicode: display !== 'ascii' };
  const { draw } = pictureDrawer({ inspectingDrawer, font });
  const { image, labels } = draw(subjects, viewOf(scene, choices), { ...canvas, cells });
  return { ...image, display, labels };
}

/** Lines for a terminal, in the picture's display. Any other image is drawn in half blocks or, with no colors, in ASCII. */
export async function toText(picture: Picture, options: { readonly colors?: ColorDepth } = {}): Promise<string> {
  const { colors = 'truecolor' } = parseOptions(options, (name) => name === 'colors');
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
  });
}

/** The bytes of a PNG file. */
export const toPng = (image: Image): Uint8Array => encodePng(image);
