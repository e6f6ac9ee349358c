import type { Material } from '../../scene/material.ts';
import type { ColorScale } from '../options.ts';
import { type ProjectedVertices, SUBSAMPLES } from '../raster/vertices.ts';
import { colorOnScale } from '../shading/color-scale.ts';
import { type Ink, packInk, strengthOfAlpha } from './ink.ts';

/** Draws lines between projected vertices. */
export class LineRasterizer {
  /** In samples. */
  width = 1;
  /** Of lines, from 1 to FULL_STRENGTH. */
  strength = 1;
  /** Linear red, green and blue at a line's start, then at its end. */
  readonly colors = new Float64Array(6);
  /** The vertex alpha at a line's start and end. With a material to read it by, it takes the place of `strength`. */
  readonly alphas = new Float64Array(2);
  alphaMaterial?: Material = undefined;
  /** If set, it gives the colors, from the numbers at a line's start and end. `perspective` is the lens's. */
  onScale?: { readonly scale: ColorScale; readonly shade: number; readonly perspective: number } = undefined;
  readonly numbers = new Float64Array(2);
  private readonly ink: Ink;

  constructor(ink: Ink) {
    this.ink = ink;
  }

  /** Steps along the axis in which the line is longer, and marks `width` samples across it at each step. */
  line({ points, depths }: ProjectedVertices, a: number, b: number): void {
    const { ink, width, colors, alphas, alphaMaterial, onScale } = this;
    const isSteep = Math.abs(points[b * 2 + 1] - points[a * 2 + 1]) > Math.abs(points[b * 2] - points[a * 2]);
    const major = isSteep ? 1 : 0;
    const from = points[a * 2 + major] / SUBSAMPLES;
    const to = points[b * 2 + major] / SUBSAMPLES;
    const first = Math.max(Math.ceil(from < to ? from : to) | 0, 0);
    const end = Math.min(Math.ceil(from < to ? to : from) | 0, isSteep ? ink.height : ink.width);
    if (first >= end) return;

    const across = points[a * 2 + 1 - major] / SUBSAMPLES;
    const rise = points[b * 2 + 1 - major] / SUBSAMPLES - across;
    const acrossLimit = isSteep ? ink.width : ink.height;
    const alongStride = isSteep ? ink.width : 1;
    const acrossStride = isSteep ? 1 : ink.width;
    const isOneColor = !alphaMaterial && colors[0] === colors[3] && colors[1] === colors[4] && colors[2] === colors[5];
    const reach = width / 2 + 0.5;
    let color = 0;

    for (let step = first; step < end; step++) {
      const t = (step - from) / (to - from);
      const depth = depths[a] + (depths[b] - depths[a]) * t;
      if (step === first || !isOneColor || onScale) {
        if (onScale) this.setColorOnScale(onScale, t, depths[a], depths[b]);
        const red = colors[0] + (colors[3] - colors[0]) * t;
        const green = colors[1] + (colors[4] - colors[1]) * t;
        const strength = alphaMaterial
          ? strengthOfAlpha(alphas[0] + (alphas[1] - alphas[0]) * t, alphaMaterial)
          : this.strength;
        if (strength === 0) continue;
        color = (strength << 24) | packInk(red, green, colors[2] + (colors[5] - colors[2]) * t);
      }
      const nearSide = Math.ceil(across + rise * t - width / 2) | 0;
      for (let i = Math.max(nearSide, 0); i < Math.min(nearSide + width, acrossLimit); i++) {
        ink.put(step * alongStride + i * acrossStride, depth, color, reach);
      }
    }
  }

  /** `t` runs along the line on the screen. In space its ends weigh 1 / w, which is 1 + perspective × depth. */
  private setColorOnScale(onScale: NonNullable<LineRasterizer['onScale']>, t: number, depthA: number, depthB: number) {
    const { scale, shade, perspective } = onScale;
    const [ofA, ofB] = [(1 - t) * (1 + perspective * depthA), t * (1 + perspective * depthB)];
    const { numbers } = this;
    // Between two labels would lie a third.
    const value = scale.labels ? numbers[ofA >= ofB ? 0 : 1] : (ofA * numbers[0] + ofB * numbers[1]) / (ofA + ofB);
    const color = colorOnScale(scale, value);
    for (let k = 0; color && k < 3; k++) this.colors[k] = this.colors[k + 3] = shade * color[k];
  }
}
