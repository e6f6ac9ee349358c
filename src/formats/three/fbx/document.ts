// An FBX file as objects and the links between them, from three.js's two parsers.

import { inflateSync } from 'node:zlib';
import { BinaryParser, type BinaryReader, TextParser } from 'three-internals/FBXLoader.js';
import { getOrCreate } from '../../../base/cached.ts';
import { InputError } from '../../../base/errors.ts';
import { checkUnpackedSize, MAX_DEPTH } from '../../limits.ts';
import { asBuffer, latin1, withoutByteOrderMark } from '../../text/encoding.ts';

/** A record. Its children and its properties are its other fields. */
export interface FbxNode {
  readonly id: number;
  /** Its kind, such as `Model`. */
  readonly name: string;
  readonly attrName?: string;
  /** Its subclass, such as `Mesh`. */
  readonly attrType?: string;
  readonly [field: string]: unknown;
}

export interface FbxLink {
  readonly node: FbxNode;
  /** The parent's property that the child stands for, if any. */
  readonly property?: string;
}

export interface FbxDocument {
  readonly settings: FbxNode | undefined;
  /** Parents come in the order of their first links. */
  readonly objects: readonly FbxNode[];
  /** In the order of the file. The scene's root has the id 0. */
  linksTo(parent: { readonly id: number }, kind: string): FbxLink[];
  childrenOf(parent: { readonly id: number }, kind: string): FbxNode[];
  /** Counts memory that sparse or shared records will take, and refuses a file that asks too much for its size. */
  spend(size: number): void;
}

const OLDEST_VERSION = 7000;
const ARRAY_TYPES = { d: Float64Array, f: Float32Array, i: Int32Array, l: BigInt64Array, b: Uint8Array, c: Uint8Array };

/** Keeps arrays typed and within the limits, and does without the footer that some exporters leave out. */
class ArrayKeepingParser extends BinaryParser {
  private unpacked = 0;

  override endOfContent({ dv, offset }: BinaryReader): boolean {
    return offset + 4 > dv.byteLength || dv.getUint32(offset) === 0;
  }

  override parseProperty(reader: BinaryReader): unknown {
    const code = String.fromCharCode(reader.dv.getUint8(reader.offset));
    if (code === 'Z' || code === 'B') {
      reader.offset += 2;
      return reader.dv.getInt8(reader.offset - 1);
    }
    const Type = ARRAY_TYPES[code as keyof typeof ARRAY_TYPES];
    if (!Type) return super.parseProperty(reader);
    reader.offset++;
    const [size, isPacked, packedSize] = [
      reader.getUint32() * Type.BYTES_PER_ELEMENT,
      reader.getUint32(),
      reader.getUint32(),
    ];
    const stored = new Uint8Array(reader.dv.buffer, reader.offset, isPacked ? packedSize : size);
    reader.offset += stored.length;
    this.unpacked += size;
    checkUnpackedSize(this.unpacked, reader.offset);
    const bytes = isPacked && size > 0 ? inflateSync(stored, { maxOutputLength: size }) : stored;
    const array = new Type(new Uint8Array(bytes.subarray(0, size)).buffer);
    return { a: array instanceof BigInt64Array ? Float64Array.from(array, Number) : array };
  }
}

/** Elsewhere the text parser would split a string at its commas. */
const keepsCommas = (line: string): boolean => /^(P|\w*FileName):/i.test(line.slice(0, 20));

/** The text parser goes by tabs, so each record is put on one line at its depth, as Autodesk's programs write it. */
function tidied(text: string): string {
  const lines: string[] = [];
  let [line, depth] = ['', 0];
  function endLine(): void {
    // An embedded picture may come in several strings.
    const whole = line.startsWith('Content:') ? `Content: ${line.slice(8).replace(/[\s",]/g, '')}` : line.trimEnd();
    if (whole) lines.push('\t'.repeat(depth) + whole);
    line = '';
  }
  for (const [token, key] of text.matchAll(/"[^"]*"|;.*|[{}]|([A-Za-z]\w*:)|[^"{};A-Za-z]+|\w+/g)) {
    if (key || token === '}') endLine();
    if (token === '}') depth--;
    if (depth < 0 || depth > MAX_DEPTH) throw new InputError('its braces do not pair up');
    if (token[0] === '"') line += token.replace(keepsCommas(line) ? /[{}\r\n]/g : /[{}\r\n,]/g, ' ');
    else if (token[0] !== ';') line += key ? `${key} ` : token.replace(/\s+/g, '');
    if (token === '{' || token === '}') endLine();
    if (token === '{') depth++;
  }
  if (depth > 0) throw new InputError('the file is cut off');
  return lines.join('\n');
}

async function parseTree(bytes: Uint8Array): Promise<FbxNode> {
  const isBinary = latin1(bytes.subarray(0, 18)) === 'Kaydara FBX Binary';
  if (isBinary && bytes[22] === 1) throw new InputError('big-endian FBX is not supported');
  const text = isBinary ? '' : asBuffer(await withoutByteOrderMark(bytes)).toString();
  const version = isBinary ? asBuffer(bytes).readUInt32LE(23) : Number(/FBXVersion: *(\d+)/.exec(text)?.[1]);
  if (Number.isNaN(version)) throw new InputError('not an FBX file: it has no version');
  if (version < OLDEST_VERSION)
    throw new InputError('FBX before version 7 is not supported: save it as FBX 2011 or later');
  return (isBinary ? new ArrayKeepingParser().parse(bytes.buffer) : new TextParser().parse(tidied(text))) as FbxNode;
}

/** The records of one name, which the parsers list by their number. */
export const recordsOf = (node: FbxNode | undefined, name: string): FbxNode[] =>
  Object.values(Object(node?.[name])).filter(
    (record): record is FbxNode => typeof (record as FbxNode)?.id === 'number',
  );

export const arrayOf = (node: FbxNode | undefined, name: string): ArrayLike<number> =>
  (node?.[name] as { a?: ArrayLike<number> })?.a ?? [];

/** A property's numbers. The text parser leaves some as text. */
export function propertyOf(node: FbxNode | undefined, name: string, absent: readonly number[]): number[] {
  const numbers = String((node?.[name] as { value?: unknown })?.value)
    .split(',')
    .map(Number.parseFloat);
  return absent.map((fallback, i) => (Number.isFinite(numbers[i]) ? numbers[i] : fallback));
}

export async function readFbxDocument(bytes: Uint8Array): Promise<FbxDocument> {
  const tree = (await parseTree(bytes)) as unknown as Record<string, FbxNode | undefined>;
  if (!tree.Objects || !tree.Connections) throw new InputError('the file is cut off, or has no objects');
  const records = Object.keys(tree.Objects).flatMap((kind) => recordsOf(tree.Objects, kind));
  const byId = new Map(records.map((node) => [node.id, node]));
  const links = new Map<string, FbxLink[]>();
  const connections = (tree.Connections.connections ?? []) as [child: number, parent: number, property?: string][];
  // The parsers keep records under their ids, which loses the file's order.
  const objects = [...new Set([...connections.flatMap(([, parent]) => byId.get(parent) ?? []), ...records])];
  for (const [child, parent, property] of connections) {
    const node = byId.get(child);
    if (node) getOrCreate(links, `${parent} ${node.name}`, () => []).push({ node, property });
  }
  const linksTo: FbxDocument['linksTo'] = ({ id }, kind) => links.get(`${id} ${kind}`) ?? [];
  const childrenOf: FbxDocument['childrenOf'] = (parent, kind) =>
    linksTo(parent, kind).flatMap(({ node, property }) => (property ? [] : node));
  let spent = 0;
  function spend(size: number): void {
    spent += size;
    checkUnpackedSize(spent, bytes.length);
  }
  return { settings: tree.GlobalSettings, objects, linksTo, childrenOf, spend };
}
