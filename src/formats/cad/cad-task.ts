// What the worker does: from the bytes of a CAD file to a tree of meshes.
import { getOrCreate } from '../../base/cached.ts';
import { InputError } from '../../base/errors.ts';
import type { Mesh } from '../../geometry/mesh.ts';
import type { Rgb } from '../../image/color.ts';
import type { Matrix } from '../../math/matrix.ts';
import { MAX_DEPTH } from '../limits.ts';
import { CUT_OFF_NOTE } from '../single-mesh.ts';
import { Tally } from '../tally.ts';
import { latin1 } from '../text/encoding.ts';
import { meshOfBody, UNMESHED_NOTE } from './body-mesh.ts';
import type { CadFormat } from './formats.ts';
import { type KernelNode, type KernelResult, runKernel } from './kernel.ts';
import { type Assembly, type Product, readAssembly } from './step-assembly.ts';
import { StepFile, stepList } from './step-file.ts';
import { igesUnit, MILLIMETER, unitChanges } from './units.ts';

export interface CadFile {
  readonly format: CadFormat;
  readonly bytes: Uint8Array;
}

/** Instances share their children. */
export interface CadNode {
  readonly name: string;
  readonly children: readonly CadNode[];
  readonly matrix?: Matrix;
  readonly mesh?: Mesh;
  readonly color?: Rgb;
  /** Another file, which holds the shape. */
  readonly file?: string;
}

export interface CadModel {
  readonly root: CadNode;
  /** The length of the unit, if the file says. */
  readonly meters?: number;
  readonly notes: string[];
}

/** What the kernel calls a shape that has no name, when it reads one and when it writes one. */
const NO_NAME = /^(COMPOUND|COMPSOLID|SOLID|SHELL|FACE|ASSEMBLY|=>.*)$/;
const WRITERS_NAME = /^Open CASCADE STEP translator [\d.]+ /;

const ownName = (name: string): string => (NO_NAME.test(name) ? '' : name.replace(WRITERS_NAME, 'part '));

const hasContent = ({ mesh, file, children }: CadNode): boolean => !!(mesh || file) || children.length > 0;

/** Tells apart those of one name, as CAD programs do: `bolt:1`, `bolt:2`. */
function numbered(nodes: readonly CadNode[]): CadNode[] {
  const counts = new Map<string, number>();
  const places = nodes.map(({ name }) => counts.set(name, (counts.get(name) ?? 0) + 1).get(name));
  return nodes.map((node, i) =>
    node.name && counts.get(node.name) !== 1 ? { ...node, name: `${node.name}:${places[i]}` } : node,
  );
}

/** A node with a single body is that body. Bodies without names take the node's. */
function joined(name: string, given: readonly CadNode[]): CadNode {
  const children = given.filter(hasContent);
  const isOwnBody = (child: CadNode): boolean => !!child.mesh && !child.matrix;
  if (children.length === 1 && isOwnBody(children[0])) return { ...children[0], name: name || children[0].name };
  const named = children.map((child) => (isOwnBody(child) ? { ...child, name: child.name || name || 'body' } : child));
  return { name, children: numbered(named) };
}

function treeOf(result: KernelResult, meters: number | undefined, tally: Tally, nameOf = ownName) {
  const bodies = (result.meshes ?? []).map((body) => ({
    ...meshOfBody(body, MILLIMETER / (meters ?? MILLIMETER), tally),
    name: nameOf(body.name),
    children: [],
  }));
  return function nodeOf({ name, meshes, children }: KernelNode): CadNode {
    const own = meshes.map((index) => bodies[index]);
    return joined(nameOf(name), [...own, ...children.map(nodeOf)]);
  };
}

/** Places the shapes that the kernel made of the products. */
function assembled({ products, roots, meters }: Assembly, result: KernelResult, tally: Tally): CadNode {
  const nodeOf = treeOf(result, meters, tally, (name) => ownName(products.get(name)?.name ?? name));
  const shapes = new Map<Product | undefined, CadNode[]>();
  for (const shape of result.root?.children ?? [])
    getOrCreate(shapes, products.get(shape.name), () => []).push(nodeOf(shape));
  const nodes = new Map<Product, CadNode>();
  const ancestors = new Set<Product>();

  function productNode(product: Product): CadNode {
    const { name, components, files } = product;
    if (ancestors.has(product)) throw new InputError(`a cycle of components: ${name} contains itself`);
    if (ancestors.add(product).size > MAX_DEPTH) throw new InputError('too large: nested over 1,000 components deep');
    const children = components.map(({ product, matrix }) => ({ ...once(product), matrix }));
    ancestors.delete(product);
    const own = (shapes.get(product) ?? []).filter(hasContent);
    if (own.length + children.length === 0) return { name, children, file: files[0] };
    return own.length === 1 && children.length === 0 ? own[0] : joined(ownName(name), [...own, ...children]);
  }
  const once = (product: Product): CadNode => getOrCreate(nodes, product, () => productNode(product));

  const children = [...roots.map(once), ...(shapes.get(undefined) ?? [])];
  for (const product of products.values()) {
    // Nothing leads to a product that is in a cycle, or in an assembly that was left to the kernel.
    if (nodes.has(product)) continue;
    once(product);
    children.push(...(shapes.get(product) ?? []));
    tally.add('left out {part} in other files', Math.min(product.files.length, shapes.has(product) ? 0 : 1));
  }
  return { name: '', children };
}

async function meshStep(text: string, tally: Tally): Promise<CadModel> {
  const file = new StepFile(text);
  const assembly = readAssembly(file);
  const result = await runKernel('step', file.edited(new Map([...assembly.changes, ...unitChanges(file)]))).catch(
    (error) => {
      throw file.isCutOff && error instanceof InputError ? new InputError('the STEP file is cut off') : error;
    },
  );
  const root = assembled(assembly, result, tally);

  const faces = new Set(file.all('CLOSED_SHELL', 'OPEN_SHELL').flatMap((id) => stepList(file.fields(id)[1])));
  const meshed = (result.meshes ?? []).reduce((sum, body) => sum + body.brep_faces.length, 0);
  tally.add(UNMESHED_NOTE, faces.size - meshed);
  const count = (...types: string[]): number => file.all(...types).length;
  tally.add('left out {tessellated shape}: only exact surfaces are read', count('TESSELLATED_SHAPE_REPRESENTATION'));
  tally.add(
    'left out {wireframe}: only surfaces are drawn',
    count('GEOMETRICALLY_BOUNDED_WIREFRAME_SHAPE_REPRESENTATION', 'EDGE_BASED_WIREFRAME_SHAPE_REPRESENTATION'),
  );
  tally.add('ignored {color} for single instances', count('CONTEXT_DEPENDENT_OVER_RIDING_STYLED_ITEM'));
  const isDamaged = result.isDamaged || file.countMissing() > 0;
  const damage = isDamaged ? ['the file is damaged: showing what could be read'] : [];
  return { root, meters: assembly.meters, notes: file.isCutOff ? [CUT_OFF_NOTE] : damage };
}

/** For IGES and BREP, which the kernel assembles. */
async function meshWhole(format: CadFormat, text: string, tally: Tally, meters?: number): Promise<CadModel> {
  const result = await runKernel(format, Buffer.from(text, 'latin1'));
  const root = treeOf(result, meters, tally)(result.root ?? { name: '', meshes: [], children: [] });
  return { root, meters, notes: result.meshes?.length ? [] : ['the file has no surfaces, and curves are not drawn'] };
}

async function meshIges(text: string, tally: Tally): Promise<CadModel> {
  const records = text.match(/[^\r\n]{1,80}/g) ?? [];
  if (records[0]?.[72] !== 'S' && records[0]?.[72] !== 'G')
    throw new InputError('not an IGES file of 80-column records');
  if (!records.some((record) => record[72] === 'T')) throw new InputError('the IGES file is cut off');
  const { meters, scale } = igesUnit(records);
  const model = await meshWhole('iges', `${records.join('\n')}\n`, tally, meters);
  if (scale !== 1) model.notes.push(`the file says that it is drawn at ${scale} times the real size`);
  return model;
}

async function meshBrep(text: string, tally: Tally): Promise<CadModel> {
  if (/^\s*Open CASCADE/.test(text)) throw new InputError('binary BREP is not supported: save it as text, or as STEP');
  // Each shape ends with a star, and then comes the root. The kernel would wait for ever for one that is missing.
  const count = Number(/^TShapes\s+(\d+)/m.exec(text)?.[1]);
  const isWhole =
    (text.match(/\*/g)?.length ?? 0) >= count && /^\*\s+[-+ie]\d+ +\d/.test(text.slice(text.lastIndexOf('*')));
  if (!isWhole) throw new InputError('the BREP file is cut off or damaged');
  return meshWhole('brep', text.replace(/\r\n?/g, '\n'), tally);
}

export async function meshCad({ format, bytes }: CadFile): Promise<CadModel> {
  const tally = new Tally();
  const model = await { step: meshStep, iges: meshIges, brep: meshBrep }[format](latin1(bytes), tally);
  return { ...model, notes: [...model.notes, ...tally.notes()] };
}
