// An AMF file's XML, as a small tree. The many vertices and triangles go into flat lists as they close.

import { StringDecoder } from 'node:string_decoder';
import { InputError } from '../../base/errors.ts';
import { localName, withEscapedAmpersands } from '../3mf/xml.ts';
import { MAX_DEPTH } from '../limits.ts';
import type { ReadContext } from '../reader.ts';
import { latin1, withoutByteOrderMark } from '../text/encoding.ts';
import { createXmlParser } from '../text/xml-parser.ts';

const CHUNK_BYTES = 1 << 17;

export interface AmfElement {
  readonly name: string;
  readonly attributes: Record<string, string | undefined>;
  readonly children: AmfElement[];
  text: string;
}

export const childrenNamed = (parent: AmfElement | undefined, ...names: string[]): AmfElement[] =>
  parent?.children.filter(({ name }) => names.includes(name)) ?? [];

export const childNamed = (parent: AmfElement | undefined, wanted: string): AmfElement | undefined =>
  parent?.children.find(({ name }) => name === wanted);

/** The number in a child. It is NaN if that holds anything else, such as a formula. */
export function numberIn(parent: AmfElement | undefined, name: string, fallback = NaN): number {
  const text = childNamed(parent, name)?.text.trim();
  return text ? Number(text.replace(',', '.')) : fallback;
}

/** An AMF file may be an archive around its XML. */
async function xmlOf(bytes: Uint8Array): Promise<Uint8Array> {
  if (latin1(bytes.subarray(0, 4)) !== 'PK\x03\x04') return bytes;
  const zip = new (await import('../zip.ts')).Zip(bytes);
  const files = [...zip.entries.values()].map(({ name }) => name).filter((name) => !/^__MACOSX|\/$/.test(name));
  const names = files.length === 1 ? files : files.filter((name) => /\.amf$/i.test(name));
  const xml = names.length === 1 && (await zip.read(names[0]));
  if (!xml) throw new InputError('an archive: unpack it first');
  return xml;
}

/** Returns the `amf` element. `take` is offered each element as it closes, and those that it takes are not kept. */
export async function parseAmf(
  file: Uint8Array,
  context: ReadContext,
  take: (element: AmfElement, parent: AmfElement) => boolean,
): Promise<AmfElement> {
  const bytes = await withoutByteOrderMark(await xmlOf(file));
  const open: AmfElement[] = [{ name: '', attributes: {}, children: [], text: '' }];
  const parser = createXmlParser({ position: true });
  const addText = (text: string): void => {
    const element = open[open.length - 1];
    if (element.children.length === 0 && element.text.length < CHUNK_BYTES) element.text += text;
  };
  parser.on('text', addText);
  parser.on('cdata', addText);
  parser.on('opentag', ({ name, attributes }) => {
    if (open.length > MAX_DEPTH) throw new InputError('too large: nested over 1,000 elements deep');
    open.push({ name: localName(name), attributes, children: [], text: '' });
  });
  parser.on('closetag', () => {
    const [element, parent] = [open.pop() as AmfElement, open[open.length - 1]];
    if (!take(element, parent)) parent.children.push(element);
  });
  // Exporters write odd names and declarations, so only tags that do not pair up are an error.
  parser.on('error', ({ message }) => {
    if (message.includes('unclosed tag')) throw new InputError('the file is cut off');
    if (/clos(e|ing) tag/.test(message)) throw new InputError(`line ${parser.line}: not valid XML`);
  });
  const decoder = new StringDecoder();
  for (let at = 0; at < bytes.length; at += CHUNK_BYTES) {
    parser.write(withEscapedAmpersands(decoder.write(bytes.subarray(at, at + CHUNK_BYTES))));
    await context.progress(at / bytes.length);
  }
  parser.close();
  const root = childNamed(open[0], 'amf');
  if (!root) throw new InputError('not an AMF file: it has no amf element');
  return root;
}
