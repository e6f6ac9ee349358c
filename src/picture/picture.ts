import { finish, type Steps } from '../base/steps.ts';
import type { Image } from '../image/image.ts';
import type { Label } from '../present/label.ts';
import type { FrameOptions } from '../render/options.ts';
import type { Canvas } from '../render/renderer.ts';
import type { Scene } from '../scene/scene.ts';
import { isInspecting, type Shot } from '../settings/inspection.ts';
import type { Choices } from '../settings/options.ts';
import { modelDrawer } from './model-drawer.ts';

/** A model to draw, and what to call it. */
export interface Subject {
  readonly name: string;
  readonly scene: Scene;
  readonly format?: string;
  readonly units?: string;
  readonly notes?: readonly string[];
}

export interface Grid extends Canvas {
  /** The text that the pixels will become. Without it, words are lettered into the image. */
  readonly cells?: { readonly columns: number; readonly rows: number; readonly unicode: boolean };
}

export interface LabeledImage {
  /** The next picture may reuse it. */
  readonly image: Image;
  readonly labels: readonly Label[];
}

export interface DrawOptions extends Pick<FrameOptions, 'isMoving' | 'backdrop'> {
  /** A part that the model does not have is then told of in the picture, and is no error. */
  readonly isLenient?: boolean;
  /** The part of the last subject that gets a box around it, from 0. */
  readonly pickedPart?: number;
}

/** `shot` is resolved for the first subject. A second one is compared with it. */
export type DrawInSteps = (
  subjects: readonly Subject[],
  shot: Shot,
  grid: Grid,
  options?: DrawOptions,
) => Steps<LabeledImage>;
export type DrawPicture = (...inputs: Parameters<DrawInSteps>) => LabeledImage;

async function loadInspector(isText: boolean): Promise<DrawInSteps> {
  const { inspectingDrawer } = await import('./inspect/inspector.ts');
  return inspectingDrawer({ font: isText ? undefined : await import('../image/lettering.ts') });
}

/** The one way from models to a picture, for the viewer and `render` alike. It loads only the code that `choices` need. */
export async function pictureDrawer(choices: Choices, { isText = false } = {}): Promise<DrawPicture> {
  const draw = isInspecting(choices) ? await loadInspector(isText) : modelDrawer();
  return (...inputs) => finish(draw(...inputs));
}
