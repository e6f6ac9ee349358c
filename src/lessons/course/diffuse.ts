import { WHITE } from '../../image/color.ts';
import { add, dot, normalize, scale, subtract } from '../../math/vector.ts';
import { swinging } from '../dials.ts';
import { ANSWER, predicted } from '../kit/answers.ts';
import { brief, endingIn, math, say, termRows, tinted, worked, workedTo } from '../kit/formula.ts';
import {
  directionAt,
  dotWorked,
  lightDials,
  lightFrom,
  pointDials,
  pointOf,
  shownUnit,
  sunOf,
  unitLine,
} from '../kit/light.ts';
import { AMBER, arrow, BLUE, GRAY, handle, inDepth, line, PINK } from '../kit/marks.ts';
import { repainted } from '../kit/shaders.ts';
import { ball, sceneOf } from '../kit/shapes.ts';
import { bundled, CLAY, inUnitBall, STAGE, seenFrom, toScreen, UNLIT } from '../kit/stage.ts';
import { type DialValues, exercise, type Lesson, type LessonPane, step } from '../lesson.ts';

const LAMBERT = { plain: true, illumination: 'lambert' } as const;
const [RADIUS, ARROW] = [0.6, 0.45];
const WHITE_BALL = sceneOf(ball(WHITE, RADIUS));

/** The white ball under the light, with N and L at the pink point. */
function litBall(dials: DialValues<'longitude' | 'latitude' | 'azimuth' | 'elevation'>) {
  const { azimuth, elevation } = dials;
  const [{ n, point }, l] = [pointOf(dials, RADIUS), shownUnit(directionAt(azimuth, elevation))];
  const at = scale(n, RADIUS);
  const sun = handle(AMBER, { azimuth, elevation }, (a, b) => add(at, scale(directionAt(a, b), ARROW)));
  const marks = [arrow(AMBER, at, scale(l, ARROW), 'L'), arrow(BLUE, at, scale(n, ARROW), 'N'), point, sun];
  const pane: LessonPane = { scene: WHITE_BALL, view: { lights: lightFrom(l) }, marks };
  return { pane, nDotL: dotWorked(n, l), vectors: [unitLine(BLUE, 'N', n), unitLine(AMBER, 'L', l), []] };
}

const dotProduct = step({
  title: "Lambert's law",
  text: "N is the normal, and L points to the light; both have length 1. Their dot product N·L is the cosine of the angle between them. By Lambert's law that is how bright a matte surface is, from wherever you look at it.",
  view: { ...LAMBERT, ortho: true },
  camera: 'fixed',
  dials: { ...pointDials(10, 40), longitude: swinging(pointDials(10, 40).longitude), ...lightDials(-60, 30) },
  show({ dials }) {
    const { pane, nDotL, vectors } = litBall(dials);
    const brightness = worked`max(0, ${nDotL.value})`;
    const formula = [
      ...vectors,
      math`N·L = Nx Lx + Ny Ly + Nz Lz`,
      ...termRows(nDotL).map((term, i) => math`    ${i ? '' : '= '}${term}`),
      math`    = ${nDotL.result}`,
      math`angle = ${workedTo(0)`acos(${nDotL.value})`}°`,
      [],
      math`brightness = ${endingIn(PINK, brightness)}`,
      math`${tinted(PINK, '█'.repeat(Math.round(31 * brightness.value)))}`,
    ];
    return { panes: [pane], formula };
  },
});

const AMBIENT = 0.1;

const turnedAway = step({
  title: 'Faces turned from the light',
  text: "Where N·L is below zero, the light is behind the surface. A shortcut paints those faces in the background color, which looks like a hole. They should keep the ambient light, 0.1 here, times the body's own color.",
  model: await bundled('knot'),
  simplifies: true,
  view: { ...LAMBERT, ambient: AMBIENT, bodyColor: CLAY, rotate: seenFrom(10, 15) },
  camera: 'sway',
  dials: lightDials(90, 30),
  show({ dials, model, view }) {
    const { l, lights, sun } = sunOf(dials, view);
    const lit = { scene: model, view: { lights }, marks: [sun] };
    const options = repainted(({ normal }) => (dot(normal, l) <= 0 ? (view.background ?? STAGE) : undefined));
    return {
      panes: [
        { ...lit, caption: 'background color', verdict: 'wrong', options },
        { ...lit, caption: 'ambient light only', verdict: 'right' },
      ],
      formula: [math`color = body × (${brief(AMBIENT)} + max(0, N·L))    L = ${tinted(AMBER, l)}`],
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
  text: 'This box is open at the amber rim, and through that we see the backs of its walls. Their normals point outward, so N·L is right only for the side that we cannot see. Where the eye sees the back of a face, flip its normal.',
  view: { ...LAMBERT, ambient: 0.04, bodyColor: CLAY, rotate: seenFrom(22, 18) },
  camera: 'sway',
  dials: lightDials(50, 10),
  show({ dials, view }) {
    const { l, lights, sun } = sunOf(dials, view);
    const lit = { scene: BOX, view: { lights }, marks: [RIM, sun] };
    const options = repainted(({ normal, isBack, bodyColor }) =>
      isBack ? scale(bodyColor, (view.ambient ?? 0) + Math.max(0, -dot(normal, l))) : undefined,
    );
    const n = shownUnit(toScreen(view, [0, 0, -1]));
    const isFromBehind = dot(n, subtract([0, 0, view.eye], scale(n, 1 / Math.sqrt(3)))) < 0;
    const asGiven = math`N·L = ${dot(n, l)}`;
    const asSeen = isFromBehind ? math`−N·L = ${-dot(n, l)}` : asGiven;
    return {
      panes: [
        { ...lit, caption: 'one side is lit', verdict: 'wrong', options, numbers: [asGiven] },
        { ...lit, caption: 'both sides are lit', verdict: 'right', numbers: [asSeen] },
      ],
      formula: [math`back wall: ${unitLine(BLUE, 'N', n)}    ${unitLine(AMBER, 'L', l)}`],
    };
  },
});

const predictBrightness = exercise({
  title: 'how bright is it?',
  text: 'Work out the brightness at the pink point from N and L, to two decimals.',
  view: { ...LAMBERT, ortho: true },
  camera: 'fixed',
  dials: { answer: ANSWER, ...pointDials(30, 0), ...lightDials(-20, 40) },
  show({ dials }) {
    const { pane, nDotL, vectors } = litBall(dials);
    const brightness = worked`max(0, ${nDotL.value})`;
    const advice = say`Add up ${nDotL.sum}, and count less than 0 as 0.`;
    return {
      panes: [{ ...pane, view: { ...UNLIT, bodyColor: scale(GRAY, 0.3) } }],
      formula: vectors,
      check: predicted(dials.answer, brightness.value, advice, [nDotL.value, 'is N·L itself']),
      revealed: {
        panes: [pane],
        formula: [math`N·L = ${nDotL.result}`, math`brightness = ${endingIn(PINK, brightness)}`],
      },
    };
  },
});

export const diffuse: Lesson = {
  name: 'diffuse',
  summary: "Lambert's law: light on a matte surface is one dot product",
  steps: [dotProduct, turnedAway, openBox, predictBrightness],
};
