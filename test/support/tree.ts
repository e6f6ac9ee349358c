import { mkdirSync, realpathSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { folderWith } from './command.ts';

/** A new folder with files and, for each `{ link }`, a link. Returns a function from a name to its path. */
export function treeWith(files) {
  const folder = realpathSync(folderWith());
  for (const [name, content] of Object.entries<string | Uint8Array | { link: string }>(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    if (typeof content === 'object' && 'link' in content) symlinkSync(content.link, join(folder, name));
    else writeFileSync(join(folder, name), content);
  }
  return (name = '') => join(folder, name);
}
