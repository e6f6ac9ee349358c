import { fromSrgb, type Rgb, WHITE } from '../../image/color.ts';
import { mix, toRadians } from '../../math/scalar.ts';
import { add, dot, normalize, scale, type Vec3 } from '../../math/vector.ts';
import { distribution, fresnel, geometry, phongExponent } from '../../render/shading/illumination.ts';
import { forEachInstance } from '../../scene/instances.ts';
import { DEFAULT_POSE } from '../../scene/keyframes.ts';
import { degrees, math, tinted, whole } from '../kit/formula.ts';
import { AMBER, arrow, BLUE, dots, GRAY, line, PINK, samples } from '../kit/marks.ts';
import { diagram, plot } from '../kit/plot.ts';
import { repainted, type ShadedPoint } from '../kit/shaders.ts';
import { part, polygon, sceneOf } from '../kit/shapes.ts';
import { bundled, lightFrom, seenFrom, toScreen, UNIT_BALL } from '../kit/stage.ts';
import { type Dial, type Lesson, type LessonPane, PERIOD, step } from '../lesson.ts';

const VIEW = { plain: true, ortho: true } as const;
const TO_EYE: Vec3 = [0, 0, 1];
const ROUGHNESS: Dial = { keys: 'o', label: 'roughness', range: [0.2, 0.6], step: 0.05, start: 0.3 };

const cosine = (angle: number): number => Math.cos(toRadians(angle));
/** Some degrees to the right of the eye. */
const toward = (angle: number): Vec3 => [Math.sin(toRadians(angle)), 0, cosine(angle)];

/** The terms for a light and an eye in one plane with N, at signed angles from it. */
export function terms(light: number, eye: number, m: number, f0: number): Record<'D' | 'G' | 'F' | 'Rs', number> {
  const [nDotL, nDotV, nDotH, c] = [light, eye, (light + eye) / 2, (light - eye) / 2].map(cosine);
  const [D, G, F] = [distribution(nDotH, m * m), geometry(nDotH, nDotV, nDotL, c), fresnel(c, f0)];
  return { D, G, F, Rs: (F * D * G) / (4 * nDotL * nDotV) };
}

/** A ball in grays that show one term, with a dot where its normal is some degrees to the right. */
function termBall(caption: string, valueAt: (surface: ShadedPoint) => number, dotAngle: number): LessonPane {
  const options = repainted((surface): Rgb => scale(WHITE, valueAt(surface)));
  return { caption, scene: UNIT_BALL, options, marks: [dots(PINK, toward(dotAngle))] };
}

const angleDial = (start: number): Dial => ({
  keys: ['LEFT', 'RIGHT'],
  label: 'pink point',
  range: [0, 85],
  step: 5,
  start,
});

const facets = step({
  title: 'D: how facets are spread',
  text: 'A surface is made of tiny mirrors, and only those that face H, halfway between light and eye, shine at us. D counts them. On a smooth surface they all lie near N, so the spot is small and strong; roughness m spreads it out.',
  view: VIEW,
  aspect: 1.25,
  display: 'quadrant',
  camera: 'fixed',
  dials: { m: { ...ROUGHNESS, plays: 'swing' }, alpha: angleDial(20) },
  show({ dials: { m, alpha } }) {
    const valueAt = (angle: number): number => terms(angle, angle, m, 0).D;
    return {
      panes: [
        termBall('D alone, lit from the eye', ({ normal }) => distribution(normal[2], m * m) / 4, alpha),
        plot('D against α, the angle from N to H', valueAt, 8, alpha),
      ],
      formula: [
        math`D = exp(−tan²α / m²) / (π m² cos⁴α) = ${tinted(PINK, valueAt(alpha))}    m = ${m}    α = ${degrees(alpha)}`,
      ],
    };
  },
});

const shadowing = step({
  title: 'G: facets in the way',
  text: 'At a low angle the tiny mirrors shade each other from the light, and hide each other from the eye. G is the share that is left. It is 1 while both are high, and falls to 0 where light or eye only grazes the surface.',
  view: VIEW,
  aspect: 1.25,
  display: 'quadrant',
  camera: 'fixed',
  dials: { angle: { keys: ['d', 'a'], label: 'light', range: [0, 85], step: 5, start: 80, plays: 'swing' } },
  show({ dials: { angle } }) {
    const l = toward(-angle);
    const h = normalize(add(l, TO_EYE));
    const shareAt = ({ normal }: ShadedPoint): number =>
      dot(normal, l) > 0 ? geometry(dot(normal, h), normal[2], dot(normal, l), h[2]) : 0;
    const valueAt = (light: number): number => terms(light, 0, 1, 0).G;
    return {
      panes: [termBall('G alone', shareAt, 0), plot('G at the dot, as the light sinks', valueAt, 1, angle)],
      formula: [
        math`G = min(1, 2 (N·H)(N·V) / V·H, 2 (N·H)(N·L) / V·H) = ${tinted(PINK, valueAt(angle))}    light at ${degrees(angle)}`,
      ],
    };
  },
});

const reflectance = step({
  title: 'F: what a facet reflects',
  text: 'Head on, a mirror facet sends back only the share F0 of the light: 4% for plastic, and far more for metal. At a glancing angle it sends back nearly all. That is why the rim is bright, and why a wet road glares.',
  view: VIEW,
  aspect: 1.25,
  display: 'quadrant',
  camera: 'fixed',
  dials: {
    f0: { keys: 'f', label: 'F0', range: [0.04, 0.94], step: 0.1, start: 0.04 },
    angle: { ...angleDial(80), plays: 'swing' },
  },
  show({ dials: { f0, angle } }) {
    const valueAt = (at: number): number => terms(at, -at, 1, f0).F;
    return {
      panes: [
        termBall('F alone, for facets along N', ({ normal }) => fresnel(Math.max(0, normal[2]), f0), angle),
        plot('F against the angle from V to H', valueAt, 1, angle),
      ],
      formula: [
        math`F = ((g − c) / (g + c))² (1 + ((c (g + c) − 1) / (c (g − c) + 1))²) / 2`,
        math`g² = n² + c² − 1, with n from F0 = ${f0} and c = cos ${degrees(angle)}: F = ${tinted(PINK, valueAt(angle))}`,
      ],
    };
  },
});

const METAL = {
  surfaceColor: fromSrgb(0.95, 0.75, 0.4),
  bodyColor: fromSrgb(0.6, 0.4, 0.15),
  specularity: 0.5,
  ambient: 0.08,
};

const lobe = step({
  title: 'The lobe',
  text: 'Together, D, G and F say how much light leaves in each direction, drawn here as a distance from the point. A smooth surface sends a long, thin beam along the mirror direction. A rough one sends a short, wide one.',
  model: UNIT_BALL,
  view: { ...VIEW, ...METAL },
  aspect: 1.25,
  display: 'quadrant',
  camera: 'fixed',
  dials: {
    m: { ...ROUGHNESS, range: [0.1, 0.5], start: 0.15, plays: 'swing' },
    angle: { keys: ['d', 'a'], label: 'light', range: [0, 60], step: 5, start: 40 },
  },
  show({ dials: { m, angle }, model }) {
    const foot: Vec3 = [-0.1, -0.8, 0];
    const way = (tilt: number): Vec3 => [Math.sin(toRadians(tilt)), cosine(tilt), 0];
    const termsAt = (eye: number) => terms(-angle, eye, m, METAL.surfaceColor[0]);
    // The square root keeps both a sharp lobe and a dull one in the picture.
    const reach = (eye: number): number => 0.55 * Math.sqrt(termsAt(eye).Rs * cosine(angle));
    const outline = samples(120, (share) => mix(-89, 89, share)).map((eye) => add(foot, scale(way(eye), reach(eye))));
    const marks = [
      line(GRAY, [-1.2, -0.8, -0.1], [1.2, -0.8, -0.1]),
      arrow(BLUE, foot, [0, 1.4, -0.1], 'N'),
      arrow(AMBER, foot, scale(way(-angle), 1.2), 'L'),
      line(PINK, ...outline),
    ];
    const { D, G, F, Rs } = termsAt(angle);
    const lit: LessonPane = {
      caption: 'How that looks',
      scene: model,
      view: { roughness: m, lights: lightFrom(toward(-angle)) },
    };
    return {
      panes: [diagram('Light that leaves (square root)', marks), lit],
      formula: [
        math`Rs = F D G / (4 (N·L)(N·V))    along the mirror direction, with m = ${m}`,
        math`   = ${F} × ${D} × ${G} / (4 × ${cosine(angle)} × ${cosine(angle)}) = ${tinted(PINK, Rs)}`,
      ],
    };
  },
});

const FLOOR = sceneOf(part(polygon([-3, 0, 2.5], [3, 0, 2.5], [3, 0, -12], [-3, 0, -12]), WHITE));
const GLOSSY = { surfaceColor: [0.25, 0.25, 0.25], bodyColor: fromSrgb(0.25, 0.6, 0.75), specularity: 0.6 } as const;

const besidePhong = step({
  title: 'Beside Phong',
  text: "Look across a glossy floor toward a sinking sun. Phong's highlight is a round spot that is never brighter than the surface color. Cook-Torrance's stretches toward the eye and flares up, as a sunset does on water.",
  view: { plain: true, ...GLOSSY, ambient: 0.3, eye: 2 },
  camera: 'fixed',
  dials: {
    angle: { keys: ['w', 's'], label: 'sun up, down', range: [40, 80], step: 5, start: 75, plays: 'swing' },
    m: { ...ROUGHNESS, range: [0.1, 0.4], start: 0.15 },
  },
  show({ dials: { angle, m }, view }) {
    const rotate = seenFrom(0, 90 - angle);
    const sun = toScreen({ ...view, rotate }, [0, cosine(angle), -Math.sin(toRadians(angle))]);
    const [surface] = GLOSSY.surfaceColor;
    const pane = (
      caption: string,
      illumination: 'phong' | 'cook-torrance',
      numbers: LessonPane['numbers'],
    ): LessonPane => ({
      caption,
      scene: FLOOR,
      view: { illumination, rotate, roughness: m, lights: lightFrom(sun) },
      numbers,
    });
    const peak = Math.PI * terms(-angle, angle, m, surface).Rs * cosine(angle);
    return {
      panes: [
        pane('Phong', 'phong', [math`surface (R·V)^${whole(phongExponent(m * m))} = ${surface}`]),
        pane('Cook-Torrance', 'cook-torrance', [math`π Rs (N·L) = ${peak}`]),
      ],
      formula: [math`in the middle of each picture, with sun and eye ${degrees(angle)} from N, and m = ${m}`],
    };
  },
});

const BAR = await bundled('metal-bar');

/** What the vertices at the bar's left end (−1) or right end (1) hold. */
function endOfBar(side: number): { specularity: number; roughness: number } {
  const end = { specularity: 0, roughness: 0 };
  forEachInstance(BAR, DEFAULT_POSE, ({ positions, specularities, roughnesses }) => {
    const vertex = positions.findIndex((value, at) => at % 3 === 0 && value * side > 0) / 3;
    if (vertex < 0 || !specularities || !roughnesses) return;
    Object.assign(end, { specularity: specularities.values[vertex], roughness: roughnesses.values[vertex] });
  });
  return end;
}
const [ORE, STEEL] = [-1, 1].map(endOfBar);

const metalBar = step({
  title: 'The metal bar',
  text: 'Each triangle runs the whole length of the bar. Its left vertices are rough, red and dull, and its right ones smooth and shiny. Blending them turns ore into polished metal, and averaged normals make the octagon look round.',
  view: { ...BAR.view, fit: 'view' },
  dials: { along: { keys: 't', label: 'pink point', range: [0, 1], step: 0.1, start: 0.6, plays: 'swing' } },
  show({ dials: { along }, time }) {
    const value = (name: keyof typeof ORE) => tinted(PINK, mix(ORE[name], STEEL[name], along));
    const marks = [dots(PINK, [mix(-3, 3, along), 0, 0.7])];
    const view = { time: (2 * time * BAR.clips[0].duration) / PERIOD };
    return {
      panes: [{ scene: BAR, view, options: { framedBy: BAR }, marks }],
      formula: [
        math`t = ${along}    specularity s = (1 − t) × ${ORE.specularity} + t × ${STEEL.specularity} = ${value('specularity')}`,
        math`              roughness m = (1 − t) × ${ORE.roughness} + t × ${STEEL.roughness} = ${value('roughness')}`,
      ],
    };
  },
});

export const cookTorrance: Lesson = {
  name: 'cook-torrance',
  summary: 'Highlights from tiny mirrors: D, G and F',
  steps: [facets, shadowing, reflectance, lobe, besidePhong, metalBar],
};
