import { readModel } from './read-model.ts';
import { InputError, type Reader } from './reader.ts';
import { latin1 } from './text/encoding.ts';

/** Reads a format of the long tail by having it converted to GLB. */
export function convertedReader(name: string): Reader {
  return async (bytes, context) => {
    if (!context.convert) throw new InputError(`${name.toUpperCase()} files need the assimp program`);
    // The converter would follow such a node to any file on the disk.
    if (name === 'x3d' && /<(\w+:)?inline/i.test(latin1(bytes).replaceAll('\0', ''))) {
      throw new InputError('X3D files that include other files are not supported');
    }
    return { ...(await readModel(await context.convert(bytes, `.${name}`), '.glb', context)), format: name };
  };
}
