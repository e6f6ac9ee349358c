import { spawnSync } from 'node:child_process';
import { expect, onTestFinished, test, vi } from 'vitest';
import { folderWith, plainEnvironment } from '../support/command.ts';
import { Session } from '../support/pty.ts';
import { isInstalled, reporting, VIEWER } from './support.ts';

test.skipIf(!isInstalled('tmux'))(
  'in tmux it draws in truecolor, obeys keys, and leaves the pane as it was',
  async () => {
    const socket = `${folderWith()}/socket`;
    const env = plainEnvironment({ COLORTERM: '' });
    const tmux = (...args) =>
      spawnSync('tmux', ['-S', socket, '-f', '/dev/null', ...args], { env, encoding: 'utf8' }).stdout;
    const pane = () => tmux('capture-pane', '-p', '-e');
    const until = (check) => vi.waitFor(check, { timeout: 20_000, interval: 50 });

    const script = `printf '\\033]2;mine\\007'; ${reporting(`${VIEWER} --spin 0`)}; exec sleep 60`;
    tmux('new-session', '-d', '-x', '60', '-y', '16', 'sh', '-c', script);
    onTestFinished(() => tmux('kill-server'));
    await until(() => expect(pane()).toMatch(/38;2;\d+.*[▀▄].*triangles/s));

    const before = pane();
    tmux('send-keys', 'Left');
    await until(() => expect(pane()).not.toBe(before));

    tmux('send-keys', 'q');
    await until(() => expect(pane().trim()).toBe('status 0, tty same, unread []'));
    expect(tmux('display', '-p', '#{pane_title} #{alternate_on} #{mouse_any_flag} #{cursor_flag}')).toBe(
      'mine 0 0 1\n',
    );
  },
);

test.skipIf(!isInstalled('tmux')).each([
  ['truecolor', ['-T', 'RGB'], 'xterm-256color', /38;2;/],
  ['256 colors', [], 'xterm-256color', /^(?!.*38;2;).*38;5;/s],
  ['no color', [], 'xterm', /^(?!.*([34]8;[25];|[▀▄]))/s],
])('it draws in %s where that suits what tmux passes on', async (_, flags, TERM, codes) => {
  const socket = ['-S', `${folderWith()}/socket`];
  const tmux = (...args) => spawnSync('tmux', [...socket, ...args], { encoding: 'utf8' }).stdout;
  const args = ['-u', ...flags, ...socket, '-f', '/dev/null', 'new-session', `${VIEWER} --spin 0`];
  const session = new Session('env', ['COLORTERM=', `TERM=${TERM}`, 'tmux', ...args], { columns: 60, rows: 16 });
  onTestFinished(() => tmux('kill-server'));
  await session.until(() => expect(session.text()).toContain('triangles'));
  await session.until(() => expect(tmux('capture-pane', '-p', '-e')).toMatch(codes));
});
