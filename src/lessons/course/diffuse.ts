import { WHITE } from '../../image/color.ts';
import { toRadians } from '../../math/scalar.ts';
import { dot, normalize, scale, type Vec3 } from '../../math/vector.ts';
import { degrees, math, tinted } from '../kit/formula.ts';
import { AMBER, arrow, BLUE, degreesBetween, dots, inDepth, line, PINK } from '../kit/marks.ts';
import { repainted } from '../kit/shaders.ts';
import { ball, sceneOf } from '../kit/shapes.ts';
import {
  bundled,
  CLAY,
  fromScreen,
  inUnitBall,
  lightFrom,
  STAGE,
  seenFrom,
  toScreen,
  towardLight,
} from '../kit/stage.ts';
import { type Lesson, step } from '../lesson.ts';

const LAMBERT = { plain: true, illumination: 'lambert' } as const;
const RADIUS = 0.68;
const WHITE_BALL = sceneOf(ball(WHITE, RADIUS));

const dotProduct = step({
  title: 'N·L',
  text: 'A matte surface is brightest where it faces the light, and dims as it tilts away. N points straight out of the surface and L toward the light. Their dot product is the cosine of the angle between them, and that is the brightness.',
  view: { ...LAMBERT, ortho: true, lights: lightFrom([-0.75, 0.5, 0.433]) },
  camera: 'fixed',
  movesLight: true,
  dials: {
    around: { keys: ['LEFT', 'RIGHT'], label: 'point across', range: [-80, 80], step: 10, start: 10, plays: 'swing' },
    above: { keys: ['DOWN', 'UP'], label: 'down, up', range: [-80, 80], step: 10, start: 50 },
  },
  show({ dials, view }) {
    const [around, above] = [toRadians(dials.around), toRadians(dials.above)];
    const n: Vec3 = [Math.sin(around) * Math.cos(above), Math.sin(above), Math.cos(around) * Math.cos(above)];
    const l = towardLight(view);
    const point = fromScreen(view, scale(n, RADIUS));
    const marks = [
      arrow(AMBER, point, fromScreen(view, scale(l, 0.6)), 'L'),
      arrow(BLUE, point, fromScreen(view, scale(n, 0.6)), 'N'),
      dots(PINK, point),
    ];
    const brightness = Math.max(0, dot(n, l));
    const formula = [
      math`N = ${tinted(BLUE, n)}`,
      math`L = ${tinted(AMBER, l)}`,
      [],
      math`N·L = Nx Lx + Ny Ly + Nz Lz`,
      math`    = ${n[0] * l[0]} + ${n[1] * l[1]} + ${n[2] * l[2]}`,
      math`    = ${dot(n, l)} = cos ${degrees(degreesBetween(n, l))}`,
      [],
      math`brightness = max(0, N·L) = ${tinted(PINK, brightness)}`,
      math`${tinted(PINK, '█'.repeat(Math.round(31 * brightness)))}`,
    ];
    return { panes: [{ scene: WHITE_BALL, marks }], formula };
  },
});

const AMBIENT = 0.1;

const turnedAway = step({
  title: 'Faces turned from the light',
  text: 'Where N·L is below zero, the light is behind the surface. A shortcut paints those faces in the background color, which looks like a hole. They should just get nothing from that light, and keep a little ambient light.',
  model: await bundled('knot'),
  view: { ...LAMBERT, ambient: AMBIENT, bodyColor: CLAY, rotate: seenFrom(10, 15), lights: lightFrom([0.866, 0.5, 0]) },
  camera: 'sway',
  movesLight: true,
  show({ model, view }) {
    const l = towardLight(view);
    const options = repainted(({ normal }) => (dot(normal, l) <= 0 ? (view.background ?? STAGE) : undefined));
    return {
      panes: [
        { caption: 'background color', verdict: 'wrong', scene: model, options },
        { caption: 'ambient light only', verdict: 'right', scene: model },
      ],
      formula: [math`color = body × (${view.ambient ?? 0} + max(0, N·L))    L = ${tinted(AMBER, l)}`],
    };
  },
});

const BOX = inUnitBall(await bundled('box'));

/** The edge of the missing face. */
const RIM = inDepth(
  line(
    AMBER,
    ...[
      [-1, -1],
      [1, -1],
      [1, 1],
      [-1, 1],
      [-1, -1],
    ].map(([x, y]) => normalize([x, y, 1.02])),
  ),
  0,
);

const openBox = step({
  title: 'The open box',
  text: 'This box is open at the amber rim, so we see the backs of its walls. Their normals point outward, so N·L is right only for the side that we cannot see. Where the eye sees the back of a face, flip its normal.',
  view: { ...LAMBERT, ambient: 0.04, bodyColor: CLAY, rotate: seenFrom(22, 18), lights: lightFrom([0.8, 0.1, 0.6]) },
  camera: 'sway',
  movesLight: true,
  show({ view }) {
    const l = towardLight(view);
    const options = repainted(({ normal, isBack, bodyColor }) =>
      isBack ? scale(bodyColor, (view.ambient ?? 0) + Math.max(0, -dot(normal, l))) : undefined,
    );
    const n = toScreen(view, [0, 0, -1]);
    const seen = n[2] < 0 ? scale(n, -1) : n;
    const numbers = (normal: Vec3) => [math`back wall: N·L = ${dot(normal, l)}`];
    return {
      panes: [
        { caption: 'one side is lit', verdict: 'wrong', scene: BOX, marks: [RIM], options, numbers: numbers(n) },
        { caption: 'both sides are lit', verdict: 'right', scene: BOX, marks: [RIM], numbers: numbers(seen) },
      ],
      formula: [math`back wall: N = ${tinted(BLUE, n)}    L = ${tinted(AMBER, l)}`],
    };
  },
});

export const diffuse: Lesson = {
  name: 'diffuse',
  summary: 'Light on a matte surface: one dot product',
  steps: [dotProduct, turnedAway, openBox],
};
