// Puts the kernel's bodies together as the file's assembly has them.
import { getOrCreate } from '../../base/cached.ts';
import { InputError } from '../../base/errors.ts';
import type { Mesh } from '../../geometry/mesh.ts';
import type { Rgb } from '../../image/color.ts';
import type { Matrix } from '../../math/matrix.ts';
import { MAX_DEPTH } from '../limits.ts';
import type { Tally } from '../tally.ts';
import { meshOfBody } from './body-mesh.ts';
import type { KernelNode, KernelResult } from './kernel.ts';
import type { Product, StepAssembly, StepComponent } from './step-assembly.ts';
import { MILLIMETER } from './step-units.ts';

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

export const INSTANCE_COLOR_NOTE = 'ignored {color} for a piece of a single instance';

/** What the kernel calls a shape that has no name, when it reads one and when it writes one. */
const NO_NAME = /^(COMPOUND|COMPSOLID|SOLID|SHELL|FACE|ASSEMBLY|=>.*|Open CASCADE STEP translator .*)$/;

const ownName = (name: string): string => (NO_NAME.test(name) ? '' : name);

const hasContent = ({ mesh, file, children }: CadNode): boolean => !!(mesh || file) || children.length > 0;

/** Tells apart those of one name, as CAD programs do: `bolt:1`, `bolt:2`. */
function numbered(nodes: readonly CadNode[]): CadNode[] {
  const counts = new Map<string, number>();
  const places = nodes.map(({ name }) => counts.set(name, (counts.get(name) ?? 0) + 1).get(name));
  return nodes.map((node, i) =>
    node.name && counts.get(node.name) !== 1 ? { ...node, name: `${node.name}:${places[i]}` } : node,
  );
}

/** A node with a single body is that body. Children without names take the node's. */
function joined(name: string, given: readonly CadNode[]): CadNode {
  const children = given.filter(hasContent);
  const isOwnBody = (child: CadNode): boolean => !!child.mesh && !child.matrix;
  if (children.length === 1 && isOwnBody(children[0])) return { ...children[0], name: name || children[0].name };
  const named = children.map((child) => ({
    ...child,
    name: child.name || name || (children.length > 1 ? 'body' : ''),
  }));
  return { name, children: numbered(named) };
}

/** `done` keeps what was shared shared. */
function painted(node: CadNode, color: Rgb, done = new Map<readonly CadNode[], CadNode[]>()): CadNode {
  const children = getOrCreate(done, node.children, () => node.children.map((child) => painted(child, color, done)));
  return { ...node, color, children };
}

/** What turns the nodes of this result into ours. */
export function nodeMakerFor(
  result: KernelResult,
  meters: number | undefined,
  tally: Tally,
  nameOf = ownName,
): (node: KernelNode) => CadNode {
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
export function assembled({ products, roots, meters }: StepAssembly, result: KernelResult, tally: Tally): CadNode {
  const nodeOf = nodeMakerFor(result, meters, tally, (name) => ownName(products.get(name)?.name ?? name));
  const shapes = new Map<Product | undefined, CadNode[]>();
  for (const shape of result.root?.children ?? [])
    getOrCreate(shapes, products.get(shape.name), () => []).push(nodeOf(shape));
  const nodes = new Map<Product, CadNode>();
  const ancestors = new Set<Product>();

  function productNode(product: Product): CadNode {
    const { name, components, files } = product;
    if (ancestors.has(product)) throw new InputError(`a cycle of components: ${name} contains itself`);
    if (ancestors.add(product).size > MAX_DEPTH) throw new InputError('too large: nested over 1,000 components deep');
    const children = components.map(instanceNode);
    ancestors.delete(product);
    const own = (shapes.get(product) ?? []).filter(hasContent);
    if (own.length + children.length === 0) return { name, children, file: files[0] };
    return own.length === 1 && children.length === 0 ? own[0] : joined(ownName(name), [...own, ...children]);
  }

  function instanceNode({ product, matrix, paint }: StepComponent): CadNode {
    const node = { ...once(product), matrix };
    if (!paint?.color) return node;
    if (node.mesh || !paint.isForSolid) return painted(node, paint.color);
    tally.add(INSTANCE_COLOR_NOTE);
    return node;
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
