import type { Vec3 } from '../../math/vector.ts';
import type { Scene } from '../../scene/scene.ts';
import type { View } from '../../scene/view.ts';

// Version 1 of the scene format, as types. Colors are CSS colors, angles are degrees, and times are seconds.

/** A value, or the values that it takes at some times. */
export type Keyframed<Value> =
  | Value
  | { readonly keyframes: Readonly<Record<number, Value>>; readonly interpolation?: 'linear' | 'smooth' | 'step' };

type Row = readonly [number, number, number, number];

export type TransformDescription =
  | { readonly translate: Keyframed<Vec3> }
  /** About x, then y, then z. */
  | { readonly rotate: Keyframed<Vec3> }
  | { readonly scale: Keyframed<Vec3 | number> }
  /** `xy` is how much of y is added to x. */
  | { readonly shear: Keyframed<Partial<Record<'xy' | 'xz' | 'yx' | 'yz' | 'zx' | 'zy', number>>> }
  | { readonly matrix: Keyframed<readonly [Row, Row, Row, Row?]> };

/** What a material and a vertex can both say. */
export interface FinishDescription {
  readonly bodyColor?: string;
  readonly surfaceColor?: string;
  readonly specularity?: number;
  readonly roughness?: number;
}

export interface MaterialDescription extends FinishDescription {
  readonly emission?: string;
  readonly opacity?: number;
}

export type VertexDescription = Vec3 | (FinishDescription & { readonly position: Vec3; readonly normal?: Vec3 });

/** Numbers one after another, as in a typed array, or a list for each entry. */
type Table = ArrayLike<number> | readonly (readonly number[])[];

/** With no triangles, lines or points, every position is a point. */
export interface MeshDescription {
  readonly positions: Table;
  /** Indices of positions, from 0. */
  readonly triangles?: Table;
  readonly lines?: Table;
  readonly points?: ArrayLike<number>;
  /** One for each position. */
  readonly normals?: Table;
  /** One for each position: sRGB red, green and blue, from 0 to 1. */
  readonly bodyColors?: Table;
}

/** A node shows at most one solid, shape, `mesh`, `model` or `use`, and its children. */
export interface NodeDescription {
  /** Width, height and depth. Each solid is centered on the origin, and stands along y. */
  readonly box?: Vec3;
  /** Its radius. */
  readonly sphere?: number;
  readonly cylinder?: { readonly radius: number; readonly height: number };
  /** Its tip is at the top. */
  readonly cone?: { readonly radius: number; readonly height: number };
  readonly triangle?: readonly VertexDescription[];
  readonly polygon?: readonly VertexDescription[];
  readonly line?: readonly VertexDescription[];
  readonly point?: VertexDescription;
  readonly mesh?: MeshDescription;
  /** In a file, this is the model's path. */
  readonly model?: Scene;
  /** The model's up axis, if it is not the one of its format. */
  readonly up?: View['up'];
  /** A name from `define`. */
  readonly use?: string;
  readonly children?: readonly NodeDescription[];

  readonly name?: string;
  /** Applied in the order listed. */
  readonly transform?: readonly TransformDescription[];
  /** A name from `materials`, or the material itself. All below it that has none of its own inherits it. */
  readonly material?: string | MaterialDescription;
}

export type LightDescription = ({ readonly direction: Keyframed<Vec3> } | { readonly position: Keyframed<Vec3> }) & {
  readonly color?: Keyframed<string>;
  readonly intensity?: number;
  /** By default a light turns with the scene. In `screen` space it stays with the viewer. */
  readonly space?: 'scene' | 'screen';
};

export type CameraDescription = Partial<Pick<View, 'view' | 'rotate' | 'zoom' | 'pan' | 'eye' | 'ortho' | 'fit'>>;

type Switch = 'plain' | 'shadows' | 'occlusion' | 'outlines' | 'ground';

export type LookDescription = Partial<Pick<View, 'style' | 'shading' | 'illumination' | 'ambient' | Switch>> & {
  readonly background?: string;
};

export interface SceneDescription {
  /** A file must give it. */
  readonly version?: 1;
  readonly scene: readonly NodeDescription[];
  readonly define?: Readonly<Record<string, NodeDescription | readonly NodeDescription[]>>;
  readonly materials?: Readonly<Record<string, MaterialDescription>>;
  readonly lights?: readonly LightDescription[];
  readonly up?: View['up'];
  readonly camera?: CameraDescription;
  readonly look?: LookDescription;
  /** The length of the loop. By default it ends at the last keyframe. */
  readonly duration?: number;
}
