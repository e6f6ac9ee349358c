import { readdirSync, readFileSync } from 'node:fs';
import { posix } from 'node:path';
import { expect, test } from 'vitest';

const CORE = {
  math: [],
  image: [],
  geometry: [],
  scene: ['geometry', 'image'],
  formats: ['scene', 'geometry', 'image'],
  render: ['scene', 'geometry', 'image'],
  present: ['image'],
};
const BELOW_VIEWER = [...Object.keys(CORE), 'files', 'terminal'];
const MAY_IMPORT = {
  ...CORE,
  files: ['formats', 'scene', 'image'],
  terminal: ['present', 'image'],
  viewer: BELOW_VIEWER,
  lessons: [...BELOW_VIEWER, 'viewer'],
  // '..' is for the version in package.json.
  cli: [...BELOW_VIEWER, 'viewer', 'lessons', '..'],
  library: [...BELOW_VIEWER, 'viewer'],
  'index.ts': [...BELOW_VIEWER, 'viewer', 'library'],
};

const sources = readdirSync('src', { recursive: true, encoding: 'utf8' })
  .filter((path) => path.endsWith('.ts'))
  .map((path) => path.replaceAll('\\', '/'))
  .map((path) => ({
    path,
    folder: path.split('/')[0],
    code: readFileSync(`src/${path}`, 'utf8').replace(/\/\*[\s\S]*?\*\/|^\s*\/\/.*$/gm, ''),
  }));

test('imports between folders run one way', () => {
  const forbidden = sources.flatMap(({ path, folder, code }) =>
    [...code.matchAll(/(?:from |import\(?\s*)'(\.[^']*)'/g)]
      .map(([, target]) => posix.join(posix.dirname(path), target))
      .filter((target) => ![folder, 'math', ...MAY_IMPORT[folder]].includes(target.split('/')[0]))
      .map((target) => `${path} imports ${target}`),
  );
  expect(forbidden).toEqual([]);
});

test('the core touches neither the process, the clock nor files', () => {
  const outside =
    /\bprocess\.|\bDate\b|\bperformance\.|\bset(Timeout|Interval)\b|'node:(fs|child_process|net|tty|http)/;
  const impure = sources.filter(({ folder, code }) => folder in CORE && outside.test(code));
  // It reads nothing but the codecs' own WebAssembly.
  const allowed = ['image/decode-image.ts'];
  expect(impure.map(({ path }) => path)).toEqual(allowed);
});

test('terminal-kit is behind one adapter', () => {
  expect(sources.filter(({ code }) => code.includes("'terminal-kit'")).length).toBeLessThanOrEqual(1);
});
