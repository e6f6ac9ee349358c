import { sequence } from '../../geometry/arrays.ts';
import { createMesh, type Mesh } from '../../geometry/mesh.ts';
import { mix } from '../../math/scalar.ts';
import { add, vectorAt } from '../../math/vector.ts';
import { projectPoint } from '../camera/camera.ts';
import type { Frame } from '../frame.ts';
import { isCoarse, isTiny, penWidth } from './pen.ts';

/** From one dash to the next, in widths of the pen. */
const COARSE_PERIOD = 6;
const PERIOD = 8;
const DASH_SHARE = 0.4;
const MOST_DASHES = 2000;

/**
 * A mesh's lines as dashes of about one length in the picture.
 * Each line starts and ends in the middle of one, and in a tiny picture has no others.
 */
export function dashed({ origin, positions, lines }: Mesh, frame: Frame): Mesh {
  const period = (isCoarse(frame) ? COARSE_PERIOD : PERIOD) * penWidth(frame);
  const camera = { ...frame.camera, lens: frame.wholeLens };
  const tips: number[] = [];
  for (let at = 0; at < lines.length; at += 2) {
    const [a, b] = [vectorAt(positions, lines[at]), vectorAt(positions, lines[at + 1])];
    const [from, to] = [a, b].map((end) => projectPoint(camera, add(origin, end)));
    const count = Math.min(Math.ceil(Math.hypot(to[0] - from[0], to[1] - from[1]) / period), MOST_DASHES);
    for (let dash = 0; count > 0 && dash <= count; dash += isTiny(frame) ? count : 1) {
      for (const place of [Math.max(dash - DASH_SHARE / 2, 0), Math.min(dash + DASH_SHARE / 2, count)]) {
        tips.push(...a.map((value, k) => mix(value, b[k], place / count)));
      }
    }
  }
  return createMesh({ origin, positions: Float32Array.from(tips), lines: sequence(tips.length / 3), isProp: true });
}
