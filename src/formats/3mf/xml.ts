import { StringDecoder } from 'node:string_decoder';
import { InputError } from '../../base/errors.ts';
import { MAX_DEPTH } from '../limits.ts';
import { GREATER_THAN } from '../text/ascii.ts';
import { createXmlParser } from '../text/xml-parser.ts';
import type { Zip, ZipEntry } from '../zip.ts';

/** After this many tags in a row that the shortcut could not take, the rest of a chunk goes to the parser at once. */
const MOST_MISSES = 2000;

export type Attributes = Record<string, string | undefined>;

/** `name` is without the namespace prefix that `fullName` has. */
interface XmlHandler {
  open(name: string, attributes: Attributes, fullName: string): void;
  close?(name: string, fullName: string): void;
  /** Called between tags. It may take whole elements straight from the bytes, and returns where it stopped. */
  shortcut?(bytes: Buffer, at: number): number;
  /** Awaited after each chunk. */
  pause?(byteCount: number): Promise<void>;
}

export const localName = (name: string): string => name.slice(name.indexOf(':') + 1);

/** Slicers write names such as `nut & bolt` unescaped. */
export const withEscapedAmpersands = (text: string): string => text.replace(/&(?!#?\w*(;|$))/g, '&amp;');

/** Parses an entry of an archive as it is unpacked, so that its text is never held whole. */
export async function parseXml(zip: Zip, entry: ZipEntry, handler: XmlHandler): Promise<void> {
  const parser = createXmlParser({ position: false });
  const decoder = new StringDecoder();
  let sawTagEnd = false;
  let depth = 0;
  parser.on('opentag', ({ name, attributes }) => {
    if (++depth > MAX_DEPTH) throw new InputError(`too large: ${entry.name} is nested over 1,000 elements deep`);
    handler.open(localName(name), attributes, name);
    sawTagEnd = true;
  });
  parser.on('closetag', ({ name }) => {
    depth--;
    handler.close?.(localName(name), name);
    sawTagEnd = true;
  });
  parser.on('error', ({ message }) => {
    throw new InputError(`${entry.name} is not valid XML: ${message.replace(/\.$/, '')}`);
  });

  for await (const chunk of zip.chunks(entry)) {
    for (let at = 0, misses = 0; at < chunk.length; ) {
      // The parser is fed up to one `>` at a time. If that ended a tag, it is not in a comment or a quoted value.
      const isStepping = handler.shortcut !== undefined && misses < MOST_MISSES;
      const end = (isStepping && chunk.indexOf(GREATER_THAN, at) + 1) || chunk.length;
      sawTagEnd = false;
      parser.write(withEscapedAmpersands(decoder.write(chunk.subarray(at, end))));
      at = (sawTagEnd && handler.shortcut?.(chunk, end)) || end;
      misses = at > end ? 0 : misses + 1;
    }
    await handler.pause?.(chunk.length);
  }
  parser.close();
}
