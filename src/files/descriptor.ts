import { readlinkSync, realpathSync } from 'node:fs';
import { basename, dirname, resolve } from 'node:path';

/** As many as Linux follows. */
const MOST_LINKS = 40;
/** Linux lists the open files of every process, and other systems those of the one that asks. */
const DESCRIPTOR_FOLDER = /^\/(?:dev|proc\/(\d+)(?:\/task\/\d+)?)\/fd$/;

interface Descriptor {
  readonly number: number;
  /** Whether it is open in this process. */
  readonly isOwn: boolean;
}

/** The open file that a path stands for, if it is one such as `/dev/stdout` or `/dev/fd/3`, or a link to one. */
export function descriptorAt(path: string): Descriptor | undefined {
  try {
    for (let links = 0; links < MOST_LINKS; links++) {
      const folder = realpathSync.native(dirname(path));
      const [isListing, owner] = DESCRIPTOR_FOLDER.exec(folder) ?? [];
      if (isListing && /^\d+$/.test(basename(path)))
        return { number: Number(basename(path)), isOwn: !owner || owner === readlinkSync('/proc/self') };
      path = resolve(folder, readlinkSync(path));
    }
  } catch {
    // The path has ended in something that is no link.
  }
  return undefined;
}
