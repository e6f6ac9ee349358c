import { cachedLast } from '../base/cached.ts';
import type { Steps } from '../base/steps.ts';
import { type Source, sourceName } from '../files/source.ts';
import { createImage } from '../image/image.ts';
import type { DrawInSteps, Subject } from '../picture/picture.ts';
import type { Label } from '../present/label.ts';
import type { ScreenFrame } from '../present/screen.ts';
import { sequenceFraming, withinEnvelope } from '../settings/envelope.ts';
import { isInspecting } from '../settings/inspection.ts';
import type { Terminal } from '../terminal/terminal.ts';
import { ROWS } from './controls/rows.ts';
import { withGlidedLight } from './easing.ts';
import { glided } from './glide.ts';
import { optionsOf, type ViewerOptions } from './in-effect.ts';
import { listLabels } from './lists/list.ts';
import { openList } from './lists/open-list.ts';
import { commandLabels } from './overlays/command.ts';
import { cursorLabels, cursorStatus, showsCursor } from './overlays/cursor.ts';
import { helpLabels } from './overlays/help.ts';
import { markerLabels } from './overlays/marker.ts';
import { matrixLabels } from './overlays/matrix.ts';
import { pivotLabels } from './overlays/pivot.ts';
import { fileLabels, statusLabels } from './overlays/status.ts';
import { freeRows } from './room.ts';
import { currentScene, isAtRest, type Loading, shownFile, type ViewerState } from './state.ts';

function overlayLabels(state: ViewerState, options: ViewerOptions): Label[] {
  const list = openList(state);
  if (list) return listLabels(state, list);
  if (state.overlay === 'help') return helpLabels(state);
  if (state.overlay === 'matrix') return matrixLabels(state, options);
  return state.overlay === 'command' ? commandLabels(state) : [];
}

function showsMarker({ file, pickedLight, overlay, panelRow }: ViewerState): boolean {
  const isOnLightRow = overlay === 'panel' && ROWS[panelRow].fields.includes('lights');
  return file.status === 'shown' && (pickedLight !== undefined || isOnLightRow);
}

const statusLineOf = (state: ViewerState, link?: Terminal['link']): Label[] =>
  showsCursor(state) ? cursorStatus(state) : statusLabels(state, link);

/** All that lies over the picture, from back to front. */
export const labelsOf = (state: ViewerState, options: ViewerOptions, link: Terminal['link']): Label[] => [
  ...fileLabels(state, ...options.size),
  ...(options.hud && showsMarker(state) ? markerLabels(withGlidedLight(state), options.size) : []),
  ...pivotLabels(state, options.size),
  ...cursorLabels(state),
  ...overlayLabels(state, options),
  ...(freeRows(state) < state.screen.rows ? statusLineOf(state, options.stats ? link : undefined) : []),
];

const showsFileAxes = ({ now, axesUntil, pivot }: ViewerState): boolean => now < axesUntil && !pivot;

export const needsInspector = (state: ViewerState): boolean =>
  isInspecting(optionsOf(state)) ||
  state.overlay === 'parts' ||
  state.overlay === 'joints' ||
  state.waitingEvents !== undefined ||
  showsFileAxes(state);

const subjectsOf = cachedLast((reference: ViewerState['reference'], source: Source, file: Loading): Subject[] =>
  [...(reference ? [reference] : []), { source, file }].flatMap(({ source, file }) =>
    file.status === 'shown' ? { ...file, name: sourceName(source) } : [],
  ),
);

/** The settings as they are on screen now: partway through a glide, and with the axes that show after a turn. */
function momentaryOptions(state: ViewerState): ViewerOptions {
  const posed = glided(optionsOf(withGlidedLight(state)), state.glide, state.now);
  // Measurements are of the default pose.
  const options = showsCursor(state) ? { ...posed, time: undefined } : posed;
  const held = options.envelope ? { ...options, ...withinEnvelope(currentScene(state), options) } : options;
  return showsFileAxes(state) ? { ...held, axes: true } : held;
}

/** What the picture shows at this moment. */
export const drawnInputs = (state: ViewerState) => ({
  subjects: subjectsOf(state.reference, state.sources[state.sourceIndex], state.file),
  shot: momentaryOptions(state),
  selectedPart: state.overlay === 'parts' ? state.partRow : undefined,
  framedBy: state.overlay === 'joints' ? state.inspector?.jointFraming(state) : sequenceFraming(state.choices),
});

export function* drawFrame(
  state: ViewerState,
  terminal: Terminal,
  drawPicture: DrawInSteps,
  isHurried = false,
): Steps<ScreenFrame> {
  const { subjects, shot: options, selectedPart, framedBy } = drawnInputs(state);
  const { display, colors, size } = options;
  const [columns, rows] = size;
  const { background: backdrop, unicode } = state.screen.capabilities;
  const isMoving = isHurried || !isAtRest(state);
  // A field that is added after a spread gives the object a new shape each time, which slows all code that reads it.
  const grid = { cells: { columns, rows, unicode }, ...terminal.pixelGrid(display, columns, rows, isMoving) };
  const picture =
    shownFile(state).status === 'shown'
      ? yield* drawPicture(subjects, options, grid, { isMoving, backdrop, isLenient: true, selectedPart, framedBy })
      : { image: createImage(grid.width, grid.height), labels: [] };
  const labels = [...picture.labels, ...labelsOf(state, options, terminal.link)];
  return { image: picture.image, display, colors, columns, rows, labels, isMoving };
}
