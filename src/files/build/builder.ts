// The edit loop: runs the command of `--build` whenever a file of `--source` is saved.
import { fstatSync } from 'node:fs';
import { absolute, statsOf } from '../disk.ts';
import { listModels } from '../list.ts';
import { type BuildRecipe, joinedNames } from '../source.ts';
import { newestOf, poll, stampOf } from '../watch.ts';
import { errorLines } from './error-lines.ts';
import { type CommandResult, runCommand } from './run.ts';
import { changedBetween, SourceFiles, type Stamps } from './source-files.ts';

/** Whether a shell has sent our own output to this file. */
function isRedirection(path: string): boolean {
  const stats = statsOf(path);
  return [1, 2]
    .map((descriptor) => fstatSync(descriptor))
    .some(({ dev, ino }) => dev === stats?.dev && ino === stats.ino);
}

export class Builder {
  /** Whether the last build left whole models. They may be old ones, which `build` then says. */
  isReadable = false;
  private readonly recipe: BuildRecipe;
  private readonly sources: SourceFiles;
  /** The files that the models are read from. A scene file stays the same when a model in it is built. */
  private readonly used = new Set<string>();
  /** The sources as the last build left them. */
  private settled: Stamps = new Map();
  /** Whether the last build that wrote to the models failed or was dropped. */
  private isHalfWritten = false;

  /** `isPicture` tells the files that ttymesh writes itself. */
  constructor(recipe: BuildRecipe, isPicture: (path: string) => boolean = () => false) {
    const models = new Set(recipe.models.map(absolute));
    const hasRedirection = [1, 2].some((descriptor) => fstatSync(descriptor).isFile());
    const isOutput = (path: string): boolean =>
      models.has(path) || isPicture(path) || (hasRedirection && isRedirection(path));
    this.recipe = recipe;
    this.sources = new SourceFiles(recipe.sources, isOutput);
  }

  /** To be told of each file that a model is read from. */
  readonly onFile = (path: string): void => void this.used.add(path);

  /**
   * Builds until a build is up to date, or `signal` is aborted. Says what is wrong, if anything is: one line, and then
   * the compiler's own. The models must not be read meanwhile, as they may be half written.
   */
  async build(signal?: AbortSignal): Promise<string | undefined> {
    // Only the first doubt stops a build. Later builds run to their end, to show which files they write themselves.
    for (let isFirst = true; !signal?.aborted; isFirst = false) {
      const before = this.modelStamps();
      const result = await this.attempt(isFirst, signal);
      this.settled = this.sources.scan();
      const hasWritten = changedBetween(before, this.modelStamps()).length > 0;
      const isDone = this.sources.endBuild(this.settled, result !== undefined) && result;
      const problem = isDone ? this.problemOf(result, hasWritten) : undefined;
      if (hasWritten) this.isHalfWritten = !isDone || result.failure !== undefined;
      if (isDone) return problem && [`the build ${problem}`, ...errorLines(result.output)].join('\n');
    }
    return undefined;
  }

  /** True once a source has been saved since the last build, and false if the wait is given up. */
  async changed(signal?: AbortSignal): Promise<boolean> {
    let last = this.settled;
    const look = (): true | undefined => {
      const [before, now] = [last, this.sources.scan()];
      last = now;
      // Each file is judged alone, as there may always be another that is still being written.
      const saved = changedBetween(this.settled, now).filter((path) => before.get(path) === now.get(path));
      this.sources.markEdited(saved);
      return saved.length > 0 || undefined;
    };
    return (await poll(look, signal)) ?? false;
  }

  /** Gives nothing for a build that was dropped. */
  private async attempt(stopsOnDoubt: boolean, signal?: AbortSignal): Promise<CommandResult | undefined> {
    const [stop, end] = [new AbortController(), new AbortController()];
    const look = (): true | undefined => {
      const { isEdited, unknown } = this.sources.changes(this.sources.scan());
      return signal?.aborted || isEdited || (stopsOnDoubt && unknown.length > 0) || undefined;
    };
    this.sources.beginBuild();
    void poll(look, end.signal).then((isStale) => isStale && stop.abort());
    const result = await runCommand(this.recipe.command, stop.signal);
    end.abort();
    return stop.signal.aborted ? undefined : result;
  }

  private modelStamps(): Stamps {
    return new Map(
      [...listModels(this.recipe.models).models.map(absolute), ...this.used].map((path) => [path, stampOf(path)]),
    );
  }

  /** `make` writes nothing when a model is newer than its sources. */
  private isUpToDate(): boolean {
    const models = [...this.modelStamps().keys()];
    return models.includes(newestOf([...this.settled.keys(), ...models]) ?? '');
  }

  /** Why a build that is up to date gave no model, if it did not. */
  private problemOf({ failure }: CommandResult, hasWritten: boolean): string | undefined {
    const { models } = this.recipe;
    const missing = listModels(models).models.filter((path) => !statsOf(path)?.isFile());
    this.isReadable = !failure && missing.length === 0 && (hasWritten || !this.isHalfWritten);
    if (failure) return failure;
    if (missing.length > 0) return `succeeded, but wrote no model to ${joinedNames(missing)}`;
    if (hasWritten || (this.isReadable && this.isUpToDate())) return undefined;
    return `succeeded, but did not write ${joinedNames(models)}`;
  }
}
