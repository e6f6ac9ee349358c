import { sceneContents } from '../../analysis/measure.ts';
import { createMesh } from '../../geometry/mesh.ts';
import { WHITE } from '../../image/color.ts';
import { mix } from '../../math/scalar.ts';
import { scale, subtract, type Vec3 } from '../../math/vector.ts';
import type { FrameOptions } from '../../render/options.ts';
import type { Scene } from '../../scene/scene.ts';
import type { View } from '../../scene/view.ts';
import { ACROSS, counter, looping, swinging, UPWARD } from '../dials.ts';
import { ANSWER, predicted } from '../kit/answers.ts';
import {
  aligned,
  brief,
  digits,
  endingIn,
  math,
  percent,
  rounded,
  say,
  tinted,
  type Worked,
  whole,
  worked,
  workedTo,
} from '../kit/formula.ts';
import { AMBER, arrow, BLUE, dots, GRAY, GREEN, handle, line, PINK, RED, tag } from '../kit/marks.ts';
import { type GridPoint, HugePixels } from '../kit/pixels.ts';
import { diagram } from '../kit/plot.ts';
import { read } from '../kit/probe.ts';
import { looseTriangles, part, polygon, sceneOf } from '../kit/shapes.ts';
import { bundled, CLAY, DEPTH_VIEW, fromScreen, seenFrom, UNLIT } from '../kit/stage.ts';
import { exercise, type Lesson, type LessonPane, step } from '../lesson.ts';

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

/** A triangle's number takes the place of its depth. It needs one mesh whose triangles share no vertices. */
const LAST_WINS: FrameOptions = { variation: { depthOf: (_, vertex) => Math.floor(vertex / 3) } };

/** The z of each triangle at the pixel where a point lands. */
const depthsAt = (view: View, point: Vec3): number[] =>
  EACH.map((scene) => read({ scene }, view)).map(({ zs, pixelOf }) => zs[pixelOf(point)]);

const lastWins = step({
  title: 'Which triangle shows?',
  text: 'Three triangles cut through each other, so no order of drawing is right. If each just paints over the others, the last one wins. A z-buffer keeps the z at each pixel (x, y), and lets in only a greater z, which is nearer.',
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
  dials: { count: looping({ ...counter('t', [0, 3], 2), wraps: true }) },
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
  text: 'Each triangle that covers the white pixel brings its own z, interpolated from its corners. The greatest z is the nearest, and it wins whatever the order. Move the pixel across a border to see the lead change.',
  view: UNLIT,
  camera: 'fixed',
  dials: {
    x: { keys: ACROSS, range: [-0.5, 0.5], step: 0.05, start: -0.2, plays: 'swing' },
    y: { keys: UPWARD, range: [-0.9, 0.9], step: 0.05, start: 0 },
  },
  show({ dials: { x, y }, view }) {
    const zs = depthsAt(view, [x, y, 0]).map((z) => rounded(z, 3));
    const tests = TRIANGLES.flatMap(({ name, color }, i) => {
      const [who, held] = [tinted(color, name.padEnd(5)), Math.max(...zs.slice(0, i))];
      if (zs[i] === -Infinity) return [math`${who}  does not cover it`, []];
      const outcome = zs[i] > held ? 'nearer: drawn' : 'not nearer: dropped';
      return [
        math`${who}  z = ${aligned(digits(zs[i], 3), 6)}  ${outcome}`,
        math`       buffer = ${digits(Math.max(held, zs[i]), 3)}`,
      ];
    });
    const winner = zs.some(Number.isFinite) ? TRIANGLES[zs.indexOf(Math.max(...zs))] : undefined;
    return {
      panes: [{ scene: ALL, marks: [handle(WHITE, { x, y }, (across, up) => [across, up, 0])] }],
      formula: [
        math`pixel at (${x}, ${y})`,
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

/** The z halfway across the screen between two others: 1 / (e − z) is the mean of theirs, and z follows from it. */
function halfway(eye: number, near: number, far: number): [mean: Worked, z: Worked] {
  const [e, a, b] = [eye, near, far].map((each) => brief(each));
  const mean = workedTo(4)`(1 / (${e} − ${a}) + 1 / (${e} − ${b})) / 2`;
  return [mean, worked`${e} − 1 / ${mean.result}`];
}

const perspectiveCorrect = step({
  title: 'Perspective-correct depth',
  text: 'A blue ramp runs from z = 3 to −5, seen from e = 5, and should enter the red wall at the white line. The pink dot is halfway up it on the screen but not in depth. So z does not change evenly on the screen, but 1 / (e − z) does.',
  view: { ...UNLIT, eye: EYE },
  aspect: 1.2,
  camera: 'fixed',
  dials: { wall: { keys: 'z', range: [-2, 2], step: 0.25, start: 0, plays: 'swing' } },
  show({ dials: { wall: z } }) {
    const [x, y] = [1.15 * (1 - z / EYE), 0.95 * (1 - z / EYE)];
    const wall = part(polygon([-x, -y, z], [x, -y, z], [x, y, z], [-x, y, z]), scale(RED, 0.3));
    const marks = [
      line(BLUE, ...RAMP_CORNERS),
      line(WHITE, [-x, rampY(z), z], [x, rampY(z), z]),
      dots(PINK, [0, 0, 0]),
    ];
    const [mean, correct] = halfway(EYE, NEAR, FAR);
    const pane = (caption: string, verdict: LessonPane['verdict'], atDot: Worked): LessonPane => ({
      scene: sceneOf(RAMP, wall),
      marks,
      caption,
      verdict,
      numbers: [math`z = ${endingIn(PINK, atDot)}`],
    });
    const linear = pane('interpolate z', 'wrong', worked`(${whole(NEAR)} + ${whole(FAR)}) / 2`);
    return {
      panes: [
        { ...linear, options: { variation: { depthOf: (depth) => depth } } },
        pane('interpolate 1 / (e − z)', 'right', correct),
      ],
      formula: [math`at the dot: 1 / (e − z) = ${mean}`, math`the wall: z = ${tinted(RED, z)}`],
    };
  },
});

const realModel = step({
  title: 'On a real model',
  text: 'A file lists its triangles in no useful order. Painted in that order, far parts can cover near ones, and the inside, red here, can show through. The z-buffer needs no sorting, and is right from every side.',
  model: await bundled('knot'),
  simplifies: true,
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

const WALLS = new HugePixels(18, 16);

const zFighting = step({
  title: 'Z-fighting',
  text: 'A buffer holds z as one of a fixed number of levels. An amber wall is a gap nearer than a blue one, and is drawn after it. Where both fall on one level, amber is not greater and loses: that is z-fighting. More bits cure it.',
  camera: 'fixed',
  dials: {
    gap: swinging({ keys: 'g', range: [0.01, 0.08], step: 0.01, start: 0.03 }),
    bits: counter('b', [2, 8], 4),
    column: counter(ACROSS, [0, 17], 9),
    row: counter(['UP', 'DOWN'], [0, 15], 7),
  },
  show({ dials: { gap, bits, column, row } }) {
    const levels = workedTo(0)`2^${whole(bits)}`;
    const zsAt = ([x, y]: GridPoint): number[] =>
      [0, gap].map((nearer) => rounded(0.2 + 0.013 * x + 0.007 * y + nearer, 3));
    const isAmberAt = (pixel: GridPoint): boolean => {
      const [blue, amber] = zsAt(pixel).map((z) => Math.floor(z * levels.value));
      return amber > blue;
    };
    const picked: GridPoint = [column + 0.5, row + 0.5];
    const [blue, amber] = zsAt(picked).map((z) => workedTo(0)`floor(${digits(z, 3)} × ${levels.result})`);
    const dot = handle(WHITE, { column, row }, (x, y) => WALLS.place([x + 0.5, y + 0.5]));
    const lost = WALLS.centers.filter((pixel) => !isAmberAt(pixel)).length;
    const formula = [
      math`levels = 2^bits = ${levels}`,
      math`gap = ${gap}`,
      [],
      math`at the dot, floor(z × levels):`,
      math`${tinted(BLUE, 'blue: ')} ${blue}`,
      math`${tinted(AMBER, 'amber:')} ${amber}`,
      math`the pixel is ${isAmberAt(picked) ? tinted(AMBER, 'amber') : tinted(BLUE, 'blue')}`,
      [],
      math`amber loses ${whole(lost)} of ${whole(WALLS.centers.length)} pixels`,
    ];
    return { panes: [WALLS.pane((pixel) => (isAmberAt(pixel) ? AMBER : BLUE), [dot])], formula };
  },
});

const predictDepth = exercise({
  title: 'how deep is the middle?',
  text: 'From the side, you see the eye and a blue floor. The amber ray passes halfway between its ends as the eye sees them. At what z does it meet the floor?',
  camera: 'fixed',
  display: 'quadrant',
  dials: {
    answer: ANSWER,
    near: { range: [0.5, 2], step: 0.5, start: 2 },
    far: { range: [-4, -0.5], step: 0.5, start: -4 },
  },
  sideColumns: 0,
  aspect: 2.6,
  show({ dials: { answer, near, far } }) {
    const [mean, truth] = halfway(4, near, far);
    const aside = (y: number, z: number): Vec3 => [-0.6 * z, 0.7 + y, 0];
    const [eye, floor] = [aside(0, 4), (z: number) => aside(-1.4, z)];
    const toHit = subtract(floor(truth.value), eye);
    const marks = [
      line(GRAY, floor(near), eye, floor(far)),
      line(BLUE, floor(near), floor(far)),
      line(WHITE, aside(-2.1 / (4 - near), 2.5), aside(-2.1 / (4 - far), 2.5)),
      arrow(AMBER, eye, scale(toHit, 1.5 / (4 - truth.value))),
      tag(GREEN, 'eye', aside(0.2, 4)),
    ];
    return {
      panes: [diagram('', marks)],
      formula: [math`e = 4    near end: z = ${brief(near)}    far end: z = ${brief(far)}`],
      check: predicted(
        answer,
        truth.value,
        say`At the ends, 1 / (e − z) is ${brief(1 / (4 - near), 4)} and ${brief(1 / (4 - far), 4)}. Take their mean, and solve for z.`,
        [(near + far) / 2, 'is halfway in depth, not on the screen'],
        [4 - truth.value, 'is e − z'],
      ),
      revealed: {
        panes: [diagram('', [...marks, arrow(AMBER, eye, toHit), dots(PINK, floor(truth.value))])],
        formula: [math`1 / (e − z) = ${mean}`, math`z = ${endingIn(PINK, truth)}`],
      },
    };
  },
});

export const zBuffer: Lesson = {
  name: 'z-buffer',
  summary: 'How each pixel finds the nearest surface; z-fighting',
  steps: [lastWins, oneAtATime, onePixel, perspectiveCorrect, realModel, zFighting, predictDepth],
};
