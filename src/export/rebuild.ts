// `render --build`: the builds between the drawings of a watch.
import { dirname, extname } from 'node:path';
import { Builder } from '../files/build/builder.ts';
import { absolute } from '../files/disk.ts';
import { loadSource } from '../files/load-source.ts';
import type { BuildRecipe, Source } from '../files/source.ts';
import { refuseInput } from '../files/write.ts';
import { reportError } from '../terminal/stderr.ts';
import { printNews } from './notes.ts';
import { OUTPUT_FORMAT, type Output } from './output.ts';

/** The pictures may go into a folder of sources, where they are no reason to build. */
export function builderFor(recipe: BuildRecipe, { kind, path }: Output): Builder {
  if (path === undefined) return new Builder(recipe);
  const output = absolute(path);
  refuseInput(path, recipe.sources);
  const isInGallery = (file: string): boolean =>
    dirname(file) === output && OUTPUT_FORMAT.parse(extname(file).slice(1)) !== null;
  return new Builder(recipe, kind === 'folder' ? isInGallery : (file) => file === output);
}

/** After a failure it waits for the next save, as the model may be half written. */
export async function buildUntilGood(builder: Builder): Promise<void> {
  do {
    printNews('building');
    const [problem, ...details] = (await builder.build())?.split('\n') ?? [];
    if (problem) reportError(problem);
    for (const line of details) process.stderr.write(`  ${line}\n`);
  } while (!builder.isReadable && (await builder.changed()));
}

/** The models are read once beforehand, as the build may write a file that one of them only names. */
export async function buildFirst(builder: Builder, sources: readonly Source[]): Promise<void> {
  for (const source of sources) await loadSource(source, { onFile: builder.onFile }).catch(() => {});
  await buildUntilGood(builder);
}
