import { LINEAR_OF_BYTE } from './color.ts';
import type { Image } from './image.ts';
import type { TextureMap, Wrap } from './texture.ts';

/** A slanted surface is sampled this many times at most along its long direction, which keeps the short one sharp. */
const MAX_TAPS = 4;
const MAX_PIXELATED_AREA = 32 * 32;
const FRACTION_OF_BYTE = new Float32Array(256).map((_, byte) => byte / 255);

// The place in the picture and the weight of one tap. Passed as arguments, each would be boxed on the heap.
const tap = new Float64Array(3);
const [U, V, WEIGHT] = [0, 1, 2];

/** `texel` is within one period of the picture, or one beyond. */
function wrapTexel(texel: number, size: number, wrap: Wrap): number {
  if (texel >= 0 && texel < size) return texel;
  if (wrap === 'repeat') return texel < 0 ? size - 1 : 0;
  return texel < 0 ? 0 : size - 1;
}

/** Brings one coordinate of the tap into 0..1. NaN becomes 0. */
function wrapTap(axis: number, wrap: Wrap): void {
  let value = tap[axis];
  if (wrap === 'repeat') value -= Math.floor(value);
  else if (wrap === 'mirror') value = Math.abs(value - 2 * Math.floor(value / 2 + 0.5));
  tap[axis] = value > 0 ? (value < 1 ? value : 1) : 0;
}

function addNearest({ width, height, data }: Image, decode: Float32Array, out: Float64Array): void {
  const at = 4 * (Math.min((tap[V] * height) | 0, height - 1) * width + Math.min((tap[U] * width) | 0, width - 1));
  for (let channel = 0; channel < 3; channel++) out[channel] += tap[WEIGHT] * decode[data[at + channel]];
  out[3] += (tap[WEIGHT] * data[at + 3]) / 255;
}

function addBilinear({ width, height, data }: Image, map: TextureMap, decode: Float32Array, out: Float64Array): void {
  const x = tap[U] * width - 0.5;
  const y = tap[V] * height - 0.5;
  const column = ((x + 1) | 0) - 1;
  const row = ((y + 1) | 0) - 1;
  const left = 4 * wrapTexel(column, width, map.wrapU);
  const right = 4 * wrapTexel(column + 1, width, map.wrapU);
  const top = 4 * width * wrapTexel(row, height, map.wrapV);
  const bottom = 4 * width * wrapTexel(row + 1, height, map.wrapV);

  const lower = tap[WEIGHT] * (y - row);
  const upper = tap[WEIGHT] - lower;
  const topRight = upper * (x - column);
  const bottomRight = lower * (x - column);
  for (let channel = 0; channel < 4; channel++) {
    const table = channel < 3 ? decode : FRACTION_OF_BYTE;
    out[channel] +=
      (upper - topRight) * table[data[top + left + channel]] +
      topRight * table[data[top + right + channel]] +
      (lower - bottomRight) * table[data[bottom + left + channel]] +
      bottomRight * table[data[bottom + right + channel]];
  }
}

/**
 * The average of a texture over one pixel of the screen, by trilinear taps along the pixel's footprint, as in the
 * sample implementation of EXT_texture_filter_anisotropic.
 *
 * @param query u, v, du/dx, dv/dx, du/dy, dv/dy in the mesh's own coordinates, with x and y in pixels
 * @param out red, green, blue (linear if `isColor`, else the bytes over 255) and alpha
 */
export function sampleTexture(map: TextureMap, query: Float64Array, isColor: boolean, out: Float64Array): void {
  const { levels } = map.texture;
  const { width, height } = levels[0];
  const m = map.uvTransform;
  const u = m[0] * query[0] + m[1] * query[1] + m[2];
  const v = m[3] * query[0] + m[4] * query[1] + m[5];
  const uByX = m[0] * query[2] + m[1] * query[3];
  const vByX = m[3] * query[2] + m[4] * query[3];
  const uByY = m[0] * query[4] + m[1] * query[5];
  const vByY = m[3] * query[4] + m[4] * query[5];

  // The sides of the footprint in texels, squared.
  const alongX = uByX * uByX * width * width + vByX * vByX * height * height;
  const alongY = uByY * uByY * width * width + vByY * vByY * height * height;
  const long = alongX > alongY ? alongX : alongY;
  const short = alongX > alongY ? alongY : alongX;
  const stepU = alongX > alongY ? uByX : uByY;
  const stepV = alongX > alongY ? vByX : vByY;

  const isShrunk = long > 1;
  const taps = isShrunk ? Math.min(Math.sqrt(long / (short > 1 ? short : 1)) + 0.5, MAX_TAPS) | 0 || 1 : 1;
  // Bilinear taps blur by themselves, so the level is half a step finer than the footprint.
  const detail = isShrunk ? Math.min(Math.max(0.5 * Math.log2(long / (taps * taps)) - 0.5, 0), levels.length - 1) : 0;
  const level = detail | 0;
  if (levels[level].data.length === 0) {
    map.texture.wantedLevel = Math.min(level, map.texture.wantedLevel ?? level);
    out.fill(1);
    return;
  }
  const coarseShare = detail - level;
  const isNearest = !isShrunk && (map.isPixelated ?? width * height <= MAX_PIXELATED_AREA);
  const decode = isColor ? LINEAR_OF_BYTE : FRACTION_OF_BYTE;

  out[0] = out[1] = out[2] = out[3] = 0;
  for (let i = 0; i < taps; i++) {
    const offset = (i + 0.5) / taps - 0.5;
    tap[U] = taps > 1 ? u + offset * stepU : u;
    tap[V] = taps > 1 ? v + offset * stepV : v;
    wrapTap(U, map.wrapU);
    wrapTap(V, map.wrapV);
    tap[WEIGHT] = (1 - coarseShare) / taps;
    if (isNearest) addNearest(levels[0], decode, out);
    else addBilinear(levels[level], map, decode, out);
    tap[WEIGHT] = coarseShare / taps;
    if (coarseShare > 0) addBilinear(levels[level + 1], map, decode, out);
  }
}
