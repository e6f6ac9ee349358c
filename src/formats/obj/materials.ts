import { DEFAULT_MATERIAL } from '../../scene/material.ts';
import { counted, type ReadContext } from '../reader.ts';
import type { Appearance } from '../single-mesh.ts';
import { latin1, withoutByteOrderMark } from '../text/encoding.ts';
import { TextureCollector } from '../textures.ts';
import { withMaps } from './maps.ts';
import { type MtlEntry, materialOfEntry, parseMtl } from './mtl.ts';

/** The materials that an OBJ file names, in the order of `names`, from the libraries on its `mtllib` lines. */
export async function readMaterials(
  libraryLines: readonly string[],
  names: readonly string[],
  hasUvs: boolean,
  context: ReadContext,
  notes: string[],
): Promise<Appearance> {
  const { entries, missing } = await readLibraries(libraryLines, context);
  const unknown = names.filter((name) => name !== '' && !entries.has(name)).length;
  const outcome = unknown > 0 || entries.size === 0 ? ': using the default material' : '';
  const others = missing.length > 1 ? ` and ${counted(missing.length - 1, 'other file')}` : '';
  if (missing.length > 0) notes.push(`${missing[0]}${others} not found${outcome}`);
  else if (unknown > 0) notes.push(`${counted(unknown, 'material')} not defined${outcome}`);

  const textures = new TextureCollector();
  // Scanners write a library of one material, and may never say `usemtl`.
  const only = names.length === 1 && entries.size === 1 ? [...entries.values()][0] : undefined;
  const materials = names.map((name) => {
    const entry = entries.get(name) ?? (only?.maps.has('map_kd') ? only : undefined);
    if (!entry) return DEFAULT_MATERIAL;
    const material = materialOfEntry(entry);
    if (!hasUvs) return material;
    const readFile = async (file: string): Promise<Uint8Array | undefined> =>
      (entry.folder && (await context.readSideFile(entry.folder + file, 'image'))) ||
      context.readSideFile(file, 'image');
    return withMaps(material, entry, textures, readFile);
  });
  return { materials, loadTextures: () => textures.load(notes) };
}

async function readLibraries(lines: readonly string[], context: ReadContext) {
  const entries = new Map<string, MtlEntry & { folder: string }>();
  const missing: string[] = [];
  const parsed = new Set<string>();

  async function add(name: string): Promise<boolean> {
    const bytes = await context.readSideFile(name, 'material library');
    if (!bytes) return false;
    // Many names may lead to one file.
    if (parsed.size === parsed.add(latin1(bytes)).size) return true;
    const folder = name.slice(0, Math.max(name.lastIndexOf('/'), name.lastIndexOf('\\')) + 1);
    for (const [key, entry] of parseMtl(await withoutByteOrderMark(bytes))) entries.set(key, { ...entry, folder });
    return true;
  }

  // A line is one name that may hold spaces or, if there is no such file, several names.
  for (const line of lines) {
    if (line === '' || (await add(line))) continue;
    for (const name of line.split(/(?<=\.mtl"?) +/i)) if (!(await add(name))) missing.push(name);
  }
  return { entries, missing };
}
