import { spawnSync } from 'node:child_process';
import { expect } from 'vitest';
import { COMMAND } from '../support/command.ts';

export const VIEWER = `'${process.execPath}' '${COMMAND}' --demo knot`;

export const isInstalled = (program) => spawnSync('sh', ['-c', `command -v ${program}`]).status === 0;

export const untilDrawn = (session) => session.until(() => expect(session.text()).toMatch(/[▀▄]{3}.*triangles/s));

/** Waits for a frame with another picture than the one now shown. */
export async function untilChanged(session) {
  const before = session.pixels().join();
  await session.until(() => expect(session.pixels().join() === before).toBe(false));
}

/** The screen's modes are a shell's again. */
export function expectRestored({ terminal, output }) {
  expect(terminal.buffer.active.type).toBe('normal');
  expect(terminal.modes).toMatchObject({ mouseTrackingMode: 'none', wraparoundMode: true });
  expect(output.lastIndexOf('\x1b[?25h')).toBeGreaterThan(output.lastIndexOf('\x1b[?25l'));
}

/** Shell code for after the viewer: it prints the exit status, whether the tty is as before, and all unread input. */
export const reporting = (command) =>
  `before=$(stty -g); ${command}; status=$?; [ "$(stty -g)" = "$before" ] && tty=same;
   stty -icanon min 0 time 2; echo "status $status, tty $tty, unread [$(cat | od -An -c)]"`;
