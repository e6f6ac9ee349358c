import { inOrder } from '../../math/matrix.ts';
import { rotationAbout } from '../../math/rotation.ts';
import type { Vec3 } from '../../math/vector.ts';
import { orientationOf } from '../../scene/orientation.ts';
import type { Scene } from '../../scene/scene.ts';
import type { View } from '../../scene/view.ts';
import { choice } from '../dials.ts';
import { math, tinted } from '../kit/formula.ts';
import { AMBER, BLUE, dots, GRAY, GREEN, line, type Mark, PINK, RED, tag } from '../kit/marks.ts';
import { FLAT_VIEW } from '../kit/plot.ts';
import { magnification } from '../kit/probe.ts';
import { block, HOUSE, moved, part, sceneOf } from '../kit/shapes.ts';
import { CLAY, extremeVertices, seenFrom, toScreen } from '../kit/stage.ts';
import { type Lesson, type LessonPane, step } from '../lesson.ts';

/** Two rows of posts, all of one height. */
const AVENUE = sceneOf(
  block(GRAY, [0.6, 0.03, 1], [0, -0.43, 0]),
  ...[RED, AMBER, BLUE].flatMap((color, i) =>
    [-0.5, 0.5].map((x) => block(color, [0.09, 0.4, 0.09], [x, 0, 0.9 - 0.9 * i])),
  ),
);
const COTTAGE = sceneOf(part(HOUSE, CLAY));

/** The model as the eye sees it, drawn from the side: z runs to the left, and a point (y, z) is at `aside(y, z)`. */
const aside = (y: number, z: number): Vec3 => [-z, y, 2];

function sideView(model: Scene, view: View, eye: number, marks: readonly Mark[]): LessonPane {
  const middle = (eye - 1) / 2;
  return {
    caption: 'The same, from the side',
    scene: moved(model, inOrder(orientationOf(view), rotationAbout('y', -90))),
    view: { ...FLAT_VIEW, zoom: 2.4 / (eye + 1.4), pan: [middle, 0] },
    marks: [...marks, dots(GREEN, aside(0, eye)), tag(GREEN, 'eye', aside(-0.4, eye - 0.1))],
  };
}

const parallel = step({
  title: 'Parallel and perspective',
  text: 'A parallel projection just drops z, so equal things stay equal however far they are. Perspective scales x and y by e / (e − z), for an eye at z = e. As the eye backs away that nears 1, and the pictures agree.',
  model: AVENUE,
  view: { rotate: seenFrom(14, 16), zoom: 1.1 },
  aspect: 1.2,
  dials: { eye: { keys: 'e', label: 'eye out, in', range: [1.5, 8], step: 0.5, start: 2, plays: 'swing' } },
  show({ dials: { eye }, model, view }) {
    const pane = (caption: string, ortho: boolean): LessonPane => {
      const [near, far] = [1, -1].map((z) => magnification({ ...view, eye, ortho }, z));
      return { caption, scene: model, view: { eye, ortho }, numbers: [math`scale: near ${near}, far ${far}`] };
    };
    return {
      panes: [pane('Parallel', true), pane('Perspective', false)],
      formula: [math`scale = e / (e − z), with e = ${eye}, z = 1 near and z = −1 far`],
    };
  },
});

const VERTICES = 10;

const oneVertex = step({
  title: 'One vertex',
  text: 'The screen is the plane z = 0, and the pink vertex is drawn where the line from the eye through it meets that plane. In front of the screen it moves outward, and behind the screen inward.',
  model: COTTAGE,
  view: { rotate: seenFrom(35, 0) },
  aspect: 1.25,
  camera: 'spin',
  dials: {
    vertex: choice('v', 'vertex', VERTICES),
    eye: { keys: 'e', label: 'eye out, in', range: [1.5, 5], step: 0.25, start: 2 },
  },
  show({ dials: { vertex, eye }, model, view }) {
    const corners = extremeVertices(model).toSorted((a, b) => b[1] - a[1]);
    const corner = corners[Math.floor((vertex * corners.length) / VERTICES)];
    const [x, y, z] = toScreen(view, corner);
    const k = magnification({ ...view, eye }, z);
    const marks = [
      line(BLUE, aside(-1.15, 0), aside(1.35, 0)),
      tag(BLUE, 'screen', aside(-1.3, 0)),
      line(AMBER, aside(0, eye), z > 0 ? aside(k * y, 0) : aside(y, z)),
      dots(PINK, [-z, y, 3]),
    ];
    return {
      panes: [
        { caption: 'What the eye sees', scene: model, view: { eye }, marks: [dots(PINK, corner)] },
        sideView(model, view, eye, marks),
      ],
      formula: [
        math`vertex ${tinted(PINK, [x, y, z])}   e / (e − z) = ${eye} / (${eye} − ${z}) = ${k}`,
        math`x' = ${x} × ${k} = ${tinted(AMBER, k * x)}    y' = ${y} × ${k} = ${tinted(AMBER, k * y)}`,
      ],
    };
  },
});

const EYE = 2;

const nearPlane = step({
  title: 'The near plane',
  text: 'At the eye, e − z is zero, and behind it the picture would flip. So all that is nearer than a plane is cut off before dividing. Here the plane is pushed into the model, whose inside is red; usually it stays close to the eye.',
  model: COTTAGE,
  view: { rotate: seenFrom(35, 20), eye: EYE },
  aspect: 1.25,
  dials: { z: { keys: 'c', label: 'plane out, in', range: [-0.1, 1.1], step: 0.1, start: 0.5, plays: 'swing' } },
  show({ dials: { z }, model, view }) {
    const k = magnification(view, z);
    const options = { backFaceColor: RED, variation: { nearW: 1 / k } };
    const marks = [line(AMBER, aside(-1.15, z), aside(1.2, z)), tag(AMBER, 'near plane', aside(-1.3, z))];
    return {
      panes: [{ caption: 'What the eye sees', scene: model, options }, sideView(model, view, view.eye, marks)],
      formula: [math`keep z ≤ ${tinted(AMBER, z)}, so e / (e − z) ≤ ${view.eye} / (${view.eye} − ${z}) = ${k}`],
    };
  },
});

export const projection: Lesson = {
  name: 'projection',
  summary: 'Parallel and perspective; e / (e - z); the near plane',
  steps: [parallel, oneVertex, nearPlane],
};
