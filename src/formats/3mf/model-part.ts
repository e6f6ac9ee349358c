import { InputError } from '../../base/errors.ts';
import { identity, type Matrix } from '../../math/matrix.ts';
import type { Zip, ZipEntry } from '../zip.ts';
import { MeshLists } from './mesh-lists.ts';
import { Namespaces } from './namespaces.ts';
import type { Omission } from './omissions.ts';
import { GroupReader, type Palette, type PropertyGroup } from './palette.ts';
import { parseNumber, RecordReader, type Spelling } from './records.ts';
import { type Attributes, parseXml } from './xml.ts';

const TRIANGLE_ATTRIBUTES = ['v1', 'v2', 'v3', 'pid', 'p1', 'p2', 'p3'];

/** A use of an object, by a component or by an item of the build. */
export interface ObjectInstance {
  readonly id: number;
  /** The part that holds the object, if it is not this one. */
  readonly path?: string;
  readonly matrix: Matrix;
}

export interface ModelObject {
  readonly id: number;
  readonly name: string;
  /** The group and entry for triangles that name none. */
  readonly pid: number;
  readonly pindex: number;
  readonly components: ObjectInstance[];
  readonly omissions: Set<Omission>;
  mesh?: MeshLists;
  /** Whether it has an element that we pass over. */
  hasUnread?: boolean;
}

/** One `.model` file of the archive. Ids mean something only within their part. */
export interface ModelPart {
  readonly objects: Map<number, ModelObject>;
  readonly groups: ReadonlyMap<number, PropertyGroup>;
  readonly build: ObjectInstance[];
  /** The extensions that it requires or recommends, and that we lack. */
  readonly notes: string[];
  units?: string;
}

/** 3MF lists four columns of three. */
function readPlacement(attributes: Attributes): ObjectInstance {
  const id = parseNumber(attributes.objectid);
  const path = attributes['p:path'] ?? attributes.path;
  if (!attributes.transform?.trim()) return { id, path, matrix: identity() };
  const columns = attributes.transform.trim().split(/\s+/).map(parseNumber);
  if (columns.length !== 12 || !columns.every(Number.isFinite)) {
    throw new InputError(`3MF places object ${id} with a transform that is not twelve numbers`);
  }
  return { id, path, matrix: new Float64Array(12).map((_, i) => columns[3 * (i % 4) + (i >> 2)]) };
}

function readObject(attributes: Attributes): ModelObject {
  const { id, name = '', pid, pindex = '0', 'pa:modelresolution': resolution = 'fullres' } = attributes;
  const omissions = new Set<Omission>();
  if (attributes['s:slicestackid']) omissions.add('slices');
  if (resolution !== 'fullres' || attributes['s:meshresolution'] === 'lowres') omissions.add('standIn');
  if (attributes.materialid ?? attributes.colorid) omissions.add('draftColor');
  return { id: parseNumber(id), name, pid: parseNumber(pid), pindex: parseNumber(pindex), components: [], omissions };
}

/** Notes what an element within an object asks for, and does not get. */
function noteOmissions(name: string, attributes: Attributes, { omissions }: ModelObject): void {
  if (name === 'booleanshape') omissions.add((attributes.operation ?? 'union') === 'union' ? 'union' : 'cut');
  if (name === 'displacementmesh') omissions.add('displacement');
  if ((attributes['b2:ballmode'] ?? attributes.ballmode ?? 'none') !== 'none') omissions.add('balls');
  if ((attributes.clippingmode ?? 'none') !== 'none') omissions.add('clipping');
  if (attributes['v:volumeid'] ?? attributes.volumeid) omissions.add('volumetric');
  if (name === 'texturevertices' || (attributes.materialid ?? attributes.colorid)) omissions.add('draftColor');
}

function lackedExtensions(attributes: Attributes, namespaces: Namespaces): string[] {
  return ['required', 'recommended'].flatMap((need) => {
    const prefixes = attributes[`${need}extensions`]?.match(/\S+/g) ?? [];
    const lacked = prefixes.filter((prefix) => !namespaces.isRead(prefix)).map((p) => namespaces.uriOf(p) ?? p);
    const what = `${need} extension${lacked.length > 1 ? 's' : ''}`;
    return lacked.length > 0 ? `shown without the ${what} ${lacked.join(', ')}` : [];
  });
}

export async function readModelPart(
  zip: Zip,
  entry: ZipEntry,
  palette: Palette,
  pause: (byteCount: number) => Promise<void>,
): Promise<ModelPart> {
  const groupReader = new GroupReader(palette, zip);
  const part: ModelPart = { objects: new Map(), groups: groupReader.groups, build: [], notes: [] };
  const namespaces = new Namespaces();
  /** How deep we are in an element that is skipped, with all that it holds. */
  let unreadDepth = 0;
  let object: ModelObject | undefined;
  let mesh: MeshLists | undefined;
  const meshLists = new Map([
    ['vertex', new RecordReader(['x', 'y', 'z'], (records, end) => mesh?.addVertices(records, end))],
    ['triangle', new RecordReader(TRIANGLE_ATTRIBUTES, (records, end) => mesh?.addTriangles(records, end))],
    ['beam', new RecordReader(['v1', 'v2'], (records, end) => mesh?.addBeams(records, end))],
  ]);
  // The parser reads the first element of a list, and those like it that follow are taken from the bytes.
  let list: { reader: RecordReader; spelling: Spelling } | undefined;

  function read(name: string, attributes: Attributes): void {
    if (object) noteOmissions(name, attributes, object);
    if (mesh) meshLists.get(name)?.addParsed(attributes);
    else if (name === 'model') {
      part.units = attributes.unit;
      part.notes.push(...lackedExtensions(attributes, namespaces));
    } else if (name === 'item') part.build.push(readPlacement(attributes));
    else if (name === 'component' || name === 'booleanshape' || (name === 'boolean' && object?.omissions.has('union')))
      object?.components.push(readPlacement(attributes));
    else if ((name === 'mesh' || name === 'displacementmesh') && object) mesh = object.mesh = new MeshLists();
    else if (name === 'object') {
      object = readObject(attributes);
      part.objects.set(object.id, object);
    } else groupReader.open(name, attributes);
  }

  function open(name: string, given: Attributes, fullName: string): void {
    const attributes = namespaces.enter(fullName, given);
    list = undefined;
    if (unreadDepth === 0 && namespaces.isReadElement(fullName)) read(name, attributes);
    else if (unreadDepth++ === 0 && object) {
      object.hasUnread = true;
      if (namespaces.usualName(fullName) === 'v:volumedata') object.omissions.add('volumetric');
    }
  }

  function close(name: string, fullName: string): void {
    // Where an element declared its own prefix, the same name may mean something else in the next.
    const hadDeclarations = namespaces.leave();
    list = undefined;
    if (unreadDepth > 0) {
      unreadDepth--;
      return;
    }
    if (name === 'mesh' || name === 'displacementmesh') mesh = undefined;
    if (name === 'object') object = undefined;
    const reader = mesh ? meshLists.get(name) : name === 'tex2coord' ? groupReader.coordinates : undefined;
    if (reader && !hadDeclarations)
      list = { reader, spelling: { opening: Buffer.from(`<${fullName}`), paint: Buffer.from(namespaces.paintName()) } };
  }

  const shortcut = (bytes: Buffer, at: number): number => list?.reader.addFromBytes(bytes, at, list.spelling) ?? at;
  await parseXml(zip, entry, { open, close, shortcut, pause });
  return part;
}
