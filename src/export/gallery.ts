import { createReadStream, mkdirSync, renameSync, rmSync } from 'node:fs';
import { lstat } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import { getOrCreate } from '../base/cached.ts';
import { counted } from '../base/words.ts';
import { withCleanup } from '../files/cleanup.ts';
import { onDisk, statsOf } from '../files/disk.ts';
import { errorAt } from '../files/errors.ts';
import { isOwnImage } from '../files/own-image.ts';
import type { Source } from '../files/source.ts';
import { identityOf, writeWhole } from '../files/write.ts';
import { reportError } from '../terminal/stderr.ts';
import { noteLine, printNotes } from './notes.ts';
import type { Output, OutputFormat } from './output.ts';
import { folded, PictureNames } from './picture-names.ts';

/** The files that a model names, and the places where it looked for one in vain. */
export interface Needs {
  readonly named: readonly string[];
  readonly missed: readonly string[];
}

const isPipe = (path: string): boolean => path === '-' || statsOf(path)?.isFile() === false;

/** The same for all ways to write a path, whether or not the file is there. */
const placeOf = (path: string): string => `${identityOf(dirname(path))}/${folded(basename(path))}`;

/**
 * The folder that pictures go into. A picture whose name is free appears at once. One that would replace an older one
 * waits as a draft until all models have been read, as any of them may use the old one as a texture.
 */
export class Gallery {
  private readonly folder: string;
  private readonly format: OutputFormat;
  /**
   * Whether no picture may appear early. A watch would take one that came and went for another change, and a model from
   * a pipe could not be read again after one had been in its way.
   */
  private readonly allWait: boolean;
  private readonly names: PictureNames;
  /** The identities of the files that inputs name, and the places of those that they miss. */
  private readonly needed = new Set<string | undefined>();
  /** By place: the source of each picture that has appeared. */
  private readonly shown = new Map<string, number>();
  /** By source: where its picture is to go, and where it first had to give way. */
  private readonly paths = new Map<number, string>();
  private readonly gaveWay = new Map<number, { path: string; reason: string }>();
  private readonly drafts = new Set<number>();

  constructor({ path = '.', format }: Output, sources: readonly Source[]) {
    [this.folder, this.format, this.names] = [path, format, new PictureNames(sources)];
    this.allWait = sources.some((source) => source.watch?.isRedraw || isPipe(source.path));
    makeFolder(path);
    this.makeWayFor({ named: sources.map((source) => source.path), missed: [] });
  }

  /** Runs `draw`, which adds the pictures, and then puts the drafts in their places. */
  async fill(draw: () => Promise<void>): Promise<void> {
    const work = async (): Promise<void> => {
      await draw();
      for (const index of this.drafts) await this.publish(index).catch(reportError);
    };
    await withCleanup(work, () => {
      for (const index of this.drafts) rmSync(onDisk(this.draftOf(index)), { force: true });
    });
    this.tellOfGivingWay();
  }

  /** Keeps pictures off a model's files. Says whether one has been in the way, which it then no longer is. */
  makeWayFor({ named, missed }: Needs): boolean {
    const inTheWay = [...named, ...missed].flatMap((path) => this.shown.get(placeOf(path)) ?? []);
    for (const index of inTheWay) {
      if (this.drafts.has(index)) continue;
      renameSync(onDisk(this.pathOf(index)), onDisk(this.draftOf(index)));
      this.drafts.add(index);
    }
    for (const path of named) this.needed.add(identityOf(path));
    for (const path of [...named, ...missed]) this.needed.add(placeOf(path));
    this.needed.delete(undefined);
    return inTheWay.length > 0;
  }

  async add(index: number, data: Uint8Array | AsyncIterable<Uint8Array>): Promise<void> {
    const path = await this.settle(index);
    const isNew = !this.allWait && !statsOf(path);
    await writeWhole(isNew ? path : this.draftOf(index), data, []);
    if (isNew) this.shown.set(placeOf(path), index);
    else this.drafts.add(index);
  }

  private async publish(index: number): Promise<void> {
    const path = await this.settle(index);
    await writeWhole(path, createReadStream(onDisk(this.draftOf(index))), []);
  }

  private draftOf(index: number): string {
    return join(this.folder, `.ttymesh-${process.pid}-${index}.tmp`);
  }

  private pathOf(index: number): string {
    return getOrCreate(this.paths, index, () => join(this.folder, `${this.names.take(index)}.${this.format}`));
  }

  /** The first of a source's names that nothing stands in the way of. A later run comes to the same one. */
  private async settle(index: number): Promise<string> {
    for (;;) {
      const path = this.pathOf(index);
      const reason = await this.obstacleAt(path);
      if (!reason) return path;
      getOrCreate(this.gaveWay, index, () => ({ path, reason }));
      this.paths.delete(index);
    }
  }

  private async obstacleAt(path: string): Promise<string | undefined> {
    if (this.needed.has(placeOf(path)) || this.needed.has(identityOf(path))) return 'an input names this file';
    // Any trouble with the path is reported when it is written.
    const stats = await lstat(onDisk(path)).catch(() => undefined);
    if (!stats) return undefined;
    const isOwn = stats.isFile() && (this.format === 'txt' || (await isOwnImage(path)));
    return isOwn ? undefined : 'ttymesh did not make this file';
  }

  /** One line, however many there were. */
  private tellOfGivingWay(): void {
    const [first, ...others] = this.gaveWay;
    if (!first) return;
    const [index, { path, reason }] = first;
    const more = others.length > 0 ? `; ${counted(others.length, 'other picture')} gave way too` : '';
    printNotes([noteLine(path, `${reason}, so the picture is ${basename(this.pathOf(index))}${more}`)]);
  }
}

function makeFolder(path: string): void {
  try {
    mkdirSync(onDisk(path), { recursive: true });
  } catch (error) {
    throw errorAt(
      path,
      (error as NodeJS.ErrnoException).code === 'EEXIST' ? { code: 'EEXIST', message: 'is not a folder' } : error,
    );
  }
}
