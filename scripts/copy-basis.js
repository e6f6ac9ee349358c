// Puts three.js's Basis Universal transcoder into dist, where src/image/basis.ts looks for it.
import { copyFileSync, readFileSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';

const { resolve } = createRequire(import.meta.url);

/** The first match in a package's file. The build fails if it is gone. */
const excerpt = (file, pattern) => pattern.exec(readFileSync(resolve(file), 'utf8'))[0].replace(/^\* ?/gm, '');

/** three.js only links to the transcoder's license, so the text comes from another package that has the same one. */
const license = () => `===== Basis Universal (basis_transcoder.js and .wasm) =====

Copyright Binomial LLC

${excerpt('@jsquash/jpeg/LICENSE', /Apache License[\s\S]*END OF TERMS AND CONDITIONS/)}

===== Zstandard (in the transcoder, and in three.js's zstddec) =====

${excerpt('three/addons/libs/zstddec.module.js', /BSD License[\s\S]*?SUCH DAMAGE\./)}
`;

export function copyBasis() {
  for (const name of ['basis_transcoder.js', 'basis_transcoder.wasm'])
    copyFileSync(resolve(`three/addons/libs/basis/${name}`), `dist/${name}`);
  writeFileSync('dist/basis_transcoder.LICENSE.txt', license());
}
