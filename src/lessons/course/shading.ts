import { sceneContents } from '../../analysis/measure.ts';
import { getOrCreate } from '../../base/cached.ts';
import { fromSrgb, luminance, type Rgb, WHITE } from '../../image/color.ts';
import { add, pointBetween, scale, type Vec3 } from '../../math/vector.ts';
import type { Scene } from '../../scene/scene.ts';
import { SHADINGS, type View } from '../../scene/view.ts';
import { angleDial, counter, swinging } from '../dials.ts';
import { ANSWER, predicted } from '../kit/answers.ts';
import { degrees, endingIn, math, say, tinted, whole, worked } from '../kit/formula.ts';
import { directionAt, lightDials, lightFrom, sunOf, TO_EYE } from '../kit/light.ts';
import { AMBER, dots, handle, PINK, tag } from '../kit/marks.ts';
import { diagram } from '../kit/plot.ts';
import { read } from '../kit/probe.ts';
import { ballMesh, part, polygon, sceneOf } from '../kit/shapes.ts';
import { bundled, seenFrom, toScreen } from '../kit/stage.ts';
import { exercise, type Lesson, type LessonPane, step } from '../lesson.ts';

const SHINY_BLUE: Partial<View> = {
  plain: true,
  illumination: 'phong',
  ambient: 0.06,
  bodyColor: fromSrgb(0.25, 0.55, 1),
  surfaceColor: WHITE,
  specularity: 0.5,
  roughness: 0.14,
};
const BRIGHT: Rgb = [1.7, 1.7, 1.7];

const CAPTIONS = { flat: 'Flat: per face', gouraud: 'Gouraud: per vertex', phong: 'Phong: per pixel' };

const shaded = (scene: Scene, shading: View['shading'], rest: Partial<View> = {}): LessonPane => ({
  caption: CAPTIONS[shading],
  scene,
  view: { shading, ...rest },
});

const balls = new Map<number, Scene>();

const threeWays = step({
  title: 'Flat, Gouraud, Phong',
  text: 'All three use the same formula for light. Flat shading works it out once for each face. Gouraud does so at the vertices, and interpolates the colors. Phong interpolates the normals, so its highlight needs no vertex under it.',
  view: { ...SHINY_BLUE, rotate: seenFrom(10, 10) },
  camera: 'sway',
  dials: { sides: { ...counter('t', [6, 42], 10), step: 2 }, ...lightDials(-30, 30) },
  show({ dials, view }) {
    const scene = getOrCreate(balls, dials.sides, () => sceneOf(part(ballMesh(dials.sides), WHITE)));
    const { lights, sun } = sunOf(dials, view, BRIGHT);
    const { triangles } = sceneContents(scene);
    const places = { flat: `${triangles} faces`, gouraud: `${triangles / 2 + 2} vertices`, phong: 'every pixel' };
    return {
      panes: SHADINGS.map((shading) => ({
        ...shaded(scene, shading, { lights }),
        marks: [sun],
        numbers: [math`lit at ${places[shading]}`],
      })),
      formula: [],
    };
  },
});

const CORNERS: Vec3[] = [
  [-1.05, -0.8, 0],
  [1.05, -0.8, 0],
  [0, 0.95, 0],
];
const TRIANGLE = sceneOf(part(polygon(...CORNERS), WHITE));
const MIDDLE = scale(CORNERS.reduce(add), 1 / 3);

const missedHighlight = step({
  title: 'The highlight that vertices miss',
  text: 'The amber dot is a lamp, close to one big triangle. Gouraud looks only at the three pink corners, so it misses a highlight between them. With the lamp near a corner, it smears the highlight over the whole face.',
  view: { ...SHINY_BLUE, ortho: true },
  aspect: 1.15,
  camera: 'fixed',
  dials: { slide: { keys: ['a', 'd'], range: [0, 1], step: 0.1, start: 0, plays: 'swing' } },
  show({ dials: { slide }, view }) {
    const footAt = (share: number): Vec3 => pointBetween(MIDDLE, CORNERS[1], 0.94 * share);
    const under = footAt(slide);
    const dot = handle(AMBER, { slide }, (share) => add(footAt(share), [0, 0, 0.8]));
    const lamp = toScreen(view, add(under, [0, 0, 0.8]));
    const lights = [{ kind: 'point', vector: lamp, color: BRIGHT }] as const;
    const pane = (shading: View['shading'], verdict: LessonPane['verdict']): LessonPane => {
      const shown = {
        ...shaded(TRIANGLE, shading, { lights }),
        verdict,
        marks: [dots(PINK, ...CORNERS), dot],
      };
      const { colorOf, pixelOf } = read(shown, view);
      return { ...shown, numbers: [math`brightness under the lamp: ${luminance(...colorOf(pixelOf(under)))}`] };
    };
    return {
      panes: [pane('gouraud', 'wrong'), pane('phong', 'right')],
      formula: [math`lamp at ${tinted(AMBER, lamp)}`],
    };
  },
});

const realModel = step({
  title: 'On a real model',
  text: "Where triangles are as small as pixels, the three ways nearly agree. The larger they are on the screen, the more flat shows its facets, and Gouraud its ragged highlights. Phong's cost for lighting goes by pixels alone.",
  model: await bundled('knot'),
  view: { ...SHINY_BLUE, rotate: seenFrom(10, 15) },
  simplifies: true,
  camera: 'sway',
  dials: { magnify: swinging({ keys: 'g', range: [1, 4], step: 0.5, start: 2.5 }), ...lightDials(-30, 30) },
  show({ dials, model, view }) {
    const { l, lights } = sunOf(dials, view, BRIGHT);
    const zoom = view.zoom * dials.magnify;
    return {
      panes: SHADINGS.map((shading) => shaded(model, shading, { lights, zoom })),
      formula: [math`${whole(sceneContents(model).triangles)} triangles    L = ${tinted(AMBER, l)}`],
    };
  },
});

const predictMiddle = exercise({
  title: 'what does Gouraud give?',
  text: 'A white, matte square faces the light. The normals at its left and right ends lean away from L. How bright does Gouraud shading make its middle?',
  view: { plain: true, ortho: true, illumination: 'lambert', lights: lightFrom(TO_EYE) },
  camera: 'fixed',
  dials: { answer: ANSWER, left: angleDial(undefined, [0, 85], 60), right: angleDial(undefined, [0, 85], 45) },
  show({ dials: { answer, left, right } }) {
    const square = polygon([-0.9, -0.9, 0], [0.9, -0.9, 0], [0.9, 0.9, 0], [-0.9, 0.9, 0]);
    const values = new Float32Array([-left, right, right, -left].flatMap((angle) => [...directionAt(angle)]));
    const scene = sceneOf(part({ ...square, normals: { values } }, WHITE));
    const [a, b] = [left, right].map((angle) => worked`cos ${degrees(angle)}`);
    const truth = worked`(${a.value} + ${b.value}) / 2`;
    const pane = (shading: View['shading']): LessonPane => ({
      ...shaded(scene, shading),
      marks: [dots(PINK, [0, 0, 0])],
    });
    return {
      panes: [diagram(CAPTIONS.gouraud, [tag(PINK, '?', [0, 0, 0])]), pane('phong')],
      formula: [math`angle from N to L:  ${degrees(left)} at the left,  ${degrees(right)} at the right`],
      check: predicted(answer, truth.value, say`Gouraud lights only the ends, as ${a} and ${b}, and interpolates.`, [
        directionAt((right - left) / 2)[2],
        'is what Phong shading gives',
      ]),
      revealed: { panes: [pane('gouraud'), pane('phong')], formula: [math`${a}    ${b}    ${endingIn(PINK, truth)}`] },
    };
  },
});

export const shading: Lesson = {
  name: 'shading',
  summary: 'Light per face, per vertex or per pixel',
  steps: [threeWays, missedHighlight, realModel, predictMiddle],
};
