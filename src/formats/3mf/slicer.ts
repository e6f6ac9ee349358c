// PrusaSlicer, Bambu Studio and OrcaSlicer keep what the parts of an object are for beside the standard model.
import { InputError } from '../../base/errors.ts';
import type { Zip } from '../zip.ts';
import { type Attributes, parseXml } from './xml.ts';

/** What the settings say of an object, or of one volume in it. */
export interface Settings {
  name?: string;
  /** From 1. With 0, that of whatever holds it. */
  filament: number;
  /** A modifier, a negative volume or a support blocker or enforcer, none of which is printed. */
  isHelper: boolean;
}

export interface ObjectSettings extends Settings {
  /** Bambu Studio's volumes are components. These are by their object's id. */
  readonly components: Map<number, Settings>;
  /** PrusaSlicer's volumes are runs of triangles. */
  readonly runs: (Settings & { first: number; last: number })[];
}

export interface Project {
  /** By the id in the root part. */
  readonly objects: ReadonlyMap<number, ObjectSettings>;
  /** Hex colors. */
  readonly filaments: readonly string[];
}

async function readObjects(zip: Zip): Promise<Project['objects']> {
  const objects = new Map<number, ObjectSettings>();
  const entry = zip.find('Metadata/model_settings.config') ?? zip.find('Metadata/Slic3r_PE_model.config');
  let object: ObjectSettings | undefined;
  let current: Settings | undefined;

  function open(name: string, { id, subtype = 'normal_part', firstid, lastid, key, value }: Attributes): void {
    if (name === 'object') {
      object = { filament: 0, isHelper: false, components: new Map(), runs: [] };
      current = object;
      objects.set(Number(id), object);
    } else if (name === 'part') {
      current = { filament: 0, isHelper: subtype !== 'normal_part' };
      object?.components.set(Number(id), current);
    } else if (name === 'volume') {
      const run = { filament: 0, isHelper: false, first: Number(firstid), last: Number(lastid) };
      object?.runs.push(run);
      current = run;
    } else if (name === 'metadata' && current) {
      if (key === 'name') current.name = value;
      if (key === 'extruder') current.filament = Number(value) || 0;
      if (key === 'volume_type') current.isHelper = value !== 'ModelPart';
      if (key === 'modifier') current.isHelper = value === '1';
    }
  }
  function close(name: string): void {
    if (name === 'object') object = undefined;
    if (['object', 'part', 'volume'].includes(name)) current = object;
  }

  if (entry) await parseXml(zip, entry, { open, close });
  return objects;
}

async function readFilaments(zip: Zip): Promise<string[]> {
  const bambu = await zip.read('Metadata/project_settings.config');
  if (bambu) {
    const colors: unknown = JSON.parse(bambu.toString())?.filament_colour;
    return Array.isArray(colors) ? colors.map(String) : [];
  }
  const prusa = String((await zip.read('Metadata/Slic3r_PE.config')) ?? '');
  const listOf = (key: string): string[] =>
    new RegExp(`^; ${key}_colour = (.*)`, 'm').exec(prusa)?.[1].replaceAll('"', '').split(';') ?? [];
  const extruders = listOf('extruder');
  return listOf('filament').map((color, i) => extruders[i] || color);
}

/** Undefined if the settings are damaged, which leaves the model itself whole. */
export async function readProject(zip: Zip): Promise<Project | undefined> {
  try {
    return { objects: await readObjects(zip), filaments: await readFilaments(zip) };
  } catch (error) {
    if (error instanceof InputError || error instanceof SyntaxError) return undefined;
    throw error;
  }
}
