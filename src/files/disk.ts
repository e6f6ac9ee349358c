// A file's name is bytes, which Node takes for UTF-8, losing any others. Here a path keeps each such byte as a lone
// surrogate, U+DC80 to U+DCFF, as Python does (PEP 383).
import { isUtf8 } from 'node:buffer';
import { readdirSync, readFileSync, realpathSync, type Stats, statSync } from 'node:fs';
import { isAbsolute, relative, resolve, sep } from 'node:path';

const STRAY_BYTE = /([\udc80-\udcff])/u;
const STRAY_OFFSET = 0xdc00;

/** `bytes` has one character for each byte. */
const pathFrom = (bytes: string): string =>
  bytes.replace(/[\x80-\xff]+/g, (run) => {
    const buffer = Buffer.from(run, 'latin1');
    return isUtf8(buffer)
      ? buffer.toString()
      : String.fromCharCode(...Array.from(buffer, (byte) => STRAY_OFFSET + byte));
  });

/** What to give Node's file functions. */
export function onDisk(path: string): string | Buffer {
  if (!STRAY_BYTE.test(path)) return path;
  const pieces = path.split(STRAY_BYTE);
  return Buffer.concat(
    pieces.map((piece, i) => (i % 2 ? Buffer.of(piece.charCodeAt(0) - STRAY_OFFSET) : Buffer.from(piece))),
  );
}

/** With the bytes that are not UTF-8 read as Latin-1. */
export const asLatin1 = (path: string): string =>
  path.replace(new RegExp(STRAY_BYTE, 'gu'), (stray) => String.fromCharCode(stray.charCodeAt(0) - STRAY_OFFSET));

export const realPathOf = (path: string): string => pathFrom(realpathSync.native(onDisk(path), 'latin1'));

/** Node's own idea of the current folder may have lost bytes. */
export const absolute = (path: string): string => (isAbsolute(path) ? resolve(path) : resolve(realPathOf('.'), path));

/** Undefined for a file that is missing or out of reach. */
export function statsOf(path: string): Stats | undefined {
  try {
    return statSync(onDisk(path));
  } catch {
    return undefined;
  }
}

export interface FolderEntry {
  readonly name: string;
  readonly isFolder: boolean;
  readonly isLink: boolean;
}

export const entriesOf = (folder: string): FolderEntry[] =>
  readdirSync(Buffer.from(onDisk(folder)), { withFileTypes: true, encoding: 'buffer' }).map((entry) => ({
    name: pathFrom(entry.name.toString('latin1')),
    isFolder: entry.isDirectory(),
    isLink: entry.isSymbolicLink(),
  }));

/** The names that lead from a folder down to a path, or undefined if the path is not in it. */
export function routeDown(folder: string, path: string): string[] | undefined {
  const route = relative(folder, path);
  return route.split(sep)[0] === '..' || isAbsolute(route) ? undefined : route.split(sep);
}

/** The last arguments of this process, with the bytes that Node lost. Only Linux keeps them. */
export function withLostBytes(args: readonly string[]): readonly string[] {
  if (!args.some((arg) => arg.includes('\ufffd')) || !statsOf('/proc/self/cmdline')) return args;
  const typed = readFileSync('/proc/self/cmdline', 'latin1')
    .split('\0')
    .slice(-args.length - 1, -1);
  return args.map((arg, i) => (Buffer.from(typed[i] ?? '', 'latin1').toString() === arg ? pathFrom(typed[i]) : arg));
}
