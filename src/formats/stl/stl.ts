import type { Content } from '../content.ts';
import type { ParsedModel, ReadContext } from '../reader.ts';
import { modelOfMesh } from '../single-mesh.ts';
import { latin1, textOf } from '../text/encoding.ts';
import { readBinaryStl } from './binary.ts';
import { hasBinaryStlSize } from './layout.ts';
import { readTextStl } from './text.ts';

/** Facet normals are ignored: many are zero or wrong, and the corners say all that they could. */
export async function readStl(content: Content, context: ReadContext): Promise<ParsedModel> {
  const notes: string[] = [];
  const text = hasBinaryStlSize(content) ? undefined : await textOf(content);
  const mesh =
    text && isText(text) ? await readTextStl(text, context, notes) : await readBinaryStl(content, context, notes);
  return modelOfMesh('stl', mesh, notes, { up: 'z' });
}

function isText(text: Content): boolean {
  const head = latin1(text.subarray(0, 1024));
  return /outer\s+loop\s+vertex/i.test(head) || !/[\x00-\x08]/.test(head);
}
