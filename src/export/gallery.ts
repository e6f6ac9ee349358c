import { createReadStream, mkdirSync, renameSync, rmSync } from 'node:fs';
import { lstat, readFile } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import { getOrCreate } from '../base/cached.ts';
import { counted } from '../base/words.ts';
import { withCleanup } from '../files/cleanup.ts';
import { onDisk, statsOf } from '../files/disk.ts';
import { errorAt } from '../files/errors.ts';
import type { Source } from '../files/source.ts';
import { identityOf, writeWhole } from '../files/write.ts';
import { gifEnding } from '../image/gif.ts';
import { hasMark } from '../image/mark.ts';
import { pngEnding } from '../image/png.ts';
import { reportError } from '../terminal/stderr.ts';
import { noteLine, printNotes } from './notes.ts';
import type { Output, OutputFormat } from './output.ts';
import { caseFolded, pictureNames } from './picture-names.ts';

/** The files that a model names, and the paths where it looked for one and found none. */
export interface Dependencies {
  readonly named: readonly string[];
  readonly missed: readonly string[];
}

/** The file for one source's picture. */
interface PictureFile {
  readonly index: number;
  readonly draftPath: string;
  path: string;
}

const isPipe = (path: string): boolean => path === '-' || statsOf(path)?.isFile() === false;

/** The same for all ways to write a path, whether or not the file is there. */
const pathKey = (path: string): string => `${identityOf(dirname(path))}/${caseFolded(basename(path))}`;

/**
 * The folder that pictures go into. A picture whose name is free appears at once. One that would replace an older one
 * waits as a draft until all models have been read, as any of them may use the old one as a texture.
 */
export class Gallery {
  private readonly format: OutputFormat;
  private readonly folder: string;
  /**
   * Whether every picture starts as a draft. A watch would see a picture that is taken back as one more change. And a
   * model from a pipe cannot be read again if it picked up such a picture as its texture.
   */
  private readonly draftsOnly: boolean;
  private readonly names: Iterator<string, never>[];
  /** The identities and path keys of the files that inputs name or miss. No picture may go there. */
  private readonly reserved = new Set<string | undefined>();
  /** The pictures that appeared at once, by their path keys. */
  private readonly published = new Map<string, PictureFile>();
  private readonly pictures = new Map<number, PictureFile>();
  private readonly drafts = new Set<PictureFile>();
  /** For each picture that had to take another name: the path that it wanted first, and why it could not have it. */
  private readonly renamed = new Map<PictureFile, { path: string; reason: string }>();

  constructor({ path = '.', format }: Output, sources: readonly Source[]) {
    [this.folder, this.format, this.names] = [path, format, pictureNames(sources)];
    this.draftsOnly = sources.some((source) => source.watch?.isRedraw || isPipe(source.path));
    makeFolder(path);
    this.reserve({ named: sources.map((source) => source.path), missed: [] });
  }

  /** Runs `draw`, which adds the pictures, and then puts the drafts in their places. */
  async fill(draw: () => Promise<void>): Promise<void> {
    const work = async (): Promise<void> => {
      await draw();
      for (const picture of this.drafts) await this.publish(picture).catch(reportError);
    };
    await withCleanup(work, () => {
      for (const { draftPath } of this.drafts) rmSync(onDisk(draftPath), { force: true });
    });
    const [first, ...others] = this.renamed;
    if (!first) return;
    const [picture, { path, reason }] = first;
    const more = others.length > 0 ? `; ${counted(others.length, 'other picture')} gave way too` : '';
    printNotes([noteLine(path, `${reason}, so the picture is ${basename(picture.path)}${more}`)]);
  }

  /** Keeps pictures off a model's files. A picture that is there already becomes a draft, and the result is true. */
  reserve({ named, missed }: Dependencies): boolean {
    const keys = [...named, ...missed].map(pathKey);
    const inTheWay = keys.flatMap((key) => this.published.get(key) ?? []);
    for (const picture of inTheWay) {
      if (!this.drafts.has(picture)) renameSync(onDisk(picture.path), onDisk(picture.draftPath));
      this.drafts.add(picture);
    }
    for (const key of [...keys, ...named.map(identityOf)]) if (key) this.reserved.add(key);
    return inTheWay.length > 0;
  }

  /** Where a picture is, once `fill` is done. */
  pathOf(index: number): string | undefined {
    return this.pictures.get(index)?.path;
  }

  /** Whether a picture that an earlier run left at `path` is still there, and would get that name again. */
  async keeps(index: number, path: string): Promise<boolean> {
    const picture = this.pictureOf(index);
    // Only a picture that is replaced has to be read, to see whose it is.
    if (picture.path !== path || this.isReserved(path)) await this.avoidObstacles(picture);
    return picture.path === path && statsOf(path) !== undefined;
  }

  async add(index: number, data: Uint8Array | AsyncIterable<Uint8Array>): Promise<void> {
    const picture = this.pictureOf(index);
    const { draftPath } = picture;
    await this.avoidObstacles(picture);
    const isNew = !this.draftsOnly && !statsOf(picture.path);
    await writeWhole(isNew ? picture.path : draftPath, data, []);
    if (isNew) this.published.set(pathKey(picture.path), picture);
    else this.drafts.add(picture);
  }

  private async publish(picture: PictureFile): Promise<void> {
    await this.avoidObstacles(picture);
    await writeWhole(picture.path, createReadStream(onDisk(picture.draftPath)), []);
  }

  private pictureOf(index: number): PictureFile {
    const draftPath = join(this.folder, `.ttymesh-${process.pid}-${index}.tmp`);
    return getOrCreate(this.pictures, index, () => ({ index, draftPath, path: this.nextPath(index) }));
  }

  private isReserved(path: string): boolean {
    return this.reserved.has(pathKey(path)) || this.reserved.has(identityOf(path));
  }

  private nextPath(index: number): string {
    return join(this.folder, `${this.names[index].next().value}.${this.format}`);
  }

  /** Tries a picture's names in turn until one is free. A later run comes to the same one. */
  private async avoidObstacles(picture: PictureFile): Promise<void> {
    for (; ; picture.path = this.nextPath(picture.index)) {
      const reason = await this.obstacleAt(picture.path);
      if (!reason) return;
      if (!this.renamed.has(picture)) this.renamed.set(picture, { path: picture.path, reason });
    }
  }

  private async obstacleAt(path: string): Promise<string | undefined> {
    if (this.isReserved(path)) return 'an input names this file';
    // Any trouble with the path is reported when it is written.
    const stats = await lstat(onDisk(path)).catch(() => undefined);
    if (!stats) return undefined;
    const isOwn = stats.isFile() && (this.format === 'txt' || (await isOwnImage(path)));
    return isOwn ? undefined : 'ttymesh did not make this file';
  }
}

/** Whether a file is an image that ttymesh saved, and that nothing has changed since. */
export async function isOwnImage(path: string): Promise<boolean> {
  const file = await readFile(onDisk(path)).catch(() => undefined);
  return file !== undefined && [pngEnding, gifEnding].some((ending) => hasMark(file, ending));
}

/** With the folders above it, unless it is there. */
export function makeFolder(path: string): void {
  try {
    // With its last slash, a file in the way would be reported as missing.
    mkdirSync(onDisk(join(dirname(path), basename(path))), { recursive: true });
  } catch (error) {
    const isFile = (error as NodeJS.ErrnoException).code === 'EEXIST';
    throw errorAt(path, isFile ? { code: 'EEXIST', message: 'is not a folder' } : error);
  }
}
