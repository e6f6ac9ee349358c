import { type Content, wholeOf } from '../content.ts';
import { printableLine } from '../reader.ts';

/** A Buffer over the same memory. */
export const asBuffer = (bytes: Uint8Array): Buffer => Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);

/** Every byte order mark starts with 0xEF or above, so most files need not load the library. */
const mayHaveMark = (text: Content): boolean => text.subarray(0, 1)[0] >= 0xef;

/** The bytes of a text without its byte order mark, and as UTF-8 if the mark said UTF-16. */
export async function withoutByteOrderMark(bytes: Uint8Array): Promise<Uint8Array> {
  if (!mayHaveMark(bytes)) return bytes;
  const { getBOMEncoding, legacyHookDecode } = await import('@exodus/bytes/encoding-lite.js');
  const encoding = getBOMEncoding(bytes);
  if (encoding === 'utf-8') return bytes.subarray(3);
  return encoding ? new TextEncoder().encode(legacyHookDecode(bytes)) : bytes;
}

/** As `withoutByteOrderMark`, but a text that has none stays unread. */
export const textOf = async (content: Content): Promise<Content> =>
  mayHaveMark(content) ? withoutByteOrderMark(await wholeOf(content)) : content;

/** One character for each byte: for keywords, and for comparing names whatever their encoding. */
export const latin1 = (bytes: Uint8Array): string => asBuffer(bytes).toString('latin1');

export const decodeName = (bytes: Uint8Array): string => printableLine(asBuffer(bytes).toString());
