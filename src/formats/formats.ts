import { CAD_FORMATS } from './cad/formats.ts';
import { type Content, wholeOf, wholeReader } from './content.ts';
import { CONVERTED } from './converted/signatures.ts';
import type { Reader } from './reader.ts';
import { SCAN_FORMATS } from './scans/formats.ts';
import { hasBinaryStlSize } from './stl/layout.ts';
import { asBuffer } from './text/encoding.ts';
import { THREE_FORMATS } from './three/formats.ts';
import { USD_AND_VOX_FORMATS } from './three/more-formats.ts';
import { ROBOT_FORMATS } from './urdf/formats.ts';
import { VTK_FORMATS } from './vtk/formats.ts';

/** What a format is told by. */
export interface FileSample {
  readonly content: Content;
  /** The start of the file, one character for each byte, after any byte order mark has been followed. */
  readonly head: string;
  readonly extension: string;
}

export interface ModelFormat {
  readonly name: string;
  /** In lower case, with the dot. They count only when no format knows the content. */
  readonly extensions: readonly string[];
  /** Set if files of other formats may match too. */
  readonly isLoose?: boolean;
  matches?(sample: FileSample): boolean | Promise<boolean>;
  load(extension: string): Promise<Reader<Content>>;
}

const contains = async (content: Content, text: string): Promise<boolean> =>
  asBuffer(await wholeOf(content)).includes(text);

/** The model part is nearly always named `.model`. Only the package's relationships can tell of any other name. */
async function is3mf(archive: Content): Promise<boolean> {
  if (await contains(archive, '.model')) return true;
  return (await import('./3mf/read-3mf.ts')).namesModelPart(await wholeOf(archive));
}

const convertedFormat = ([name, signature]: [string, RegExp]): ModelFormat => ({
  name,
  extensions: [`.${name}`],
  matches: ({ head }) => signature.test(head),
  load: async () => wholeReader((await import('./converted/converted.ts')).convertedReader(name)),
});

/** Tried in order, so formats with a signature come before those told by their look. */
export const FORMATS: readonly ModelFormat[] = [
  {
    name: 'gltf',
    extensions: ['.gltf', '.glb', '.vrm'],
    matches: ({ head, content }) =>
      head.startsWith('glTF') ||
      (/^\s*\{/.test(head) && (/"asset"\s*:/.test(head) || contains(content, '"accessors"'))),
    load: async () => wholeReader((await import('./gltf/read-gltf.ts')).readGltf),
  },
  {
    name: '3mf',
    extensions: ['.3mf'],
    isLoose: true,
    matches: ({ head, content }) => head.startsWith('PK\x03\x04') && is3mf(content),
    load: async () => wholeReader((await import('./3mf/read-3mf.ts')).read3mf),
  },
  {
    name: 'ply',
    extensions: ['.ply'],
    matches: ({ head }) => /^\s*ply\s/i.test(head) && /^[ \t]*format\s/im.test(head),
    load: async () => (await import('./ply/ply.ts')).readPly,
  },
  ...SCAN_FORMATS,
  ...VTK_FORMATS,
  {
    name: 'stl',
    extensions: ['.stl'],
    matches: ({ content, head }) => hasBinaryStlSize(content) || /\bouter\s+loop\s+vertex\s/i.test(head),
    load: async () => (await import('./stl/stl.ts')).readStl,
  },
  {
    name: 'off',
    extensions: ['.off'],
    isLoose: true,
    // The keyword is optional, and without it the file looks like a table of points.
    matches: ({ head, extension }) =>
      (extension === '.off' ? /^\s*((ST)?C?N?4?n?OFF|\d)/i : /^\s*(ST)?C?N?4?n?OFF[\s\d]/).test(
        head.replace(/#.*/g, ''),
      ),
    load: async () => wholeReader((await import('./off.ts')).readOff),
  },
  {
    name: 'obj',
    extensions: ['.obj'],
    isLoose: true,
    // In a table of points, a capital V may label an atom of vanadium.
    matches: ({ head, extension }) =>
      /^[ \t]*(v[nt]?[ \t]+([-+.\d]|nan\b|inf\b)|mtllib[ \t])/m.test(extension === '.obj' ? head.toLowerCase() : head),
    load: async () => (await import('./obj/obj.ts')).readObj,
  },
  ...THREE_FORMATS,
  ...USD_AND_VOX_FORMATS,
  ...ROBOT_FORMATS,
  ...Object.entries(CONVERTED).map(convertedFormat),
  // IFC is written as STEP is, and so comes before it.
  ...CAD_FORMATS,
  {
    name: 'scene',
    extensions: ['.yaml', '.yml', '.json'],
    isLoose: true,
    matches: ({ head }) => /(^|[{,])[ \t]*["']?(version["']?: *1 *([,#}]|$)|scene["']?: *([[#]|$))/m.test(head),
    load: async () => wholeReader((await import('./scene-file/scene-file.ts')).readSceneFile),
  },
  {
    name: 'xyz',
    extensions: ['.xyz', '.xyzn', '.xyzrgb', '.pts'],
    isLoose: true,
    matches: async ({ head }) => (await import('./table/layout.ts')).looksLikeTable(head),
    load: async (extension) => {
      const { readTable } = await import('./table/table.ts');
      return wholeReader((bytes, context) => readTable(bytes, context, extension));
    },
  },
];
