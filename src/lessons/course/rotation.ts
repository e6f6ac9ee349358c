import { inOrder, type Matrix, scaling, transformDirection, transformPoint, translation } from '../../math/matrix.ts';
import { type Axis, rotationAbout, rotationOfAngles } from '../../math/rotation.ts';
import { clamp } from '../../math/scalar.ts';
import { scale, type Vec3 } from '../../math/vector.ts';
import type { Scene } from '../../scene/scene.ts';
import { fullTurn } from '../dials.ts';
import { degrees, math, matrixLines, tinted } from '../kit/formula.ts';
import {
  AMBER,
  arrow,
  BLUE,
  degreesBetween,
  dots,
  GRAY,
  GREEN,
  inDepth,
  line,
  orbitOf,
  PINK,
  RED,
} from '../kit/marks.ts';
import { block, moved, part, prism, sceneOf } from '../kit/shapes.ts';
import { CLAY, extremeVertices, seenFrom } from '../kit/stage.ts';
import { type Lesson, type LessonPane, type Step, step } from '../lesson.ts';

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

const AXES = {
  x: { color: RED, way: [1, 0, 0], index: 0, mixes: ['y', 'z'] },
  y: { color: GREEN, way: [0, 1, 0], index: 1, mixes: ['z', 'x'] },
  z: { color: BLUE, way: [0, 0, 1], index: 2, mixes: ['x', 'y'] },
} as const;

const AXIS_MARKS = Object.entries(AXES).map(([name, { color, way }]) =>
  inDepth(arrow(color, [0, 0, 0], scale(way, 1.15), name)),
);
const VIEW = { rotate: seenFrom(30, 25), zoom: 0.9 };

const turned = (model: Scene, turn: Matrix, rest: Partial<LessonPane>): LessonPane => ({
  scene: moved(model, turn),
  marks: AXIS_MARKS,
  ...rest,
});

function aboutAxis(axis: Axis, text: string): Step {
  const { color, way, index, mixes } = AXES[axis];
  const [first, second] = mixes;
  const [i, j] = mixes.map((name) => AXES[name].index);
  return step({
    title: `Turning about ${axis}`,
    text,
    model: AIRPLANE,
    view: VIEW,
    dials: { angle: fullTurn(axis, 'angle', 30) },
    show({ dials: { angle }, model }) {
      const turn = rotationAbout(axis, angle);
      const [c, s] = [turn[i * 4 + i], turn[j * 4 + i]];
      const reach = (point: Vec3): number => Math.hypot(point[i], point[j]);
      const p = extremeVertices(model).reduce((best, point) => (reach(point) > reach(best) + 1e-6 ? point : best));
      const q = transformPoint(turn, p);
      const marks = [...AXIS_MARKS, inDepth(orbitOf(scale(PINK, 0.4), p, way)), dots(PINK, q)];
      const formula = [
        math`c = cos ${degrees(angle)} = ${c}`,
        math`s = sin ${degrees(angle)} = ${s}`,
        [],
        ...matrixLines('R', turn),
        [],
        math`(x, y, z) = ${p}`,
        math`${first}' = c ${first} − s ${second}`,
        math`   = ${c} × ${p[i]} − ${s} × ${p[j]}`,
        math`   = ${tinted(PINK, q[i])}`,
        math`${second}' = s ${first} + c ${second}`,
        math`   = ${s} × ${p[i]} + ${c} × ${p[j]}`,
        math`   = ${tinted(PINK, q[j])}`,
        math`${tinted(color, `${axis}' = ${axis}`)} = ${tinted(PINK, q[index])}`,
      ];
      return { panes: [turned(model, turn, { marks })], formula };
    },
  });
}

const order = step({
  title: 'Order matters',
  text: 'Both sides make the same two quarter turns, in opposite orders, and end up facing different ways. A product of matrices depends on its order: the one nearest the vertex acts first.',
  model: AIRPLANE,
  view: VIEW,
  dials: {
    progress: { keys: 't', label: 'forward, back', range: [-0.25, 2.25], step: 0.25, start: 2.25, plays: 'swing' },
  },
  show({ dials: { progress }, model }) {
    const [early, late] = [90 * clamp(progress, 0, 1), 90 * clamp(progress - 1, 0, 1)];
    const panes = (['xy', 'yx'] as const).map((names) => {
      const [first, second] = [...names] as Axis[];
      const turn = inOrder(rotationAbout(first, early), rotationAbout(second, late));
      const caption = `${early.toFixed(0)}° about ${first}, then ${late.toFixed(0)}° about ${second}`;
      return turned(model, turn, { caption, numbers: matrixLines(`R${second} R${first}`, turn) });
    });
    return { panes, formula: [] };
  },
});

/** Where the model's file happens to put it. */
const CENTER: Vec3 = [0.9, 0, 0];

const centering = step({
  title: 'Center the model first',
  text: 'A rotation turns about the origin, and a file may put its model anywhere. Left there, the model swings around like a stone on a string. Subtract its center first, and it turns in place.',
  model: AIRPLANE,
  view: { rotate: seenFrom(30, 40), zoom: 0.95 },
  aspect: 1.4,
  dials: { angle: fullTurn('y', 'angle', 330) },
  show({ dials: { angle }, model }) {
    const turn = rotationAbout('y', angle);
    const pane = (from: Vec3, caption: string, verdict: LessonPane['verdict']): LessonPane => {
      const to = transformPoint(turn, from);
      const marks = [...AXIS_MARKS, inDepth(orbitOf(scale(PINK, 0.4), from, [0, 1, 0])), dots(PINK, to)];
      const numbers = [math`center goes to ${tinted(PINK, to)}`];
      return turned(model, inOrder(scaling([0.6, 0.6, 0.6]), translation(from), turn), {
        caption,
        verdict,
        marks,
        numbers,
      });
    };
    return {
      panes: [pane(CENTER, "p' = R p", 'wrong'), pane([0, 0, 0], "p' = R (p − center)", 'right')],
      formula: [math`R turns ${degrees(angle)} about y    center = ${CENTER}`],
    };
  },
});

const gimbalLock = step({
  title: 'Gimbal lock',
  text: 'Three angles can set any pose, but at y = −90° the x axis lies along z. Two angles then make the same turn, and one way to turn is lost until y moves. The viewer never locks, as each key turns the matrix that it already has.',
  model: AIRPLANE,
  view: { rotate: seenFrom(50, 20), zoom: 0.85 },
  aspect: 1.2,
  dials: {
    y: { keys: 'y', label: 'middle angle', range: [-90, 0], step: 15, start: -90 },
    rock: { keys: 't', label: 'other angle', range: [-45, 45], step: 15, start: -30, plays: 'swing' },
  },
  show({ dials: { y, rock }, model }) {
    const xAxisAt = (z: number): Vec3 => transformDirection(rotationOfAngles([0, y, z]), AXES.x.way);
    const pane = (caption: string, [x, z]: readonly number[]): LessonPane => {
      const yAxis = transformDirection(rotationAbout('z', z), AXES.y.way);
      const marks = [
        inDepth(orbitOf(scale(BLUE, 0.35), [1.1, 0, 0], AXES.z.way)),
        inDepth(orbitOf(scale(RED, 0.35), scale(yAxis, 0.95), xAxisAt(z))),
        inDepth(arrow(BLUE, [0, 0, 0], [0, 0, -1.45], '−z')),
        inDepth(line(BLUE, [0, 0, 0], [0, 0, 1.1])),
        inDepth(arrow(RED, [0, 0, 0], scale(xAxisAt(z), 1.3), 'x')),
      ];
      const numbers = [math`x = ${tinted(RED, degrees(x))}  y = ${degrees(y)}  z = ${tinted(BLUE, degrees(z))}`];
      return turned(model, rotationOfAngles([x, y, z]), { caption, marks, numbers });
    };
    const apart = degreesBetween(xAxisAt(0), AXES.z.way);
    const verdict = apart < 1 ? tinted(RED, 'locked') : tinted(GREEN, 'free');
    return {
      panes: [pane('Changing the x angle', [rock, 0]), pane('Changing the z angle', [0, rock])],
      formula: [math`R = Rz Ry Rx    the x and z axes are ${degrees(apart)} apart: ${verdict}`],
    };
  },
});

export const rotation: Lesson = {
  name: 'rotation',
  summary: 'Matrices that turn a model; order, centering, gimbal lock',
  steps: [
    aboutAxis(
      'z',
      "A turn about z mixes the x and y of every vertex, by the angle's cosine and sine. Follow the pink vertex: it travels a circle around the blue axis, and its z never changes.",
    ),
    aboutAxis(
      'y',
      'A turn about y is the same formula with z and x in the places of x and y. The pink vertex keeps its height, so the middle row of the matrix stays 0 1 0.',
    ),
    aboutAxis(
      'x',
      'A turn about x mixes y and z, and leaves x alone. Each column of the matrix says where one axis of the model now points.',
    ),
    order,
    centering,
    gimbalLock,
  ],
};
