import { unescape as decodeUri } from 'node:querystring';
import type { GLTF } from '@gltf-transform/core';
import { InputError } from '../../base/errors.ts';
import type { ContentReader } from '../content.ts';
import { printableLine, type ReadContext, type SideFileKind } from '../reader.ts';
import { withoutByteOrderMark } from '../text/encoding.ts';

export const DRACO = 'KHR_draco_mesh_compression';
export const MESHOPT = 'EXT_meshopt_compression';
/** The ratified name of the same layout, with newer bitstreams that the same decoder reads. */
export const KHR_MESHOPT = 'KHR_meshopt_compression';
const BINARY_CHUNK = 0x004e4942;
const NO_BYTES = new Uint8Array(0);

/** A glTF file's JSON, unchecked, and the bytes of each of its buffers. One that nothing uses is left empty. */
export interface Container {
  readonly json: GLTF.IGLTF;
  readonly buffers: readonly Uint8Array[];
}

/** The entry of one of the file's lists that an index in the file names. */
export function entry<T>(list: readonly (T | undefined)[] | undefined, index: unknown, what: string): T {
  const found = Number.isInteger(index) ? list?.[index as number] : undefined;
  if (!found) throw new InputError(`glTF refers to ${what} ${index}, which does not exist`);
  return found;
}

/** The value if it is a list of finite numbers as long as `fallback`, and else that. */
export const numbersOr = <T extends readonly number[]>(value: unknown, fallback: T): T =>
  Array.isArray(value) && value.length === fallback.length && value.every(Number.isFinite)
    ? (value as unknown as T)
    : fallback;

export const numberOr = (value: unknown, fallback: number): number => numbersOr([value], [fallback])[0];

export const gltfName = ({ name }: { name?: unknown }): string => (typeof name === 'string' ? printableLine(name) : '');

export const gltfExtension = <T = object>(owner: GLTF.IProperty, name: string): T | undefined =>
  owner.extensions?.[name] as T | undefined;

/** The binary chunk is taken on demand, so that the JSON of a cut-off file can still be read. */
function splitGlb(file: Buffer): { text: Uint8Array; binary?(): Uint8Array } {
  function chunkAt(start: number): Buffer {
    const end = start + 8 + (start + 8 <= file.length ? file.readUInt32LE(start) : 0);
    if (end > file.length) throw new InputError(`GLB is cut off: it promises ${end} bytes, and has ${file.length}`);
    return file.subarray(start + 8, end);
  }
  const text = chunkAt(12);
  const version = file.readUInt32LE(4);
  if (version !== 2) throw new InputError(`GLB version ${version} is not supported, only 2`);
  const next = 20 + text.length;
  const hasBinary = next + 8 <= file.length && file.readUInt32LE(next + 4) === BINARY_CHUNK;
  return { text, binary: hasBinary ? () => chunkAt(next) : undefined };
}

function parseJson(text: Uint8Array): GLTF.IGLTF {
  try {
    // Some writers pad a GLB's text with zeros in place of spaces.
    return JSON.parse(Buffer.from(text.buffer, text.byteOffset, text.findLastIndex(Boolean) + 1).toString());
  } catch (error) {
    throw new InputError(`glTF is not valid JSON: ${(error as Error).message.replace(/\s+/g, ' ')}`);
  }
}

function checkVersion(json: GLTF.IGLTF): void {
  const version = json?.asset?.version;
  if (version === undefined) throw new InputError('not glTF: the JSON has no asset version');
  if (!/^2\b/.test(version)) throw new InputError(`glTF version ${version} is not supported, only 2`);
}

export const isDataUri = (uri: string): boolean => /^data:/i.test(uri);

/** What a URI may be called on disk. Writers often leave names unescaped, so those count as they stand too. */
const namesOf = (uri: string): Set<string> => new Set([decodeUri(uri), uri]);

/** The bytes of a data URI or a side file. */
export async function readUri(
  uri: string,
  kind: SideFileKind,
  context: ReadContext,
  read?: ContentReader,
): Promise<Uint8Array | undefined> {
  if (isDataUri(uri)) return Buffer.from(uri.slice(uri.indexOf(',') + 1), 'base64');
  for (const name of namesOf(uri)) {
    const bytes = await context.readSideFile(name, kind, read);
    if (bytes) return bytes;
  }
  return undefined;
}

/** It takes any JSON, and the mappings of glTF 1 too: the side files of a model that fails must be safe as well. */
function mentionSideFiles(json: GLTF.IGLTF, context: ReadContext): void {
  for (const item of [json?.buffers, json?.images].flatMap((list) => Object.values<{ uri?: unknown }>(list ?? []))) {
    if (typeof item?.uri !== 'string' || isDataUri(item.uri)) continue;
    for (const name of namesOf(item.uri)) context.mention?.(name);
  }
}

export type PackedView = GLTF.IBufferView & { count: number; byteStride: number };

/** Where a view's bytes really are, if they are packed. Its own buffer is then only a fallback, and need not exist. */
export const packedFormOf = (view: GLTF.IBufferView): PackedView | undefined =>
  gltfExtension<PackedView>(view, MESHOPT) ?? gltfExtension<PackedView>(view, KHR_MESHOPT);

/** The buffer views that hold accessors, Draco primitives or images. */
export function usedViews({
  accessors = [],
  meshes = [],
  images = [],
  bufferViews = [],
}: GLTF.IGLTF): Set<GLTF.IBufferView> {
  const primitives = meshes.flatMap((mesh) => mesh.primitives ?? []);
  const users = [
    ...accessors.flatMap((accessor) => [accessor, accessor.sparse?.indices, accessor.sparse?.values]),
    ...primitives.map((primitive) => gltfExtension<{ bufferView?: number }>(primitive, DRACO)),
    ...images,
  ];
  return new Set(users.flatMap((user) => bufferViews[user?.bufferView ?? -1] ?? []));
}

export async function openContainer(bytes: Uint8Array, context: ReadContext): Promise<Container> {
  const file = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
  const { text, binary } = file.toString('latin1', 0, 4) === 'glTF' ? splitGlb(file) : { text: file };
  const json = parseJson(await withoutByteOrderMark(text));
  mentionSideFiles(json, context);
  checkVersion(json);

  const byUri = new Map<string | undefined, Uint8Array>([[undefined, binary?.() ?? NO_BYTES]]);
  const used = new Set([...usedViews(json)].map((view) => (packedFormOf(view) ?? view).buffer));
  const buffers = (json.buffers ?? []).map((): Uint8Array => NO_BYTES);
  for (const [index, { uri }] of (json.buffers ?? []).entries()) {
    if (!used.has(index)) continue;
    const buffer = byUri.get(uri) ?? (await readUri(String(uri), 'buffer', context));
    if (!buffer) throw new InputError(`glTF keeps its data in ${uri}, which is not beside it`);
    byUri.set(uri, buffer);
    buffers[index] = buffer;
  }
  return { json, buffers };
}

export const isCount = (value: unknown): value is number => Number.isSafeInteger(value) && (value as number) >= 0;

/** The bytes of a buffer view, or of the packed form of one. */
export function viewBytes({ buffers }: Container, view: GLTF.IBufferView): Uint8Array {
  const { buffer, byteOffset = 0, byteLength } = view;
  const bytes = entry(buffers, buffer, 'buffer');
  if (!isCount(byteOffset) || !isCount(byteLength) || byteOffset + byteLength > bytes.length) {
    const promised = byteOffset + byteLength;
    throw new InputError(`glTF buffer ${buffer} is cut off: ${promised} bytes are used, and it has ${bytes.length}`);
  }
  return bytes.subarray(byteOffset, byteOffset + byteLength);
}
