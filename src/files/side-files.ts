import { existsSync, readdirSync, realpathSync, statSync } from 'node:fs';
import { dirname, isAbsolute, join, relative, resolve, sep } from 'node:path';

/** A name in another case, or in another form of Unicode, is the same name. */
const folded = (name: string): string => name.normalize().toLowerCase();

/** What remains of a name whose other letters were lost to a legacy encoding. */
const asciiSkeleton = (name: string): string => folded(name).replace(/[^ -~]+/g, '?');

const MOST_PARTS = 32;

function isInside(folder: string, path: string): boolean {
  const route = relative(folder, path);
  return route.split(sep)[0] !== '..' && !isAbsolute(route);
}

/** The ways to read a name as a path from the model's folder, best first. */
function routesOf(name: string): string[][] {
  const bare = name.trim().replace(/^"(.*)"$/, '$1');
  const parts = bare.split(/[\\/]+/).filter((part) => part !== '' && part !== '.');
  const isRooted = /^([\\/]|[a-z][a-z\d+.-]*:[\\/])/i.test(bare);
  const tail = parts.slice(parts.lastIndexOf('..') + 1).slice(-MOST_PARTS);
  const endings = tail.map((_, start) => tail.slice(start));
  const inTextures = tail.slice(-1).map((last) => ['textures', last]);
  return [...(isRooted || parts.length > MOST_PARTS ? [] : [parts]), ...endings, ...inTextures];
}

/** Finds the files that a model names. They are regular files, inside one folder once links are resolved. */
export class SideFiles {
  private readonly folder: string;
  private readonly limit: string;
  private readonly listings = new Map<string, Map<string, string>>();

  private constructor(folder: string, limit: string) {
    this.folder = folder;
    this.limit = limit;
  }

  /** Reaches one folder up, for layouts such as `../textures`, unless that would open the whole disk. */
  static around(modelFolder: string): SideFiles {
    const folder = realpathSync(modelFolder);
    const parent = dirname(folder);
    return new SideFiles(folder, dirname(parent) === parent ? folder : parent);
  }

  static within(folder: string): SideFiles {
    return new SideFiles(realpathSync(folder), realpathSync(folder));
  }

  /** The real path of each file that a name may stand for, whether or not it may be read. */
  meanings(name: string): string[] {
    const literal = resolve(this.folder, name.replace(/^file:\/\//i, '').replaceAll('\\', '/'));
    const paths = [this.follow(relative(this.folder, literal).split(sep), sep), this.find(name, sep), this.find(name)];
    return paths.filter((path) => path !== undefined);
  }

  /** The file's real path. */
  find(name: string, limit = this.limit): string | undefined {
    for (const route of routesOf(name)) {
      const path = this.follow(route, limit);
      if (path) return path;
    }
    return undefined;
  }

  private follow(route: readonly string[], limit: string): string | undefined {
    try {
      let path = this.folder;
      for (const part of route) {
        const entry = existsSync(join(path, part)) ? part : this.entryLike(path, part);
        if (entry === undefined) return undefined;
        path = realpathSync(join(path, entry));
        if (!isInside(limit, path)) return undefined;
      }
      return statSync(path).isFile() ? path : undefined;
    } catch {
      // A broken link or a closed folder is as good as a missing file.
      return undefined;
    }
  }

  private entryLike(folder: string, name: string): string | undefined {
    let listing = this.listings.get(folder);
    if (!listing) {
      const entries = readdirSync(folder);
      listing = new Map([asciiSkeleton, folded].flatMap((key) => entries.map((entry) => [key(entry), entry] as const)));
      this.listings.set(folder, listing);
    }
    return listing.get(name.includes('\ufffd') ? asciiSkeleton(name) : folded(name));
  }
}
