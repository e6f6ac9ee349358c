import type { Builder } from '../../files/build/builder.ts';
import type { Loading } from '../state.ts';

/** The first line of a file's problem while it is being built. The last build's error, if any, follows it. */
const BUILDING = 'building';

/** A file's problem, split into whether a build is under way and the lines of what is wrong. */
export function troubleOf(file: Loading | undefined): { isBuilding: boolean; lines: string[] } {
  const text = file?.status === 'failed' ? file.message : file?.status === 'shown' ? file.problem : undefined;
  const lines = text?.split('\n') ?? [];
  const isBuilding = lines[0] === BUILDING;
  return { isBuilding, lines: isBuilding ? lines.slice(1) : lines };
}

/** Builds now and after each save. `hold` is told why the models must not be read, or that they may be again. */
export async function keepBuilding(builder: Builder, hold: (why?: string) => void, signal: AbortSignal): Promise<void> {
  let problem: string | undefined;
  while (!signal.aborted) {
    hold(problem ? `${BUILDING}\n${problem}` : BUILDING);
    problem = await builder.build(signal);
    if (signal.aborted) return;
    hold(problem);
    await builder.changed(signal);
  }
}
