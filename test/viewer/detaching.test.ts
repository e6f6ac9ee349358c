import { expect, test } from 'vitest';
import { COMMAND } from '../support/command.ts';
import { Session } from '../support/pty.ts';

const PROBE = [
  '--trace-protector-invalidation',
  '--import',
  new URL('../support/detach-probe.js', import.meta.url).href,
];

async function hasDetached(session) {
  await session.exited;
  expect(session.output).toContain('</probe>');
  return !session.output.split('<probe>')[1].includes('ArrayBufferDetaching');
}

test.each([
  ['', false],
  ['new WebAssembly.Memory({ initial: 1 }).grow(1)', true],
])('the probe tells whether "%s" detaches a buffer', async (code, expected) => {
  expect(await hasDetached(new Session(process.execPath, [...PROBE, '--eval', `${code};`]))).toBe(expected);
});

test('the thread that draws detaches no buffer while a model spins and gets its levels of detail', async () => {
  const session = new Session(process.execPath, [...PROBE, COMMAND, '--demo', 'knot'], { columns: 40, rows: 12 });
  await session.until(() => expect(session.output.includes('<task ended>')).toBe(true));
  const { frameCount } = session;
  await session.until(() => expect(session.frameCount).toBeGreaterThan(frameCount + 3));
  session.type('q');
  expect(await hasDetached(session)).toBe(false);
});
