import { counted } from '../../base/words.ts';
import type { Mesh } from '../../geometry/mesh.ts';
import { DEFAULT_MATERIAL } from '../../scene/material.ts';
import { absenceNotes, firstAndOthers, readOrRefusal } from '../absent-files.ts';
import type { ContentReader } from '../content.ts';
import type { ReadContext, RefusalError } from '../reader.ts';
import type { Appearance } from '../single-mesh.ts';
import { TextureCollector } from '../textures.ts';
import { type Libraries, placesOf } from './libraries.ts';
import { blendIfSoft, withMaps } from './maps.ts';
import { materialOfEntry } from './mtl.ts';
import { omissionNotes } from './omissions.ts';

/** What exporters write for faces that have no material. */
const NO_MATERIAL = /^(|\(null\)|none|default|off)$/i;

/** The materials that an OBJ file names, in the order of `names`. */
export function appearanceOf(
  mesh: Mesh,
  names: readonly string[],
  libraries: Libraries,
  context: ReadContext,
  notes: string[],
): Appearance {
  // Scanners write a library of one material, and may never say `usemtl`.
  const isImplied = names.length === 1 && libraries.entries.size === 1 && libraries.hasColorMaps;
  const entries = isImplied ? [...libraries.entries.values()] : names.map((name) => libraries.entries.get(name));
  const textures = new TextureCollector();
  const materials = entries.map((entry) => {
    if (!entry) return DEFAULT_MATERIAL;
    const material = materialOfEntry(entry);
    return mesh.uvs
      ? withMaps(material, entry, textures, (file, read) => readMap(file, entry.folder, context, read))
      : material;
  });

  const used = [...new Set(mesh.parts.map(({ material }) => material))];
  const usedEntries = used.flatMap((i) => entries[i] ?? []);
  const unknownCount = used.filter((i) => !entries[i] && !NO_MATERIAL.test(names[i])).length;
  const usedMaterials = used.map((i) => materials[i]);
  notes.push(...libraryNotes(libraries, unknownCount), ...omissionNotes(usedEntries, usedMaterials, !!mesh.uvs));
  return {
    materials,
    loadTextures: (backlog) => textures.load(notes, backlog).then(() => materials.forEach(blendIfSoft)),
  };
}

/** A refusal counts only if no other place has the picture. */
async function readMap(
  file: string,
  folder: string,
  context: ReadContext,
  read: ContentReader,
): Promise<Uint8Array | undefined> {
  let refusal: RefusalError | undefined;
  for (const place of placesOf(file, folder)) {
    const outcome = await readOrRefusal(place, 'image', context, read);
    if (outcome instanceof Uint8Array) return outcome;
    refusal ??= outcome;
  }
  if (refusal) throw refusal;
  return undefined;
}

function libraryNotes({ entries, outcomes, nonLibraries }: Libraries, unknownCount: number): string[] {
  const consequence = unknownCount > 0 || entries.size === 0 ? ': using the default material' : '';
  const notes = absenceNotes(outcomes, consequence);
  if (nonLibraries.length > 0) notes.push(`no material library in ${firstAndOthers(nonLibraries)}${consequence}`);
  if (notes.length === 0 && unknownCount > 0)
    notes.push(`${counted(unknownCount, 'material')} not defined${consequence}`);
  return notes;
}
