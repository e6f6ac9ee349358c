import type { Reader } from './reader.ts';

/** A file that is read as it is needed. Fresh memory costs more than reading does, so a piece at a time is fastest. */
export interface LazyContent {
  readonly length: number;
  /** As an array's, but the next call may overwrite these bytes. */
  subarray(start: number, end: number): Uint8Array;
  /** All the bytes, to keep. */
  whole(): Promise<Uint8Array>;
  /** Fills an array of its length, and gives that back. */
  copyTo(bytes: Uint8Array): Promise<Uint8Array>;
}

/** The bytes of a model. Those from a pipe or an archive are in memory already. */
export type Content = Uint8Array | LazyContent;

export type ContentReader = (content: Content) => Promise<Uint8Array>;

export const wholeOf: ContentReader = async (content) => ('whole' in content ? content.whole() : content);

/** All the bytes, to change, after which the content is not to be read again. Those in memory may be a caller's, so are copied. */
export const ownBytesOf: ContentReader = async (content) =>
  'whole' in content ? content.whole() : new Uint8Array(content);

/** For a reader that needs all the bytes at once. */
export function wholeReader(read: Reader): Reader<Content> {
  return async (content, context) => read(await wholeOf(content), context);
}
