import { readFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { COMMAND, folderWith, ttymesh } from '../support/command.ts';
import { FRAME_END, openViewer, Session } from '../support/pty.ts';
import { Screen } from '../support/screen.ts';
import { runScript } from '../support/script.ts';

const PICTURE_ROWS = 23;
const GEAR = ['--demo', 'gear'];
const TRIANGLE = 'v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n';

async function rendered(args, rows = PICTURE_ROWS) {
  const screen = new Screen(80, rows + 1);
  await screen.write(ttymesh(['render', ...args]).stdout.replaceAll('\n', '\r\n'));
  return screen.pixels(rows);
}

const outline = (pixels) => pixels.map((color) => (color < 0 ? ' ' : '#')).join('');
const shows = (session, text) => session.until(() => expect(session.text()).toContain(text));
const showsPicture = (session, pixels, rows = PICTURE_ROWS) =>
  session.until(() => expect(session.pixels(rows).join()).toBe(pixels.join()));

test('it spins until space, and q leaves the terminal as it was', async () => {
  const script = 'echo before; a=$(stty -g); "$@"; echo "status $?"; [ "$a" = "$(stty -g)" ] && echo same';
  const session = new Session('sh', ['-c', script, 'sh', process.execPath, COMMAND]);
  const untouched = { ...session.terminal.modes };
  await shows(session, 'triangles');
  const first = outline(session.pixels(PICTURE_ROWS));
  await session.until(() => expect(outline(session.pixels(PICTURE_ROWS))).not.toBe(first));

  session.type(' ');
  await session.until(async () => {
    const before = session.output.length;
    await sleep(400);
    expect(session.output.length).toBe(before);
  });

  session.type('q');
  await session.exited;
  expect(session.text().trimEnd()).toBe('before\nstatus 0\nsame');
  expect(session.terminal.modes).toEqual(untouched);
  expect(session.output.lastIndexOf('\x1b[?25h')).toBeGreaterThan(session.output.lastIndexOf('\x1b[?25l'));
});

test('x y z turn the model, and w a s d change the light and not the outline', async () => {
  const session = openViewer([...GEAR, '--spin', '0', '--no-hud']);
  const turned = await rendered([...GEAR, '--fit', 'turn', '--size', '80x24', '--rotate', '15,30,-15'], 24);
  await session.until(() => expect(outline(session.pixels())).toContain('####'));
  expect(outline(session.pixels())).not.toBe(outline(turned));
  session.type('xyyZ');
  await showsPicture(session, turned, 24);

  for (const key of 'wasd') {
    const before = session.pixels();
    session.type(key.repeat(2));
    await session.until(() => {
      expect(session.pixels()).not.toEqual(before);
      expect(outline(session.pixels())).toBe(outline(turned));
    });
  }
});

test('the printed command draws what was on screen, whatever the file is called', async () => {
  const name = "it's a $(gear).obj";
  const cwd = folderWith({ [name]: readFileSync('models/gear.obj') });
  const session = openViewer([name, '--spin', '100', '--light', '1,1,1:gold', '--background', 'navy'], { cwd });
  await session.until(() => expect(session.frameCount).toBeGreaterThan(4));
  await shows(session, 'triangles');
  session.type('+Hgc');
  await shows(session, 'ttymesh render');
  // A frame may come in pieces.
  await session.until(() =>
    expect(session.output.slice(session.output.indexOf('ttymesh render'))).toContain(FRAME_END),
  );
  const [shown] = /ttymesh render (.*\\ *\n)*.*/.exec(session.text());
  const script = `ttymesh() { "$0" '${COMMAND}' "$@"; }; ${shown.replace(/ +$/gm, '')}`;
  const again = await runScript(script, [process.execPath], { cwd });
  session.type('c');
  await showsPicture(session, again.pixels(PICTURE_ROWS));

  session.type('q');
  await session.exited;
  const words = (command) => command.split(/[\s\\]+/).filter(Boolean);
  expect(words(session.output.slice(session.output.lastIndexOf('ttymesh render')))).toEqual(words(shown));
});

test('a drag orbits, the wheel zooms, and a right drag pans', async () => {
  const session = openViewer([...GEAR, '--spin', '0', '--view', 'front', '--size', '80x20']);
  await shows(session, 'gear');
  // The picture's height is half a turn, so five rows down are 45 degrees.
  session.type('\x1b[<0;40;5M\x1b[<32;40;10M\x1b[<0;40;10m\x1b[<64;40;10Mc');
  await shows(session, '--rotate 45,0,0 --zoom 1.15');
  session.type('\x1b[<2;40;5M\x1b[<34;45;5M\x1b[<2;45;5m');
  await session.until(() => expect(session.text()).toMatch(/45,0,0 --zoom 1.15[\s\\]+--pan 0\.\d+,0 /));
});

test('it follows resizes, down to one cell and back', async () => {
  const session = openViewer([...GEAR, '--spin', '0'], { columns: 50, rows: 10 });
  await shows(session, 'gear');
  session.type('\t');
  await shows(session, 'Settings');
  const frames = session.frameCount;
  session.resize(1, 1);
  await session.until(() => expect(session.frameCount).toBeGreaterThan(frames));
  session.resize(80, 24);
  session.type('\t');
  await showsPicture(session, await rendered([...GEAR, '--fit', 'turn', '--size', '80x23']));
});

test('a bad file among several is shown, passed over, and named at the end', async () => {
  const cwd = folderWith({ 'a.obj': 'v 0 0 0\nf 1 2 9\n', 'b.obj': TRIANGLE });
  const session = openViewer(['.'], { cwd });
  await shows(session, 'a.obj: line 2');
  session.type('n');
  await shows(session, '2/2 b.obj  1 triangle');
  session.type('\x03');
  expect((await session.exited).exitCode).toBe(1);
  expect(session.text().trim()).toMatch(/^ttymesh: a.obj: line 2/);
});

test('a lone bad file ends the viewer by itself', async () => {
  const session = openViewer(['missing.obj']);
  expect((await session.exited).exitCode).toBe(1);
  expect(session.text().trim()).toMatch(/^ttymesh: missing.obj: [^\n]+$/);
});

test('keys work while the model is still coming on standard input', async () => {
  const cwd = folderWith();
  // The shell holds the pipe open, so the model never ends.
  const script = 'mkfifo pipe; exec 3<>pipe; "$@" <pipe';
  const session = new Session('sh', ['-c', script, 'sh', process.execPath, COMMAND, '-'], { cwd });
  await shows(session, 'Loading');
  session.type('?');
  await shows(session, 'move the light');
  session.type('q');
  expect((await session.exited).exitCode).toBe(0);
});

test('on a narrow screen the panel stands below the picture, which stays whole', async () => {
  const session = openViewer([...GEAR, '--spin', '0'], { columns: 40, rows: 12 });
  await shows(session, 'gear');
  session.type('\t');
  await shows(session, 'Settings');
  const screen = new Screen(40, 7);
  await screen.write(ttymesh(['render', ...GEAR, '--fit', 'turn', '--size', '40x6']).stdout.replaceAll('\n', '\r\n'));
  await showsPicture(session, screen.pixels(6), 6);
});
