import { sceneContents } from '../../analysis/measure.ts';
import { createMesh } from '../../geometry/mesh.ts';
import { BLACK, WHITE } from '../../image/color.ts';
import { mix } from '../../math/scalar.ts';
import { scale, type Vec3 } from '../../math/vector.ts';
import type { FrameOptions } from '../../render/options.ts';
import type { Scene } from '../../scene/scene.ts';
import type { View } from '../../scene/view.ts';
import { aligned, math, percent, tinted, whole } from '../kit/formula.ts';
import { AMBER, BLUE, dots, GREEN, line, PINK, RED } from '../kit/marks.ts';
import { magnification, read } from '../kit/probe.ts';
import { looseTriangles, part, polygon, sceneOf } from '../kit/shapes.ts';
import { bundled, CLAY, DEPTH_VIEW, fromScreen, seenFrom } from '../kit/stage.ts';
import { type Lesson, type LessonPane, step } from '../lesson.ts';

/** In the order in which they are drawn. Each cuts through the other two. */
// biome-ignore format: one triangle a line
const TRIANGLES = [
  { name: 'green', color: GREEN, corners: [[-1, -0.7, -0.6], [0.9, 0, 0.55], [-0.9, 0.75, -0.5]] },
  { name: 'amber', color: AMBER, corners: [[1, -0.7, -0.6], [0.9, 0.75, -0.5], [-0.9, 0, 0.55]] },
  { name: 'blue', color: BLUE, corners: [[-0.7, -0.9, -0.4], [0.7, -0.9, -0.4], [0, 0.95, 0.5]] },
] as const;

/** As one mesh, so that a vertex's number tells its triangle. */
function sceneWith(triangles: readonly (typeof TRIANGLES)[number][]): Scene {
  const corners = triangles.flatMap(({ corners }) => [...corners]);
  const mesh = createMesh({
    positions: new Float32Array(corners.flat()),
    triangles: new Uint32Array(corners.keys()),
    bodyColors: { values: new Float32Array(triangles.flatMap(({ color }) => [...color, ...color, ...color])) },
  });
  return sceneOf(part(mesh, WHITE));
}

const EACH = TRIANGLES.map((triangle) => sceneWith([triangle]));
/** The first none, one, two and three. */
const FIRST = [0, 1, 2, 3].map((count) => sceneWith(TRIANGLES.slice(0, count)));
const ALL = FIRST[3];

/** Flat colors, so that nothing but the depth test decides the picture. */
const UNLIT: Partial<View> = {
  plain: true,
  ambient: 1,
  lights: [{ kind: 'directional', vector: [0, 0, 1], color: BLACK }],
};

/** A triangle's number takes the place of its depth. It needs one mesh whose triangles share no vertices. */
const LAST_WINS: FrameOptions = { variation: { depthOf: (_, vertex) => Math.floor(vertex / 3) } };

/** The z of each triangle at the pixel where a point lands. */
const depthsAt = (view: View, point: Vec3): number[] =>
  EACH.map((scene) => read({ scene }, view)).map(({ zs, pixelOf }) => zs[pixelOf(point)]);

const lastWins = step({
  title: 'Which triangle shows?',
  text: 'Three triangles cut through each other, so no order of drawing is right. If each just paints over the others, the last one wins. A z-buffer remembers the z at every pixel, and lets only a nearer one in.',
  view: UNLIT,
  aspect: 1.15,
  camera: 'sway',
  show({ view }) {
    const point = fromScreen(view, [-0.2, 0, 0]);
    const zs = depthsAt(view, point);
    const [last, nearest] = [zs.findLastIndex(Number.isFinite), zs.indexOf(Math.max(...zs))];
    const pane = (winner: number, rest: Partial<LessonPane>): LessonPane => {
      const { name, color } = TRIANGLES[Math.max(0, winner)];
      const numbers = [
        last < 0 ? math`at the dot: nothing` : math`at the dot: ${tinted(color, name)}, z = ${zs[winner]}`,
      ];
      return { scene: ALL, marks: [dots(WHITE, point)], numbers, ...rest };
    };
    return {
      panes: [
        pane(last, { caption: 'the last one wins', verdict: 'wrong', options: LAST_WINS }),
        pane(nearest, { caption: 'the nearest wins', verdict: 'right' }),
      ],
      formula: [math`if z > buffer[x, y]:  buffer[x, y] = z, and picture[x, y] = color`],
    };
  },
});

const oneAtATime = step({
  title: 'One triangle at a time',
  text: 'The buffer starts out infinitely far, shown black, and holds one z for each pixel. A triangle writes its color and its z only where it is nearer than what is there. So the buffer only ever gets brighter.',
  view: UNLIT,
  aspect: 1.15,
  dials: {
    count: {
      keys: 't',
      label: 'triangles',
      range: [0, 3],
      step: 1,
      start: 2,
      plays: 'loop',
      isWhole: true,
      wraps: true,
    },
  },
  show({ dials: { count }, view }) {
    const panes: LessonPane[] = [
      { caption: 'The picture', scene: FIRST[count] },
      { caption: 'The z-buffer: nearer is brighter', scene: FIRST[count], view: DEPTH_VIEW },
    ];
    if (count === 0) return { panes, formula: [math`cleared: buffer[x, y] = −infinity at every pixel`] };
    const [own, before] = [EACH[count - 1], FIRST[count - 1]].map((scene) => read({ scene }, view).zs);
    const share = own.filter((z, pixel) => z > before[pixel]).length / (own.filter(Number.isFinite).length || 1);
    const { name, color } = TRIANGLES[count - 1];
    const which = math`triangle ${whole(count)} of 3, ${tinted(color, name.padEnd(5))}`;
    return { panes, formula: [[...which, ...math`    z > buffer[x, y] at ${percent(share)} of its pixels`]] };
  },
});

const onePixel = step({
  title: 'The contest at one pixel',
  text: 'Each triangle that covers the white pixel brings its own z, blended from its corners. The greatest z is the nearest, and it wins whatever the order. Move the pixel across a border to see the lead change.',
  view: UNLIT,
  camera: 'fixed',
  dials: {
    x: { keys: ['LEFT', 'RIGHT'], label: 'pixel across', range: [-0.5, 0.5], step: 0.05, start: -0.2, plays: 'swing' },
    y: { keys: ['DOWN', 'UP'], label: 'pixel down, up', range: [-0.9, 0.9], step: 0.05, start: 0 },
  },
  show({ dials: { x, y }, view }) {
    const point = fromScreen(view, [x, y, 0]);
    const zs = depthsAt(view, point);
    const tests = TRIANGLES.flatMap(({ name, color }, i) => {
      const [who, held] = [tinted(color, name.padEnd(5)), Math.max(...zs.slice(0, i))];
      if (zs[i] === -Infinity) return [math`${who}  does not cover it`, []];
      const outcome = zs[i] > held ? 'nearer: drawn' : 'farther: dropped';
      return [math`${who}  z = ${aligned(zs[i])}  ${outcome}`, math`       buffer = ${Math.max(held, zs[i])}`];
    });
    const winner = zs.some(Number.isFinite) ? TRIANGLES[zs.indexOf(Math.max(...zs))] : undefined;
    return {
      panes: [{ scene: ALL, marks: [dots(WHITE, point)] }],
      formula: [
        math`pixel at x = ${x}, y = ${y}`,
        [],
        math`start  buffer = −infinity`,
        ...tests,
        [],
        math`the pixel is ${winner ? tinted(winner.color, winner.name) : 'empty'}`,
      ],
    };
  },
});

const [EYE, NEAR, FAR] = [5, 3, -5];
/** A ramp's height at a z. On the screen it runs from −0.9 to 0.9. */
const rampY = (z: number): number => mix(-0.36, 1.8, (NEAR - z) / (NEAR - FAR));
const RAMP_CORNERS: Vec3[] = [
  [-0.4, rampY(NEAR), NEAR],
  [-0.4, rampY(FAR), FAR],
  [0.4, rampY(FAR), FAR],
  [0.4, rampY(NEAR), NEAR],
];
const RAMP = part(polygon(...RAMP_CORNERS), BLUE);

const perspectiveCorrect = step({
  title: 'Depth under perspective',
  text: 'A blue ramp runs away from us, and should enter the red wall at the white line. The dot is halfway up it on the screen but not in depth, as far things shrink. So z does not change evenly on the screen, but 1 / (e − z) does.',
  view: { ...UNLIT, eye: EYE },
  aspect: 1.2,
  camera: 'fixed',
  dials: { z: { keys: 'z', label: 'wall nearer, farther', range: [-2, 2], step: 0.25, start: 0, plays: 'swing' } },
  show({ dials: { z }, view }) {
    const [x, y] = [1.15 / magnification(view, z), 0.95 / magnification(view, z)];
    const wall = part(polygon([-x, -y, z], [x, -y, z], [x, y, z], [-x, y, z]), scale(RED, 0.3));
    const marks = [
      line(BLUE, ...RAMP_CORNERS),
      line(WHITE, [-x, rampY(z), z], [x, rampY(z), z]),
      dots(PINK, [0, 0, 0]),
    ];
    const pane = (rest: Partial<LessonPane>): LessonPane => {
      const { zs, pixelOf } = read({ ...rest, scene: sceneOf(RAMP) }, view);
      const numbers = [math`at the pink dot, z = ${tinted(PINK, zs[pixelOf([0, 0, 0])])}`];
      return { scene: sceneOf(RAMP, wall), marks, numbers, ...rest };
    };
    return {
      panes: [
        pane({ caption: 'blend z', verdict: 'wrong', options: { variation: { depthOf: (depth) => depth } } }),
        pane({ caption: 'blend 1 / (e − z)', verdict: 'right' }),
      ],
      formula: [
        math`e = ${whole(EYE)}    the ramp runs from z = ${whole(NEAR)} to ${whole(FAR)}    the wall is at z = ${tinted(RED, z)}`,
      ],
    };
  },
});

const realModel = step({
  title: 'On a real model',
  text: 'A file lists its triangles in no useful order. Painted in that order, far parts cover near ones, and the inside, red here, shows through. The z-buffer needs no sorting, and is right from every side.',
  model: await bundled('knot'),
  view: { rotate: seenFrom(50, 20), bodyColor: CLAY, zoom: 1.05 },
  camera: 'spin',
  show({ model }) {
    const [scene, options] = [looseTriangles(model), { backFaceColor: RED }];
    return {
      panes: [
        { caption: 'the last wins', verdict: 'wrong', scene, options: { ...options, ...LAST_WINS } },
        { caption: 'the nearest wins', verdict: 'right', scene: model, options },
        { caption: 'The z-buffer', scene: model, view: DEPTH_VIEW },
      ],
      formula: [
        math`${whole(sceneContents(model).triangles)} triangles, each tested at each of its pixels: z > buffer[x, y]`,
      ],
    };
  },
});

export const zBuffer: Lesson = {
  name: 'z-buffer',
  summary: 'How each pixel finds the nearest surface',
  steps: [lastWins, oneAtATime, onePixel, perspectiveCorrect, realModel],
};
