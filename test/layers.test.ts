import { readdirSync, readFileSync } from 'node:fs';
import { posix } from 'node:path';
import { expect, test } from 'vitest';

const DATA = ['image', 'geometry', 'scene'];
const CORE = {
  math: [],
  image: [],
  geometry: [],
  scene: ['image', 'geometry'],
  detail: DATA,
  analysis: DATA,
  formats: DATA,
  render: [...DATA, 'detail'],
  present: ['image'],
};
const BELOW_PICTURE = [...Object.keys(CORE), 'files', 'settings'];
const BELOW_VIEWER = [...BELOW_PICTURE, 'picture', 'terminal'];
/** Any folder may import `base` and `math` as well. */
const MAY_IMPORT = {
  base: [],
  ...CORE,
  files: ['image', 'formats'],
  terminal: ['image', 'present', 'files'],
  settings: [...DATA, 'formats', 'render', 'present', 'files'],
  picture: BELOW_PICTURE,
  export: BELOW_VIEWER,
  viewer: BELOW_VIEWER,
  lessons: [...BELOW_VIEWER, 'export', 'viewer'],
  // '..' is for the version in package.json.
  cli: [...BELOW_VIEWER, 'export', 'viewer', 'lessons', '..'],
  'index.ts': [...BELOW_PICTURE, 'picture'],
};

const IMPORT = /(typeof |(?:import|export) type\b[^;']*?)?(?:\bfrom |\bimport\(?\s*)'(\.[^']*)'/g;
const folderOf = (path) => path.split('/')[0];

const sources = readdirSync('src', { recursive: true, encoding: 'utf8' })
  .filter((path) => path.endsWith('.ts'))
  .map((path) => path.replaceAll('\\', '/'))
  .map((path) => {
    const code = readFileSync(`src/${path}`, 'utf8').replace(/^\s*\/\*[\s\S]*?\*\/|^\s*\/\/.*$/gm, '');
    const imports = [...code.matchAll(IMPORT)].map(([, onlyTypes, target]) => ({
      target: posix.join(posix.dirname(path), target),
      isAtRunTime: !onlyTypes,
    }));
    return { path, folder: folderOf(path), code, imports };
  });

const pathsWhere = (holds) => sources.filter(holds).map(({ path }) => path);

test('imports between folders run one way', () => {
  const forbidden = sources.flatMap(({ path, folder, imports }) =>
    imports
      .filter(({ target }) => ![folder, 'base', 'math', ...MAY_IMPORT[folder]].includes(folderOf(target)))
      .map(({ target }) => `${path} imports ${target}`),
  );
  expect(forbidden).toEqual([]);
});

test('outside the lessons, only the command that opens the viewer imports it', () => {
  const importers = pathsWhere(
    ({ folder, imports }) =>
      !['viewer', 'lessons'].includes(folder) && imports.some(({ target }) => folderOf(target) === 'viewer'),
  );
  expect(importers).toEqual(['cli/view.ts']);
});

test('pictures are made through pictureDrawer alone', () => {
  const importersOf = (file) =>
    pathsWhere(({ imports }) => imports.some(({ target, isAtRunTime }) => isAtRunTime && target === file)).sort();
  // A lesson shows the pipeline itself, and not a model. Flying to a defect reads only depths.
  expect(importersOf('render/renderer.ts').filter((path) => folderOf(path) !== 'lessons')).toEqual([
    'picture/inspect/inspector.ts',
    'picture/picture.ts',
    'viewer/inspect/fly.ts',
  ]);
  expect(importersOf('render/pipeline.ts').filter((path) => folderOf(path) !== 'render')).toEqual([]);
  // Others may hand `inspectingDrawer` to it, but do not call it.
  const callsDrawer = /(?<!function )\b(modelDrawer|inspectingDrawer)(\?\.)?\(|\.inBands\(/;
  expect(pathsWhere(({ code }) => callsDrawer.test(code))).toEqual(['picture/picture.ts']);
});

test('no file imports itself by way of others at run time', () => {
  const importsOf = new Map(sources.map(({ path, imports }) => [path, imports.filter((each) => each.isAtRunTime)]));
  const circles = [];
  const done = new Set();
  function follow(path, trail) {
    if (trail.includes(path)) circles.push([...trail.slice(trail.indexOf(path)), path].join(' > '));
    if (trail.includes(path) || done.has(path)) return;
    for (const { target } of importsOf.get(path) ?? []) follow(target, [...trail, path]);
    done.add(path);
  }
  for (const { path } of sources) follow(path, []);
  expect(circles).toEqual([]);
});

test('the core touches neither the process, the clock nor files', () => {
  const outside =
    /\bprocess\.|\bDate\b|\bperformance\.|\bset(Timeout|Interval)\b|'node:(fs|child_process|net|tty|http)/;
  // They read nothing but the codecs' own WebAssembly or our font, and the last undoes what its codec does to the process.
  expect(pathsWhere(({ folder, code }) => folder in CORE && outside.test(code))).toEqual([
    'image/basis.ts',
    'image/decode-image.ts',
    'image/smooth-font.ts',
    'formats/scans/las/laz-task.ts',
  ]);
});

test('terminal-kit is behind one adapter', () => {
  expect(pathsWhere(({ code }) => code.includes("'terminal-kit'"))).toEqual(['terminal/keys.ts']);
});

test('one file starts workers', () => {
  expect(pathsWhere(({ code }) => /\bnew Worker\b/.test(code))).toEqual(['base/threads/thread.ts']);
});

test('an exported name has one meaning', () => {
  const declared = /^export (?:async |abstract )?(?:function\*?|const|let|class|interface|type) (\w+)/gm;
  const exporters = new Map();
  for (const { path, code } of sources.filter(({ path }) => !path.endsWith('.d.ts'))) {
    for (const [, name] of code.matchAll(declared)) exporters.set(name, new Set(exporters.get(name)).add(path));
  }
  const clashes = [...exporters].filter(([, paths]) => paths.size > 1);
  expect(clashes.map(([name, paths]) => `${name}: ${[...paths].join(', ')}`)).toEqual([]);
});
