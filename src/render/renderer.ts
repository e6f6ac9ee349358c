import { finish, type Steps } from '../geometry/steps.ts';
import type { Image } from '../image/image.ts';
import { momentOf } from '../scene/instances.ts';
import type { Material } from '../scene/material.ts';
import type { Scene } from '../scene/scene.ts';
import type { View } from '../scene/view.ts';
import type { Canvas } from './camera/camera.ts';
import type { Details } from './detail/details.ts';
import { Selection } from './detail/select.ts';
import { DrawList } from './draws.ts';
import { shadeCloud } from './effects/cloud-shading.ts';
import { isSeenFromBelow, withGround } from './effects/ground.ts';
import { addOcclusion, occlusionReach } from './effects/occlusion.ts';
import { Outliner } from './effects/outlines.ts';
import { Relief } from './effects/relief.ts';
import { ShadowMap } from './effects/shadows.ts';
import { drawFaces, isSeeThrough } from './faces.ts';
import { Film } from './film.ts';
import { createFrame, type Frame } from './frame.ts';
import { Ink } from './ink/ink.ts';
import { Marker } from './ink/marks.ts';
import { InstanceList } from './instance-list.ts';
import type { RenderOptions } from './options.ts';
import { Layers } from './raster/layers.ts';
import { TriangleRasterizer } from './raster/triangles.ts';
import { ProjectedVertices } from './raster/vertices.ts';
import { VisibilityBuffer } from './raster/visibility.ts';
import { facets, locate } from './shading/facets.ts';
import { Gatherer } from './shading/gather.ts';
import { forgetMaterials } from './shading/materials.ts';
import type { Shader } from './shading/shaders.ts';
import { STYLE_TABLE, type Style } from './styles.ts';

export type { Canvas };

const isOpaque = (material: Material): boolean => !isSeeThrough(material);
const isAny = (): boolean => true;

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

  private readonly details: Details | undefined;
  private readonly selection: Selection;

  /** With `details`, moving frames have levels of detail built in the background, and use them as they come. */
  constructor(details?: Details) {
    this.details = details;
    this.selection = new Selection(details);
  }

  /** The image is reused by the next call. */
  render(scene: Scene, view: View, canvas: Canvas, options: RenderOptions = {}): Image {
    return finish(this.renderInSteps(scene, view, canvas, options));
  }

  /** The same in short steps. A frame may be dropped after any of them, and must be once another is begun. */
  *renderInSteps(scene: Scene, view: View, canvas: Canvas, options: RenderOptions = {}): Steps<Image> {
    const { selection } = this;
    const style = options.variation?.style ?? STYLE_TABLE[view.style];
    const hasEffects = style.isLit === true && !view.plain;
    const { framedBy = scene } = options;
    const hasGround = hasEffects && view.ground;
    const framed = hasGround ? withGround(framedBy, framedBy, view) : framedBy;
    let frame = createFrame(framed, view, canvas, options);
    const drawn = hasGround && !isSeenFromBelow(view) ? withGround(scene, framedBy, view) : scene;
    this.instances.collect(drawn, momentOf(scene, view));
    const wantsShadows = hasEffects && view.shadows;
    const { placement } = this.instances;
    const keepsShadows = wantsShadows && this.details !== undefined && this.shadowMap.keep(frame, placement);
    selection.choose(this.instances, frame, style, wantsShadows && !keepsShadows);
    if (selection.isHurried) frame = createFrame(framed, { ...view, shading: 'flat' }, canvas, options);
    this.visibility.clear(frame.sampleLens.width, frame.sampleLens.height);
    this.film.clear(canvas.width, canvas.height);

    const layers = style.faces && (yield* this.findVisibleFaces(frame, style));
    if (style.faces && style.faces !== 'hide') {
      const hasShadows =
        keepsShadows ||
        (wantsShadows &&
          !selection.isHurried &&
          (yield* this.shadowMap.draw(frame, selection.casters, placement, this.vertices)));
      if (frame.view.shading !== 'flat') yield* this.drawList.findNormals(this.visibility);
      yield* this.shade(frame, style.faces, layers, hasShadows ? this.shadowMap : undefined);
    }
    yield;
    if (hasEffects && !selection.isHurried) this.shadeRelief(frame);
    yield;
    yield* this.drawMarks(frame, style);
    this.annotate(frame, style);
    void this.details?.build();
    return this.film.develop(view.background);
  }

  /** What the last frame's z-buffer holds at a sample, or −Infinity. In a plain view, samples are pixels. */
  depthAt(x: number, y: number): number {
    return this.visibility.depths[y * this.visibility.width + x];
  }

  /** Opaque faces come first. Gives the see-through ones that are in front of them, if there are any. */
  private *findVisibleFaces({ camera, sampleLens: lens, options }: Frame, style: Style): Steps<Layers | undefined> {
    const { vertices, drawList, layers } = this;
    const instances = this.selection.seen;
    const rasterizer = new TriangleRasterizer(this.visibility, lens);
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

  private *shade(frame: Frame, shader: Shader, layers: Layers | undefined, shadows: ShadowMap | undefined): Steps {
    const { visibility, drawList, film } = this;
    film.exposed.include(visibility.drawn.inPixels(frame.samplesPerSide));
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

  private shadeRelief(frame: Frame): void {
    const { relief, visibility } = this;
    const { occlusion, outlines } = frame.view;
    if (!occlusion && !outlines) return;
    const margin = Math.ceil(occlusionReach(frame)) + 1;
    // A pixel on the outline has no depth of its own: the mean of a part of it would bend a flat face.
    relief.build(frame, visibility.depths, visibility.drawn, margin, frame.samplesPerSide ** 2);
    if (occlusion) addOcclusion(relief, frame);
    if (outlines) new Outliner(relief, visibility, this.drawList.draws, frame).addOutlines();
    relief.apply(this.film, frame.camera.lens.width);
  }

  private *drawMarks(frame: Frame, style: Style): Steps {
    const { vertices, ink, film, relief } = this;
    const instances = this.selection.seen;
    let marker: Marker | undefined;
    for (let instance = 0; instance < instances.count; instance++) {
      const mesh = instances.meshes[instance];
      if (!style.marks && mesh.lines.length + mesh.points.length === 0) continue;
      if (!marker) ink.clear(frame);
      marker ??= new Marker(frame, style, ink, vertices);
      yield* marker.draw(mesh, instances.materials[instance], instances.matrixOf(instance, frame.camera.toView));
    }
    if (!marker) return;
    ink.print(film, frame, style.isDepthCued === true);
    if (!marker.hasCloud) return;
    const reach = Math.ceil((0.7 * marker.points.widest) / frame.samplesPerSide);
    relief.build(frame, ink.depths, ink.drawn, reach, 1);
    shadeCloud(relief, frame, reach);
    relief.apply(film, frame.camera.lens.width);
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
