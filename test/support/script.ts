import { Session } from './pty.ts';

const DONE = '\x1b]2;done\x07';

/** Runs a shell script in a terminal. The shell then stays, as node-pty can lose the last output of one that exits. */
export async function runScript(script, args, options) {
  const session = new Session('sh', ['-c', `${script}\nprintf %s '${DONE}'; read _`, ...args], options);
  await session.until(() => {
    if (!session.output.includes(DONE)) throw new Error('the script is still running');
  });
  return session;
}
