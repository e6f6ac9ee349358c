import { Growable } from '../../geometry/growable.ts';
import { NO_VALUE } from '../../geometry/mesh.ts';
import { identity, type Matrix } from '../../math/matrix.ts';
import { InputError } from '../reader.ts';
import { type Group, GroupReader, type Palette } from './palette.ts';
import { PAINT, parseNumber, RECORD_LENGTH, RecordReader } from './records.ts';
import { type Attributes, localName, parseXml } from './xml.ts';
import type { Zip, ZipEntry } from './zip.ts';

/** A use of an object, by a component or by an item of the build. */
export interface Placement {
  readonly id: number;
  /** The part that holds the object, if it is not this one. */
  readonly path?: string;
  readonly matrix: Matrix;
}

/** A mesh as the file lists it. The last two lists end at the last triangle that has a value. */
export class MeshLists {
  readonly positions = new Growable(Float64Array);
  readonly corners = new Growable(Uint32Array);
  readonly beams = new Growable(Uint32Array);
  /** `pid`, `p1`, `p2` and `p3` for each triangle, or NO_VALUE. */
  readonly properties = new Growable(Uint32Array);
  /** The filament painted on each triangle, or 0. */
  readonly filaments = new Growable(Uint32Array);

  addVertices(records: Float64Array, end: number): void {
    const values = this.positions.reserve((3 * end) / RECORD_LENGTH);
    let to = this.positions.length;
    for (let at = 0; at < end; at += RECORD_LENGTH) for (let k = 0; k < 3; k++) values[to++] = records[at + k];
    this.positions.length = to;
  }

  addTriangles(records: Float64Array, end: number): void {
    let triangle = this.corners.length / 3;
    appendIndices(this.corners, records, 0, end, 3);
    for (let at = 0; at < end; at += RECORD_LENGTH, triangle++) {
      if (records[at + 3] >= 0 || records[at + 4] >= 0) {
        this.properties.padTo(4 * triangle, NO_VALUE);
        appendIndices(this.properties, records, at + 3, at + RECORD_LENGTH, 4);
      }
      if (records[at + PAINT] > 0) {
        this.filaments.padTo(triangle, 0);
        this.filaments.push(records[at + PAINT]);
      }
    }
  }
}

/** Appends `width` numbers of each record. */
function appendIndices(
  list: Growable<Uint32Array>,
  records: Float64Array,
  start: number,
  end: number,
  width: number,
): void {
  const values = list.reserve(width * Math.ceil((end - start) / RECORD_LENGTH));
  let to = list.length;
  for (let at = start; at < end; at += RECORD_LENGTH) {
    for (let i = at; i < at + width; i++)
      values[to++] = records[i] >= 0 && records[i] < NO_VALUE ? records[i] : NO_VALUE;
  }
  list.length = to;
}

export interface ModelObject {
  readonly id: number;
  readonly name: string;
  /** The group and entry for triangles that name none. */
  readonly pid: number;
  readonly pindex: number;
  readonly components: Placement[];
  mesh?: MeshLists;
}

/** One `.model` file of the archive. Ids mean something only within their part. */
export interface ModelPart {
  readonly objects: Map<number, ModelObject>;
  readonly groups: ReadonlyMap<number, Group>;
  readonly build: Placement[];
  units: string;
}

/** 3MF lists four columns of three. */
function readPlacement(attributes: Attributes): Placement {
  const id = parseNumber(attributes.objectid);
  const path = Object.entries(attributes).find(([name]) => localName(name) === 'path')?.[1];
  if (!attributes.transform?.trim()) return { id, path, matrix: identity() };
  const columns = attributes.transform.trim().split(/\s+/).map(parseNumber);
  if (columns.length !== 12 || !columns.every(Number.isFinite)) {
    throw new InputError(`3MF places object ${id} with a transform that is not twelve numbers`);
  }
  return { id, path, matrix: new Float64Array(12).map((_, i) => columns[3 * (i % 4) + (i >> 2)]) };
}

function readObject({ id, name = '', pid, pindex = '0' }: Attributes): ModelObject {
  return { id: parseNumber(id), name, pid: parseNumber(pid), pindex: parseNumber(pindex), components: [] };
}

export async function readModelPart(
  zip: Zip,
  entry: ZipEntry,
  palette: Palette,
  pause: (byteCount: number) => Promise<void>,
): Promise<ModelPart> {
  const groupReader = new GroupReader(palette, zip);
  const part: ModelPart = { objects: new Map(), groups: groupReader.groups, build: [], units: 'millimeter' };
  let object: ModelObject | undefined;
  let mesh: MeshLists | undefined;
  const meshLists = new Map([
    ['vertex', new RecordReader(['x', 'y', 'z'], (records, end) => mesh?.addVertices(records, end))],
    [
      'triangle',
      new RecordReader(['v1', 'v2', 'v3', 'pid', 'p1', 'p2', 'p3'], (records, end) => mesh?.addTriangles(records, end)),
    ],
    ['beam', new RecordReader(['v1', 'v2'], (records, end) => mesh && appendIndices(mesh.beams, records, 0, end, 2))],
  ]);
  // The parser reads the first element of a list, and those like it that follow are taken from the bytes.
  let list: { reader: RecordReader; opening: Buffer } | undefined;

  function open(name: string, attributes: Attributes): void {
    if (mesh) meshLists.get(name)?.addParsed(attributes);
    else if (name === 'model') part.units = attributes.unit ?? part.units;
    else if (name === 'item') part.build.push(readPlacement(attributes));
    else if (name === 'component') object?.components.push(readPlacement(attributes));
    else if (name === 'mesh' && object) mesh = object.mesh = new MeshLists();
    else if (name === 'object') {
      object = readObject(attributes);
      part.objects.set(object.id, object);
    } else groupReader.open(name, attributes);
    list = undefined;
  }

  function close(name: string, fullName: string): void {
    if (name === 'mesh') mesh = undefined;
    const reader = mesh ? meshLists.get(name) : name === 'tex2coord' ? groupReader.coordinates : undefined;
    list = reader && { reader, opening: Buffer.from(`<${fullName}`) };
  }

  const shortcut = (bytes: Buffer, at: number): number => list?.reader.addFromBytes(bytes, at, list.opening) ?? at;
  await parseXml(zip, entry, { open, close, shortcut, pause });
  return part;
}
