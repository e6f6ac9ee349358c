import { getOrCreate } from '../base/cached.ts';
import { linearToByte, type Rgb } from '../image/color.ts';
import type { Texture, TextureKind } from '../image/texture.ts';
import type { ChannelRead, Channels } from './pack-channels.ts';
import type { EncodedPicture, PictureSource, PictureUse } from './pictures.ts';

/** Shared evenly among a model's pictures: four of 4096² stay whole, and sixty are kept at 1024². */
const PIXEL_BUDGET = 4 * 4096 * 4096;
/** Drawing a model twice pays if its pictures have this many pixels together, and this many for each that is drawn. */
const FEWEST_POSTPONED_PIXELS = 2 * 2048 * 2048;
const TEXELS_PER_DRAWN_PIXEL = 64;
/** With more, it pays to start two threads that share them. */
const FEW_PICTURES = 3;

/**
 * Pictures whose decoding is put off. Their textures have levels without pixels, and note which of those a frame samples.
 * So a still is drawn once to learn what it needs, and again when just that has been decoded.
 */
export class TextureBacklog {
  readonly pictures: EncodedPicture[] = [];
  readonly isForDrawing: boolean;
  /** A model whose pictures have fewer pixels together keeps them. */
  readonly fewestPixels: number;

  /** If no pixels will be drawn, every picture that looks sound is put off. */
  constructor(drawnPixels: number) {
    this.isForDrawing = drawnPixels > 0;
    this.fewestPixels = drawnPixels && Math.max(FEWEST_POSTPONED_PIXELS, TEXELS_PER_DRAWN_PIXEL * drawnPixels);
  }

  /** Decodes the levels that were sampled since the last call, and tells if there were any. It may add to `notes`. */
  async decodeSampled(notes: string[], mayEstimate = false): Promise<boolean> {
    const sampled = this.pictures.filter(({ uses }) => uses.some(({ texture }) => texture.wantedLevel !== undefined));
    if (sampled.length > 0) notes.push(...(await (await import('./pictures.ts')).decodePictures(sampled, mayEstimate)));
    return sampled.length > 0;
  }
}

function plainTexture(name: string, kind: TextureKind, color: Rgb | undefined): Texture {
  const bytes = color?.map((value) => (kind === 'data' ? Math.round(255 * value) : linearToByte(value)));
  const levels = bytes ? [{ width: 1, height: 1, data: Uint8Array.of(...bytes, 255) }] : [];
  return { name, levels, wantedLevel: undefined };
}

/** Hands a reader its textures at once, and fills them in when the model's `loadTextures` is called. */
export class TextureCollector {
  private readonly pictures = new Map<
    unknown,
    { name: string; source: PictureSource; uses: Map<string, PictureUse> }
  >();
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
    return getOrCreate(uses, `${kind} ${standIn}`, () => {
      const texture = plainTexture(name, kind, standIn);
      return { texture, kind, plainLevels: texture.levels };
    }).texture;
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

  /** Decodes all pictures that `backlog` does not take, once, and adds one note for each kind of failure. */
  load(notes: string[], backlog?: TextureBacklog): Promise<void> {
    this.loading ??= this.pictures.size > 0 ? this.loadAll(notes, backlog) : Promise.resolve();
    return this.loading;
  }

  private async loadAll(notes: string[], backlog?: TextureBacklog): Promise<void> {
    const { decodePictures, postpone } = await import('./pictures.ts');
    const count = this.pictures.size;
    // What shows through a picture must be known before the first frame, and so must those that are packed.
    const isNeeded = ({ texture, kind }: PictureUse): boolean => kind === 'color-alpha' || this.ids.has(texture);
    const pressing: EncodedPicture[] = [];
    for (const { name, source, uses: byKey } of this.pictures.values()) {
      const uses = [...byKey.values()];
      const picture = {
        name,
        source,
        uses,
        holdsUpStill: backlog?.isForDrawing === true && count <= FEW_PICTURES,
        maxPixels: PIXEL_BUDGET / count / new Set(uses.map(({ kind }) => kind)).size,
      };
      const mayWait = backlog && !(backlog.isForDrawing && uses.some(isNeeded));
      const waits = mayWait && (await postpone(picture, backlog.fewestPixels / count));
      (waits ? backlog.pictures : pressing).push(picture);
    }
    this.pictures.clear();
    notes.push(...(await decodePictures(pressing)));
    if (backlog?.isForDrawing !== false) await this.fillPacks();
  }

  private async fillPacks(): Promise<void> {
    for (const { texture, channels } of this.packs.values()) {
      const { packChannels } = await import('./pack-channels.ts');
      // A viewer gets its turn between two pictures.
      await new Promise((resume) => setImmediate(resume));
      texture.levels = packChannels(channels, PIXEL_BUDGET / this.packs.size);
    }
    this.packs.clear();
    this.ids.clear();
  }
}
