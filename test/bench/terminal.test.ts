import { expect, onTestFinished, test } from 'vitest';
import { Terminal } from './terminal.ts';

// Draws a frame of 3,000 bytes for each acknowledgement, so that its codes fall across the ends of packets.
const VIEWER = String.raw`
  const draw = () => process.stdout.write('#'.repeat(1398) + '\x1b[5n' + '#'.repeat(1590) + '\x1b[?2026l');
  process.stdin.setRawMode(true).on('data', (keys) => (keys.includes('q') ? process.exit() : draw()));
  draw();`;

test.skipIf(process.platform !== 'linux')("the benchmark's terminal counts frames and bytes, and answers", async () => {
  const link = { name: 'slow', megabits: 2, roundTripMs: 10 };
  const terminal = new Terminal([process.execPath, '-e', VIEWER], true, link);
  onTestFinished(() => terminal.close());
  const { bytes, text } = await terminal.frame(({ count }) => count === 5);
  expect([bytes, text.length]).toEqual([15_000, 3000]);
  expect(terminal.usage.cpuMs().all).toBeGreaterThan(0);
  terminal.type('q');
  await terminal.prompt();
  await expect(terminal.frame()).rejects.toThrow('no frame came');
});
