import { constants } from 'node:buffer';
import { InputError } from '../../base/errors.ts';
import { largestScale, type Matrix, transposed } from '../../math/matrix.ts';
import { createNode, type Scene } from '../../scene/scene.ts';
import { unitOfMeters } from '../../scene/units.ts';
import type { Declaration } from '../declaration.ts';
import { readGltf } from '../gltf/read-gltf.ts';
import type { ReadContext, Reader } from '../reader.ts';
import { latin1, withoutByteOrderMark } from '../text/encoding.ts';
import { declarationOf } from './declarations.ts';
import { removeInventions } from './inventions.ts';
import { lostTranslations, omissionsOf } from './omissions.ts';

const XML_FORMATS = ['dae', 'x3d'];
const LEFT_HANDED_FORMATS = ['b3d', 'lwo', 'lxo', 'pmx', 'x'];
const LONGEST_PATH = 260;

/** Reads a less common format by having assimp convert it to GLB, and then removes what assimp made up. */
export function convertedReader(format: string): Reader {
  return async (bytes, context) => {
    if (!context.convert) throw new InputError(`${format.toUpperCase()} files need the assimp program`);
    // The converter would follow such a node to any file on the disk.
    if (format === 'x3d' && /<(\w+:)?inline/i.test(latin1(bytes).replaceAll('\0', ''))) {
      throw new InputError('X3D files that include other files are not supported');
    }
    const text = await searchableText(bytes, format);
    mentionPictures(text, context);
    const omissions = omissionsOf(format, text);
    const glb = await context.convert(bytes, `.${format}`).catch((error) => {
      // It may have failed because it left everything out, so say what that was.
      if (error instanceof InputError && omissions.length > 0) error.message += ` (${omissions.join('; ')})`;
      throw error;
    });
    const model = await readGltf(glb, context, (container) => removeInventions(container, format));
    model.notes.unshift(...omissions, ...lostTranslations(format, text, model.scene.root));
    if (LEFT_HANDED_FORMATS.includes(format)) model.notes.push('the file is left-handed: figures have its z negated');
    const declared = declarationOf(format, text);
    // Since version 5.4, assimp turns an FBX file upright at its root, which has no transform in the file.
    const placement = format === 'fbx' ? model.scene.root.children[0].matrix : declared.inSceneFile?.matrix;
    const scene = inOwnCoordinates(model.scene, declared, placement);
    return { ...model, format, scene, units: unitOfMeters(declared.meters ?? NaN) };
  };
}

/** One character for each byte, and XML without its comments. */
async function searchableText(bytes: Uint8Array, format: string): Promise<string> {
  const text = latin1((await withoutByteOrderMark(bytes)).subarray(0, constants.MAX_STRING_LENGTH));
  return XML_FORMATS.includes(format) ? text.replace(/<!--.*?(-->|$)/gs, '') : text;
}

/** Finds the names of pictures in the file itself, so that no output replaces one. The converter's GLB may lack some. */
function mentionPictures(text: string, context: ReadContext): void {
  const names = new Set<string>();
  for (const { index, 0: extension } of text.matchAll(/\.(a?png|gif|jpe?g|webp|tga|bmp)/gi)) {
    const before = text.slice(Math.max(0, index - LONGEST_PATH), index).split(/[\0-\x1f"'<>]/);
    names.add(Buffer.from(before[before.length - 1].trimStart() + extension, 'latin1').toString());
  }
  for (const name of names) context.mention?.(name);
}

/** Undoes `placement`, the rotation and uniform scale that the converter applied. */
function inOwnCoordinates(scene: Scene, { up = 'y' }: Declaration, placement?: Matrix): Scene {
  const inverse = (matrix: Matrix): Matrix => transposed(matrix).map((value) => value / largestScale(matrix) ** 2);
  const root = placement ? createNode({ matrix: inverse(placement), children: [scene.root] }) : scene.root;
  return { ...scene, root, view: { up }, inSceneFile: { up: 'y', matrix: placement } };
}
