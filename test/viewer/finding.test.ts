import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { parseColor } from '../../src/image/css-color.ts';
import { textWidth } from '../../src/present/label.ts';
import { SETTINGS } from '../../src/settings/table.ts';
import { KEYS } from '../../src/viewer/controls/keys.ts';
import { anglesOf, pickedLight } from '../../src/viewer/controls/lighting.ts';
import { ROWS } from '../../src/viewer/controls/rows.ts';
import { labelsOf } from '../../src/viewer/draw.ts';
import { startPlayback } from '../../src/viewer/files/playback.ts';
import { optionsOf } from '../../src/viewer/in-effect.ts';
import { update } from '../../src/viewer/update.ts';
import { boxes, cube, open, press, sceneOf, shown } from '../inspect/support.ts';
import { folderWith } from '../support/command.ts';
import { openViewer } from '../support/pty.ts';

const CUBES = sceneOf(boxes(cube(1, { name: 'lid' }), cube(2, { name: 'base' }), cube(3, { name: 'hinge' })));
const labels = (state) => labelsOf(state, optionsOf(state), {});
const wait = (state, seconds) => update(state, { type: 'tick', now: state.now + seconds });
const type = (state, text, ...keys) => press(state, ...text, ...keys);
const paste = (state, text) => update(state, { type: 'key', name: 'PASTE', text });
const onScreen = (state, changes) => update(state, { type: 'screen', screen: { ...state.screen, ...changes } });

function lines(state) {
  const rows = Array(state.screen.rows).fill('');
  for (const { column, row, text } of labels(state))
    rows[row] = rows[row].padEnd(column).slice(0, column) + text + rows[row].slice(column + text.length);
  return rows;
}
const textOf = (state) => lines(state).join('\n');

/** On the last place where `text` is in the first row that has `rowText`. */
function clickOn(state, rowText, text = rowText) {
  const row = lines(state).findIndex((line) => line.includes(rowText));
  return update(state, { type: 'click', row, column: lines(state)[row].lastIndexOf(text) });
}

describe('the first screen', () => {
  const MAIN_KEYS = ['x y z turn', 'w a s d light', 'q quit', '? help'];

  test('names the main keys in the status line, or above it if a name and notes fill that', () => {
    for (const words of MAIN_KEYS) expect(lines(open(CUBES))[23]).toContain(words);
    const file = shown(CUBES, ['dropped 3 faces']);
    const crowded = update(open(CUBES, {}, ['a rather long name of a file.stl']), { type: 'file', file });
    for (const words of [...MAIN_KEYS, 'dropped 3 faces']) expect(textOf(crowded)).toContain(words);
    expect([lines(open(CUBES))[22], lines(press(crowded, ' '))[22]]).toEqual(['', '']);
  });

  test('offers a sharper display only if the terminal has one', () => {
    const plain = open(CUBES);
    const able = onScreen(plain, { capabilities: { ...plain.screen.capabilities, displays: ['half', 'sixel'] } });
    const states = [plain, able, press(able, '!'), press(able, '!', '!'), press(plain, '!')];
    expect(states.map((state) => optionsOf(state).display)).toEqual(['half', 'half', 'sixel', 'half', 'half']);
    expect(states.map((state) => textOf(state).includes('! sharper'))).toEqual([false, true, false, true, false]);
  });
});

describe('the search', () => {
  const search = (words, state = open(CUBES)) => type(state, `/${words}`);
  const tall = onScreen(open(CUBES), { columns: 200 });

  test.each([
    ['cut', 'S', { section: { axis: 'x' } }],
    ['Slice', 'S', { section: { axis: 'x' } }],
    ['cut it open', 'S', { section: { axis: 'x' } }],
    ['wireframe', 'm', { style: 'wire' }],
    ['top', 'v', { view: 'top' }],
    ['back', 'v', { view: 'back' }],
    ['left', 'v', { view: 'left' }],
    ['side', 'v', { view: expect.stringMatching(/left|right/) }],
    ['cutting', 'S', { section: { axis: 'x' } }],
    ['view from below', 'v', { view: 'bottom' }],
    ['orthographic', 'o', { ortho: true }],
    ['shadow', 'Tab', { shadows: false }],
    ['background white', 'Tab', { background: [1, 1, 1] }],
    ['light from below', 's', { keyLight: {} }],
  ])('for "%s" shows the key %s, and Enter does it', (words, key, choices) => {
    expect(lines(search(words))[2]).toMatch(new RegExp(` ${key} │$`));
    expect(press(search(words), 'ENTER')).toMatchObject({ overlay: undefined, choices });
  });

  test('finds every setting by its option, and has a title for every line of the help', () => {
    for (const { name } of Object.values(SETTINGS).flat())
      expect(textOf(search(`--${name}`, tall)), name).not.toContain('nothing matches');
    const settingKeys = ROWS.flatMap(({ key }) => key?.[0] ?? []);
    const untitled = Object.values(KEYS)
      .flat()
      .filter(({ titles, actions }) => !titles && !settingKeys.some((key) => key in actions));
    expect(untitled.map(({ label }) => label)).toEqual(['/']);
    for (const { titles = {}, actions } of Object.values(KEYS).flat())
      expect(Object.keys(actions)).toEqual(expect.arrayContaining(Object.keys(titles)));
  });

  test('leads on to the files that have the words', () => {
    const asked = search('teapot', open(CUBES, {}, ['cup.stl', 'old teapot.stl', 'teapot.obj']));
    expect(lines(asked)[2]).toMatch(/2 files: old teapot.stl and more +F │$/);
    expect(press(asked, 'ENTER')).toMatchObject({ overlay: 'files', typed: 'teapot', sourceIndex: 1 });
  });

  test('closes on an Escape that came with the next key, which never quits', () => {
    expect(press(search('cut'), 'ESCAPE_OR_ALT', '/')).toMatchObject({ overlay: 'search', typed: undefined });
    expect(press(open(CUBES), 'ESCAPE_OR_ALT').hasQuit).toBe(false);
  });

  test('leads on to typing a value', () => {
    expect(type(press(search('roughness'), 'ENTER'), '0.7', 'ENTER').choices.roughness).toBe(0.7);
    expect(type(press(search('bed'), 'ENTER'), '250x210x220', 'ENTER').choices.bed).toEqual([250, 210, 220]);
  });

  test('takes every letter as text, and only Ctrl-C quits', () => {
    const typed = search('qqq');
    expect([typed.hasQuit, textOf(typed).includes('nothing matches')]).toEqual([false, true]);
    expect(press(typed, 'ENTER', 'DOWN', 'END')).toMatchObject({ overlay: 'search', choices: { spin: 0 } });
    expect(press(typed, 'ESCAPE')).toMatchObject({ overlay: undefined, hasQuit: false });
    expect(press(typed, 'CTRL_C').hasQuit).toBe(true);
    expect(press(search('a b🐰'), 'BACKSPACE').typed).toBe('a b');
    expect(press(search('one two'), 'CTRL_W').typed).toBe('one ');
  });
});

describe('the list of files', () => {
  const PATHS = Array.from({ length: 5000 }, (_, i) => `/data/${i % 2 ? 'odd' : 'even'}/Pie\u0300ce_${i}.stl`);
  const start = open(CUBES, {}, PATHS);

  test('is narrowed by words in any order, case or form of accent, and previews the selected file', () => {
    const narrowed = type(start, 'F4321 pièce ODD');
    expect(textOf(narrowed)).toContain('1 of 5000 files');
    expect(textOf(narrowed)).not.toContain('/data');
    expect(wait(narrowed, 0.2)).toMatchObject({ sourceIndex: 4321, overlay: 'files', file: { status: 'loading' } });
    expect(press(narrowed, 'ENTER')).toMatchObject({ sourceIndex: 4321, overlay: undefined });
  });

  test('takes a pasted path, with folders that it does not show', () => {
    const pasted = paste(press(start, 'F'), '/home/data/odd/Pièce_4321.stl\n');
    expect(pasted).toMatchObject({ overlay: 'files', sourceIndex: 4321 });
    expect(paste(start, 'q')).toBe(start);
  });

  test('puts a whole number before those that only contain it', () => {
    expect(type(open(CUBES, {}, ['a', 'v117', 'v170', 'v17']), 'F17', 'ENTER').sourceIndex).toBe(3);
  });

  test('does not read the files that a held arrow passes', () => {
    let state = press(start, 'F');
    const read = new Set();
    for (let i = 0; i < 30; i++) {
      state = wait(press(state, 'DOWN'), 0.03);
      read.add(state.sourceIndex);
    }
    expect([...read, wait(state, 0.2).sourceIndex]).toEqual([1, 30]);
  });

  test('Esc goes back to the file from before, with what was chosen for it', () => {
    const before = press(update(press(start, 'n'), { type: 'file', file: shown(CUBES) }), 'u');
    const away = wait(press(before, 'F', 'END'), 1);
    expect([away.sourceIndex, away.choices.up]).toEqual([4999, undefined]);
    const back = press(away, 'ESCAPE');
    expect([back.sourceIndex, back.overlay, back.choices]).toEqual([1, undefined, before.choices]);
  });

  test('keeps to its file when a watched folder changes', () => {
    const away = press(open(CUBES, { watch: true }, ['b', 'c', 'd']), 'F', 'DOWN');
    const changed = wait(update(away, { type: 'sources', sources: [...'abcd'].map((path) => ({ path })) }), 1);
    expect([changed.sourceIndex, press(changed, 'ESCAPE').sourceIndex]).toEqual([2, 1]);
  });

  test('in a sequence, the frame on screen stays until the wanted one has loaded', () => {
    const playing = { ...startPlayback(open(CUBES, { sequence: true }, [...'abc']), ['.']), isPlaying: true };
    const away = press(playing, 'F', 'END');
    expect(away).toMatchObject({ sourceIndex: 0, isPlaying: false, playback: { wanted: { index: 2 } } });
    const back = press(update(away, { type: 'file', file: shown(CUBES), path: 'c' }), 'ESCAPE');
    expect(back).toMatchObject({ sourceIndex: 2, isPlaying: true, playback: { wanted: { index: 0 } } });
  });

  test('leaves out the file that the others are compared with', () => {
    expect(textOf(press(open(CUBES, { compare: true }, ['old.stl', 'b', 'c']), 'F'))).not.toContain('old.stl');
  });

  test('in a terminal, one file among 200 is found, shown and cut open', async () => {
    const fan = (count) => `v 0 0 0\nv 1 0 0\nv 0 1 1\n${'f 1 2 3\n'.repeat(count)}`;
    const cwd = folderWith(Object.fromEntries(Array.from({ length: 200 }, (_, i) => [`part${i}.obj`, fan(i + 1)])));
    const session = openViewer(['.', '--spin', '0'], { cwd });
    const shows = (text) => session.until(() => expect(session.text()).toContain(text));
    await shows('F files');
    session.type('Frt137');
    await shows('part137.obj  138 triangles');
    session.type('\r/slice\r');
    await shows('x = 0.5');
  });
});

describe('panels', () => {
  const onRow = (label) => ({ ...press(open(CUBES), 'TAB'), panelRow: ROWS.findIndex((row) => row.label === label) });

  test.each([
    ['zoom', '2.5', { zoom: 2.5 }],
    ['rotate y', '-40', { rotate: [0, -40, 0] }],
    ['rotate y', '1,2,3', { rotate: [1, 2, 3] }],
    ['center z', '.5', { center: [0, 0, 0.5] }],
    ['size height', '10', { size: [47, 10] }],
    ['style', '=HID', { style: 'hidden-line' }],
    ['colormap', '=tur', { colormap: 'turbo' }],
    ['display', '=auto', { display: 'auto' }],
    ['style', '=depth', { style: 'depth' }],
    ['body color', '=#ff0000', { bodyColor: [1, 0, 0] }],
    ['section', '=z=1', { section: { axis: 'z', position: 1, isPercent: false } }],
    ['section at', '25%', { section: { axis: 'x', position: 25, isPercent: true } }],
  ])('%s takes the typed %s', (label, text, choices) => {
    expect(type(onRow(label), text, 'ENTER')).toMatchObject({ overlay: 'panel', typed: undefined, choices });
  });

  test('every row has words for its value when nothing is chosen', () => {
    const state = open(CUBES);
    expect(ROWS.map((row) => row.show(state, optionsOf(state))).join()).not.toMatch(/undefined|NaN/);
  });

  test('a light takes typed angles', () => {
    expect(anglesOf(pickedLight(type(onRow('  above'), '-60', 'ENTER')).light.vector)[1]).toBe(-60);
  });

  test.each([
    ['zoom', '0', 'a number from 0.001 to 10000'],
    ['rotate x', '1,5', '3 numbers between commas'],
    ['clip', '7', 'no clip 7'],
    ['display', '=vga', 'not set'],
  ])('%s refuses %s, and says why', (label, text, why) => {
    const refused = type(onRow(label), text, 'ENTER');
    expect(refused.choices).toEqual({ spin: 0 });
    expect(textOf(refused)).toContain(why);
  });

  test('a pasted value waits for Enter', () => {
    const pasted = paste(onRow('center x'), '1,2,3\r');
    expect([pasted.choices.center, press(pasted, 'ENTER').choices.center]).toEqual([undefined, [1, 2, 3]]);
  });

  test('a minus zooms out where no value is negative, and Tab closes the panel in mid-value', () => {
    expect(press(onRow('roughness'), '-').choices.zoom).toBeLessThan(1);
    expect(press(onRow('pan x'), '-', 'TAB')).toMatchObject({ overlay: undefined, choices: { spin: 0 } });
  });

  test('Esc cancels a value, and leaves the panel open', () => {
    expect(type(onRow('zoom'), '3q', 'ESCAPE')).toMatchObject({ overlay: 'panel', typed: undefined, hasQuit: false });
  });

  test('a click selects a row without scrolling, and the next ones change it', () => {
    const before = onRow('zoom');
    const selected = clickOn(before, 'pan x');
    const rowOf = (state) => lines(state).findIndex((line) => line.includes('pan x'));
    expect([selected.choices, rowOf(selected)]).toEqual([before.choices, rowOf(before)]);
    expect([...'←→'].map((arrow) => clickOn(selected, 'pan x', arrow).choices.pan[0])).toEqual([-0.05, 0.05]);
    expect(type(clickOn(selected, 'pan x'), '2', 'ENTER').choices.pan).toEqual([2, 0]);
    expect(clickOn(clickOn(before, 'ortho'), 'ortho').choices.ortho).toBe(true);
    expect(clickOn(before, 'Camera')).toEqual(before);
  });

  test('the list of parts takes clicks, numbers, names and colors', () => {
    const list = press(open(CUBES), 'P');
    expect(clickOn(clickOn(list, 'base'), 'base').choices.hide).toEqual(['2']);
    expect(['3', '=hin', '9'].map((text) => type(list, text, 'ENTER').partRow)).toEqual([2, 2, 0]);
    expect(type(list, '=gold', 'ENTER').choices.paint).toEqual([{ parts: '1', color: parseColor('gold') }]);
    const metals = press(open(sceneOf(boxes(cube(1, { name: 'tin' }), cube(2, { name: 'Gold' })))), 'P');
    expect(type(metals, '=gold', 'ENTER').partRow).toBe(1);
  });
});

test('whatever is typed, clicked or named, the lists stay on the screen and hold no control character', () => {
  const key = fc.constantFrom(...'=1 e模\x9b\x1b\u202e', 'ENTER', 'DOWN', 'UP', 'END', 'PAGE_UP', 'BACKSPACE');
  const event = fc.oneof(
    key.map((name) => ({ type: 'key', name })),
    fc.record({ type: fc.constant('click'), column: fc.nat(90), row: fc.nat(12) }),
  );
  const size = fc.record({ columns: fc.integer({ min: 12, max: 90 }), rows: fc.integer({ min: 6, max: 30 }) });
  const start = open(CUBES, {}, ['\x1b[2Je.obj', `${'模型e'.repeat(40)}\x9b.obj`]);
  const property = fc.property(size, fc.constantFrom('/', 'F', 'TAB', 'P'), fc.array(event), (size, opener, events) => {
    const state = events.reduce(update, press(onScreen(start, size), opener));
    for (const { column, row, text } of labels(state)) {
      expect(text).not.toMatch(/[\p{Cc}\u202e]/u);
      expect([column >= 0, column + textWidth(text) <= size.columns, row < size.rows]).toEqual([true, true, true]);
    }
  });
  fc.assert(property, { seed: 1, numRuns: 80 });
});
