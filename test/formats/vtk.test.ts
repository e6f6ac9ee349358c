import { describe, expect, test } from 'vitest';
import { loadModel } from '../../src/index.ts';
import { cross, dot, vectorAt } from '../../src/math/vector.ts';
import { assertSound, figuresOf, meshOf, read } from '../support/models.ts';
import {
  block,
  CUBE_CORNERS,
  HEXAHEDRON,
  image,
  legacy,
  legacyVtk,
  middles,
  POLYDATA,
  polyhedron,
  SQUARE,
  split,
  TETRAHEDRA,
  vtu,
} from '../support/vtk-files.ts';

async function expectSolid(file, area: number, volume: number) {
  const model = await read(file);
  assertSound(model.scene.root);
  const { positions, triangles } = model.scene.root.mesh;
  const corner = (at: number) => vectorAt(positions, triangles[at]);
  let sum = 0;
  for (let at = 0; at < triangles.length; at += 3) sum += dot(corner(at), cross(corner(at + 1), corner(at + 2))) / 6;
  expect(sum).toBeCloseTo(volume, 4);
  expect(figuresOf(model).area).toBeCloseTo(area, 4);
  return model;
}

const MIXED = {
  ...block(2, (corners) => (corners[0] % 2 ? polyhedron(corners) : [[12, ...corners]])),
  pointData: { 'the place': block(2).points },
  cellData: { number: block(2).cells.map((_, i) => [i - 3]) },
};
const ENCODINGS = Object.fromEntries([
  ...[false, true].flatMap((isBinary) =>
    ['4.2', '5.1'].map((version) => [`legacy ${version} binary=${isBinary}`, legacyVtk(MIXED, isBinary, version)]),
  ),
  ['ascii', vtu([MIXED])],
  ['CRLF and a byte order mark', `\ufeff${legacyVtk(MIXED).toString().replaceAll('\n', '\r\n')}`],
  ...['binary', 'raw', 'base64'].flatMap((format) =>
    [0, 1, 2, 3, 4, 5, 6, 7].map((bits) => {
      const options = { format, isPacked: bits % 2 > 0, header: bits & 2 ? 'UInt64' : 'UInt32', isBigEndian: bits > 3 };
      return [JSON.stringify(options), vtu([MIXED], options)];
    }),
  ),
]);

test.each(Object.keys(ENCODINGS))('reads the surface and the fields from %s', async (name) => {
  const { scene, notes, units } = await expectSolid(ENCODINGS[name], 24, 8);
  const { fields, triangles, positions } = scene.root.mesh;
  expect([notes, units, scene.view.up]).toEqual([[], undefined, 'z']);
  expect(fields.map(({ name }) => name)).toEqual(['the place', 'number']);
  for (const [corner, vertex] of triangles.entries())
    expect(vectorAt(fields[0].values, fields[0].indices[corner])).toEqual(vectorAt(positions, vertex));
  expect([...fields[1].values]).toEqual([-3, -2, -1, 0, 1, 2, 3, 4]);
});

describe('a parallel file', () => {
  const list = `<VTKFile type="PUnstructuredGrid"><PUnstructuredGrid><Piece Source="a.vtu"/><Piece Source="b.vtu"/>
    </PUnstructuredGrid></VTKFile>`;
  const cubeAt = (x: number) => ({
    ...block(1),
    points: block(1).points.map((point) => point.with(0, point[0] + x)),
    cellData: { rank: [[x]] },
  });
  const files = { 'a.vtu': vtu([cubeAt(0)]), 'b.vtu': vtu([cubeAt(1)], { format: 'raw', isPacked: true }) };

  test('joins its pieces, with no wall between them', async () => {
    const model = await read(list, '', files);
    expect([model.format, figuresOf(model).area]).toEqual(['pvtu', 10]);
    expect([...model.scene.root.mesh.fields[0].values]).toEqual([0, 1]);
  });

  test('names a piece that is missing or damaged', async () => {
    await expect(read(list, '', { 'a.vtu': files['a.vtu'] })).rejects.toThrow('b.vtu: not found');
    await expect(read(list, '', { ...files, 'b.vtu': list.slice(0, 60) })).rejects.toThrow(/^b\.vtu: .*cut off/);
  });
});

test('a pressure keeps its small differences, and a flat model is seen face-on', async () => {
  const scalars = 'POINT_DATA 4\nSCALARS p double\nLOOKUP_TABLE default\n101325.001 101325.002 101325.003 101325.004';
  const { scene } = await read(legacy(`${SQUARE}POLYGONS 1 5\n4 0 1 3 2\n${scalars}`));
  const [{ values, offset }] = scene.root.mesh.fields;
  expect(Array.from(values, (value) => Math.round((value + offset - 101325) * 1e6))).toEqual([1000, 2000, 3000, 4000]);
  expect(scene.view).toEqual({ up: 'y', isoAngles: [0, 0] });
});

describe('cells', () => {
  test.each([
    ['tetrahedra', TETRAHEDRA],
    ['voxels', split(11, '01324576')],
    ['hexahedra that are inside out', split(12, '45670123')],
    ['hexahedra that are collapsed to wedges', split(12, '01224566 02334677')],
    ['wedges', split(13, '012456 023467')],
    ['pyramids', split(14, '01236 01546 03746')],
    ['polyhedra', polyhedron],
    ['Lagrange hexahedra', split(72, '01234567')],
  ])('%s show their outer surface', async (name, cellsOf) => {
    // These pyramids do not meet those of the next cube face to face.
    const size = name === 'pyramids' ? 1 : 3;
    expect((await expectSolid(legacyVtk(block(size, cellsOf)), 6 * size ** 2, size ** 3)).notes).toEqual([]);
  });

  const oneCell = (type: number, points: number[][]) => legacyVtk({ points, cells: [[type, ...points.keys()]] });

  test.each([
    [24, '0 1 3 4 01 13 30 04 14 34', 1.5 + Math.sqrt(3) / 2, 1 / 6],
    [25, HEXAHEDRON, 6, 1],
    [26, '0 1 3 4 5 7 01 13 30 45 57 74 04 15 37', 3 + Math.SQRT2, 1 / 2],
    [27, '0 1 2 3 4 01 12 23 30 04 14 24 34', 2 + Math.SQRT2, 1 / 3],
    [29, `${HEXAHEDRON} 07 16 05 36 02 46 06`, 6, 1],
    [31, '0 1 3 4 5 7 01 13 30 45 57 74', 3 + Math.SQRT2, 1 / 2],
  ])('the quadratic type %i uses the nodes between its corners', async (type, words, area, volume) => {
    const { scene } = await expectSolid(oneCell(type, middles(words)), area, volume);
    expect(scene.root.mesh.positions.length / 3).toBe(Math.min(26, words.split(' ').length));
  });

  test('a curved cell bulges, and a note tells when it cannot', async () => {
    const points = middles(HEXAHEDRON).with(8, [0.5, -0.25, 0]);
    expect(figuresOf(await read(oneCell(25, points))).min[1]).toBe(-0.25);
    expect((await expectSolid(oneCell(72, points), 6, 1)).notes).toEqual([
      expect.stringContaining('curvature is lost'),
    ]);
  });

  test.each([
    [12, '01334444'],
    [12, '01344444'],
    [12, '10344444'],
    [12, '44440134'],
    [12, '01340000'],
    [13, '013444'],
    [14, '01344'],
    [14, '10344'],
  ])('type %i, collapsed to a tetrahedron as %s, keeps all its sides', async (type, nodes) => {
    await expectSolid(legacyVtk(block(1, split(type, nodes))), 1.5 + Math.sqrt(3) / 2, 1 / 6);
  });

  test('tetrahedra that are written as hexahedra meet face to face, whether or not they share points', async () => {
    const cellsOf = (corners) => TETRAHEDRA(corners).map(([, ...nodes]) => [12, ...nodes, ...Array(4).fill(nodes[3])]);
    const { points, cells } = block(3, cellsOf);
    await expectSolid(legacyVtk({ points, cells }), 54, 27);
    const ownPoints = cells.flatMap(([, ...nodes]) => nodes.map((node) => points[node]));
    const ownCells = cells.map((_, cell) => [12, ...Array.from({ length: 8 }, (_, k) => cell * 8 + k)]);
    await expectSolid(legacyVtk({ points: ownPoints, cells: ownCells }), 54, 27);
  });

  test.each([0, 13])('cell %i counts once if it is written twice', async (cell) => {
    const { points, cells } = block(3);
    const turned = [12, ...cells[cell].slice(5), ...cells[cell].slice(1, 5)];
    const { notes } = await expectSolid(legacyVtk({ points, cells: [...cells, turned] }), 54, 27);
    expect(notes).toEqual(['left out 1 repeated cell']);
  });

  test.each([0, 13])('so does polyhedron %i', async (cell) => {
    const { points, cells } = block(3, polyhedron);
    const { notes } = await expectSolid(legacyVtk({ points, cells: [...cells, cells[cell]] }), 54, 27);
    expect(notes).toEqual(['left out 1 repeated cell']);
  });

  test.each(['4567', '5467'])(
    "a flat tetrahedron, as Delaunay leaves on a grid, takes its neighbors' winding: %s",
    async (flat) => {
      const cellsOf = (corners) => [...TETRAHEDRA(corners), ...split(10, flat)(corners)];
      await expectSolid(legacyVtk(block(1, cellsOf)), 6, 1);
    },
  );

  test('a round grid closes at its seam, where sin 2π is not quite 0', async () => {
    const points = [0, 1].flatMap((z) =>
      [0, 1, 2, 3, 4].flatMap((k) =>
        [1, 2].map((r) => [r * Math.cos((k * Math.PI) / 2), r * Math.sin((k * Math.PI) / 2), z]),
      ),
    );
    const file = legacy(`STRUCTURED_GRID\nDIMENSIONS 2 5 2\nPOINTS 20 double\n${points.flat().join(' ')}\n`);
    await expectSolid(file, 12 + 12 * Math.SQRT2, 6);
  });

  test('a quadratic line passes through its middle', async () => {
    expect([...(await meshOf(oneCell(21, middles('0 1 2')))).lines]).toEqual([0, 2, 2, 1]);
  });

  test('pieces join, without their ghost cells or the faces between them', async () => {
    const { points, cells } = block(2, polyhedron);
    const piece = (own: number) => ({
      points,
      cells,
      cellData: { vtkGhostType: cells.map((_, i) => [+(i % 2 !== own)]) },
    });
    expect((await expectSolid(vtu([piece(0), piece(1)]), 24, 8)).scene.root.mesh.fields).toBeUndefined();
    await expectSolid(vtu([piece(0)]), 16, 4);
  });

  test("a mesher's boundary cells do not double the surface", async () => {
    const grid = block(1, (corners) => [...split(9, '0123 4567')(corners), [12, ...corners], [41, ...corners]]);
    expect((await expectSolid(legacyVtk(grid), 6, 1)).notes).toEqual([
      'left out 1 cell of type 41',
      'left out 2 surface cells lying on the faces of volume cells',
    ]);
  });

  test('a grid far from the origin keeps its shape', async () => {
    const { points, cells } = block(2);
    const model = await read(legacyVtk({ cells, points: points.map(([x, y, z]) => [x / 8 + 4e7, y, z]) }));
    expect(figuresOf(model)).toMatchObject({ area: 10, max: [4e7 + 0.25, 2, 2] });
  });
});

test.each([
  ['structured points', legacy('STRUCTURED_POINTS\nDIMENSIONS 3 2 2\nORIGIN 1 1 1\nSPACING .5 2 3')],
  [
    'a rectilinear grid',
    legacy(
      'RECTILINEAR_GRID\nDIMENSIONS 3 2 2\nX_COORDINATES 3 float\n0 .2 1\nY_COORDINATES 2 int\n0 2\nZ_COORDINATES 2 float\n0 3',
    ),
  ],
  [
    'a structured grid',
    legacy('STRUCTURED_GRID\nDIMENSIONS 2 2 2\nPOINTS 8 int\n0 0 0 1 0 0 0 2 0 1 2 0 0 0 3 1 0 3 0 2 3 1 2 3'),
  ],
  ['a mirrored image', image('1 2 0 1 0 1')],
])('reads %s', async (_, file) => {
  await expectSolid(file, 22, 6);
});

describe('polygonal data', () => {
  test('has strips, lines, vertices, normals, colors and fields', async () => {
    const { scene, notes } = await read(POLYDATA);
    const { triangles, lines, points, normals, bodyColors, fields } = scene.root.mesh;
    expect([[...triangles], [...lines], [...points]]).toEqual([[0, 1, 2, 2, 1, 3], [0, 1, 1, 2], [3]]);
    expect([vectorAt(normals.values), vectorAt(bodyColors.values)]).toEqual([
      [0, 0, 1],
      [1, 0, 0],
    ]);
    expect(fields.map(({ name }) => name)).toEqual(['a', 'a (cells)']);
    expect([...fields[0].values]).toEqual([1, 2, NaN, 4]);
    expect(fields[1].values[fields[1].indices[0]]).toBe(7);
    expect([notes, scene.view.up]).toEqual([['left out 1 array of text'], 'y']);
  });

  test('lines alone take the values of their cells', async () => {
    const { fields, lines } = await meshOf(legacy(`${SQUARE}LINES 2 6\n2 0 1\n2 1 3\nCELL_DATA 2\nSCALARS a int\n5 6`));
    expect([...lines].map((end) => fields[0].values[end])).toEqual([5, 5, 6, 6]);
  });

  test('points without cells are a cloud, and bytes named RGB are its colors', async () => {
    const mesh = await meshOf(
      vtu([{ points: CUBE_CORNERS, cells: [], pointData: { RGB: CUBE_CORNERS.map(() => [0, 255, 0]) } }]),
    );
    expect([mesh.points.length, vectorAt(mesh.bodyColors.values)]).toEqual([8, [0, 1, 0]]);
  });

  test('a text that is cut off in its data shows its geometry', async () => {
    expect((await read(POLYDATA.slice(0, POLYDATA.indexOf('6 7')))).notes).toEqual([
      expect.stringContaining('cut off'),
    ]);
  });
});

describe('a binary surface', () => {
  const triangles = [
    [5, 0, 1, 2],
    [7, 0, 2, 3],
    [5, 4, 5, 6],
  ];
  const surface = (cells: number[][]) => ({
    points: CUBE_CORNERS,
    cells,
    pointData: { place: CUBE_CORNERS },
    cellData: { number: cells.map((_, i) => [i]) },
  });

  test.each([
    ['triangles', triangles, [0, 1, 2]],
    ['triangles and a quad', [[9, 0, 1, 5, 4], ...triangles], [0, 0, 1, 2, 3]],
    ['triangles and a line', [[3, 0, 6], ...triangles], [1, 2, 3]],
  ])('of %s keeps its values wherever its arrays start', async (_, cells, cellOfTriangle) => {
    for (let shift = 0; shift < 16; shift++) {
      const file = legacyVtk(surface(cells), true, shift < 8 ? '4.2' : '5.1');
      const { fields, positions, triangles } = await meshOf(Buffer.concat([Buffer.alloc(shift, ' '), file]));
      expect(fields[0].values).toEqual(positions);
      expect([...triangles.slice(-3)].map((vertex) => vectorAt(positions, vertex))).toEqual(CUBE_CORNERS.slice(4, 7));
      expect([...fields[1].indices].map((row) => fields[1].values[row])).toEqual(
        cellOfTriangle.flatMap((c) => [c, c, c]),
      );
    }
  });

  test('stays in place beside a point that nothing uses', async () => {
    const points = [...CUBE_CORNERS.map((point) => point.with(0, point[0] + 100)), [0, 0, 0]];
    const { min, max } = figuresOf(await read(legacyVtk({ points, cells: triangles }, true)));
    expect([min[0], max[0]]).toEqual([100, 101]);
  });

  test('of float32 points is centered as doubles are, so that a cut through its cells is as fine', async () => {
    const points = Buffer.from(Float32Array.from(CUBE_CORNERS.flat(), (value) => value + 4e6).buffer).swap32();
    const file = Buffer.concat([Buffer.from(legacy('POLYDATA\nPOINTS 8 float').replace('ASCII', 'BINARY')), points]);
    expect((await meshOf(file)).origin).toEqual([4e6 + 0.5, 4e6 + 0.5, 4e6 + 0.5]);
  });

  test('has one list of cells for all the fields on them', async () => {
    const { cellData, ...rest } = surface(triangles);
    const { fields } = await meshOf(legacyVtk({ ...rest, cellData: { ...cellData, other: cellData.number } }, true));
    expect(fields[1].indices).toBe(fields[2].indices);
  });

  test("leaves a caller's bytes as they were", async () => {
    const bytes = new Uint8Array(legacyVtk(surface(triangles), true));
    await loadModel(bytes);
    expect(bytes).toEqual(new Uint8Array(legacyVtk(surface(triangles), true)));
  });

  test.each([[[-3, 5, 2 ** 20]], [[2 ** 31, 2 ** 31 + 1, 2 ** 31 + 2]], [[2 ** 40, 2 ** 40 + 1, 2 ** 40 + 7]]])(
    'keeps the 64-bit values %j',
    async (ids) => {
      const bytes = Buffer.alloc(24);
      for (const [i, id] of ids.entries()) bytes.writeBigInt64BE(BigInt(id), i * 8);
      const file = legacyVtk({ points: CUBE_CORNERS, cells: triangles }, true);
      const { fields } = await meshOf(Buffer.concat([file, Buffer.from('SCALARS id vtktypeint64\n'), bytes]));
      expect([...fields[0].values].map((value) => value + (fields[0].offset ?? 0))).toEqual(ids);
    },
  );
});

describe('bad input', () => {
  const packed = vtu([block(1)], { format: 'raw', isPacked: true }).toString('latin1');
  const bomb = Buffer.from(packed, 'latin1');
  bomb.writeUInt32LE(1e9, packed.indexOf('\n _') + 7);

  test.each([
    [legacy(`${SQUARE}POLYGONS 1 4\n3 0 1 9`), 'cell 0: vertex 9 does not exist'],
    [legacy(`${SQUARE}POLYGONS 1 5\n4 0 1 2 -1`), 'cell 0: vertex -1 does not exist'],
    [legacyVtk({ points: CUBE_CORNERS, cells: [[5, 0, -2, 1]] }, true), 'cell 0: vertex -2 does not exist'],
    [legacy(`${SQUARE}POLYGONS 1 4\n3 0 1.5 2`), '1.5 is not valid'],
    [legacy(`${SQUARE}POLYGONS 99999999999 4\n3 0 1 2`), 'cell 1 does not fit'],
    [legacy('POLYDATA\nPOINTS 99999999999 float\n0 0 0\nVERTICES 1 2\n1 0'), 'line 7: expected'],
    [legacy('POLYDATA\nPOINTS 99999999999 float\n0').replace('ASCII', 'BINARY'), 'shorter than its header'],
    [legacyVtk({ points: CUBE_CORNERS, cells: [[12, 0, 1, 2]] }), 'its type needs 8'],
    [image('0 9999 0 9999 0 9999'), 'too large'],
    [packed.replace('ZLib', 'LZ4'), 'LZ4 compression cannot be read'],
    [bomb, 'unpacks to over 200 times'],
  ])('is refused: %#', async (file, message) => {
    await expect(read(file)).rejects.toThrow(message);
  });
});
