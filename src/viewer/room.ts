// How the screen is shared among the picture, the panel and the status line.
import type { Canvas } from '../render/camera/camera.ts';
import { DEFAULT_OPTIONS, type Size } from '../settings/options.ts';
import type { ViewerState } from './state.ts';

export const PANEL_COLUMNS = 33;
const MIN_PANEL_ROWS = 5;
const MIN_PICTURE_COLUMNS = 24;

/** The rows above the status line. A screen of one or two rows has none to spare for it. */
export const freeRows = ({ screen: { rows }, choices }: ViewerState): number =>
  (choices.hud ?? DEFAULT_OPTIONS.hud) && rows > 2 ? rows - 1 : rows;

const hasRoomBeside = ({ screen }: ViewerState): boolean => screen.columns >= PANEL_COLUMNS + MIN_PICTURE_COLUMNS;

/** The settings panel stands beside the picture or, on a narrow screen, below it. */
export const panelRows = (state: ViewerState): number =>
  hasRoomBeside(state) ? freeRows(state) : Math.min(freeRows(state), Math.max(MIN_PANEL_ROWS, freeRows(state) >> 1));

/** The picture makes way for the panel, so that each change can be seen. */
export function pictureSize(state: ViewerState): Size {
  const { overlay, screen, choices } = state;
  const isPanel = overlay === 'panel' || overlay === 'joints';
  const isBeside = hasRoomBeside(state) && (isPanel || overlay === 'parts');
  const isAbove = !hasRoomBeside(state) && isPanel;
  const [width, height] = choices.size ?? [Infinity, Infinity];
  return [
    Math.min(width, screen.columns - (isBeside ? PANEL_COLUMNS : 0)),
    Math.min(height, Math.max(1, freeRows(state) - (isAbove ? panelRows(state) : 0))),
  ];
}

/** The picture's shape, with cells for pixels. */
export function canvasOf(state: ViewerState): Canvas {
  const [width, height] = pictureSize(state);
  const { cellSize } = state.screen.capabilities;
  return { width, height, pixelAspect: cellSize.width / cellSize.height };
}
