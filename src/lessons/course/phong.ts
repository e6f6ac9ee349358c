import { BLACK, type Rgb, WHITE } from '../../image/color.ts';
import { toDegrees } from '../../math/scalar.ts';
import { add, dot, normalize, scale, subtract, type Vec3 } from '../../math/vector.ts';
import type { View } from '../../scene/view.ts';
import { ACROSS, angleDial, swinging } from '../dials.ts';
import { brief, degrees, digits, endingIn, math, rounded, say, worked, workedTo } from '../kit/formula.ts';
import {
  directionAt,
  dotWorked,
  leaning,
  lightDials,
  lightFrom,
  pointDials,
  pointOf,
  shownUnit,
  sunOf,
  TO_EYE,
  unitLine,
} from '../kit/light.ts';
import { AMBER, arrow, BLUE, degreesBetween, dots, GREEN, handle, orbitOf, PINK, RED } from '../kit/marks.ts';
import { plot } from '../kit/plot.ts';
import { ball, sceneOf } from '../kit/shapes.ts';
import { CLAY, UNIT_BALL } from '../kit/stage.ts';
import { type Dial, exercise, type Lesson, type LessonPane, step } from '../lesson.ts';

const BODY: Rgb = [0.8, 0.15, 0.03];
const SHINY = {
  plain: true,
  ortho: true,
  illumination: 'phong',
  bodyColor: BODY,
  surfaceColor: WHITE,
  specularity: 0.5,
  ambient: 0.1,
} as const;

/** The renderer takes a roughness, and makes this exponent of it. */
const withExponent = (p: number): Partial<View> => ({ roughness: Math.sqrt(0.5 / (p + 0.5)) });
const exponentDial = (start: number): Dial => ({ keys: 'e', range: [1, 101], step: 5, start });

/** L mirrored in N, for their dot product as it is shown. */
const mirrored = (l: Vec3, n: Vec3, nDotL = dot(n, l)): Vec3 => subtract(scale(n, 2 * nDotL), l);

const [CENTER, RADIUS] = [[0, -0.75, 0] as const, 0.7];
const HILL = sceneOf(ball(CLAY, RADIUS, CENTER));
const onHill = (angle: number): Vec3 => add(add(CENTER, scale(leaning(angle), RADIUS)), [0, 0, 1]);

const directions = step({
  title: 'Five directions',
  text: 'At a point, N is the normal, L points to the light and V to the viewer. R is L mirrored in N: the way a mirror would send the light. H is halfway between L and V. A highlight peaks where R meets V, which is where N meets H.',
  view: { plain: true, ortho: true, illumination: 'lambert', ambient: 0.1 },
  camera: 'fixed',
  display: 'quadrant',
  dials: {
    point: swinging(angleDial(ACROSS, [-25, 25], -10)),
    light: angleDial(['a', 'd'], [-60, 60], -50),
    viewer: angleDial('v', [-60, 60], 60),
  },
  show({ dials: { point, light, viewer } }) {
    const [n, l, v] = [point, light, viewer].map((angle) => shownUnit(leaning(angle)));
    const nDotL = workedTo(3)`${dotWorked(n, l).sum}`;
    const [r, h] = [mirrored(l, n, nDotL.value), normalize(add(l, v))].map(shownUnit);
    const at = onHill(point);
    const marks = [
      arrow(BLUE, at, scale(n, 0.85), 'N'),
      arrow(AMBER, at, scale(l, 0.75), 'L'),
      arrow(GREEN, at, scale(v, 0.75), 'V'),
      arrow(RED, at, scale(r, 0.7), 'R'),
      arrow(PINK, at, scale(h, 0.55), 'H'),
      handle(WHITE, { point }, (angle) => add(onHill(angle), [0, 0, 0.1])),
      handle(AMBER, { light }, (angle) => add(at, scale(leaning(angle), 0.75))),
      handle(GREEN, { viewer }, (angle) => add(at, scale(leaning(angle), 0.75))),
    ];
    const formula = [
      unitLine(BLUE, 'N', n),
      unitLine(AMBER, 'L', l),
      unitLine(GREEN, 'V', v),
      math`N·L = ${nDotL.result}`,
      [],
      math`R = 2 (N·L) N − L`,
      unitLine(RED, ' ', r),
      math`H = (L + V) / |L + V|`,
      unitLine(PINK, ' ', h),
      [],
      math`R·V = ${dot(r, v)}`,
      math`N·H = ${dot(n, h)}`,
    ];
    return { panes: [{ scene: HILL, view: { lights: lightFrom(l) }, marks }], formula };
  },
});

const threeTerms = step({
  title: 'Ambient, diffuse and specular',
  text: 'The sums are for red at the pink dot, where the body color is 0.8. Ambient light, 0.1, comes from all around. Of the lamp, the share s makes a highlight, which the exponent p narrows; a lamp behind the surface adds nothing.',
  view: SHINY,
  camera: 'fixed',
  dials: {
    ...pointDials(-10, 10),
    ...lightDials(-50, 30),
    s: { range: [0, 1], step: 0.1, start: 0.5 },
    p: { ...exponentDial(11), keys: undefined },
  },
  show({ dials, view }) {
    const [{ s, p }, { n, point }, { l, lights, sun }] = [dials, pointOf(dials), sunOf(dials, view)];
    const [nDotL, rDotV] = [dot(n, l), Math.min(1, dot(mirrored(l, n), TO_EYE))];
    const ambient = worked`${brief(SHINY.ambient)} × ${brief(BODY[0])}`;
    const diffuse = worked`(1 − ${brief(s)}) × ${brief(BODY[0])} × max(0, ${digits(nDotL, 3)})`;
    const isLit = rounded(nDotL, 3) > 0;
    const specular = worked`${brief(s)} × max(0, ${digits(rDotV, 4)})^${brief(p)}`;
    const pane = (caption: string, only: Partial<View>, marks = [point]): LessonPane => ({
      caption,
      scene: UNIT_BALL,
      view: { lights, specularity: s, ...withExponent(p), ...only },
      marks,
    });
    return {
      panes: [
        pane('Ambient', { lights: lightFrom(l, BLACK) }),
        pane('Diffuse', { ambient: 0, surfaceColor: BLACK }),
        pane('Specular', { bodyColor: BLACK }),
        pane('All three', {}, [point, sun]),
      ],
      formula: [
        math`diffuse  = (1 − s) body max(0, N·L) = ${diffuse}`,
        isLit ? math`specular = s max(0, R·V)^p = ${specular}` : math`specular = ${0}, as N·L ≤ 0`,
        math`ambient  = 0.1 body = ${ambient}    all = ${endingIn(PINK, worked`${ambient.value} + ${diffuse.value} + ${isLit ? specular.value : 0}`)}`,
      ],
    };
  },
});

/** A ball that is lit from the eye, and beside it how its highlight falls off. At the dot, R is `angle` from V. */
const falloff = (p: number, angle: number, goal?: number): LessonPane[] => [
  {
    caption: 'Lit from the eye',
    scene: UNIT_BALL,
    view: { lights: lightFrom(TO_EYE), ...withExponent(p) },
    marks: [dots(PINK, directionAt(angle / 2))],
  },
  plot('(R·V)^p by the angle from R to V', (each) => directionAt(each)[2] ** p, 1, { angle }, goal),
];

const exponent = step({
  title: 'The exponent',
  text: 'R·V is the cosine of the angle from R to V. The greater the exponent p, the faster its power falls off. So a small p gives a broad sheen, and a large one a small, sharp highlight. The peak is 1 for any p.',
  view: SHINY,
  aspect: 1.25,
  camera: 'fixed',
  display: 'quadrant',
  dials: { p: swinging(exponentDial(11)), angle: angleDial(ACROSS, [0, 90], 20) },
  show: ({ dials: { p, angle } }) => ({
    panes: falloff(p, angle),
    formula: [math`(R·V)^p = ${endingIn(PINK, worked`(cos ${degrees(angle)})^${brief(p)}`)}`],
  }),
});

const placeHighlight = exercise({
  title: 'put the highlight here',
  text: 'Move the light until the highlight is in the middle of the blue ring. There, N must be halfway between L and V.',
  view: { ...SHINY, ...withExponent(30) },
  camera: 'fixed',
  dials: {
    ...lightDials(-40, 30),
    longitude: angleDial(undefined, [-45, 45], 30),
    latitude: angleDial(undefined, [-45, 45], 0),
  },
  show({ dials, view }) {
    const [{ n }, { l, lights, sun }] = [pointOf(dials), sunOf(dials, view)];
    const off = degreesBetween(mirrored(l, n), TO_EYE);
    const [x, y, z] = normalize(mirrored(TO_EYE, normalize(n)));
    const solution = {
      azimuth: rounded(toDegrees(Math.atan2(x, z)), 0),
      elevation: rounded(toDegrees(Math.asin(y)), 0),
    };
    const ring = orbitOf(BLUE, directionAt(dials.longitude, dials.latitude + 10), n);
    const [fromV, yours] = [degreesBetween(n, TO_EYE), degreesBetween(l, TO_EYE)].map((angle) => degrees(angle, 0));
    const hint = say`R misses V by ${degrees(off, 0)}. N is ${fromV} from V, so L must be twice as far, on the same side. Yours is ${yours} from V.`;
    return {
      panes: [{ scene: UNIT_BALL, view: { lights }, marks: [ring, sun] }],
      formula: [unitLine(BLUE, 'N', n), unitLine(AMBER, 'L', l), unitLine(GREEN, 'V', TO_EYE)],
      check: { isRight: off < 6, hint, solution },
    };
  },
});

const findExponent = exercise({
  title: 'find the exponent',
  text: 'A highlight is to be half as bright as its peak at the pink dot. Which p does that? Try some, or take logarithms.',
  view: SHINY,
  aspect: 1.25,
  camera: 'fixed',
  display: 'quadrant',
  dials: { p: { ...exponentDial(5), step: 1 }, angle: angleDial(undefined, [10, 60], 15) },
  show({ dials: { p, angle } }) {
    const share = worked`(cos ${degrees(angle)})^${brief(p)}`;
    const truth = worked`ln 0.5 / ln(cos ${degrees(angle)})`;
    const hint = say`${share}, so the highlight is too ${share.value > 0.5 ? 'wide: raise' : 'narrow: lower'} p.`;
    return {
      panes: falloff(p, angle, 0.5),
      formula: [math`wanted: (cos ${degrees(angle)})^p = 0.5`],
      check: { isRight: Math.abs(share.value - 0.5) < 0.015, hint, solution: { p: truth.value } },
      revealed: { formula: [math`p = ${truth}`] },
    };
  },
});

export const phong: Lesson = {
  name: 'phong',
  summary: 'Highlights: N, L, V, R and H; three terms; the exponent',
  steps: [directions, threeTerms, exponent, placeHighlight, findExponent],
};
