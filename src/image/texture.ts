import type { Image } from './image.ts';

/** Pictures are decoded after the geometry is read. Until then, or if that fails, there are no levels. */
export interface Texture {
  readonly name: string;
  /** The mipmap: the whole picture, then each half the size of the last. */
  levels: Image[];
}

export type Wrap = 'repeat' | 'clamp' | 'mirror';

/** A texture, and how it is laid on a surface. */
export interface TextureMap {
  readonly texture: Texture;
  readonly wrapU: Wrap;
  readonly wrapV: Wrap;
  /** Two rows of three, from a mesh's (u, v, 1) to the picture, whose top left is (0, 0) and bottom right (1, 1). */
  readonly uvTransform: readonly number[];
}
