import { finish, ResumableWork, type Steps } from '../base/steps.ts';
import type { LevelsOfDetail } from '../detail/details.ts';
import { primitiveCount } from '../detail/simplify/pieces.ts';
import { rowsOf } from '../image/compose.ts';
import type { Image } from '../image/image.ts';
import { momentOf } from '../scene/instances.ts';
import type { Scene } from '../scene/scene.ts';
import type { View } from '../scene/view.ts';
import { type Bands, bandOf, cutIntoBands, SAMPLES_PER_BAND } from './bands.ts';
import type { Canvas } from './camera/camera.ts';
import { DrawList } from './draws.ts';
import { cloudReach, shadeCloud } from './effects/cloud-shading.ts';
import { onGround } from './effects/ground.ts';
import { addOcclusion, occlusionReach } from './effects/occlusion.ts';
import { Outliner, outlineReach } from './effects/outlines.ts';
import { Relief } from './effects/relief.ts';
import { ShadowMap } from './effects/shadows.ts';
import { drawFaces, isOpaque, isSeeThrough } from './faces.ts';
import { Film } from './film.ts';
import { createFrame, type Frame } from './frame.ts';
import { Ink } from './ink/ink.ts';
import { Marker } from './ink/marks.ts';
import { InstanceList } from './instance-list.ts';
import type { FrameOptions } from './options.ts';
import { Layers } from './raster/layers.ts';
import { TriangleRasterizer } from './raster/triangles.ts';
import { ProjectedVertices } from './raster/vertices.ts';
import { VisibilityBuffer } from './raster/visibility.ts';
import { Selection } from './selection/select.ts';
import { facets } from './shading/facets.ts';
import { Gatherer } from './shading/gather.ts';
import { locate } from './shading/locate.ts';
import { forgetMaterials } from './shading/materials.ts';
import type { Shader } from './shading/shaders.ts';
import { cullsBacks } from './sides.ts';
import { STYLE_TABLE, type Style } from './styles.ts';

export type { Canvas };

const isAny = (): boolean => true;

/** What a frame will draw, and which of its stages have work to do. */
interface Plan {
  readonly frame: Frame;
  readonly style: Style;
  /** `kept` means that the last frame's shadow map still serves. */
  readonly shadows: 'none' | 'kept' | 'new';
  readonly hasRelief: boolean;
  /** Whether the backs of single-sided meshes are left out. */
  readonly culls: boolean;
}

/** Draws scenes. It keeps its buffers from frame to frame, so use one for a whole animation. */
export class Renderer {
  private readonly instances = new InstanceList();
  private readonly vertices = new ProjectedVertices();
  private readonly visibility = new VisibilityBuffer();
  private readonly layers = new Layers();
  private readonly drawList = new DrawList();
  private readonly shadowMap = new ShadowMap();
  private readonly relief = new Relief();
  private readonly ink = new Ink(this.visibility);
  private readonly film = new Film();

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

  /** The same in short steps. A frame may be dropped after any of them, and must be once another is begun. */
  *renderInSteps(scene: Scene, view: View, canvas: Canvas, options: FrameOptions = {}): Steps<Image> {
    const plan = this.plan(scene, view, canvas, options);
    const image = yield* this.draw(plan.frame, plan, yield* this.castShadows(plan));
    void this.details?.build();
    return image;
  }

  /** A still, a part at a time. This renderer must draw nothing else until all parts are done. */
  inBands(scene: Scene, view: View, canvas: Canvas, samplesPerBand = SAMPLES_PER_BAND): Bands {
    const plan = this.plan(scene, view, canvas, {});
    const { meshes } = this.selection.seen;
    const load = {
      primitives: meshes.reduce((sum, mesh) => sum + primitiveCount(mesh), 0),
      hasRelief: plan.hasRelief,
      hasPoints: plan.style.marks === 'vertices' || meshes.some(({ points }) => points.length > 0),
    };
    const bands = cutIntoBands(plan.frame, load, samplesPerBand);
    const shadows = new ResumableWork(this.castShadows(plan));
    const run = (index: number): Image => {
      const band = bandOf(plan.frame, load, bands[index]);
      return rowsOf(finish(this.draw(band, plan, finish(shadows.result()))), band.shownRows.start, band.shownRows.end);
    };
    return { count: bands.length, run };
  }

  /** What the last frame's z-buffer holds at a sample, or −Infinity. In a plain view, samples are pixels. */
  depthAt(x: number, y: number): number {
    return this.visibility.depths[y * this.visibility.width + x];
  }

  /** Fits the camera, and fills `selection` with what the eye and the light will see. */
  private plan(scene: Scene, view: View, canvas: Canvas, options: FrameOptions): Plan {
    const { instances, selection } = this;
    const style = options.variation?.style ?? STYLE_TABLE[view.style];
    const hasEffects = style.isLit === true && !view.plain;
    const bare = { drawn: scene, framed: options.framedBy ?? scene };
    const { drawn, framed } = onGround(bare, view, style);
    const frame = createFrame(framed, view, canvas, options);
    instances.collect(drawn, momentOf(scene, view));
    // A style without faces hides nothing.
    const culls = style.faces !== undefined && cullsBacks(instances, frame);

    let shadows: Plan['shadows'] = hasEffects && view.shadows ? 'new' : 'none';
    if (shadows === 'new' && this.details && this.shadowMap.keep(frame, instances.placement, culls)) shadows = 'kept';
    selection.choose(instances, frame, style, shadows === 'new');
    if (!selection.isHurried) return { frame, style, shadows, hasRelief: hasEffects, culls };

    // A huge mesh keeps moving while it waits for its levels, by going without normals and effects.
    const flat = createFrame(framed, { ...view, shading: 'flat' }, canvas, options);
    return { frame: flat, style, shadows: shadows === 'kept' ? 'kept' : 'none', hasRelief: false, culls };
  }

  private *draw(frame: Frame, { style, hasRelief, culls }: Plan, shadows: ShadowMap | undefined): Steps<Image> {
    this.visibility.clear(frame.sampleLens.width, frame.sampleLens.height);
    this.film.clear(frame.camera.lens.width, frame.camera.lens.height);

    const layers = style.faces && (yield* this.findVisibleFaces(frame, style, culls));
    if (style.faces && style.faces !== 'hide') yield* this.shadeFaces(frame, style.faces, layers, shadows);
    yield;
    if (hasRelief) yield* this.shadeRelief(frame);
    yield* this.drawMarks(frame, style, culls);
    this.annotate(frame, style);
    return this.film.develop(frame.view.background);
  }

  /** Opaque faces come first. Gives the see-through ones that are in front of them, if there are any. */
  private *findVisibleFaces(frame: Frame, style: Style, culls: boolean): Steps<Layers | undefined> {
    const { camera, sampleLens: lens, options } = frame;
    const { vertices, drawList, layers } = this;
    const instances = this.selection.seen;
    const rasterizer = new TriangleRasterizer(this.visibility, lens, culls);
    const pass = {
      toView: camera.toView,
      lens,
      rasterizer,
      takes: style.faces === 'hide' ? isAny : isOpaque,
      drawList,
      depthOf: options.variation?.depthOf,
    };
    drawList.count = 0;
    if (!(yield* drawFaces(instances, vertices, pass))) return undefined;
    layers.clear(lens.width, lens.height);
    rasterizer.layers = layers;
    yield* drawFaces(instances, vertices, { ...pass, takes: isSeeThrough });
    return layers;
  }

  private *castShadows({ frame, shadows, culls }: Plan): Steps<ShadowMap | undefined> {
    const { shadowMap, selection, instances, vertices } = this;
    if (shadows !== 'new') return shadows === 'kept' ? shadowMap : undefined;
    const hasShadows = yield* shadowMap.draw(frame, selection.casters, instances.placement, vertices, culls);
    return hasShadows ? shadowMap : undefined;
  }

  /** Gathers the visible samples into fragments, colors them a batch at a time, and adds them to the film. */
  private *shadeFaces(frame: Frame, shader: Shader, layers: Layers | undefined, shadows: ShadowMap | undefined): Steps {
    const { visibility, drawList, film } = this;
    if (frame.view.shading !== 'flat') yield* drawList.findNormals(visibility);
    film.exposed.include(visibility.drawn.inPixels(frame.samplesPerSide).inRows(frame.shownRows, 0));
    const steps = new Gatherer(frame, visibility, layers, () => {
      locate(frame, visibility, drawList.draws);
      shader(frame, shadows);
      film.addFragments();
    }).gather();
    for (;;) {
      // All renderers share these stores, and another may have drawn since the last step.
      facets.count = 0;
      forgetMaterials();
      if (steps.next().done) return;
      yield;
    }
  }

  /** Darkens hollows and creases, which it finds in the depths of the picture. */
  private *shadeRelief(frame: Frame): Steps {
    const { relief, visibility } = this;
    const { occlusion, outlines } = frame.view;
    if (!occlusion && !outlines) return;
    // Outlines read two pixels past the one in hand, which this covers too.
    const margin = Math.ceil(occlusionReach(frame)) + 1;
    // A pixel on the outline has no depth of its own: the mean of a part of it would bend a flat face.
    relief.build(frame, visibility.depths, visibility.drawn, margin, true);
    relief.narrow(frame.shownRows, outlineReach(frame) + 2);
    yield;
    if (occlusion) addOcclusion(relief, frame);
    yield;
    if (outlines) new Outliner(relief, visibility, this.drawList.draws, frame).addOutlines();
    relief.apply(this.film, frame.camera.lens.width);
    yield;
  }

  /** Inks lines and points over the faces, which hide those behind them. */
  private *drawMarks(frame: Frame, style: Style, culls: boolean): Steps {
    const { vertices, ink, film } = this;
    const instances = this.selection.seen;
    let marker: Marker | undefined;
    for (let instance = 0; instance < instances.count; instance++) {
      const mesh = instances.meshes[instance];
      if (!style.marks && mesh.lines.length + mesh.points.length === 0) continue;
      if (!marker) ink.clear(frame);
      marker ??= new Marker(frame, style, ink, vertices);
      const toView = instances.matrixOf(instance, frame.camera.toView);
      yield* marker.draw(mesh, instances.materials[instance], toView, culls);
    }
    if (!marker) return;
    ink.print(film, frame, style.isDepthCued === true);
    if (marker.hasCloud && marker.points.widest > 0) this.shadePoints(frame, marker.points.widest);
  }

  private shadePoints(frame: Frame, widthInSamples: number): void {
    const { ink, relief } = this;
    const reach = cloudReach(frame, widthInSamples);
    relief.build(frame, ink.depths, ink.drawn, reach, false);
    shadeCloud(relief, frame, reach);
    relief.apply(this.film, frame.camera.lens.width);
  }

  private annotate(frame: Frame, style: Style): void {
    const { annotations = [] } = frame.options;
    if (annotations.length === 0) return;
    this.ink.clear(frame);
    const marker = new Marker(frame, style, this.ink, this.vertices);
    for (const annotation of annotations) marker.annotate(annotation);
    this.ink.print(this.film, frame, false);
  }
}
