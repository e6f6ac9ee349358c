// Finds the folder of a ROS package, for a name such as `package://arm/meshes/base.stl`.
import { basename, dirname, join } from 'node:path';
import { getOrCreate } from '../base/cached.ts';
import { entriesOf, realPathOf, statsOf } from './disk.ts';
import { fileMatches } from './model-names.ts';

/** Gazebo's models are named in the same way. */
const PACKAGE_PATH = /^(?:package|model):\/\/([^\\/]*)[\\/](.*)/is;
/** How far above a model the folders beside it are opened to read their names. */
const SIBLING_LEVELS = 4;
const MOST_PARTS = 32;

function ancestorsOf(folder: string): string[] {
  return dirname(folder) === folder ? [folder] : [folder, ...ancestorsOf(dirname(folder))];
}

const manifestIn = (folder: string): string => join(folder, 'package.xml');

const declares = (folder: string, name: string): boolean =>
  /^[\w-]+$/.test(name) && fileMatches(manifestIn(folder), new RegExp(`<name>\\s*${name}\\s*</name>`));

function subfoldersOf(folder: string): string[] {
  try {
    return entriesOf(folder).flatMap(({ name, isFolder, isLink }) => (isFolder || isLink ? join(folder, name) : []));
  } catch {
    return [];
  }
}

/** A place to look for a file. Whether it may be read is for `side-files.ts`. */
export interface PackageRoute {
  readonly folder: string;
  readonly route: readonly string[];
}

export class Packages {
  private readonly homes: readonly string[];
  private readonly allowed: readonly string[];
  private readonly folders = new Map<string, string[]>();

  /** `homes` are the model's own folders. */
  constructor(homes: readonly string[], allowed: readonly string[]) {
    this.homes = homes;
    this.allowed = allowed;
  }

  /** Best first. With no package, as in `package:///home/ann/arm/meshes/base.stl`, any folder in the path may be it. */
  *routes(name: string): Generator<PackageRoute> {
    const [, named, path] = PACKAGE_PATH.exec(name) ?? [];
    if (path === undefined) return;
    const parts = [named, ...path.split(/[\\/]/)].filter(Boolean).slice(-MOST_PARTS);
    for (let i = 0; i < (named ? 1 : parts.length - 1); i++) {
      for (const folder of this.foldersOf(parts[i])) yield { folder, route: parts.slice(i + 1) };
    }
    if (!named) return;
    // A download may have another name and no manifest. In another package, a file of the same name is another file.
    for (const folder of this.homes.flatMap((home) => ancestorsOf(home).slice(0, SIBLING_LEVELS))) {
      if (statsOf(manifestIn(folder))) return;
      yield { folder, route: parts.slice(1) };
    }
  }

  /** The model's own package, then any that the user allowed, then the nearest beside the model's. */
  private foldersOf(name: string): string[] {
    return getOrCreate(this.folders, name, () => {
      const above = this.homes.flatMap(ancestorsOf);
      const beside = (folder: string, level: number): string[] =>
        level < SIBLING_LEVELS ? subfoldersOf(folder) : [join(folder, name)];
      return [
        ...above,
        ...this.allowed.flatMap((folder) => [...ancestorsOf(folder), ...subfoldersOf(folder)]),
        ...this.homes.flatMap((home) => ancestorsOf(home).flatMap(beside)),
      ]
        .filter((folder) => (basename(folder) === name ? statsOf(folder)?.isDirectory() : declares(folder, name)))
        .map(realPathOf);
    });
  }
}
