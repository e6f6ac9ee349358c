import { beforeEach, expect, test, vi } from 'vitest';
import { Connection } from '../../src/terminal/connection.ts';
import * as device from '../../src/terminal/device.ts';

vi.mock('../../src/terminal/device.ts', () => ({
  IS_WINDOWS: false,
  openKeyboard: vi.fn(),
  readUntil: vi.fn(),
  writeAll: vi.fn(() => true),
}));

const [REQUEST, ANSWER] = ['\x1b[5n', '\x1b[0n'];
const written = () => device.writeAll.mock.calls.map(([output]) => String(output)).join('');

/** A connection that has sent one frame, and that any key shuts. */
function connect() {
  const keyboard = Object.fromEntries(['on', 'setRawMode', 'resume', 'pause'].map((name) => [name, () => keyboard]));
  device.openKeyboard.mockReturnValue(keyboard);
  const connection = new Connection({ onKey: () => connection.shut('bye'), onInput() {} });
  connection.open();
  connection.sendFrame(Buffer.from(`frame${REQUEST}`));
  return { connection, type: (text) => device.openKeyboard.mock.lastCall[0](Buffer.from(text)) };
}

beforeEach(() => {
  vi.clearAllMocks();
  Object.assign(device, { IS_WINDOWS: false });
});

test('answers that come in one read with Ctrl-Z are not waited for again', () => {
  const waitsInVain = [];
  const coming = [ANSWER];
  device.readUntil.mockImplementation((isDone, _timeout, onBytes) => {
    while (!isDone() && coming.length > 0) onBytes(Buffer.from(coming.pop()));
    waitsInVain.push(!isDone());
  });
  connect().type(`\x1a${ANSWER}${ANSWER}`);
  expect(written()).toBe(`${REQUEST}frame${REQUEST}bye${REQUEST}`);
  expect(waitsInVain).toEqual([false, false]);
});

test('on Windows nothing is asked, and no answer is waited for', () => {
  Object.assign(device, { IS_WINDOWS: true });
  const { connection, type } = connect();
  expect(connection.pacer.readyAt).toBeLessThanOrEqual(performance.now() + 1000 / 30);
  type('q');
  expect(written()).toBe('framebye');
  expect(device.readUntil).not.toHaveBeenCalled();
});
