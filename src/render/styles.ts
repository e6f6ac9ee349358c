import type { View } from '../scene/view.ts';
import { type Shader, shadeDepth, shadeDepthCue, shadeLit, shadeNormals } from './shading/shaders.ts';

/** A way to draw triangles. A model's own lines and points are drawn in every style. */
export interface Style {
  /** Colors the faces. `hide` draws only their depth, so that they hide what is behind them. Else they are left out. */
  readonly faces?: Shader | 'hide';
  /** Whether shadows and the other effects of light apply. */
  readonly isLit?: boolean;
  /** What else of the triangles is drawn. `features` are silhouettes, creases and borders. */
  readonly marks?: 'edges' | 'features' | 'vertices';
  /** Whether lines and points are brighter when nearer. */
  readonly isDepthCued?: boolean;
}

export const STYLE_TABLE: Record<View['style'], Style> = {
  solid: { faces: shadeLit, isLit: true },
  edges: { faces: shadeLit, isLit: true, marks: 'edges' },
  wire: { marks: 'edges', isDepthCued: true },
  'hidden-line': { faces: 'hide', marks: 'edges', isDepthCued: true },
  drawing: { faces: 'hide', marks: 'features' },
  'depth-cue': { faces: shadeDepthCue, isDepthCued: true },
  points: { marks: 'vertices', isDepthCued: true },
  normals: { faces: shadeNormals },
  depth: { faces: shadeDepth, isDepthCued: true },
};
