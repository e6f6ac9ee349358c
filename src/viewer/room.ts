// How the screen is shared among the picture, a list and the status line.
import { clamp } from '../math/scalar.ts';
import { type Area, centered } from '../present/text-layout.ts';
import type { Canvas } from '../render/camera/camera.ts';
import { DEFAULT_OPTIONS, type Size } from '../settings/options.ts';
import type { ViewerState } from './state.ts';

const PANEL_COLUMNS = 33;
const SEARCH_SIZE = { columns: 64, rows: 15 };
const MIN_PANEL_ROWS = 5;
const MIN_PICTURE_COLUMNS = 24;

/** The rows above the status line. A screen of one or two rows has none to spare for it. */
export const freeRows = ({ screen: { rows }, choices }: ViewerState): number =>
  (choices.hud ?? DEFAULT_OPTIONS.hud) && rows > 2 ? rows - 1 : rows;

/** Where the open list may be. It stands beside the picture or, on a narrow screen, below it. The search lies over it. */
export function listArea(state: ViewerState): Area {
  const { overlay, screen } = state;
  const rows = freeRows(state);
  if (overlay === 'search') {
    const columns = Math.min(SEARCH_SIZE.columns, screen.columns);
    return { column: centered(columns, screen.columns), row: 0, columns, rows: Math.min(SEARCH_SIZE.rows, rows) };
  }
  if (screen.columns < PANEL_COLUMNS + MIN_PICTURE_COLUMNS) {
    const own = Math.min(rows, Math.max(MIN_PANEL_ROWS, rows >> 1));
    return { column: 0, row: rows - own, columns: screen.columns, rows: own };
  }
  // Names of files are long.
  const columns =
    overlay === 'files' ? clamp(Math.round(screen.columns / 3), PANEL_COLUMNS, 2 * PANEL_COLUMNS) : PANEL_COLUMNS;
  return { column: screen.columns - columns, row: 0, columns, rows };
}

/** The picture makes way for a list, so that each change can be seen. */
export function pictureSize(state: ViewerState): Size {
  const { overlay, screen, choices } = state;
  const makesWay = overlay === 'panel' || overlay === 'joints' || overlay === 'parts' || overlay === 'files';
  const list = makesWay ? listArea(state) : undefined;
  const [width, height] = choices.size ?? [Infinity, Infinity];
  return [
    Math.min(width, list?.column || screen.columns),
    Math.min(height, Math.max(1, list?.column === 0 ? list.row : freeRows(state))),
  ];
}

/** The picture's shape, with cells for pixels. */
export function canvasOf(state: ViewerState): Canvas {
  const [width, height] = pictureSize(state);
  const { cellSize } = state.screen.capabilities;
  return { width, height, pixelAspect: cellSize.width / cellSize.height };
}
