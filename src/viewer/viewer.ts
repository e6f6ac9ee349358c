import { LevelsOfDetail } from '../detail/details.ts';
import type { Inputs } from '../files/source.ts';
import { hasFolder, newestOf } from '../files/watch.ts';
import { pictureDrawer } from '../picture/picture.ts';
import { type Choices, DEFAULT_OPTIONS } from '../settings/options.ts';
import { runLoop } from '../terminal/frame-loop.ts';
import { openTerminal } from '../terminal/terminal.ts';
import { drawFrame, needsInspector } from './draw.ts';
import { nextFrameAt, startPlayback } from './files/playback.ts';
import { Supplier } from './files/supplier.ts';
import { previewAt } from './lists/file-list.ts';
import { unposedScene } from './pose.ts';
import { initialState, isAtRest, isMovingBySelf, shownFile, type ViewerEvent, type ViewerState } from './state.ts';
import { update } from './update.ts';

/** What is left to say once the terminal is given back. */
interface Outcome {
  /** The `render` command, if the user asked for it. */
  readonly command?: string;
  /** A message for each file that could not be opened. */
  readonly failures: readonly string[];
}

function wakesAt(state: ViewerState): number {
  if (isMovingBySelf(state)) return state.now;
  const settlesAt = [state.restsAt, state.axesUntil].filter((time) => state.now < time);
  return Math.min(...settlesAt, nextFrameAt(state), previewAt(state));
}

/** Whether levels of detail may be under way for meshes that are no longer drawn. */
const dropsMeshes = (before: ViewerState, after: ViewerState): boolean =>
  unposedScene(before.file) !== unposedScene(after.file) || before.choices.section !== after.choices.section;

/** Shows `sources`, which `paths` led to, until the user quits or it is clear that none of them opens. */
export async function runViewer({ sources, paths, passedOver, recipe }: Inputs, given: Choices): Promise<Outcome> {
  const builder = recipe && new (await import('../files/build/builder.ts')).Builder(recipe);
  const models = sources.map(({ path }) => path);
  const pathCount = new Set(models).size;
  const first = given.watch && !given.sequence && hasFolder(paths) ? newestOf(models) : undefined;
  const details = new LevelsOfDetail();
  let drawer = pictureDrawer({ details });
  let before: ViewerState | undefined;
  let supplier: Supplier | undefined;
  let hasAskedForInspector = false;

  const last = await runLoop<ViewerState, ViewerEvent>(openTerminal, {
    start(screen) {
      const state = { ...initialState(screen, sources, given, first), passedOver };
      return given.sequence ? startPlayback(state, paths) : state;
    },
    update,
    draw(state, terminal, isHurried) {
      const { status } = shownFile(state);
      // A file that loads in a blink gets no progress bar, which would only flicker.
      if (status === 'loading' && state.now < state.restsAt) return undefined;
      if (needsInspector(state) && !state.inspector) return undefined;
      // The clock has just asked for the next frame, and this one is on screen already.
      if (state.playback?.wanted?.at === state.now && isAtRest(state)) return undefined;
      if (status !== 'loading') supplier?.finish();
      return drawFrame(state, terminal, drawer.drawInSteps, isHurried);
    },
    frameInterval: ({ choices }) => 1 / (choices.fps ?? DEFAULT_OPTIONS.fps),
    wakesAt,
    isAtRest,
    isDone: ({ hasQuit, choices }) => hasQuit || (!choices.watch && supplier?.failures.size === pathCount),
    react(state, send) {
      if (before && dropsMeshes(before, state)) details.cancel();
      before = state;
      supplier ??= new Supplier(paths, send, sources[0], builder, given.sequence);
      supplier.supply(state);
      if (hasAskedForInspector || !needsInspector(state)) return;
      hasAskedForInspector = true;
      void import('./inspect/inspector.ts').then((inspector) => {
        drawer = pictureDrawer({ details, inspectingDrawer: inspector.inspectingDrawer });
        send({ type: 'inspector', inspector });
      });
    },
  });
  details.cancel();
  const failures = last.sources
    .flatMap(({ path }) => supplier?.failures.get(path) ?? [])
    // A frame that was half written when its turn came may be whole by now.
    .filter(({ files }) => !(last.playback && files.hasChanged))
    .map(({ message }) => message);
  return { command: last.command?.join(' '), failures: [...new Set(failures)] };
}
