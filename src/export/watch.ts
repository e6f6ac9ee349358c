// `render --watch`: draws again after every change, until it is interrupted.

import { UsageError } from '../base/errors.ts';
import { printable } from '../base/printable.ts';
import { statsOf } from '../files/disk.ts';
import type { Source } from '../files/source.ts';
import { hasFolder, ModelList, newestOf, UsedFiles } from '../files/watch.ts';
import { refuseInput } from '../files/write.ts';
import type { Choices } from '../settings/options.ts';
import { reportError } from '../terminal/stderr.ts';
import { filesNamedBy } from './named.ts';
import { beginDrawing } from './notes.ts';
import { type OutputRequest, outputOf } from './output.ts';
import { exportPictures } from './render.ts';

/** `paths` are as they were given, and led to `sources`. */
export async function renderOnChange(
  sources: readonly Source[],
  choices: Choices,
  request: OutputRequest,
  paths: readonly string[],
): Promise<void> {
  const list = hasFolder(paths) ? new ModelList(paths) : undefined;
  // One picture follows a folder's newest model. A folder of pictures has them all.
  const follows = list && !choices.compare && outputOf(request, 1, choices).kind !== 'folder';
  let newest = list && newestOf(list.models);
  const sourceAt = (path: string): Source => ({ path, allow: sources[0].allow });
  const { output = '-' } = request;
  let written: UsedFiles | undefined;

  /** The models that are not the newest are inputs too. They are read only if there is a file to lose. */
  async function spareOthers(): Promise<void> {
    if (!follows || output === '-' || !statsOf(output)?.isFile() || written?.hasChanged === false) return;
    // A pipe can be read only once.
    refuseInput(output, await filesNamedBy(list.models.filter((path) => statsOf(path)?.isFile()).map(sourceAt)));
  }

  for (let isRedraw = false; ; isRedraw = true) {
    const files = new UsedFiles();
    const current: readonly Source[] = list ? (follows && newest ? [newest] : list.models).map(sourceAt) : sources;
    const watched = current.map((source) => ({ ...source, watch: { onFile: files.add, isRedraw } }));
    process.exitCode = 0;
    await spareOthers().then(
      () => drawOnce(watched, choices, request, isRedraw),
      (error) => (isRedraw ? reportError(error) : Promise.reject(error)),
    );
    if (process.exitCode === 0) {
      written = new UsedFiles();
      written.add(output);
    }

    const wait = new AbortController();
    const change = await Promise.race([list?.changed(wait.signal), usedFileChange(files, wait.signal)].filter(Boolean));
    wait.abort();
    if (list) newest = change?.saved ?? list.models.find((path) => path === newest) ?? newestOf(list.models);
  }
}

async function usedFileChange(files: UsedFiles, signal: AbortSignal): Promise<undefined> {
  await files.changed(signal);
}

/** A failure leaves the last picture where it is. Only a command that is wrong from the start ends the watch. */
async function drawOnce(
  sources: readonly Source[],
  choices: Choices,
  request: OutputRequest,
  isRedraw: boolean,
): Promise<void> {
  beginDrawing();
  await exportPictures(sources, choices, request).catch((error) => {
    if (error instanceof UsageError && !isRedraw) throw error;
    reportError(error);
  });
  const { output = '-' } = request;
  if (process.exitCode === 0 && output !== '-' && process.stderr.isTTY) {
    process.stderr.write(`${new Date().toTimeString().slice(0, 8)} wrote ${printable(output)}; watching for changes\n`);
  }
}
