import { InputError } from '../base/errors.ts';
import { counted } from '../base/words.ts';
import type { SceneNode } from '../scene/scene.ts';

/** Triangles, lines and points, with every instance counted. */
const MAX_PRIMITIVES = 100_000_000;
export const MAX_DEPTH = 1000;
const MAX_INSTANCES = 10_000_000;
export const MAX_UNPACKED_BYTES = 2 ** 32;

export function checkPrimitiveCount(count: number): void {
  if (count > MAX_PRIMITIVES) throw new InputError('too large: over 100 million triangles, lines and points');
}

export function checkDepth(depth: number): void {
  if (depth > MAX_DEPTH) throw new InputError(`too large: nested over ${counted(MAX_DEPTH, 'node')} deep`);
}

/** Refuses a decompression bomb. Call it as data is unpacked, with the packed bytes that have been read for it. */
export function checkUnpackedSize(unpackedBytes: number, packedBytes: number): void {
  if (unpackedBytes > MAX_UNPACKED_BYTES) throw new InputError('too large: unpacks to over 4 GiB');
  if (unpackedBytes > 100e6 && unpackedBytes > 200 * packedBytes) {
    throw new InputError('too large: unpacks to over 200 times its size');
  }
}

/** What a node and everything under it amount to. */
interface Totals {
  depth: number;
  instances: number;
  primitives: number;
}

/**
 * Refuses cycles and scenes past the limits, in time that is linear in the distinct nodes, however often they are
 * shared. Returns those nodes, and the count of primitives after instancing.
 */
export function checkSceneLimits(root: SceneNode): { nodes: SceneNode[]; primitives: number } {
  // A node is listed without totals while it is being walked.
  const totalsOf = new Map<SceneNode, Totals | undefined>();

  function measure(node: SceneNode, level: number): Totals {
    const known = totalsOf.get(node);
    if (known) return known;
    if (totalsOf.has(node)) throw new InputError(`a cycle of nodes: ${node.name || 'a node'} contains itself`);
    checkDepth(level);
    totalsOf.set(node, undefined);
    const { mesh } = node;
    const primitives = mesh ? mesh.triangles.length / 3 + mesh.lines.length / 2 + mesh.points.length : 0;
    const totals = { depth: 0, instances: 1, primitives };
    for (const child of node.children) {
      const below = measure(child, level + 1);
      totals.depth = Math.max(totals.depth, below.depth + 1);
      totals.instances += below.instances;
      totals.primitives += below.primitives;
    }
    checkDepth(totals.depth);
    if (totals.instances > MAX_INSTANCES) throw new InputError('too large: over 10 million node instances');
    checkPrimitiveCount(totals.primitives);
    totalsOf.set(node, totals);
    return totals;
  }

  const { primitives } = measure(root, 0);
  return { nodes: [...totalsOf.keys()], primitives };
}
