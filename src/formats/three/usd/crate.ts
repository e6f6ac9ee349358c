// USD's binary form, through three.js's parser. The types that it skips are added as in OpenUSD's crateFile.cpp.

import { USDCParser, type ValueRep } from 'three/examples/jsm/loaders/usd/USDCParser.js';
import { getOrCreate } from '../../../base/cached.ts';
import { InputError } from '../../../base/errors.ts';
import { createSpec, type ListEdit, type PrimSpec, SPECIFIERS, type UsdArc } from './layer.ts';

const [INT, INT64, HALF, DICTIONARY, STRING_EDIT, PATH_EDIT, REFERENCE_EDIT] = [3, 5, 7, 31, 33, 34, 35];
const [PAYLOAD, OFFSETS, STRINGS, BLOCK, PAYLOAD_EDIT] = [47, 49, 50, 51, 55];
/** How many numbers these types have. */
const HALF_WIDTHS: Record<number, number> = { 18: 4, 21: 2, 25: 3, 29: 4 };
const DOUBLE_WIDTHS: Record<number, number> = { 16: 4, 19: 2, 23: 3, 27: 4 };
/** In the order of the file, each with its bit in the header. */
const EDIT_BITS = { explicit: 2, add: 4, prepend: 32, append: 64, delete: 8, reorder: 16 };
/** LZ4 packs at most 255 bytes into one, and a packed integer takes at least two bits. */
const MOST_PER_BYTE = 1024;

class Crate extends USDCParser {
  private readonly values = new Map<ValueRep, unknown>();

  /** The parser trusts the count at the start of each section, and the size of the tokens. */
  override _readTokens(): void {
    const { reader } = this;
    const numberAt = (offset: number): number => Object.assign(reader, { offset }).readUint64();
    const fits = Object.values(this.sections).every(
      ({ start, size }) => start + size <= reader.buffer.byteLength && numberAt(start) <= size * MOST_PER_BYTE,
    );
    const { start, size } = this.sections.TOKENS;
    const tokenBytes = numberAt(start + 8);
    if (!fits || tokenBytes > 256 * size || numberAt(start) > tokenBytes) throw new RangeError();
    super._readTokens();
  }

  /** The empty path counts among the paths but is not stored, so the parser must go by the second count. */
  override _readPaths(): void {
    const { start } = this.sections.PATHS;
    const counts = Buffer.from(this.reader.buffer, start, 16);
    if (this.version.minor >= 4 && counts.readBigUInt64LE(8) < counts.readBigUInt64LE()) counts.copyWithin(0, 8);
    super._readPaths();
  }

  /** The parser's own recurs for each sibling. */
  override _buildPathsFromCompressed(indices: Int32Array, tokens: Int32Array, jumps: Int32Array): void {
    const parents = new Map([[0, '']]);
    for (let i = 0; i < indices.length; i++) {
      const parent = parents.get(i);
      if (parent === undefined) continue;
      const separator = tokens[i] < 0 ? '.' : parent === '/' ? '' : '/';
      const path = i === 0 ? '/' : parent + separator + this.tokens[Math.abs(tokens[i])];
      this.paths[indices[i]] = path;
      if (jumps[i] > 0 || jumps[i] === -1) parents.set(i + 1, path);
      if (jumps[i] >= 0) parents.set(i + (jumps[i] || 1), parent);
    }
  }

  /** Equal values are stored once, and so are read once. */
  override _readValue(rep: ValueRep): unknown {
    return getOrCreate(this.values, rep, () => (rep.typeEnum === BLOCK ? null : super._readValue(rep)));
  }

  override _readInlinedValue(rep: ValueRep): unknown {
    if (rep.typeEnum === HALF) return this._halfToFloat(rep.lo);
    return rep.typeEnum === INT ? rep.lo | 0 : super._readInlinedValue(rep);
  }

  private many<Item>(count: number, read: () => Item): Item[] {
    if (count > this.reader.buffer.byteLength) throw new RangeError();
    return Array.from({ length: count }, read);
  }

  private list<Item>(read: () => Item): Item[] {
    return this.many(this.reader.readUint64(), read);
  }

  private string(): string {
    return this.tokens[this.strings[this.reader.readUint32()]];
  }

  private path(): string {
    return this.paths[this.reader.readUint32()];
  }

  private timing(): UsdArc {
    return { offset: this.reader.readFloat64(), scale: this.reader.readFloat64() };
  }

  private payload(hasTiming = this.version.minor >= 8): UsdArc {
    return { asset: this.string(), path: this.path(), ...(hasTiming && this.timing()) };
  }

  private reference(): UsdArc {
    const arc = this.payload(true);
    // Its custom data: a key, and then the distance to a value of eight bytes.
    this.list(() => {
      this.string();
      const start = this.reader.offset;
      this.reader.offset = start + this.reader.readInt64() + 8;
    });
    return arc;
  }

  private edit(read: () => UsdArc): ListEdit {
    const header = this.reader.readUint8();
    const lists = Object.entries(EDIT_BITS).filter(([, bit]) => header & bit);
    return Object.fromEntries([
      ...(header & 1 ? [['explicit', []]] : []),
      ...lists.map(([key]) => [key, this.list(read)]),
    ]);
  }

  override _readScalarValue(type: number): unknown {
    if (type === DICTIONARY) return {};
    if (type === STRING_EDIT) return this.edit(() => ({ path: this.string() }));
    if (type === PATH_EDIT) return this.edit(() => ({ path: this.path() }));
    if (type === REFERENCE_EDIT) return this.edit(() => this.reference());
    if (type === PAYLOAD_EDIT) return this.edit(() => this.payload());
    if (type === PAYLOAD) return { explicit: [this.payload()].filter(({ asset }) => asset) };
    if (type === OFFSETS) return this.list(() => this.timing());
    if (type === STRINGS) return this.list(() => this.string());
    return HALF_WIDTHS[type] ? this.many(HALF_WIDTHS[type], () => this._readHalf()) : super._readScalarValue(type);
  }

  override _readArrayValue(rep: ValueRep & { isCompressed?: boolean }): unknown {
    const { reader, version } = this;
    // Old files give the number of dimensions first.
    if (version.minor < 5) reader.readUint32();
    const start = reader.offset;
    const count = version.minor < 7 ? reader.readUint32() : reader.readUint64();
    if (count > reader.buffer.byteLength * MOST_PER_BYTE) throw new RangeError();
    const type = rep.typeEnum;
    if (HALF_WIDTHS[type]) return this.many(count * HALF_WIDTHS[type], () => this._readHalf());
    if (DOUBLE_WIDTHS[type]) return this.many(count * DOUBLE_WIDTHS[type], () => reader.readFloat64());
    if (type === INT64) return rep.isCompressed ? PACKED_IDS : this.many(count, () => reader.readInt64());
    reader.offset = start;
    return super._readArrayValue(rep);
  }
}

/** Stands for a long list of 64-bit integers, which the parser cannot unpack. */
export const PACKED_IDS: readonly number[] = [];

const bufferOf = (bytes: Uint8Array): ArrayBuffer => new Uint8Array(bytes).buffer;

/** Every name and string in a file, without reading the rest. There are none if it is damaged. */
export function crateTokens(bytes: Uint8Array): string[] {
  const crate = new Crate();
  crate._readStrings = () => {
    throw new RangeError();
  };
  try {
    crate.parseData(bufferOf(bytes));
  } catch {
    // It stops after the tokens. Any damage is reported when the file is parsed.
  }
  return crate.tokens ?? [];
}

export function parseCrateLayer(bytes: Uint8Array): PrimSpec {
  if (bytes.length < 24 || Buffer.from(bytes.subarray(16, 24)).readBigUInt64LE() >= bytes.length) {
    throw new InputError('the file is cut off');
  }
  const { specsByPath } = new Crate().parseData(bufferOf(bytes));
  const fieldsAt = (path: string): Record<string, unknown> => specsByPath[path]?.fields ?? {};
  const namesOf = (list: unknown): Set<string> => new Set(list as string[] | undefined);

  function specAt(path: string): PrimSpec {
    const fields = fieldsAt(path || '/');
    const spec = createSpec({ ...fields, specifier: SPECIFIERS[fields.specifier as number] });
    for (const name of namesOf(fields.primChildren)) if (name) spec.children.set(name, specAt(`${path}/${name}`));
    for (const name of namesOf(fields.properties)) {
      const property = fieldsAt(`${path}.${name}`);
      spec.properties.set(name, {
        ...property,
        targets: (property.targetPaths ?? property.connectionPaths) as ListEdit,
      });
    }
    for (const set of namesOf(fields.variantSetChildren)) {
      const variants = [...namesOf(fieldsAt(`${path}/{${set}=}`).variantChildren)];
      spec.variantSets.set(set, new Map(variants.map((name) => [name, specAt(`${path}/{${set}=${name}}`)])));
    }
    return spec;
  }

  const root = specAt('');
  const { subLayers, subLayerOffsets } = root.fields as { subLayers?: string[]; subLayerOffsets?: UsdArc[] };
  root.fields.subLayers = subLayers?.map((asset, i) => ({ asset, ...subLayerOffsets?.[i] }));
  return root;
}
