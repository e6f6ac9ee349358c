import { readFileSync, statSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { chooseDisplay } from '../../src/present/capabilities.ts';
import { Pacer } from '../../src/terminal/pacer.ts';
import { ReplyCollector } from '../../src/terminal/replies.ts';
import { readTmuxReport } from '../../src/terminal/tmux.ts';
import { openViewer, Session } from '../support/pty.ts';
import { isInstalled, reporting, untilDrawn, VIEWER } from './support.ts';

const TERM = 'xterm-256color';
const [KITTY_QUESTION, SIXEL_QUESTION] = ['\x1b_G', '\x1b[?2;1;0S'];

/** Answers the questions as a terminal with this name and these features does. */
function interview({ name, features, hasKitty }, env = { TERM }) {
  const survey = new ReplyCollector(env);
  const learn = (reply) => survey.learn(reply, { columns: 80, rows: 24 });
  let asked = '';
  for (let codes = survey.begin(); codes; codes = survey.takeQuestions()) {
    asked += codes;
    if (name && codes.includes('\x1b[>0q')) learn(`\x1bP>|${name}\x1b\\`);
    if (hasKitty && codes.includes(KITTY_QUESTION)) learn('\x1b_Gi=31;OK\x1b\\');
    if (codes.includes('\x1b[c')) learn(`\x1b[?${features}c`);
  }
  return { asked, choose: (display) => chooseDisplay(display, survey.capabilities, 'truecolor') };
}

// The names and features are those that the real programs gave.
const KONSOLE = { name: 'Konsole 22.12.3', features: '62;1;4', hasKitty: true };
const TMUX = { name: 'tmux 3.6a', features: '1;2;4' };
const SCREEN = { features: '1;2' };

test.each([
  ['kitty', { name: 'kitty(0.26.5)', features: '62;', hasKitty: true }, 'kitty', [KITTY_QUESTION]],
  ['Konsole', KONSOLE, 'kitty', [KITTY_QUESTION, SIXEL_QUESTION]],
  ['mlterm', { features: '63;1;2;3;4;6;7;15;18;22;29' }, 'sixel', [KITTY_QUESTION, SIXEL_QUESTION]],
  ['st', { features: '6' }, 'quadrant', [KITTY_QUESTION]],
  ['tmux, out of reach', TMUX, 'quadrant', []],
  ['screen', SCREEN, 'quadrant', []],
  ['Zellij', { name: 'Zellij(4301)', features: '62;4' }, 'quadrant', [KITTY_QUESTION]],
])('%s is asked only what it can take, and gets what it can show', (_, terminal, display, questions) => {
  const { asked, choose } = interview(terminal);
  expect([KITTY_QUESTION, SIXEL_QUESTION].filter((question) => asked.includes(question))).toEqual(questions);
  expect(choose('auto')).toBe(display);
});

test('a display that would be lost gives way to the sharpest that works', () => {
  expect(interview(KONSOLE).choose('iterm')).toBe('kitty');
  expect(interview(SCREEN, { TERM: 'screen' }).choose('kitty')).toBe('quadrant');
  expect(['iterm', 'kitty'].map(interview(TMUX).choose)).toEqual(['quadrant', 'kitty']);
});

test.each([
  ['3.6a|on|', ['kitty(0.41.1)|RGB|1|9|18'], { displays: ['kitty'], canAcknowledge: true, cellHeight: 18 }],
  ['3.3a|all|1.2.3.4 5', ['ghostty 1.1.3||1|9|18'], { displays: ['kitty'], canAcknowledge: false, isRemote: true }],
  ['3.6a|off|', ['kitty(0.41.1)|RGB|1|9|18'], { displays: [], passesThrough: false }],
  ['3.6a|on|', ['kitty(0.26.5)|RGB|1|9|18'], { displays: [] }],
  ['3.6a|on|', ['kitty(0.41.1)|RGB|1|9|18', '|RGB|1|9|18'], { displays: [] }],
  ['3.6a|off|', ['XTerm(379)|RGB,sixel|1|8|17'], { displays: ['sixel'] }],
  ['3.6a|off|', ['|sixel|1|10|19'], { displays: [], hasSixel: true, canAcknowledge: false }],
  ['3.6a|off|', ['XTerm(379)|RGB,sixel|1|0|0'], { displays: [] }],
])('tmux with the pane %j and the clients %j means %j', (pane, clients, outer) => {
  expect(readTmuxReport(`${[pane, ...clients].join('\n')}\n`)).toMatchObject(outer);
});

test('a speed limit holds back the next frame, however soon the answer comes', () => {
  const pacer = new Pacer();
  pacer.speedLimit = 250;
  pacer.sent(25_000, { time: 0, idle: 0 });
  pacer.acknowledged({ time: 1, idle: 1 });
  expect(pacer.readyAt).toBe(100);
});

describe.skipIf(process.platform === 'win32')('files for kitty', () => {
  const pathsIn = (output) => [...output.matchAll(/t=t[^;]*;([^\x1b]+)/g)].map(([, path]) => atob(path));
  const exists = (path) => statSync(path, { throwIfNoEntry: false }) !== undefined;

  /** A terminal with kitty's graphics that never deletes a file. */
  async function start(answer) {
    const session = openViewer(['--demo', 'box', '--display', 'auto'], { columns: 20, rows: 6 });
    session.terminal.parser.registerCsiHandler({ final: 'c' }, () => {
      session.type('\x1b[?62;c');
      return true;
    });
    await session.until(() => expect(session.output).toContain('\x1b_Gi=31'));
    session.type('\x1b_Gi=31;OK\x1b\\');
    await session.until(() => expect(session.output).toContain('\x1b_Gi=32'));
    const [probe] = pathsIn(session.output);
    expect([statSync(probe).mode & 0o777, readFileSync(probe).length]).toEqual([0o600, 3]);
    session.type(`\x1b_Gi=32;${answer}\x1b\\`);
    return session;
  }

  test.each([
    ['a key', (session) => session.type('q')],
    ['a signal', (session) => session.child.kill('SIGTERM')],
  ])('are few, and gone after %s ends the viewer', async (_, end) => {
    const session = await start('OK');
    await session.until(() => expect(pathsIn(session.output).length).toBeGreaterThan(12));
    expect(pathsIn(session.output).filter(exists).length).toBeLessThanOrEqual(8);
    end(session);
    await session.exited;
    expect(pathsIn(session.output).filter(exists)).toEqual([]);
  });

  test('are not used if it cannot read them', async () => {
    const session = await start('EBADF:no such file');
    await session.until(() => expect(session.output.split('a=T').length).toBeGreaterThan(8));
    session.type('q');
    await session.exited;
    expect(pathsIn(session.output).map(exists)).toEqual([false]);
  });
});

test.skipIf(!isInstalled('setsid'))(
  'with no controlling terminal, as under su, no answer is left for the shell',
  async () => {
    const session = new Session('sh', ['-c', reporting(`setsid -w ${VIEWER}`)], { columns: 60, rows: 16 });
    await untilDrawn(session);
    session.type('q');
    await session.exited;
    expect(session.text()).toContain('status 0, tty same, unread []');
  },
);

test('the picture is erased at the end, for a terminal with only one screen', async () => {
  const session = openViewer(['--demo', 'knot'], { columns: 60, rows: 16 });
  session.terminal.parser.registerCsiHandler({ prefix: '?', final: 'h' }, ([mode]) => mode === 1049);
  await untilDrawn(session);
  session.type('q');
  await session.exited;
  expect(session.text().trim()).toBe('');
});
