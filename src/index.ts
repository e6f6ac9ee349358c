// The library. Importing it has no effect, and nothing in it touches the terminal.
import { fileURLToPath } from 'node:url';
import { loadModel as loadFile } from './files/load.ts';
import type { SceneDescription } from './formats/scene-file/description.ts';
import { draftScene } from './formats/scene-file/draft.ts';
import { type Field, hint } from './formats/scene-file/field.ts';
import { createImage, type Image, MAX_IMAGE_SIDE } from './image/image.ts';
import { encodePng } from './image/png.ts';
import type { Vec3 } from './math/vector.ts';
import type { ColorDepth } from './present/capabilities.ts';
import { type DisplayName, pixelGrid } from './present/displays.ts';
import { Renderer } from './render/renderer.ts';
import type { Scene } from './scene/scene.ts';
import { resolveView, type View } from './scene/view.ts';
import type { Choices } from './viewer/settings/options.ts';
import { PICTURE_GROUPS, SETTINGS } from './viewer/settings/table.ts';

export { InputError } from './formats/reader.ts';
export type * from './formats/scene-file/description.ts';
export { pointInBox, pointInSphere, segmentEntersBox, segmentEntersSphere } from './math/inside.ts';
export type { Image, Scene, Vec3 };

/** A scene that came from a file. */
export interface Model extends Scene {
  /** Such as `obj`. */
  readonly format: string;
  /** What was repaired or left out. */
  readonly notes: readonly string[];
}

type ColorOption = 'background' | 'bodyColor' | 'surfaceColor';
/** A vector, or text as on the command line, which may add a color: `'-1,2,3:gold'`. */
type LightOption = Vec3 | string;

/** The options of `ttymesh render`, in camel case. Colors are CSS colors, and clips count from 1. */
export type RenderOptions = Partial<
  Omit<View, ColorOption | 'lights' | 'keyLight' | 'isoAngles'> & Record<ColorOption, string>
> & {
  /** Pixels, 800 by 600 if not given. With a `display` it is cells, 80 by 24 if not given. */
  readonly size?: readonly [width: number, height: number];
  /** Draws the pixels that this display needs, for `toText`. */
  readonly display?: DisplayName;
  readonly light?: LightOption | readonly LightOption[];
  readonly pointLight?: LightOption | readonly LightOption[];
  readonly keyLight?: LightOption;
};

export interface Picture extends Image {
  /** The display that it was drawn for, if any. */
  readonly display?: DisplayName;
}

/**
 * Reads a model or a scene file, with its textures.
 * @throws InputError with one line that starts with the path
 */
export async function loadModel(path: string | URL): Promise<Model> {
  const model = await loadFile(typeof path === 'string' ? path : fileURLToPath(path));
  await model.loadTextures();
  return { ...model.scene, format: model.format, notes: model.notes };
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

const camelCase = (name: string): string => name.replace(/-./g, (dashed) => dashed[1].toUpperCase());

/** Spells each value as the command line would, so that both accept exactly the same. */
function parseOptions(options: object, isAllowed: (name: string) => boolean): Choices {
  const settings = PICTURE_GROUPS.flatMap((group) => SETTINGS[group]).filter(({ name }) => isAllowed(name));
  const names = settings.map(({ name }) => camelCase(name));
  const choices: Choices = {};
  for (const [name, value] of Object.entries(options)) {
    const setting = settings[names.indexOf(name)];
    if (!setting) throw new TypeError(`unknown option ${name}; ${hint(name, names)}`);
    if (value === undefined) continue;
    const isSwitch = setting.placeholder === undefined;
    if (isSwitch && typeof value !== 'boolean') throw new RangeError(`${name} takes true or false, not ${value}`);
    const isList = setting.field === 'lights' && Array.isArray(value) && typeof value[0] !== 'number';
    for (const each of isList ? value : [value]) {
      const text = isSwitch ? (each ? 'on' : 'off') : [each].flat().join(name === 'size' ? 'x' : ',');
      const parsed = setting.parse(text, choices);
      if (!parsed) throw new RangeError(`${name} takes ${setting.expected}, not ${text}`);
      Object.assign(choices, parsed);
    }
  }
  if (choices.display === 'auto') throw new RangeError('display cannot be auto, as the library asks no terminal');
  return choices;
}

/**
 * Draws a scene into a new image.
 * @throws TypeError for an unknown option, and RangeError for a wrong value
 */
export function render(scene: Scene, options: RenderOptions = {}): Picture {
  if (!isScene(scene)) throw new TypeError('render takes a scene from buildScene or, once awaited, from loadModel');
  const choices = parseOptions(options, (name) => name !== 'colors');
  const display = choices.display as DisplayName | undefined;
  const [width, height] = choices.size ?? (display ? [80, 24] : [800, 600]);
  const canvas = display ? pixelGrid(display, width, height) : { width, height, pixelAspect: 1 };
  if (Math.max(canvas.width, canvas.height) > MAX_IMAGE_SIDE) {
    throw new RangeError(`size ${width}x${height} needs over ${MAX_IMAGE_SIDE} pixels a side`);
  }
  if (choices.clip !== undefined && !scene.clips[choices.clip])
    throw new RangeError(`there is no clip ${options.clip}`);
  const view = resolveView(scene, choices.clip === undefined ? choices : { time: 0, ...choices });
  return { ...new Renderer().render(scene, view, canvas), display };
}

/** The image, with transparent pixels added at its right and bottom. */
function padded(image: Image, width: number, height: number): Image {
  const larger = createImage(width, height);
  const stride = image.width * 4;
  for (let y = 0; y < image.height; y++)
    larger.data.set(image.data.subarray(y * stride, (y + 1) * stride), y * width * 4);
  return larger;
}

/** Lines for a terminal, in the picture's display. Any other image is drawn in half blocks or, with no colors, in ASCII. */
export async function toText(picture: Picture, options: { readonly colors?: ColorDepth } = {}): Promise<string> {
  const { colors = 'truecolor' } = parseOptions(options, (name) => name === 'colors');
  const display = picture.display ?? (colors === 'none' ? 'ascii' : 'half');
  const cell = pixelGrid(display, 1, 1);
  const [columns, rows] = [Math.ceil(picture.width / cell.width), Math.ceil(picture.height / cell.height)];
  const { toText: imageToText } = await import('./present/text.ts');
  return imageToText(padded(picture, columns * cell.width, rows * cell.height), { display, colors, columns, rows });
}

/** The bytes of a PNG file. */
export const toPng = (image: Image): Uint8Array => encodePng(image);
