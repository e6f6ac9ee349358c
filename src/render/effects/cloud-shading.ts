import { normalize } from '../../math/vector.ts';
import type { Frame } from '../frame.ts';
import { NO_SURFACE, type Relief } from './relief.ts';

/** How much a point is dimmed by neighbors that stand in front of it, and by facing away from the main light. */
const DEPTH_STRENGTH = 1.1;
const LIGHT_STRENGTH = 0.9;
/** Neighbors steeper than this belong to another surface, and say nothing of this one's slope. */
const MAX_SLOPE = 2.5;
/** A diffuse term of this much leaves a point as bright as it is. */
const NEUTRAL_LIGHT = 0.7;

/** In pixels: a little past a point's own rim, where its neighbors are. */
export const cloudReach = ({ samplesPerSide }: Frame, widthInSamples: number): number =>
  Math.ceil((0.7 * widthInSamples) / samplesPerSide);

/**
 * Points have no normals, so their shading comes from the depths of the pixels `reach` away on each side: eye-dome
 * lighting (Boucheny, 2009), and diffuse light on the slope between them.
 */
export function shadeCloud(relief: Relief, frame: Frame, reach: number): void {
  const { left, top, right, bottom } = relief.region;
  for (let row = top; row < bottom; row++) shadeRun(relief, relief.at(left, row), relief.at(right, row), frame, reach);
}

const slopes = new Float64Array(4);

function shadeRun({ depths, dimming, stride }: Relief, start: number, end: number, frame: Frame, reach: number): void {
  const { scaleX, scaleY } = frame.camera.lens;
  const [lightX, lightY, lightZ] = normalize(frame.lights[0].vector);
  const offsets = Int32Array.of(reach, -reach, -reach * stride, reach * stride);
  for (let at = start; at < end; at++) {
    if (depths[at] === NO_SURFACE) continue;
    let overhang = 0;
    for (let side = 0; side < 4; side++) {
      const neighbor = depths[at + offsets[side]];
      const slope = neighbor === NO_SURFACE ? 0 : ((neighbor - depths[at]) * (side < 2 ? scaleX : -scaleY)) / reach;
      if (slope > 0) overhang += slope / (slope + 4);
      slopes[side] = slope / (1 + Math.abs(slope) / MAX_SLOPE);
    }
    const x = (slopes[1] - slopes[0]) / 2;
    const y = (slopes[3] - slopes[2]) / 2;
    const nDotL = (x * lightX + y * lightY + lightZ) / Math.sqrt(x * x + y * y + 1);
    dimming[at] +=
      (DEPTH_STRENGTH * overhang) / 2 + LIGHT_STRENGTH * (NEUTRAL_LIGHT - nDotL) * (nDotL < NEUTRAL_LIGHT ? 1 : 0.5);
  }
}
