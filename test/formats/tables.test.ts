import { describe, expect, test } from 'vitest';
import { seededRandom } from '../support/damaged-meshes.ts';
import { meshOf, read } from '../support/models.ts';

const POINTS = [
  [1.5, -20.25, 300.5],
  [4.5, 50.75, 6.25],
  [2.25, 8.5, 9.5],
];

/** A table of POINTS. In `row`, X, Y and Z stand for the coordinates, and @ and % count from 0 and 1. */
const table = (header: string, row: string, mark = '.') =>
  header +
  POINTS.map((point, i) => {
    const cells = { '@': i, '%': i + 1, X: point[0], Y: point[1], Z: point[2] };
    return `${row.replace(/[XYZ@%]/g, (key) => String(cells[key]).replace('.', mark))}\n`;
  }).join('');

function pointsOf(model) {
  const { positions, origin } = model.scene.root.mesh;
  return Array.from({ length: positions.length / 3 }, (_, i) => [0, 1, 2].map((k) => origin[k] + positions[i * 3 + k]));
}

const many = (count: number, row: (i: number) => string) =>
  Array.from({ length: count }, (_, i) => `${row(i)}\n`).join('');

describe('finds x, y and z', () => {
  test.each([
    ['plain columns', table('', 'X Y Z')],
    ['ragged blanks', table('', '  X \tY\t\tZ ')],
    ['aligning tabs', table('x\ty\tz\n', '\tX\t\tY\t\tZ')],
    ['spaces and then tabs', table('', 'X Y Z\t7\t8\t9\t-1')],
    ['commas and spaces', table('', 'X, Y, Z,')],
    ['decimal commas', table('', 'X Y Z', ',')],
    ['decimal commas in quotes', table('x,y,z\n', '"X","Y","Z"', ',')],
    ["Excel's separator line", table('sep=;\nX;Y;Z\n', 'X;Y;Z', ',')],
    ['a title', table('Survey of 2024\n\n', 'X Y Z')],
    ['a padded title and group names', table('Site 4, north,,\n,,,\nName,Place,,\nid,x,y,z\n', '%,X,Y,Z')],
    ['a title with numbers', table('Date,2024,1,15\nid,x,y,z\n', '%,X,Y,Z')],
    ['a comment that speaks of axes', table('# the x and y of each hole\n', 'X Y Z')],
    ["NumPy's header", table('# id x y z\n', '@ Xe+00 Ye0 ZE-0')],
    ['a header after many comments', table(`${'# remark\n'.repeat(3000)}# z x y\n`, 'Z X Y')],
    ['a header that is parted otherwise', table('# columns: z, y, x\n', 'Z Y X')],
    ["pandas' index", table(',x,y,z\n', '@,X,Y,Z')],
    ["pandas' index, saved twice", table(',Unnamed: 0,x,y,z\n', '@,@,X,Y,Z')],
    ["pandas' column numbers", table(',0,1,2\n', '@,X,Y,Z')],
    ["R's write.csv", table('"","x","y","z"\n', '"%",X,Y,Z')],
    ["R's write.csv, saved twice", table('"","X","x","y","z"\n', '"%",%,X,Y,Z')],
    ["R's write.csv of a matrix", table('"","V1","V2","V3"\n', '"%",X,Y,Z')],
    ["R's write.table", table('"x" "y" "z"\n', '"%" X Y Z')],
    ["R's write.table of a subset", table('x\ty\tz\ti\n', '%7\tX\tY\tZ\t4')],
    ["R's write.table with labels", table('"name" "x" "y" "z"\n', '"%" "a b" X Y Z')],
    ["R's write.table with row names", table('x,y,z\n', 'site%,X,Y,Z')],
    ["R's write.table of a matrix", table('"V1" "V2" "V3"\n', '"%" X Y Z')],
    ["CloudCompare's header", table('//X Y Z Scalar field\n3\n', 'X Y Z -70')],
    ["ParaView's header", table('"U:0","U:1","U:2","Points:0","Points:1","Points:2"\n', '7,8,9,X,Y,Z')],
    ['a survey', table('Point,Northing,Easting,Elevation,Description\n', '10%,Y,X,Z,iron pin')],
    ['a survey in letters', table('P N E H\n', '% Y X Z')],
    ['z beside a height', table('Height,X,Y,Z\n', '2,X,Y,Z')],
    ['a position beside a velocity', table('vx,vy,vz,PosX,PosY,PosZ\n', '7,8,9,X,Y,Z')],
    ['the only vector', table('t,tip.x,tip.y,tip.z\n', '0.@,X,Y,Z')],
    ['x and y beside degrees', table('lat,lon,x,y,z\n', '48.1,11.5,X,Y,Z')],
    ['timestamps', table('time,x,y,z\n', '2024-05-01 12:00:0@,X,Y,Z')],
    ['timestamps among spaces', table('time x y z\n', '2024-05-01 12:00:0@ X Y Z')],
    ['timestamps and no header', table('', '2024-05-01T12:00:0@,X,Y,Z')],
    ['labels with numbers', table('name,x,y,z\n', 'BM %,X,Y,Z')],
    ['labels with numbers among spaces', table('name x y z\n', 'BM % X Y Z')],
    ['labels of any length', table('name x y z\n', 'P% X Y Z').replace('P2', 'old oak 2')],
    ['remarks of any length', table('Point ID X Y Z Code\n', '% X Y Z pin').replace('pin', 'iron pin 2')],
    ['quoted delimiters and line breaks', table('name,x,y,z\n', '"a, ""b""\n1,2,3",X,Y,Z')],
    ['a lone quote', table('x,y,z,size\n', 'X,Y,Z,"12 inch')],
    ['empty cells', table('id,note,x,y,z,i\n', '@,,X,Y,Z,')],
    ['many columns', table(`${'a,'.repeat(200)}x,y,z\n`, `${'0,'.repeat(200)}X,Y,Z`)],
    ['a Markdown table', table('| x | y | z |\n|---|---|---|\n', '| X | Y | Z |')],
    ['a typographic minus', table('', 'X Y Z').replace('-', '−')],
    ['a repeated header', table('x,y,z\n', 'X,Y,Z\nx,y,z')],
    ['PTS scans', table('', '1\nX Y Z -1200 10 20 30')],
    ['a molecule in a lattice', table('3\nLattice="5 0 0 0 5 0 0 0 5"\n', 'H X Y Z')],
    ['a title that names the axes', table('Coordinates x y z of holes\n', 'X Y Z')],
    ['a title with directions', table('Scan of the north east wall\n', 'X Y Z')],
    ['longer names', table('Ortho Height,X_Coord,Grid Northing\n', 'Z,X,Y')],
    ['a trajectory', table('# timestamp tx ty tz qx qy qz qw\n', '9.@ X Y Z 0 0 0 1')],
    ['one molecule', table('3\nwater\n', 'H X Y Z')],
  ])('with %s', async (_, content) => {
    for (const lineEnd of ['\n', '\r\n', '\r']) {
      const model = await read(content.replaceAll('\n', lineEnd));
      expect([pointsOf(model), model.notes]).toEqual([POINTS, []]);
    }
  });

  test('in a grid, whose first row of points counts', async () => {
    expect(pointsOf(await read(many(400, (i) => `${i % 200} ${Math.floor(i / 200)} 0.5 7`)))).toHaveLength(400);
  });

  test('as Number does, however they are written', async () => {
    const random = seededRandom(5);
    const forms = [(n) => n.toFixed(random(12)), (n) => n.toExponential(random(20)), (n) => (n * 1e-30).toString()];
    const cells = Array.from({ length: 900 }, () => forms[random(3)]((random(2e9) - 1e9) / 7e6));
    const { positions } = await meshOf(many(300, (i) => cells.slice(i * 3, i * 3 + 3).join(',')));
    expect([...positions].map((value) => value + 0)).toEqual(cells.map((cell) => Math.fround(Number(cell)) + 0));
  });
});

test.each([
  ['X (m),Y (m),Z (m)\n', 'X,Y,Z', 'meter'],
  ['x_mm,y_mm,z_mm\n', 'X,Y,Z', 'millimeter'],
  ['X [ft] Y [ft] Z [ft]\n', 'X Y Z', 'foot'],
  ['x/µm;y/µm;z/µm\n', 'X;Y;Z', 'micron'],
  ['x,y,z\nin,in,in\n', 'X,Y,Z', 'inch'],
  ['E (ftUS),N (US survey feet),H (usft)\n', 'X,Y,Z', 'US survey foot'],
  ['x,y,z (m)\n', 'X,Y,Z', undefined],
  ['x (px),y (px),z (px)\n', 'X,Y,Z', undefined],
])('takes the unit from %j', async (header, row, units) => {
  const model = await read(table(header, row));
  expect([pointsOf(model), model.units, model.notes]).toEqual([POINTS, units, []]);
});

test.each([
  [table('x,y,z\n,2,3\n1,NaN,3\n#N/A,2,3\n', 'X,Y,Z'), 'left out 3 lines with values missing'],
  [table('x,y,z\nNA,NA,NA\n', 'X,Y,Z'), 'left out 1 line with values missing'],
  [table('NA,NA,NA\n', 'X,Y,Z'), 'left out 1 line with values missing'],
  [table('x,y,z\nfirst day\n', 'X,Y,Z'), 'left out 1 line with no point: line 2'],
  [table('name x y z\nBM 9 1.5 2.5\n', 'BM % X Y Z'), 'line 2: expected 5 cells, but found 4'],
  [table('name,x,y,z,i\n1,2,3,7\n', 'a,X,Y,Z,7'), 'line 2: expected 5 cells, but found 4'],
  [table('1,,3,9\n', 'X,Y,Z,9'), 'left out 1 line with values missing'],
  [table('1\t\t3\t9\n', 'X\tY\tZ\t9'), 'left out 1 line with values missing'],
  [table('nan nan nan\n', 'X Y Z'), 'left out 1 line with values missing'],
  [table('1 2 3\n', 'X Y Z 9'), 'line 1: expected 4 cells, but found 3'],
  [table('x,y,z\n1,5,2,3\n', 'X,Y,Z'), 'line 2: expected 3 cells, but found 4'],
  [table('x,y,z\nabout 1,2,3\n', 'X,Y,Z'), 'line 2: "about 1" is not a number'],
  [`${table('name,x,y,z\n', 'a,X,Y,Z')}Mean,2.75,13,105.4\n`, 'left out 1 row of totals'],
  [`${table('name,x,y,z\n', 'a,X,Y,Z')},8.25,39,316.25\n`, 'left out 1 row of totals'],
  [`${table('', 'X Y Z')}End of list\n`, 'left out 1 line with no point: line 4'],
  [`${table('', 'X Y Z')}1 2`, 'cut off'],
  [table('5\n', 'X Y Z'), 'cut off'],
  [table('0,1,2\n', 'X,Y,Z'), 'numbers of the columns'],
])('says what it leaves out of %j', async (content, note) => {
  const model = await read(content);
  expect([pointsOf(model), model.notes]).toEqual([POINTS, [expect.stringContaining(note)]]);
});

test.each([
  [table('', '% X Y Z'), 'counts the rows: add a header'],
  [table('', '@,X,Y,Z,255,0,0'), 'counts the rows'],
  [table('', '%07,X,Y,Z,pin'), 'may hold point numbers'],
  [many(20, (i) => `${i / 8} 1.5 ${i % 3} 4`), 'only rises'],
  [table('', 'X,,Z,255,0,0'), 'no three columns of numbers'],
  ['1,1,0.5,1.5,2.5\n1,2,0.5,1.5,2.5\n2,1,0.5,1.5,2.5\n', 'may hold point numbers'],
  [many(20, () => '1.5 '.repeat(20)), 'rows of 20 numbers may not be points'],
  [table('age,weight,income\n', 'X,Y,Z'), 'among the columns "age, weight, income"'],
  [table('id x y\n', 'X Y Z'), 'among the columns "id, x, y"'],
  [table('x,y\n', 'X,Y'), 'among the columns "x, y"'],
  [table('x1,y1,z1,x2,y2,z2\n', 'X,Y,Z,X,Y,Z'), 'cannot tell x, y and z'],
  [table('x,y,z,x,y,z\n', 'X,Y,Z,X,Y,Z'), 'several columns are named "x"'],
  [table('lat lon alt\n', 'X Y Z'), 'latitude and longitude'],
  [table('Longitude,Latitude,Z\n', 'X,Y,Z'), 'latitude and longitude'],
  [table('x (deg),y (deg),z (m)\n', 'X,Y,Z'), 'latitude and longitude'],
  [table('x,y,z\n', 'X,Y,Z', ','), 'the header has 3 names, but the rows have 6 cells'],
  [table('x,y,z\n"1,400",2,3\n', 'X,Y,Z'), 'line 2: 1,400 seems to have a thousands separator'],
  [table('x;y;z\n1.400;2;3\n', 'X;Y;Z', ','), 'thousands separator'],
  [table('x,y,z\n', 'X,Y,Z') + table('z,y,x\n', 'Z,Y,X'), 'line 5: a second table'],
  [
    many(60, (i) => `0.5 ${i} 1`) + many(30, (i) => `3 ${i} ${i + 1} ${i + 2}`),
    '30 of 90 lines would be left out: line 61',
  ],
  [many(9, (i) => `0.5 ${i} 1`) + many(7, (i) => `${i} ${i + 1} ${i + 2}`), 'the faces of a mesh'],
])('names what is in doubt in table %#', async (content, message) => {
  await expect(read(content)).rejects.toThrow(message);
});

test('gives all coordinates the unit of x', async () => {
  const model = await read('x (m),y (m),z (cm)\n1,2,50\n');
  expect([pointsOf(model), model.units]).toEqual([[[1, 2, 0.5]], 'meter']);
  expect(model.notes).toEqual(['converted z from centimeter to meter']);
});

test('says when x and y of a terrain seem to be degrees', async () => {
  const terrain = (step: number) =>
    many(25, (i) => `${11 + (i % 5) * step} ${47 + Math.floor(i / 5) * step} ${600 + i}`);
  expect((await read(terrain(0.001))).notes).toEqual([expect.stringContaining('degrees')]);
  expect((await read(terrain(1))).notes).toEqual([]);
});

describe('tells colors from normals', () => {
  const [RED, BLUE, UP, SLANT] = [[1, 0, 0], [0, 0, 1], [0, 0, 1], [0.6, 0.8, 0].map(Math.fround)];
  const floor = (rest: string) => many(12, (i) => `${i % 4} ${i >> 2} 0 ${rest}`);

  test.each([
    ['bytes', floor('255 0 0'), RED, undefined],
    ['16 bits', floor('0 0 65535'), BLUE, undefined],
    ['an intensity first', floor('-1200 255 0 0'), RED, undefined],
    ['an alpha last', floor('0 0 255 255'), BLUE, undefined],
    ['a class last', many(200, (i) => `${i % 9} 0 0 ${i ? `${i} ${i} ${i}` : '255 0 0'} ${i % 3}`), RED, undefined],
    ['a normal and a color', floor('0.6 0.8 0 255 0 0'), RED, SLANT],
    ['a color and a normal', floor('255 0 0 0 0 1'), RED, UP],
    ['the normals of a floor', floor('0.0 0.0 1.0'), undefined, UP],
    ['a red floor', floor('1 0 0'), RED, undefined],
    ['a normal and a curvature', floor('0.6 0.8 0 0.01'), undefined, SLANT],
    ['an intensity, a return and a class', floor('1200 1 2'), undefined, undefined],
    ['named colors', `x y z b g r\n${floor('1 0 0')}`, BLUE, undefined],
    ['named normals', `//X Y Z Scalar field Nx Ny Nz\n${floor('7 0 0 1')}`, undefined, UP],
    ['other names', `x y z u v w\n${floor('255 0 0')}`, undefined, undefined],
  ])('with %s', async (_, content, color, normal) => {
    const { bodyColors, normals } = await meshOf(content);
    expect([bodyColors, normals].map((triples) => triples && [...triples.values.subarray(0, 3)])).toEqual([
      color,
      normal,
    ]);
  });

  test('by the extension', async () => {
    expect((await meshOf(floor('0 0 1'), '.xyzrgb')).normals).toBeUndefined();
    expect((await meshOf(floor('1 0 0'), '.xyzn')).bodyColors).toBeUndefined();
  });
});
