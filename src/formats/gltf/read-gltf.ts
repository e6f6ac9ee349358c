import { InputError } from '../../base/errors.ts';
import { createScene } from '../../scene/scene.ts';
import { checkUnpackedSize } from '../limits.ts';
import { type ParsedModel, runWithPauses } from '../reader.ts';
import { Tally } from '../tally.ts';
import { TextureCollector } from '../textures.ts';
import { readAccessors } from './accessors.ts';
import { readAnimations } from './animations.ts';
import { openContainer } from './container.ts';
import { requirementNotes } from './left-out.ts';
import { readNodes } from './nodes.ts';
import type { GltfContext } from './source.ts';
import { warmUpTopology } from './topology.ts';

async function read(bytes: Uint8Array, context: GltfContext): Promise<ParsedModel> {
  warmUpTopology();
  const container = await openContainer(bytes, context);
  const sideBuffers = new Set(container.buffers.filter(({ buffer }) => buffer !== bytes.buffer));
  const packed = [...sideBuffers].reduce((sum, { length }) => sum + length, bytes.length);
  let unpacked = 0;
  function spend(count: number): void {
    unpacked += count;
    checkUnpackedSize(unpacked, packed);
  }

  await context.progress(0.1);
  const accessors = await readAccessors(container, spend);
  await context.progress(0.6);
  const source = { ...container, accessors, spend, context, tally: new Tally(), textures: new TextureCollector() };
  const animations = readAnimations(source);
  const scene = createScene(await runWithPauses(readNodes(source, animations), context, 0.6), {
    clips: animations.clips,
  });

  const notes = source.tally.notes();
  notes.push(...requirementNotes(container.json, notes));
  const { textures } = source;
  const format = bytes[0] === 'g'.charCodeAt(0) ? 'glb' : 'gltf';
  return { format, scene, units: 'meter', notes, loadTextures: () => textures.load(notes) };
}

/** Reads glTF 2.0, as JSON or as GLB. */
export async function readGltf(bytes: Uint8Array, context: GltfContext): Promise<ParsedModel> {
  try {
    return await read(bytes, context);
  } catch (error) {
    // The libraries throw plain errors, and so does JSON whose values have the wrong types.
    if (error instanceof InputError) throw error;
    const cause =
      error instanceof TypeError ? 'a value has the wrong type' : String((error as Error)?.message ?? error);
    throw new InputError(`glTF is damaged: ${cause.replace(/\s+/g, ' ')}`, { cause: error });
  }
}
