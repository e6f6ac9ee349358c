import type { Steps } from '../geometry/steps.ts';
import { createImage } from '../image/image.ts';
import type { Label } from '../present/label.ts';
import type { Renderer } from '../render/renderer.ts';
import type { Frame, Terminal } from '../terminal/terminal.ts';
import { commandLabels } from './overlays/command.ts';
import { helpLabels } from './overlays/help.ts';
import { markerLabels } from './overlays/marker.ts';
import { matrixLabels } from './overlays/matrix.ts';
import { panelLabels } from './overlays/panel.ts';
import { fileLabels, statusLabels } from './overlays/status.ts';
import { ROWS } from './rows.ts';
import { freeRows, isAnimating, optionsOf, type State, type ViewerOptions } from './state.ts';

const OVERLAYS: Record<NonNullable<State['overlay']>, (state: State, options: ViewerOptions) => Label[]> = {
  help: helpLabels,
  matrix: matrixLabels,
  panel: panelLabels,
  command: commandLabels,
};

function showsMarker({ file, pickedLight, overlay, panelRow }: State): boolean {
  const isOnLightRow = overlay === 'panel' && ROWS[panelRow].fields.includes('lights');
  return file.status === 'shown' && (pickedLight !== undefined || isOnLightRow);
}

/** All that lies over the picture, from back to front. */
export const labelsOf = (state: State, options: ViewerOptions, link: Terminal['link']): Label[] => [
  ...fileLabels(state, ...options.size),
  ...(options.hud && showsMarker(state) ? markerLabels(state, options.size) : []),
  ...(state.overlay ? OVERLAYS[state.overlay](state, options) : []),
  ...(freeRows(state) < state.screen.rows ? statusLabels(state, options.stats ? link : undefined) : []),
];

export function* drawFrame(state: State, terminal: Terminal, renderer: Renderer): Steps<Frame> {
  const { file } = state;
  const options = optionsOf(state);
  const {
    display,
    colors,
    size: [columns, rows],
  } = options;
  const isMoving = isAnimating(state) || state.now < state.restsAt;
  const grid = terminal.pixelGrid(display, columns, rows, isMoving);
  const image =
    file.status === 'shown'
      ? yield* renderer.renderInSteps(file.scene, options, grid, {
          isMoving,
          backdrop: state.screen.capabilities.background,
        })
      : createImage(grid.width, grid.height);
  return { image, display, colors, columns, rows, labels: labelsOf(state, options, terminal.link), isMoving };
}
