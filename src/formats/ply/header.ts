import { LINE_FEED, RETURN } from '../text/ascii.ts';
import { decodeName } from '../text/encoding.ts';
import { Scanner } from '../text/scanner.ts';

/** A type's place in this list is its code for `numberAt`. Each has two names. */
const TYPE_NAMES = [
  ['char', 'int8'],
  ['uchar', 'uint8'],
  ['short', 'int16'],
  ['ushort', 'uint16'],
  ['int', 'int32'],
  ['uint', 'uint32'],
  ['float', 'float32'],
  ['double', 'float64'],
  ['long', 'int64'],
  ['ulong', 'uint64'],
];
export const NOT_A_LIST = -1;

export interface Property {
  /** In lower case. */
  readonly name: string;
  readonly spelling: string;
  readonly type: number;
  /** The type of a list's length, or NOT_A_LIST. */
  readonly lengthType: number;
}

export interface Element {
  readonly name: string;
  readonly count: number;
  readonly properties: Property[];
}

export interface PlyHeader {
  encoding: string;
  readonly elements: Element[];
  readonly textureFiles: string[];
  /** The offset of the data. */
  end: number;
}

const ENCODINGS = ['ascii', 'binary_little_endian', 'binary_big_endian'];

/** `mention` hears of each texture at once, even if the rest of the header is faulty. */
export function readHeader(bytes: Uint8Array, mention?: (name: string) => void): PlyHeader {
  const scanner = new Scanner(bytes);
  const header: PlyHeader = { encoding: '', elements: [], textureFiles: [], end: 0 };
  for (; scanner.findRecord(); scanner.nextLine()) {
    const lineStart = scanner.at;
    const keyword = scanner.word();
    if (keyword === 'format') header.encoding = scanner.word();
    else if (keyword === 'element') header.elements.push(readElement(scanner));
    else if (keyword === 'property') header.elements.at(-1)?.properties.push(readProperty(scanner));
    else if (keyword === 'comment' && scanner.word() === 'texturefile') {
      const name = decodeName(scanner.name());
      header.textureFiles.push(name);
      mention?.(name);
    } else if (keyword === 'end_header') {
      if (!ENCODINGS.includes(header.encoding)) throw scanner.error('the PLY header names no known format');
      scanner.nextLine();
      // Where lines end in a bare return, a line feed after the last one is already data.
      const tookData = bytes[lineStart - 1] === RETURN && bytes[scanner.at - 1] === LINE_FEED;
      header.end = Math.min(bytes.length, scanner.at - (tookData ? 1 : 0));
      return header;
    } else if (/^.{0,8}(element|property)/.test(keyword)) {
      // Other stray lines are harmless, but without this one the data would be misread.
      throw scanner.error('expected "element" or "property", without other characters');
    }
  }
  throw scanner.error('the PLY header has no end_header');
}

function readElement(scanner: Scanner): Element {
  const name = scanner.word();
  const count = scanner.word();
  if (!/^\+?\d{1,15}$/.test(count)) throw scanner.error(`expected the count of the ${name.slice(0, 40)} element`);
  return { name, count: Number(count), properties: [] };
}

function readProperty(scanner: Scanner): Property {
  function typeOf(word: string): number {
    const type = TYPE_NAMES.findIndex((names) => names.includes(word));
    if (type < 0) throw scanner.error(`unknown property type "${word.slice(0, 40)}"`);
    return type;
  }
  const first = scanner.word();
  const lengthType = first === 'list' ? typeOf(scanner.word()) : NOT_A_LIST;
  const type = typeOf(first === 'list' ? scanner.word() : first);
  const start = scanner.at;
  const name = scanner.word();
  return { name, spelling: decodeName(scanner.bytes.subarray(start, scanner.at)), type, lengthType };
}
