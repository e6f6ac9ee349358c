import { WHITE } from '../../image/color.ts';
import { createMaterial, DEFAULT_MATERIAL } from '../../scene/material.ts';
import type { ReadContext } from '../reader.ts';
import type { Appearance } from '../single-mesh.ts';
import { TextureCollector } from '../textures.ts';

/** A material for each `TextureFile`, then one without a texture. Undefined if none of the files is there. */
export async function readTextures(
  names: readonly string[],
  context: ReadContext,
  notes: string[],
): Promise<Appearance | undefined> {
  const files = new Map<string, Uint8Array | undefined>();
  for (const name of new Set(names)) files.set(name, await context.readSideFile(name, 'image'));
  if (![...files.values()].some(Boolean)) {
    notes.push(`${names[0]} not found: showing no texture`);
    return undefined;
  }
  const textures = new TextureCollector();
  const materials = names.map((name) => {
    const texture = textures.add(name, files.get(name), 'color', DEFAULT_MATERIAL.bodyColor);
    const bodyMap = { texture, wrapU: 'repeat', wrapV: 'repeat', uvTransform: [1, 0, 0, 0, -1, 1] } as const;
    return createMaterial({ name, bodyColor: WHITE, bodyMap });
  });
  return { materials: [...materials, DEFAULT_MATERIAL], loadTextures: () => textures.load(notes) };
}
