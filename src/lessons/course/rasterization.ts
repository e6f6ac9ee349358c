import { type Rgb, WHITE } from '../../image/color.ts';
import { pointBetween, scale } from '../../math/vector.ts';
import type { Line } from '../../present/text-layout.ts';
import { ACROSS, choice, counter, looping, swinging } from '../dials.ts';
import { ANSWER, predicted } from '../kit/answers.ts';
import {
  brief,
  digits,
  endingIn,
  math,
  rounded,
  roundedVector,
  say,
  tinted,
  type Worked,
  whole,
  worked,
  workedTo,
} from '../kit/formula.ts';
import { AMBER, BLUE, GRAY, GREEN, handle, line, type Mark, PINK, RED, tag } from '../kit/marks.ts';
import { type GridPoint, HugePixels } from '../kit/pixels.ts';
import { CLAY, STAGE } from '../kit/stage.ts';
import { type Dial, type DialValues, exercise, type Lesson, type LessonPane, step } from '../lesson.ts';

const GRID = new HugePixels(9, 8);
const DRAWING = { camera: 'fixed', display: 'quadrant' } as const;
const FILL = scale(BLUE, 0.5);

/** What the corners A, B and C carry. At the opening pixel, spans and weights round to the same z. */
const CORNERS = [
  { name: 'A', tint: RED, color: [1, 0, 0], z: 0.9 },
  { name: 'B', tint: GREEN, color: [0, 1, 0], z: 0.1 },
  { name: 'C', tint: BLUE, color: [0, 0, 1], z: 0.6 },
] as const;

const place = (most: number, start: number): Dial => ({ range: [0, most], step: 0.5, start });
const CORNER_DIALS = {
  ax: place(9, 4),
  ay: place(8, 0.3),
  bx: place(9, 0.4),
  by: place(8, 7.4),
  cx: place(9, 8.7),
  cy: place(8, 5),
};
const COLUMN = counter(ACROSS, [0, 8], 4);
const ROW = counter(['UP', 'DOWN'], [0, 7], 4);

/** The triangle of those dials, and its outline with a dot to drag at each corner. */
function triangleOf({ ax, ay, bx, by, cx, cy }: DialValues<keyof typeof CORNER_DIALS>) {
  const dials: DialValues[] = [
    { ax, ay },
    { bx, by },
    { cx, cy },
  ];
  const corners = dials.map(Object.values).map(([x, y]): GridPoint => [x, y]);
  const handles = dials.map((each, k) => handle(CORNERS[k].tint, each, (x, y) => GRID.place([x, y], 0.3)));
  const names = corners.map(([x, y], k) =>
    tag(CORNERS[k].tint, CORNERS[k].name, GRID.place(x < 8 ? [x + 0.7, y > 7 ? y + 0.4 : y] : [x - 0.1, y + 0.7])),
  );
  return { corners, marks: [GRID.specks(), GRID.outline(GRAY, ...corners), ...handles, ...names] };
}

const cornerLines = (corners: readonly GridPoint[]): Line[] =>
  corners.map(([x, y], k) => math`${tinted(CORNERS[k].tint, CORNERS[k].name)} = (${x}, ${y})`);

/** Where a scan line crosses the edge between two corners: the share t of the way down it, and the x there. */
interface Crossing {
  readonly top: number;
  readonly bottom: number;
  readonly t: Worked;
  readonly x: Worked;
}

/** None or two, the left one first. An edge owns its top end and not its bottom, so a corner counts once. */
function crossingsAt(corners: readonly GridPoint[], y: number): Crossing[] {
  const crossings = [0, 1, 2].flatMap((k) => {
    const [top, bottom] = [k, (k + 1) % 3].sort((a, b) => corners[a][1] - corners[b][1]);
    const [[x0, y0], [x1, y1]] = [corners[top], corners[bottom]];
    if (y < y0 || y >= y1) return [];
    const t = workedTo(3)`(${brief(y)} − ${brief(y0)}) / (${brief(y1)} − ${brief(y0)})`;
    return { top, bottom, t, x: worked`${brief(x0)} + ${t.result} × (${brief(x1)} − ${brief(x0)})` };
  });
  return crossings.sort((a, b) => a.x.value - b.x.value);
}

const isInSpan = ([left, right]: readonly Crossing[], x: number): boolean =>
  left !== undefined && left.x.value <= x && x < right.x.value;

/** The crossings of every row. */
const spansOf = (corners: readonly GridPoint[]): Crossing[][] =>
  Array.from({ length: 8 }, (_, row) => crossingsAt(corners, row + 0.5));

const columnsIn = (span: readonly Crossing[]): number[] =>
  [...Array(9).keys()].filter((column) => isInSpan(span, column + 0.5));

const edgeName = ({ top, bottom }: Crossing): string => CORNERS[top].name + CORNERS[bottom].name;

const crossingLines = (span: readonly Crossing[]): Line[] =>
  span.flatMap((each) => [[], math`edge ${edgeName(each)}`, math`t = ${each.t}`, math`x = ${endingIn(AMBER, each.x)}`]);

const scanLine = (row: number): Mark => line(AMBER, GRID.place([0, row + 0.5], 0.2), GRID.place([9, row + 0.5], 0.2));

const scanLines = step({
  ...DRAWING,
  title: 'A scan line at a time',
  text: 'Here y runs down, and a scan line passes through the centers of a row of pixels. It crosses an edge a share t of the way down it, which gives an x. The pixels whose centers lie between its two crossings are the span to fill.',
  dials: { row: looping(ROW), ...CORNER_DIALS },
  show({ dials }) {
    const [{ row }, { corners, marks }] = [dials, triangleOf(dials)];
    const spans = spansOf(corners);
    const colorAt = ([x, y]: GridPoint): Rgb | undefined =>
      y < row + 1 && isInSpan(spans[y - 0.5], x) ? (y > row ? scale(AMBER, 0.45) : FILL) : undefined;
    const columns = columnsIn(spans[row]);
    const working = spans[row].length > 0 ? crossingLines(spans[row]) : [math`crosses no edge`, ...Array(7).fill([])];
    return {
      panes: [GRID.pane(colorAt, [...marks, scanLine(row)])],
      formula: [
        ...cornerLines(corners),
        [],
        math`row ${whole(row)}: y = ${brief(row + 0.5)}`,
        ...working,
        [],
        math`fill columns: ${tinted(AMBER, columns.join(' ') || 'none')}`,
      ],
    };
  },
});

/** The pink frame around the picked pixel, and a dot to drag it by. */
function pickedPixel(column: number, row: number): Mark[] {
  const frame = GRID.outline(PINK, [column, row], [column + 1, row], [column + 1, row + 1], [column, row + 1]);
  return [{ ...frame, isFine: true }, handle(PINK, { column, row }, (x, y) => GRID.place([x + 0.5, y + 0.5], 0.4))];
}

/** The z and the color at both ends of a span, and at the share u of the way between them. */
function blendAt(span: readonly Crossing[], x: number) {
  const [left, right] = span.map(({ top, bottom, t }) => {
    const [from, to] = [CORNERS[top], CORNERS[bottom]];
    const z = worked`${brief(from.z)} + ${t.result} × (${brief(to.z)} − ${brief(from.z)})`;
    return { z, color: roundedVector(pointBetween(from.color, to.color, t.value)) };
  });
  const u = worked`(${brief(x)} − ${span[0].x.value}) / (${span[1].x.value} − ${span[0].x.value})`;
  const z = worked`${left.z.value} + ${u.value} × (${right.z.value} − ${left.z.value})`;
  return { ends: [left, right], u, z, color: pointBetween(left.color, right.color, u.value) };
}

const interpolation = step({
  ...DRAWING,
  title: 'Depth and color along a span',
  text: 'Each corner carries a depth z and a color. Both are interpolated: down each edge by the same t as x, and then across the span by u, the share of the way from its left end to the pixel.',
  dials: { column: COLUMN, row: ROW, ...CORNER_DIALS },
  show({ dials }) {
    const [{ column, row }, { corners, marks }] = [dials, triangleOf(dials)];
    const spans = spansOf(corners);
    const colorAt = ([x, y]: GridPoint) => (isInSpan(spans[y - 0.5], x) ? blendAt(spans[y - 0.5], x).color : undefined);
    const panes = [GRID.pane(colorAt, [...marks, ...pickedPixel(column, row)])];
    const given = CORNERS.map(
      ({ name, tint, z, color }) => math`${tinted(tint, name)}  z = ${brief(z)}   color ${digits(color, 0)}`,
    );
    if (!isInSpan(spans[row], column + 0.5))
      return { panes, formula: [...given, [], math`the pink pixel is in no span`] };
    const { ends, u, z, color } = blendAt(spans[row], column + 0.5);
    const edges = spans[row].flatMap((each, k) => [
      math`edge ${edgeName(each)}   t = ${each.t.result}   x = ${each.x.result}`,
      math` z = ${ends[k].z}`,
      math` color ${ends[k].color}`,
    ]);
    const pixel = [math` u = ${u}`, math` z = ${endingIn(PINK, z)}`, math` color ${tinted(PINK, color)}`];
    return { panes, formula: [...given, [], ...edges, math`pixel`, ...pixel] };
  },
});

/** Half a cross product: positive if the corners run counterclockwise on the screen. */
const areaOf = ([ax, ay]: GridPoint, [bx, by]: GridPoint, [cx, cy]: GridPoint): number =>
  ((by - ay) * (cx - ax) - (bx - ax) * (cy - ay)) / 2;

/** The areas that a point makes with the edge opposite each corner, as they are shown. */
const areasAt = (p: GridPoint, [a, b, c]: readonly GridPoint[]): number[] =>
  [areaOf(p, b, c), areaOf(a, p, c), areaOf(a, b, p)].map((area) => rounded(area));

const barycentric = step({
  ...DRAWING,
  title: 'Barycentric weights',
  text: "The pixel's center P makes a triangle with each edge. Its signed area over ABC's is the weight of the opposite corner. The weights, unrounded, add up to 1, and blend z and color at once. Outside, some are negative.",
  dials: { column: COLUMN, row: ROW, ...CORNER_DIALS },
  show({ dials }) {
    const [{ column, row }, { corners, marks }] = [dials, triangleOf(dials)];
    const p: GridPoint = [column + 0.5, row + 0.5];
    const area = rounded(areaOf(corners[0], corners[1], corners[2]));
    const given = [...cornerLines(corners), math`${tinted(PINK, 'P')} = (${p[0]}, ${p[1]})`, []];
    const spokes = corners.map((corner, k) => line(CORNERS[k].tint, GRID.place(corner), GRID.place(p)));
    const spans = spansOf(corners);
    const colorAt = (center: GridPoint): Rgb | undefined => {
      const [a, b, c] = areasAt(center, corners).map((each) => each / area);
      return area !== 0 && isInSpan(spans[center[1] - 0.5], center[0]) ? scale([a, b, c], 0.4) : undefined;
    };
    const panes = [GRID.pane(colorAt, [...marks, ...spokes, ...pickedPixel(column, row)])];
    if (Math.abs(area) < 0.5) return { panes, formula: [...given, math`ABC is too thin to show its weights`] };
    const weights = areasAt(p, corners).map((each) => worked`${each} / ${area}`);
    const [a, b, c] = weights.map(({ value }) => value);
    const z = worked`${brief(CORNERS[0].z)} × ${a} + ${brief(CORNERS[1].z)} × ${b} + ${brief(CORNERS[2].z)} × ${c}`;
    const shares = ['wA = PBC', 'wB = APC', 'wC = ABP'].map(
      (name, k) => math`${name}/ABC = ${endingIn(CORNERS[k].tint, weights[k])}`,
    );
    const blend = [math`z = zA wA + zB wB + zC wC`, math`= ${z.sum}`, math`= ${tinted(PINK, z.result)}`];
    return { panes, formula: [...given, ...shares, [], ...(colorAt(p) ? blend : [math`P is in no span`, [], []])] };
  },
});

/** Whether a counterclockwise triangle has a point. `owns` decides for one that is exactly on an edge. */
const covers = (
  corners: readonly GridPoint[],
  p: GridPoint,
  owns: (from: GridPoint, to: GridPoint) => boolean,
): boolean =>
  corners.every((from, k) => {
    const side = areaOf(from, corners[(k + 1) % 3], p);
    return side > 0 || (side === 0 && owns(from, corners[(k + 1) % 3]));
  });

/** Counterclockwise, a left edge runs down, and a level top edge runs to the left. */
const isTopLeft = ([x0, y0]: GridPoint, [x1, y1]: GridPoint): boolean => y1 > y0 || (y1 === y0 && x1 < x0);

const topLeft = step({
  ...DRAWING,
  title: 'The top-left rule',
  text: 'Two triangles share an edge that runs through pixel centers. If both own it, those pixels are drawn twice, and if neither does, they are gaps. So a triangle owns only its left edges and a level top one.',
  dials: { lean: counter('e', [-2, 2], 2), owner: choice('o', ['both', 'neither']) },
  show({ dials: { lean, owner } }) {
    const [top, bottom]: GridPoint[] = [
      [4.5 + 1.75 * lean, 0],
      [4.5 - 1.75 * lean, 7],
    ];
    const triangles: GridPoint[][] = [
      [top, [0, 2], bottom],
      [top, bottom, [9, 6]],
    ];
    const onEdge = GRID.centers.filter((p) => areaOf(top, bottom, p) === 0 && p[1] > top[1] && p[1] < bottom[1]);
    const marks = [GRID.specks(), ...triangles.map((each) => ({ ...GRID.outline(CLAY, ...each), isFine: true }))];
    const pane = (owns: typeof isTopLeft, caption: string, verdict: LessonPane['verdict']): LessonPane => {
      const ownersOf = (p: GridPoint): Rgb[] =>
        [FILL, scale(AMBER, 0.6)].filter((_, k) => covers(triangles[k], p, owns));
      const [never, twice] = [0, 2].map((count) => whole(onEdge.filter((p) => ownersOf(p).length === count).length));
      const numbers = [math`along the edge: ${twice} twice, ${never} never`];
      return {
        ...GRID.pane((p) => (ownersOf(p).length > 1 ? WHITE : ownersOf(p)[0]), marks),
        caption,
        verdict,
        numbers,
      };
    };
    const wrong = pane(() => owner === 0, owner === 0 ? 'both own it' : 'neither owns it', 'wrong');
    return { panes: [wrong, pane(isTopLeft, 'the top-left rule', 'right')], formula: [] };
  },
});

/** Points spread evenly over a pixel, `side` by `side`. */
const samplesIn = ([x, y]: GridPoint, side: number): GridPoint[] =>
  Array.from({ length: side * side }, (_, i) => [
    x - 0.5 + ((i % side) + 0.5) / side,
    y - 0.5 + (Math.floor(i / side) + 0.5) / side,
  ]);

const antiAliasing = step({
  ...DRAWING,
  title: 'Anti-aliasing',
  text: 'One sample makes a pixel all or nothing, so edges are stairs: that is aliasing. With many samples, it takes the share of them that is covered.',
  dials: {
    side: counter('s', [2, 6], 4),
    column: { ...COLUMN, start: 2 },
    row: { ...ROW, start: 3 },
    shift: swinging({ keys: 't', range: [-0.5, 0.5], step: 0.1, start: 0 }),
  },
  show({ dials: { side, column, row, shift } }) {
    const corners: GridPoint[] = [
      [4 + shift, 0.3],
      [0.6 + shift, 7.4],
      [8.4 + shift, 5],
    ];
    const picked: GridPoint = [column + 0.5, row + 0.5];
    const pane = (count: number, caption: string): LessonPane => {
      const hitsIn = (p: GridPoint): number =>
        samplesIn(p, count).filter((each) => covers(corners, each, isTopLeft)).length;
      const colorAt = (p: GridPoint) => (hitsIn(p) > 0 ? pointBetween(STAGE, WHITE, hitsIn(p) / count ** 2) : STAGE);
      const marks = [
        { ...GRID.outline(AMBER, ...corners), isFine: true },
        GRID.specks(samplesIn(picked, count)),
        ...pickedPixel(column, row),
      ];
      const share = worked`${whole(hitsIn(picked))} / ${whole(count ** 2)}`;
      return { ...GRID.pane(colorAt, marks), caption, numbers: [math`the pink pixel: ${endingIn(PINK, share)}`] };
    };
    return { panes: [pane(1, 'One sample a pixel'), pane(side, `${side} by ${side} samples`)], formula: [] };
  },
});

const countSpan = exercise({
  ...DRAWING,
  title: 'how long is the span?',
  text: 'Find where the amber scan line crosses the edges. How many pixels does it fill? A center counts if it is on the left crossing, but not on the right one.',
  dials: { answer: { ...ANSWER, step: 1, isWhole: true }, row: { ...ROW, start: 5 }, ...CORNER_DIALS },
  show({ dials }) {
    const [{ answer, row }, { corners, marks }] = [dials, triangleOf(dials)];
    const span = crossingsAt(corners, row + 0.5);
    const colorAt = ([x, y]: GridPoint) => (y === row + 0.5 && isInSpan(span, x) ? scale(AMBER, 0.45) : undefined);
    const advice =
      span.length > 0
        ? say`The crossings are at x = ${span[0].x.value} and ${span[1].x.value}, and the centers at 0.5, 1.5 and so on.`
        : say`Does any edge reach y = ${brief(row + 0.5)}?`;
    return {
      panes: [GRID.pane(() => undefined, [...marks, scanLine(row)])],
      formula: [...cornerLines(corners), [], math`row ${whole(row)}: y = ${brief(row + 0.5)}`],
      check: predicted(answer, columnsIn(span).length, advice),
      revealed: {
        panes: [GRID.pane(colorAt, [...marks, scanLine(row)])],
        formula: crossingLines(span).filter(({ length }) => length > 0),
      },
    };
  },
});

export const rasterization: Lesson = {
  name: 'rasterization',
  summary: 'From a triangle to pixels: spans, weights, anti-aliasing',
  steps: [scanLines, interpolation, barycentric, topLeft, antiAliasing, countSpan],
};
