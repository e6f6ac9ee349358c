import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import { expect, test } from 'vitest';
import { LESSONS } from '../../src/lessons/table.ts';
import { folderWith, ttymesh } from '../support/command.ts';
import { openViewer } from '../support/pty.ts';

const shows = (session, text) => session.until(() => expect(session.text()).toContain(text));

test('a student walks from the menu through every step of every lesson', async () => {
  const session = openViewer(['lesson', '--fps', '120']);
  for (const { name, steps } of LESSONS) {
    await shows(session, 'Enter opens');
    for (const [i, { title, text }] of steps.entries()) {
      session.type('n');
      await shows(session, ` ${name} ${i + 1}/${steps.length}  ${title}`);
      await shows(session, text.slice(0, 60));
      expect(new Set(session.pixels()).size).toBeGreaterThan(2);
    }
    session.type('n');
  }
  session.type('q');
  expect((await session.exited).exitCode).toBe(0);
  expect(session.text().trim()).toBe('');
}, 90_000);

test("the viewer's help names the lessons, and # shows the live matrix and light", async () => {
  const session = openViewer(['--demo', 'box', '--spin', '0', '--view', 'front', '--light', '0,3,4']);
  await shows(session, 'triangles');
  session.type('?');
  await shows(session, 'ttymesh lesson');
  session.type('#zz');
  await shows(session, '[ 0.87 -0.50  0.00 ]');
  await shows(session, '( 0.00  0.60  0.80 )');
}, 30_000);

test('--list prints a line for each lesson, name first, and the manual has each', () => {
  const names = ttymesh(['lesson', '--list']).stdout.match(/^\S+/gm);
  expect(names).toEqual(LESSONS.map(({ name }) => name));
  const manual = readFileSync('docs/lessons.md', 'utf8');
  expect(names.filter((name) => !manual.includes(`| \`${name}\``))).toEqual([]);
});

test('a piped step is plain text of the given size, with its formula', () => {
  const { stdout, stderr } = ttymesh(['lesson', 'z-buffer', '--step', '4', '--colors', 'none', '--size', '90x30']);
  const lines = stdout.split('\n').slice(0, -1);
  expect([lines.length, stderr, stdout.includes('\x1b')]).toEqual([30, '', false]);
  expect(Math.max(...lines.map((line) => line.length))).toBeLessThanOrEqual(90);
  expect(stdout).toContain('= 1.67');
});

test.each(['256', '16'])('with %s colors the stage is one plain color', (colors) => {
  const { stdout } = ttymesh(['lesson', 'collision', '--colors', colors]);
  // These rows lie above the gun and its target.
  for (const line of stdout.split('\n').slice(1, 4)) expect(stripVTControlCharacters(line).trim()).toBe('');
});

test('a step is saved as a slide or a loop, but never over its model', () => {
  const cwd = folderWith({ 'a.obj': 'v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n' });
  expect(ttymesh(['lesson', 'rotation', 'a.obj', '-o', 'a.png'], { cwd }).status).toBe(0);
  const png = readFileSync(join(cwd, 'a.png'));
  expect([png.readUInt32BE(16), png.readUInt32BE(20)]).toEqual([800, 600]);
  const gif = ttymesh(['lesson', 'collision', '--format', 'gif', '--frames', '2']).bytes;
  expect([gif.toString('latin1', 0, 6), gif.readUInt16LE(6)]).toEqual(['GIF89a', 480]);
  expect(ttymesh(['lesson', 'rotation', 'a.obj', '-o', 'a.obj', '--format', 'txt'], { cwd }).stderr).toContain(
    'is an input',
  );
}, 30_000);

test('a click, a typed value and c lead to a command that draws the same numbers', async () => {
  const session = openViewer(['lesson']);
  await shows(session, 'Enter opens');
  // The menu's first row, pressed and released.
  session.type('\x1b[<0;10;5M\x1b[<0;10;5m');
  await shows(session, 'Turning about z');
  session.type('-37\rc');
  await shows(session, '--set angle=-37');
  session.type('q');
  await session.exited;
  expect(session.text().trim()).toBe('ttymesh lesson rotation --step 1 --set angle=-37');
  const { stdout } = ttymesh([...session.text().trim().split(' ').slice(1), '--colors', 'none']);
  expect(stdout).toContain('sin -37° = -0.60');
}, 30_000);

test('a folder gets each step, and the solution of each exercise, with --set wherever it has a place', () => {
  const cwd = folderWith({});
  expect(
    ttymesh(['lesson', '-o', 'a/b/', '--format', 'txt', '--colors', 'none', '--set', 'eye=2.5'], { cwd }).status,
  ).toBe(0);
  const names = readdirSync(join(cwd, 'a/b')).sort();
  const steps = LESSONS.flatMap((each) => each.steps);
  expect(names).toHaveLength(steps.length + steps.filter(({ isExercise }) => isExercise).length);
  const pages = names.map((name) => readFileSync(join(cwd, 'a/b', name), 'utf8'));
  expect([...new Set(pages.map((page) => page.match(/\S+ \d\/\d/)[0]))]).toEqual(
    LESSONS.flatMap(({ name, steps }) => steps.map((_, i) => `${name} ${i + 1}/${steps.length}`)),
  );
  const [question, solution] = ['exercise', 'solution'].map(
    (end) => pages[names.indexOf(`02-projection-4-${end}.txt`)],
  );
  expect([question.includes('e = 2.50'), question.includes('0.43'), solution.includes('Answer: 0.43')]).toEqual([
    true,
    false,
    true,
  ]);

  ttymesh(['lesson', 'collision', '--step', '1', '-o', 'one/'], { cwd });
  const png = readFileSync(join(cwd, 'one/15-collision-1.png'));
  expect([png.readUInt32BE(16), png.readUInt32BE(20)]).toEqual([1920, 1080]);
}, 30_000);

test('a file in the way of the folder is named as such', () => {
  const { status, stderr } = ttymesh(['lesson', 'phong', '-o', 'f/'], { cwd: folderWith({ f: '' }) });
  expect([status, stderr]).toEqual([1, 'ttymesh: f/: is not a folder\n']);
});

test.each([
  [
    ['rotation', '--set', 'angle=400'],
    2,
    "--set angle takes a number from -360 to 360 in step 1 of rotation, not '400'",
  ],
  [['rotation', '--set', 'middle=-30'], 2, "step 1 of rotation has no value 'middle', but --step 6 has"],
  [['rotation', '--set', 'angel=3'], 2, 'did you mean angle?'],
  [['rotation', '--set', '37'], 2, '--set takes NAME=VALUE'],
  [['--set', 'angle=3'], 2, 'name a lesson'],
  [['rotate'], 2, "no lesson 'rotate': choose rotation,"],
  [['rotation', '--step', '9'], 2, '--step takes 1 to 8'],
  [['collision', 'a.obj'], 2, 'collision needs its own models'],
  [['rotation', 'missing.obj'], 1, 'missing.obj'],
])('lesson %j is refused in one line', (args, status, message) => {
  const run = ttymesh(['lesson', ...args]);
  expect([run.status, run.stdout, run.stderr.split('\n').length]).toEqual([status, '', 2]);
  expect(run.stderr).toContain(message);
});
