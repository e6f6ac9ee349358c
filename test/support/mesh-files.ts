// One shape, written in each format as an ordinary exporter would.
import { crc32, deflateRawSync } from 'node:zlib';

export interface Shape {
  readonly vertices: number[][];
  readonly faces: number[][];
}

/** A torus of 4 × sides² triangles, with six decimals in each coordinate. */
export function torus(sides: number): Shape {
  const [vertices, faces]: number[][][] = [[], []];
  const at = (ring: number, side: number) => (ring % (2 * sides)) * sides + (side % sides);
  for (let ring = 0; ring < 2 * sides; ring++) {
    for (let side = 0; side < sides; side++) {
      const [around, tube] = [(Math.PI * ring) / sides, (2 * Math.PI * side) / sides];
      const radius = 2 + Math.cos(tube);
      const point = [radius * Math.cos(around), radius * Math.sin(around), Math.sin(tube)];
      vertices.push(point.map((value) => Math.round(value * 1e6) / 1e6 + 0));
      faces.push([at(ring, side), at(ring + 1, side), at(ring + 1, side + 1)]);
      faces.push([at(ring, side), at(ring + 1, side + 1), at(ring, side + 1)]);
    }
  }
  return { vertices, faces };
}

const decimals = (point: number[]) => point.map((value) => value.toFixed(6)).join(' ');
const text = (...lines: (string | string[])[]) => Buffer.from(`${lines.flat().join('\n')}\n`);
const countedFaces = ({ faces }: Shape) => faces.map((face) => `${face.length} ${face.join(' ')}`);
const bytesOf = (array: Float32Array | Uint32Array | Uint16Array) => Buffer.from(array.buffer);
const u32 = (...values: number[]) => bytesOf(Uint32Array.from(values));
const u16 = (...values: number[]) => bytesOf(Uint16Array.from(values));

const plyHeader = ({ vertices, faces }: Shape, encoding: string) => [
  `ply\nformat ${encoding} 1.0\nelement vertex ${vertices.length}`,
  'property float x\nproperty float y\nproperty float z',
  `element face ${faces.length}\nproperty list uchar int vertex_indices\nend_header`,
];

function binaryPly(shape: Shape, isLittleEndian: boolean): Buffer {
  const view = new DataView(new ArrayBuffer(shape.vertices.length * 12 + shape.faces.length * 13));
  for (const [i, value] of shape.vertices.flat().entries()) view.setFloat32(i * 4, value, isLittleEndian);
  shape.faces.forEach((face, i) => {
    const at = shape.vertices.length * 12 + i * 13;
    view.setUint8(at, 3);
    for (let k = 0; k < 3; k++) view.setInt32(at + 1 + 4 * k, face[k], isLittleEndian);
  });
  const header = plyHeader(shape, `binary_${isLittleEndian ? 'little' : 'big'}_endian`);
  return Buffer.concat([text(header), Buffer.from(view.buffer)]);
}

export function binaryStl({ vertices, faces }: Shape, header = '', words: number[] = []): Buffer {
  const bytes = Buffer.alloc(84 + 50 * faces.length);
  bytes.write(header, 'latin1');
  bytes.writeUInt32LE(faces.length, 80);
  faces.forEach((face, i) => {
    for (let k = 0; k < 9; k++) bytes.writeFloatLE(vertices[face[Math.floor(k / 3)]][k % 3], 96 + 50 * i + 4 * k);
    bytes.writeUInt16LE(words[i] ?? 0, 132 + 50 * i);
  });
  return bytes;
}

function textStl({ vertices, faces }: Shape): Buffer {
  const lines = vertices.map((point) => `    vertex ${decimals(point)}\n`);
  const facet = (face: number[]) =>
    `facet normal 0.000000 0.000000 0.000000\n  outer loop\n${face.map((i) => lines[i]).join('')}  endloop\nendfacet`;
  return text('solid shape', faces.map(facet), 'endsolid shape');
}

/** Each number that is written as a string, such as `'0.5'`, is a float. */
export function binaryOff(keyword: string, numbers: (number | string)[]): Buffer {
  const body = Buffer.alloc(4 * numbers.length);
  for (const [i, value] of numbers.entries()) {
    if (typeof value === 'string') body.writeFloatBE(Number(value), 4 * i);
    else body.writeInt32BE(value, 4 * i);
  }
  return Buffer.concat([Buffer.from(`${keyword} BINARY\n`), body]);
}

function glb({ vertices, faces }: Shape): Buffer {
  const [positions, indices] = [bytesOf(Float32Array.from(vertices.flat())), bytesOf(Uint32Array.from(faces.flat()))];
  const extreme = (pick: typeof Math.min) => vertices.reduce((a, b) => a.map((value, k) => pick(value, b[k])));
  const json = JSON.stringify({
    asset: { version: '2.0' },
    scene: 0,
    scenes: [{ nodes: [0] }],
    nodes: [{ mesh: 0 }],
    meshes: [{ primitives: [{ attributes: { POSITION: 0 }, indices: 1 }] }],
    accessors: [
      {
        bufferView: 0,
        componentType: 5126,
        count: vertices.length,
        type: 'VEC3',
        min: extreme(Math.min),
        max: extreme(Math.max),
      },
      { bufferView: 1, componentType: 5125, count: faces.length * 3, type: 'SCALAR' },
    ],
    bufferViews: [
      { buffer: 0, byteLength: positions.length },
      { buffer: 0, byteOffset: positions.length, byteLength: indices.length },
    ],
    buffers: [{ byteLength: positions.length + indices.length }],
  });
  const padded = Buffer.from(json.padEnd(Math.ceil(json.length / 4) * 4));
  const size = positions.length + indices.length;
  const header = [Buffer.from('glTF'), u32(2, 28 + padded.length + size, padded.length), Buffer.from('JSON')];
  return Buffer.concat([...header, padded, u32(size), Buffer.from('BIN\0'), positions, indices]);
}

function zip(files: Record<string, Buffer>): Buffer {
  const [entries, directory]: Buffer[][] = [[], []];
  const sizeOf = (parts: Buffer[]) => parts.reduce((sum, { length }) => sum + length, 0);
  for (const [name, data] of Object.entries(files)) {
    const packed = deflateRawSync(data);
    const shared = [u16(20, 0, 8, 0, 33), u32(crc32(data), packed.length, data.length), u16(name.length, 0)];
    directory.push(u32(0x02014b50), u16(20), ...shared, u16(0, 0, 0), u32(0, sizeOf(entries)), Buffer.from(name));
    entries.push(u32(0x04034b50), ...shared, Buffer.from(name), packed);
  }
  const count = Object.keys(files).length;
  const end = [u32(0x06054b50), u16(0, 0, count, count), u32(sizeOf(directory), sizeOf(entries)), u16(0)];
  return Buffer.concat([...entries, ...directory, ...end]);
}

const threeMf = ({ vertices, faces }: Shape) =>
  zip({
    '_rels/.rels': text(
      '<Relationships xmlns="http://schemas.openxmlformats.org/package/2006/relationships">',
      '<Relationship Target="/3D/3dmodel.model" Id="a" Type="http://schemas.microsoft.com/3dmanufacturing/2013/01/3dmodel"/>',
      '</Relationships>',
    ),
    '3D/3dmodel.model': text(
      '<model unit="millimeter" xmlns="http://schemas.microsoft.com/3dmanufacturing/core/2015/02">',
      '<resources><object id="1" type="model"><mesh><vertices>',
      vertices.map(([x, y, z]) => `<vertex x="${x}" y="${y}" z="${z}"/>`),
      '</vertices><triangles>',
      faces.map(([a, b, c]) => `<triangle v1="${a}" v2="${b}" v3="${c}"/>`),
      '</triangles></mesh></object></resources><build><item objectid="1"/></build></model>',
    ),
  });

/** By a file name that says the format. All but `points.xyz` hold the surface. */
export const WRITERS: Record<string, (shape: Shape) => Buffer> = {
  'text.obj': ({ vertices, faces }) =>
    text(
      vertices.map((point) => `v ${decimals(point)}`),
      faces.map((face) => `f ${face.map((i) => i + 1).join(' ')}`),
    ),
  'binary.stl': binaryStl,
  'text.stl': textStl,
  'binary.ply': (shape) => binaryPly(shape, true),
  'big-endian.ply': (shape) => binaryPly(shape, false),
  'text.ply': (shape) => text(plyHeader(shape, 'ascii'), shape.vertices.map(decimals), countedFaces(shape)),
  'text.off': (shape) =>
    text(`OFF\n${shape.vertices.length} ${shape.faces.length} 0`, shape.vertices.map(decimals), countedFaces(shape)),
  'points.xyz': ({ vertices }) => text(vertices.map(decimals)),
  'binary.glb': glb,
  'zipped.3mf': threeMf,
};
