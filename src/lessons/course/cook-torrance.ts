import { fromSrgb, type Rgb, WHITE } from '../../image/color.ts';
import { mix, toRadians } from '../../math/scalar.ts';
import { add, dot, normalize, scale, type Vec3 } from '../../math/vector.ts';
import { distribution, fresnel, geometry, phongExponent } from '../../render/shading/illumination.ts';
import { forEachInstance } from '../../scene/instances.ts';
import { DEFAULT_POSE } from '../../scene/keyframes.ts';
import { ACROSS, angleDial, clock, swinging } from '../dials.ts';
import {
  degrees,
  digits,
  endingIn,
  math,
  rounded,
  say,
  tinted,
  type Worked,
  whole,
  worked,
  workedTo,
} from '../kit/formula.ts';
import { directionAt, leaning, lightFrom, TO_EYE } from '../kit/light.ts';
import { AMBER, arrow, BLUE, dots, GRAY, GREEN, handle, line, PINK, samples } from '../kit/marks.ts';
import { diagram, plot } from '../kit/plot.ts';
import { repainted, type ShadedPoint } from '../kit/shaders.ts';
import { part, polygon, sceneOf } from '../kit/shapes.ts';
import { bundled, seenFrom, toScreen, UNIT_BALL } from '../kit/stage.ts';
import { type Dial, exercise, type Lesson, type LessonPane, PERIOD, step } from '../lesson.ts';

const VIEW = { plain: true, ortho: true } as const;
const ROUGHNESS: Dial = { keys: 'o', range: [0.2, 0.6], step: 0.05, start: 0.3 };

const cosine = (angle: number): number => Math.cos(toRadians(angle));

/** The terms for a light and an eye in one plane with N, at signed angles from it. */
export function terms(light: number, eye: number, m: number, f0: number): Record<'D' | 'G' | 'F' | 'Rs', number> {
  const [nDotL, nDotV, nDotH, c] = [light, eye, (light + eye) / 2, (light - eye) / 2].map(cosine);
  const [D, G, F] = [distribution(nDotH, m * m), geometry(nDotH, nDotV, nDotL, c), fresnel(c, f0)];
  return { D, G, F, Rs: (F * D * G) / (4 * nDotL * nDotV) };
}

/** A ball in grays that show one term, with a dot where its normal is some degrees to the right. */
function termBall(caption: string, valueAt: (surface: ShadedPoint) => number, dotAngle: number): LessonPane {
  const options = repainted((surface): Rgb => scale(WHITE, valueAt(surface)));
  return { caption, scene: UNIT_BALL, options, marks: [dots(PINK, directionAt(dotAngle))] };
}

/** D as the lesson writes it. */
const beckmann = (alpha: number, m: number): Worked =>
  worked`exp(−(tan ${degrees(alpha)})² / ${m}²) / (π × ${m}² × (cos ${degrees(alpha)})⁴)`;

const facetPanes = (m: number, alpha: number, goal?: number): LessonPane[] => [
  termBall('D alone, lit from the eye', ({ normal }) => distribution(normal[2], m * m) / 4, alpha),
  plot('D by α, the angle from N to H', (angle) => terms(angle, angle, m, 0).D, 8, { alpha }, goal),
];

const facets = step({
  title: 'D: the distribution of microfacets',
  text: "A surface is made of tiny mirrors, or microfacets, and only those that face H shine at us. D, here Beckmann's, is how many do. The lower the roughness m, the nearer to N they all lie, and the smaller and stronger the spot.",
  view: VIEW,
  aspect: 1.25,
  display: 'quadrant',
  camera: 'fixed',
  dials: { m: swinging(ROUGHNESS), alpha: angleDial(ACROSS, [0, 85], 20) },
  show: ({ dials: { m, alpha } }) => ({
    panes: facetPanes(m, alpha),
    formula: [math`D = exp(−tan²α / m²) / (π m² cos⁴α)`, math`  = ${endingIn(PINK, beckmann(alpha, m))}`],
  }),
});

const shadowing = step({
  title: 'G: shadowing and masking',
  text: 'At a low angle the tiny mirrors shade each other from the light, and hide each other from the eye. G is the share that is left. It is 1 while both are high, and falls to 0 where light or eye only grazes the surface.',
  view: VIEW,
  aspect: 1.25,
  display: 'quadrant',
  camera: 'fixed',
  dials: { light: swinging(angleDial(['d', 'a'], [0, 85], 80)) },
  show({ dials: { light } }) {
    const l = directionAt(-light);
    const h = normalize(add(l, TO_EYE));
    const shareAt = ({ normal }: ShadedPoint): number =>
      dot(normal, l) > 0 ? geometry(dot(normal, h), normal[2], dot(normal, l), h[2]) : 0;
    const valueAt = (angle: number): number => terms(angle, 0, 1, 0).G;
    const [nDotH, nDotL] = [light / 2, light].map((angle) => digits(cosine(angle), 3));
    const share = worked`min(1, 2 × ${nDotH} × 1 / ${nDotH}, 2 × ${nDotH} × ${nDotL} / ${nDotH})`;
    return {
      panes: [
        termBall(`G alone, lit from ${light}°`, shareAt, 0),
        plot('G at the dot, by the angle of L', valueAt, 1, { light }),
      ],
      formula: [math`G = min(1, 2 (N·H)(N·V) / V·H, 2 (N·H)(N·L) / V·H)`, math`  = ${endingIn(PINK, share)}`],
    };
  },
});

const reflectance = step({
  title: 'F: the Fresnel term',
  text: "Head on, a facet reflects the share F0 of the light, which its refractive index n sets: 4% for plastic. Edge on, it reflects all, so a wet road glares. Fresnel's F runs between, with c = V·H and g = √(n² + c² − 1).",
  view: VIEW,
  aspect: 1.25,
  display: 'quadrant',
  camera: 'fixed',
  dials: {
    f0: { keys: 'f', range: [0.04, 0.94], step: 0.1, start: 0.04 },
    angle: swinging(angleDial(ACROSS, [0, 85], 80)),
  },
  show({ dials: { f0, angle } }) {
    const valueAt = (at: number): number => terms(at, -at, 1, f0).F;
    const [n, c] = [workedTo(3)`(1 + √${f0}) / (1 − √${f0})`, workedTo(3)`cos ${degrees(angle)}`];
    const g = rounded(Math.sqrt(n.value ** 2 + c.value ** 2 - 1), 3);
    const [more, less] = [g + c.value, g - c.value];
    const share = ((less / more) ** 2 * (1 + ((c.value * more - 1) / (c.value * less + 1)) ** 2)) / 2;
    return {
      panes: [
        termBall('F alone, for facets along N', ({ normal }) => fresnel(Math.max(0, normal[2]), f0), angle),
        plot('F against the angle from V to H', valueAt, 1, { angle }),
      ],
      formula: [
        math`n = ${n}`,
        math`c = ${c}    g = ${digits(g, 3)}`,
        math`F = ((g − c) / (g + c))² (1 + ((c(g + c) − 1) / (c(g − c) + 1))²) / 2 = ${tinted(PINK, share)}`,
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
  text: 'Together they give Rs, how much light is reflected in each direction, drawn here as a distance from the point. A smooth surface sends a long, thin beam near the mirror direction. A rough one sends a short, wide one.',
  model: UNIT_BALL,
  simplifies: true,
  view: { ...VIEW, ...METAL },
  aspect: 1.25,
  display: 'quadrant',
  camera: 'fixed',
  dials: {
    m: { ...ROUGHNESS, range: [0.1, 0.5], start: 0.15, plays: 'swing' },
    light: angleDial(['d', 'a'], [0, 60], 40),
  },
  show({ dials: { m, light: angle }, model }) {
    const foot: Vec3 = [-0.1, -0.8, 0];
    const termsAt = (eye: number) => terms(-angle, eye, m, METAL.surfaceColor[0]);
    // The square root keeps both a sharp lobe and a dull one in the picture.
    const reach = (eye: number): number => 0.55 * Math.sqrt(termsAt(eye).Rs * cosine(angle));
    const outline = samples(120, (share) => mix(-89, 89, share)).map((eye) =>
      add(foot, scale(leaning(eye), reach(eye))),
    );
    const marks = [
      line(GRAY, [-1.2, -0.8, -0.1], [1.2, -0.8, -0.1]),
      arrow(BLUE, foot, [0, 1.4, -0.1], 'N'),
      arrow(AMBER, foot, scale(leaning(-angle), 1.2), 'L'),
      line(PINK, ...outline),
      handle(AMBER, { light: angle }, (each) => add(foot, scale(leaning(-each), 1.2))),
    ];
    const { D, G, F } = termsAt(angle);
    const slant = digits(cosine(angle), 3);
    const peak = worked`${digits(F, 3)} × ${D} × ${G} / (4 × ${slant} × ${slant})`;
    const lit: LessonPane = {
      caption: 'How that looks',
      scene: model,
      view: { roughness: m, lights: lightFrom(directionAt(-angle)) },
    };
    return {
      panes: [diagram('Light that leaves (square root)', marks), lit],
      formula: [
        math`for red in the mirror direction, with m = ${m} and L ${degrees(angle)} from N:`,
        math`Rs = F D G / (4 (N·L)(N·V))`,
        math`   = ${endingIn(PINK, peak)}`,
      ],
    };
  },
});

const FLOOR = sceneOf(part(polygon([-3, 0, 2.5], [3, 0, 2.5], [3, 0, -12], [-3, 0, -12]), WHITE));
const GLOSSY = { surfaceColor: [0.25, 0.25, 0.25], bodyColor: fromSrgb(0.25, 0.6, 0.75), specularity: 0.6 } as const;

const besidePhong = step({
  title: 'Beside Phong',
  text: "Look across a glossy floor toward the sun. Phong's highlight is a round spot, never brighter than the surface color. As the sun sinks, Cook-Torrance's stretches toward the eye and flares up, like a sunset on water.",
  view: { plain: true, ...GLOSSY, ambient: 0.3, eye: 2 },
  camera: 'fixed',
  dials: {
    angle: swinging(angleDial(['w', 's'], [40, 80], 75)),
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
    const peak = worked`π × ${terms(-angle, angle, m, surface).Rs} × ${digits(cosine(angle), 3)}`;
    return {
      panes: [
        pane('Phong', 'phong', [
          math`surface (R·V)^p`,
          math`= ${worked`${surface} × 1^${whole(phongExponent(m * m))}`}`,
        ]),
        pane('Cook-Torrance', 'cook-torrance', [math`π Rs (N·L)`, math`= ${peak}`]),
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
  text: 'Each triangle runs the length of the bar, from rough, red and dull vertices to smooth and shiny ones. At the share t of the way along, s and m are interpolated like a color. Averaged normals make the octagon look round.',
  view: { ...BAR.view, fit: 'view' },
  sideColumns: 0,
  dials: { t: swinging({ keys: ACROSS, range: [0, 1], step: 0.1, start: 0.6 }), time: clock(0) },
  show({ dials: { t, time } }) {
    const value = (name: keyof typeof ORE) => endingIn(PINK, worked`(1 − ${t}) × ${ORE[name]} + ${t} × ${STEEL[name]}`);
    const marks = [handle(PINK, { t }, (along) => [mix(-3, 3, along), 0, 0.7])];
    const view = { time: (2 * time * BAR.clips[0].duration) / PERIOD };
    return {
      panes: [{ scene: BAR, view, options: { framedBy: BAR }, marks }],
      formula: [math`specularity s = ${value('specularity')}`, math`  roughness m = ${value('roughness')}`],
    };
  },
});

const findRoughness = exercise({
  title: 'how rough is it?',
  text: 'In the middle of a highlight, α is 0. Find the roughness m that gives D the wanted value there.',
  view: VIEW,
  aspect: 1.25,
  display: 'quadrant',
  camera: 'fixed',
  dials: { m: { ...ROUGHNESS, step: 0.01, start: 0.4 }, wanted: { range: [1, 7], step: 0.5, start: 5 } },
  show({ dials: { m, wanted } }) {
    const [yours, truth] = [worked`1 / (π × ${m}²)`, worked`1 / √(π × ${wanted})`];
    const hint = say`At α = 0, D is ${yours}. A ${yours.value < wanted ? 'smoother surface has a higher' : 'rougher surface has a lower'} peak.`;
    return {
      panes: facetPanes(m, 0, wanted),
      formula: [math`D = exp(−tan²α / m²) / (π m² cos⁴α)    wanted: ${tinted(GREEN, wanted)}`],
      check: { isRight: m === truth.value, hint, solution: { m: truth.value } },
      revealed: { formula: [math`m = ${truth}`] },
    };
  },
});

export const cookTorrance: Lesson = {
  name: 'cook-torrance',
  summary: 'Highlights from microfacets: D, G and the Fresnel term',
  steps: [facets, shadowing, reflectance, lobe, besidePhong, metalBar, findRoughness],
};
