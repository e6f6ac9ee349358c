import { expect, test } from 'vitest';
import { folderWith, ttymesh } from '../support/command.ts';
import { cube, objOf, turned } from '../support/solids.ts';

const stlOf = (triangles) =>
  `solid s\n${triangles.map((t) => `facet normal 0 0 0\nouter loop\n${t.map((p) => `vertex ${p.join(' ')}\n`).join('')}endloop\nendfacet\n`).join('')}endsolid s\n`;
const [a, b] = cube()[0];
const FILES = {
  'sliver.stl': stlOf([...cube(), [a, a, b]]),
  'hinge.stl': stlOf([...cube(), ...cube([1, 1, 0])]),
  'hollow.stl': stlOf([...cube([0, 0, 0], 3), ...turned(cube([1, 1, 1]))]),
  'overlap.stl': stlOf([...cube(), ...cube([0.5, 0.5, 0.5])]),
  'cut.stl': stlOf([...cube(), ...cube([2, 0, 0]).slice(0, 1)]).slice(0, -45),
  'cut.yaml': 'version: 1\nscene:\n  - model: cut.stl\n',
  'lost.obj': `${objOf(cube())}v nan 0 0\nf -1 1 2\n`,
};

test.each([
  ['sliver.stl', 0, /defects +1 degenerate triangle \(harmless\)/],
  ['hinge.stl', 0, /volume +2\n +bodies +2\n.*closed, not manifold\n.*1 non-manifold edge \(harmless\)/],
  ['hollow.stl', 0, /volume +26\n +bodies +1 with 1 cavity\n/],
  ['overlap.stl', 0, /volume +2\n.*counts twice/],
  ['cut.stl', 1, /defects +cut off\n/],
  ['cut.yaml', 1, /defects +cut off\n/],
  ['lost.obj', 1, /defects +unreadable faces\n/],
])('%s is checked with status %i', (name, status, text) => {
  const run = ttymesh(['info', '--check', name], { cwd: folderWith(FILES) });
  expect(run).toMatchObject({ status, stdout: expect.stringMatching(text) });
});

test('the table, the JSON and the legend agree with the list', () => {
  const run = (...args) => ttymesh(args, { cwd: folderWith(FILES) }).stdout;
  expect(run('info', 'hinge.stl', 'hollow.stl')).toMatch(/edge \(harmless\)\n.* 26 +1 with 1 cavity +yes +none\n/);
  expect(JSON.parse(run('info', '--json', 'hollow.stl'))).toMatchObject({ volume: 26, bodies: 2, cavities: 1 });
  expect(run('render', 'hinge.stl', '--defects', '--size', '80x24')).toContain('1 non-manifold edge (harmless)');
});
