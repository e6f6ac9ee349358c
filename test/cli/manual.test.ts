import { spawnSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { expect, test } from 'vitest';
import { createProgram } from '../../src/cli/program.ts';
import { EXAMPLES, visibleOptions } from '../../src/cli/usage/help.ts';
import { KEYS } from '../../src/viewer/controls/keys.ts';
import { COMMAND, folderWith, plainEnvironment } from '../support/command.ts';
import { ARM } from '../support/robots.ts';

const program = createProgram();
const commands = [program, ...program.commands];
const manual = readFileSync('docs/usage.md', 'utf8');
const quoted = (text) => [...text.matchAll(/`([^`\n]+)`/g)].map(([, code]) => code);

test('the manual has every command and option, and no other', () => {
  const code = quoted(manual);
  const documented = new Set(code.flatMap((each) => each.match(/--[a-z][a-z-]*[a-z]\b(?!-)/g) ?? []));
  const options = new Set(commands.flatMap(visibleOptions).map(({ long }) => long));
  expect([...documented].sort()).toEqual([...options].sort());
  for (const command of program.commands) expect(manual).toContain(`\`ttymesh ${command.name()}`);
});

test("each option's row has all of its named values", () => {
  const named = commands
    .flatMap(visibleOptions)
    .filter(({ argChoices, flags }) => argChoices && !/COLOR|--demo|--views/.test(flags));
  for (const { long, argChoices } of named) {
    const row = manual.split('\n').find((line) => line.startsWith(`| \`${long} `));
    expect(quoted(row)).toEqual(expect.arrayContaining(argChoices));
  }
});

test('the table of keys has every character that the viewer answers to, and no other', () => {
  const [table] = /^\| Keys .*?\n\n/ms.exec(manual);
  const documented = table.split('\n').flatMap((row) => quoted(row.split('|')[1] ?? ''));
  const bound = Object.values(KEYS).flatMap((group) => group.flatMap(({ actions }) => Object.keys(actions)));
  // The capital of a setting's letter steps back, which the table says in words.
  const capitals = KEYS.Settings.flatMap(({ actions }) => Object.keys(actions)).filter((key) => /^[A-Z]$/.test(key));
  expect(documented.sort()).toEqual(bound.filter((key) => /^\S$/.test(key) && !capitals.includes(key)).sort());
});

const pages = [
  ...readdirSync('.').filter((name) => name === 'README.md'),
  ...readdirSync('docs').map((name) => `docs/${name}`),
];
const shown = pages
  .filter((page) => page.endsWith('.md'))
  .flatMap((page) => [...readFileSync(page, 'utf8').matchAll(/^```(?:sh|bash)\n(.*?)^```/gms)])
  .flatMap(([, block]) => block.replaceAll('\\\n', '').split('\n'))
  .concat(Object.values(EXAMPLES).flatMap((examples) => examples.map(([line]) => line)))
  // Of a pipeline, the first command. One with a variable belongs to another program's setup.
  .map((line) => line.replace(/^(npx ttymesh|npm start --)/, 'ttymesh').replace(/\s+[#|>].*/, ''))
  .filter((line) => /^ttymesh( [^$]*)?$/.test(line));

/** Two closed parts. A format is told by content, so this stands in for a model of any name. */
const MODEL = ['body', 'wheels']
  .map(
    (name, i) =>
      `o ${name}\nv ${2 * i} 0 0\nv ${2 * i + 1} 0 0\nv ${2 * i} 1 0\nv ${2 * i} 0 1\nf -4 -2 -3\nf -4 -3 -1\nf -4 -1 -2\nf -3 -2 -1\n`,
  )
  .join('');

/** Three points, which stand in for a scan or a result that has this field. */
const withField = (name) =>
  `ply\nformat ascii 1.0\nelement vertex 3\n${['x', 'y', 'z', name].map((each) => `property float ${each}\n`).join('')}end_header\n0 0 0 0\n1 1 0 1\n0 2 1 2\n`;

/** A command made quick: small, short, and without the wait for a change. */
function hurried(line) {
  if (/^ttymesh (info|diff|help|man|completions)| --(list|help|version)/.test(line)) return line;
  return `${line.replace(/ --watch| --source \S+ --build '.*'/, '')} --size 64x36${/gif|apng/.test(line) ? ' --frames 1' : ''}`;
}

test.each([...new Set(shown)])('%s', (line) => {
  const names = line.match(/(?<= )[\w-]+\.(obj|stl|ply|off|glb|gltf|3mf|step)\b/g) ?? [];
  const [, data, field] = / (\S+\.(?:la[sz]|bin|vt[kpu])) --color-by (\w+)/.exec(line) ?? [];
  const cwd = folderWith({
    ...(data && { [data]: withField(field) }),
    'arm.urdf': ARM,
    ...Object.fromEntries(['a.obj', 'b.obj', ...names].map((name) => [name, MODEL])),
  });
  const folders = line.match(/(?<!-o)(?<= )[\w-]+\/(?= |$)/g) ?? [];
  const setup = folders.map((folder) => `mkdir -p ${folder}; cp a.obj b.obj ${folder};`).join('');
  const script = `ln -s '${resolve('models')}' .; ${setup} ttymesh() { "$0" '${COMMAND}' "$@"; }; ${hurried(line)}`;
  const { status, stderr } = spawnSync('sh', ['-c', script, process.execPath], { cwd, env: plainEnvironment() });
  expect([status, String(stderr)]).toEqual([0, '']);
});
