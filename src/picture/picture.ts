import { finish, type Steps } from '../base/steps.ts';
import type { LevelsOfDetail } from '../detail/details.ts';
import type { Image } from '../image/image.ts';
import type { Label } from '../present/label.ts';
import type { Bands } from '../render/bands.ts';
import type { Canvas } from '../render/camera/camera.ts';
import type { FrameOptions } from '../render/options.ts';
import { Renderer } from '../render/renderer.ts';
import type { Scene } from '../scene/scene.ts';
import { sequenceFraming, withinEnvelope } from '../settings/envelope.ts';
import { isInspecting, type Shot } from '../settings/inspection.ts';
import { aimedView } from './aim.ts';
import type { Font } from './inspect/page.ts';
import { modelDrawer } from './model-drawer.ts';

/** A model to draw, and what to call it. */
export interface Subject {
  readonly name: string;
  readonly scene: Scene;
  readonly format?: string;
  readonly units?: string;
  readonly notes?: readonly string[];
  /** The model whose facts are told, if the scene was derived from it. */
  readonly described?: Subject;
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

export interface DrawOptions extends Pick<FrameOptions, 'isMoving' | 'backdrop' | 'framedBy' | 'tone'> {
  /** Whether a part that the model lacks gets a message in the picture, instead of an error. */
  readonly isLenient?: boolean;
  /** The part of the last subject that gets a box around it, from 0. */
  readonly selectedPart?: number;
}

/** `shot` is resolved for the first subject. A second one is compared with it. */
export type DrawInSteps = (
  subjects: readonly Subject[],
  shot: Shot,
  grid: Grid,
  options?: DrawOptions,
) => Steps<LabeledImage>;
export type DrawPicture = (...inputs: Parameters<DrawInSteps>) => LabeledImage;

/** `font` letters the words of a grid without cells. `details` lets moving frames be less than exact. */
export interface DrawingTools {
  readonly inspectingDrawer?: (tools: DrawingTools) => DrawInSteps;
  readonly font?: Font;
  readonly details?: LevelsOfDetail;
}

const sharedByFrames = (shot: Shot): DrawOptions => ({ framedBy: sequenceFraming(shot), tone: shot.envelope?.tone });

/** The one way from models to a picture. A drawer keeps its buffers, so use one for a whole animation. */
export function pictureDrawer(tools: DrawingTools = {}) {
  const renderer = new Renderer(tools.details);
  const [drawModel, drawInspected] = [modelDrawer(renderer), tools.inspectingDrawer?.(tools)];
  const drawInSteps: DrawInSteps = (subjects, shot, grid, options) => {
    const draw = isInspecting(shot) || options?.selectedPart !== undefined ? drawInspected : drawModel;
    if (!draw) throw new Error('this picture needs an inspectingDrawer');
    if (!shot.envelope) return draw(subjects, shot, grid, options);
    return draw(subjects, withinEnvelope(subjects[0].scene, shot), grid, { ...options, ...sharedByFrames(shot) });
  };
  const draw: DrawPicture = (...inputs) => finish(drawInSteps(...inputs));
  // Only the model alone can be drawn in bands.
  const drawInBands = (scene: Scene, shot: Shot, canvas: Canvas): Bands =>
    renderer.inBands(scene, aimedView(scene, shot, canvas), canvas);
  return { draw, drawInSteps, drawInBands };
}
