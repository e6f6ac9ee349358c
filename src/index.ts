// The library. Importing it has no effect, and nothing in it touches the terminal.
import { fileURLToPath } from 'node:url';
import { loadModel as loadFile } from './files/load.ts';
import type { SceneDescription } from './formats/scene-file/description.ts';
import { draftScene } from './formats/scene-file/draft.ts';
import { type Field, hint } from './formats/scene-file/field.ts';
import { finish } from './geometry/steps.ts';
import { createImage, type Image, MAX_IMAGE_SIDE } from './image/image.ts';
import * as font from './image/lettering.ts';
import { encodePng } from './image/png.ts';
import type { Vec3 } from './math/vector.ts';
import type { ColorDepth } from './present/capabilities.ts';
import { type DisplayName, pixelGrid } from './present/displays.ts';
import type { Label } from './present/label.ts';
import type { Described } from './scene/facts.ts';
import type { Scene } from './scene/scene.ts';
import type { View } from './scene/view.ts';
import { inspectingDrawer } from './viewer/inspect/inspector.ts';
import { modelDrawer } from './viewer/model-drawer.ts';
import { type Inspection, isInspecting } from './viewer/settings/inspection.ts';
import { type Choices, choiceProblem, viewOf } from './viewer/settings/options.ts';
import { PICTURE_GROUPS, SETTINGS } from './viewer/settings/table.ts';

export { InputError } from './formats/reader.ts';
export type * from './formats/scene-file/description.ts';
export { pointInBox, pointInSphere, segmentEntersBox, segmentEntersSphere } from './math/inside.ts';
export type { Image, Scene, Vec3 };

/** A scene that came from a file. */
export interface Model extends Scene {
  /** Such as `obj`. */
  readonly format: string;
  /** Such as `millimeter`, if the file says. */
  readonly units?: string;
  /** What was repaired or left out. */
  readonly notes: readonly string[];
}

type ColorOption = 'background' | 'bodyColor' | 'surfaceColor';
/** A vector, or text as on the command line, which may add a color: `'-1,2,3:gold'`. */
type LightOption = Vec3 | string;

/** Names, or numbers from 1. */
type PartsOption = string | number | readonly (string | number)[];

/** The options of `ttymesh render`, in camel case. Colors are CSS colors, and clips count from 1. */
export type RenderOptions = Partial<
  Omit<View, ColorOption | 'lights' | 'keyLight' | 'isoAngles'> & Record<ColorOption, string>
> &
  Partial<Pick<Inspection, 'defects' | 'box' | 'scaleBar' | 'axes' | 'facts' | 'parts'>> & {
    /** Pixels, 800 by 600 if not given. With a `display` it is cells, 80 by 24 if not given. */
    readonly size?: readonly [width: number, height: number];
    /** Draws the pixels that this display needs, for `toText`. */
    readonly display?: DisplayName;
    readonly light?: LightOption | readonly LightOption[];
    readonly pointLight?: LightOption | readonly LightOption[];
    readonly keyLight?: LightOption;
    /** Such as `'2=-1,2,3:gold'`. */
    readonly moveLight?: string | readonly string[];
    readonly center?: Vec3;
    /** As on the command line, such as `'z=12.5'`. */
    readonly section?: string;
    /** Such as `'lid=gold'`. */
    readonly paint?: string | readonly string[];
    readonly hide?: PartsOption;
    readonly only?: PartsOption;
    readonly views?: 1 | 4;
    /** A second scene, to draw beside the first. */
    readonly compare?: Scene;
  };

export interface Picture extends Image {
  /** The display that it was drawn for, if any. */
  readonly display?: DisplayName;
  /** With a display, the words that `toText` lays over the pixels. Without one they are in the image. */
  readonly labels?: readonly Label[];
}

/**
 * Reads a model or a scene file, with its textures.
 * @throws InputError with one line that starts with the path
 */
export async function loadModel(path: string | URL): Promise<Model> {
  const model = await loadFile(typeof path === 'string' ? path : fileURLToPath(path));
  await model.loadTextures();
  const { scene, format, units, notes }: Described = model;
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
    const isLights = setting.field === 'lights' && typeof value?.[0] !== 'number';
    const isList = Array.isArray(value) && (isLights || ['paint', 'hide', 'only', 'moveLight'].includes(name));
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
  const draw = isInspecting(choices) ? inspectingDrawer({ font }) : modelDrawer();
  const { image, labels } = finish(draw(subjects, viewOf(scene, choices), { ...canvas, cells }));
  return { ...image, display, labels };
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
  return imageToText(padded(picture, columns * cell.width, rows * cell.height), {
    display,
    colors,
    columns,
    rows,
    labels: picture.labels,
  });
}

/** The bytes of a PNG file. */
export const toPng = (image: Image): Uint8Array => encodePng(image);
