// Which files may be read for a model. A model may be a stranger's, and its side files must not be the user's private ones.
import { basename, dirname, relative, sep } from 'node:path';
import { RefusalError } from '../formats/reader.ts';
import { absolute, realPathOf, routeDown, statsOf } from './disk.ts';
import { errorAt } from './errors.ts';
import { shellQuote } from './shell-quote.ts';

const isHidden = (name: string): boolean => name.startsWith('.');

/** Whether a path is in one of the folders, with nothing hidden on the way down. */
export const isVisibleIn = (folders: readonly string[], path: string): boolean =>
  folders.some((folder) => routeDown(folder, path)?.some(isHidden) === false);

/** `rule` is what the file breaks, and `permit` is the real path that `--allow` would have to name. */
export function refusal(rule: string, permit: string): RefusalError {
  const route = relative(absolute('.'), permit) || '.';
  const shortest = route.length < permit.length ? route : permit;
  return new RefusalError(`refused, as ${rule} (if you trust the model, add --allow ${shellQuote(shortest)})`);
}

/** What `--allow` must name for a file: its folder, or the deepest hidden part of its path if `from` is outside that. */
function pathToAllow(path: string, from: string | undefined): string {
  const parts = path.split(sep);
  const hidden = parts.slice(0, parts.findLastIndex(isHidden) + 1).join(sep);
  return hidden && !(from && routeDown(hidden, from)) ? hidden : dirname(path);
}

/** Reaches one folder up, for layouts such as `../textures`, unless that would open the whole disk. */
const above = (folder: string): string => (basename(dirname(folder)) ? dirname(folder) : folder);

/** The folders that side files may come from, set by the file that the user opened. Links in its paths are resolved. */
export class Boundary {
  /** Where the named model is. One that is a link may have its side files beside either end. */
  readonly home: readonly string[];
  readonly allowed: readonly string[];
  private readonly limits: readonly string[];
  private readonly rule: string;

  /** A model from a pipe has only the current folder, and one that is given as bytes has none. */
  constructor(model: string | Uint8Array, allow: readonly string[]) {
    this.allowed = allow.map(allowedPath);
    if (typeof model === 'string' && model !== '-' && statsOf(model)?.isFile()) {
      const real = dirname(realPathOf(model));
      this.home = /^\/(dev|proc)\//.test(model) ? [real] : [...new Set([realPathOf(dirname(model)), real])];
      this.limits = this.home.map(above);
      this.rule = 'side files must be within the folder above that of the file you opened';
    } else if (typeof model === 'string') {
      this.home = this.limits = [realPathOf('.')];
      this.rule = 'side files of a model from a pipe must be within the current folder';
    } else {
      this.home = this.limits = [];
      this.rule = 'side files of a model from memory must be within an allowed folder';
    }
  }

  /** Why a file may not be read, if it may not. */
  refusalOf(path: string): RefusalError | undefined {
    // The model's own folder may be a hidden one.
    if (isVisibleIn([...this.home, ...this.limits, ...this.allowed], path)) return undefined;
    const isWithin = [...this.limits, ...this.allowed].some((folder) => routeDown(folder, path));
    return refusal(isWithin ? 'hidden files and folders are not read' : this.rule, pathToAllow(path, this.home[0]));
  }
}

function allowedPath(path: string): string {
  try {
    return realPathOf(path);
  } catch (error) {
    throw errorAt(`--allow ${path}`, error);
  }
}
