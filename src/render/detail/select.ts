import { sequence } from '../../geometry/arrays.ts';
import { cached } from '../../geometry/cached.ts';
import { createMesh, type Mesh } from '../../geometry/mesh.ts';
import { PIECE_SIZE, primitiveCount, sphereOf } from '../../geometry/simplify/pieces.ts';
import { edgeSpacing } from '../../geometry/spacing.ts';
import { largestScale } from '../../math/matrix.ts';
import type { Frame } from '../frame.ts';
import { FADED_SPACING } from '../ink/lines.ts';
import { InstanceList } from '../instance-list.ts';
import type { Style } from '../styles.ts';
import type { Details } from './details.ts';
import { Frustum } from './frustum.ts';
import type { Level, Levels } from './levels.ts';

/** How far a moving picture may stray from the full mesh, in pixels. */
const SURFACE_ERROR = 0.42;
/** A shadow is blurred, and its map is read a little off the surface, so that it needs less. */
const SHADOW_ERROR = 1.2;
/** In model radii: half a texel of the largest shadow map. */
const LEAST_SHADOW_ERROR = 0.001;
/** A cloud keeps a point in each cube of this side, in pixels, unless that makes too many to keep moving. */
const CLOUD_ERROR = 0.42;
const MOST_POINTS = 150_000;

/** Smaller meshes have no levels. */
const FEWEST_TRIANGLES = 48;
const FEWEST_POINTS = 4096;
/** From this many triangles without levels, a moving frame does not wait for normals and shadows. */
const HURRIED_SIZE = 200_000;
const SMALLEST_CROWD = 200;

const edgeSpacingOf = cached(edgeSpacing);
const pointCountOf = cached(({ pieces }: Level) => pieces.reduce((sum, { mesh }) => sum + mesh.points.length, 0));

const isMulticolored = cached(
  ({ bodyColors, parts }: Mesh) =>
    bodyColors !== undefined || parts.some(({ material }) => material !== parts[0].material),
);

const NO_RANGE = { start: 0, end: 0 };

const withoutTriangles = cached((mesh: Mesh) =>
  createMesh({ ...mesh, triangles: undefined, parts: mesh.parts.map((part) => ({ ...part, triangles: NO_RANGE })) }),
);

/** The vertices of a mesh in one material, as a cloud. */
const verticesOf = cached(({ positions, bodyColors, parts: [{ material }] }: Mesh) => {
  const cloud = createMesh({ positions, points: sequence(positions.length / 3), bodyColors });
  return createMesh({ ...cloud, parts: [{ ...cloud.parts[0], material }] });
});

/** Decides what is drawn of a scene: only what can show and, in a moving frame, only as finely as can be seen. */
export class Selection {
  /** What the eye sees, and what can cast a shadow on that. */
  readonly seen = new InstanceList();
  readonly casters = new InstanceList();
  /** Whether much of the scene is still waiting for its levels. */
  isHurried = false;
  private readonly details: Details | undefined;

  constructor(details: Details | undefined) {
    this.details = details;
  }

  choose(instances: InstanceList, frame: Frame, style: Style, hasShadows: boolean): void {
    const { seen, casters } = this;
    const details = frame.isMoving && !frame.view.plain && !frame.options.variation ? this.details : undefined;
    const frustum = new Frustum(frame);
    let waitingSize = 0;
    seen.clear(instances);
    casters.clear(instances);

    for (let instance = 0; instance < instances.count; instance++) {
      const mesh = instances.meshes[instance];
      const levels = details && !mesh.rest ? findLevels(details, mesh, style) : undefined;
      const hasLevels = levels !== undefined && levels.list.length > 0;
      if (levels && !hasLevels && !levels.isFinished) waitingSize += mesh.triangles.length / 3;
      // Learning where a mesh lies takes a pass over its vertices, which does not pay for a pose or a lone mesh.
      if (mesh.rest || (instances.count === 1 && !hasLevels && !levels?.isFinished)) {
        seen.add(mesh, instance);
        casters.add(mesh, instance);
        continue;
      }
      const toView = instances.matrixOf(instance, frame.camera.toView);
      const scale = largestScale(toView);
      const sphere = sphereOf(mesh);
      frustum.place(toView);
      if (frustum.shows(sphere)) {
        const pixelsPerUnit = frustum.magnification(sphere) * scale;
        const level = levels && this.levelWithin(levels, allowedError(mesh, pixelsPerUnit, frame, style), frame, style);
        this.addSeen(mesh, instance, level, frustum);
      }
      if (hasShadows && mesh.triangles.length > 0 && frustum.isShadedBy(sphere)) {
        this.addCaster(mesh, instance, levels?.within(shadowError(frame) / scale), frustum);
      }
    }
    seen.trim();
    casters.trim();
    seen.isCrowd = casters.isCrowd = details !== undefined && seen.count >= SMALLEST_CROWD;
    this.isHurried = waitingSize >= HURRIED_SIZE;
  }

  /** Undefined calls for the mesh itself. */
  private levelWithin(levels: Levels, error: number, { view }: Frame, style: Style): Level | undefined {
    const { mesh, list } = levels;
    const isCloud = mesh.triangles.length === 0;
    const level = levels.within(error);
    if (isCloud) {
      // Zoomed in, most points are off screen.
      const most = MOST_POINTS * Math.max(view.zoom, 1) ** 2;
      if ((level ? pointCountOf(level) : primitiveCount(mesh)) > most)
        return list.find((each) => pointCountOf(each) <= most);
    } else if (style.marks === 'edges') {
      // Only simplified levels know their creases.
      return level?.error === 0 && !(level.isSketch && error > 0) ? undefined : level;
    }
    if (level) return level;
    if (levels.isFinished && (isCloud || primitiveCount(mesh) > 2 * PIECE_SIZE)) this.details?.askForWhole(levels);
    // Until that is there, a picture that is a little off is better than a stall.
    return primitiveCount(mesh) >= HURRIED_SIZE ? list[0] : undefined;
  }

  private addSeen(mesh: Mesh, instance: number, level: Level | undefined, frustum: Frustum): void {
    if (!level) this.seen.add(mesh, instance);
    else if (mesh.triangles.length > 0 && mesh.lines.length + mesh.points.length > 0) {
      this.seen.add(withoutTriangles(mesh), instance);
    }
    for (const piece of level?.pieces ?? []) if (frustum.shows(piece.sphere)) this.seen.add(piece.mesh, instance);
  }

  private addCaster(mesh: Mesh, instance: number, level: Level | undefined, frustum: Frustum): void {
    if (!level) this.casters.add(mesh, instance);
    for (const piece of level?.pieces ?? [])
      if (frustum.isShadedBy(piece.sphere)) this.casters.add(piece.mesh, instance);
  }
}

/** In model radii. A shadow's edge is blurred over a pixel or, zoomed in, over more. */
const shadowError = ({ camera, view }: Frame): number =>
  Math.max((SHADOW_ERROR * Math.max(view.zoom, 1) ** 0.25) / -camera.lens.scaleY, LEAST_SHADOW_ERROR);

function findLevels(details: Details, mesh: Mesh, style: Style): Levels | undefined {
  if (mesh.triangles.length === 0) {
    return mesh.lines.length === 0 && mesh.points.length >= FEWEST_POINTS ? details.levelsOf(mesh) : undefined;
  }
  if (style.marks !== 'vertices') return primitiveCount(mesh) >= FEWEST_TRIANGLES ? details.levelsOf(mesh) : undefined;
  const isCloud = mesh.parts.length === 1 && !mesh.bodyColors?.indices && mesh.positions.length >= 3 * FEWEST_POINTS;
  return isCloud ? details.levelsOf(verticesOf(mesh), mesh) : undefined;
}

/** In the mesh's units. */
function allowedError(mesh: Mesh, pixelsPerUnit: number, { view, options }: Frame, style: Style): number {
  if (mesh.triangles.length === 0 || style.marks === 'vertices') return CLOUD_ERROR / pixelsPerUnit;
  // Where the triangles themselves show, others can stand in only if those are too small to make out.
  const isFaceted = view.shading !== 'phong';
  const showsTriangles = isFaceted || style.marks === 'edges' || (options.annotations?.length ?? 0) > 0;
  if (showsTriangles && edgeSpacingOf(mesh) * pixelsPerUnit > 1.5 * FADED_SPACING) return 0;
  // A border between two colors shows a shift more than shading does.
  const isStark = view.shading === 'flat' || isMulticolored(mesh);
  return (isStark ? SURFACE_ERROR / 2 : SURFACE_ERROR) / pixelsPerUnit;
}
