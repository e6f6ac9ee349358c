// The encoded pictures of a model's textures, and the work of decoding them.
import type { Thread } from '../base/threads/thread.ts';
import type { Image } from '../image/image.ts';
import { ImageError, type ImageHeader, looksCutOff, readImageHeader } from '../image/image-header.ts';
import { levelsWithin, mipmapSizes } from '../image/mipmap.ts';
import type { Texture, TextureKind } from '../image/texture.ts';
import type { Mipmaps, TextureJob } from '../image/texture-job.ts';
import { type Content, type ContentReader, wholeOf } from './content.ts';
import { printableLine, RefusalError } from './reader.ts';

/** An encoded picture, or a way to get it later, such as `(read) => context.readSideFile(name, 'image', read)`. */
export type PictureSource = Uint8Array | undefined | ((read: ContentReader) => Promise<Uint8Array | undefined>);

export interface PictureUse {
  readonly texture: Texture;
  readonly kind: TextureKind;
  /** The levels that the texture has until the picture is decoded, and keeps if that fails. */
  readonly plainLevels: Image[];
}

export interface EncodedPicture {
  readonly name: string;
  readonly source: PictureSource;
  readonly uses: readonly PictureUse[];
  /** Of each of its textures. */
  readonly maxPixels: number;
  /** Set for a still with few pictures, which has nothing else to do while a thread starts. */
  readonly holdsUpStill: boolean;
  /** Its header, and the sizes of its textures' levels. */
  postponed?: ImageHeader & { readonly sizes: readonly Image[] };
}

/** Up to here, decoding takes a frame or two, which is less than starting a thread. */
const MAX_IN_PROCESS_PIXELS = 512 * 512;
/** A PNG that holds up a still may take longer than a frame. A JPEG this large could make its decoder's memory grow. */
const MAX_STILL_PNG_PIXELS = 1024 * 1024;
/** Past this, a codec that gives its picture whole needs so much memory that only one may run at a time. */
const MAX_PARALLEL_PIXELS = 2048 * 2048;
const SKIMMED_BYTES = 1 << 16;

const bytesOf = async ({ source }: EncodedPicture, read: ContentReader): Promise<Uint8Array | undefined> =>
  typeof source === 'function' ? source(read) : source;

/** A file's two ends, with zeros between them. The system gives those no memory. */
async function skim(content: Content): Promise<Uint8Array> {
  if (content.length <= 2 * SKIMMED_BYTES) return wholeOf(content);
  const bytes = new Uint8Array(content.length);
  for (const start of [0, content.length - SKIMMED_BYTES])
    bytes.set(content.subarray(start, start + SKIMMED_BYTES), start);
  return bytes;
}

/** Undefined if anything seems wrong with the picture. Decoding it will tell what. */
async function soundHeaderOf(picture: EncodedPicture, read: ContentReader): Promise<ImageHeader | undefined> {
  const bytes = await bytesOf(picture, read).catch(() => undefined);
  try {
    const header = bytes && readImageHeader(bytes);
    return header && !looksCutOff(bytes, header) ? header : undefined;
  } catch {
    // A JPEG's size may come after a long preview or profile.
    return read === skim ? soundHeaderOf(picture, wholeOf) : undefined;
  }
}

/** Gives a sound picture of at least `fewestPixels` levels that have sizes but no pixels, and tells if it did. */
export async function postpone(picture: EncodedPicture, fewestPixels: number): Promise<boolean> {
  const header = await soundHeaderOf(picture, skim);
  if (!header || header.width * header.height < fewestPixels) return false;
  const sizes = levelsWithin(mipmapSizes(header.width, header.height), picture.maxPixels);
  picture.postponed = { ...header, sizes };
  for (const { texture } of picture.uses) texture.levels = [...sizes];
  return true;
}

async function decodeHere(job: TextureJob): Promise<Mipmaps> {
  const { runTextureJob } = await import('../image/texture-job.ts');
  // A viewer gets its turn between two pictures.
  await new Promise((resume) => setImmediate(resume));
  return runTextureJob(job);
}

/** Does one job at a time in a thread. */
class PictureDecoder {
  private thread?: Thread;
  private last: Promise<unknown> = Promise.resolve();
  /** Every file goes through this, because the engine is slow to free shared memory. */
  private shared = new Uint8Array(new SharedArrayBuffer(0));

  decode(job: TextureJob): Promise<Mipmaps> {
    const result = this.last.then(() => this.run(job)).catch(() => undefined);
    this.last = result;
    return result;
  }

  close(): void {
    this.thread?.close();
  }

  private async run(job: TextureJob): Promise<Mipmaps> {
    const { length } = job.bytes;
    if (length > this.shared.length) this.shared = new Uint8Array(new SharedArrayBuffer(Math.ceil(1.5 * length)));
    this.shared.set(job.bytes);
    this.thread ??= new (await import('../base/threads/thread.ts')).Thread();
    return this.thread.call('texture', { ...job, bytes: this.shared.subarray(0, length) }, { fallback: decodeHere });
  }
}

/** The pixels of the largest level to decode. A KTX2 file has levels of its own, which are not those that we make. */
function wantedPixels({ postponed, uses, maxPixels }: EncodedPicture): number {
  if (!postponed || postponed.codec === 'ktx2') return maxPixels;
  const { width, height } = postponed.sizes[Math.min(...uses.map(({ texture }) => texture.wantedLevel ?? Infinity))];
  return width * height;
}

/** Returns what is wrong with the picture, if anything. */
async function decodePicture(
  picture: EncodedPicture,
  decoders: Record<'own' | 'common', PictureDecoder>,
  mayEstimate: boolean,
): Promise<string | undefined> {
  const kinds = [...new Set(picture.uses.map(({ kind }) => kind))];
  try {
    const bytes = await bytesOf(picture, wholeOf);
    if (!bytes) return 'missing';
    const { codec, width, height } = readImageHeader(bytes);
    // The file may have been saved again since it was postponed.
    if (width !== picture.postponed?.width || height !== picture.postponed.height) picture.postponed = undefined;
    const job = { bytes, kinds, maxPixels: wantedPixels(picture), mayEstimate };
    const decoder = codec !== 'png' && width * height > MAX_PARALLEL_PIXELS ? decoders.common : decoders.own;
    // The memory of KTX2's decoders grows, which the thread that draws must avoid: see docs/internals.md.
    const mostPixels = codec === 'png' && picture.holdsUpStill ? MAX_STILL_PNG_PIXELS : MAX_IN_PROCESS_PIXELS;
    const isQuick = codec !== 'ktx2' && width * height <= mostPixels;
    const mipmaps = await (isQuick ? decodeHere(job) : decoder.decode(job));
    if (!mipmaps) return 'damaged';
    for (const { texture, kind } of picture.uses) {
      const levels = mipmaps[kinds.indexOf(kind)];
      // Larger levels stay on offer only if this one came as asked for. Else a still would ask for it without end.
      const offered = levels[0].width * levels[0].height >= job.maxPixels ? picture.postponed?.sizes : undefined;
      texture.levels = [...(offered?.slice(0, -levels.length) ?? []), ...levels];
    }
    return undefined;
  } catch (error) {
    if (error instanceof RefusalError) return error.reason;
    return error instanceof ImageError ? error.message : 'unreadable';
  }
}

/** Fills in the pictures' textures, two at a time, and gives a note for each kind of failure. */
export async function decodePictures(pictures: readonly EncodedPicture[], mayEstimate = false): Promise<string[]> {
  const faults: (string | undefined)[] = [];
  const queue = pictures.entries();
  const decoders = [new PictureDecoder(), new PictureDecoder()];
  const work = async (own: PictureDecoder): Promise<void> => {
    for (const [i, picture] of queue) {
      faults[i] = await decodePicture(picture, { own, common: decoders[0] }, mayEstimate);
      for (const { texture, plainLevels } of picture.uses) {
        texture.wantedLevel = undefined;
        if (faults[i]) texture.levels = plainLevels;
      }
    }
  };
  await Promise.all(decoders.map(work));
  for (const decoder of decoders) decoder.close();

  return [...new Set(faults.filter(Boolean))].map((fault) => {
    const [first, ...others] = pictures.filter((_, i) => faults[i] === fault);
    const subject = others.length > 0 ? `${others.length + 1} textures are` : '1 texture is';
    return `${subject} ${fault}: ${printableLine(first.name)}${others.length > 0 ? ', …' : ''}`;
  });
}
