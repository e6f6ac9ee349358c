import type { Mesh } from '../geometry/mesh.ts';
import type { Rgb } from '../image/color.ts';
import type { Vec3 } from '../math/vector.ts';
import type { Scene } from '../scene/scene.ts';
import type { Tone } from './effects/exposure.ts';
import type { Style } from './styles.ts';

/** What decides a picture besides the scene and the view. */
export interface FrameOptions {
  /** Allows a cheaper frame, for a view that is about to change again. */
  readonly isMoving?: boolean;
  /** The color that a transparent picture will be shown on, if it is known. */
  readonly backdrop?: Rgb;
  /** 1 to 16. By default it follows from the size of the picture. */
  readonly samplesPerSide?: number;
  /** The scene to center and fit in place of the drawn one, which must lie in its bounding sphere to get shadows. */
  readonly framedBy?: Scene;
  /** Of all the frames of a sequence, so that they have one exposure. */
  readonly tone?: Tone;
  readonly annotations?: readonly Annotation[];
  /** Replaces the body color wherever the back of a face shows. */
  readonly backFaceColor?: Rgb;
  /** Each colors the model over those before it. */
  readonly scales?: readonly ColorScale[];
  readonly variation?: Variation;
}

/** Colors that stand for a number, in place of the model's own. */
export interface ColorScale {
  /** An axis of the scene, from 0, or the name of a data field of one number. */
  readonly source: number | string;
  /** The numbers at the two ends of `colors`. Those beyond an end get its color. */
  readonly low: number;
  readonly high: number;
  readonly colors: readonly Rgb[];
  /** For whole numbers that stand for kinds: the place of each in `colors`. They are not mixed across a face. */
  readonly labels?: ReadonlyMap<number, number>;
  /** For what has no value. Without it, that keeps its color. */
  readonly missing?: Rgb;
  /** Whether numbers above `high` count as no value. */
  readonly endsAtHigh?: boolean;
  /** Takes the field's place on the faces of a still. It gets a point and the normal on the eye's side, in the scene. */
  readonly measure?: (point: Vec3, normal: Vec3) => number;
}

/** Lines and points over the picture, in the scene's coordinates and in exactly their color. */
export interface Annotation {
  readonly mesh: Mesh;
  /** Unless the mesh has body colors. */
  readonly color: Rgb;
  /** In pixels. */
  readonly width: number;
  /** How much shows where a surface is in front, from 0 to 1. */
  readonly showThrough: number;
}

/** Deliberately different methods, which lessons show beside the right one. They cost nothing when unused. */
export interface Variation {
  /** In place of the view's. */
  readonly style?: Style;
  /** What the z-buffer holds at a vertex, in place of z / w. It does not apply to triangles that are clipped. */
  readonly depthOf?: (z: number, vertex: number) => number;
  /** Points with a smaller w = 1 − z / e are cut away. */
  readonly nearW?: number;
  /** In model radii, in place of the polygon offset by slope. */
  readonly polygonOffset?: number;
}
