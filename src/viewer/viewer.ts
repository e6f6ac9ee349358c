import { Details } from '../render/detail/details.ts';
import { Renderer } from '../render/renderer.ts';
import { drawFrame } from './draw.ts';
import { Loader } from './loader.ts';
import { runLoop } from './loop.ts';
import type { Source } from './settings/command.ts';
import { type Choices, DEFAULT_OPTIONS } from './settings/options.ts';
import { type Event, initialState, isAnimating, type State } from './state.ts';
import { update } from './update.ts';

/** What is left to say once the terminal is given back. */
interface Outcome {
  /** The `render` command, if the user asked for it. */
  readonly command?: string;
  /** A message for each file that could not be opened. */
  readonly failures: readonly string[];
}

function wakesAt(state: State): number {
  if (isAnimating(state)) return state.now;
  return state.now < state.restsAt ? state.restsAt : Infinity;
}

/** Shows `sources` until the user quits, or until it is clear that none of them opens. */
export async function runViewer(sources: readonly Source[], given: Choices): Promise<Outcome> {
  const details = new Details();
  const renderer = new Renderer(details);
  const loader = new Loader();
  const pathCount = new Set(sources.map(({ path }) => path)).size;
  let openIndex: number | undefined;

  const last = await runLoop<State, Event>({
    start: (screen) => initialState(screen, sources, given),
    update,
    draw(state, terminal) {
      // A file that loads in a blink gets no progress bar, which would only flicker.
      if (state.file.status === 'loading' && state.now < state.restsAt) return undefined;
      if (state.file.status === 'shown') loader.finish();
      return drawFrame(state, terminal, renderer);
    },
    frameInterval: ({ choices }) => 1 / (choices.fps ?? DEFAULT_OPTIONS.fps),
    wakesAt,
    isDone: ({ hasQuit }) => hasQuit || loader.failures.size === pathCount,
    react({ sourceIndex }, send) {
      if (sourceIndex === openIndex) return;
      openIndex = sourceIndex;
      details.cancel();
      void loader.open(sources[sourceIndex].path, (file) => send({ type: 'file', file }));
    },
  });
  details.cancel();
  return { command: last.command?.join(' '), failures: [...loader.failures.values()] };
}
