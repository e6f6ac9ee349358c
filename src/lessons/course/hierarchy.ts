import { sceneContents } from '../../analysis/measure.ts';
import { createMesh, type Mesh } from '../../geometry/mesh.ts';
import type { Rgb } from '../../image/color.ts';
import {
  inOrder,
  largestScale,
  type Matrix,
  multiply,
  scaling,
  transformPoint,
  translation,
} from '../../math/matrix.ts';
import { rotationAbout } from '../../math/rotation.ts';
import { clamp, toDegrees } from '../../math/scalar.ts';
import { length, scale, subtract, type Vec3 } from '../../math/vector.ts';
import { INVERSE, type Line, startOf } from '../../present/text-layout.ts';
import { forEachInstance } from '../../scene/instances.ts';
import { DEFAULT_POSE } from '../../scene/keyframes.ts';
import { createScene, type Scene, type SceneNode } from '../../scene/scene.ts';
import { angleDial, choice, counter, swinging } from '../dials.ts';
import { aligned, degrees, math, say, tinted, whole, workedTo } from '../kit/formula.ts';
import { AMBER, BLUE, dots, GREEN, handle, PINK } from '../kit/marks.ts';
import { matrixLines, roundedMatrix } from '../kit/matrices.ts';
import { block, group, moved, part, prism, sceneOf } from '../kit/shapes.ts';
import { bundled, CLAY, seenFrom } from '../kit/stage.ts';
import { branchesOf, withTurned } from '../kit/tree.ts';
import { exercise, type Lesson, type LessonPane, type Situation, step } from '../lesson.ts';

/** A box that reaches up or down from a pivot, which is given in its parent's space, and is turned about z. */
function limb(name: string, pivot: Vec3, angle: number, [half, reach]: readonly number[], ...children: SceneNode[]) {
  const [low, high] = [Math.min(0, reach), Math.max(0, reach)];
  // biome-ignore format: an outline
  const mesh = prism([[-half, low], [half, low], [half, high], [-half, high]], Math.min(half, 0.13));
  return { ...part(mesh, CLAY, inOrder(rotationAbout('z', angle), translation(pivot))), name, children };
}

const arm = (side: string, x: number): SceneNode =>
  limb(
    `${side} arm`,
    [0.27 * x, 0.48, 0],
    50 * x,
    [0.07, -0.33],
    limb('forearm', [0, -0.35, 0], 35 * x, [0.07, -0.33]),
  );
const leg = (side: string, x: number): SceneNode =>
  limb(`${side} leg`, [0.13 * x, 0, 0], 14 * x, [0.07, -0.38], limb('shin', [0, -0.4, 0], -14 * x, [0.07, -0.38]));
const HEAD = limb('head', [0, 0.59, 0], 0, [0.15, 0.3]);
const FIGURE = createScene(
  limb(
    'body',
    [0, -0.08, 0],
    0,
    [0.21, 0.54],
    HEAD,
    arm('left', 1),
    arm('right', -1),
    leg('left', 1),
    leg('right', -1),
  ),
);

function jointDials(model: Scene, start: number) {
  const { length: count } = branchesOf(model);
  return {
    turn: swinging(angleDial('t', [-60, 60], 45, 15)),
    node: { ...counter('j', [1, count], Math.min(start, count)), wraps: true },
    axis: choice('a', ['x', 'y', 'z'], 'z'),
  };
}

const posed = ({ dials: { turn, node, axis }, model }: Situation<'turn' | 'node' | 'axis'>) =>
  withTurned(model, node - 1, rotationAbout((['x', 'y', 'z'] as const)[axis], turn));

const LISTED = 12;

const tree = step({
  title: 'A tree of nodes',
  text: "Each node has a local matrix, which places it in its parent's space. Turn the amber node, and only that one matrix changes. Any nodes below it in the tree are blue, and come along, as they are drawn in its space.",
  model: FIGURE,
  view: { rotate: seenFrom(15, 8) },
  dials: (model) => jointDials(model, 3),
  show(situation) {
    const { node, turn, axis } = situation.dials;
    const branches = branchesOf(situation.model);
    const chosen = branches[node - 1];
    const rows = branches.map(({ path, lines, name }, i): Line => {
      const isBelow = chosen.path.every((child, depth) => path[depth] === child);
      const style = i === node - 1 ? { ...INVERSE, color: AMBER } : isBelow ? { color: BLUE } : {};
      return [[`${i + 1} `.padStart(4) + lines.slice(-16)], [startOf(name, 20), style]];
    });
    const first = clamp(node - LISTED / 2, 0, Math.max(0, rows.length - LISTED));
    return {
      panes: [{ scene: posed(situation).scene }],
      formula: [
        ...rows.slice(first, first + LISTED),
        [],
        math`node ${whole(node)} turns ${degrees(turn)} about its ${'xyz'[axis]}`,
      ],
    };
  },
});

const BONE = 0.62;
const SHOULDER: Vec3 = [-0.6, -0.1, 0];
const parentAt = (shoulder: number): Matrix => inOrder(rotationAbout('z', shoulder), translation(SHOULDER));
const localAt = (elbow: number): Matrix => inOrder(rotationAbout('z', elbow), translation([BONE, 0, 0]));
const tipOf = (bone: Matrix): Vec3 => transformPoint(bone, [BONE, 0, 0]);

function armScene(upper: Matrix, fore: Matrix): Scene {
  const bone = (color: Rgb): SceneNode => block(color, [BONE / 2, 0.09, 0.09], [BONE / 2, 0, 0]);
  return sceneOf(block(CLAY, [0.2, 0.6, 0.2], [-0.8, -0.3, 0]), group(upper, bone(AMBER)), group(fore, bone(BLUE)));
}

const order = step({
  title: 'Parent times local',
  text: "A vertex is moved by its own node's local matrix first, and by the parent's after that. So the parent stands on the left of the product. The other way around, the forearm no longer keeps to the elbow.",
  view: { rotate: seenFrom(10, 8) },
  aspect: 1.2,
  dials: { shoulder: swinging(angleDial('s', [-45, 60], 15, 15)), elbow: angleDial('e', [-90, 90], 60, 15) },
  show({ dials: { shoulder, elbow } }) {
    const [parent, local] = [parentAt(shoulder), localAt(elbow)];
    const pane = (world: Matrix, caption: string, verdict: LessonPane['verdict']): LessonPane => {
      const start = transformPoint(world, [0, 0, 0]);
      const marks = [handle(PINK, { shoulder }, (each) => tipOf(parentAt(each)))];
      return {
        scene: armScene(parent, world),
        caption,
        verdict,
        marks,
        numbers: [math`forearm at ${tinted(BLUE, start)}`],
      };
    };
    return {
      panes: [
        pane(multiply(local, parent), 'local × parent', 'wrong'),
        pane(multiply(parent, local), 'parent × local', 'right'),
      ],
      formula: [
        math`parent turns ${degrees(shoulder)}, local turns ${degrees(elbow)}    elbow at ${tinted(PINK, tipOf(parent))}`,
      ],
    };
  },
});

const BAR = await bundled('metal-bar');

/** The meshes of the bar's one side and one corner, without their colors. */
function quarterOfBar(): Mesh[] {
  const meshes = new Set<Mesh>();
  forEachInstance(BAR, DEFAULT_POSE, (mesh) => meshes.add(mesh));
  return [...meshes].map(({ positions, triangles }) => createMesh({ positions, triangles }));
}
const QUARTER = quarterOfBar();
const COPIES = [AMBER, BLUE, GREEN, PINK].map((color, i) => ({
  color,
  angle: 90 * i,
  parts: QUARTER.map((mesh) => part(mesh, color)),
}));
const QUARTER_TRIANGLES = sceneContents(sceneOf(...COPIES[0].parts)).triangles;

const copies = step({
  title: 'One part, used many times',
  text: 'Only one side and one corner of this bar were ever modeled. Each copy, or instance, is a node that points at that same quarter, with its own turn about x. Four of them close the bar.',
  view: { rotate: seenFrom(62, 22), eye: 8, zoom: 1.15 },
  dials: {
    copies: { ...counter('i', [1, 4], 4), wraps: true },
    gap: swinging({ keys: 'g', range: [0, 0.6], step: 0.1, start: 0.2 }),
  },
  show({ dials: { copies: count, gap } }) {
    const shown = COPIES.slice(0, count);
    const apart = translation(scale([0, 1, 0.15], gap));
    const scene = sceneOf(
      ...shown.map(({ angle, parts }) => group(inOrder(apart, rotationAbout('x', angle)), ...parts)),
    );
    const rows = shown.map(
      ({ angle, color }, i) =>
        math`${i === count - 1 ? '└' : '├'} turn ${aligned(degrees(angle), 4)} about x → ${tinted(color, 'quarter')}`,
    );
    return {
      panes: [{ scene: moved(scene, scaling([0.3, 0.3, 0.3])) }],
      formula: [
        math`bar`,
        ...rows,
        ...Array(5 - count).fill([]),
        math`triangles modeled: ${whole(QUARTER_TRIANGLES)}`,
        math`triangles drawn:   ${workedTo(0)`${whole(count)} × ${whole(QUARTER_TRIANGLES)}`}`,
      ],
    };
  },
});

/** Enough to show a matrix that scales down, as one from millimeters to meters does. */
const decimalsFor = (matrix: Matrix): number => clamp(2 - Math.round(Math.log10(largestScale(matrix) || 1)), 2, 6);

const matrices = step({
  title: 'The matrices of a node',
  text: "A node's world matrix takes its vertices all the way to the scene. It is its parent's world matrix times its own local one, so one walk down the tree finds them all. The last column is where the node's origin lands.",
  model: FIGURE,
  view: { rotate: seenFrom(15, 8) },
  sideColumns: 46,
  dials: (model) => jointDials(model, 4),
  show(situation) {
    const { scene, ...exact } = posed(situation);
    const [parent, local] = [exact.parent, exact.local].map((each) => roundedMatrix(each, decimalsFor(each)));
    const named = (name: string, m: Matrix, like = m): Line[] => [[[name]], ...matrixLines(m, 4, decimalsFor(like))];
    const { name } = branchesOf(situation.model)[situation.dials.node - 1];
    return {
      panes: [{ scene }],
      formula: [
        ...named('parent', parent, exact.parent),
        ...named(`local, of ${startOf(name, 30)}`, local, exact.local),
        ...named('world = parent × local', multiply(parent, local)),
      ],
    };
  },
});

const reach = exercise({
  title: 'touch the target',
  text: "The shoulder's angle is in the parent's matrix, and the elbow's in the local one. Find two angles that bring the hand to the green target.",
  view: { ortho: true },
  camera: 'fixed',
  dials: {
    shoulder: angleDial('s', [-90, 120], 0, 15),
    elbow: angleDial('e', [-150, 150], 0, 15),
    target: choice('t', ['high', 'low']),
  },
  show({ dials: { shoulder, elbow, target } }) {
    const handAt = (first: number, second: number): Vec3 => tipOf(multiply(parentAt(first), localAt(second)));
    const solution = target ? { shoulder: -45, elbow: 60 } : { shoulder: 15, elbow: 75 };
    const [hand, goal] = [handAt(shoulder, elbow), handAt(solution.shoulder, solution.elbow)];
    const [yours, wanted] = [hand, goal].map((point) => subtract(point, SHOULDER));
    const swing = toDegrees(Math.atan2(wanted[1], wanted[0]) - Math.atan2(yours[1], yours[0]));
    const hint =
      Math.abs(length(yours) - length(wanted)) > 0.03
        ? say`The hand is ${length(yours)} from the shoulder, and the target ${length(wanted)}. Only the elbow changes that distance.`
        : say`The elbow is right. Now swing the whole arm by ${degrees(swing, 0)} at the shoulder.`;
    const scene = armScene(parentAt(shoulder), multiply(parentAt(shoulder), localAt(elbow)));
    const marks = [
      dots(GREEN, goal),
      handle(PINK, { shoulder }, (each) => tipOf(parentAt(each))),
      handle(PINK, { elbow }, (each) => handAt(shoulder, each)),
    ];
    return {
      panes: [{ scene, marks }],
      formula: [math`hand at   ${tinted(PINK, hand)}`, math`target at ${tinted(GREEN, goal)}`],
      check: { isRight: length(subtract(hand, goal)) < 0.06, hint, solution },
    };
  },
});

export const hierarchy: Lesson = {
  name: 'hierarchy',
  summary: 'A figure as a tree of matrices; parts that are reused',
  steps: [tree, order, copies, matrices, reach],
};
