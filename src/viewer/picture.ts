import type { Image } from '../image/image.ts';
import type { Label } from '../present/label.ts';
import type { RenderOptions } from '../render/options.ts';
import { type Canvas, Renderer } from '../render/renderer.ts';
import type { Scene } from '../scene/scene.ts';
import type { View } from '../scene/view.ts';
import type { Choices } from './settings/options.ts';

/** A model to draw, and what to call it. */
export interface Subject {
  readonly name: string;
  readonly scene: Scene;
}

export interface Grid extends Canvas {
  /** The text that the pixels will become. Without it, words are lettered into the image. */
  readonly cells?: { readonly columns: number; readonly rows: number; readonly unicode: boolean };
}

export interface Picture {
  /** The next picture may reuse it. */
  readonly image: Image;
  readonly labels: readonly Label[];
}

/** `view` is resolved for the first subject. A second one is compared with it. */
export type DrawPicture = (
  subjects: readonly Subject[],
  view: View,
  grid: Grid,
  options?: Pick<RenderOptions, 'isMoving' | 'backdrop'>,
) => Picture;

/** The one way from models to a picture, for the viewer and `render` alike. It loads only the code that `choices` need. */
export async function pictureDrawer(_choices: Choices): Promise<DrawPicture> {
  const renderer = new Renderer();
  return (subjects, view, grid, options) => ({
    image: renderer.render(subjects[0].scene, view, grid, options),
    labels: [],
  });
}
