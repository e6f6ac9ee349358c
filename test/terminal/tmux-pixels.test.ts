import { spawnSync } from 'node:child_process';
import { describe, expect, onTestFinished, test } from 'vitest';
import { folderWith } from '../support/command.ts';
import { Session } from '../support/pty.ts';
import { isInstalled, VIEWER } from './support.ts';

const PLACEHOLDER = '\u{10eeee}';

/** Asks for kitty's display inside tmux, where TERM hides tmux and the terminal outside says that it is kitty. */
async function start(passthrough) {
  const folder = folderWith({ conf: `set -g allow-passthrough ${passthrough}\n` });
  const tmux = (...args) => spawnSync('tmux', ['-S', `${folder}/socket`, ...args], { encoding: 'utf8' }).stdout;
  const script = `printf '\\033]2;mine\\007'; read go; TERM=xterm-256color ${VIEWER} --spin 0 --display kitty`;
  const args = ['-u', '-S', `${folder}/socket`, '-f', `${folder}/conf`, 'new-session', 'sh', '-c', script];
  const session = new Session('tmux', args, { columns: 40, rows: 10 });
  onTestFinished(() => tmux('kill-server'));
  session.terminal.parser.registerCsiHandler({ prefix: '>', final: 'q' }, () => {
    session.type('\x1bP>|kitty(0.41.1)\x1b\\');
    return true;
  });
  await session.until(() => expect(tmux('list-clients', '-F', '#{client_termtype}')).toContain('kitty'));
  session.type('\r');
  return { session, title: () => tmux('display', '-p', '#{pane_title}').trim() };
}

describe.skipIf(!isInstalled('tmux'))('kitty outside tmux', () => {
  test('gets the image and its placeholders where passthrough is on', async () => {
    const { session, title } = await start('on');
    await session.until(() => expect(session.output).toMatch(/\x1b_Ga=T[^;]*U=1/));
    await session.until(() => expect(session.lines()[3].split(PLACEHOLDER).length - 1).toBe(40));
    expect(title()).toBe('mine');
  });

  test('gets text where it is off', async () => {
    const { session, title } = await start('off');
    await session.until(() => expect(session.text()).toMatch(/[▀▄]/));
    expect(session.output).not.toContain(PLACEHOLDER);
    expect(title()).toBe('mine');
  });
});
