import { WHITE } from '../../image/color.ts';
import { createMaterial, DEFAULT_MATERIAL } from '../../scene/material.ts';
import { absenceNotes, readOrRefusal } from '../absent-files.ts';
import { type ReadContext, RefusalError } from '../reader.ts';
import type { Appearance } from '../single-mesh.ts';
import { TextureCollector } from '../textures.ts';

/** A material for each `TextureFile`, then one without a texture. Undefined if none of the files is there. */
export async function readTextures(
  names: readonly string[],
  context: ReadContext,
  notes: string[],
): Promise<Appearance | undefined> {
  const files = new Map<string, Uint8Array | RefusalError | undefined>();
  for (const name of new Set(names)) files.set(name, await readOrRefusal(name, 'image', context));
  if (![...files.values()].some((file) => file instanceof Uint8Array)) {
    notes.push(...absenceNotes(files, ': showing no texture'));
    return undefined;
  }
  const textures = new TextureCollector();
  const materials = names.map((name) => {
    const file = files.get(name);
    const source = file instanceof RefusalError ? () => Promise.reject(file) : file;
    const texture = textures.add(name, source, 'color', DEFAULT_MATERIAL.bodyColor);
    const bodyMap = { texture, wrapU: 'repeat', wrapV: 'repeat', uvTransform: [1, 0, 0, 0, -1, 1] } as const;
    return createMaterial({ name, bodyColor: WHITE, bodyMap });
  });
  return { materials: [...materials, DEFAULT_MATERIAL], loadTextures: (backlog) => textures.load(notes, backlog) };
}
