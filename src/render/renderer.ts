import { finish, ResumableWork, type Steps } from '../base/steps.ts';
import type { LevelsOfDetail } from '../detail/details.ts';
import { paste, rowsOf } from '../image/compose.ts';
import { createImage, type Image } from '../image/image.ts';
import { momentOf } from '../scene/instances.ts';
import type { Scene } from '../scene/scene.ts';
import type { View } from '../scene/view.ts';
import { type Bands, bandOf, cutIntoBands, marginOf, needsBands, SAMPLES_PER_BAND } from './bands.ts';
import type { Canvas } from './camera/camera.ts';
import { onGround } from './effects/ground.ts';
import { ShadowMap } from './effects/shadows.ts';
import { createFrame } from './frame.ts';
import { InstanceList } from './instance-list.ts';
import type { FrameOptions } from './options.ts';
import { drawStages, FrameBuffers, type Plan } from './pipeline.ts';
import { Selection } from './selection/select.ts';
import { cullsBacks } from './sides.ts';
import { STYLE_TABLE } from './styles.ts';

/**
 * Draws scenes, one frame at a time. It keeps its buffers from frame to frame, so use one for a whole animation.
 * Beginning a frame supersedes any that is unfinished, which then throws if it is taken up again.
 */
export class Renderer {
  private readonly instances = new InstanceList();
  private readonly buffers = new FrameBuffers();
  private readonly shadowMap = new ShadowMap();
  /** Of the frame that has the buffers. */
  private latest?: Plan = undefined;
  private readonly details: LevelsOfDetail | undefined;
  private readonly selection: Selection;

  /** With `details`, moving frames have levels of detail built in the background, and use them as they come. */
  constructor(details?: LevelsOfDetail) {
    this.details = details;
    this.selection = new Selection(details);
  }

  /** The image is reused by the next call. */
  render(scene: Scene, view: View, canvas: Canvas, options: FrameOptions = {}): Image {
    return finish(this.renderInSteps(scene, view, canvas, options));
  }

  /** The same in short steps. A frame may be dropped after any of them. */
  *renderInSteps(scene: Scene, view: View, canvas: Canvas, options: FrameOptions = {}): Steps<Image> {
    if (needsBands(canvas)) {
      const whole = createImage(canvas.width, canvas.height);
      yield* this.renderInto(whole, [0, 0], scene, view, canvas, options);
      return whole;
    }
    const plan = this.begin(scene, view, canvas, options);
    const shadows = yield* this.whileLatest(plan, this.castShadows(plan));
    const image = yield* this.whileLatest(plan, drawStages(plan, shadows, this.buffers));
    void this.details?.build();
    return image;
  }

  /** Into a part of `target`, whose top left corner is given. */
  *renderInto(
    target: Image,
    [left, top]: readonly [number, number],
    ...frame: [scene: Scene, view: View, canvas: Canvas, options: FrameOptions]
  ): Steps {
    if (!needsBands(frame[2])) return paste(target, yield* this.renderInSteps(...frame), left, top);
    const bands = this.bandsOf(this.begin(...frame), SAMPLES_PER_BAND);
    for (let index = 0, y = top; index < bands.count; index++) {
      const band = bands.run(index);
      paste(target, band, left, y);
      y += band.height;
      yield;
    }
  }

  /** A still, a band at a time. The bands together are one frame. */
  inBands(scene: Scene, view: View, canvas: Canvas, samplesPerBand = SAMPLES_PER_BAND): Bands {
    return this.bandsOf(this.begin(scene, view, canvas, {}), samplesPerBand);
  }

  private bandsOf(plan: Plan, samplesPerBand: number): Bands {
    const margin = marginOf(plan);
    const bands = cutIntoBands(plan, margin, samplesPerBand);
    const shadows = new ResumableWork(this.castShadows(plan));
    const run = (index: number): Image => {
      const frame = bandOf(plan.frame, margin, bands[index]);
      const map = finish(this.whileLatest(plan, shadows.result()));
      const image = finish(drawStages({ ...plan, frame }, map, this.buffers));
      return rowsOf(image, frame.shownRows.start, frame.shownRows.end);
    };
    return { count: bands.length, run };
  }

  /** What the last frame's z-buffer holds at a sample, or −Infinity. In a plain view, samples are pixels. Not after bands. */
  depthAt(x: number, y: number): number {
    const { depths, width } = this.buffers.visibility;
    return depths[y * width + x];
  }

  private begin(scene: Scene, view: View, canvas: Canvas, options: FrameOptions): Plan {
    // A plan that fails halfway has changed the lists of instances too.
    this.latest = undefined;
    this.latest = this.plan(scene, view, canvas, options);
    return this.latest;
  }

  private *whileLatest<Result>(plan: Plan, steps: Steps<Result>): Steps<Result> {
    for (;;) {
      if (plan !== this.latest) throw new Error('this frame was superseded: its renderer has begun another');
      const step = steps.next();
      if (step.done) return step.value;
      yield;
    }
  }

  /** Fits the camera, and fills `selection` with what the eye and the light will see. */
  private plan(scene: Scene, view: View, canvas: Canvas, options: FrameOptions): Plan {
    const { instances, selection } = this;
    const style = options.variation?.style ?? STYLE_TABLE[view.style];
    const hasEffects = style.isLit === true && !view.plain;
    const bare = { drawn: scene, framed: options.framedBy ?? scene };
    const { drawn, framed } = onGround(bare, view, style);
    const frame = createFrame(framed, view, canvas, options, scene);
    instances.collect(drawn, momentOf(scene, view));
    // A style without faces hides nothing.
    const culls = style.faces !== undefined && cullsBacks(instances, frame);

    let shadows: Plan['shadows'] = hasEffects && view.shadows ? 'new' : 'none';
    if (shadows === 'new' && this.details && this.shadowMap.keep(frame, instances.placement, culls)) shadows = 'kept';
    selection.choose(instances, frame, style, shadows === 'new');
    const plan = { frame, style, instances: selection.seen, shadows, hasRelief: hasEffects, culls };
    if (!selection.isHurried) return plan;

    // A huge mesh keeps moving while it waits for its levels, by going without normals and effects.
    const flat = createFrame(framed, { ...view, shading: 'flat' }, canvas, options, scene);
    return { ...plan, frame: flat, shadows: shadows === 'kept' ? 'kept' : 'none', hasRelief: false };
  }

  private *castShadows({ frame, shadows, culls }: Plan): Steps<ShadowMap | undefined> {
    const { shadowMap, selection, instances, buffers } = this;
    if (shadows !== 'new') return shadows === 'kept' ? shadowMap : undefined;
    const hasShadows = yield* shadowMap.draw(frame, selection.casters, instances.placement, buffers.vertices, culls);
    return hasShadows ? shadowMap : undefined;
  }
}
