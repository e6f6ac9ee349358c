import { sceneContents } from '../../analysis/measure.ts';
import { createMesh, type Mesh } from '../../geometry/mesh.ts';
import type { Rgb } from '../../image/color.ts';
import { identity, inOrder, type Matrix, multiply, scaling, transformPoint, translation } from '../../math/matrix.ts';
import { rotationAbout } from '../../math/rotation.ts';
import { toDegrees } from '../../math/scalar.ts';
import { scale, type Vec3 } from '../../math/vector.ts';
import { INVERSE, type Line } from '../../present/text-layout.ts';
import { forEachInstance } from '../../scene/instances.ts';
import { DEFAULT_POSE } from '../../scene/keyframes.ts';
import type { SceneNode } from '../../scene/scene.ts';
import { choice } from '../dials.ts';
import { aligned, degrees, math, tinted, whole } from '../kit/formula.ts';
import { AMBER, BLUE, dots, GREEN, PINK } from '../kit/marks.ts';
import { block, group, moved, part, sceneOf } from '../kit/shapes.ts';
import { bundled, CLAY, seenFrom } from '../kit/stage.ts';
import { type Lesson, type LessonPane, step } from '../lesson.ts';

/** A box that hangs from a pivot, which is given in its parent's space. */
interface Joint {
  readonly name: string;
  readonly pivot: Vec3;
  readonly half: Vec3;
  readonly center: Vec3;
  /** Degrees about z, at rest. */
  readonly angle: number;
  readonly children: readonly Joint[];
}

const limb = (name: string, pivot: Vec3, length: number, angle: number, ...children: Joint[]): Joint => ({
  name,
  pivot,
  half: [0.07, length / 2, 0.07],
  center: [0, -length / 2, 0],
  angle,
  children,
});

const arm = (side: string, x: number): Joint =>
  limb(`${side} arm`, [0.27 * x, 0.48, 0], 0.33, 50 * x, limb('forearm', [0, -0.35, 0], 0.33, 35 * x));
const leg = (side: string, x: number): Joint =>
  limb(`${side} leg`, [0.13 * x, 0, 0], 0.38, 14 * x, limb('shin', [0, -0.4, 0], 0.38, -14 * x));

const HEAD: Joint = { ...limb('head', [0, 0.55, 0], 0, 0), half: [0.15, 0.15, 0.14], center: [0, 0.19, 0] };
const BODY: Joint = {
  ...limb('body', [0, -0.08, 0], 0, 0, HEAD, arm('left', 1), arm('right', -1), leg('left', 1), leg('right', -1)),
  half: [0.21, 0.27, 0.12],
  center: [0, 0.27, 0],
};

/** Each joint with the branches that lead to it in a drawing of the tree. */
const listed = (joint: Joint, branch = '', indent = ''): { joint: Joint; branch: string }[] => [
  { joint, branch },
  ...joint.children.flatMap((child, i) => {
    const isLast = i === joint.children.length - 1;
    return listed(child, `${indent}${isLast ? '└' : '├'} `, `${indent}${isLast ? ' ' : '│'} `);
  }),
];
const TREE = listed(BODY);

const tree = step({
  title: 'A tree of joints',
  text: 'Each part is placed by a small matrix of its own, relative to its parent. Turn the amber joint and only that one matrix changes. The blue parts below it in the tree come along, as they are drawn in its space.',
  view: { rotate: seenFrom(15, 8) },
  dials: {
    chosen: choice('j', 'joint', TREE.length, 2),
    turn: { keys: 't', label: 'turn it', range: [-60, 60], step: 15, start: 45, plays: 'swing' },
  },
  show({ dials: { chosen, turn } }) {
    const picked = TREE[chosen].joint;
    const colors = new Map<Joint, Rgb>(listed(picked).map(({ joint }) => [joint, joint === picked ? AMBER : BLUE]));
    const angleOf = (joint: Joint): number => joint.angle + (joint === picked ? turn : 0);
    const worldAngles = new Map<Joint, number>();
    const build = (joint: Joint, parent: Matrix): SceneNode => {
      const local = inOrder(rotationAbout('z', angleOf(joint)), translation(joint.pivot));
      const world = multiply(parent, local);
      worldAngles.set(joint, toDegrees(Math.atan2(world[4], world[0])));
      const shape = block(colors.get(joint) ?? CLAY, joint.half, joint.center);
      return group(local, shape, ...joint.children.map((child) => build(child, world)));
    };
    const scene = sceneOf(build(BODY, identity()));
    const rows = TREE.map(({ joint, branch }): Line => {
      const color = colors.get(joint);
      const style = joint === picked ? { ...INVERSE, color } : { color };
      const [local, world] = [angleOf(joint), worldAngles.get(joint) ?? 0].map((angle) =>
        degrees(angle)[0].padStart(8),
      );
      return [[branch], [joint.name.padEnd(14 - branch.length) + local + world, style]];
    });
    return {
      panes: [{ scene }],
      formula: [math`world = parent × local`, [], math`joint            local   world`, ...rows],
    };
  },
});

const BONE = 0.62;

const order = step({
  title: 'Parent times local',
  text: "A vertex is moved by its own part's matrix first, and by the parent's after that. So the parent stands on the left of the product. The other way around, the forearm forgets the shoulder's place and comes off.",
  view: { rotate: seenFrom(10, 8) },
  aspect: 1.2,
  dials: {
    shoulder: { keys: 's', label: 'shoulder', range: [-45, 60], step: 15, start: 15, plays: 'swing' },
    elbow: { keys: 'e', label: 'elbow', range: [-90, 90], step: 15, start: 60 },
  },
  show({ dials: { shoulder, elbow } }) {
    const parent = inOrder(rotationAbout('z', shoulder), translation([-0.6, -0.1, 0]));
    const local = inOrder(rotationAbout('z', elbow), translation([BONE, 0, 0]));
    const bone = (color: Rgb): SceneNode => block(color, [BONE / 2, 0.09, 0.09], [BONE / 2, 0, 0]);
    const pane = (world: Matrix, caption: string, verdict: LessonPane['verdict']): LessonPane => {
      const start = transformPoint(world, [0, 0, 0]);
      const scene = sceneOf(
        block(CLAY, [0.2, 0.6, 0.2], [-0.85, -0.3, 0]),
        group(parent, bone(AMBER)),
        group(world, bone(BLUE)),
      );
      return {
        scene,
        caption,
        verdict,
        marks: [dots(PINK, start)],
        numbers: [math`forearm at ${tinted(PINK, start)}`],
      };
    };
    const elbowAt = transformPoint(parent, [BONE, 0, 0]);
    return {
      panes: [
        pane(multiply(local, parent), 'local × parent', 'wrong'),
        pane(multiply(parent, local), 'parent × local', 'right'),
      ],
      formula: [
        math`parent turns ${degrees(shoulder)}, local turns ${degrees(elbow)}    elbow at ${tinted(AMBER, elbowAt)}`,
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

const copies = step({
  title: 'One part, used four times',
  text: 'Only one side and one corner of this bar were ever modeled. Four nodes point at that same quarter, each with its own turn about x. Change the quarter, and all four copies change.',
  view: { rotate: seenFrom(62, 22), eye: 8, zoom: 1.15 },
  dials: {
    count: { keys: 'c', label: 'copies', range: [1, 4], step: 1, start: 4, isWhole: true, wraps: true },
    gap: { keys: 'g', label: 'gap', range: [0, 0.6], step: 0.1, start: 0.2, plays: 'swing' },
  },
  show({ dials: { count, gap } }) {
    const shown = COPIES.slice(0, count);
    const apart = translation(scale([0, 1, 0.15], gap));
    const scene = sceneOf(
      ...shown.map(({ angle, parts }) => group(inOrder(apart, rotationAbout('x', angle)), ...parts)),
    );
    const [modeled, drawn] = [sceneOf(...COPIES[0].parts), scene].map((each) =>
      aligned(whole(sceneContents(each).triangles), 2),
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
        math`triangles modeled: ${modeled}`,
        math`triangles drawn:   ${drawn}`,
      ],
    };
  },
});

export const hierarchy: Lesson = {
  name: 'hierarchy',
  summary: 'A figure as a tree of matrices; parts that are reused',
  steps: [tree, order, copies],
};
