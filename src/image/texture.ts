import type { Rgb } from './color.ts';
import type { Image } from './image.ts';

/** Images are decoded after the geometry. Until then, or if that fails, `levels` is empty or holds one plain pixel. */
export interface Texture {
  readonly name: string;
  /** The mipmap: the whole picture, then each half the size of the last. One that was put off has empty `data`. */
  levels: Image[];
  /** The first level that was sampled and found empty. */
  wantedLevel?: number;
}

/** What the bytes mean: sRGB color, sRGB color whose alpha is used, plain numbers, normals, or a decal on a plain color. */
export type TextureKind = 'color' | 'color-alpha' | 'data' | 'normal' | Rgb;

export const holdsNumbers = (kind: TextureKind): boolean => kind === 'data' || kind === 'normal';

export type Wrap = 'repeat' | 'clamp' | 'mirror';

/** A texture, and how it is laid on a surface. */
export interface TextureMap {
  readonly texture: Texture;
  readonly wrapU: Wrap;
  readonly wrapV: Wrap;
  /** Two rows of three, from a mesh's (u, v, 1) to the picture, whose top left is (0, 0) and bottom right (1, 1). */
  readonly uvTransform: readonly number[];
  /** Whether enlarged pixels stay squares. If not set, they do in tiny pictures, which are palettes or pixel art. */
  readonly isPixelated?: boolean;
}
