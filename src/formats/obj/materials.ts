import { DEFAULT_MATERIAL, type Material } from '../../scene/material.ts';
import { counted, type ReadContext } from '../reader.ts';
import { withoutByteOrderMark } from '../text/encoding.ts';
import { type MtlEntry, materialOfEntry, parseMtl } from './mtl.ts';

/** The materials that an OBJ file names, in the order of `names`, from the libraries on its `mtllib` lines. */
export async function readMaterials(
  libraryLines: readonly string[],
  names: readonly string[],
  context: ReadContext,
  notes: string[],
): Promise<{ materials: Material[] }> {
  const entries = new Map<string, MtlEntry>();
  const missing: string[] = [];
  for (const line of libraryLines) {
    for (const [name, bytes] of await readLibraries(line, context)) {
      if (!bytes) missing.push(name);
      else for (const [key, entry] of parseMtl(await withoutByteOrderMark(bytes))) entries.set(key, entry);
    }
  }
  const unknown = names.filter((name) => name !== '' && !entries.has(name)).length;
  const outcome = unknown > 0 || entries.size === 0 ? ': using the default material' : '';
  const others = missing.length > 1 ? ` and ${counted(missing.length - 1, 'other file')}` : '';
  if (missing.length > 0) notes.push(`${missing[0]}${others} not found${outcome}`);
  else if (unknown > 0) notes.push(`${counted(unknown, 'material')} not defined${outcome}`);

  const materials = names.map((name) => {
    const entry = entries.get(name);
    return entry ? materialOfEntry(entry) : DEFAULT_MATERIAL;
  });
  return { materials };
}

/** A line is one name that may hold spaces or, if there is no such file, several names. */
async function readLibraries(line: string, context: ReadContext): Promise<Map<string, Uint8Array | undefined>> {
  const whole = await context.readSideFile(line);
  const names = line.split(/(?<=\.mtl"?)\s+/i);
  if (whole || names.length === 1) return new Map(line ? [[line, whole]] : []);
  const libraries = new Map<string, Uint8Array | undefined>();
  for (const name of names) libraries.set(name, await context.readSideFile(name));
  return libraries;
}
