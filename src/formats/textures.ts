import { getOrCreate } from '../base/cached.ts';
import type { Thread } from '../base/threads/thread.ts';
import { linearToByte, type Rgb } from '../image/color.ts';
import type { Texture, TextureKind } from '../image/texture.ts';
import type { Mipmaps, TextureJob } from '../image/texture-job.ts';
import type { ChannelRead, Channels } from './pack-channels.ts';
import { RefusalError } from './reader.ts';

/** An encoded picture, or a way to get it later, such as `() => context.readSideFile(name, 'image')`. */
type PictureSource = Uint8Array | undefined | (() => Promise<Uint8Array | undefined>);

interface Picture {
  readonly name: string;
  readonly source: PictureSource;
  readonly uses: Map<string, { texture: Texture; kind: TextureKind }>;
}

/** Shared evenly among a model's pictures: four of 4096² stay whole, and sixty are kept at 1024². */
const PIXEL_BUDGET = 4 * 4096 * 4096;
/** Each decoder holds a few hundred megabytes while it works on a large picture. */
const DECODERS = 2;
/** Up to here, decoding takes a frame or two, which is less than starting a thread. */
const MAX_IN_PROCESS_PIXELS = 512 * 512;

function plainTexture(name: string, kind: TextureKind, color: Rgb | undefined): Texture {
  const bytes = color?.map((value) => (kind === 'data' ? Math.round(255 * value) : linearToByte(value)));
  return { name, levels: bytes ? [{ width: 1, height: 1, data: Uint8Array.of(...bytes, 255) }] : [] };
}

/** A viewer gets its turn between two pictures. */
const pause = (): Promise<void> => new Promise((resume) => setImmediate(resume));

/** Hands a reader its textures at once, and fills them in when the model's `loadTextures` is called. */
export class TextureCollector {
  private readonly pictures = new Map<unknown, Picture>();
  private readonly ids = new Map<Texture | undefined, number>();
  private readonly packs = new Map<string, { texture: Texture; channels: Channels }>();
  private loading?: Promise<void>;

  /**
   * Pictures with the same bytes object, or else the same name, are decoded once.
   *
   * @param standIn the color that the texture has until it is decoded, and keeps if that fails
   */
  add(name: string, source: PictureSource, kind: TextureKind, standIn?: Rgb): Texture {
    const identity = source instanceof Uint8Array ? source : name;
    const { uses } = getOrCreate(this.pictures, identity, () => ({ name, source, uses: new Map() }));
    return getOrCreate(uses, `${kind} ${standIn}`, () => ({ texture: plainTexture(name, kind, standIn), kind }))
      .texture;
  }

  /** A texture whose red, green, blue and alpha each come from a channel of another. It is named as the first of those. */
  packed(channels: Channels): Texture {
    const idOf = (texture?: Texture): number => getOrCreate(this.ids, texture, () => this.ids.size);
    const key = JSON.stringify(channels.map((channel) => ({ ...channel, texture: idOf(channel?.texture) })));
    return getOrCreate(this.packs, key, () => {
      const name = channels.find((channel) => channel?.texture)?.texture?.name ?? '';
      const [red, green, blue] = [0, 1, 2].map((k) => {
        const { texture, index = k, standIn = 1 } = channels[k] ?? {};
        return texture?.levels[0] ? texture.levels[0].data[index] / 255 : standIn;
      });
      return { texture: plainTexture(name, 'data', [red, green, blue]), channels };
    }).texture;
  }

  /** A texture with the colors of one, or white, and the opacity of a `data` texture. */
  withOpacity(opacity: Texture, colors?: Texture, read?: ChannelRead): Texture {
    return this.packed([...[0, 1, 2].map((index) => ({ texture: colors, index })), { texture: opacity, ...read }]);
  }

  /** Decodes all pictures, however often it is called, and adds one note for each kind of failure. */
  load(notes: string[]): Promise<void> {
    this.loading ??= this.pictures.size > 0 ? this.loadAll(notes) : Promise.resolve();
    return this.loading;
  }

  private async loadAll(notes: string[]): Promise<void> {
    const { Thread } = await import('../base/threads/thread.ts');
    const pictures = [...this.pictures.values()];
    this.pictures.clear();
    const faults: (string | undefined)[] = [];
    const queue = pictures.entries();
    const work = async (): Promise<void> => {
      const thread = new Thread();
      for (const [i, picture] of queue) faults[i] = await loadPicture(picture, thread, PIXEL_BUDGET / pictures.length);
      thread.close();
    };
    await Promise.all(Array.from({ length: DECODERS }, work));
    await this.fillPacks();

    for (const fault of new Set(faults.filter(Boolean))) {
      const [first, ...others] = pictures.filter((_, i) => faults[i] === fault);
      const subject = others.length > 0 ? `${others.length + 1} textures are` : '1 texture is';
      notes.push(`${subject} ${fault}: ${first.name}${others.length > 0 ? ', …' : ''}`);
    }
  }

  private async fillPacks(): Promise<void> {
    for (const { texture, channels } of this.packs.values()) {
      const { packChannels } = await import('./pack-channels.ts');
      await pause();
      texture.levels = packChannels(channels, PIXEL_BUDGET / this.packs.size);
    }
    this.packs.clear();
    this.ids.clear();
  }
}

async function decodeHere(job: TextureJob): Promise<Mipmaps> {
  const { runTextureJob } = await import('../image/texture-job.ts');
  await pause();
  return runTextureJob(job);
}

/** Returns what is wrong with the picture, if anything. */
async function loadPicture(picture: Picture, thread: Thread, maxPixels: number): Promise<string | undefined> {
  const { ImageError, readImageHeader } = await import('../image/image-header.ts');
  const uses = [...picture.uses.values()];
  const kinds = [...new Set(uses.map(({ kind }) => kind))];
  try {
    const bytes = typeof picture.source === 'function' ? await picture.source() : picture.source;
    if (!bytes) return 'missing';
    const { codec, width, height } = readImageHeader(bytes);
    const job = { bytes, kinds, maxPixels };
    // The memory of KTX2's decoders grows, which the thread that draws must avoid: see docs/internals.md.
    const mipmaps = await (codec !== 'ktx2' && width * height <= MAX_IN_PROCESS_PIXELS
      ? decodeHere(job)
      : thread.call('texture', job, { fallback: decodeHere }).catch(() => undefined));
    if (!mipmaps) return 'damaged';
    for (const { texture, kind } of uses) texture.levels = mipmaps[kinds.indexOf(kind)];
    return undefined;
  } catch (error) {
    if (error instanceof RefusalError) return error.reason;
    return error instanceof ImageError ? error.message : 'unreadable';
  }
}
