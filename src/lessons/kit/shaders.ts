import type { Rgb } from '../../image/color.ts';
import type { Vec3 } from '../../math/vector.ts';
import type { FrameOptions } from '../../render/options.ts';
import { setColor } from '../../render/shading/columns.ts';
import { facets } from '../../render/shading/facets.ts';
import { fragments } from '../../render/shading/fragments.ts';
import { type Shader, shadeLit } from '../../render/shading/shaders.ts';

/** What the renderer knows of a visible point once it has lit it. Vectors are in screen axes. It is reused. */
export interface ShadedPoint {
  /** Turned to the side that the eye sees. */
  readonly normal: Vec3;
  readonly bodyColor: Rgb;
  readonly isBack: boolean;
  readonly triangle: number;
}

/** Lights a pane as usual, and then lets `recolor` replace the color of any point. */
export function repainted(recolor: (surface: ShadedPoint) => Rgb | undefined): FrameOptions {
  const triple = (): [number, number, number] => [0, 0, 0];
  const surface = { normal: triple(), bodyColor: triple(), isBack: false, triangle: 0 };
  const faces: Shader = (frame) => {
    shadeLit(frame);
    const { count, facet, normal, bodyColor, color } = fragments;
    for (let i = 0; i < count; i++) {
      surface.normal[0] = normal.x[i];
      surface.normal[1] = normal.y[i];
      surface.normal[2] = normal.z[i];
      surface.bodyColor[0] = bodyColor.red[i];
      surface.bodyColor[1] = bodyColor.green[i];
      surface.bodyColor[2] = bodyColor.blue[i];
      surface.isBack = facets.isBack[facet[i]] === 1;
      surface.triangle = facets.triangle[facet[i]];
      const replaced = recolor(surface);
      if (replaced) setColor(color, i, replaced[0], replaced[1], replaced[2]);
    }
  };
  return { variation: { style: { faces } } };
}
