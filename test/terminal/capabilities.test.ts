import { expect, test } from 'vitest';
import { guessCapabilities } from '../../src/terminal/environment.ts';
import { ReplyCollector } from '../../src/terminal/replies.ts';

const TERM = 'xterm-256color';

test.each([
  [{ TERM }, '256'],
  [{ TERM, COLORTERM: 'truecolor' }, 'truecolor'],
  [{ TERM: 'xterm-ghostty' }, 'truecolor'],
  [{ TERM: 'alacritty' }, 'truecolor'],
  [{ TERM: 'st-256color' }, 'truecolor'],
  [{ TERM: 'tmux-256color' }, 'truecolor'],
  [{ TERM: 'screen', TMUX: '/tmp/socket' }, 'truecolor'],
  [{ TERM: 'screen.xterm-256color', STY: '1.pts', COLORTERM: 'truecolor' }, '256'],
  [{ TERM, LC_TERMINAL: 'iTerm2' }, 'truecolor'],
  [{ TERM: 'linux' }, '16'],
  [{ TERM: 'dumb', COLORTERM: 'truecolor' }, 'none'],
  [{ TERM, COLORTERM: 'truecolor', NO_COLOR: '1' }, 'none'],
  [{ TERM, NO_COLOR: '' }, '256'],
  [{ TERM, FORCE_COLOR: '0' }, 'none'],
  [{ TERM: 'dumb', FORCE_COLOR: 'true' }, '16'],
  [{ TERM, NO_COLOR: '1', FORCE_COLOR: '3' }, 'truecolor'],
])('%j has colors %s', (env, colors) => {
  expect(guessCapabilities(env).colors).toBe(colors);
});

test.each([
  [{}, true],
  [{ LANG: 'en_US.utf8' }, true],
  [{ LC_CTYPE: 'UTF-8', LANG: 'C' }, true],
  [{ LC_ALL: 'C', LANG: 'C.UTF-8' }, false],
  [{ LANG: 'de_DE.ISO-8859-1' }, false],
  [{ TERM: 'dumb' }, false],
])('%j has unicode %s', (env, unicode) => {
  expect(guessCapabilities(env).unicode).toBe(unicode);
});

function after(replies, env = { TERM }) {
  const survey = new ReplyCollector(env);
  for (const reply of replies) survey.learn(reply, { columns: 100, rows: 40 });
  return survey.capabilities;
}

test.each([
  ['\x1bP1$r0;48:2::1:2:3m\x1b\\', { colors: 'truecolor' }],
  ['\x1bP1$r48;2;1;2;3m\x1b\\', { colors: 'truecolor' }],
  ['\x1bP1$r0m\x1b\\', { colors: '256' }],
  ['\x1bP>|tmux 3.3a\x1b\\', { colors: 'truecolor' }],
  ['\x1b]11;rgb:ffff/0000/ff\x07', { background: [1, 0, 1] }],
  ['\x1b[6;21;10t', { cellSize: { width: 10, height: 21 } }],
  ['\x1b[4;800;900t', { cellSize: { width: 9, height: 20 } }],
  ['\x1b[6;0;0t', { cellSize: { width: 8, height: 16 } }],
  ['\x1b[?2;0;700;600S', { cellSize: { width: 7, height: 15 } }],
  ['\x1b[?2;0;1000;880S', { cellSize: { width: 11, height: 22, sixelLimit: { width: 1000, height: 880 } } }],
])('the reply %j tells %j', (reply, learned) => {
  expect(after([reply])).toMatchObject(learned);
});

test.each([
  [['\x1b[?64;14;22c'], 'quadrant'],
  [['\x1b[?63;1;2;4;6c', '\x1b[?63;1;2;4;6c'], 'sixel'],
  [['\x1bP>|WezTerm 2024\x1b\\', '\x1b[?65;4c'], 'iterm'],
  [['\x1b_Gi=31;OK\x1b\\', '\x1b[?62;4c'], 'kitty'],
  [['\x1bP>|kitty(0.39.1)\x1b\\'], 'sextant'],
  [['\x1bP>|foot(1.20.2)\x1b\\'], 'octant'],
])('after %j the sharpest display is %s', (replies, display) => {
  expect(after(replies).displays.at(-1)).toBe(display);
});

test('no reply overrules NO_COLOR', () => {
  expect(after(['\x1bP1$r48;2;1;2;3m\x1b\\'], { TERM, NO_COLOR: '1' }).colors).toBe('none');
});
