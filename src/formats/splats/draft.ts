// What the readers of Gaussian splats share. Fresh memory is most of their cost, so each splat goes straight to its place.
import { sharedArray } from '../../base/shared-memory.ts';
import { inRuns, type Steps } from '../../base/steps.ts';
import { LARGEST_COORDINATE } from '../../geometry/positions.ts';
import { SPLAT_COLOR, SPLAT_OPACITY, SPLAT_WIDTH } from '../../geometry/splats.ts';
import type { View } from '../../scene/view.ts';
import type { FileDraft } from '../single-mesh.ts';

/** Splats are trained in COLMAP's axes, roughly those of a camera whose y points down and which looks along z. */
export const TRAINED_VIEW: Pick<View, 'up' | 'isoAngles'> = { up: '-y', isoAngles: [-145, 20] };

// Where the numbers of one unpacked splat start.
export const POSITION = 0;
/** Standard deviations along the splat's own axes. */
export const SCALES = 3;
/** A quaternion of any length, w first. */
export const ROTATION = 6;
/** In sRGB, from about 0 to 1. */
export const COLOR = 10;
export const OPACITY = 13;
export const UNPACKED_WIDTH = 14;

/** Fills in the numbers of a file's splat. It is asked for each of them in turn. */
export type UnpackSplat = (index: number, splat: Float64Array) => void;

const splat = new Float64Array(UNPACKED_WIDTH);

export const roomForSplats = (count: number): Float32Array => sharedArray(Float32Array, count * SPLAT_WIDTH);

/**
 * A cloud of the centers, with the splats as its attributes. They are written in order, each after it has been unpacked,
 * so `splats` may hold the records that are still to come.
 */
export function* draftOfSplats(count: number, unpack: UnpackSplat, splats = roomForSplats(count)): Steps<FileDraft> {
  const positions = sharedArray(Float32Array, count * 3);
  let hasGoodPositions = true;
  yield* inRuns(count, (from, to) => {
    for (let i = from; i < to; i++) {
      unpack(i, splat);
      if (!writePosition(positions, i * 3)) hasGoodPositions = false;
      writeCovariance(splats, i * SPLAT_WIDTH);
      writeColor(splats, i * SPLAT_WIDTH);
    }
  });
  return { positions, hasGoodPositions, splats: { values: splats } };
}

/** Returns whether it is a usable one. */
function writePosition(out: Float32Array, at: number): boolean {
  // biome-ignore format: one position
  const x = splat[POSITION], y = splat[POSITION + 1], z = splat[POSITION + 2];
  out[at] = x;
  out[at + 1] = y;
  out[at + 2] = z;
  return Math.abs(x) + Math.abs(y) + Math.abs(z) < LARGEST_COORDINATE;
}

/** R S Sᵀ Rᵀ, as the sum over the splat's three axes a, b and c. */
function writeCovariance(out: Float32Array, at: number): void {
  // biome-ignore format: one quaternion, and three scales
  const w = splat[ROTATION], x = splat[ROTATION + 1], y = splat[ROTATION + 2], z = splat[ROTATION + 3],
    a = splat[SCALES], b = splat[SCALES + 1], c = splat[SCALES + 2];
  const s = 2 / (w * w + x * x + y * y + z * z || 1);
  // biome-ignore format: the axes, one to a row
  const ax = a * (1 - s * (y * y + z * z)), ay = a * s * (x * y + w * z), az = a * s * (x * z - w * y),
    bx = b * s * (x * y - w * z), by = b * (1 - s * (x * x + z * z)), bz = b * s * (y * z + w * x),
    cx = c * s * (x * z + w * y), cy = c * s * (y * z - w * x), cz = c * (1 - s * (x * x + y * y));
  out[at] = ax * ax + bx * bx + cx * cx;
  out[at + 1] = ax * ay + bx * by + cx * cy;
  out[at + 2] = ax * az + bx * bz + cx * cz;
  out[at + 3] = ay * ay + by * by + cy * cy;
  out[at + 4] = ay * az + by * bz + cy * cz;
  out[at + 5] = az * az + bz * bz + cz * cz;
}

function writeColor(out: Float32Array, at: number): void {
  out[at + SPLAT_COLOR] = splat[COLOR] || 0;
  out[at + SPLAT_COLOR + 1] = splat[COLOR + 1] || 0;
  out[at + SPLAT_COLOR + 2] = splat[COLOR + 2] || 0;
  const opacity = splat[OPACITY];
  out[at + SPLAT_OPACITY] = opacity > 1 ? 1 : opacity > 0 ? opacity : 0;
}

/**
 * Unpacks a unit quaternion from the place of its largest component, in two bits, and ten bits for each other one,
 * which `components` gives the value of. `order` is the file's.
 */
export function unpackSmallestThree(
  word: number,
  components: Float64Array,
  order: 'wxyz' | 'xyzw',
  out: Float64Array,
): void {
  const placeOfW = order === 'wxyz' ? 0 : 3;
  const largest = word >>> 30;
  let rest = 1;
  for (let k = 0; k < 3; k++) {
    const component = components[(word >>> (20 - 10 * k)) & 1023];
    out[ROTATION + ((k + Number(k >= largest) - placeOfW) & 3)] = component;
    rest -= component * component;
  }
  out[ROTATION + ((largest - placeOfW) & 3)] = Math.sqrt(Math.max(rest, 0));
}
