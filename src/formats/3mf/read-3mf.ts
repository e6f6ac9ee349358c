import { getOrCreate } from '../../base/cached.ts';
import { InputError } from '../../base/errors.ts';
import type { Steps } from '../../base/steps.ts';
import { createMaterial, DEFAULT_MATERIAL, type Material } from '../../scene/material.ts';
import { createNode, createScene, type SceneNode } from '../../scene/scene.ts';
import { MAX_DEPTH } from '../limits.ts';
import { type ParsedModel, printableLine, type ReadContext, runWithPauses } from '../reader.ts';
import { Tally } from '../tally.ts';
import { Zip, type ZipEntry } from '../zip.ts';
import { type ModelObject, type ModelPart, type ObjectInstance, readModelPart } from './model-part.ts';
import { HELPER_NOTE, type MeshContext, type ObjectMesh, objectMesh } from './object-mesh.ts';
import { Omissions } from './omissions.ts';
import { Palette, type PropertyGroup, placeIn } from './palette.ts';
import { type Project, readProject } from './slicer.ts';
import { type Attributes, parseXml } from './xml.ts';

const isModel = ({ name }: ZipEntry): boolean => /\.model$/i.test(name);

/** The root part first, then those that it leads to. */
type Parts = ReadonlyMap<ZipEntry | undefined, ModelPart>;

type BuildContext = MeshContext & { readonly omissions: Omissions };

/** The entries that an XML entry names, in the attribute that `pathOf` picks. */
async function entriesNamedIn(
  zip: Zip,
  entry: ZipEntry | undefined,
  pathOf: (name: string, attributes: Attributes) => string | false | undefined,
): Promise<ZipEntry[]> {
  const paths: string[] = [];
  if (entry) await parseXml(zip, entry, { open: (name, attributes) => paths.push(pathOf(name, attributes) || '') });
  return paths.flatMap((path) => (path && zip.find(path)) || []);
}

const relatedEntries = (zip: Zip, type: string): Promise<ZipEntry[]> =>
  entriesNamedIn(zip, zip.find('_rels/.rels'), (_, { Type, Target }) => Type?.endsWith(`/${type}`) && Target);

/** Whether the relationships of an archive lead to a 3D model. */
export async function namesModelPart(bytes: Uint8Array): Promise<boolean> {
  try {
    return (await relatedEntries(new Zip(bytes), '3dmodel')).length > 0;
  } catch {
    return false;
  }
}

async function findRootEntry(zip: Zip): Promise<ZipEntry> {
  const [related] = await relatedEntries(zip, '3dmodel');
  const root = related ?? zip.find('3D/3dmodel.model') ?? [...zip.entries.values()].find(isModel);
  if (!root) throw new InputError('a ZIP archive, but not 3MF: it holds no model part');
  return root;
}

async function findEncryptedEntries(zip: Zip): Promise<Set<ZipEntry>> {
  const [keystore] = await relatedEntries(zip, 'keystore');
  return new Set(await entriesNamedIn(zip, keystore, (name, { path }) => name === 'resourcedata' && path));
}

async function readParts(zip: Zip, palette: Palette, context: ReadContext): Promise<Parts> {
  const totalBytes = [...zip.entries.values()].filter(isModel).reduce((sum, { size }) => sum + size, 1);
  let doneBytes = 0;
  function pause(byteCount: number): Promise<void> {
    doneBytes += byteCount;
    return context.progress(Math.min(doneBytes / totalBytes, 1));
  }

  const parts = new Map<ZipEntry, ModelPart>();
  const wanted = new Set([await findRootEntry(zip)]);
  const encrypted = await findEncryptedEntries(zip);
  for (const entry of wanted) {
    if (encrypted.has(entry)) throw new InputError(`${entry.name} is encrypted as 3MF secure content`);
    const part = await readModelPart(zip, entry, palette, pause);
    parts.set(entry, part);
    for (const { path } of [...part.build, ...[...part.objects.values()].flatMap((object) => object.components)]) {
      const other = path ? zip.find(path) : entry;
      if (!other) throw new InputError(`3MF refers to the part ${path}, which is not in the archive`);
      wanted.add(other);
    }
  }
  return parts;
}

/** Filament colors are shown only if several are used. A single one is just what the printer had loaded. */
function filamentGroup(project: Project | undefined, parts: Parts, palette: Palette): PropertyGroup | undefined {
  const used = new Set<number>();
  for (const object of project?.objects.values() ?? []) {
    const volumes = [...object.components.values(), ...object.runs].filter((volume) => !volume.isHelper);
    for (const volume of volumes.length > 0 ? volumes : [object]) used.add(volume.filament || object.filament || 1);
  }
  const objects = [...parts.values()].flatMap((part) => [...part.objects.values()]);
  if (!project?.filaments.length || (used.size < 2 && !objects.some(({ mesh }) => mesh?.filaments.length)))
    return undefined;
  const group = { first: palette.alphas.length, count: project.filaments.length };
  for (const color of project.filaments) palette.addHex(color);
  return group;
}

function* buildRoot(zip: Zip, parts: Parts, project: Project | undefined, shared: BuildContext): Steps<SceneNode> {
  const { palette, filaments, tally, omissions } = shared;
  const [rootPart] = parts.values();
  const meshes = new Map<ModelObject, ObjectMesh>();
  const nodes = new Map<ModelObject, Map<number, SceneNode>>();
  const materials = new Map<number, Material>();
  const ancestors = new Set<ModelObject>();

  function materialOf(filament: number): Material | undefined {
    const place = placeIn(filaments, filament - 1);
    if (place === undefined) return undefined;
    const fields = { name: `filament ${filament}`, bodyColor: palette.colorAt(place) };
    return getOrCreate(materials, filament, () => createMaterial(fields));
  }

  function* objectNode(object: ModelObject, part: ModelPart, inherited: number): Steps<SceneNode> {
    if (ancestors.has(object)) throw new InputError(`a cycle of components: 3MF object ${object.id} contains itself`);
    if (ancestors.add(object).size > MAX_DEPTH) throw new InputError('too large: nested over 1,000 components deep');
    const settings = part === rootPart ? project?.objects.get(object.id) : undefined;
    const filament = settings?.filament || inherited;
    const children: SceneNode[] = [];
    for (const component of object.components) {
      const volume = settings?.components.get(component.id);
      if (volume?.isHelper) tally.add(HELPER_NOTE);
      // Only a slicer's own objects hand a filament down, or nested objects would be built once for each.
      else children.push(yield* placedNode(component, part, volume?.filament || (settings ? filament : 1)));
    }
    ancestors.delete(object);

    const name = printableLine(settings?.name ?? object.name);
    const lists = object.mesh;
    const isEmpty = children.length === 0 && !lists?.corners.length && !lists?.beams.length;
    if (isEmpty && object.hasUnread) omissions.add(object, ['shape']);
    const made = lists && (meshes.get(object) ?? (yield* objectMesh(object, lists, part, settings, shared)));
    omissions.add(object, object.omissions);
    if (!made) return createNode({ name, children });
    meshes.set(object, made);
    yield;
    const base = materialOf(filament) ?? made.own ?? DEFAULT_MATERIAL;
    const mesh = made.mesh.positions.length > 0 ? made.mesh : undefined;
    return createNode({ name, children, mesh, materials: [base, ...made.textured] });
  }

  function* placedNode({ id, path, matrix }: ObjectInstance, from: ModelPart, filament: number): Steps<SceneNode> {
    const part = path ? parts.get(zip.find(path)) : from;
    const object = part?.objects.get(id);
    if (!part || !object) throw new InputError(`3MF refers to object ${id}, which does not exist`);
    const key = placeIn(filaments, filament - 1) === undefined ? 1 : filament;
    const byFilament = getOrCreate(nodes, object, () => new Map<number, SceneNode>());
    const node = byFilament.get(key) ?? (yield* objectNode(object, part, key));
    byFilament.set(key, node);
    return createNode({ ...node, matrix });
  }

  const children: SceneNode[] = [];
  for (const item of rootPart.build) children.push(yield* placedNode(item, rootPart, 1));
  return createNode({ children });
}

export async function read3mf(bytes: Uint8Array, context: ReadContext): Promise<ParsedModel> {
  const zip = new Zip(bytes);
  const [palette, tally, omissions] = [new Palette(), new Tally(), new Omissions()];
  const parts = await readParts(zip, palette, context);
  const project = await readProject(zip);
  const shared = { palette, tally, omissions, filaments: filamentGroup(project, parts, palette) };
  const root = await runWithPauses(buildRoot(zip, parts, project, shared), context);

  const [{ units = 'millimeter' }] = parts.values();
  const notes = [...omissions.notes(), ...[...parts.values()].flatMap((part) => part.notes), ...tally.notes()];
  if ([...parts.values()].some((part) => (part.units ?? units) !== units))
    notes.push(`the model parts declare different units: all are read in that of the first, ${units}`);
  if (!project) notes.push("the slicer's settings are damaged: shown without them");
  const isSliced = [...zip.entries.keys()].some((name) => name.endsWith('.gcode'));
  if (isSliced && root.children.length === 0) notes.unshift('this is a sliced plate, which holds only G-code');
  const { textures } = palette;
  const scene = createScene(root, { view: { up: 'z' } });
  return {
    format: '3mf',
    scene,
    units: printableLine(units),
    notes,
    loadTextures: (backlog) => textures.load(notes, backlog),
  };
}
