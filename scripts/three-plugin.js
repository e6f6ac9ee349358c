import { createRequire } from 'node:module';
import { basename, dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';

const SANDBOX = fileURLToPath(new URL('../src/formats/three/sandbox.ts', import.meta.url));
/** three.js without its renderer. It is looked for late, as the build may first have to install it. */
const core = () => join(dirname(createRequire(import.meta.url).resolve('three')), 'three.core.js');
const BROWSER_NAMES = ['Blob', 'console', 'DOMParser', 'URL', 'window'];
/** Classes that a loader keeps to itself, and that we build on. The build fails if one is gone. */
const PRIVATE = { 'FBXLoader.js': 'BinaryParser, TextParser', 'TDSLoader.js': 'Chunk' };

/** Makes three.js take the browser's names from our sandbox, so that it neither needs nor touches any global. */
export const threePlugin = {
  name: 'three',
  enforce: 'pre',
  // `three-internals` is the loaders' folder, under a name for which src/formats/three/internals.d.ts has the types.
  resolveId: {
    filter: { id: /^three(-internals\/|$)/ },
    handler: (id) =>
      id === 'three' ? core() : join(core(), '../../examples/jsm/loaders', id.replace('three-internals', '')),
  },
  transform: {
    filter: { id: /node_modules[\\/]three[\\/]/ },
    handler(code, id) {
      const names = BROWSER_NAMES.filter((name) => new RegExp(`\\b${name}[.(]`).test(code));
      const imports = names.length > 0 ? `import { ${names} } from ${JSON.stringify(SANDBOX)};` : '';
      const exports = `export { ${PRIVATE[basename(id)] ?? ''} };`;
      // Our FBX parser unpacks with Node's zlib, and fflate would only spend time on its tables.
      const body = basename(id) === 'FBXLoader.js' ? code.replace(/^import \{ unzlibSync \}.*/m, '') : code;
      return { code: `${imports}${body}\n${exports}`, map: null, moduleSideEffects: false };
    },
  },
};
