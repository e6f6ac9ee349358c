// `render --watch`: draws again after every change, until it is interrupted.

import { UsageError } from '../base/errors.ts';
import { statsOf } from '../files/disk.ts';
import { inFrameOrder } from '../files/frame-order.ts';
import type { Inputs, Source } from '../files/source.ts';
import { hasFolder, ModelList, newestOf, UsedFiles } from '../files/watch.ts';
import { refuseInput } from '../files/write.ts';
import { pairingOf } from '../settings/inspection.ts';
import type { Choices } from '../settings/options.ts';
import { reportError } from '../terminal/stderr.ts';
import { filesNamedBy } from './loading.ts';
import { beginDrawing, printNews } from './notes.ts';
import { type OutputRequest, outputOf } from './output.ts';
import { builderFor, buildFirst, buildUntilGood } from './rebuild.ts';
import { DrawnModels } from './redraw.ts';
import { exportPictures } from './render.ts';
import { FrameReadings } from './sequence.ts';

export async function renderOnChange(inputs: Inputs, choices: Choices, request: OutputRequest): Promise<void> {
  const { sources, paths, recipe } = inputs;
  const builder = recipe && builderFor(recipe, outputOf(request, pairingOf(choices) ? 2 : 1, choices));
  if (builder) await buildFirst(builder, sources);
  let list = hasFolder(paths) ? new ModelList(paths) : undefined;
  // One picture follows a folder's newest model. A sequence or a folder of pictures has them all.
  const follows = list && !pairingOf(choices) && !choices.sequence && outputOf(request, 1, choices).kind !== 'folder';
  let newest = list && newestOf(list.models);
  const sourceAt = (path: string): Source => ({ path, allow: sources[0].allow });
  const { output = '-' } = request;
  const [drawn, readings] = [new DrawnModels(), new FrameReadings()];
  const inOrder = (models: readonly string[]): readonly string[] => (choices.sequence ? inFrameOrder(models) : models);
  let written: UsedFiles | undefined;

  /** The output may not replace a file of the folder's older models either. They are read only if it exists. */
  async function refuseOtherInputs(): Promise<void> {
    if (!list || !follows || output === '-' || !statsOf(output)?.isFile() || written?.hasChanged === false) return;
    // A pipe can be read only once.
    refuseInput(output, await filesNamedBy(list.models.filter((path) => statsOf(path)?.isFile()).map(sourceAt)));
  }

  /** A failure leaves the last picture where it is. Only a command that is wrong from the start ends the watch. */
  async function draw(watched: readonly Source[], isRedraw: boolean): Promise<void> {
    beginDrawing();
    await exportPictures(watched, choices, request, drawn, readings).catch((error) => {
      if (error instanceof UsageError && !isRedraw) throw error;
      reportError(error);
    });
  }

  for (let isRedraw = false; ; isRedraw = true) {
    const files = new UsedFiles();
    const current: readonly Source[] = list
      ? (follows && newest ? [newest] : inOrder(list.models)).map(sourceAt)
      : sources;
    const onFile = (path: string): void => {
      files.add(path);
      builder?.onFile(path);
    };
    const watched = current.map((source) => ({ ...source, watch: { onFile, isRedraw } }));
    process.exitCode = 0;
    await refuseOtherInputs().then(
      () => draw(watched, isRedraw),
      (error) => (isRedraw ? reportError(error) : Promise.reject(error)),
    );
    if (process.exitCode === 0) {
      written = new UsedFiles();
      written.add(output);
      if (output !== '-') printNews(`wrote ${output}; watching for changes`);
    }

    const wait = new AbortController();
    const change = await Promise.race<{ saved?: string; isSource?: boolean } | undefined>([
      files.changed(wait.signal).then(() => undefined),
      ...(list ? [list.changed(wait.signal)] : []),
      ...(builder ? [builder.changed(wait.signal).then((isSource) => ({ isSource }))] : []),
    ]);
    wait.abort();
    if (builder && change?.isSource) {
      await buildUntilGood(builder);
      list &&= new ModelList(paths);
      newest = undefined;
    }
    if (list) newest = change?.saved ?? list.models.find((path) => path === newest) ?? newestOf(list.models);
  }
}
