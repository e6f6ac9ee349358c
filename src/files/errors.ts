import { InputError } from '../base/errors.ts';
import { printableLine } from '../formats/reader.ts';

const PLAIN_WORDS: Record<string, string> = {
  ENOENT: 'no such file or folder',
  ENOTDIR: 'no such file or folder',
  EISDIR: 'is a folder',
  EACCES: 'permission denied',
  EPERM: 'permission denied',
  ELOOP: 'too many links',
  ENAMETOOLONG: 'the name is too long',
  ENOSPC: 'the disk is full',
  EROFS: 'the disk is read-only',
};

const LONGEST_CAUSE = 400;

/** Any failure as one printable line that starts with the path. */
export function errorAt(path: string, error: unknown): InputError {
  const { code = '', message = String(error) } = error as NodeJS.ErrnoException;
  const isExpected = error instanceof InputError || code !== '';
  const cause = PLAIN_WORDS[code] ?? (isExpected ? message : `cannot be read: ${message}`);
  return new InputError(printableLine(`${path}: ${cause.slice(0, LONGEST_CAUSE)}`), { cause: error });
}
