import { spawnSync } from 'node:child_process';
import { chmodSync, readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { drilled } from '../analysis/difference-solids.ts';
import { COMMAND, folderWith, plainEnvironment } from '../support/command.ts';
import { objOf } from '../support/solids.ts';

const [recipe] = /^git config diff.*?(?=^```)/ms.exec(readFileSync('docs/previewers.md', 'utf8'));
const lacksGit = spawnSync('git', ['--version']).status !== 0;

/** Runs a script in a repository that has the recipe, and two committed models. */
function inRepository(script) {
  const cwd = folderWith({
    ttymesh: `#!/bin/sh\nexec '${process.execPath}' '${COMMAND}' "$@"\n`,
    '.gitattributes': '*.obj diff=model\n',
    '-a part.obj': objOf(drilled([20, 20], 3)),
    'gone.obj': objOf(drilled([10, 10], 1)),
    revision: objOf(drilled([20.5, 20], 3)),
  });
  chmodSync(`${cwd}/ttymesh`, 0o755);
  const setup = `git init -q; git config user.name a; git config user.email a@example.com; git add .; git commit -qm first`;
  const env = plainEnvironment({ PATH: `${cwd}:${process.env.PATH}`, HOME: cwd });
  const { status, stdout } = spawnSync('sh', ['-ec', `${setup}\n${recipe}\n${script}`], { cwd, env, encoding: 'utf8' });
  expect(status).toBe(0);
  return stdout;
}

test.skipIf(lacksGit)('git diff tells of a changed, a deleted and an added model', () => {
  const text = inRepository(`cp revision './-a part.obj'; mv gone.obj new.obj; git add .; git diff --no-renames HEAD`);
  expect(text).toMatch(/^diff -a part.obj\ndifferent: 1 region added, 1 removed\n/);
  expect(text).toMatch(/diff gone.obj\ndeleted\n +format.*diff new.obj\nadded\n +format/s);
});

test.skipIf(lacksGit)('git log shows a moved hole, which changes no figure', () => {
  const text = inRepository(`cp revision './-a part.obj'; git commit -qam second; git log -p -1`);
  expect(text.match(/^[-+] +\w+/gm)).toEqual(['-  fingerprint', '+  fingerprint']);
});

test.skipIf(lacksGit)('so does plain info, when git runs it', () => {
  const plain = `git config diff.model.textconv 'ttymesh info --'`;
  const text = inRepository(`${plain}; cp revision './-a part.obj'; git diff --no-ext-diff`);
  expect(text).toMatch(/^\+ +fingerprint/m);
});
