// Finds the files that a name in a model may stand for. Whether one may be read is for `side-files.ts`.
import { join, parse } from 'node:path';
import { asLatin1, entriesOf, onDisk, realPathOf, statsOf } from './disk.ts';

/** A regular file. */
export interface Match {
  /** With its last part as the folder has it, which may be a link. */
  readonly path: string;
  readonly real: string;
}

/** A name in another case, in another form of Unicode, or in Latin-1, is the same name. */
const normalized = (name: string): string => asLatin1(name).normalize().toLowerCase();

/** What a reader makes of a name that is not UTF-8: each bad byte becomes U+FFFD. */
const garbled = (name: string): string => normalized(Buffer.from(onDisk(name)).toString());

/** What remains of a name whose other letters were lost to a legacy encoding. */
const asciiSkeleton = (name: string): string => normalized(name).replace(/[^ -~]+/g, '?');

const MOST_PARTS = 32;

const unquoted = (name: string): string => name.trim().replace(/^"(.*)"$/, '$1');
const partsOf = (name: string): string[] => name.split(/[\\/]+/).filter((part) => part !== '' && part !== '.');

/** A name's last parts, from the most to the fewest. */
function endingsOf(name: string): string[][] {
  const parts = partsOf(name);
  const tail = parts.slice(parts.lastIndexOf('..') + 1).slice(-MOST_PARTS);
  return [...tail.map((_, start) => tail.slice(start)), ...tail.slice(-1).map((last) => ['textures', last])];
}

/** Names by a key. A key that two names share gives neither, as a guess could be wrong. */
function byKey(names: readonly string[], key: (name: string) => string): Map<string, string | undefined> {
  const keyed = new Map<string, string | undefined>();
  for (const name of names) keyed.set(key(name), keyed.has(key(name)) ? undefined : name);
  return keyed;
}

/** Gives the entry of a folder that a name is like. */
type Listing = (name: string) => string | undefined;

function listingOf(folder: string): Listing {
  const names = entriesOf(folder).map(({ name }) => name);
  const whole = new Map(names.map((name) => [normalized(name), name]));
  let lossy: Map<string, string | undefined>[] | undefined;
  return (name) => {
    if (!name.includes('\ufffd')) return whole.get(normalized(name));
    lossy ??= [byKey(names, garbled), byKey(names, asciiSkeleton)];
    return lossy[0].get(garbled(name)) ?? lossy[1].get(asciiSkeleton(name));
  };
}

export class Lookup {
  private readonly listings = new Map<string, Listing>();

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

  follow(folder: string, route: readonly string[]): Match | undefined {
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
    const listing = this.listings.get(folder) ?? listingOf(folder);
    this.listings.set(folder, listing);
    return listing(name);
  }
}
