import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { UsageError } from '../../src/base/errors.ts';
import { createProgram, run } from '../../src/cli/program.ts';
import { completionScript } from '../../src/cli/usage/completions.ts';
import { visibleOptions } from '../../src/cli/usage/help.ts';
import { folderWith, ttymesh } from '../support/command.ts';
import { Session } from '../support/pty.ts';

const program = createProgram();
const commands = [program, ...program.commands];
const lacks = (name) => spawnSync(name, ['--version']).error !== undefined;

test.each([
  ['rendr a.obj', 'did you mean render?'],
  ['ifno a.obj', 'did you mean info?'],
  ['help lessons', 'did you mean lesson?'],
  ['gear', 'did you mean --demo gear?'],
  ['--demo loco', 'did you mean locomotive?'],
  ['lesson zbuffer', 'did you mean z-buffer?'],
  ['--style wires', 'did you mean wire?'],
  ['--body-color bleu', 'did you mean blue?'],
  ['--wireframe', 'did you mean --style wire?'],
  ['info --jsno', 'did you mean --json?'],
  ['--xyzzy', "unknown option '--xyzzy'"],
  ['--ortho=1', '--ortho takes no value'],
  ['render -o', 'a value is missing: --output FILE'],
  ['a.obj -o a.png', '-o is an option of render and lesson, not of the viewer'],
  ['render --spin 5', '--spin is an option of the viewer, not of render'],
  ['--no-hud render a.obj', '--no-hud is an option of the viewer, not of render'],
  ['--zoom 2 info a.obj', '--zoom is an option of the viewer and render, not of info'],
  ['lesson rotation --list', '--list takes no lesson, step or output'],
  ['lesson rotation --background red', '--background is for a slide: give -o FILE.png'],
])('%s is answered with: %s', async (args, ending) => {
  const error = await run(args.split(' ')).catch((thrown) => thrown);
  expect(error).toBeInstanceOf(UsageError);
  expect(error.message.slice(-ending.length)).toBe(ending);
});

test('a file that exists is no mistyped command, and on a pipe the options of the viewer do no harm', () => {
  const cwd = folderWith({ rendr: 'v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n' });
  const piped = ttymesh(['rendr', '--spin', '5', '--fps', '5', '--no-hud', '--stats'], { cwd });
  expect(piped).toMatchObject({ status: 0, stderr: '', stdout: ttymesh(['render', 'rendr'], { cwd }).stdout });
});

test.each(commands.map((each) => [each.name(), each]))(
  'the help of %s fits 80 columns and ends with examples',
  (_, command) => {
    const help = command.helpInformation();
    expect(help.split('\n').filter((line) => line.length > 80)).toEqual([]);
    expect(help).toMatch(/\n\nExamples:\n( {2}.*ttymesh.*\n)+$/);
    for (const { long } of visibleOptions(command)) expect(help).toMatch(new RegExp(` ${long}\\s`));
  },
);

test.skipIf(lacks('groff'))("the package's man page formats without a warning, and has every option", () => {
  const { man } = JSON.parse(readFileSync('package.json', 'utf8'));
  const { stdout, stderr } = spawnSync('groff', ['-man', '-ww', '-Tascii', '-P-cbou', ...man], { encoding: 'utf8' });
  expect(stderr).toBe('');
  for (const { long } of commands.flatMap(visibleOptions)) expect(stdout).toMatch(new RegExp(` ${long}\\s`));
  expect(stdout).toContain('[ ] \\');
});

/** Scripts that print what Tab would offer at the end of the line in their first argument. */
const ASK = {
  bash: `source ./script; COMP_WORDS=($1); COMP_CWORD=$((\${#COMP_WORDS[@]} - 1))
    _ttymesh ttymesh "\${COMP_WORDS[COMP_CWORD]}" "\${COMP_WORDS[COMP_CWORD-1]}"; printf '%s\\n' "\${COMPREPLY[@]}"`,
  fish: 'source ./script; complete -C $argv[-1] | cut -f1',
};

for (const [shell, ask] of Object.entries(ASK)) {
  test.skipIf(lacks(shell))(`${shell} completes commands, options, values, lessons and paths`, () => {
    const cwd = folderWith({ script: completionScript(program, shell), 'my part.stl': '' });
    const offered = (line) => String(spawnSync(shell, ['-c', ask, shell, `ttymesh ${line}`], { cwd }).stdout).trim();
    const lines = ['rend', 'info --js', 'render --style hid', 'lesson z-b', 'render my', 'info --styl'];
    expect(lines.map(offered)).toEqual(['render', '--json', 'hidden-line', 'z-buffer', 'my part.stl', '']);
  });
}

test.skipIf(lacks('zsh'))('zsh completes an option and its value', async () => {
  const cwd = folderWith({ script: completionScript(program, 'zsh') });
  const session = new Session('zsh', ['-f'], { cwd });
  session.type('autoload compinit; compinit -D -u; source ./script\r');
  session.type('ttymesh render --sty\thid\t');
  await session.until(() => expect(session.text()).toContain('ttymesh render --style=hidden-line'));
});
