import { extname } from 'node:path';
import { type Kind, oneOf } from '../viewer/settings/kinds.ts';
import { UsageError } from './errors.ts';

const FORMATS = ['png', 'gif', 'apng', 'txt'] as const;
export type Format = (typeof FORMATS)[number];

export const FORMAT = oneOf('NAME', FORMATS);

export const FRAMES: Kind<number> = {
  placeholder: 'N',
  expected: 'a whole number from 1 to 999999',
  parse: (text) => (/^[1-9]\d{0,5}$/.test(text) ? Number(text) : null),
  format: String,
  dials: [],
};

/** The options that `render` has beyond the settings. */
export interface Request {
  readonly output?: string;
  readonly format?: Format;
  readonly frames?: number;
}

export interface Output {
  /** Undefined for standard output. */
  readonly path?: string;
  readonly format: Format;
  readonly frames?: number;
}

/** Refuses what cannot work before any model is loaded. */
export function outputOf({ output = '-', format: named, frames }: Request, sourceCount: number): Output {
  const path = output === '-' ? undefined : output;
  const format = named ?? (path === undefined ? 'txt' : FORMAT.parse(extname(path).slice(1)));
  if (!format) throw new UsageError(`'${path}' names no format: end it in ${FORMAT.expected}, or give --format`);
  if (frames && format !== 'gif' && format !== 'apng') throw new UsageError('--frames needs a gif or apng as output');
  if (format !== 'txt' && path === undefined && process.stdout.isTTY) {
    throw new UsageError(`a terminal cannot show ${format} bytes: give -o FILE, or redirect the output`);
  }
  if (sourceCount > 1 && (path !== undefined || format !== 'txt')) {
    throw new UsageError(`one output file holds one model, and ${sourceCount} were given`);
  }
  return { path, format, frames };
}

/** Resolves when the bytes are out, so that a slow reader holds up the writer and not memory. */
export const print = (data: string | Uint8Array): Promise<void> =>
  new Promise((resolve) => process.stdout.write(data, (error) => error || resolve()));
