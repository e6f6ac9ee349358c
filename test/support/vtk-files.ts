// Writes VTK files from plain lists, as the VTK User's Guide lays them out.
import { deflateSync } from 'node:zlib';

export interface Grid {
  points: number[][];
  /** Each is its type and then its nodes. */
  cells: number[][];
  pointData?: Record<string, number[][]>;
  cellData?: Record<string, number[][]>;
}

// biome-ignore format: a table
export const CUBE_CORNERS = [[0, 0, 0], [1, 0, 0], [1, 1, 0], [0, 1, 0], [0, 0, 1], [1, 0, 1], [1, 1, 1], [0, 1, 1]];

/** `size`³ unit cubes, each made into cells from its eight corners. */
export function block(size: number, cellsOf = (corners: number[]) => [[12, ...corners]]): Grid {
  const at = (i: number, n: number) => [i % n, Math.floor(i / n) % n, Math.floor(i / n / n)];
  const side = size + 1;
  const cells = Array.from({ length: size ** 3 }, (_, i) => at(i, size)).flatMap(([x, y, z]) =>
    cellsOf(CUBE_CORNERS.map(([dx, dy, dz]) => x + dx + side * (y + dy + side * (z + dz)))),
  );
  return { points: Array.from({ length: side ** 3 }, (_, i) => at(i, side)), cells };
}

/** For `block`: each word has the corners of a cell. */
export const split = (type: number, words: string) => (corners: number[]) =>
  words.split(' ').map((word) => [type, ...[...word].map((digit) => corners[+digit])]);

/** Half of them are inside out. */
export const TETRAHEDRA = split(10, '0126 0326 0376 0476 0456 0156');

/** Its faces are wound both ways. */
export const polyhedron = (corners: number[]) => [
  [42, 6, ...split(4, '0123 4567 0154 3267 0374 1265')(corners).flat()],
];

function pack(values: number[], type: string, isBigEndian: boolean): Buffer {
  const size = Number(/\d+/.exec(type)) / 8;
  const view = new DataView(new ArrayBuffer(values.length * size));
  const isBig = /nt64/.test(type);
  const setter = `set${isBig ? 'Big' : ''}${type.replace('UInt', 'Uint')}`;
  for (const [i, value] of values.entries()) view[setter](i * size, isBig ? BigInt(value) : value, !isBigEndian);
  return Buffer.from(view.buffer);
}

function endsOf(lists: number[][]): number[] {
  let end = 0;
  return lists.map(({ length }) => {
    end += length;
    return end;
  });
}

export function legacyVtk({ points, cells, pointData, cellData }: Grid, isBinary = false, version = '4.2'): Buffer {
  const array = (values: number[], type: string) => [isBinary ? pack(values, type, true) : values.join(' '), '\n'];
  const nodes = cells.map((cell) => cell.slice(1));
  const data = (keyword: string, count: number, arrays: Grid['pointData'] = {}) => [
    `${keyword} ${count}\nFIELD FieldData ${Object.keys(arrays).length}\n`,
    ...Object.entries(arrays).flatMap(([name, rows]) => [
      `${encodeURIComponent(name)} ${rows[0].length} ${count} double\n`,
      ...array(rows.flat(), 'Float64'),
      `METADATA\nCOMPONENT_NAMES\n${'\n'.repeat(rows[0].length)}INFORMATION 0\n\n`,
    ]),
  ];
  const parts = [
    `# vtk DataFile Version ${version}\n\n${isBinary ? 'BINARY' : 'ASCII'}\nDATASET UNSTRUCTURED_GRID\n`,
    `POINTS ${points.length} double\n`,
    ...array(points.flat(), 'Float64'),
    ...(version === '5.1'
      ? [
          `CELLS ${cells.length + 1} ${nodes.flat().length}\nOFFSETS vtktypeint64\n`,
          ...array([0, ...endsOf(nodes)], 'Int64'),
          'CONNECTIVITY vtktypeint32\n',
          ...array(nodes.flat(), 'Int32'),
        ]
      : [
          `CELLS ${cells.length} ${cells.flat().length}\n`,
          ...array(
            nodes.flatMap((each) => [each.length, ...each]),
            'Int32',
          ),
        ]),
    `CELL_TYPES ${cells.length}\n`,
    ...array(
      cells.map(([type]) => type),
      'Int32',
    ),
    ...data('POINT_DATA', points.length, pointData),
    ...data('CELL_DATA', cells.length, cellData),
  ];
  return Buffer.concat(parts.map((part) => Buffer.from(part)));
}

const BLOCK_SIZE = 96;

/** `format` is ascii, binary, or the encoding of appended data: raw or base64. */
export function vtu(
  pieces: Grid[],
  { format = 'ascii', isPacked = false, header = 'UInt32', isBigEndian = false } = {},
): Buffer {
  let appended = '';
  function array(name: string, type: string, values: number[], width = 1): string {
    const start = `<DataArray type="${type}" Name="${name}" NumberOfComponents="${width}" format=`;
    if (format === 'ascii')
      return `${start}"ascii">\n${values.join(' ')}\n<InformationKey name="a">1</InformationKey></DataArray>`;
    const bytes = pack(values, type, isBigEndian);
    const blocks = Array.from({ length: Math.ceil(bytes.length / BLOCK_SIZE) }, (_, i) =>
      deflateSync(bytes.subarray(i * BLOCK_SIZE, (i + 1) * BLOCK_SIZE)),
    );
    const sizes = [blocks.length, BLOCK_SIZE, bytes.length % BLOCK_SIZE, ...blocks.map(({ length }) => length)];
    const text = (
      isPacked
        ? [pack(sizes, header, isBigEndian), Buffer.concat(blocks)]
        : [Buffer.concat([pack([bytes.length], header, isBigEndian), bytes])]
    )
      .map((part) => part.toString(format === 'raw' ? 'latin1' : 'base64'))
      .join('');
    if (format === 'binary') return `${start}"binary">\n  ${text}\n</DataArray>`;
    appended += text;
    return `${start}"appended" offset="${appended.length - text.length}"/>`;
  }
  const data = (arrays: Grid['pointData'] = {}) =>
    Object.entries(arrays).map(([name, rows]) =>
      array(name, name === 'RGB' ? 'UInt8' : 'Float32', rows.flat(), rows[0].length),
    );
  const body = pieces.flatMap(({ points, cells, pointData, cellData }) => {
    const nodes = cells.map(([type, ...rest]) => (type === 42 ? [rest[2]] : rest));
    const faces = cells.map(([type, ...rest]) => (type === 42 ? rest : []));
    return [
      `<Piece NumberOfPoints="${points.length}" NumberOfCells="${cells.length}"><Points>`,
      array('Points', 'Float64', points.flat(), 3),
      '</Points><Cells>',
      array('connectivity', 'Int64', nodes.flat()),
      array('offsets', 'Int32', endsOf(nodes)),
      array(
        'types',
        'UInt8',
        cells.map(([type]) => type),
      ),
      array('faces', 'Int64', faces.flat()),
      array(
        'faceoffsets',
        'Int64',
        endsOf(faces).map((end, i) => (faces[i].length ? end : -1)),
      ),
      '</Cells><PointData>',
      ...data(pointData),
      '</PointData><CellData>',
      ...data(cellData),
      '</CellData></Piece>',
    ];
  });
  const lines = [
    `<?xml version="1.0"?>\n<VTKFile type="UnstructuredGrid" byte_order="${isBigEndian ? 'Big' : 'Little'}Endian"`,
    `header_type="${header}"${isPacked ? ' compressor="vtkZLibDataCompressor"' : ''}><UnstructuredGrid>`,
    ...body,
    '</UnstructuredGrid>',
    appended && `<AppendedData encoding="${format}">\n _${appended}\n</AppendedData>`,
    '</VTKFile>',
  ];
  return Buffer.from(lines.join('\n'), 'latin1');
}

export const legacy = (text: string) => `# vtk DataFile Version 3.0\ntitle\nASCII\nDATASET ${text}\n`;
export const SQUARE = 'POLYDATA\nPOINTS 4 float\n0 0 0 1 0 0\n0 1 0 1 1 0\n';
export const image = (extent: string) =>
  `<VTKFile type="ImageData"><ImageData Origin="1 0 0" Spacing="1 2 3" Direction="0 1 0 1 0 0 0 0 1"><Piece Extent="${extent}"/></ImageData></VTKFile>`;

export const POLYDATA = legacy(
  `${SQUARE}TRIANGLE_STRIPS 1 5\n4 0 1 2 3\nLINES 1 4\n3 0 1 2\nVERTICES 1 2\n1 3\nCELL_DATA 3\nSCALARS a int\n5 6 7\n` +
    'POINT_DATA 4\nNORMALS n float\n0 0 1 0 0 1 0 0 1 0 0 1\nCOLOR_SCALARS c 3\n1 0 0 1 0 0 1 0 0 1 0 0\n' +
    'SCALARS a float 1\nLOOKUP_TABLE t\n1 2\nnan 4\nLOOKUP_TABLE t 1\n0 0 0 1\nFIELD f 1\ns 1 4 string\na\n\nb\nc',
);

const SMALL = {
  ...block(1, (corners) => [...polyhedron(corners), ...TETRAHEDRA(corners).slice(0, 1)]),
  cellData: { a: [[1], [2]] },
};
const FACES = {
  ...SMALL,
  cells: [
    [5, 0, 1, 2],
    [9, 4, 5, 6, 7],
  ],
};

export const VTK_SAMPLES: Record<string, Buffer> = {
  'polygons.vtk': Buffer.from(POLYDATA),
  'text.vtk': legacyVtk(SMALL),
  'binary.vtk': legacyVtk(SMALL, true, '5.1'),
  'faces.vtk': legacyVtk(FACES, true),
  'text.vtu': vtu([SMALL, FACES]),
  'inline.vtu': vtu([SMALL], { format: 'binary', isPacked: true }),
  'raw.vtu': vtu([SMALL], { format: 'raw', header: 'UInt64' }),
  'image.vti': Buffer.from(image('0 2 0 1 0 1')),
};

/** Each word is a point: the middle of those corners of the cube. */
export const middles = (words: string) =>
  words
    .split(' ')
    .map((word) => [0, 1, 2].map((k) => [...word].reduce((sum, at) => sum + CUBE_CORNERS[+at][k], 0) / word.length));
/** The words of a quadratic one. */
export const HEXAHEDRON = '0 1 2 3 4 5 6 7 01 12 23 30 45 56 67 74 04 15 26 37';
