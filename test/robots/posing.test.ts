import { expect, test } from 'vitest';
import { sceneContents } from '../../src/analysis/measure.ts';
import { buildScene, describe, loadModel, render } from '../../src/index.ts';
import { pictureDrawer } from '../../src/picture/picture.ts';
import { DEFAULT_CELL_SIZE } from '../../src/present/displays.ts';
import { posedScene } from '../../src/scene/joints.ts';
import { partsOf } from '../../src/scene/parts.ts';
import { withReach } from '../../src/scene/reach.ts';
import { sceneBounds } from '../../src/scene/world-points.ts';
import { drawnInputs, labelsOf } from '../../src/viewer/draw.ts';
import { commandOf, optionsOf } from '../../src/viewer/in-effect.ts';
import * as inspector from '../../src/viewer/inspect/inspector.ts';
import { currentScene, initialState } from '../../src/viewer/state.ts';
import { update } from '../../src/viewer/update.ts';
import { folderWith, ttymesh } from '../support/command.ts';
import { ARM, about, CUBE, joint, link, robot } from '../support/robots.ts';

const arm = await loadModel(Buffer.from(ARM));
const centerOf = (facts, part) => facts.parts.find(({ name }) => name === part).center;

test.each([
  [0, 0, 0],
  [30, 45, 0.25],
  [-200, 90, 0.5],
])('the tip is where trigonometry puts it at %d, %d and %d', (shoulder, elbow, slide) => {
  const [a, b] = [shoulder, shoulder + elbow].map((degrees) => (degrees * Math.PI) / 180);
  const tip = [(2 + slide) * Math.cos(a) + Math.cos(b), (2 + slide) * Math.sin(a) + Math.sin(b), 0];
  expect(centerOf(describe(arm, { joint: { shoulder, elbow, slide } }), 'tip')).toEqual(about(tip));
});

test('mimic joints follow in a chain, from radians to meters, also in the default pose', async () => {
  const text = robot(
    ...['a', 'b', 'c', 'd'].map((name) => link(name, CUBE)),
    joint('last', 'prismatic', 'a', 'd', '<mimic joint="middle" multiplier="2" offset="1"/>'),
    joint('middle', 'continuous', 'a', 'c', '<mimic joint="first" multiplier="-3" offset="0.5"/>'),
    joint('first', 'continuous', 'a', 'b'),
  );
  const model = await loadModel(Buffer.from(text));
  expect(centerOf(describe(model), 'd')).toEqual(about([2, 0, 0]));
  expect(centerOf(describe(model, { joint: 'first=90' }), 'd')).toEqual(about([2 - 3 * Math.PI, 0, 0]));
});

test('a pose shares all meshes, and does not depend on the pose before it', () => {
  const meshes = (scene) => partsOf(scene).map(({ node }) => node.mesh);
  const bent = posedScene(arm, [{ name: 'elbow', value: 40 }]);
  expect(meshes(bent).every((mesh, i) => mesh === meshes(arm)[i])).toBe(true);
  expect(sceneBounds(posedScene(bent, []))).toEqual(sceneBounds(arm));
  expect(posedScene(arm, [])).toBe(arm);
});

test('a robot in a scene can be posed', () => {
  const scene = buildScene({ up: 'z', scene: [{ model: arm }] });
  expect(centerOf(describe(scene, { joint: { shoulder: 90 } }), 'tip')).toEqual(about([0, 3, 0]));
});

test('zero stays the default where it is outside the limits, with a note', async () => {
  const model = await loadModel(Buffer.from(ARM.replace('lower="-0.5"', 'lower="0.5"')));
  expect(sceneBounds(model)).toEqual(sceneBounds(arm));
  expect(model.notes).toEqual(['the default of 0 is outside the limits of 1 joint: elbow']);
});

test.each([
  ['knee=1', "no joint 'knee': the model has shoulder, elbow, slide"],
  ['elbow=90.1', 'joint elbow goes from -28.648 to 89.994 degrees, and not to 90.1'],
  ['slide=-0.001', 'joint slide goes from 0 to 0.5 m, and not to -0.001'],
  ['wrist=1', 'joint wrist mimics elbow'],
  ['mount=1', 'joint mount is fixed'],
  ['elbow', 'joint takes a joint and its degrees'],
])('refuses %s', (value, message) => expect(() => render(arm, { joint: value })).toThrow(message));

test('the command poses a robot for info and for pictures', () => {
  const cwd = folderWith({ 'arm.urdf': ARM });
  const run = (...args) => ttymesh(args, { cwd });
  const { joints, bounds } = JSON.parse(run('info', '--json', 'arm.urdf', '--joint', 'shoulder=90').stdout);
  expect(bounds.max).toEqual(about([0.1, 3.05, 0.1]));
  expect(joints).toMatchObject([
    { name: 'shoulder', type: 'continuous', limits: null, mimic: null, value: 90 },
    { name: 'elbow', limits: { lower: expect.closeTo(-28.648), upper: expect.closeTo(89.994) } },
    { name: 'wrist', mimic: { joint: 'elbow', multiplier: -1, offset: 0 } },
    { name: 'slide', type: 'prismatic', limits: { lower: 0, upper: 0.5 } },
    { name: 'mount', type: 'fixed', value: null },
  ]);
  expect(run('info', 'arm.urdf').stdout).toMatch(
    /4 movable, 1 fixed\n.*\n +elbow +revolute, -28.648 to 89.994 degrees/,
  );
  expect(run('render', 'arm.urdf', '--facts', '--joint', 'elbow=90').stdout).toContain('2.15 x 1.15 x 0.2 m');
  expect(run('render', 'arm.urdf', '--joint', 'knee=1')).toMatchObject({ status: 1, stdout: '' });
});

const capabilities = { colors: 'truecolor', unicode: true, cellSize: DEFAULT_CELL_SIZE, displays: ['half'] };
const loaded = (scene) => ({
  type: 'file',
  file: { status: 'shown', scene, contents: sceneContents(scene), notes: [] },
});
const open = (given = {}, scene = arm) =>
  update(
    { ...initialState({ columns: 80, rows: 24, capabilities }, [{ path: 'a' }], given), inspector },
    loaded(scene),
  );
const press = (state, keys) => keys.split(' ').reduce((last, name) => update(last, { type: 'key', name }), state);
const textOf = (state) => labelsOf(state, optionsOf(state), undefined).reduce((all, { text }) => all + text, '');
const jointWords = (state) =>
  commandOf(state)
    .filter((phrase) => phrase.startsWith('--joint'))
    .join(' ')
    .replace(/--joint |'/g, '');

test('the viewer tells of the list only for a robot', () => {
  expect(textOf(open())).toContain('1 joints');
  const plain = open({}, buildScene({ scene: [{ point: [0, 0, 0] }] }));
  expect(textOf(plain)).not.toContain('joints');
  expect(press(plain, '1')).toMatchObject({ notice: 'this model has no joints that move' });
});

test('the list moves each joint within its limits, and the command has the pose', () => {
  const state = press(open(), `1 RIGHT RIGHT SHIFT_LEFT DOWN${' LEFT'.repeat(9)} DOWN RIGHT DOWN END RIGHT`);
  expect(jointWords(state)).toBe('shoulder=9 elbow=-28.648 slide=0.5');
  expect(textOf(state)).toMatch(/wrist +28.648°/);
  expect(sceneBounds(currentScene(state))).toEqual(describe(arm, { joint: jointWords(state).split(' ') }).bounds);
  expect(currentScene(update(state, loaded(arm)))).toBe(currentScene(state));
  expect(jointWords(press(state, 'BACKSPACE'))).toBe('shoulder=9 elbow=-28.648');
  expect(currentScene(press(state, 'DELETE'))).toBe(arm);
});

test('a joint takes a typed value within its limits, and clicks', () => {
  expect(jointWords(press(open(), '1 - 1 0 . 5 ENTER'))).toBe('shoulder=-10.5');
  const refused = press(open(), '1 DOWN 9 9 9 ENTER');
  expect([jointWords(refused), textOf(refused)]).toEqual(['', expect.stringContaining('elbow takes -28.648 to')]);
  const click = (state, column) => update(state, { type: 'click', column, row: 2 });
  expect(jointWords(click(click(press(open(), '1'), 55), 77))).toBe('elbow=5');
});

test('the viewer names a wrong joint, and poses the others', () => {
  const state = open({ joint: ['knee', 'elbow'].map((name) => ({ name, value: 10 })) });
  expect(state.notice).toContain("no joint 'knee'");
  expect(jointWords(state)).toBe('elbow=10');
});

test('the camera holds still while the list is open, and has room for the arm to swing', () => {
  const picture = (state) => {
    const { subjects, shot, framedBy } = drawnInputs(state);
    const grid = { width: 200, height: 200, pixelAspect: 1 };
    return pictureDrawer().draw(subjects, shot, grid, { framedBy }).image.data;
  };
  const before = press(open({ plain: true, view: 'top' }), '1 DOWN');
  const [straight, bent] = [picture(before), picture(press(before, 'END'))];
  // The base and half of the upper arm are left of this column.
  const left = (data) => data.filter((_, i) => (i >> 2) % 200 < 110);
  expect(left(straight).some(Boolean)).toBe(true);
  expect(left(bent)).toEqual(left(straight));
  expect(bent).not.toEqual(straight);
  const { min, max } = sceneBounds(withReach(arm));
  expect(Math.min(-min[0], -min[1], max[0], max[1])).toBeGreaterThan(2.9);
});
