import { readFileSync } from 'node:fs';
import type { Capabilities } from '../present/capabilities.ts';
import { Connection } from './connection.ts';
import { screenSize } from './device.ts';
import { questions, ReplyCollector } from './replies.ts';

/** A job in the background would be stopped for touching the keyboard. Only Linux tells, in proc_pid_stat(5). */
function isInBackground(): boolean {
  if (process.platform !== 'linux') return false;
  const [, , group, , , foregroundGroup] = readFileSync('/proc/self/stat', 'latin1')
    .replace(/^.*\) /s, '')
    .split(' ');
  return group !== foregroundGroup;
}

/** Asks every question and waits for the answers, which takes one round trip. */
export function ask(): Capabilities {
  const survey = new ReplyCollector(process.env);
  const codes = questions(process.env);
  if (!codes || isInBackground()) return survey.capabilities;
  const ignore = (): void => {};
  const onReply = (reply: string): unknown => survey.learn(reply, screenSize());
  const connection = new Connection({ onReply, onKey: ignore, onInput: ignore, onLost: ignore });
  if (connection.canListen) {
    connection.open();
    // A terminal may print a question that it does not know, so the cursor goes back and erases the line.
    connection.shut(`\x1b7${codes}\x1b8\x1b[K`);
  }
  connection.destroy();
  return survey.capabilities;
}
