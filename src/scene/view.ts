import type { Rgb } from '../image/color.ts';
import type { Vec3 } from '../math/vector.ts';
import { isoAnglesOf, USUAL_ISO_ANGLES } from './iso-view.ts';
import type { Scene } from './scene.ts';

export const VIEW_NAMES = ['iso', 'front', 'back', 'left', 'right', 'top', 'bottom'] as const;
export const UP_AXES = ['y', 'z', 'x', '-y', '-z', '-x'] as const;
export const FITS = ['turn', 'view'] as const;
export const STYLES = [
  'solid',
  'edges',
  'wire',
  'hidden-line',
  'depth-cue',
  'points',
  'normals',
  'depth',
  'drawing',
] as const;
export const SHADINGS = ['flat', 'gouraud', 'phong'] as const;
export const ILLUMINATIONS = ['lambert', 'phong', 'cook-torrance'] as const;

/** Where the eye stands: degrees around the upright model toward its +x side, and degrees above it. */
export type EyeAngles = readonly [around: number, above: number];

/** A light in screen axes: x right, y up, z toward the viewer. */
export interface Light {
  readonly kind: 'directional' | 'point';
  /** The direction toward a directional light, or a point light's position in model radii from the center. */
  readonly vector: Vec3;
  readonly color: Rgb;
}

/** Everything that decides how a scene is drawn. A model radius is the distance from its center to its farthest vertex. */
export interface View {
  readonly view: (typeof VIEW_NAMES)[number];
  readonly up: (typeof UP_AXES)[number];
  /** Where the `iso` view stands. It follows from the model's shape. */
  readonly isoAngles: EyeAngles;
  /** Degrees about the screen's x, then y, then z, after `view`. */
  readonly rotate: Vec3;
  readonly zoom: number;
  /** Model radii to the right and up, and for the walking camera toward the eye. */
  readonly pan: readonly [x: number, y: number] | Vec3;
  /** Model radii from the center to the eye. */
  readonly eye: number;
  readonly ortho: boolean;
  readonly fit: (typeof FITS)[number];

  readonly style: (typeof STYLES)[number];
  readonly shading: (typeof SHADINGS)[number];
  readonly illumination: (typeof ILLUMINATIONS)[number];
  /** If there are any, they replace the scene's lights and the default rig. */
  readonly lights: readonly Light[];
  /** Moves the first light, whichever that is, and may recolor it. */
  readonly keyLight?: { readonly vector: Vec3; readonly color?: Rgb };
  /** 0 to 1. If not set: none when `plain`, else the default rig's. */
  readonly ambient?: number;

  /** False keeps a cloud without colors from being colored by its height. */
  readonly hasHeightColors?: boolean;

  // If set, these replace the values of every material and vertex of the model.
  readonly bodyColor?: Rgb;
  readonly surfaceColor?: Rgb;
  readonly specularity?: number;
  readonly roughness?: number;

  /** If not set, the picture is transparent around the model. */
  readonly background?: Rgb;
  /** The textbook pipeline alone: one sample at each pixel's center, and no effects. */
  readonly plain: boolean;
  /** Cast by the main light. */
  readonly shadows: boolean;
  /** Ambient occlusion, which darkens hollows. */
  readonly occlusion: boolean;
  /** Lines along creases and steps in depth. */
  readonly outlines: boolean;
  /** A floor under the model, with its shadow. */
  readonly ground: boolean;
  /** Back-face culling, for meshes that are single-sided. */
  readonly cull: boolean;

  /** Which of the scene's clips plays. */
  readonly clip: number;
  /** Seconds into the clip, which loops. If not set, the scene is in its default pose. */
  readonly time?: number;
}

export const DEFAULT_VIEW: View = {
  view: 'iso',
  up: 'y',
  isoAngles: USUAL_ISO_ANGLES,
  rotate: [0, 0, 0],
  zoom: 1,
  pan: [0, 0],
  eye: 4,
  ortho: false,
  fit: 'view',
  style: 'solid',
  shading: 'phong',
  illumination: 'cook-torrance',
  lights: [],
  plain: false,
  shadows: true,
  occlusion: true,
  outlines: true,
  ground: false,
  cull: true,
  clip: 0,
};

/** The defaults, under what the file asks for, under what the user chose. */
export function resolveView(scene: Scene, chosen: Partial<View>): View {
  const view = { ...DEFAULT_VIEW, ...scene.view, ...chosen };
  return view.view === 'iso' ? Object.assign(view, { isoAngles: isoAnglesOf(scene, view.up) }) : view;
}
