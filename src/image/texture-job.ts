import { withTransfer } from '../base/threads/results.ts';
import { decodeImages } from './decode-image.ts';
import type { Image } from './image.ts';
import { buildMipmap } from './mipmap.ts';
import type { TextureKind } from './texture.ts';

export interface TextureJob {
  readonly bytes: Uint8Array;
  readonly kinds: readonly TextureKind[];
  readonly maxPixels: number;
}

/** One mipmap for each of the job's kinds, or nothing if the picture is damaged. */
export type Mipmaps = Image[][] | undefined;

export async function runTextureJob({ bytes, kinds, maxPixels }: TextureJob): Promise<Mipmaps> {
  const share = maxPixels / kinds.length;
  const images = await decodeImages(bytes, kinds, share).catch(() => undefined);
  if (!images) return undefined;
  const mipmaps = images.map((image, i) => buildMipmap(image, kinds[i], share));
  const arrays = mipmaps.flat().map(({ data }) => data);
  return withTransfer(mipmaps, arrays);
}
