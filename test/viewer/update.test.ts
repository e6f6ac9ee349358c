import fc from 'fast-check';
import { expect, test } from 'vitest';
import { sceneContents } from '../../src/analysis/measure.ts';
import { createMesh } from '../../src/geometry/mesh.ts';
import { transformDirection } from '../../src/math/matrix.ts';
import { DEFAULT_CELL_SIZE } from '../../src/present/displays.ts';
import { textWidth } from '../../src/present/label.ts';
import { lightsOf } from '../../src/render/lights.ts';
import { orientationOf } from '../../src/scene/orientation.ts';
import { createNode, createScene } from '../../src/scene/scene.ts';
import { NO_INSPECTION } from '../../src/settings/inspection.ts';
import { viewOf } from '../../src/settings/options.ts';
import { SETTINGS } from '../../src/settings/table.ts';
import { KEYS } from '../../src/viewer/controls/keys.ts';
import { ROWS } from '../../src/viewer/controls/rows.ts';
import { labelsOf } from '../../src/viewer/draw.ts';
import { optionsOf } from '../../src/viewer/in-effect.ts';
import * as inspector from '../../src/viewer/inspect/inspector.ts';
import { initialState, isAnimating, referenceScene } from '../../src/viewer/state.ts';
import { update } from '../../src/viewer/update.ts';

const mesh = createMesh({ positions: Float32Array.of(0, 0, 0, 1, 0, 0, 0, 1, 1), triangles: Uint32Array.of(0, 1, 2) });
const STILL = createScene(createNode({ mesh }), { view: { up: 'z' } });
const CLIPS = [2, 5].map((duration) => ({ name: `${duration} seconds`, duration }));
const ANIMATED = createScene(createNode({ mesh }), { clips: CLIPS, view: { ortho: true, zoom: 2 } });
const capabilities = { colors: 'truecolor', unicode: true, cellSize: DEFAULT_CELL_SIZE, displays: ['ascii', 'half'] };

function open(
  given = {},
  { scene = STILL, columns = 80, rows = 24, paths = ['a.obj'], notes = [], unicode = true } = {},
) {
  const screen = { columns, rows, capabilities: { ...capabilities, unicode } };
  const state = initialState(
    screen,
    paths.map((path) => ({ path })),
    given,
  );
  return update(
    { ...state, inspector },
    { type: 'file', file: { status: 'shown', scene, contents: sceneContents(scene), notes } },
  );
}

const press = (state, ...names) => names.reduce((last, name) => update(last, { type: 'key', name }), state);
const wait = (state, seconds) => update(state, { type: 'tick', now: state.now + seconds });

test('the viewer starts at --turn, gives it in the command, and spins on from there', () => {
  const state = open({ view: 'front', turn: 40 });
  expect(optionsOf(state).rotate[1]).toBeCloseTo(40);
  expect(press(state, 'c').command.join(' ')).toMatch(/--view front --turn 40 --size/);
  expect(optionsOf(wait(wait(state, 0.5), 0.5)).rotate[1]).toBeCloseTo(70);
  expect(optionsOf(press(state, 'y')).rotate[1]).toBeCloseTo(55);
  expect(optionsOf(press(state, 'y', 'r')).rotate[1]).toBeCloseTo(40);
});

const onRow = (state, label) => ({
  ...state,
  overlay: 'panel',
  panelRow: ROWS.findIndex((row) => row.label === label),
});
const lights = (state) => lightsOf(referenceScene(state), optionsOf(state));
const near = (values, digits = 3) => [...values].map((value) => expect.closeTo(value, digits));
const where = (state, vector) => transformDirection(orientationOf(optionsOf(state)), vector);
const LINK = { framesPerSecond: 60, bytesPerSecond: 1e6 };
const labels = (state) => labelsOf(state, optionsOf(state), LINK);
const textOf = (state) =>
  labels(state)
    .map(({ text }) => text)
    .join('');
const FRONT = { view: 'front', up: 'y', spin: 0 };

test('settings that were resolved for one state are not taken for those of another', () => {
  const view = { rotate: [1, 2, 3], background: [1, 0, 0] };
  const state = open({}, { scene: createScene(createNode({ mesh }), { view }) });
  for (const choices of [{ rotate: [0, 9, 0], time: 1 }, {}, { background: undefined }, {}, { zoom: 2 }, { zoom: 3 }]) {
    expect(optionsOf({ ...state, choices })).toMatchObject({ ...view, time: undefined, zoom: 1, ...choices });
  }
});

test('the spin follows the clock, however many frames there are', () => {
  const start = open({ view: 'front', up: 'y' });
  const inManyFrames = Array(300).fill(0.01).reduce(wait, start);
  // Three seconds at 30 degrees each take z to x.
  for (const state of [wait(start, 3), inManyFrames]) expect(where(state, [0, 0, 1])).toEqual(near([1, 0, 0], 6));
});

test.each([
  ['x', [0, 1, 0], [0, 0, 1]],
  ['y', [0, 0, 1], [1, 0, 0]],
  ['z', [1, 0, 0], [0, 1, 0]],
  ['Z', [1, 0, 0], [0, -1, 0]],
])('six presses of %s take %j to %j', (key, from, to) => {
  expect(where(press(open(FRONT), ...key.repeat(6)), from)).toEqual(near(to));
});

test('the near side follows the arrows and the mouse, also upside down', () => {
  for (const [rotate, nearSide] of [
    [
      [0, 0, 0],
      [0, 0, 1],
    ],
    [
      [180, 0, 0],
      [0, 0, -1],
    ],
  ]) {
    const start = open({ ...FRONT, rotate });
    const signs = (state) =>
      where(state, nearSide)
        .slice(0, 2)
        .map((value) => Math.sign(Math.round(value * 100)) + 0);
    expect(signs(press(start, 'RIGHT'))).toEqual([1, 0]);
    expect(signs(press(start, 'k'))).toEqual([0, 1]);
    expect(signs(update(start, { type: 'drag', columns: -3, rows: 2 }))).toEqual([-1, -1]);
  }
});

test('turning by hand stops a spin, and space starts it even from --spin 0', () => {
  expect(isAnimating(press(open(), 'LEFT'))).toBe(false);
  expect(isAnimating(press(open(), 'w', '+'))).toBe(true);
  expect(isAnimating(open({ spin: 0 }))).toBe(false);
  expect(isAnimating(press(open({ spin: 0 }), ' '))).toBe(true);
});

test('a clip plays in place of the spin, through a turn by hand, until space', () => {
  const played = wait(open({}, { scene: ANIMATED }), 2.5);
  expect(optionsOf(played)).toMatchObject({ time: 0.5, rotate: [0, 0, 0] });
  expect(optionsOf(wait(press(played, 'x'), 1)).time).toBe(1.5);
  expect(optionsOf(wait(press(played, ' '), 1)).time).toBe(0.5);
  expect(optionsOf(wait(press(played, 't'), 3))).toMatchObject({ clip: 1, time: 3 });
});

test('a clip that is missing, or only a pose, leaves the spin on', () => {
  const posed = createScene(createNode({ mesh }), { clips: [{ name: 'pose', duration: 0 }] });
  expect(optionsOf(open({}, { scene: posed })).spin).toBe(30);
  const missing = open({ clip: 4 }, { scene: ANIMATED });
  expect(optionsOf(missing).spin).toBe(30);
  expect(textOf(missing)).toContain('no clip 5: the file has 2');
});

test('w a s d move only the picked light', () => {
  const front = open({ lights: [0, 1].map(() => ({ kind: 'point', vector: [0, 0, 2], color: [1, 1, 1] })) });
  const vectors = (state) => lights(state).map(({ vector }) => vector);
  expect(vectors(press(front, ...'dddddd'))).toEqual([near([2, 0, 0]), [0, 0, 2]]);
  expect(vectors(press(front, ...'eww'))).toEqual([[0, 0, 2], near([0, 1, Math.sqrt(3)], 2)]);
  expect(vectors(press(front, ...'wasd'))[0]).toEqual([0, 0, 2]);
  expect(lights(press(open(), 'a')).slice(1)).toEqual(lights(open()).slice(1));
});

test('the marker is on the side of the light, and tells when it is behind', () => {
  const start = open({ keyLight: { vector: [0, 0, 1] } });
  const marker = (keys) => labels(wait(press(start, ...keys), 1)).find(({ text }) => text.includes('☼'));
  expect(marker('aaaww')).toMatchObject({
    column: expect.toSatisfy((x) => x < 30),
    row: expect.toSatisfy((y) => y < 8),
  });
  expect(marker('ddd').text).not.toContain('behind');
  expect(marker('d'.repeat(8)).text).toContain('behind');
});

test('the panel changes a setting, and Backspace takes the change back', () => {
  const rougher = press(onRow(open(), 'roughness'), 'RIGHT');
  expect(optionsOf(rougher).roughness).toBe(0.3);
  expect(optionsOf(press(rougher, 'BACKSPACE')).roughness).toBeUndefined();
  expect(lights(press(onRow(open(), '  color'), 'RIGHT', 'RIGHT'))[0].color.slice(1)).toEqual([0, 0]);
});

test('r goes back to the command line, and Esc closes an overlay before it quits', () => {
  const start = open({ zoom: 3, spin: 0 });
  expect(optionsOf(press(start, ...'xw+muHr'))).toEqual(optionsOf(start));
  expect(press(start, '?', 'ESCAPE')).toMatchObject({ overlay: undefined, hasQuit: false });
  expect(press(start, '?', 'ESCAPE', 'ESCAPE').hasQuit).toBe(true);
});

const BINDINGS = Object.values(KEYS).flat();
const ALL_KEYS = BINDINGS.flatMap(({ actions }) => Object.keys(actions));

test('no key does two things', () => expect([...new Set(ALL_KEYS)]).toEqual(ALL_KEYS));

test('all of the help fits 80x24', () => {
  const text = textOf(press(open(), '?'));
  expect(BINDINGS.filter(({ help }) => !text.includes(help))).toEqual([]);
});

const direction = fc.constantFrom(1, -1);
const anyStep = fc.oneof(
  fc
    .constantFrom(...ALL_KEYS.filter((key) => !['n', 'p', 'c'].includes(key)))
    .map((key) => (state) => press(state, key)),
  fc.tuple(fc.constantFrom(...ROWS), direction).map(
    ([row, way]) =>
      (state) =>
        row.turn(state, way),
  ),
  fc.tuple(fc.constantFrom(...ROWS.filter(({ group }) => group === 'Light')), direction).map(
    ([row, way]) =>
      (state) =>
        row.turn(state, way),
  ),
  fc.double({ min: 0.001, max: 3, noNaN: true }).map((seconds) => (state) => wait(state, seconds)),
);
const anySteps = fc.array(anyStep, { maxLength: 40, size: 'max' });
const after = (steps, start) => steps.reduce((state, step) => step(state), start);

function choicesOf(phrases) {
  const choices = {};
  for (const phrase of phrases.filter((phrase) => phrase.startsWith('--'))) {
    const [, no, name, text] = /^--(no-)?(\S+) ?'?(.*?)'?$/.exec(phrase);
    const setting = Object.values(SETTINGS)
      .flat()
      .find((each) => each.name === name);
    Object.assign(choices, setting.parse(text || (no ? 'off' : 'on'), choices));
  }
  return choices;
}

test('after anything at all, the command gives exactly the view on screen', () => {
  const property = fc.property(fc.constantFrom(STILL, ANIMATED), anySteps, (scene, steps) => {
    const state = press({ ...after(steps, open({}, { scene })), overlay: undefined }, 'c');
    const { spin, fps, hud, stats, watch, together, turn, ...shown } = optionsOf(state);
    const drawn = viewOf(scene, choicesOf(state.command));
    expect({
      ...NO_INSPECTION,
      colors: 'truecolor',
      display: drawn.colors === 'none' ? 'ascii' : 'half',
      ...drawn,
    }).toEqual(shown);
  });
  fc.assert(property, { seed: 1, numRuns: 300 });
});

test('text stays on any screen, harmless, and in ASCII where only that is safe', () => {
  const side = (max) => fc.oneof(fc.integer({ min: 1, max: 8 }), fc.integer({ min: 1, max }));
  const overlay = fc.constantFrom('w', '?', 'TAB', 'c', 'f');
  const property = fc.property(side(120), side(50), fc.boolean(), overlay, (columns, rows, unicode, key) => {
    const name = `${unicode ? '模型' : ''}\x1b[2J${'long'.repeat(30)}.obj`;
    const state = press(open({}, { columns, rows, unicode, paths: [name, 'b'], notes: ['\x07note'] }), key);
    for (const { column, row, text } of labels(state)) {
      expect(text).not.toMatch(unicode ? /\p{Cc}/u : /[^ -~]/);
      expect(Math.min(column, row)).toBeGreaterThanOrEqual(0);
      if (columns < 12 || rows < 4) continue;
      expect([column + textWidth(text) <= columns, row < rows]).toEqual([true, true]);
    }
  });
  fc.assert(property, { seed: 1, numRuns: 120 });
});
