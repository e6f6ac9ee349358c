import { extname, sep } from 'node:path';
import { UsageError } from '../base/errors.ts';
import { descriptorAt } from '../files/descriptor.ts';
import { statsOf } from '../files/disk.ts';
import { pairingOf } from '../settings/inspection.ts';
import { oneOf } from '../settings/kinds.ts';
import type { Choices } from '../settings/options.ts';
import { Progress } from '../terminal/progress.ts';
import { isTerminal, print } from '../terminal/stdout.ts';

const FORMATS = ['png', 'gif', 'apng', 'txt'] as const;
export type OutputFormat = (typeof FORMATS)[number];

export const OUTPUT_FORMAT = oneOf('NAME', FORMATS);

/** The options that `render` has beyond the settings. */
export interface OutputRequest {
  readonly output?: string;
  readonly format?: OutputFormat;
  readonly frames?: number;
}

export interface Output {
  /** One picture, a contact sheet of several models, or a folder with a file for each. */
  readonly kind: 'picture' | 'sheet' | 'folder';
  /** Undefined for standard output. */
  readonly path?: string;
  readonly format: OutputFormat;
  readonly frames?: number;
}

export const isAnimation = (format: OutputFormat): format is 'gif' | 'apng' => format === 'gif' || format === 'apng';

const isFolder = (path: string): boolean =>
  path.endsWith('/') || path.endsWith(sep) || statsOf(path)?.isDirectory() === true;

/** Refuses what cannot work before any model is loaded. */
export function outputOf(request: OutputRequest, sourceCount: number, choices: Choices): Output {
  const { display, colors } = choices;
  const pairing = pairingOf(choices);
  const { output = '-', frames } = request;
  const path = output === '-' ? undefined : output;
  const kind =
    path && isFolder(path) ? 'folder' : sourceCount > 1 && !pairing && !choices.sequence ? 'sheet' : 'picture';
  const format =
    request.format ??
    (kind === 'folder' ? 'png' : path === undefined ? 'txt' : OUTPUT_FORMAT.parse(extname(path).slice(1)));
  if (!format) {
    throw new UsageError(
      `'${path}' names no format: end it in ${OUTPUT_FORMAT.expected}, or in / for a folder, or give --format`,
    );
  }
  if (frames && !isAnimation(format))
    throw new UsageError(`--frames is for a gif or apng, and the output is ${format}`);
  if (choices.rate && !isAnimation(format))
    throw new UsageError(`--rate is for the viewer, a gif or an apng, and the output is ${format}`);
  if (format !== 'txt' && (display || (colors && colors !== 'truecolor'))) {
    throw new UsageError(`--${display ? 'display' : 'colors'} is for text, and the output is ${format}`);
  }
  if (format === 'gif' && 'background' in choices && !choices.background) {
    throw new UsageError('a gif needs an opaque --background; an apng can be transparent');
  }
  if (format !== 'txt' && path === undefined && isTerminal()) {
    throw new UsageError(`a terminal cannot show ${format} bytes: give -o FILE, or redirect the output`);
  }
  if (pairing && sourceCount !== 2) throw new UsageError(`${pairing} needs two models, not ${sourceCount}`);
  if (pairing && kind === 'folder') throw new UsageError(`${pairing} makes one picture: give -o a file`);
  if (choices.sequence && kind === 'folder' && isAnimation(format))
    throw new UsageError(`--sequence makes one ${format}: give -o a file`);
  if (choices.frame && kind === 'folder') throw new UsageError('--frame makes one picture: give -o a file');
  if (kind === 'sheet' && isAnimation(format)) {
    throw new UsageError(
      `an animation holds one model, and ${sourceCount} were given: for one each, give -o DIR/ --format ${format}, or --sequence if they are its frames`,
    );
  }
  return { kind, path, format, frames };
}

/** Notes are not printed for text on a pipe, which a file manager may show, or if the picture goes to standard error. */
export function takesNotes({ path, format }: Output): boolean {
  const descriptor = path === undefined ? 1 : descriptorAt(path)?.number;
  return descriptor === 1 ? format !== 'txt' || isTerminal() : descriptor !== 2;
}

/** Sends the pieces of one file to their place, which may not be one of `inputs`. */
export async function deliver(
  { path }: Output,
  pieces: AsyncIterable<Uint8Array> | Uint8Array,
  inputs: readonly string[],
  progress: Progress,
): Promise<void> {
  if (path !== undefined) return (await import('../files/write.ts')).writeWhole(path, pieces, inputs);
  for await (const piece of pieces instanceof Uint8Array ? [pieces] : pieces) {
    if (isTerminal()) progress.clear();
    await print(piece);
  }
}

/** Text on a pipe gets no progress line, which would draw over a file manager's screen. */
export const progressFor = ({ path, format }: Output): Progress =>
  new Progress(path !== undefined || format !== 'txt' || isTerminal());
