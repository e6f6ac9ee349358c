import { LINEAR_OF_BYTE, linearToByte } from '../../image/color.ts';
import { mix } from '../../math/scalar.ts';
import type { Material } from '../../scene/material.ts';
import { zOfDepth } from '../camera/camera.ts';
import { depthCueAt } from '../depth-cue.ts';
import type { Film } from '../film.ts';
import type { Frame } from '../frame.ts';
import { Region } from '../raster/region.ts';
import { NO_TRIANGLE, type VisibilityBuffer } from '../raster/visibility.ts';
import { Dots } from './dots.ts';

/** The constant part of the polygon offset, in model radii: well above rounding, and far below any detail. */
const CONSTANT_OFFSET = 2e-5;

/** Ink is sRGB bytes and a strength from 1 to 127, packed as strength << 24 | red << 16 | green << 8 | blue. */
export const packInk = (red: number, green: number, blue: number): number =>
  (linearToByte(red) << 16) | (linearToByte(green) << 8) | linearToByte(blue);

export const FULL_STRENGTH = 127;

/** The strength of a line or a point with this vertex alpha. At 0 it is not to be drawn. */
export function strengthOfAlpha(vertexAlpha: number, { alphaMode, opacity, alphaCutoff }: Material): number {
  const alpha = alphaMode === 'opaque' ? vertexAlpha : vertexAlpha * opacity;
  return Math.round(FULL_STRENGTH * (alphaMode === 'mask' ? +(alpha >= alphaCutoff) : alpha));
}

/** Lines and points: for each sample, the nearest of the strongest that no surface hides. */
export class Ink {
  colors = new Int32Array(0);
  depths = new Float32Array(0);
  width = 0;
  height = 0;
  /** Outside this there is no ink. */
  readonly drawn = new Region();
  /** The strength of ink behind a surface, from 0 to FULL_STRENGTH. */
  hiddenStrength = 0;
  readonly dots: Dots = new Dots(this);
  /** Whether new ink mixes with what is there, as that of vertex alpha does. */
  private blends = false;
  private slopeOffset = 1;
  private constantOffset = CONSTANT_OFFSET;
  readonly surfaces: VisibilityBuffer;

  constructor(surfaces: VisibilityBuffer) {
    this.surfaces = surfaces;
  }

  clear({ options }: Frame): void {
    const offset = options.variation?.polygonOffset;
    this.slopeOffset = offset === undefined ? 1 : 0;
    this.constantOffset = offset ?? CONSTANT_OFFSET;
    this.hiddenStrength = 0;
    this.blends = false;
    this.dots.clear();
    const { width, height } = this.surfaces;
    if (this.colors.length < width * height) {
      this.colors = new Int32Array(width * height);
      this.depths = new Float32Array(width * height).fill(-Infinity);
    } else {
      this.drawn.fill(this.colors, this.width, 0);
      this.drawn.fill(this.depths, this.width, -Infinity);
    }
    this.width = width;
    this.height = height;
    this.drawn.clear();
  }

  /**
   * The second pass of the polygon offset method. A line on a face is at the face's depth only along its very middle.
   * At a sample up to `reach` samples from there, the face may be nearer by its slope times that, so it is set back
   * by as much, though never by more than its own depth from corner to corner.
   */
  put(sample: number, depth: number, color: number, reach: number): void {
    const { surfaces, colors, depths } = this;
    const id = surfaces.ids[sample];
    if (id !== NO_TRIANGLE) {
      const { slopes } = surfaces;
      const bySlope = (Math.abs(slopes[id * 3]) + Math.abs(slopes[id * 3 + 1])) * reach * this.slopeOffset;
      const offset = (bySlope < slopes[id * 3 + 2] ? bySlope : slopes[id * 3 + 2]) + this.constantOffset;
      if (depth < surfaces.depths[sample] - offset) {
        if (this.hiddenStrength === 0) return;
        color = (this.hiddenStrength << 24) | (color & 0xffffff);
      }
    }
    if (this.blends && colors[sample] !== 0) {
      this.blend(sample, depth, color);
      return;
    }
    const stronger = (color >> 24) - (colors[sample] >> 24);
    if (stronger > 0 || (stronger === 0 && depth > depths[sample])) {
      colors[sample] = color;
      depths[sample] = depth;
    }
  }

  setBlending(blends: boolean): void {
    if (blends !== this.blends) this.dots.flush();
    this.blends = blends;
  }

  /** Lays the nearer ink over the farther. The mix keeps the depth of the one that shows more. */
  private blend(sample: number, depth: number, color: number): void {
    const { colors, depths } = this;
    const isNearer = depth > depths[sample];
    const front = isNearer ? color : colors[sample];
    const back = isNearer ? colors[sample] : color;
    const strength = (front >> 24) + (back >> 24) * (1 - (front >> 24) / FULL_STRENGTH);
    const share = (front >> 24) / strength;
    const channel = (shift: number): number =>
      mix(LINEAR_OF_BYTE[(back >> shift) & 255], LINEAR_OF_BYTE[(front >> shift) & 255], share);
    colors[sample] = (Math.round(strength) << 24) | packInk(channel(16), channel(8), channel(0));
    if (isNearer === share >= 0.5) depths[sample] = depth;
  }

  /** Lays the ink over what the film holds. */
  print(film: Film, { samplesPerSide: side, sampleLens, view, backdrop }: Frame, isDepthCued: boolean): void {
    this.dots.flush();
    const { colors, depths, width } = this;
    const { pixels } = film;
    const region = this.drawn.inPixels(side);
    film.exposed.include(region);
    // On a light background, far lines pale instead: darker ones would stand out more.
    const pales = backdrop === 'light' && !view.plain;
    for (let row = region.top; row < region.bottom; row++) {
      for (let column = region.left; column < region.right; column++) {
        let red = 0;
        let green = 0;
        let blue = 0;
        let covered = 0;
        for (let y = row * side; y < (row + 1) * side; y++) {
          for (let sample = y * width + column * side, end = sample + side; sample < end; sample++) {
            const color = colors[sample];
            if (color === 0) continue;
            const nearness = isDepthCued ? depthCueAt(zOfDepth(depths[sample], sampleLens.perspective), view.plain) : 1;
            const share = ((color >> 24) * (pales ? 0.72 + 0.28 * nearness : 1)) / (FULL_STRENGTH * side * side);
            const cue = pales ? 1 : view.plain ? nearness : 0.15 + 0.85 * nearness;
            red += share * cue * LINEAR_OF_BYTE[(color >> 16) & 255];
            green += share * cue * LINEAR_OF_BYTE[(color >> 8) & 255];
            blue += share * cue * LINEAR_OF_BYTE[color & 255];
            covered += share;
          }
        }
        if (covered === 0) continue;
        const at = ((row * width) / side + column) * 4;
        pixels[at] = red + pixels[at] * (1 - covered);
        pixels[at + 1] = green + pixels[at + 1] * (1 - covered);
        pixels[at + 2] = blue + pixels[at + 2] * (1 - covered);
        pixels[at + 3] = covered + pixels[at + 3] * (1 - covered);
      }
    }
  }
}
