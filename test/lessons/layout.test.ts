import { expect, test } from 'vitest';
import { letteringWidth, withBoxes } from '../../src/image/lettering.ts';
import { keysOf } from '../../src/lessons/dials.ts';
import { ballMesh, part, sceneOf } from '../../src/lessons/kit/shapes.ts';
import { bundled, CLAY } from '../../src/lessons/kit/stage.ts';
import { PERIOD } from '../../src/lessons/lesson.ts';
import { contentOf, dialsIn, isLessonPlaying, situationOf } from '../../src/lessons/state.ts';
import { updateLesson } from '../../src/lessons/update.ts';
import { SPELLINGS } from '../../src/lessons/wording.ts';
import { wrapped } from '../../src/present/text-layout.ts';
import { layoutOf, open, picturesOf, press, rowsOf, STEPS, stagesOf, wordsOf } from './support.ts';

/** Words that leave the screen or lie on other words or a picture, and numbers that are none. */
function faultsOf(state) {
  const { columns, rows } = state.viewer.screen;
  const { labels, areas } = layoutOf(state);
  const taken = new Uint8Array(columns * rows);
  for (const area of areas) {
    for (let row = area.row; row < area.row + area.rows; row++) {
      taken.fill(1, row * columns + area.column, row * columns + area.column + area.columns);
    }
  }
  const faults = labels.filter(({ column, row, text }) => {
    const start = row * columns + column;
    const overlaps = taken.subarray(start, start + text.length).includes(1);
    taken.fill(1, start, start + text.length);
    return overlaps || column + text.length > columns || row >= rows || /NaN|Infinity|undefined/.test(text);
  });
  const isRoomy = areas[0]?.rows >= (contentOf(state).check ? 10 : 12);
  return faults.length > 0 || !isRoomy ? [JSON.stringify(state.held), ...rowsOf(state)] : [];
}

test.each(STEPS)('$name $number fits, with its words and keys', ({ name, number, step }) => {
  for (const screen of [{}, { unicode: false }]) {
    for (const state of stagesOf(open(name, number, screen))) expect(faultsOf(state)).toEqual([]);
  }
  expect(faultsOf(open(name, number, { columns: 160, rows: 48 }))).toEqual([]);
  const words = wordsOf(open(name, number)).replace(/\s+/g, ' ');
  for (const part of [step.text, 'n next p back ? help', ...Object.keys(dialsIn(open(name, number)))]) {
    expect(words).toContain(part);
  }
  expect(words).not.toMatch(/( =|[×≤,:])-?\d|\( /);
  expect(wrapped(step.text, 78).length).toBeLessThanOrEqual(step.isExercise ? 2 : 3);
  expect([...words].filter((sign) => sign > '~' && !(sign in SPELLINGS))).toEqual([]);
  expect(withBoxes(words, 3)).toBe(words);
  expect(letteringWidth(words, 3)).toBe(18 * words.length);
});

test.each(STEPS)('$name $number answers each of its keys, and loops without a seam', ({ name, number, step }) => {
  const state = open(name, number);
  const dials = Object.entries(dialsIn(state));
  const keys = [...dials.flatMap(([, dial]) => keysOf(dial)), ...'npmqrc?![]=- ', ...(step.trigger?.key ?? '')];
  expect(new Set(keys).size).toBe(keys.length);
  for (const [dialName, dial] of dials.filter(([, { keys }]) => keys)) {
    const values = keysOf(dial).map((key) => situationOf(press(state, key)).dials[dialName]);
    expect(values).not.toEqual([dial.start, dial.start]);
  }
  const later = (seconds) => wordsOf({ ...state, time: state.time + seconds });
  expect(later(PERIOD + 0.31)).toBe(later(0.31));
});

test('a touched dial stops on a round value while the rest plays on, and space lets it go', () => {
  const playing = updateLesson(open('rotation', 1), { type: 'tick', now: 2 });
  // It stays as it opened for a second and a half.
  expect(updateLesson(open('rotation', 1), { type: 'tick', now: 1.5 }).time).toBe(0);
  expect(situationOf(playing).dials.angle).toBe(Math.floor(30 + (0.5 * 360) / PERIOD));
  const held = press(playing, 'z');
  expect([situationOf(held).dials.angle, isLessonPlaying(held)]).toEqual([60, false]);
  expect(isLessonPlaying(press(held, ' '))).toBe(true);
  expect(isLessonPlaying(press(open('projection', 2), 'e'))).toBe(true);
});

test('the hand takes a spinning camera from where it is', () => {
  const spun = updateLesson(open('depth-cue', 1), { type: 'tick', now: 2.5 });
  const [before, after] = [spun, press(spun, 'LEFT', 'RIGHT')].map((state) => situationOf(state).view.rotate);
  for (const axis of [0, 1, 2]) expect(after[axis]).toBeCloseTo(before[axis], 1);
  expect(isLessonPlaying(press(spun, 'LEFT'))).toBe(false);
});

test('a small terminal is told what it needs', () => {
  expect(wordsOf(open('rotation', 1, { columns: 30, rows: 8 }))).toContain('80x24');
  expect(picturesOf(open('rotation', 1, { columns: 1, rows: 1 }))).toEqual([]);
});

test("a step with its own model says where the teacher's is", async () => {
  const model = await bundled('gear');
  expect(wordsOf(open('z-buffer', 1, { model }))).toContain('Your model is in step 5');
  for (const state of [open('z-buffer', 1), open('z-buffer', 5, { model }), open('collision', 1, { model })]) {
    expect(wordsOf(state)).not.toContain('Your model');
  }
  for (const { name, number } of STEPS)
    expect(faultsOf(open(name, number, { model })), `${name} ${number}`).toEqual([]);
});

test("the teacher's model takes the place of a step's own", async () => {
  const model = sceneOf(part(ballMesh(6), CLAY));
  for (const { name, number } of STEPS.filter(({ step }) => step.model)) {
    const [own, taught] = [undefined, model].map((each) =>
      picturesOf(open(name, number, { model: each }))
        .map(({ pixels }) => pixels)
        .join(),
    );
    expect(taught === own, `${name} ${number}`).toBe(false);
  }
});
