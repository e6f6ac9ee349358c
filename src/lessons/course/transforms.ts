import type { Rgb } from '../../image/color.ts';
import {
  inOrder,
  type Matrix,
  matrixOfRows,
  multiply,
  scaling,
  transformPoint,
  translation,
} from '../../math/matrix.ts';
import { rotationAbout } from '../../math/rotation.ts';
import { scale, type Vec3, vectorAt } from '../../math/vector.ts';
import type { Line } from '../../present/text-layout.ts';
import type { Scene } from '../../scene/scene.ts';
import { choice, counter, fullTurn, swinging } from '../dials.ts';
import {
  degrees,
  digits,
  endingIn,
  math,
  roundedVector,
  say,
  tinted,
  whole,
  worked,
  workedTo,
} from '../kit/formula.ts';
import { AMBER, BLUE, dots, GRAY, handle, line, type Mark, PINK, samples } from '../kit/marks.ts';
import { bracketed, matrixLines, roundedMatrix, sideBySide } from '../kit/matrices.ts';
import { axesOf } from '../kit/plot.ts';
import { HOUSE, moved } from '../kit/shapes.ts';
import { COTTAGE, extremeVertices, seenFrom } from '../kit/stage.ts';
import { type Dial, exercise, type Lesson, type LessonPane, type StepContent, step } from '../lesson.ts';

/** Far enough out to keep a moved or stretched model in sight. */
const STUDIO = { model: COTTAGE, view: { rotate: seenFrom(25, 15), ortho: true, zoom: 0.65 }, sideColumns: 45 };

const amount = (keys: string, least: number, most: number, start: number): Dial => ({
  keys,
  range: [least, most],
  step: 0.1,
  start,
});

const shearing = (k: number): Matrix => matrixOfRows([1, k, 0, 0], [0, 1, 0, 0], [0, 0, 1, 0]);

/** A vertex in front that is far from both the x and the y axis, as it is shown. */
function cornerOf(model: Scene): Vec3 {
  const merit = ([x, y, z]: Vec3): number => Math.abs(y) * (x + 0.1) + 0.1 * z;
  return roundedVector(extremeVertices(model).reduce((best, p) => (merit(p) > merit(best) ? p : best)));
}

const transformed = (model: Scene, m: Matrix, ...marks: Mark[]): LessonPane => ({
  scene: moved(model, m),
  marks: [...axesOf(m).map((mark) => ({ ...mark, tag: undefined })), ...marks],
});

/** The model under the matrix that some dials make, and that matrix times the corner that they are dragged by. */
function timesCorner(model: Scene, dials: Record<string, number>, make: (...values: number[]) => Matrix): StepContent {
  const [m, p] = [make(...Object.values(dials)), cornerOf(model)];
  const column = (color: Rgb, point: Vec3): Line[] =>
    bracketed([...point.map((value) => [tinted(color, value)]), [whole(1)]]);
  const corner = handle(PINK, dials, (...values) => transformPoint(make(...values), p));
  const [x, y] = [0, 4].map((k) => worked`${m[k]} × ${p[0]} + ${m[k + 1]} × ${p[1]} + ${m[k + 3]}`);
  return {
    panes: [transformed(model, m, dots(GRAY, p), corner)],
    formula: [
      math`            M                 p          p'`,
      ...sideBySide(matrixLines(m), column(GRAY, p), ' = ', column(PINK, transformPoint(m, p))),
      [],
      ...[x, y].flatMap(({ sum, result }, k) => [math`${'xy'[k]}' = ${sum}`, math`   = ${tinted(PINK, result)}`]),
    ],
  };
}

const translate = step({
  ...STUDIO,
  title: 'Translation',
  text: "No 3x3 matrix can move the origin. So a point p gets a fourth, homogeneous coordinate of 1, and the matrix M a fourth column, which that 1 adds in. Each row of M times p, the gray dot, gives one coordinate of p', the pink one.",
  dials: { x: swinging(amount('x', -0.8, 0.8, 0.6)), y: amount('y', -0.8, 0.8, 0.3) },
  show: ({ dials, model }) => timesCorner(model, dials, (x, y) => translation([x, y, 0])),
});

const resize = step({
  ...STUDIO,
  title: 'Scale',
  text: 'The diagonal of M multiplies each coordinate by a factor of its own. The origin stays, and the first three columns are still the axes of the model. A factor of 0 flattens it, and a negative one mirrors it.',
  dials: { x: swinging(amount('x', -1.5, 1.5, 1.5)), y: amount('y', -1.5, 1.5, 0.6) },
  show: ({ dials, model }) => timesCorner(model, dials, (x, y) => scaling([x, y, 1])),
});

const shear = step({
  ...STUDIO,
  title: 'Shear',
  text: 'A shear adds k times one coordinate to another: here k y to x. Each level of the model slides by its height, like a deck of cards. The green column, the y axis, leans by k, and the volume stays the same.',
  dials: { k: swinging(amount('k', -1, 1, 0.7)) },
  show: ({ dials, model }) => timesCorner(model, dials, shearing),
});

const KINDS = {
  move: { matrix: translation([0.6, 0.2, 0]), words: 'moves by (0.6, 0.2, 0)' },
  scale: { matrix: scaling([0.5, 1.2, 1]), words: 'scales by (0.5, 1.2, 1)' },
  shear: { matrix: shearing(0.7), words: 'adds 0.7 y to x' },
  turn: { matrix: rotationAbout('z', 90), words: 'turns 90° about z' },
};
const kindDial = (key: string, start: keyof typeof KINDS): Dial => choice(key, Object.keys(KINDS), start);

const compose = step({
  ...STUDIO,
  title: 'One matrix for two',
  text: 'To apply A and then B is B (A p), which is (B A) p. So one product does both, for every vertex. Each of its entries is a row of B times a column of A.',
  sideColumns: 30,
  dials: { a: kindDial('a', 'move'), b: kindDial('b', 'shear') },
  show({ dials, model }) {
    const [a, b] = [dials.a, dials.b].map((kind) => Object.values(KINDS)[kind]);
    const both = multiply(b.matrix, a.matrix);
    const named = (words: string, m: Matrix): Line[] => [[[words]], ...matrixLines(m)];
    return {
      panes: [transformed(model, both)],
      formula: [
        ...named(`A ${a.words}`, a.matrix),
        [],
        ...named(`B ${b.words}`, b.matrix),
        [],
        ...named('B A does both', both),
      ],
    };
  },
});

const order = step({
  ...STUDIO,
  title: 'Either order',
  text: 'The matrix on the right acts first. Whatever comes after a move also scales, shears or turns that move, so B A is seldom the same as A B.',
  view: { ...STUDIO.view, zoom: 0.58 },
  dials: { a: kindDial('a', 'move'), b: kindDial('b', 'turn') },
  show({ dials, model }) {
    const [a, b] = [dials.a, dials.b].map((kind) => Object.values(KINDS)[kind]);
    const pane = (caption: string, m: Matrix) => ({ ...transformed(model, m), caption, numbers: matrixLines(m) });
    return {
      panes: [pane('B A: first A', multiply(b.matrix, a.matrix)), pane('A B: first B', multiply(a.matrix, b.matrix))],
      formula: [math`A ${a.words}    B ${b.words}`],
    };
  },
});

/** The file of the last step holds the house at ten times its size, about this center. */
const [FILE_CENTER, FILE_RADIUS] = [[20, 6, 0] as const, 14];
const [COLUMNS, ROWS, EYE] = [12, 6, 3];

/** A frame around some cells of that screen. The amber one is a hair nearer, so that it lies over the others. */
function cellBox(color: Rgb, left: number, top: number, right: number, bottom: number): Mark {
  const at = (column: number, row: number): Vec3 => [
    (2 * column) / COLUMNS - 1,
    1 - (2 * row) / ROWS,
    color === AMBER ? 0.01 : 0,
  ];
  return line(color, at(left, top), at(right, top), at(right, bottom), at(left, bottom), at(left, top));
}

const FAINT = scale(GRAY, 0.5);
const SCREEN: Mark[] = [
  ...samples(COLUMNS - 1, (share) => cellBox(FAINT, share * (COLUMNS - 1), 0, COLUMNS, ROWS)),
  ...samples(ROWS - 1, (share) => cellBox(FAINT, 0, share * (ROWS - 1), COLUMNS, ROWS)),
]
  .map((mark): Mark => ({ ...mark, isFine: true }))
  .concat(cellBox(GRAY, 0, 0, COLUMNS, ROWS));

const spaces = step({
  title: 'From the file to a cell',
  text: `A vertex passes through these spaces: centered and scaled into the world, turned to face the eye at e = ${EYE}, and divided by w for perspective. That leaves the screen from −1 to 1, which has ${COLUMNS} by ${ROWS} cells here.`,
  view: { eye: EYE, zoom: 1 },
  camera: 'fixed',
  sideColumns: 46,
  dials: { angle: fullTurn('y', 15), vertex: { ...counter('v', [1, 10], 3), wraps: true } },
  show({ dials: { angle, vertex } }) {
    const own = vectorAt(HOUSE.positions, vertex - 1);
    const file = roundedVector(vectorAt(own.map((value, k) => 10 * value + FILE_CENTER[k])), 1);
    const world = file.map(
      (value, k) => worked`(${digits(value, 1)} − ${whole(FILE_CENTER[k])}) / ${whole(FILE_RADIUS)}`,
    );
    const [x, y, z] = world.map(({ value }) => value);
    const [c, s] = [worked`cos ${degrees(angle)}`, worked`sin ${degrees(angle)}`];
    const [viewX, viewZ] = [
      worked`${c.value} × ${x} + ${s.value} × ${z}`,
      worked`${c.value} × ${z} − ${s.value} × ${x}`,
    ];
    const w = worked`1 − ${viewZ.value} / ${whole(EYE)}`;
    const [screenX, screenY] = [viewX.value, y].map((each) => worked`${each} / ${w.value}`);
    const column = workedTo(0)`floor((1 + ${screenX.value}) × ${whole(COLUMNS / 2)})`;
    const row = workedTo(0)`floor((1 − ${screenY.value}) × ${whole(ROWS / 2)})`;

    const space = (name: string, ...lines: Line[]): Line[] =>
      lines.map((each, i) => [tinted(BLUE, (i ? '' : name).padEnd(7)), ...each]);
    const toView = inOrder(scaling(vectorAt(Array(3).fill(10 / FILE_RADIUS))), rotationAbout('y', angle));
    const cell = cellBox(AMBER, column.value, row.value, column.value + 1, row.value + 1);
    const marks = [...SCREEN, cell, dots(PINK, transformPoint(toView, own))];
    return {
      panes: [{ scene: moved(COTTAGE, toView), marks }],
      formula: [
        ...space('file', math`${tinted(PINK, digits(file, 1))}`),
        ...space('world', ...world.map((each, k) => math`${'xyz'[k]} = ${each}`)),
        ...space(
          'view',
          math`${c}`,
          math`${s}`,
          math`x = ${viewX.sum}`,
          math`  = ${viewX.result}`,
          math`z = ${viewZ.sum}`,
          math`  = ${viewZ.result}`,
        ),
        ...space('clip', math`w = 1 − z / e = ${w}`),
        ...space('screen', math`x / w = ${screenX}`, math`y / w = ${screenY}`),
        ...space('cell', math`column = ${endingIn(AMBER, column)}`, math`row = ${endingIn(AMBER, row)}`),
      ],
    };
  },
});

const match = exercise({
  ...STUDIO,
  title: 'move, then scale',
  text: 'Your matrix is S T: first T moves along x, and then S scales all three axes alike. Find the move and the size that give the matrix on the right.',
  dials: { move: amount('t', -2, 2, 0), size: amount('s', 0.2, 1.2, 1), goal: amount('g', -0.8, 0.8, 0.7) },
  show({ dials: { move, size, goal }, model }) {
    const yours = roundedMatrix(inOrder(translation([move, 0, 0]), scaling([size, size, size])));
    const wanted = inOrder(scaling([0.5, 0.5, 0.5]), translation([goal, 0, 0]));
    const pane = (caption: string, m: Matrix) => ({ ...transformed(model, m), caption, numbers: matrixLines(m) });
    const hint =
      size === 0.5
        ? say`The size is right. But S scales the move too: ${worked`${size} × ${move}`}, where the goal has ${goal}.`
        : say`Your diagonal holds ${size}, and the goal's ${0.5}. Only S changes that.`;
    return {
      panes: [pane('Yours: S T', yours), pane('The goal', wanted)],
      formula: [],
      check: { isRight: size === 0.5 && yours[3] === goal, hint, solution: { move: 2 * goal, size: 0.5 } },
    };
  },
});

export const transforms: Lesson = {
  name: 'transforms',
  summary: '4x4 matrices: move, scale, shear; from the file to a cell',
  steps: [translate, resize, shear, compose, order, spaces, match],
};
