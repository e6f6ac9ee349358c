// Writers of PCD, LAS, NumPy and COLMAP files. Types have NumPy's names, such as `u2`.
import { zipOf } from './3mf.ts';

const SETTERS = { i: 'Int', u: 'Uint', f: 'Float' };

export function packed(type: string, values, isLittleEndian = true): Buffer {
  const size = Number(type[1]);
  const isBig = size === 8 && type[0] !== 'f';
  const view = new DataView(new ArrayBuffer(values.length * size));
  const setter = `set${isBig ? 'Big' : ''}${SETTERS[type[0]]}${size * 8}`;
  for (const [i, value] of values.entries()) view[setter](i * size, isBig ? BigInt(value) : value, isLittleEndian);
  return Buffer.from(view.buffer);
}

const joined = (...parts) => Buffer.concat(parts.flat(3).map((part) => Buffer.from(part, 'latin1')));

/** LZF that looks for no repeats but those of the last byte. */
function lzf(bytes: Buffer): Buffer {
  const out: number[] = [];
  for (let at = 0; at < bytes.length; ) {
    let run = 0;
    while (at > 0 && run < 264 && bytes[at + run] === bytes[at - 1]) run++;
    out.push(...(run < 3 ? [0, bytes[at]] : run < 9 ? [(run - 2) << 5, 0] : [7 << 5, run - 9, 0]));
    at += run < 3 ? 1 : run;
  }
  return Buffer.from(out);
}

/** A field is its name, its type, and a number or an array for each point. */
export function pcdOf(encoding: string, fields, height = 1): Buffer {
  const points = [...fields[0][2].keys()];
  const line = (word) => fields.map(word).join(' ');
  const header =
    `# .PCD v0.7\nVERSION 0.7\nFIELDS ${line(([name]) => name)}\nSIZE ${line(([, type]) => type[1])}\n` +
    `TYPE ${line(([, type]) => type[0].toUpperCase())}\nCOUNT ${line(([, , [first]]) => first.length ?? 1)}\n` +
    `WIDTH ${points.length / height}\nHEIGHT ${height}\nPOINTS ${points.length}\nDATA ${encoding}\n`;
  const stored = fields.filter(([name]) => encoding === 'binary' || name !== '_');
  if (encoding === 'ascii')
    return joined(
      header,
      points.map((i) => `${stored.flatMap(([, , values]) => values[i]).join(' ')}\n`),
    );
  if (encoding === 'binary')
    return joined(
      header,
      points.map((i) => stored.map(([, type, values]) => packed(type, [values[i]].flat()))),
    );
  const plain = joined(stored.map(([, type, values]) => packed(type, values.flat())));
  return joined(header, packed('u4', [lzf(plain).length, plain.length]), lzf(plain));
}

export const rawNpy = (descr: string, shape, data, isFortran = false): Buffer => {
  const header = `{'descr': ${descr}, 'fortran_order': ${isFortran ? 'True' : 'False'}, 'shape': (${shape.join(', ')},), }`;
  return joined('\x93NUMPY\x01\0', packed('u2', [118]), `${header.padEnd(117)}\n`, data);
};

export const transposed = (rows) => rows[0].map((_, column) => rows.map((row) => row[column]));

export function npyOf(rows, descr = '<f8', isFortran = false): Buffer {
  const shape = Array.isArray(rows[0]) ? [rows.length, rows[0].length] : [rows.length];
  const data = packed(descr.slice(1), (isFortran ? transposed(rows) : rows).flat(), descr[0] !== '>');
  return rawNpy(`'${descr}'`, shape, data, isFortran);
}

export const npzOf = (arrays): Buffer =>
  Buffer.from(zipOf(Object.fromEntries(Object.entries(arrays).map(([name, bytes]) => [`${name}.npy`, bytes]))));

/** One record of a point format from 0 to 10, after tables 7 to 23 of the specification. */
function lasRecord(format: number, { xyz, intensity = 0, kind = 0, echo = 1, time = 0, rgb = [0, 0, 0], extra = '' }) {
  const start = [packed('i4', xyz), packed('u2', [intensity])];
  const middle = packed(
    'u1',
    format < 6 ? [echo | (5 << 3), kind, 0, 0, 0, 0] : [echo | (5 << 4), 0, kind, 0, 0, 0, 0, 0],
  );
  const part = (formats, bytes) => (formats.includes(format) ? bytes : '');
  return joined(
    start,
    middle,
    part([1, 3, 4, 5, 6, 7, 8, 9, 10], packed('f8', [time])),
    part([2, 3, 5, 7, 8, 10], packed('u2', rgb)),
    part([8, 10], Buffer.alloc(2)),
    part([4, 5, 9, 10], Buffer.alloc(29)),
    extra,
  );
}

/** Each of `records` is a user, an id and the content. */
export function lasOf(points, { format = 3, scale = [0.01, 0.01, 0.01], offset = [0, 0, 0], records = [] } = {}) {
  const header = Buffer.alloc(format < 6 ? 227 : 375);
  const rows = points.map((point) => lasRecord(format, point));
  const variable = joined(
    records.map(([user, id, bytes]) => [
      `\0\0${user.padEnd(16, '\0')}`,
      packed('u2', [id, bytes.length]),
      Buffer.alloc(32),
      bytes,
    ]),
  );
  header.write('LASF');
  header.set([1, format < 6 ? 2 : 4], 24);
  header.set(
    joined(packed('u2', [header.length]), packed('u4', [header.length + variable.length, records.length])),
    94,
  );
  header.set(joined(packed('u1', [format]), packed('u2', [rows[0].length])), 104);
  header.writeUInt32LE(points.length, format < 6 ? 107 : 247);
  header.set(packed('f8', [...scale, ...offset]), 131);
  return joined(header, variable, rows);
}

/** LAZ stores the first point of a chunk as it is, so a file of one point needs no coder. */
export function lazOfOnePoint(point): Buffer {
  const items = packed('u2', [1, 6, 20, 2]);
  const laszip = joined(packed('u2', [2, 0, 0x202, 0]), packed('u4', [0, 50_000]), packed('i8', [-1, -1]), items);
  const las = lasOf([point], { format: 0, records: [['laszip encoded', 22204, laszip]] });
  las[104] |= 128;
  const table = [packed('u4', [0, 1]), Buffer.alloc(16)];
  return joined(las.subarray(0, -20), packed('i8', [las.length + 12]), las.subarray(-20), Buffer.alloc(4), table);
}

/** Point format 9, with each point in a chunk of its own, which then needs only a layer of waveforms to be passed over. */
export function layeredLaz(points): Buffer {
  const head = lasOf(points, { format: 9 }).subarray(0, 375);
  head[104] |= 128;
  const chunks = points.map((point) => [lasRecord(9, point), packed('u4', [1, ...Array(9).fill(0), 4]), 'wave']);
  return joined(head, packed('i8', [375 + 8 + joined(chunks).length]), chunks, Buffer.alloc(8));
}

/** Each point is an id, x, y, z, a color, an error and its track. */
export const colmapBinary = (points): Buffer =>
  joined(
    packed('u8', [points.length]),
    points.map((point) => [
      [packed('u8', [point[0]]), packed('f8', point.slice(1, 4)), packed('u1', point.slice(4, 7))],
      [packed('f8', [point[7]]), packed('u8', [point.length / 2 - 4]), packed('u4', point.slice(8))],
    ]),
  );

export const colmapText = (points): Buffer =>
  joined(
    `# 3D point list with one line of data per point:\n# Number of points: ${points.length}, mean track length: 2\n`,
    points.map((point) => `${point.join(' ')}\n`),
  );

export const PCD_FIELDS = [
  ['x', 'f4', [0.5, 1, 2, 3]],
  ['y', 'f4', [0, -1, 4, 2]],
  ['z', 'f8', [1, 2, 3, 5]],
  ['_', 'u1', Array(4).fill([9, 9, 9])],
  ['rgba', 'u4', [0xffff0000, 0xff00ff00, 0xff0000ff, 0x00ffffff]],
  ['normal_x', 'f4', [0, 0, 0, 1]],
  ['normal_y', 'f4', [0, 0, 1, 0]],
  ['normal_z', 'f4', [1, 1, 0, 0]],
  ['curvature', 'f4', [0, 0, 0, 0]],
  ['Label', 'i2', [-3, 7, 7, 300]],
  ['pair', 'u1', [1, 2, 3, 4].map((value) => [value, 2 * value])],
];

export const LAS_POINTS = [
  { xyz: [1, 2, 3], intensity: 10, kind: 2, echo: 1, time: 300_000_000.25, rgb: [65_535, 0, 0] },
  { xyz: [-100, 250, 7], intensity: 60_000, kind: 6, echo: 3, time: 300_000_001.5, rgb: [0, 65_535, 0] },
];

export const COLMAP_POINTS = [
  [1, 0.5, -1, 2, 255, 0, 0, 0.25, 1, 7, 2, 9],
  [5, 1.5, 3, -4, 0, 0, 255, 1.5, 1, 8, 2, 10, 3, 0],
  [6, 2.5, 0, 1, 0, 255, 0, -1],
];

export const CORNERS = [
  [0.5, 0, 0],
  [1, 0, 0],
  [0, 1, 0],
  [0, 0, 2],
];

/** For the fuzz test. */
export const SCAN_SAMPLES: Record<string, Buffer> = {
  'text.pcd': pcdOf('ascii', PCD_FIELDS),
  'binary.pcd': pcdOf('binary', PCD_FIELDS),
  'packed.pcd': pcdOf('binary_compressed', PCD_FIELDS),
  'old.las': lasOf(LAS_POINTS, { records: [['LASF_Projection', 34735, packed('u2', [1, 1, 0, 1, 3076, 0, 1, 9002])]] }),
  'new.las': lasOf(
    LAS_POINTS.map((point, i) => ({ ...point, extra: packed('u1', [i]) })),
    {
      format: 8,
      records: [
        ['LASF_Spec', 4, '\0\0\x01\0tree'.padEnd(192, '\0')],
        ['LASF_Projection', 2112, 'GEOGCS["a",UNIT["degree",0.0174]]'],
      ],
    },
  ),
  'one.laz': lazOfOnePoint(LAS_POINTS[0]),
  'layers.laz': layeredLaz(LAS_POINTS),
  'wide.npy': npyOf(CORNERS.map((point, i) => [...point, 0, 0.6, 0.8, i])),
  'members.npy': rawNpy("[('xyz', '<f4', (3,)), ('heat', '<f4')]", [3], packed('f4', CORNERS.flat())),
  'mesh.npz': npzOf({ vertices: npyOf(CORNERS), faces: npyOf([[0, 1, 2, 3]], '<i4') }),
  'binary.colmap': colmapBinary(COLMAP_POINTS),
  'text.colmap': colmapText(COLMAP_POINTS),
};
