import { add } from '../../math/vector.ts';
import type { DrawList } from '../draws.ts';
import type { Frame } from '../frame.ts';
import { NO_TRIANGLE } from '../raster/visibility.ts';
import { FULL_STRENGTH, type Ink, packInk } from './ink.ts';
import { legible } from './legible.ts';
import { isCoarse, penWidth } from './pen.ts';

/** In pixels along a row, and in widths of the pen where lines are smooth. */
const COARSE_SPACING = 4;
const SPACING = 7;

/** Rules the caps of a section with thin lines at 45°. It leaves the ink's depths alone, so that any line covers them. */
export function hatchCaps(frame: Frame, { draws, count }: DrawList, ink: Ink): void {
  const inks = draws.slice(0, count).map(({ mesh, material: { bodyColor, emission } }) => {
    return mesh.isProp ? (FULL_STRENGTH << 24) | packInk(...legible(add(bodyColor, emission), frame)) : 0;
  });
  if (!inks.some(Boolean)) return;
  const { ids, sources, drawn, width } = ink.surfaces;
  const side = frame.samplesPerSide;
  const grain = isCoarse(frame) ? side : 1;
  const spacing = isCoarse(frame) ? COARSE_SPACING : Math.round(SPACING * penWidth(frame) * side);
  const thickness = isCoarse(frame) ? 1 : Math.round(0.8 * penWidth(frame) * side);
  const bandTop = Math.round(frame.wholeLens.centerY - frame.camera.lens.centerY) * side;
  for (let row = drawn.top; row < drawn.bottom; row++) {
    for (let column = drawn.left; column < drawn.right; column++) {
      const id = ids[row * width + column];
      const phase = (Math.floor((row + bandTop) / grain) + Math.floor(column / grain)) % spacing;
      if (id !== NO_TRIANGLE && phase < thickness) ink.colors[row * width + column] = inks[sources[id * 2]];
    }
  }
  ink.drawn.include(drawn);
}
