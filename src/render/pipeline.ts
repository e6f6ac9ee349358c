// The stages of a frame, in order. Each takes the plan, then the buffers that it reads, and last those that it writes.
import type { Steps } from '../base/steps.ts';
import type { Image } from '../image/image.ts';
import { markBreaks } from './adaptive/breaks.ts';
import { isAdaptive } from './adaptive/choice.ts';
import { markContours } from './adaptive/contours.ts';
import { DrawList } from './draws.ts';
import { cloudReach, shadeCloud } from './effects/cloud-shading.ts';
import { addOcclusion, occlusionReach, occlusionShrink } from './effects/occlusion.ts';
import { OcclusionMap } from './effects/occlusion-map.ts';
import { Outliner, outlineReach } from './effects/outlines.ts';
import { Relief } from './effects/relief.ts';
import type { ShadowMap } from './effects/shadows.ts';
import { drawFaces, isOpaque, isSeeThrough } from './faces.ts';
import { Film } from './film.ts';
import { type Frame, onGrid } from './frame.ts';
import { dashed } from './ink/dashes.ts';
import { hatchCaps } from './ink/hatching.ts';
import { Ink } from './ink/ink.ts';
import { Marker } from './ink/marks.ts';
import { penWidth } from './ink/pen.ts';
import type { InstanceList } from './instance-list.ts';
import type { Annotation } from './options.ts';
import { FinePixels } from './raster/fine-pixels.ts';
import { Layers } from './raster/layers.ts';
import { TriangleRasterizer } from './raster/triangles.ts';
import { ProjectedVertices } from './raster/vertices.ts';
import { VisibilityBuffer } from './raster/visibility.ts';
import { facets } from './shading/facets.ts';
import { Gatherer } from './shading/gather.ts';
import { locate } from './shading/locate.ts';
import { forgetMaterials } from './shading/materials.ts';
import { SplatLayer } from './splats/splat-layer.ts';
import type { Style } from './styles.ts';

/** What a frame will draw, and which of its stages have work to do. */
export interface Plan {
  readonly frame: Frame;
  readonly style: Style;
  /** What the eye sees, at the chosen levels of detail. */
  readonly instances: InstanceList;
  /** `kept` means that the last frame's shadow map still serves. */
  readonly shadows: 'none' | 'kept' | 'new';
  readonly hasRelief: boolean;
  /** Whether the backs of single-sided meshes are left out. */
  readonly culls: boolean;
}

/** All the memory of a frame. One frame at a time may use it. */
export class FrameBuffers {
  readonly vertices = new ProjectedVertices();
  readonly visibility = new VisibilityBuffer();
  readonly layers = new Layers();
  readonly drawList = new DrawList();
  readonly relief = new Relief();
  readonly occlusionMap = new OcclusionMap(this.vertices);
  readonly ink = new Ink(this.visibility);
  readonly splats = new SplatLayer();
  readonly film = new Film();
  /** For an adaptive frame's second pass. */
  readonly finePixels = new FinePixels();
  readonly fine = { visibility: new VisibilityBuffer(this.finePixels), layers: new Layers(), drawList: new DrawList() };
}

type Some<Name extends keyof FrameBuffers> = Pick<FrameBuffers, Name>;

/** Which triangle shows at each sample. */
interface VisibleFaces extends Some<'visibility' | 'drawList'> {
  /** The see-through triangles in front of the opaque ones, if there are any. */
  readonly layers?: Layers;
}

export function* drawStages(plan: Plan, shadows: ShadowMap | undefined, buffers: FrameBuffers): Steps<Image> {
  const { vertices, visibility, layers, drawList, relief, occlusionMap, ink, splats, film } = buffers;
  const { camera, view } = plan.frame;
  film.clear(camera.lens.width, camera.lens.height);

  // A band's first pass shades its margins too, as their colors tell which of their pixels have an edge.
  const first = isAdaptive(plan) ? { ...plan, frame: onGrid(plan.frame, { samplesPerSide: 1 }) } : plan;
  const faces = yield* rasterize(first, { vertices, visibility, layers, drawList });
  yield* shadeFaces(first, faces, shadows, film);
  yield;
  const fineFaces = first === plan ? undefined : yield* refine(plan, faces, shadows, buffers);
  if (plan.hasRelief) yield* shadeRelief(plan, faces, fineFaces, { relief, occlusionMap, film });
  const { under, over } = annotationsOf(plan);
  annotate(plan, under, { vertices, ink, film });
  const hasMarks = yield* drawMarks(plan, { drawList, vertices, ink, relief, film });
  yield* splats.draw(plan.frame, plan.instances, visibility.depths, (hasMarks ? ink : visibility).depths, film);
  annotate(plan, over, { vertices, ink, film });
  return film.develop(view.background);
}

/** Opaque faces come first, and then the see-through ones that are in front of them. */
export function* rasterize(
  { frame, style, instances, culls }: Plan,
  { vertices, visibility, layers, drawList }: Some<'vertices' | 'visibility' | 'layers' | 'drawList'>,
): Steps<VisibleFaces> {
  const { camera, sampleLens: lens, options } = frame;
  visibility.clear(lens.width, lens.height);
  drawList.count = 0;
  const rasterizer = new TriangleRasterizer(visibility, lens, culls);
  const takes = style.faces === 'hide' ? isAny : isOpaque;
  const pass = { toView: camera.toView, lens, rasterizer, takes, drawList, depthOf: options.variation?.depthOf };
  const hasSeeThrough = style.faces && (yield* drawFaces(instances, vertices, pass));
  if (!hasSeeThrough) return { visibility, drawList, layers: undefined };
  layers.clear(visibility);
  rasterizer.layers = layers;
  yield* drawFaces(instances, vertices, { ...pass, takes: isSeeThrough });
  return { visibility, drawList, layers };
}

const isAny = (): boolean => true;

/** Gathers the visible samples into fragments, colors them a batch at a time, and adds them to the film. */
export function* shadeFaces(
  { frame, style }: Plan,
  faces: VisibleFaces,
  shadows: ShadowMap | undefined,
  film: Film,
): Steps {
  const { visibility, layers, drawList } = faces;
  const shader = style.faces;
  if (!shader || shader === 'hide') return;
  if (frame.view.shading !== 'flat') yield* drawList.findNormals(visibility);
  film.exposed.include(visibility.drawn.inPixels(frame.samplesPerSide).inRows(frame.shownRows, 0));
  const steps = new Gatherer(frame, visibility, layers, drawList.draws, () => {
    locate(frame, visibility, drawList.draws);
    shader(frame, shadows);
    film.addFragments();
  }).gather();
  for (;;) {
    // All renderers share these two caches, and another may have filled them since the last step.
    facets.count = 0;
    forgetMaterials();
    if (steps.next().done) return;
    yield;
  }
}

/** Finds the pixels that have an edge in them, and draws them again with all of their samples. */
function* refine(
  plan: Plan,
  coarse: VisibleFaces,
  shadows: ShadowMap | undefined,
  { vertices, finePixels, fine, film }: Some<'vertices' | 'finePixels' | 'fine' | 'film'>,
): Steps<VisibleFaces> {
  const { frame, instances } = plan;
  const { lens } = frame.camera;
  finePixels.clear(lens.width, lens.height, frame.samplesPerSide);
  markBreaks(coarse.visibility, coarse.layers, film, lens, finePixels);
  yield* markContours(frame, instances, coarse, vertices, finePixels);
  finePixels.number();
  film.erase(finePixels);
  const faces = yield* rasterize(plan, { vertices, ...fine });
  yield* shadeFaces(plan, faces, shadows, film);
  return faces;
}

/** Darkens hollows and creases, which it finds in the depths of the picture. */
function* shadeRelief(
  { frame, instances, culls }: Plan,
  faces: VisibleFaces,
  fineFaces: VisibleFaces | undefined,
  { relief, occlusionMap, film }: Some<'relief' | 'occlusionMap' | 'film'>,
): Steps {
  const { visibility, layers, drawList } = fineFaces ?? faces;
  const { occlusion, outlines } = frame.view;
  if (!occlusion && !outlines) return;
  const margin = Math.ceil(Math.max(occlusionReach(frame), outlineReach(frame))) + 2;
  // A pixel on the outline has no depth of its own: the mean of a part of it would bend a flat face.
  relief.build(
    fineFaces ? onGrid(frame, { samplesPerSide: 1 }) : frame,
    faces.visibility.depths,
    faces.visibility.drawn,
    margin,
    true,
  );
  if (visibility.only) relief.refine(visibility, visibility.only);
  relief.narrow(frame.shownRows, outlineReach(frame) + 2);
  yield;
  if (occlusion && occlusionShrink(frame) > 1) yield* occlusionMap.addTo(relief, frame, instances, culls);
  else if (occlusion) addOcclusion(relief, frame);
  yield;
  if (outlines) new Outliner(relief, visibility, layers, drawList.draws, frame).addOutlines();
  relief.apply(film, frame.camera.lens.width);
  yield;
}

/** Inks lines and points. The ink reads the visibility buffer, so faces hide those behind them. Tells if there were any. */
function* drawMarks(
  { frame, style, instances, culls }: Plan,
  { drawList, vertices, ink, relief, film }: Some<'drawList' | 'vertices' | 'ink' | 'relief' | 'film'>,
): Steps<boolean> {
  let marker: Marker | undefined;
  for (let instance = 0; instance < instances.count; instance++) {
    const mesh = instances.meshes[instance];
    if (mesh.splats || (!style.marks && mesh.lines.length + mesh.points.length === 0)) continue;
    const toView = instances.matrixOf(instance, frame.camera.toView);
    if (!marker) ink.clear(frame);
    if (!marker && style.marks === 'features') hatchCaps(frame, drawList, ink);
    marker ??= new Marker(frame, style, ink, vertices);
    yield* marker.draw(mesh, instances.materials[instance], toView, culls);
  }
  if (!marker) return false;
  yield* marker.drawJunctions(drawList);
  ink.print(film, frame, style.isDepthCued === true);
  if (!marker.hasCloud || marker.points.widest === 0) return true;
  const reach = cloudReach(frame, marker.points.widest);
  relief.build(frame, ink.depths, ink.drawn, reach, false);
  shadeCloud(relief, frame, reach);
  relief.apply(film, frame.camera.lens.width);
  return true;
}

/** In a drawing, lines that are no part of the model are dashed and lie under its own, so as not to be taken for them. */
function annotationsOf({ frame, style }: Plan): Record<'under' | 'over', readonly Annotation[]> {
  const { annotations = [] } = frame.options;
  const isUnder = ({ mesh, showThrough }: Annotation): boolean =>
    style.marks === 'features' && mesh.isProp === true && showThrough === 0;
  const width = Math.max(1, penWidth(frame) / 2);
  return {
    under: annotations.filter(isUnder).map((each) => ({ ...each, mesh: dashed(each.mesh, frame), width })),
    over: annotations.filter((each) => !isUnder(each)),
  };
}

function annotate(
  { frame, style }: Plan,
  annotations: readonly Annotation[],
  { vertices, ink, film }: Some<'vertices' | 'ink' | 'film'>,
): void {
  if (annotations.length === 0) return;
  ink.clear(frame);
  const marker = new Marker(frame, style, ink, vertices);
  for (const annotation of annotations) marker.annotate(annotation);
  ink.print(film, frame, false);
}
