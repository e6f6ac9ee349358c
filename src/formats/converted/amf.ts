import { InputError } from '../../base/errors.ts';
import { latin1 } from '../text/encoding.ts';

/** An AMF file may be an archive around its XML. */
export async function unzipped(bytes: Uint8Array): Promise<Uint8Array> {
  if (latin1(bytes.subarray(0, 4)) !== 'PK\x03\x04') return bytes;
  const zip = new (await import('../zip.ts')).Zip(bytes);
  const files = [...zip.entries.values()].map(({ name }) => name).filter((name) => !/^__MACOSX|\/$/.test(name));
  const names = files.length === 1 ? files : files.filter((name) => /\.amf$/i.test(name));
  const xml = names.length === 1 && (await zip.read(names[0]));
  if (!xml) throw new InputError('an archive: unpack it first');
  return xml;
}

/** assimp fails on a volume whose material is missing or has no color, so such a volume gets none. */
export function withColoredMaterialsOnly(xml: string): Uint8Array {
  const colored = new Set<string | undefined>();
  for (const [, attributes, content] of xml.matchAll(/<material(\s[^<>]*)(?<!\/)>(.*?)(?:<\/material|$)/gs)) {
    if (content.includes('<color')) colored.add(/\sid\s*=\s*["']([^"']*)/.exec(attributes)?.[1]);
  }
  const mended = xml.replace(/\smaterialid\s*=\s*["']([^"']*)["']/g, (whole, id) => (colored.has(id) ? whole : ''));
  return Buffer.from(mended, 'latin1');
}
