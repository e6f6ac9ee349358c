import { readFileSync } from 'node:fs';
import type { Capabilities } from '../present/capabilities.ts';
import { Connection } from './connection.ts';
import { screenSize } from './device.ts';
import { ReplyCollector } from './replies.ts';

/** A job in the background would be stopped for touching the keyboard. Only Linux tells, in proc_pid_stat(5). */
function isInBackground(): boolean {
  if (process.platform !== 'linux') return false;
  const [, , group, , , foregroundGroup] = readFileSync('/proc/self/stat', 'latin1')
    .replace(/^.*\) /s, '')
    .split(' ');
  return group !== foregroundGroup;
}

/** Asks and waits for the answers. That takes one round trip, and a second for real pixels. */
export function ask(wantsPixels: boolean): Capabilities {
  const survey = new ReplyCollector(process.env, { wantsPixels });
  let codes = survey.begin();
  if (!codes || isInBackground()) return survey.capabilities;
  const ignore = (): void => {};
  const onReply = (reply: string): unknown => survey.learn(reply, screenSize());
  const connection = new Connection({ onReply, onKey: ignore, onInput: ignore, onLost: ignore });
  for (; codes && connection.canListen; codes = survey.takeQuestions()) {
    connection.open();
    // A terminal may print a question that it does not know, so the cursor goes back and erases the line.
    connection.shut(`\x1b7${codes}\x1b8\x1b[K`);
  }
  connection.destroy();
  return survey.capabilities;
}
