// Finds the files that a name in a model may stand for. Whether one may be read is for `side-files.ts`.
import { join, parse } from 'node:path';
import { remembered } from '../geometry/cached.ts';
import { asLatin1, entriesOf, onDisk, realPathOf, statsOf } from './disk.ts';

/** A regular file. */
export interface Match {
  /** With its last part as the folder has it, which may be a link. */
  readonly path: string;
  readonly real: string;
}

/** A name in another case, in another form of Unicode, or in Latin-1, is the same name. */
const folded = (name: string): string => asLatin1(name).normalize().toLowerCase();

/** As a reader decodes a name that is not UTF-8. */
const garbled = (name: string): string => folded(Buffer.from(onDisk(name)).toString());

/** What remains of a name whose other letters were lost to a legacy encoding. */
const asciiSkeleton = (name: string): string => folded(name).replace(/[^ -~]+/g, '?');

const MOST_PARTS = 32;

const unquoted = (name: string): string => name.trim().replace(/^"(.*)"$/, '$1');
const partsOf = (name: string): string[] => name.split(/[\\/]+/).filter((part) => part !== '' && part !== '.');

/** A name's last parts, from the most to the fewest. */
function endingsOf(name: string): string[][] {
  const parts = partsOf(name);
  const tail = parts.slice(parts.lastIndexOf('..') + 1).slice(-MOST_PARTS);
  return [...tail.map((_, start) => tail.slice(start)), ...tail.slice(-1).map((last) => ['textures', last])];
}

export class Lookup {
  /** By folder, and then by how names are compared. */
  private readonly listings = new Map<string, Map<typeof folded, Map<string, string | undefined>>>();

  /** Best first: from the model's folders, and then by the name's last parts from the `others`. */
  *matches(name: string, folders: readonly string[], others: readonly string[]): Generator<Match> {
    const bare = unquoted(name);
    const isRooted = /^([\\/]|[a-z][a-z\d+.-]*:[\\/])/i.test(bare);
    for (const folder of [...folders, ...others]) {
      const whole = !isRooted && folders.includes(folder) ? [partsOf(bare)] : [];
      for (const route of [...whole, ...endingsOf(bare)]) {
        const match = this.follow(folder, route);
        if (match) yield match;
      }
    }
  }

  /** Where an absolute path leads on the disk of `folder`. It never leads to another machine. */
  atRoot(name: string, folder: string): Match | undefined {
    const path = /^(?:file:[\\/]*)?(?:[a-z]:)?([\\/].*)/i.exec(unquoted(name))?.[1];
    return path === undefined ? undefined : this.follow(parse(folder).root, partsOf(path));
  }

  private follow(folder: string, route: readonly string[]): Match | undefined {
    if (route.length > MOST_PARTS) return undefined;
    try {
      let [path, real] = [folder, folder];
      for (const part of route) {
        const entry = statsOf(join(real, part)) ? part : this.entryLike(real, part);
        if (entry === undefined) return undefined;
        path = join(real, entry);
        real = realPathOf(path);
      }
      return statsOf(real)?.isFile() ? { path, real } : undefined;
    } catch {
      // A broken link or a closed folder is as good as a missing file.
      return undefined;
    }
  }

  private entryLike(folder: string, name: string): string | undefined {
    const by = (key: typeof folded): string | undefined => this.listing(folder, key).get(key(name));
    return name.includes('\ufffd') ? (by(garbled) ?? by(asciiSkeleton)) : by(folded);
  }

  private listing(folder: string, key: typeof folded): Map<string, string | undefined> {
    return remembered(
      remembered(this.listings, folder, () => new Map()),
      key,
      () => {
        const listing = new Map<string, string | undefined>();
        // Names that have lost letters and look alike cannot be told apart, and a guess could give the wrong texture.
        for (const { name } of entriesOf(folder))
          listing.set(key(name), key !== folded && listing.has(key(name)) ? undefined : name);
        return listing;
      },
    );
  }
}
