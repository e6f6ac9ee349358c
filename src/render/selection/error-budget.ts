// How far a moving picture may stray from the exact one.
import { cached } from '../../base/cached.ts';
import type { Mesh } from '../../geometry/mesh.ts';
import { edgeSpacing } from '../../geometry/spacing.ts';
import type { Frame } from '../frame.ts';
import { FADED_SPACING } from '../ink/lines.ts';
import type { Style } from '../styles.ts';

/** In pixels. */
const SURFACE_ERROR = 0.3;
/** A shadow is blurred, and its map is read a little off the surface, so that it needs less. */
const SHADOW_ERROR = 1.2;
/** In model radii: half a texel of the largest shadow map. */
const LEAST_SHADOW_ERROR = 0.001;
/** A cloud keeps a point in each cube of this side, in pixels. */
const CLOUD_ERROR = 0.42;
/** With more triangles than this to a pixel, a picture is busy. */
const CALM_DENSITY = 0.25;
/** About the most triangles that a busy picture is refined to. */
const MOST_REFINED = 400_000;

const edgeSpacingOf = cached(edgeSpacing);

const isMulticolored = cached(
  ({ bodyColors, alphas, fields, parts }: Mesh) =>
    (bodyColors ?? alphas ?? fields) !== undefined || parts.some(({ material }) => material !== parts[0].material),
);

/** In the mesh's units. */
export function allowedError(mesh: Mesh, pixelsPerUnit: number, { view, options }: Frame, style: Style): number {
  if (mesh.triangles.length === 0 || style.marks === 'vertices') return CLOUD_ERROR / pixelsPerUnit;
  // Where the triangles themselves show, others can stand in only if those are too small to make out.
  const isFlat = view.shading === 'flat' || mesh.isFaceted;
  const showsTriangles =
    isFlat || view.shading === 'gouraud' || style.marks !== undefined || (options.annotations?.length ?? 0) > 0;
  if (showsTriangles && edgeSpacingOf(mesh) * pixelsPerUnit > 1.5 * FADED_SPACING) return 0;
  // A border between two colors shows a shift more than shading does.
  const isStark = isFlat || isMulticolored(mesh);
  return (isStark ? SURFACE_ERROR / 2 : SURFACE_ERROR) / pixelsPerUnit;
}

/**
 * The share of the allowed error that a picture can afford, given its triangles at the whole of that error. Those tell
 * how much outline and crease it has, as on a finned engine or a swarm of parts, and the errors along these add up.
 */
export function affordableShare(triangleCount: number, { camera: { lens }, view }: Frame): number {
  // Zoomed in, pieces reach far past the sides of the picture.
  const calmCount = CALM_DENSITY * lens.width * lens.height * Math.max(view.zoom, 1) ** 0.6;
  return Math.min(Math.max((calmCount / triangleCount) ** 0.75, triangleCount / MOST_REFINED), 1);
}

/** In model radii. A shadow's edge is blurred over a pixel or, zoomed in, over more. */
export const shadowError = ({ camera, view }: Frame): number =>
  Math.max((SHADOW_ERROR * Math.max(view.zoom, 1) ** 0.25) / -camera.lens.scaleY, LEAST_SHADOW_ERROR);
