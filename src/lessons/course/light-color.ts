import type { Rgb } from '../../image/color.ts';
import type { Vec3 } from '../../math/vector.ts';
import { vectorAt } from '../../math/vector.ts';
import type { Scene } from '../../scene/scene.ts';
import { choice, looping } from '../dials.ts';
import { answerAmong } from '../kit/answers.ts';
import { math, say, tinted, worked } from '../kit/formula.ts';
import { lightFrom } from '../kit/light.ts';
import { BLUE, GREEN, RED, tag } from '../kit/marks.ts';
import { diagram } from '../kit/plot.ts';
import { ball, sceneOf } from '../kit/shapes.ts';
import { CLAY, UNIT_BALL } from '../kit/stage.ts';
import { type Dial, exercise, type Lesson, type LessonPane, step } from '../lesson.ts';

const COLORS = {
  white: [1, 1, 1],
  red: [1, 0, 0],
  green: [0, 1, 0],
  blue: [0, 0, 1],
  yellow: [1, 1, 0],
  cyan: [0, 1, 1],
  magenta: [1, 0, 1],
  orange: [1, 0.3, 0],
  black: [0, 0, 0],
} as const satisfies Record<string, Rgb>;
type Name = keyof typeof COLORS;

const NAMES = Object.keys(COLORS) as Name[];
/** Of a light or a body. Black is only ever an answer. */
const colorDial = (key: string, start: Name, among = NAMES.slice(0, -1)): Dial => choice(key, among, start);

const seenAs = (light: Name, body: Name): Rgb => vectorAt(COLORS[light].map((share, k) => share * COLORS[body][k]));

const VIEW = { plain: true, illumination: 'lambert', ortho: true } as const;
/** The light comes from the eye, so N·L is 1 in the middle of a ball. */
const litBy = (light: Name) => ({ lights: lightFrom([0, 0, 1], COLORS[light]) });

/** A model in one color under one light, with a bar for each channel of what faces that light. */
function swatch(caption: string, scene: Scene, light: Name, body: Name): LessonPane {
  const numbers = seenAs(light, body).map((share, k) => {
    const bar = '█'.repeat(Math.round(10 * share)).padEnd(10);
    return math`${NAMES[k + 1].padEnd(5)} ${share} ${tinted([RED, GREEN, BLUE][k], bar)}`;
  });
  return { caption, scene, view: { ...litBy(light), bodyColor: COLORS[body] }, numbers };
}

const swatches = (scene: Scene, light: Name, body: Name): LessonPane[] => [
  swatch(`${light} light`, scene, light, 'white'),
  swatch(`× ${body} body`, scene, 'white', body),
  swatch('= what we see', scene, light, body),
];

const perChannel = step({
  title: 'Light times body color',
  text: "A body's color says what share of red, green and blue it sends back. So each channel of the light is multiplied by the same channel of the body. Only what both of them have reaches the eye.",
  model: UNIT_BALL,
  simplifies: true,
  view: VIEW,
  dials: { lamp: looping(colorDial('i', 'cyan')), body: colorDial('b', 'yellow') },
  show: ({ dials: { lamp, body }, model }) => ({ panes: swatches(model, NAMES[lamp], NAMES[body]), formula: [] }),
});

const BALLS: readonly [Name, Vec3][] = [
  ['red', [-0.55, 0.5, 0]],
  ['green', [0.55, 0.5, 0]],
  ['yellow', [-0.55, -0.5, 0]],
  ['white', [0.55, -0.5, 0]],
];
const FOUR_BALLS = sceneOf(...BALLS.map(([name, center]) => ball(COLORS[name], 0.46, center)));
const NAME_TAGS = BALLS.map(([name, [x, y]]) => tag(CLAY, name, [2.5 * x, y, 0]));

const greenUnderRed = step({
  title: 'Green under red',
  text: 'A green ball sends back only green. A red light has none to give it, so under red it is black. The red, yellow and white balls all send back red, and under red they cannot be told apart.',
  view: VIEW,
  aspect: 1.7,
  camera: 'fixed',
  dials: { lamp: colorDial('i', 'red') },
  show({ dials }) {
    const light = NAMES[dials.lamp];
    const pane = (name: Name): LessonPane => ({
      caption: `Under ${name} light`,
      scene: FOUR_BALLS,
      view: litBy(name),
      marks: NAME_TAGS,
    });
    return {
      panes: [pane('white'), pane(light)],
      formula: [
        math`      light              green ball           what we see`,
        math`${COLORS[light]} × ${COLORS.green} = ${seenAs(light, 'green')}`,
      ],
    };
  },
});

/** Their products all have names. */
const PURE = NAMES.slice(0, -2);

const predictColor = exercise({
  title: 'what color is it?',
  text: 'What color does this body have under this light?',
  view: VIEW,
  camera: 'fixed',
  dials: { answer: answerAmong(NAMES), lamp: colorDial('i', 'magenta', PURE), body: colorDial('b', 'yellow', PURE) },
  show({ dials }) {
    const [light, body, answer = 'black'] = [dials.lamp, dials.body, dials.answer].map((index) => NAMES[index]);
    const [panes, seen] = [swatches(UNIT_BALL, light, body), seenAs(light, body)];
    const k = Math.max(
      0,
      seen.findIndex((share, channel) => share !== COLORS[answer][channel]),
    );
    const product = worked`${COLORS[light][k]} × ${COLORS[body][k]}`;
    const hint = say`In the ${NAMES[k + 1]} channel, ${answer} has ${COLORS[answer][k]}. Light times body gives ${product}.`;
    const truth = NAMES.findIndex((name) => COLORS[name].join() === seen.join());
    return {
      panes: panes.with(2, diagram('= what we see', [tag(CLAY, '?', [0, 0, 0])])),
      formula: [],
      check: { isRight: dials.answer === truth, hint, solution: { answer: truth } },
      revealed: { panes },
    };
  },
});

export const lightColor: Lesson = {
  name: 'light-color',
  summary: 'Why a green ball is black under a red light',
  steps: [perChannel, greenUnderRed, predictColor],
};
