import { sceneContents } from '../../analysis/measure.ts';
import { getOrCreate } from '../../base/cached.ts';
import { fromSrgb, luminance, WHITE } from '../../image/color.ts';
import { add, scale, subtract, type Vec3 } from '../../math/vector.ts';
import type { Scene } from '../../scene/scene.ts';
import { SHADINGS, type View } from '../../scene/view.ts';
import { math, tinted, whole } from '../kit/formula.ts';
import { AMBER, dots, PINK } from '../kit/marks.ts';
import { read } from '../kit/probe.ts';
import { ballMesh, part, polygon, sceneOf } from '../kit/shapes.ts';
import { bundled, lightFrom, seenFrom, toScreen, towardLight } from '../kit/stage.ts';
import { type Lesson, type LessonPane, step } from '../lesson.ts';

const SHINY_BLUE: Partial<View> = {
  plain: true,
  illumination: 'phong',
  ambient: 0.06,
  bodyColor: fromSrgb(0.25, 0.55, 1),
  surfaceColor: WHITE,
  specularity: 0.5,
  roughness: 0.14,
  lights: lightFrom([-0.433, 0.5, 0.75], [1.7, 1.7, 1.7]),
};

const CAPTIONS = { flat: 'Flat: per face', gouraud: 'Gouraud: per vertex', phong: 'Phong: per pixel' };

const shaded = (scene: Scene, shading: View['shading']): LessonPane => ({
  caption: CAPTIONS[shading],
  scene,
  view: { shading },
});

/** The three side by side, each with the brightest value that it has. */
const allThree = (scene: Scene, view: View): LessonPane[] =>
  SHADINGS.map((shading) => {
    const { zs, colorOf } = read(shaded(scene, shading), view);
    const peak = zs.reduce(
      (most, z, pixel) => (z > -Infinity ? Math.max(most, luminance(...colorOf(pixel))) : most),
      0,
    );
    return { ...shaded(scene, shading), numbers: [math`brightest: ${peak}`] };
  });

const balls = new Map<number, Scene>();

const threeWays = step({
  title: 'Flat, Gouraud, Phong',
  text: 'Flat shading works out the light once for each face. Gouraud does so at the vertices, and blends the colors. Phong blends the normals and lights each pixel, so only its highlight stays round and still as the ball turns.',
  view: { ...SHINY_BLUE, rotate: seenFrom(10, 10) },
  camera: 'sway',
  movesLight: true,
  dials: { around: { keys: 't', label: 'more, fewer triangles', range: [6, 42], step: 4, start: 10 } },
  show({ dials: { around }, view }) {
    const scene = getOrCreate(balls, around, () => sceneOf(part(ballMesh(around), WHITE)));
    const count = whole(sceneContents(scene).triangles);
    return {
      panes: allThree(scene, view),
      formula: [math`light × ((1 − s) body (N·L) + s surface (R·V)^p)    on ${count} triangles`],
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
  text: 'A lamp is close to the middle of one big triangle. Gouraud looks only at the three pink corners, finds no highlight there, and has none to blend. Slide the lamp to a corner, and the highlight smears over everything.',
  view: { ...SHINY_BLUE, ortho: true },
  aspect: 1.15,
  camera: 'fixed',
  dials: { slide: { keys: ['a', 'd'], label: 'slide the lamp', range: [0, 1], step: 0.1, start: 0, plays: 'swing' } },
  show({ dials: { slide }, view }) {
    const under = add(MIDDLE, scale(subtract(CORNERS[1], MIDDLE), 0.94 * slide));
    const lamp = toScreen(view, add(under, [0, 0, 0.8]));
    const lights = [{ kind: 'point', vector: lamp, color: [1.7, 1.7, 1.7] }] as const;
    const pane = (shading: View['shading'], verdict: LessonPane['verdict']): LessonPane => {
      const shown = {
        ...shaded(TRIANGLE, shading),
        view: { shading, lights },
        verdict,
        marks: [dots(PINK, ...CORNERS)],
      };
      const { colorOf, pixelOf } = read(shown, view);
      return { ...shown, numbers: [math`brightness under the lamp: ${luminance(...colorOf(pixelOf(under)))}`] };
    };
    return {
      panes: [pane('gouraud', 'wrong'), pane('phong', 'right')],
      formula: [math`highlight = s surface (R·V)^p    lamp at ${tinted(AMBER, lamp)}`],
    };
  },
});

const realModel = step({
  title: 'On a real model',
  text: 'When triangles are as small as pixels, the three ways nearly agree. Zoom in, and flat shows its facets and Gouraud its ragged highlights. Phong costs the same for each pixel however fine the mesh is.',
  model: await bundled('knot'),
  view: { ...SHINY_BLUE, rotate: seenFrom(10, 15) },
  camera: 'sway',
  movesLight: true,
  dials: { zoom: { keys: ['-', '+'], label: 'zoom', range: [1, 4], step: 0.5, start: 1, plays: 'swing' } },
  show: ({ dials: { zoom }, model, view }) => ({
    panes: SHADINGS.map((shading) => ({ ...shaded(model, shading), view: { shading, zoom } })),
    formula: [
      math`${whole(sceneContents(model).triangles)} triangles    zoom ${zoom}    L = ${tinted(AMBER, towardLight(view))}`,
    ],
  }),
});

export const shading: Lesson = {
  name: 'shading',
  summary: 'Light per face, per vertex or per pixel',
  steps: [threeWays, missedHighlight, realModel],
};
