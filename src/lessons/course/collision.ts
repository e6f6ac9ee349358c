import { WHITE } from '../../image/color.ts';
import type { Bounds } from '../../math/bounds.ts';
import { pointInBox, pointInSphere, type Sphere, segmentEntersBox } from '../../math/inside.ts';
import { add, pointBetween, scale, subtract, type Vec3 } from '../../math/vector.ts';
import type { Line, Span } from '../../present/text-layout.ts';
import type { SceneNode } from '../../scene/scene.ts';
import { clock, UPWARD, wrapAround } from '../dials.ts';
import {
  aligned,
  endingIn,
  math,
  percent,
  rounded,
  roundedVector,
  say,
  tinted,
  type Worked,
  whole,
  worked,
  workedTo,
} from '../kit/formula.ts';
import { AMBER, BLUE, dots, GRAY, GREEN, line, type Mark, RED, tag } from '../kit/marks.ts';
import { ball, block, sceneOf } from '../kit/shapes.ts';
import { seenFrom } from '../kit/stage.ts';
import { type Dial, type DialValues, exercise, type Lesson, type LessonPane, PERIOD, step } from '../lesson.ts';

/** Seconds from one shot to the next, unless the learner fires sooner. */
const RELOAD = PERIOD / 2;
const MUZZLE_X = -0.85;
const END_X = 1.1;

interface Game {
  readonly framesPerSecond: number;
  /** How far the bullet moves along x in each frame. */
  readonly stride: number;
  readonly aim: number;
  centerAt(time: number): Vec3;
  /** How far along a frame's move the bullet hits, if it does. Both ends are measured from the target's center. */
  test(from: Vec3, to: Vec3): number | undefined;
}

interface Shot {
  /** Where the bullet was in each frame so far. A hit ends it. */
  readonly trail: readonly Vec3[];
  readonly bullet: Vec3;
  /** The center of the target, which stops when it is hit. */
  readonly center: Vec3;
  /** The test's last answer. */
  readonly hit?: number;
}

/** Plays the current shot from its start, frame by frame as a game would. Places are tested as they are shown. */
function shoot(
  { time, fired }: DialValues<'time' | 'fired'>,
  { framesPerSecond, stride, aim, centerAt, test }: Game,
): Shot {
  const age = rounded(wrapAround(time - fired, RELOAD));
  const centerIn = (frame: number): Vec3 => roundedVector(centerAt(time - age + frame / framesPerSecond));
  const trail: Vec3[] = [[MUZZLE_X, aim, 0]];
  for (let frame = 1; frame <= age * framesPerSecond && MUZZLE_X + frame * stride < END_X; frame++) {
    const [from, to] = [trail[frame - 1], roundedVector(add(trail[0], [frame * stride, 0, 0]))];
    const hit = test(roundedVector(subtract(from, centerIn(frame - 1))), roundedVector(subtract(to, centerIn(frame))));
    trail.push(to);
    if (hit === undefined) continue;
    return { trail, bullet: pointBetween(from, to, hit), center: centerIn(frame - 1 + hit), hit };
  }
  return { trail, bullet: trail[trail.length - 1], center: centerIn(trail.length - 1) };
}

function range({ trail, bullet, hit }: Shot, target: SceneNode, marks: Mark[]): LessonPane {
  const [, aim] = trail[0];
  const gun = block(GRAY, [0.12, 0.06, 0.06], [MUZZLE_X - 0.12, aim, 0]);
  const news = hit === undefined ? [] : [tag(RED, 'HIT', [bullet[0] - 0.3, aim + 0.3, 0])];
  return { scene: sceneOf(target, gun), marks: [...marks, dots(WHITE, add(bullet, [0, 0, 0.01])), ...news] };
}

const colorOf = ({ hit }: Shot) => (hit === undefined ? BLUE : RED);
const answer = (isTrue: boolean): Span => (isTrue ? tinted(GREEN, 'yes') : tinted(RED, 'no'));
const boundsOf = (half: Vec3): Bounds => ({ min: scale(half, -1), max: half });

const AIM: Dial = { keys: UPWARD, range: [-0.8, 0.8], step: 0.1, start: 0 };
const GALLERY = {
  view: { rotate: seenFrom(-12, 10), ortho: true },
  aspect: 1.12,
  camera: 'fixed',
  trigger: { key: 'f', label: 'fire', sets: ({ time }: DialValues) => ({ fired: time }) },
} as const;

/** The time now, and that of a shot. */
const timeDials = (start: number) => ({
  time: clock(start),
  fired: { range: [0, PERIOD], step: 0.1, start: 0 } as const,
});

/** The first shot hits, and the second misses. */
const bobbing = (time: number): Vec3 => [0.5, 0.3 + 0.36 * Math.cos((2 * Math.PI * (time + 2.5)) / PERIOD), 0];

/** A slow bullet, and a test of its position alone. */
function shootSlowly(dials: DialValues<'aim' | 'time' | 'fired'>, isInside: (point: Vec3) => boolean): Shot {
  const test = (_: Vec3, to: Vec3) => (isInside(to) ? 1 : undefined);
  return shoot(dials, { framesPerSecond: 25, stride: 0.04, aim: dials.aim, centerAt: bobbing, test });
}

const pathOf = ({ trail, bullet }: Shot): Mark => line(scale(AMBER, 0.5), trail[0], bullet);

const HALF: Vec3 = [0.33, 0.33, 0.33];

const box = step({
  ...GALLERY,
  title: 'Inside a box',
  text: 'A box along the axes is three ranges, one for each of x, y and z. A point is inside when it lies in all three, ends included. A bullet that was outside in the last frame and is inside in this one has hit.',
  dials: { aim: AIM, ...timeDials(1.4) },
  show({ dials }) {
    const shot = shootSlowly(dials, (point) => pointInBox(point, boundsOf(HALF)));
    const [bullet, center] = [roundedVector(shot.bullet), shot.center];
    const [min, max] = [subtract(center, HALF), add(center, HALF)].map((each) => roundedVector(each));
    const tests = [...'xyz'].map((name, k): Line => {
      const isWithin = min[k] <= bullet[k] && bullet[k] <= max[k];
      return math`${name}: ${aligned(min[k])} ≤ ${tinted(AMBER, aligned(bullet[k]))} ≤ ${aligned(max[k])}   ${answer(isWithin)}`;
    });
    return {
      panes: [range(shot, block(colorOf(shot), HALF, center), [pathOf(shot)])],
      formula: [
        math`     min ≤ point ≤   max`,
        [],
        ...tests,
        [],
        math`inside all three: ${answer(shot.hit !== undefined)}`,
      ],
    };
  },
});

const SPHERE: Sphere = { center: [0, 0, 0], radius: 0.38 };

const sphere = step({
  ...GALLERY,
  title: 'Inside a sphere',
  sideColumns: 44,
  text: 'A point is inside a sphere when it is no farther from the center than the radius. Comparing the squares gives the same answer with no square root. The green line is that distance.',
  dials: { aim: AIM, ...timeDials(1.4) },
  show({ dials }) {
    const shot = shootSlowly(dials, (point) => pointInSphere(point, SPHERE));
    const d = subtract(shot.bullet, shot.center);
    const square = workedTo(4)`${d[0]}² + ${d[1]}² + ${d[2]}²`;
    const marks = [pathOf(shot), line(GREEN, shot.bullet, shot.center)];
    const formula = [
      math`d = bullet − center`,
      math`  = ${tinted(GREEN, d)}`,
      [],
      math`dx² + dy² + dz²`,
      math`  = ${endingIn(GREEN, square)}`,
      math`radius² = ${workedTo(4)`${SPHERE.radius}²`}`,
      [],
      math`no more than radius²: ${answer(shot.hit !== undefined)}`,
    ];
    return { panes: [range(shot, ball(colorOf(shot), SPHERE.radius, shot.center), marks)], formula };
  },
});

const WALL: Vec3 = [0.1, 0.55, 0.3];
const WALL_X = 0.65;
const SPEED: Dial = { keys: 's', range: [0.1, 0.9], step: 0.1, start: 0.6 };

const swept = step({
  ...GALLERY,
  title: 'A bullet that is too fast',
  text: 'A game sees the bullet only once a frame, at the dots. A fast one can be before the wall in one frame and past it in the next: that is tunneling. The swept test asks if the whole line between two frames touches the wall.',
  dials: { speed: SPEED, ...timeDials(2.2) },
  show({ dials }) {
    const stride = dials.speed;
    const centerAt = (time: number): Vec3 => [WALL_X, 0.2 * Math.sin((2 * Math.PI * time) / PERIOD), 0];
    const pane = (test: Game['test'], isSwept: boolean, rest: Partial<LessonPane>): LessonPane => {
      const shot = shoot(dials, { framesPerSecond: 1.1 / stride, stride, aim: 0, centerAt, test });
      const seen = shot.hit === undefined ? shot.trail : shot.trail.slice(0, -1);
      const marks = [dots(AMBER, ...seen), ...(isSwept ? [pathOf(shot)] : [])];
      const frame = whole(shot.trail.length - 1);
      const found = isSwept && shot.hit !== undefined ? math`, ${percent(shot.hit)} along` : [];
      const numbers = [
        [...math`frame ${frame}: ${isSwept ? 'touches' : 'inside'}? ${answer(shot.hit !== undefined)}`, ...found],
      ];
      return { ...range(shot, block(colorOf(shot), WALL, shot.center), marks), numbers, ...rest };
    };
    const bounds = boundsOf(WALL);
    return {
      panes: [
        pane((_, to) => (pointInBox(to, bounds) ? 1 : undefined), false, {
          caption: 'test the point',
          verdict: 'wrong',
        }),
        pane((from, to) => segmentEntersBox(from, to, bounds), true, { caption: 'test the line', verdict: 'right' }),
      ],
      formula: [
        math`the bullet moves ${tinted(AMBER, stride)} in a frame, and the wall is ${tinted(BLUE, 2 * WALL[0])} thick`,
      ],
    };
  },
});

const tunnel = exercise({
  title: 'shoot through the wall',
  text: "This game tests only the bullet's place in each frame. Find a speed, in units a frame, at which the bullet passes the wall unnoticed.",
  view: GALLERY.view,
  aspect: GALLERY.aspect,
  camera: 'fixed',
  dials: { speed: { ...SPEED, range: [0.1, 0.45], step: 0.01, start: 0.25 } },
  show({ dials: { speed } }) {
    const center: Vec3 = [WALL_X, 0, 0];
    const test = (_: Vec3, to: Vec3) => (pointInBox(to, boundsOf(WALL)) ? 1 : undefined);
    const shot = shoot(
      { time: 1, fired: 0 },
      { framesPerSecond: 25, stride: speed, aim: 0, centerAt: () => center, test },
    );
    const xIn = (frame: number): Worked => worked`${MUZZLE_X} + ${whole(frame)} × ${speed}`;
    const [front, back] = [WALL_X - WALL[0], WALL_X + WALL[0]];
    const before = shot.trail.findLastIndex(([x]) => x < rounded(front));
    const hint = say`In frame ${whole(before + 1)} the bullet is at ${xIn(before + 1)}, in the wall. One frame must end before ${front}, and the next past ${back}.`;
    return {
      panes: [range(shot, block(colorOf(shot), WALL, center), [dots(AMBER, ...shot.trail)])],
      formula: [
        math`x = ${MUZZLE_X} + frame × speed`,
        math`speed = ${speed}`,
        math`wall: x from ${front} to ${back}`,
        [],
      ],
      check: { isRight: shot.hit === undefined, hint, solution: { speed: 0.42 } },
      revealed: { formula: [math`before: ${xIn(before)}`, math`past:   ${xIn(before + 1)}`] },
    };
  },
});

export const collision: Lesson = {
  name: 'collision',
  summary: 'Shooting at a box and a sphere; bullets that pass through',
  steps: [box, sphere, swept, tunnel],
};
