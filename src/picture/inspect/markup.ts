// What a question adds to a model's picture. Defects, print checks, measurements and differences all answer in this form.
import { cutMesh } from '../../analysis/section/cut.ts';
import { heightsOf, type Plane } from '../../analysis/section/section.ts';
import { cached } from '../../base/cached.ts';
import { finish, type Steps } from '../../base/steps.ts';
import { sequence } from '../../geometry/arrays.ts';
import { createMesh, type Mesh } from '../../geometry/mesh.ts';
import type { Rgb } from '../../image/color.ts';
import { translation } from '../../math/matrix.ts';
import { type Vec3, vectorAt } from '../../math/vector.ts';
import type { Line } from '../../present/text-layout.ts';
import type { Annotation, ColorScale } from '../../render/options.ts';
import type { Shot } from '../../settings/inspection.ts';
import type { Subject } from '../picture.ts';
import type { Staged } from './stage.ts';

/** Lines or dots in the scene's coordinates. The mesh must stay the same object from frame to frame. */
export interface Highlight {
  readonly mesh: Mesh;
  readonly color: Rgb;
  /** How much shows where a surface is in front, if not the usual share. */
  readonly showThrough?: number;
  /** In strokes, if not the usual width. */
  readonly width?: number;
}

/** Words beside a place on the model. */
export interface Callout {
  readonly position: Vec3;
  readonly line: Line;
}

/** A place that the viewer can fly to. */
export interface Site {
  readonly description: string;
  readonly center: Vec3;
  readonly radius: number;
  /** The segments that should be in sight, six numbers each. */
  readonly edges: Float64Array;
  /** The likely directions toward the eye, best first. */
  readonly directions: readonly Vec3[];
}

/** The legend of a color scale. */
export interface ColorBar {
  readonly name: string;
  readonly scale: ColorScale;
  readonly ends: readonly [low: string, high: string];
}

export interface Markup {
  /** Their fields must be on the meshes, which the stage sees to. */
  readonly scales?: readonly ColorScale[];
  readonly colorBar?: ColorBar;
  readonly highlights?: readonly Highlight[];
  /** The most important first. Those that find no room are left out. */
  readonly callouts?: readonly Callout[];
  readonly legend?: readonly Line[];
  readonly sites?: () => readonly Site[];
}

/**
 * Gives nothing unless its settings are on. It runs for every frame, and a moving one may drop it partway, so it must
 * keep its long work with `cachedSteps`.
 */
export type MarkupMaker = (model: Staged & { readonly subject: Subject }, shot: Shot) => Steps<Markup | undefined>;

/** How much of a highlight shows through what is in front of it. */
const SHOW_THROUGH = 0.4;

/** In float32, about the first point. */
export function highlightMesh(points: ArrayLike<number>, kind: 'lines' | 'points'): Mesh {
  const origin = points.length > 0 ? vectorAt(points) : undefined;
  const positions = new Float32Array(points.length);
  for (let i = 0; i < points.length; i++) positions[i] = points[i] - points[i % 3];
  return createMesh({ origin, positions, [kind]: sequence(points.length / 3) });
}

const keptBy = cached((plane: Plane) =>
  cached((mesh: Mesh): Mesh => {
    const { heights } = finish(heightsOf(mesh, translation(mesh.origin), plane));
    // What lies in the plane stays, although rounding has moved it.
    const slack = 1e-6 * mesh.positions.reduce((most, value) => Math.max(most, Math.abs(value)), 1e-30);
    return finish(
      cutMesh(
        mesh,
        heights.map((height) => height - slack),
      ),
    ).mesh;
  }),
);

/** What a section has cut away is not marked. */
export const annotationOf = (
  { mesh, color, showThrough = SHOW_THROUGH, width = mesh.points.length > 0 ? 2.25 : 1.25 }: Highlight,
  strokeWidth: number,
  plane: Plane | undefined,
): Annotation => ({
  mesh: plane ? keptBy(plane)(mesh) : mesh,
  color,
  width: strokeWidth * width,
  showThrough,
});
