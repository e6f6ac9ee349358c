import { describe, expect, test } from 'vitest';
import { CUT_OFF_NOTE } from '../../src/formats/single-mesh.ts';
import { figuresOf, meshOf, read } from '../support/models.ts';
import {
  COLMAP_POINTS,
  CORNERS,
  colmapBinary,
  colmapText,
  LAS_POINTS,
  lasOf,
  layeredLaz,
  lazOfOnePoint,
  npyOf,
  npzOf,
  PCD_FIELDS,
  packed,
  pcdOf,
  rawNpy,
  transposed,
} from '../support/scan-files.ts';

const fieldsOf = ({ fields = [] }) =>
  Object.fromEntries(fields.map(({ name, values, offset = 0 }) => [name, Array.from(values, (each) => each + offset)]));
const pointsOf = ({ positions, origin }) => [...positions].map((value, i) => value + origin[i % 3]);
const near = (values, digits = 5) => values.map((value) => expect.closeTo(value, digits));

describe('PCD', () => {
  test.each(['ascii', 'binary', 'binary_compressed'])(
    '%s gives points, colors, normals and fields',
    async (encoding) => {
      const mesh = await meshOf(pcdOf(encoding, PCD_FIELDS));
      expect(pointsOf(mesh)).toEqual([0.5, 0, 1, 1, -1, 2, 2, 4, 3, 3, 2, 5]);
      expect([...mesh.bodyColors.values]).toEqual([1, 0, 0, 0, 1, 0, 0, 0, 1, 1, 1, 1]);
      expect([...mesh.normals.values]).toEqual([0, 0, 1, 0, 0, 1, 0, 1, 0, 1, 0, 0]);
      expect(fieldsOf(mesh)).toEqual({
        curvature: [0, 0, 0, 0],
        Label: [-3, 7, 7, 300],
        pair: [1, 2, 2, 4, 3, 6, 4, 8],
      });
    },
  );

  test.each([
    ['ascii', packed('u4', [0xff0000]).readFloatLE()],
    ['ascii', 0xffff0000],
    ['binary', packed('u4', [0xff0000]).readFloatLE()],
  ])('a color in a float of %s, %d, is its bits', async (encoding, red) => {
    const fields = [...PCD_FIELDS.slice(0, 3), ['rgb', 'f4', Array(4).fill(red)]];
    expect([...(await meshOf(pcdOf(encoding, fields))).bodyColors.values.subarray(0, 3)]).toEqual([1, 0, 0]);
  });

  test('the holes of a depth picture go with their values, and its y is down', async () => {
    const { scene } = await read(pcdOf('ascii', PCD_FIELDS.with(0, ['x', 'f4', [0, NaN, 2, 3]]), 2));
    expect([scene.view.up, fieldsOf(scene.root.mesh).Label]).toEqual(['-y', [-3, 7, 300]]);
  });

  test('a cut shows, and so does a short row', async () => {
    expect((await read(pcdOf('ascii', PCD_FIELDS).subarray(0, -9))).notes).toEqual([CUT_OFF_NOTE]);
    for (const encoding of ['binary', 'binary_compressed'])
      await expect(read(pcdOf(encoding, PCD_FIELDS).subarray(0, -1))).rejects.toThrow('cut off');
    await expect(read(String(pcdOf('ascii', PCD_FIELDS)).replace('1 -1 2', '1 -1'))).rejects.toThrow(
      'line 12: expected',
    );
  });
});

describe('LAS', () => {
  test.each([...Array(11).keys()])('point format %d', async (format) => {
    const model = await read(lasOf(LAS_POINTS, { format, scale: [0.001, 0.01, 1], offset: [4684683, -500_000, 0] }));
    const { mesh } = model.scene.root;
    expect(pointsOf(mesh)).toEqual(near([4684683.001, -499_999.98, 3, 4684682.9, -499_997.5, 7]));
    const time = format === 0 || format === 2 ? {} : { gps_time: [300_000_000.25, 300_000_001.5] };
    expect(fieldsOf(mesh)).toEqual({
      intensity: [10, 60_000],
      classification: [2, 6],
      return_number: [1, 3],
      number_of_returns: [5, 5],
      ...time,
    });
    expect(mesh.bodyColors?.values.join()).toBe([2, 3, 5, 7, 8, 10].includes(format) ? '1,0,0,0,1,0' : undefined);
    expect([model.scene.view.up, model.units, model.notes]).toEqual(['z', undefined, []]);
  });

  test('bytes are colors too, and a value may be 0 until late', async () => {
    const points = Array.from({ length: 9000 }, (_, i) => ({
      xyz: [i, 0, 0],
      kind: i < 8999 ? 0 : 9,
      rgb: [255, 0, 0],
    }));
    const mesh = await meshOf(lasOf(points));
    expect(mesh.bodyColors.values.subarray(-3).join()).toBe('1,0,0');
    expect(fieldsOf(mesh).classification).toEqual(points.map(({ kind }) => kind));
  });

  test('small values take no more room than in the file', async () => {
    const { fields } = await meshOf(lasOf(LAS_POINTS));
    expect(fields.map(({ values }) => values.BYTES_PER_ELEMENT)).toEqual([2, 1, 1, 1, 4]);
  });

  test('extra bytes are scaled, and may have no value', async () => {
    const descriptor = Buffer.from('\0\0\x04\x19Height'.padEnd(192, '\0'));
    descriptor.set(packed('i8', [-99]), 40);
    descriptor.set(packed('f8', [0.5, 0, 0, 10]), 112);
    const points = [4, -99, -2].map((value, i) => ({ xyz: [i, 0, 0], extra: packed('i2', [value]) }));
    const mesh = await meshOf(lasOf(points, { records: [['LASF_Spec', 4, descriptor]] }));
    expect(fieldsOf(mesh).Height).toEqual([12, NaN, 9]);
  });

  const keys = (...pairs) => [
    34735,
    packed('u2', [1, 1, 0, pairs.length, ...pairs.flatMap(([id, value]) => [id, 0, 1, value])]),
  ];
  const GLOBE = 'GEOGCS["a [b",DATUM["c",SPHEROID["d",6378137,298]],UNIT["degree",0.01745]]';
  test.each([
    [keys([1024, 1], [3076, 9003]), 'US survey foot', 0.07],
    [keys([3076, 9001], [4099, 9002]), 'meter', 0.07 * 0.3048],
    [[2112, `PROJCS["a",${GLOBE},UNIT["foot",0.3048]]`], 'foot', 0.07],
    [[2112, `COMPD_CS["a",PROJCS["b",${GLOBE},UNIT["m",1]],VERT_CS["c",UNIT["ft",0.3048]]]`], 'meter', 0.07 * 0.3048],
    [
      [2112, 'PROJCRS["a",CONVERSION["b",PARAMETER["c",4,LENGTHUNIT["m",1]]],AXIS["x",east,LENGTHUNIT["ft",0.3048]]]'],
      'foot',
      0.07,
    ],
    [[2112, 'PROJCS["a",UNIT["ft",0.3048],VERTCS["b",UNIT["foot",1.0]]]'], 'foot', 0.07],
    [[2112, GLOBE], undefined, 0.07],
  ])('the unit of system %#', async (record, units, top) => {
    const model = await read(lasOf(LAS_POINTS, { records: [['LASF_Projection', ...record]] }));
    expect([model.units, figuresOf(model).max[2]]).toEqual([units, expect.closeTo(top, 6)]);
  });

  test('degrees become lengths', async () => {
    const records = [['LASF_Projection', ...keys([1024, 2], [4099, 9001])]];
    const points = [{ xyz: [0, 0, 0] }, { xyz: [1, 1, 5] }];
    const model = await read(lasOf(points, { scale: [0.001, 0.001, 1], offset: [10, 60, 0], records }));
    // At 60° north, a degree is 55.80 km eastward and 111.41 km northward.
    expect([model.units, figuresOf(model).max]).toEqual(['meter', near([55.8, 111.41, 5], 2)]);
    expect(model.notes).toEqual([expect.stringContaining('from degrees')]);
  });

  test('LAZ unpacks, and leaves the handlers of errors alone', async () => {
    const handlers = process.listenerCount('uncaughtException');
    const model = await read(lazOfOnePoint({ xyz: [100, 200, -300] }));
    expect([model.format, pointsOf(model.scene.root.mesh)]).toEqual(['laz', near([1, 2, -3])]);
    expect(process.listenerCount('uncaughtException')).toBe(handlers);
  });

  test('LAZ with waveforms gives its points', async () => {
    expect(await meshOf(layeredLaz(LAS_POINTS))).toEqual(await meshOf(lasOf(LAS_POINTS, { format: 9 })));
  });

  test('a cut is an error', async () => {
    await expect(read(lasOf(LAS_POINTS).subarray(0, -1))).rejects.toThrow('cut off');
    await expect(read(lazOfOnePoint({ xyz: [1, 2, 3] }).subarray(0, -30))).rejects.toThrow('cut off');
  });
});

describe('NumPy', () => {
  const WHOLE = CORNERS.with(0, [7, 8, 9]);
  const FACES = [
    [0, 1, 2],
    [0, 1, 3],
  ];

  test.each(['i1', 'u1', 'i2', 'u2', 'i4', 'u4', 'i8', 'u8', 'f4', 'f8'])('%s in every order', async (type) => {
    for (const order of '<>')
      for (const isFortran of [false, true])
        expect(pointsOf(await meshOf(npyOf(WHOLE, order + type, isFortran)))).toEqual(WHOLE.flat());
  });

  test('half floats, a batch of one, and 3 x N', async () => {
    const halves = rawNpy("'<f2'", [1, 2, 3], packed('u2', [0x3c00, 0xc100, 0x7bff, 1, 0, 0x3800]));
    expect(pointsOf(await meshOf(halves))).toEqual([1, -2.5, 65_504, 2 ** -24, 0, 0.5]);
    const many = Array(5).fill(CORNERS).flat();
    expect(pointsOf(await meshOf(npyOf(transposed(many))))).toEqual(many.flat());
  });

  test('further columns are a color, a normal or fields', async () => {
    const mesh = await meshOf(npyOf(CORNERS.map((point, i) => [...point, 255, 255, 0, 0, 0.6, 0.8, -i])));
    expect([...mesh.bodyColors.values.subarray(0, 3), ...mesh.normals.values.subarray(0, 3)]).toEqual(
      near([1, 1, 0, 0, 0.6, 0.8]),
    );
    expect(fieldsOf(mesh)).toEqual({ column_9: [0, -1, -2, -3] });
  });

  test('an archive holds a mesh with values on its vertices and faces', async () => {
    const arrays = { V: npyOf(CORNERS), F: npyOf(FACES, '<i8'), heat: npyOf([1, 2, 3, 4]), part: npyOf([5, 6]) };
    const model = await read(npzOf({ ...arrays, meta: rawNpy("'|O'", [1], '.') }));
    const { mesh } = model.scene.root;
    expect([...mesh.triangles]).toEqual(FACES.flat());
    expect(fieldsOf(mesh)).toEqual({ heat: [1, 2, 3, 4], part: [5, 6] });
    expect([[...mesh.fields[1].indices], model.notes]).toEqual([[0, 0, 0, 1, 1, 1], ['left out 1 array (meta)']]);
    const fromOne = npyOf(
      FACES.map((face) => face.map((index) => index + 1)),
      '<i4',
    );
    expect([...(await meshOf(npzOf({ arr_0: npyOf(CORNERS), arr_1: fromOne }))).triangles]).toEqual(FACES.flat());
  });

  test.each([
    ['pickled', rawNpy("'|O'", [1], '\x80\x03')],
    ['pickled', npzOf({ points: rawNpy("'|O'", [1], '.'), cameras: npyOf(CORNERS) })],
    ['a batch, a picture', rawNpy("'|u1'", [2, 2, 3], Buffer.alloc(12))],
    ['grid of heights', npyOf(Array(20).fill(Array(20).fill(1)))],
    ['need x, y and z', npyOf([1, 2, 3, 4])],
    ['a transform', npyOf(transposed([...transposed(CORNERS.with(3, [0, 0, 0])), [0, 0, 0, 1]]))],
    ['counts the rows', npyOf(CORNERS.map((point, i) => [i, ...point]))],
    ['real numbers', rawNpy("'<c8'", [1, 3], Buffer.alloc(24))],
    ['cut off', rawNpy("'<f4'", [9e7, 3], 'abcd')],
    ['which array', npzOf({ source: npyOf(CORNERS), target: npyOf(CORNERS) })],
    ['volume cells', npzOf({ nodes: npyOf(CORNERS), cells: npyOf([[0, 1, 2, 3]], '<i4') })],
    ['vertex 9 does not exist', npzOf({ points: npyOf(CORNERS), faces: npyOf([[0, 1, 9]], '<i4') })],
  ])('says why it stops: %s', (cause, bytes) => expect(read(bytes)).rejects.toThrow(cause));
});

describe('COLMAP', () => {
  test.each(['', '# filtered\n', '# POINT3D_ID, X, Y, Z, R, G, B, ERROR, TRACK[]\n'])(
    'text is known after %j',
    async (comment) => {
      const model = await read(
        `${comment}1 0.5 -1.5 2.0 255 0 0 0.25 1 7 2 9\n5 1.5 3.0 -4.0 0 0 9 1.5 1 8 2 10 3 0\n`,
      );
      expect([model.format, pointsOf(model.scene.root.mesh)]).toEqual(['colmap', [0.5, -1.5, 2, 1.5, 3, -4]]);
    },
  );

  test.each([colmapBinary, colmapText])('%o', async (write) => {
    const { view, root } = (await read(write(COLMAP_POINTS))).scene;
    expect([view.up, pointsOf(root.mesh)]).toEqual(['-y', COLMAP_POINTS.flatMap((point) => point.slice(1, 4))]);
    expect([...root.mesh.bodyColors.values]).toEqual([1, 0, 0, 0, 0, 1, 0, 1, 0]);
    expect(fieldsOf(root.mesh)).toEqual({ error: [0.25, 1.5, NaN], track_length: [2, 3, 0], id: [1, 5, 6] });
  });

  test('a cut shows', async () => {
    await expect(read(colmapBinary(COLMAP_POINTS).subarray(0, -1))).rejects.toThrow('cut off');
    expect((await read(colmapText(COLMAP_POINTS).subarray(0, -8))).notes).toEqual([CUT_OFF_NOTE]);
  });
});

describe('fields', () => {
  const ply = (vertexProperties, body, more = '') =>
    `ply\nformat ascii 1.0\nelement vertex 3\n${['x', 'y', 'z', ...vertexProperties].map((name) => `property float ${name}\n`).join('')}${more}end_header\n${body}`;

  test('of PLY are the other properties of vertices and faces', async () => {
    const faces = 'element face 2\nproperty list uchar int vertex_indices\nproperty int Heat\n';
    const mesh = await meshOf(ply(['Heat', 'same'], '0 0 0 1 4\n1 0 0 2 4\n0 1 0 3 4\n3 0 1 2 8\n3 2 1 0 9\n', faces));
    expect(fieldsOf(mesh)).toEqual({ Heat: [1, 2, 3], same: [4, 4, 4], 'Heat (faces)': [8, 9] });
    expect([...mesh.fields[2].indices]).toEqual([0, 0, 0, 1, 1, 1]);
  });

  test('leave out the shapes of splats', async () => {
    const names = ['f_dc_0', 'f_dc_1', 'f_dc_2', 'f_rest_0', 'opacity', 'scale_0', 'rot_3', 'nx', 'object'];
    const body = [1, 2, 3].map((value) => `${Array(12).fill(value).join(' ')}\n`).join('');
    expect(fieldsOf(await meshOf(ply(names, body)))).toEqual({ object: [1, 2, 3] });
  });

  test.each([
    [
      ',name,x,y,z,Temp (C),n\n0,a,0,0,0,20.5,1\n1,b,1,0,0,,1\n2,c,0,1,0,22,1\n',
      { 'Temp (C)': [20.5, NaN, 22], n: [1, 1, 1] },
    ],
    ['x;y;z;heat\n0;0;0;1,5\n1;0;0;2,5\n', { heat: [1.5, 2.5] }],
    ['name x y z q\nA 0.5 0 0 7\nB 1.5 0 0 8\nOld oak 0.5 1 0 9\n', { q: [7, 8, 9] }],
    ['x,y,z,cost\n0,0,0,5\n1,0,0,"1,400"\n0,1,0,6\n', {}],
    ['x,y,z,label\n0,0,0,4000000001\n1,0,0,4000000002\n', { label: [4000000001, 4000000002] }],
  ])('of the table %j', async (text, fields) => expect(fieldsOf(await meshOf(text))).toEqual(fields));

  test('that float32 cannot hold say so', async () => {
    expect((await read('x,y,z,hash\n0,0,0,1\n1,0,0,4000000001\n')).notes).toEqual([
      'rounded the values of hash to 7 digits',
    ]);
  });
});
