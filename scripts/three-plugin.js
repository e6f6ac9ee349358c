import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';

const SANDBOX = fileURLToPath(new URL('../src/formats/three/sandbox.ts', import.meta.url));
/** three.js without its renderer. */
const CORE = join(dirname(createRequire(import.meta.url).resolve('three')), 'three.core.js');
const BROWSER_NAMES = ['Blob', 'console', 'DOMParser', 'URL', 'window'];
/** What the FBX loader keeps to itself, and `formats/three/fbx` has to reach. The build fails if one is gone. */
const FBX_INTERNALS = 'AnimationParser, connections, FBXTreeParser, fbxTree, GeometryParser';

/** Makes three.js take the browser's names from our sandbox, so that it neither needs nor touches any global. */
export const threePlugin = {
  name: 'three',
  enforce: 'pre',
  resolveId: { filter: { id: /^three$/ }, handler: () => CORE },
  transform: {
    filter: { id: /node_modules[\\/]three[\\/]/ },
    handler(code, id) {
      const names = BROWSER_NAMES.filter((name) => new RegExp(`\\b${name}[.(]`).test(code));
      const imports = names.length > 0 ? `import { ${names} } from ${JSON.stringify(SANDBOX)};` : '';
      const exports = id.includes('FBXLoader') ? `export { ${FBX_INTERNALS} };` : '';
      return { code: `${imports}${code}\n${exports}`, map: null, moduleSideEffects: false };
    },
  },
};
