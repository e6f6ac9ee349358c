import type { Reader } from './reader.ts';

/** What a format is told by. */
export interface Sample {
  readonly bytes: Uint8Array;
  /** The start of the file, one character for each byte, after any byte order mark has been followed. */
  readonly head: string;
}

export interface Format {
  readonly name: string;
  /** In lower case, with the dot. They count only when no format knows the content. */
  readonly extensions: readonly string[];
  matches?(sample: Sample): boolean;
  load(): Promise<Reader>;
}

const holds = (bytes: Uint8Array, text: string): boolean =>
  Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length).includes(text);

/** Tried in order, so formats with a signature come before those told by their look. */
export const FORMATS: readonly Format[] = [
  {
    name: 'gltf',
    extensions: ['.gltf', '.glb', '.vrm'],
    matches: ({ head, bytes }) =>
      head.startsWith('glTF') || (/^\s*\{/.test(head) && (/"asset"\s*:/.test(head) || holds(bytes, '"accessors"'))),
    load: async () => (await import('./gltf/read-gltf.ts')).readGltf,
  },
  {
    name: '3mf',
    extensions: ['.3mf'],
    matches: ({ head, bytes }) => head.startsWith('PK\x03\x04') && holds(bytes, '.model'),
    load: async () => (await import('./3mf/read-3mf.ts')).read3mf,
  },
  {
    name: 'obj',
    extensions: ['.obj'],
    matches: ({ head }) => /^[ \t]*(v[nt]?[ \t]+[-+.\d]|mtllib[ \t])/m.test(head),
    load: async () => (await import('./obj/obj.ts')).readObj,
  },
];
