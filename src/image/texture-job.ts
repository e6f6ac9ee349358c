import { withTransfer } from '../base/threads/results.ts';
import { decodeImage } from './decode-image.ts';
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
  const image = await decodeImage(bytes).catch(() => undefined);
  if (!image) return undefined;
  const mipmaps = kinds.map((kind) => buildMipmap(image, kind, maxPixels / kinds.length));
  const arrays = mipmaps.flat().map(({ data }) => data);
  return withTransfer(mipmaps, arrays);
}
