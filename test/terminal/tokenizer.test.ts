import { expect, test } from 'vitest';
import { createKeyReader } from '../../src/terminal/keys.ts';
import { Tokenizer } from '../../src/terminal/tokenizer.ts';

function listen() {
  const heard = { keys: [], replies: [] };
  const tokenizer = new Tokenizer({
    onKey: (key) => heard.keys.push(key),
    onReply: (reply) => heard.replies.push(reply),
  });
  return { tokenizer, heard, write: (text) => tokenizer.write(Buffer.from(text)) };
}

const KEYS = ['x', '\x1b[A', 'é', '\x1b[<32;10;5M', '🐰', '\x1bOB', '\x1b[1;5C', '\x1b[M#!!', '\x03'];
const REPLIES = [
  '\x1b[0n',
  '\x1b[?62;4c',
  '\x1b]11;rgb:00/00/00\x07',
  '\x1bP>|q(1)\x1b\\',
  '\x1b_Gi=31;OK\x1b\\',
  '\x1b[1;2R',
];

test('a mixed stream reads the same wherever it is cut in three', () => {
  const stream = Buffer.from(`${KEYS.map((key, i) => key + (REPLIES[i] ?? '')).join('')}\x1b[200~q\x1b[A\x1b[201~`);
  const outcomes = new Set();
  for (let first = 0; first <= stream.length; first++) {
    for (let second = first; second <= stream.length; second++) {
      const { tokenizer, heard } = listen();
      for (const range of [[0, first], [first, second], [second]]) tokenizer.write(stream.subarray(...range));
      outcomes.add(JSON.stringify(heard));
    }
  }
  expect([...outcomes]).toEqual([JSON.stringify({ keys: [...KEYS, '\x1b[200~q'], replies: REPLIES })]);
});

test('Escape is a key once nothing follows it, or another sequence does', () => {
  const { tokenizer, heard, write } = listen();
  write('\x1b');
  expect(heard.keys).toEqual([]);
  tokenizer.flush();
  write('\x1b\x1b[0n');
  expect(heard).toEqual({ keys: ['\x1b', '\x1b'], replies: ['\x1b[0n'] });
});

test.each([
  ['bytes that are not UTF-8', '\x80\xbf\xc3'],
  ['a sequence cut short', '\x1b[1;\x1b[0n'],
  ['Alt with a bracket, just before an answer', '\x1b]\x1b[0n'],
  ['an endless reply', `\x1b]${'z'.repeat(20_000)}\x07`],
])('after %s, the next key still counts, and no other', (_, junk) => {
  const { tokenizer, heard } = listen();
  const bytes = Buffer.from(`${junk}q`, 'latin1');
  for (let at = 0; at < bytes.length; at += 1000) tokenizer.write(bytes.subarray(at, at + 1000));
  expect(heard.keys).toEqual(['q']);
});

test('a paste hides no acknowledgement, and one that never ends is given up', () => {
  const { tokenizer, heard, write } = listen();
  write('\x1b[200~ab\x1b[0ncd');
  tokenizer.flush();
  write('q');
  expect(heard).toEqual({ keys: ['q'], replies: ['\x1b[0n'] });
});

test('keys get names, and the mouse gives drags and wheel steps', () => {
  const events = [];
  const read = createKeyReader((event) => events.push(event));
  const mouse = ['0;5;5M', '32;8;6M', '32;7;6M', '0;7;6m', '64;1;1M', '65;1;1M', '66;1;1M'].map(
    (report) => `\x1b[<${report}`,
  );
  for (const sequence of ['X', '\x1b[A', '\x1b[Z', '\x1b[99~', '\x1b[<M', '\x03', ...mouse]) read(sequence);
  expect(events).toEqual([
    ...['X', 'UP', 'SHIFT_TAB', 'CTRL_C'].map((name) => ({ type: 'key', name })),
    { type: 'drag', columns: 3, rows: 1, from: { column: 4, row: 4 } },
    { type: 'drag', columns: -1, rows: 0 },
    { type: 'wheel', steps: 1 },
    { type: 'wheel', steps: -1 },
  ]);
});

test.each([
  ['\x1b/', ['ESCAPE_OR_ALT', '/']],
  ['\x1b\r', ['ESCAPE_OR_ALT', 'ENTER']],
  ['\x1b\x7f', ['CTRL_W']],
  ['\x1b\x1b[A', ['ESCAPE', 'UP']],
  ['\x1b\\', []],
  ['\x1b[200~q\r\x1b[201~', ['PASTE']],
])('%j is the keys %j', (input, names) => {
  const heard = [];
  new Tokenizer({ onKey: createKeyReader(({ name }) => heard.push(name)) }).write(Buffer.from(input));
  expect(heard).toEqual(names);
});
