import { getOrCreate } from '../../base/cached.ts';
import { InputError } from '../../base/errors.ts';
import { counted } from '../../base/words.ts';
import { createMesh } from '../../geometry/mesh.ts';
import { scaling } from '../../math/matrix.ts';
import { createMaterial, DEFAULT_MATERIAL, type Material } from '../../scene/material.ts';
import { createNode, createScene, type SceneNode } from '../../scene/scene.ts';
import { unitFactor, unitOfMeters } from '../../scene/units.ts';
import { type ParsedModel, printableLine, type ReadContext } from '../reader.ts';
import { latin1, withoutByteOrderMark } from '../text/encoding.ts';
import type { CadNode } from './cad-tree.ts';
import type { CadFormat } from './formats.ts';
import { meshInThread } from './kernel-thread.ts';

/** The kernel has 2 GiB of memory, and needs many times a file's size. */
const MAX_MEGABYTES = 250;

/** A `.stpZ` file is gzip, which is undone before any reader sees it, or else a ZIP archive. */
async function unzipped(bytes: Uint8Array): Promise<Uint8Array> {
  if (latin1(bytes.subarray(0, 2)) !== 'PK') return bytes;
  const zip = new (await import('../zip.ts')).Zip(bytes);
  const names = [...zip.entries.keys()].filter((name) => /^(?!__macosx).*\.(ste?p|p21)$/.test(name));
  const file = names.length === 1 && (await zip.read(names[0]));
  if (!file) throw new InputError(`a ZIP archive with ${counted(names.length, 'STEP file')}: unpack it first`);
  return file;
}

/** Makes scene nodes, and reads the other files that an assembly names. */
class NodeMaker {
  readonly notes: string[] = [];
  /** Why each of those files could not be read. */
  readonly failures = new Set<string>();
  private readonly made = new Map<readonly CadNode[], SceneNode[]>();
  private readonly materials = new Map<string, Material>();
  private readonly context: ReadContext;
  private readonly units?: string;

  constructor(context: ReadContext, units?: string) {
    this.context = context;
    this.units = units;
  }

  async node({ name, matrix, mesh, color, file, children }: CadNode): Promise<SceneNode> {
    const material = color && getOrCreate(this.materials, String(color), () => createMaterial({ bodyColor: color }));
    return createNode({
      name: printableLine(name),
      matrix,
      mesh: mesh && createMesh(mesh),
      materials: [material ?? DEFAULT_MATERIAL],
      children: file ? await this.external(file) : await this.children(children),
    });
  }

  private async children(children: readonly CadNode[]): Promise<SceneNode[]> {
    const nodes = this.made.get(children) ?? [];
    this.made.set(children, nodes);
    for (const child of children.slice(nodes.length)) nodes.push(await this.node(child));
    return nodes;
  }

  private async external(file: string): Promise<SceneNode[]> {
    try {
      const { scene, units, notes } = await this.context.readModel(file);
      this.notes.push(...notes.map((note) => `${file}: ${note}`));
      const factor = unitFactor(units, this.units);
      // A lone body takes the assembly's name for it. In its own file, it is often just `Part1`.
      const [only, other] = scene.root.children;
      const root = only?.mesh && !other ? createNode({ ...only, name: '' }) : scene.root;
      return [createNode({ matrix: scaling([factor, factor, factor]), children: [root] })];
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      this.failures.add(error.message);
      return [];
    }
  }
}

export async function readCad(format: CadFormat, packed: Uint8Array, context: ReadContext): Promise<ParsedModel> {
  const bytes = await withoutByteOrderMark(await unzipped(packed));
  if (bytes.length > MAX_MEGABYTES * 1e6) throw new InputError(`too large: a CAD file of over ${MAX_MEGABYTES} MB`);
  const model = await meshInThread({ format, bytes }, context);
  await context.progress(1);
  const units = model.meters ? unitOfMeters(model.meters) : undefined;
  const maker = new NodeMaker(context, units);
  const scene = createScene(await maker.node(model.root), { view: { up: 'z' } });
  const [failure] = maker.failures;
  const absent =
    failure && `left out ${counted(maker.failures.size, 'file')} of the assembly (${failure.replaceAll(': ', ', ')})`;
  const notes = [...(absent ? [absent] : []), ...model.notes, ...maker.notes];
  return { format, scene, units, notes, loadTextures: async () => {} };
}
