import { inOrder, type Matrix, scaling, transformDirection, transformPoint, translation } from '../../math/matrix.ts';
import { type Axis, rotationAbout, rotationOfAngles } from '../../math/rotation.ts';
import { clamp } from '../../math/scalar.ts';
import { scale, type Vec3 } from '../../math/vector.ts';
import type { Span } from '../../present/text-layout.ts';
import type { Scene } from '../../scene/scene.ts';
import { angleDial, choice, fullTurn, looping, swinging } from '../dials.ts';
import { ANSWER, predicted } from '../kit/answers.ts';
import { degrees, derivation, endingIn, math, roundedVector, say, tinted, worked } from '../kit/formula.ts';
import {
  AMBER,
  arrow,
  BLUE,
  degreesBetween,
  dots,
  GRAY,
  GREEN,
  handle,
  inDepth,
  line,
  orbitOf,
  PINK,
  RED,
} from '../kit/marks.ts';
import { bracketed, COLUMN_COLORS, matrixLines, sideBySide } from '../kit/matrices.ts';
import { axesOf, diagram, UNIT_AXES } from '../kit/plot.ts';
import { block, moved, part, prism, sceneOf } from '../kit/shapes.ts';
import { CLAY, extremeVertices, seenFrom } from '../kit/stage.ts';
import { exercise, type Lesson, type LessonPane, type Step, step } from '../lesson.ts';

/** Its nose points along +x. It is bold enough to be read in thirty pixels, whichever way it is turned. */
// biome-ignore format: outlines
const AIRPLANE = sceneOf(
  part(prism([[-1, -0.05], [-0.3, -0.17], [0.7, -0.17], [1, -0.04], [0.55, 0.17], [-1, 0.12]], 0.14), CLAY),
  part(prism([[-1, 0.12], [-0.5, 0.12], [-0.85, 0.5], [-1, 0.5]], 0.04), AMBER),
  block(AMBER, [0.22, 0.035, 0.9], [0.15, -0.03, 0]),
  block(CLAY, [0.12, 0.03, 0.4], [-0.87, 0.05, 0]),
  // The wheel balances the fin, so that the center of the bounds lies in the body.
  block(GRAY, [0.08, 0.17, 0.05], [0.3, -0.33, 0]),
);

const VIEW = { rotate: seenFrom(30, 25), zoom: 0.9 };

/** The model after a turn, with its own axes. */
const turned = (model: Scene, turn: Matrix, rest: Partial<LessonPane>): LessonPane => ({
  scene: moved(model, turn),
  marks: axesOf(turn),
  ...rest,
});

/** For each axis, the two coordinates that a turn about it mixes, and the rows of its matrix. */
const TURNS = {
  z: { mixes: 'xy', rows: ['c −s 0', 's c 0', '0 0 1'] },
  y: { mixes: 'zx', rows: ['c 0 s', '0 1 0', '−s 0 c'] },
  x: { mixes: 'yz', rows: ['1 0 0', '0 c −s', '0 s c'] },
};

function aboutAxis(axis: Axis, text: string): Step {
  const [first, second] = TURNS[axis].mixes;
  const [i, j, k] = [first, second, axis].map((name) => 'xyz'.indexOf(name));
  const symbols = TURNS[axis].rows.map((row) =>
    row.split(' ').map((entry, n): Span => tinted(COLUMN_COLORS[n], entry)),
  );
  return step({
    title: `Turning about ${axis}`,
    text,
    model: AIRPLANE,
    view: VIEW,
    dials: { angle: looping(fullTurn(axis, 30)) },
    show({ dials: { angle }, model }) {
      const turn = rotationAbout(axis, angle);
      const [c, s] = [worked`cos ${degrees(angle)}`, worked`sin ${degrees(angle)}`];
      const reach = (point: Vec3): number => Math.hypot(point[i], point[j]);
      const p = extremeVertices(model).reduce((best, point) => (reach(point) > reach(best) + 1e-6 ? point : best));
      const marks = [
        ...axesOf(turn),
        inDepth(orbitOf(scale(PINK, 0.4), p, UNIT_AXES[k])),
        handle(PINK, { angle }, (each) => transformPoint(rotationAbout(axis, each), p)),
      ];
      const formula = [
        math`c = ${c}`,
        math`s = ${s}`,
        [],
        ...sideBySide('R = ', bracketed(symbols, 2), ' = ', matrixLines(turn, 3)),
        [],
        math`(x, y, z) = ${p}`,
        ...derivation(
          `${first}'`,
          `c ${first} − s ${second}`,
          endingIn(PINK, worked`${c.value} × ${p[i]} − ${s.value} × ${p[j]}`),
        ),
        ...derivation(
          `${second}'`,
          `s ${first} + c ${second}`,
          endingIn(PINK, worked`${s.value} × ${p[i]} + ${c.value} × ${p[j]}`),
        ),
        math`${axis}' = ${axis} = ${tinted(PINK, p[k])}`,
      ];
      return { panes: [turned(model, turn, { marks })], formula };
    },
  });
}

const order = step({
  title: 'Order matters',
  text: 'Rx turns about the x axis of the room, and Ry about its y. Both sides make the same two quarter turns in opposite orders, and face different ways when done. In a product of matrices, the one on the right acts first.',
  model: AIRPLANE,
  view: VIEW,
  dials: { progress: swinging({ keys: 't', range: [-0.25, 2.25], step: 0.25, start: 2.25 }) },
  show({ dials: { progress }, model }) {
    const [early, late] = [progress, progress - 1].map((share) => Math.round(90 * clamp(share, 0, 1)));
    const pane = (first: Axis, second: Axis): LessonPane => {
      const turn = inOrder(rotationAbout(first, early), rotationAbout(second, late));
      const caption = `${early}° about ${first}, then ${late}° about ${second}`;
      return turned(model, turn, { caption, numbers: sideBySide(`R${second} R${first} = `, matrixLines(turn, 3)) });
    };
    return { panes: [pane('x', 'y'), pane('y', 'x')], formula: [] };
  },
});

/** Where the model's file happens to put it. */
const CENTER: Vec3 = [0.9, 0, 0];

const centering = step({
  title: 'Center the model first',
  text: 'A rotation R turns each vertex p about the origin, and a file may put its model anywhere. Left there, the model swings around like a stone on a string. Subtract its center first, and it turns in place.',
  model: AIRPLANE,
  view: { rotate: seenFrom(30, 40), zoom: 0.95 },
  aspect: 1.4,
  dials: { angle: looping(fullTurn('y', 330)) },
  show({ dials: { angle }, model }) {
    const turn = rotationAbout('y', angle);
    const pane = (from: Vec3, caption: string, verdict: LessonPane['verdict']): LessonPane => {
      const to = transformPoint(turn, from);
      const marks = [...axesOf(), inDepth(orbitOf(scale(PINK, 0.4), from, UNIT_AXES[1])), dots(PINK, to)];
      const scene = moved(model, inOrder(scaling([0.6, 0.6, 0.6]), translation(from), turn));
      return { scene, caption, verdict, marks, numbers: [math`center goes to ${tinted(PINK, to)}`] };
    };
    return {
      panes: [pane(CENTER, "p' = R p", 'wrong'), pane([0, 0, 0], "p' = R (p − center)", 'right')],
      formula: [math`R turns ${degrees(angle)} about y    center = ${CENTER}`],
    };
  },
});

const gimbalLock = step({
  title: 'Euler angles and gimbal lock',
  text: 'Euler angles set any pose by three turns: about x, then y, then z. When the middle one is −90°, it lays the x axis along z. The other two then make the same turn, and one way to turn is lost: that is gimbal lock.',
  model: AIRPLANE,
  view: { rotate: seenFrom(50, 20), zoom: 0.85 },
  aspect: 1.2,
  dials: { middle: angleDial('y', [-90, 0], -90, 15), other: swinging(angleDial('t', [-45, 45], -30, 15)) },
  show({ dials: { middle: y, other }, model }) {
    const pane = (caption: string, x: number, z: number): LessonPane => {
      const xAxis = transformDirection(rotationOfAngles([0, y, z]), UNIT_AXES[0]);
      const yAxis = transformDirection(rotationAbout('z', z), UNIT_AXES[1]);
      const marks = [
        orbitOf(scale(BLUE, 0.35), [1.1, 0, 0], UNIT_AXES[2]),
        orbitOf(scale(RED, 0.35), scale(yAxis, 0.95), xAxis),
        arrow(BLUE, [0, 0, -1.3], [0, 0, 2.75], 'z'),
        arrow(RED, [0, 0, 0], scale(xAxis, 1.05), 'x'),
      ].map((mark) => inDepth(mark));
      const numbers = [math`x ${tinted(RED, degrees(x))}   y ${degrees(y)}   z ${tinted(BLUE, degrees(z))}`];
      return turned(model, rotationOfAngles([x, y, z]), { caption, marks, numbers });
    };
    const verdict = y === -90 ? tinted(RED, 'locked') : tinted(GREEN, 'free');
    return {
      panes: [pane('Changing the x angle', other, 0), pane('Changing the z angle', 0, other)],
      formula: [math`R = Rz Ry Rx    the x and z axes are ${degrees(90 + y)} apart: ${verdict}`],
    };
  },
});

const predictVertex = exercise({
  title: 'where does it land?',
  text: "The pink vertex is turned about z, where a positive angle is counterclockwise. Work out x', its new x, to two decimals.",
  camera: 'fixed',
  display: 'quadrant',
  dials: {
    answer: ANSWER,
    angle: fullTurn('z', 60),
    x: { range: [-0.7, 0.7], step: 0.1, start: 0.7 },
    y: { range: [-0.7, 0.7], step: 0.1, start: 0.2 },
  },
  show({ dials: { answer, angle, x, y } }) {
    const [c, s] = [worked`cos ${degrees(angle)}`, worked`sin ${degrees(angle)}`];
    const truth = worked`${c.value} × ${x} − ${s.value} × ${y}`;
    const [p, q] = [[x, y, 0] as const, transformPoint(rotationAbout('z', angle), [x, y, 0])];
    const marks = [...axesOf().slice(0, 2), line(GRAY, [0, 0, 0], p), dots(PINK, p)];
    const landed = [orbitOf(scale(PINK, 0.4), p, UNIT_AXES[2]), line(GRAY, [0, 0, 0], q), dots(AMBER, q)];
    return {
      panes: [diagram('', marks, 0.8)],
      formula: [math`(x, y, z) = ${p}`, math`c = ${c}`, math`s = ${s}`, []],
      check: predicted(
        answer,
        truth.value,
        say`Take c times x, which is ${worked`${c.value} × ${x}`}, and subtract s times y.`,
        [c.value * x + s.value * y, `is where a turn of ${-angle}° leads`],
        [s.value * x + c.value * y, "is y', the new y"],
      ),
      revealed: {
        panes: [diagram('', [...marks, ...landed], 0.8)],
        formula: derivation("x'", 'c x − s y', endingIn(AMBER, truth)),
      },
    };
  },
});

/** The two angles that reach each pose. */
// biome-ignore format: pairs
const POSES = { a: [90, 270], b: [45, 135], c: [180, 60] };

const reachPose = exercise({
  title: 'reach the pose',
  text: 'Your model turns about the x axis of the room first, and then about its y. Find the two angles that bring it to the pose on the right.',
  model: AIRPLANE,
  view: VIEW,
  dials: { x: fullTurn('x', 0), y: fullTurn('y', 0), pose: choice('o', Object.keys(POSES)) },
  show({ dials: { x, y, pose }, model }) {
    const [goalX, goalY] = Object.values(POSES)[pose];
    const [yours, goal] = [rotationOfAngles([x, y, 0]), rotationOfAngles([goalX, goalY, 0])];
    const [red, green] = UNIT_AXES.map((axis) =>
      degreesBetween(transformDirection(yours, axis), transformDirection(goal, axis)),
    );
    const wanted = roundedVector(transformDirection(goal, UNIT_AXES[0]));
    const hint =
      red > 2
        ? say`Your red axis is ${degrees(red, 0)} from ${wanted}. A turn about x does not move it, so change y.`
        : say`Your red axis is right, and the green one is ${degrees(green, 0)} off. Change x, which rolls the model about the red one.`;
    const pane = (caption: string, turn: Matrix) => turned(model, turn, { caption, numbers: matrixLines(turn, 3) });
    return {
      panes: [pane(`Yours: Ry(${y}°) Rx(${x}°)`, yours), pane('The pose', goal)],
      formula: [],
      check: { isRight: red <= 2 && green <= 2, hint, solution: { x: goalX, y: goalY } },
    };
  },
});

export const rotation: Lesson = {
  name: 'rotation',
  summary: 'Matrices that turn; their order; Euler angles, gimbal lock',
  steps: [
    aboutAxis(
      'z',
      "A turn about z takes each vertex (x, y, z) to (x', y', z'). It mixes x and y by c and s, the angle's cosine and sine, and the matrix R holds those factors. The pink vertex travels a circle around the blue axis.",
    ),
    aboutAxis(
      'y',
      'A turn about y is the same formula with z and x in the places of x and y. Each column of R says where one axis of the model now points: it is the arrow of its color. The gray lines are the axes of the room, which stay.',
    ),
    aboutAxis(
      'x',
      "A turn about x mixes y and z, and leaves x alone. So the first column of R, which is the red arrow, never changes. A positive angle turns counterclockwise, as seen from the arrow's tip.",
    ),
    order,
    centering,
    gimbalLock,
    predictVertex,
    reachPose,
  ],
};
