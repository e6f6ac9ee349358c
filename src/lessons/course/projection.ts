import { inOrder } from '../../math/matrix.ts';
import { rotationAbout } from '../../math/rotation.ts';
import type { Vec3 } from '../../math/vector.ts';
import { orientationOf } from '../../scene/orientation.ts';
import type { Scene } from '../../scene/scene.ts';
import { DEFAULT_VIEW, type View } from '../../scene/view.ts';
import { counter, swinging } from '../dials.ts';
import { ANSWER, predicted } from '../kit/answers.ts';
import { derivation, endingIn, math, say, tinted, type Worked, worked } from '../kit/formula.ts';
import { AMBER, BLUE, dots, GRAY, GREEN, handle, line, type Mark, PINK, RED, tag } from '../kit/marks.ts';
import { FLAT_VIEW } from '../kit/plot.ts';
import { block, EMPTY_SCENE, moved, sceneOf } from '../kit/shapes.ts';
import { COTTAGE, extremeVertices, seenFrom, toScreen } from '../kit/stage.ts';
import { type Dial, exercise, type Lesson, type LessonPane, step } from '../lesson.ts';

/** Two rows of posts, all of one height. */
const AVENUE = sceneOf(
  block(GRAY, [0.6, 0.03, 1], [0, -0.43, 0]),
  ...[RED, AMBER, BLUE].flatMap((color, i) =>
    [-0.5, 0.5].map((x) => block(color, [0.09, 0.4, 0.09], [x, 0, 0.9 - 0.9 * i])),
  ),
);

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

const eyeDial = (most: number, start: number): Dial => ({ keys: 'e', range: [1.5, most], step: 0.25, start });

/** How many times larger things are drawn at a z than at z = 0. */
const scaleAt = (eye: number, z: number): Worked => worked`${eye} / (${eye} − ${z})`;

const parallel = step({
  title: 'Parallel and perspective',
  text: 'Here z points at the eye. A parallel projection just drops z, so equal things stay equal however far they are. Perspective scales x and y by e / (e − z), for an eye at z = e. The farther the eye, the more the two agree.',
  model: AVENUE,
  view: { rotate: seenFrom(6, 18), zoom: 1.1 },
  aspect: 1.2,
  dials: { eye: swinging(eyeDial(8, 2)) },
  show: ({ dials: { eye }, model }) => ({
    panes: [
      { caption: 'Parallel', scene: model, view: { ortho: true }, numbers: [math`scale = ${1} at every z`] },
      {
        caption: 'Perspective',
        scene: model,
        view: { eye },
        numbers: [math`near: ${scaleAt(eye, 1)}`, math`far:  ${scaleAt(eye, -1)}`],
      },
    ],
    formula: [],
  }),
});

const VERTICES = 10;

const oneVertex = step({
  title: 'One vertex',
  text: "The screen is the plane z = 0. The pink vertex is drawn at (x', y'), where the line from the eye through it meets that plane. The scale k moves it outward if it is in front of the screen, and inward if it is behind.",
  model: COTTAGE,
  view: { rotate: seenFrom(35, 0) },
  aspect: 1.25,
  camera: 'spin',
  dials: { eye: eyeDial(5, 2), vertex: { ...counter('v', [1, VERTICES], 1), wraps: true } },
  show({ dials: { vertex, eye }, model, view }) {
    const corners = extremeVertices(model).toSorted((a, b) => b[1] - a[1]);
    const corner = corners[Math.floor(((vertex - 1) * corners.length) / VERTICES)];
    const [x, y, z] = toScreen(view, corner);
    const k = scaleAt(eye, z);
    const [newX, newY] = [x, y].map((each) => endingIn(AMBER, worked`${each} × ${k.value}`));
    const marks = [
      line(BLUE, aside(-1.15, 0), aside(1.35, 0)),
      tag(BLUE, 'screen', aside(-1.3, 0)),
      line(AMBER, aside(0, eye), z > 0 ? aside((y * eye) / (eye - z), 0) : aside(y, z)),
      dots(PINK, [-z, y, 3]),
    ];
    return {
      panes: [
        { caption: 'What the eye sees', scene: model, view: { eye }, marks: [dots(PINK, corner)] },
        sideView(model, view, eye, marks),
      ],
      formula: [
        math`(x, y, z) = ${tinted(PINK, [x, y, z])}`,
        math`k = e / (e − z) = ${k}`,
        math`x' = x k = ${newX}    y' = y k = ${newY}`,
      ],
    };
  },
});

const EYE = 2;

const nearPlane = step({
  title: 'The near plane',
  text: 'At the eye, e − z is zero, and behind it the picture would flip. So all that is nearer than a plane is clipped off before dividing. That plane usually stays close to the eye; push it into the model, and the inside shows red.',
  model: COTTAGE,
  simplifies: true,
  view: { rotate: seenFrom(35, 20), eye: EYE },
  aspect: 1.25,
  dials: { plane: swinging({ keys: 'z', range: [-0.1, 1.1], step: 0.1, start: 0.5 }) },
  show({ dials: { plane }, model, view }) {
    const options = { backFaceColor: RED, variation: { nearW: 1 - plane / EYE } };
    const marks = [
      line(AMBER, aside(-1.15, plane), aside(1.2, plane)),
      tag(AMBER, 'near plane', aside(-1.3, plane)),
      handle(AMBER, { plane }, (z) => aside(1.2, z)),
    ];
    return {
      panes: [{ caption: 'What the eye sees', scene: model, options }, sideView(model, view, EYE, marks)],
      formula: [math`keep z ≤ ${tinted(AMBER, plane)}, so e / (e − z) ≤ ${scaleAt(EYE, plane)}`],
    };
  },
});

const predictHeight = exercise({
  title: 'how high on the screen?',
  text: "You see the eye, the screen at z = 0 and a pink vertex from the side. Work out y', the height at which the vertex is drawn.",
  camera: 'fixed',
  display: 'quadrant',
  aspect: 1.25,
  dials: {
    answer: ANSWER,
    eye: { ...eyeDial(3, 3), range: [2, 3] },
    y: { range: [-0.6, 0.6], step: 0.1, start: 0.6 },
    z: { range: [-1, 1], step: 0.1, start: -1 },
  },
  show({ dials: { answer, eye, y, z } }) {
    const truth = worked`${y} × ${eye} / (${eye} − ${z})`;
    const pane = (marks: Mark[]): LessonPane => ({
      ...sideView(EMPTY_SCENE, DEFAULT_VIEW, eye, [
        line(GRAY, aside(0, eye), aside(0, -1.2)),
        line(BLUE, aside(-1.2, 0), aside(1.2, 0)),
        tag(BLUE, 'screen', aside(-1.3, 0)),
        dots(PINK, aside(y, z)),
        ...marks,
      ]),
      caption: '',
    });
    const ray = [line(AMBER, aside(0, eye), aside(y, z), aside(truth.value, 0)), dots(AMBER, aside(truth.value, 0))];
    return {
      panes: [pane([])],
      formula: [math`e = ${eye}`, math`y = ${y}`, math`z = ${z}`, []],
      check: predicted(
        answer,
        truth.value,
        say`The eye is ${eye} from the screen and ${eye - z} from the vertex, along z.`,
        [y, 'is what a parallel projection gives'],
        [(y * eye) / (eye + z), 'has z with the wrong sign'],
        [(y * (eye - z)) / eye, 'has the scale upside down'],
      ),
      revealed: { panes: [pane(ray)], formula: derivation("y'", 'y e / (e − z)', endingIn(AMBER, truth)) },
    };
  },
});

export const projection: Lesson = {
  name: 'projection',
  summary: 'Parallel and perspective; e / (e - z); the near plane',
  steps: [parallel, oneVertex, nearPlane, predictHeight],
};
