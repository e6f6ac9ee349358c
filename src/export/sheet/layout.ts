import { MAX_IMAGE_SIDE } from '../../image/image.ts';
import type { Size } from '../../settings/options.ts';

/** Sizes are in the units of the medium: cells or pixels. A tile is a picture with its caption. */
export interface SheetLayout {
  readonly size: Size;
  readonly across: number;
  readonly down: number;
  readonly tile: Size;
}

interface Measures {
  /** Below this nothing can be made out, and models are left off a sheet of a given size. */
  readonly smallest: Size;
  /** Below this a sheet whose size is free grows instead. */
  readonly comfortable: Size;
}

export const TEXT_MEASURES: Measures = { smallest: [8, 4], comfortable: [20, 10] };
export const PIXEL_MEASURES: Measures = { smallest: [32, 36], comfortable: [180, 170] };

function divided(size: Size, across: number, down: number): SheetLayout {
  return { size, across, down, tile: [Math.floor(size[0] / across), Math.floor(size[1] / down)] };
}

/** How many times a tile holds `unit`, in its tighter direction. */
const roominess = ({ tile }: SheetLayout, unit: Size): number => Math.min(tile[0] / unit[0], tile[1] / unit[1]);

/** The largest tiles that give each model a place or, if those are too small, as many places as fit. */
export function fittedLayout(count: number, size: Size, { smallest, comfortable }: Measures): SheetLayout {
  const [mostAcross, mostDown] = [0, 1].map((axis) => Math.max(1, Math.floor(size[axis] / smallest[axis])));
  let best = divided(size, mostAcross, mostDown);
  for (let across = Math.ceil(count / mostDown); across <= Math.min(count, mostAcross); across++) {
    const layout = divided(size, across, Math.ceil(count / across));
    const gain = roominess(layout, comfortable) - roominess(best, comfortable);
    if (gain > 0 || (gain === 0 && layout.across * layout.down < best.across * best.down)) best = layout;
  }
  return best;
}

/** Text fills the screen if the models have room there, and otherwise goes on below it. */
export function scrollingLayout(count: number, screen: Size): SheetLayout {
  const { comfortable } = TEXT_MEASURES;
  const onScreen = fittedLayout(count, screen, TEXT_MEASURES);
  if (roominess(onScreen, comfortable) >= 1 && onScreen.across * onScreen.down >= count) return onScreen;
  const across = Math.max(1, Math.floor(screen[0] / comfortable[0]));
  const down = Math.ceil(count / across);
  return divided([screen[0], down * comfortable[1]], across, down);
}

const WIDEST_TILE = 400;
const USUAL_WIDTH = 1600;

/** An image grows with the number of models. */
export function growingLayout(count: number): SheetLayout {
  const { comfortable } = PIXEL_MEASURES;
  const across = Math.ceil(Math.sqrt(count));
  const down = Math.ceil(count / across);
  const width = Math.min(WIDEST_TILE, Math.max(comfortable[0], Math.floor(USUAL_WIDTH / across)));
  const size: Size = [across * width, down * Math.round((width * comfortable[1]) / comfortable[0])];
  if (size[0] <= MAX_IMAGE_SIDE) return divided(size, across, down);
  return fittedLayout(count, [MAX_IMAGE_SIDE, MAX_IMAGE_SIDE], PIXEL_MEASURES);
}
