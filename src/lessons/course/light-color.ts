import type { Rgb } from '../../image/color.ts';
import type { Vec3 } from '../../math/vector.ts';
import { choice } from '../dials.ts';
import { math, tinted } from '../kit/formula.ts';
import { BLUE, GREEN, RED, tag } from '../kit/marks.ts';
import { read } from '../kit/probe.ts';
import { ball, sceneOf } from '../kit/shapes.ts';
import { CLAY, lightFrom, UNIT_BALL } from '../kit/stage.ts';
import { type Lesson, type LessonPane, step } from '../lesson.ts';

const COLORS = {
  white: [1, 1, 1],
  red: [1, 0, 0],
  green: [0, 1, 0],
  blue: [0, 0, 1],
  yellow: [1, 1, 0],
  cyan: [0, 1, 1],
  magenta: [1, 0, 1],
  orange: [1, 0.3, 0],
} as const satisfies Record<string, Rgb>;
type Name = keyof typeof COLORS;

const NAMES = Object.keys(COLORS) as Name[];
const colorDial = (key: string, label: string, start: Name) => choice(key, label, NAMES.length, NAMES.indexOf(start));

const VIEW = { plain: true, illumination: 'lambert', ortho: true } as const;
/** The light comes from the eye, so N·L is 1 in the middle of a ball. */
const litBy = (light: Name) => ({ lights: lightFrom([0, 0, 1], COLORS[light]) });

const perChannel = step({
  title: 'Light times body color',
  text: "A body's color says what share of red, green and blue it sends back. So each channel of the light is multiplied by the same channel of the body. Only what both of them have reaches the eye.",
  model: UNIT_BALL,
  view: VIEW,
  dials: {
    light: { ...colorDial('c', 'light color', 'cyan'), plays: 'loop' },
    body: colorDial('b', 'body color', 'yellow'),
  },
  show({ dials, model, view }) {
    const [light, body] = [NAMES[dials.light], NAMES[dials.body]];
    const pane = (caption: string, lightName: Name, bodyName: Name): LessonPane => {
      const shown = { caption, scene: model, view: { ...litBy(lightName), bodyColor: COLORS[bodyName] } };
      // Not every model has a point that faces the light, but a ball has.
      const { colorOf, pixelOf } = read({ ...shown, scene: UNIT_BALL }, view);
      const color = colorOf(pixelOf([0, 0, 0]));
      const numbers = [RED, GREEN, BLUE].map((tint, k) => {
        const bar = '█'.repeat(Math.round(10 * color[k])).padEnd(10);
        return math`${NAMES[k + 1].padEnd(5)} ${color[k]} ${tinted(tint, bar)}`;
      });
      return { ...shown, numbers };
    };
    const panes = [
      pane(`${light} light`, light, 'white'),
      pane(`× ${body} body`, 'white', body),
      pane('= what we see', light, body),
    ];
    return { panes, formula: [] };
  },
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
  text: 'A green ball sends back only green, and a red light has none to give it, so the ball is black. The red, yellow and white balls all send back red, and cannot be told apart.',
  view: VIEW,
  aspect: 1.7,
  camera: 'fixed',
  dials: { light: colorDial('c', 'light color', 'red') },
  show({ dials, view }) {
    const light = NAMES[dials.light];
    const pane = (name: Name): LessonPane => ({
      caption: `Under ${name} light`,
      scene: FOUR_BALLS,
      view: litBy(name),
      marks: NAME_TAGS,
    });
    const { colorOf, pixelOf } = read(pane(light), view);
    const seen = colorOf(pixelOf(BALLS[1][1]));
    return {
      panes: [pane('white'), pane(light)],
      formula: [
        math`      light              green ball           what we see`,
        math`${COLORS[light]} × ${COLORS.green} = ${seen}`,
      ],
    };
  },
});

export const lightColor: Lesson = {
  name: 'light-color',
  summary: 'Why a green ball is black under a red light',
  steps: [perChannel, greenUnderRed],
};
