import { withTransfer } from '../base/threads/results.ts';
import { decodeMipmaps } from './decode-image.ts';
import type { Image } from './image.ts';
import type { TextureKind } from './texture.ts';

export interface TextureJob {
  readonly bytes: Uint8Array;
  readonly kinds: readonly TextureKind[];
  /** Of the first level of each mipmap. */
  readonly maxPixels: number;
  readonly mayEstimate?: boolean;
}

/** One mipmap for each of the job's kinds, or nothing if the picture is damaged. */
export type Mipmaps = Image[][] | undefined;

export async function runTextureJob({ bytes, kinds, maxPixels, mayEstimate }: TextureJob): Promise<Mipmaps> {
  const mipmaps = await decodeMipmaps(bytes, kinds, maxPixels, mayEstimate).catch(() => undefined);
  if (!mipmaps) return undefined;
  const arrays = mipmaps.flat().map(({ data }) => data);
  return withTransfer(mipmaps, arrays);
}
