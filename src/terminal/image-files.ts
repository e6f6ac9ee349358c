import { existsSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import type { PutInFile } from '../present/displays.ts';

const SHARED_MEMORY = '/dev/shm';
/** More than are ever on their way to a terminal on the same machine. */
const MOST_FILES = 8;

/** Files that carry pixels to kitty. It deletes each one as it reads it, if its name and its folder say that it may. */
export class ImageFiles {
  private readonly paths: string[] = [];
  private folder: string | undefined;

  readonly put: PutInFile = (bytes) => {
    this.folder ??= existsSync(SHARED_MEMORY) ? SHARED_MEMORY : tmpdir();
    const path = `${this.folder}/ttymesh-tty-graphics-protocol-${process.pid}-${Math.random().toString(36).slice(2)}`;
    this.removeAllBut(MOST_FILES - 1);
    this.paths.push(path);
    try {
      // The flag refuses a file or a link that someone else has put there.
      writeFileSync(path, bytes, { flag: 'wx', mode: 0o600 });
      return path;
    } catch {
      return undefined;
    }
  };

  /** Removes what the terminal has not, except the newest `count`. */
  removeAllBut(count: number): void {
    const old = this.paths.splice(0, Math.max(this.paths.length - count, 0));
    for (const path of old) if (existsSync(path)) rmSync(path, { force: true });
  }
}
