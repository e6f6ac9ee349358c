import { InputError } from '../../base/errors.ts';
import { createScene } from '../../scene/scene.ts';
import { checkUnpackedSize } from '../limits.ts';
import { type ParsedModel, type ReadContext, runWithPauses } from '../reader.ts';
import { Tally } from '../tally.ts';
import { TextureCollector } from '../textures.ts';
import { readAccessors } from './accessors.ts';
import { readAnimations } from './animations.ts';
import { type Container, openContainer } from './container.ts';
import { readNodes } from './nodes.ts';
import { requirementNotes } from './omissions.ts';
import { warmUpTopology } from './topology.ts';

async function read(
  bytes: Uint8Array,
  context: ReadContext,
  amend?: (container: Container) => void,
): Promise<ParsedModel> {
  warmUpTopology();
  const container = await openContainer(bytes, context);
  amend?.(container);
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
  const [tally, textures] = [new Tally(), new TextureCollector()];
  const source = { ...container, accessors, spend, context, tally, textures, isConverted: amend !== undefined };
  const animations = readAnimations(source);
  const scene = createScene(await runWithPauses(readNodes(source, animations), context, 0.6), {
    clips: animations.clips,
  });

  const notes = tally.notes();
  notes.push(...requirementNotes(container.json, notes));
  const format = bytes[0] === 'g'.charCodeAt(0) ? 'glb' : 'gltf';
  return { format, scene, units: 'meter', notes, loadTextures: (backlog) => textures.load(notes, backlog) };
}

/** Reads glTF 2.0, as JSON or as GLB. `amend` is for a converter's output, and edits it before it is read. */
export async function readGltf(
  bytes: Uint8Array,
  context: ReadContext,
  amend?: (container: Container) => void,
): Promise<ParsedModel> {
  try {
    return await read(bytes, context, amend);
  } catch (error) {
    // The libraries throw plain errors, and so does JSON whose values have the wrong types.
    if (error instanceof InputError) throw error;
    const cause =
      error instanceof TypeError ? 'a value has the wrong type' : String((error as Error)?.message ?? error);
    throw new InputError(`glTF is damaged: ${cause.replace(/\s+/g, ' ')}`, { cause: error });
  }
}
