import { vectorAt } from '../../math/vector.ts';
import { unitSuffix } from '../../picture/fact-rows.ts';
import type { Pixel } from '../../picture/inspect/page.ts';
import { type Picked, pickAt } from '../../picture/inspect/pick.ts';
import { lengthText } from '../../picture/inspect/rulers.ts';
import { hasRealPixels, pixelGrid } from '../../present/displays.ts';
import { imageRows } from '../../present/pixel-screen.ts';
import { extentOf } from '../../render/camera/extent.ts';
import { drawnInputs } from '../draw.ts';
import { optionsOf } from '../in-effect.ts';
import { pictureSize } from '../room.ts';
import { type Cell, change, framedScene, shownFile, type ViewerState } from '../state.ts';

export function isOnPicture(state: ViewerState, { column, row }: Cell): boolean {
  const [columns, rows] = pictureSize(state);
  return column < columns && row < rows;
}

/** The picture on screen, and the pixel in the middle of a cell. */
export function pickInputs(state: ViewerState, cell?: Cell): Parameters<typeof pickAt> {
  const { subjects, shot, selectedPart, framedBy } = drawnInputs(state);
  const { cellSize, unicode } = state.screen.capabilities;
  const {
    display,
    size: [columns, rows],
  } = shot;
  // The grid of a still. An image of real pixels stays off the screen's last row.
  const usedRows = hasRealPixels(display) ? imageRows(rows, state.screen.rows) : rows;
  const grid = { cells: { columns, rows, unicode }, ...pixelGrid(display, columns, usedRows, cellSize) };
  const { width, height } = pixelGrid(display, 1, 1, cellSize);
  const pixel: Pixel | undefined = cell && [(cell.column + 0.5) * width, (cell.row + 0.5) * height];
  return [subjects, shot, grid, { isLenient: true, selectedPart, framedBy }, pixel];
}

/** What is on screen in the middle of a cell or, without one, closest to the middle of the picture. */
const pickOnScreen = (state: ViewerState, cell?: Cell): Picked | undefined =>
  shownFile(state).status === 'shown' ? pickAt(...pickInputs(state, cell)) : undefined;

/** Makes the picked point the center of the orbit. */
export function centerOn(state: ViewerState, cell?: Cell): ViewerState {
  if (cell && !isOnPicture(state, cell)) return state;
  const picked = pickOnScreen(state, cell);
  if (!picked) return { ...state, notice: cell ? 'nothing there to center on' : 'nothing in view to center on' };
  const options = optionsOf(state);
  // Short to print, and still exact to far less than a pixel.
  const inView = extentOf(framedScene(state), options).radius / options.zoom;
  const center = vectorAt(picked.center.map((value) => Number(lengthText(value, inView / 10))));
  const place = center.map((value) => lengthText(value, inView)).join(', ');
  const notice = `centered on ${place}${unitSuffix(drawnInputs(state).subjects[0])}${picked.value ? `: ${picked.value}` : ''}`;
  // The walking camera faces its center only while it is not turned.
  return { ...change(state, { center, pan: [0, 0], ...(options.position && { rotate: [0, 0, 0] }) }), notice };
}
