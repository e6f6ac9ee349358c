import { getOrCreate } from '../../base/cached.ts';
import { DEFAULT_MATERIAL, type Material } from '../../scene/material.ts';
import { createNode, type SceneNode } from '../../scene/scene.ts';
import type { MergedShapes } from './shapes.ts';

/** A material on its way down the hierarchy. */
interface Coat {
  readonly material: Material;
  /** Whether it also covers the parts that have their own, as a material given to a model does. */
  readonly coversAll: boolean;
}

/** What the nodes of a description say about materials, before that is handed down. */
export interface MaterialAssignments {
  readonly coats: Map<SceneNode, Coat>;
  readonly shapes: Map<SceneNode, MergedShapes>;
}

/**
 * Gives each part that has the default material the nearest one above it. A shared node is copied once for each
 * material that reaches it, and the copies share its mesh.
 */
export function inheritMaterials(root: SceneNode, { coats, shapes }: MaterialAssignments): SceneNode {
  const [painters, coveringPainters] = [new Map<Material, Painter>(), new Map<Material, Painter>()];
  type Painter = (node: SceneNode) => SceneNode;

  const painterOf = (coat: Coat): Painter =>
    getOrCreate(coat.coversAll ? coveringPainters : painters, coat.material, () => createPainter(coat));

  function createPainter({ material, coversAll }: Coat): Painter {
    const nodes = new Map<SceneNode, SceneNode>();
    // The many nodes of a model share one long list.
    const lists = new Map<readonly Material[], Material[]>();
    const paintList = (list: readonly Material[]): Material[] =>
      getOrCreate(lists, list, () => list.map((own) => (coversAll || own === DEFAULT_MATERIAL ? material : own)));
    const paint: Painter = (node) =>
      getOrCreate(nodes, node, () =>
        createNode({
          ...node,
          mesh: shapes.get(node)?.meshUnder(material) ?? node.mesh,
          materials: node.mesh ? paintList(node.materials) : node.materials,
          children: node.children.map((child) => {
            const coat = coats.get(child);
            return (coat ? painterOf(coat) : paint)(child);
          }),
        }),
      );
    return paint;
  }

  return painterOf({ material: DEFAULT_MATERIAL, coversAll: false })(root);
}
