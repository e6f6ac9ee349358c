import { expect, test } from 'vitest';
import { relativeNames } from '../../src/export/names.ts';

test.each([
  [['a/b/x.obj', 'a/c/x.obj'], 'b/x.obj c/x.obj'],
  [['a/x.obj'], 'x.obj'],
  [['a/x.obj', 'a/x.obj'], 'x.obj x.obj'],
])('%j lose their shared folders, and never their names', (paths, expected) => {
  const names = relativeNames(paths.map((path) => ({ path })));
  expect(names.map((parts) => parts.join('/')).join(' ')).toBe(expected);
});
