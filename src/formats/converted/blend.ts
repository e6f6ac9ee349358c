// Of a Blender file, assimp reads meshes, and applies only the mirror and subdivision modifiers.

import type { Tally } from '../tally.ts';

const BLOCK_NOTES: Record<string, string> = {
  'CU\0\0': 'left out {curve or text object}',
  'MB\0\0': 'left out {metaball}',
};

/** Modifiers that are applied, or that leave a mesh at rest as it is. */
const HARMLESS = ['Mirror', 'Subsurf', 'Armature', 'Collision', 'Surface', 'Triangulate'];

type NumberAt = (at: number, size: number) => number;

/** The DNA block lists the names of fields, the names of types, the sizes of types, and then each struct's type and fields. */
function structNames(text: string, start: number, numberAt: NumberAt): string[] {
  let at = start + 4;
  /** Each list starts on a multiple of four bytes, with a code. */
  const skipCode = (): number => (at += 4 + ((start - at) & 3));
  function list<Item>(readItem: () => Item): Item[] {
    const items: Item[] = [];
    const count = numberAt(skipCode(), 4);
    for (at += 4; items.length < count && at < text.length; ) items.push(readItem());
    return items;
  }
  function name(): string {
    const first = at;
    at = text.indexOf('\0', at) + 1 || text.length;
    return text.slice(first, at - 1);
  }
  list(name);
  const types = list(name);
  at = skipCode() + 2 * types.length;
  return list(() => {
    const type = types[numberAt(at, 2)];
    at += 4 + 4 * numberAt(at + 2, 2);
    return type;
  });
}

/** After the header, which gives the size of a pointer and the byte order, each block has a code, a length and a struct. */
export function tallyBlend(text: string, tally: Tally): void {
  const blockHeader = text[7] === '_' ? 20 : 24;
  const read = text[8] === 'V' ? 'readUIntBE' : 'readUIntLE';
  const numberAt: NumberAt = (at, size) =>
    Buffer.from(text.slice(at, at + size).padEnd(size, '\0'), 'latin1')[read](0, size);
  const structs: number[] = [];
  let names: string[] | undefined;
  for (let at = 12; at + blockHeader <= text.length; at += blockHeader + numberAt(at + 4, 4)) {
    const code = text.slice(at, at + 4);
    if (code in BLOCK_NOTES) tally.add(BLOCK_NOTES[code]);
    if (code === 'DATA') structs.push(numberAt(at + blockHeader - 8, 4));
    if (code === 'DNA1') names ??= structNames(text, at + blockHeader, numberAt);
  }
  for (const struct of structs) {
    const kind = /^(\w{1,30})ModifierData$/.exec(names?.[struct] ?? '')?.[1];
    if (kind && !HARMLESS.includes(kind)) tally.add(`left out {${kind} modifier}`);
  }
}
