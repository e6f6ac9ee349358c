import fc from 'fast-check';
import { expect, test } from 'vitest';
import { InputError, render, toText } from '../../src/index.ts';
import { translation } from '../../src/math/matrix.ts';
import { textWidth } from '../../src/present/label.ts';
import { boxes, cube, sceneOf } from './support.ts';

const FRONT = { display: 'half', size: [80, 24], view: 'front', ortho: true };
const CUBE = sceneOf(boxes(cube(1)));
const BRICK = sceneOf(boxes({ min: [0, 0, 0], max: [40, 30, 25] }));
const PAIR = sceneOf(
  boxes({ min: [-3, -1, -1], max: [-1, 1, 1], name: 'Lid' }, { min: [1, -1, -1], max: [3, 1, 1], name: 'base' }),
);

const pixel = ({ data, width }, x, y) => [...data.subarray((y * width + x) * 4, (y * width + x + 1) * 4)];
const wordsOf = ({ labels }) => labels.map(({ text }) => text).join('');
const isCap = ([red, green, blue, alpha]) => alpha === 255 && green > red + 60 && blue > red + 60;
const isRed = ([red, green, blue, alpha]) => alpha > 0 && red > green + 90 && red > blue + 90;
const isBlue = ([red, , blue]) => blue > red + 40;

function pixelsIn(picture, left = 0, top = 0, width = picture.width, height = picture.height) {
  return Array.from({ length: width * height }, (_, i) =>
    pixel(picture, left + (i % width), top + Math.floor(i / width)),
  );
}
const covered = (pixels) => pixels.reduce((sum, [, , , alpha]) => sum + alpha / 255, 0);

test('a section shows walls in the cap color, and the cavity between them', () => {
  const picture = render(sceneOf(boxes(cube(3), cube(2, { inward: true }))), { ...FRONT, section: 'z' });
  // The model is 46 pixels high, so the walls are from 15 to 23 pixels from the middle.
  expect([0, 12, 19, 26].map((x) => isCap(pixel(picture, 40 + x, 24)))).toEqual([false, false, true, false]);
  expect(wordsOf(picture)).toContain('z = 0');
});

test('the half that faces the eye is cut away, unless a sign says otherwise', () => {
  const showsCap = (view, section) => isCap(pixel(render(CUBE, { ...FRONT, view, section }), 40, 24));
  expect([showsCap('front', 'z'), showsCap('back', 'z'), showsCap('back', '+z=0.5')]).toEqual([true, true, false]);
  expect(wordsOf(render(BRICK, { ...FRONT, section: 'x=25%' }))).toContain('x = 10');
  expect(wordsOf(render(BRICK, { ...FRONT, section: 'x=41' }))).toContain('outside the model');
});

test('a hole has a red rim and a blue inside, and shows faintly from behind', () => {
  const open = sceneOf(boxes(cube(3), cube(1, { without: [5] })));
  const front = render(sceneOf(boxes(cube(1, { without: [5] }))), { ...FRONT, defects: true });
  expect([isRed(pixel(front, 16, 24)), isBlue(pixel(front, 40, 24))]).toEqual([true, true]);
  expect(wordsOf(front)).toMatch(/4 open edges +in 1 hole/);
  const [hidden, beside] = [47, 55].map((x) => pixel(render(open, { ...FRONT, defects: true }), x, 24));
  expect(beside[1] - hidden[1]).toBeGreaterThan(20);
  expect(hidden[1]).toBeGreaterThan(beside[1] / 2);
  expect(wordsOf(render(CUBE, { ...FRONT, defects: true }))).toBe('no defects');
});

test('a hole far smaller than a pixel still shows', () => {
  const speck = { min: [1.5, 0, 0], max: [1.5001, 0.0001, 0.0001], without: [5] };
  expect(pixelsIn(render(sceneOf(boxes(cube(1), speck)), { ...FRONT, defects: true })).some(isRed)).toBe(true);
});

test('the box tells its dimensions, and the scale bar is as long as it says', () => {
  expect(wordsOf(render(BRICK, { display: 'half', box: true }))).toBe('x 40y 30z 2540 x 30 x 25');
  const picture = render(BRICK, { ...FRONT, size: [200, 50], zoom: 0.5, scaleBar: true });
  const [model, bar] = [50, 99].map((y) => covered(pixelsIn(picture, 0, y, 200, 1)));
  expect(bar / model).toBeCloseTo(Number(wordsOf(picture)) / 40, 1);
});

test('the axes point as the file does', () => {
  const { labels } = render(CUBE, { ...FRONT, up: 'z', axes: true });
  const [x, y, z] = ['x', 'y', 'z'].map((name) => labels.find(({ text }) => text === name));
  expect([x.column > z.column, z.row < x.row, y]).toEqual([true, true, undefined]);
});

test('parts are hidden in place, shown alone at full size, and painted, by name or number', () => {
  const halves = (options) => [0, 40].map((left) => pixelsIn(render(PAIR, { ...FRONT, ...options }), left, 0, 40));
  const [left, right] = halves({}).map(covered);
  expect(halves({ hide: 'lid' }).map(covered)).toEqual([0, right]);
  expect(halves({ hide: 2 }).map(covered)).toEqual([left, 0]);
  expect(halves({ hide: '1-2' }).map(covered)).toEqual([0, 0]);
  expect(covered(halves({ only: 'base' }).flat())).toBeCloseTo(covered(pixelsIn(render(CUBE, FRONT))), 0);
  expect(halves({ paint: ['base=red'] }).map((half) => half.some(isRed))).toEqual([false, true]);
  expect(wordsOf(render(PAIR, { ...FRONT, parts: true }))).toMatch(/1 Lid +2x2x2 +2 base +2x2x2/);
  expect(() => render(PAIR, { hide: 3 })).toThrow(InputError);
});

test('top, front and side share one scale', () => {
  const picture = render(BRICK, { display: 'half', size: [161, 60], views: 4 });
  const [top, front, right] = [
    [0, 0],
    [0, 60],
    [81, 60],
  ].map(([x, y]) => covered(pixelsIn(picture, x, y, 80, 60)));
  expect([top / front, right / front]).toEqual([expect.closeTo(25 / 30, 1), expect.closeTo(25 / 40, 1)]);
});

test.each([0, 1000])('a comparison has one scale, with the second model moved by %d', (shift) => {
  const compare = sceneOf(boxes(cube(2)), { matrix: translation([shift, 0, 0]) });
  const picture = render(CUBE, { ...FRONT, size: [161, 50], compare });
  const [small, large] = [0, 81].map((left) => covered(pixelsIn(picture, left, 0, 80)));
  expect(large / small).toBeCloseTo(4, 0);
  expect(large).toBeGreaterThan(70 ** 2);
  expect(wordsOf(picture)).toMatch(/volume +64 \+700%/);
  expect(wordsOf(picture)).not.toContain('triangles');
});

test('the center stays in the middle of the picture however the view turns', () => {
  const scene = sceneOf(boxes(cube(1), { min: [4.9, 2.9, 0.9], max: [5.1, 3.1, 1.1] }));
  for (const rotate of [
    [0, 0, 0],
    [40, -30, 10],
  ]) {
    const picture = render(scene, { size: [41, 41], center: [5, 3, 1], rotate, paint: '2=red' });
    expect(isRed(pixel(picture, 20, 20))).toBe(true);
  }
});

test('words are lettered into an image, and written by toText', async () => {
  const options = { size: [400, 200], zoom: 0.1, defects: true };
  expect(covered(pixelsIn(render(CUBE, options), 0, 0, 60, 16))).toBeGreaterThan(100);
  expect(await toText(render(BRICK, { display: 'ascii', facts: true }), { colors: 'none' })).toMatch(/volume +30000/);
});

test('a light can be moved by its number', () => {
  const lit = (moveLight) =>
    pixel(render(CUBE, { ...FRONT, plain: true, light: ['1,0,0', '0,1,0'], moveLight }), 40, 24);
  expect([isRed(lit([])), isRed(lit('2=0,0,1:red'))]).toEqual([false, true]);
  expect(() => lit('3=0,0,1')).toThrow('there is no light 3');
});

test('with any settings at any size, words stay in the picture and are harmless', () => {
  const scene = sceneOf(boxes(cube(1, { name: `\x1b[2J${'模'.repeat(40)}`, without: [0] }), cube(0.5)));
  const switches = Object.fromEntries(
    ['defects', 'box', 'scaleBar', 'axes', 'facts', 'parts'].map((name) => [name, fc.boolean()]),
  );
  const side = (max) => fc.oneof(fc.integer({ min: 1, max: 5 }), fc.integer({ min: 1, max }));
  const [section, compare] = ['y', CUBE].map((value) => fc.constantFrom(undefined, value));
  const options = fc.record({
    ...switches,
    section,
    compare,
    views: fc.constantFrom(1, 4),
    size: fc.tuple(side(90), side(26)),
  });
  const property = fc.property(options, (chosen) => {
    for (const { column, row, text } of render(scene, { ...chosen, display: 'half' }).labels) {
      expect(text).not.toMatch(/\p{Cc}/u);
      expect([column >= 0 && column + textWidth(text) <= chosen.size[0], row >= 0 && row < chosen.size[1]]).toEqual([
        true,
        true,
      ]);
    }
  });
  fc.assert(property, { seed: 1, numRuns: 80 });
});
