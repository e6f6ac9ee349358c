import { cached, getOrCreate } from '../base/cached.ts';
import { hasOwnColors } from '../geometry/attributes.ts';
import { type Mesh, NO_VALUE, type Part } from '../geometry/mesh.ts';
import { withParts } from '../geometry/submesh.ts';
import type { Rgb } from '../image/color.ts';
import { createMaterial, type Material } from './material.ts';
import { createNode, type Scene, type SceneNode } from './scene.ts';

/** A part of a mesh in a node. All instances of that node share it. */
export interface ScenePart {
  /** The part's, the node's or the material's. It may be empty, and need not be unique. */
  readonly name: string;
  readonly material: Material;
  readonly node: SceneNode;
  readonly part: Part;
}

/** In the order of the file. */
export const partsOf = cached((scene: Scene): readonly ScenePart[] => {
  const found: ScenePart[] = [];
  const seen = new Set<SceneNode>();
  function walk(node: SceneNode, inherited: string): void {
    if (seen.has(node)) return;
    seen.add(node);
    for (const part of node.mesh?.parts ?? []) {
      const material = node.materials[part.material];
      found.push({ name: part.name || node.name || inherited || material.name, material, node, part });
    }
    for (const child of node.children) walk(child, node.name || inherited);
  }
  walk(scene.root, '');
  return found;
});

/** How a part is to look. With neither, it stays as it is. */
export interface Look {
  readonly isHidden?: boolean;
  readonly color?: Rgb;
}

/** The name of the material of a part that was given a color. */
export const PAINT_MATERIAL_NAME = 'ttymesh paint';

/** The scene with each of its parts as `looks` has it, in the order of `partsOf`. What does not change is shared. */
export function withLooks(scene: Scene, looks: readonly Look[]): Scene {
  const looksByNode = new Map<SceneNode, Look[]>();
  partsOf(scene).forEach(({ node }, i) => {
    getOrCreate(looksByNode, node, () => []).push(looks[i]);
  });
  const changed = new Map<SceneNode, SceneNode>();
  const change = (node: SceneNode): SceneNode =>
    getOrCreate(changed, node, () =>
      createNode({ ...node, ...restyled(node, looksByNode.get(node) ?? []), children: node.children.map(change) }),
    );
  return { ...scene, root: change(scene.root) };
}

function restyled({ mesh, materials }: SceneNode, looks: readonly Look[]): Partial<SceneNode> {
  if (!mesh || !looks.some(({ isHidden, color }) => isHidden || color)) return {};
  if (looks.every(({ isHidden }) => isHidden)) return { mesh: undefined, deformation: undefined };
  const own = mesh.parts.map(({ material }, i) => {
    const { color } = looks[i];
    return color ? createMaterial({ name: PAINT_MATERIAL_NAME, bodyColor: color }) : materials[material];
  });
  if (mesh.parts.length === 1 && !hasOwnColors(mesh)) return { materials: materials.map(() => own[0]) };
  return { mesh: meshFor(mesh, looks), materials: own };
}

const lastMesh = new WeakMap<Mesh, { key: string; mesh: Mesh }>();

/** Each part has a material of its own, so that a change from one color to another needs no new mesh. */
function meshFor(whole: Mesh, looks: readonly Look[]): Mesh {
  const key = looks.map(({ isHidden, color }) => (isHidden ? 'h' : color && hasOwnColors(whole) ? 'p' : '-')).join('');
  const last = lastMesh.get(whole);
  if (last?.key === key) return last.mesh;
  const parts = whole.parts.map((part, i) => ({ ...part, material: i })).filter((_, i) => !looks[i].isHidden);
  const splats = key.includes('p') ? undefined : whole.splats;
  const bare = { ...whole, bodyColors: colorsOutsidePaint(whole, looks), splats };
  const mesh = parts.length < looks.length ? withParts(bare, parts) : { ...bare, parts };
  lastMesh.set(whole, { key, mesh });
  return mesh;
}

/** Colors at the vertices would cover the paint. */
function colorsOutsidePaint({ bodyColors, triangles, parts }: Mesh, looks: readonly Look[]): Mesh['bodyColors'] {
  const painted = parts.filter((_, i) => looks[i].color);
  if (!bodyColors || painted.length === 0) return bodyColors;
  if (painted.length === parts.length) return undefined;
  const indices = (bodyColors.indices ?? triangles).slice();
  for (const part of painted) indices.fill(NO_VALUE, part.triangles.start * 3, part.triangles.end * 3);
  return { values: bodyColors.values, indices };
}
