import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdirSync, readFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { folderWith } from '../support/command.ts';
import { Session } from '../support/pty.ts';
import { expectRestored, isInstalled, reporting, untilChanged, untilDrawn, VIEWER } from './support.ts';

const SSHD = '/usr/sbin/sshd';

async function sparePort() {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address();
  await new Promise((resolve) => server.close(resolve));
  return port;
}

const asOptions = (settings) => Object.entries(settings).flatMap(([name, value]) => ['-o', `${name}=${value}`]);

/** Runs a shell command behind an sshd of its own, on loopback, with keys made for this one test. */
async function overSsh(commandIn) {
  const folder = folderWith();
  for (const name of ['host', 'user'])
    execFileSync('ssh-keygen', ['-q', '-t', 'ed25519', '-N', '', '-f', `${folder}/${name}`]);
  // Run as root, sshd insists on the empty folder that its service would have made.
  if (process.getuid() === 0) mkdirSync('/run/sshd', { recursive: true });
  const port = await sparePort();
  const server = asOptions({
    ListenAddress: `127.0.0.1:${port}`,
    HostKey: `${folder}/host`,
    AuthorizedKeysFile: `${folder}/user.pub`,
    AuthenticationMethods: 'publickey',
    PidFile: 'none',
    StrictModes: 'no',
  });
  const sshd = spawn(SSHD, ['-D', '-e', '-f', '/dev/null', ...server]);
  onTestFinished(() => sshd.kill());
  let log = '';
  sshd.stderr.on('data', (data) => {
    log += data;
  });
  await vi.waitFor(() => expect(log).toContain('Server listening'), { timeout: 20_000 });

  const client = asOptions({
    IdentityFile: `${folder}/user`,
    IdentitiesOnly: 'yes',
    IdentityAgent: 'none',
    UserKnownHostsFile: `${folder}/known`,
    StrictHostKeyChecking: 'accept-new',
    LogLevel: 'error',
  });
  const args = ['-t', '-F', '/dev/null', '-p', String(port), ...client, '127.0.0.1', commandIn(folder)];
  return { folder, session: new Session('ssh', args, { columns: 60, rows: 16 }) };
}

describe.skipIf(!existsSync(SSHD) || !isInstalled('ssh'))('through OpenSSH', () => {
  test('it spins, follows a resize, and leaves nothing at the prompt', async () => {
    const { session } = await overSsh(() => reporting(VIEWER));
    await untilDrawn(session);
    await untilChanged(session);
    session.resize(70, 20);
    await session.until(() => expect(session.lines()[19]).toContain('triangles'));
    session.type('q');
    await session.exited;
    expect(session.text()).toContain('status 0, tty same, unread []');
    expectRestored(session);
  });

  test('it ends when the connection drops', async () => {
    const { session, folder } = await overSsh((folder) => `trap '' HUP; ${VIEWER}; echo $? > ${folder}/status`);
    await untilDrawn(session);
    session.child.kill('SIGKILL');
    await session.until(() => expect(readFileSync(`${folder}/status`, 'utf8')).toBe('129\n'));
  });
});
