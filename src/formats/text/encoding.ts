import { printable } from '../reader.ts';

const asBuffer = (bytes: Uint8Array): Buffer => Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);

/** The bytes of a text without its byte order mark, and as UTF-8 if the mark said UTF-16. */
export async function withoutByteOrderMark(bytes: Uint8Array): Promise<Uint8Array> {
  // No mark starts lower, and most files are spared loading the library.
  if (!(bytes[0] >= 0xef)) return bytes;
  const { getBOMEncoding, legacyHookDecode } = await import('@exodus/bytes/encoding-lite.js');
  const encoding = getBOMEncoding(bytes);
  if (encoding === 'utf-8') return bytes.subarray(3);
  return encoding ? new TextEncoder().encode(legacyHookDecode(bytes)) : bytes;
}

/** One character for each byte: for keywords, and for comparing names whatever their encoding. */
export const latin1 = (bytes: Uint8Array): string => asBuffer(bytes).toString('latin1');

export const decodeName = (bytes: Uint8Array): string => printable(asBuffer(bytes).toString());
