// What a link's <visual> or <collision> shows.
import { cached, getOrCreate } from '../../base/cached.ts';
import { createMesh, type Mesh, type Part } from '../../geometry/mesh.ts';
import { type SolidKind, unitSolid } from '../../geometry/primitives.ts';
import { inOrder, type Matrix, scaling, translation } from '../../math/matrix.ts';
import { rotationAbout } from '../../math/rotation.ts';
import { scale, type Vec3, vectorAt } from '../../math/vector.ts';
import { hasDefaultColor, type Material } from '../../scene/material.ts';
import { createNode, type SceneNode } from '../../scene/scene.ts';
import { metersPer } from '../../scene/units.ts';
import type { ParsedModel } from '../reader.ts';
import { NO_UVS_NOTE } from '../single-mesh.ts';
import type { Tally } from '../tally.ts';
import type { UrdfElement } from './elements.ts';
import type { RobotMaterials } from './materials.ts';

/** What exporters call the material that they make up for a mesh that has none. */
const PLACEHOLDER = /^(none|\(null\)|_*default_?(material)?)$/i;

export const geometryOf = (visual: UrdfElement): UrdfElement | undefined => visual.first('geometry')?.children[0];

/** URDF's shapes stand along z. `size` is in its axes. */
const standing = (kind: SolidKind, size: Vec3, z = 0): SceneNode =>
  createNode({
    mesh: unitSolid(kind),
    matrix: inOrder(rotationAbout('x', 90), scaling(size), translation([0, 0, z])),
  });

function primitiveNodes(geometry: UrdfElement): SceneNode[] | undefined {
  const needed = (attribute: string, count = 1): number[] =>
    geometry.numbers(attribute, count) ?? geometry.fail(`<${geometry.tag}> has no ${attribute}`);
  if (geometry.tag === 'box') return [standing('box', vectorAt(needed('size', 3)))];
  if (!['sphere', 'cylinder', 'capsule'].includes(geometry.tag)) return undefined;
  const [radius] = needed('radius');
  const ball = (z: number): SceneNode => standing('sphere', [radius, radius, radius], z);
  if (geometry.tag === 'sphere') return [ball(0)];
  const [length] = needed('length');
  const ends = geometry.tag === 'capsule' ? [ball(-length / 2), ball(length / 2)] : [];
  return [standing('cylinder', [radius, radius, length]), ...ends];
}

/**
 * ROS applies a Collada file's unit, and no file's up axis. It ignores the units of other formats, so a `scale` beside
 * one of those is there to do the converting.
 */
function meshMatrix(geometry: UrdfElement, { format, units }: ParsedModel): Matrix {
  const [x = 1, y = x, z = x] = geometry.numbers('scale', 3, 1) ?? [];
  const isConverted = format === 'dae' || [x, y, z].every((factor) => Math.abs(factor) === 1);
  return scaling(scale([x, y, z], (isConverted && metersPer(units)) || 1));
}

/** A part without a name takes its link's. Those with one material then have nothing to tell them apart. */
const withPlainParts = cached((mesh: Mesh): Mesh => {
  const parts: Part[] = [];
  for (const part of mesh.parts) {
    const first = parts.at(-1)?.material === part.material ? (parts.pop() as Part) : part;
    const range = (kind: 'triangles' | 'lines' | 'points') => ({ start: first[kind].start, end: part[kind].end });
    parts.push({ ...part, name: '', triangles: range('triangles'), lines: range('lines'), points: range('points') });
  }
  return createMesh({ ...mesh, parts });
});

const withoutColors = cached((mesh: Mesh): Mesh => createMesh({ ...mesh, bodyColors: undefined, alphas: undefined }));

const isOwn = (material: Material): boolean =>
  material.bodyMap !== undefined || !(hasDefaultColor(material) || PLACEHOLDER.test(material.name));

export interface ShapeSources {
  readonly models: ReadonlyMap<string, ParsedModel>;
  readonly materials: RobotMaterials;
  readonly tally: Tally;
}

/** A link's own copy of some nodes. As in RViz, its material covers only what has none, and all of an STL file. */
function dressed(root: SceneNode, coat: Material | undefined, isStl: boolean, sources: ShapeSources): SceneNode {
  const copies = new Map<SceneNode, SceneNode>();
  function surfaceOf({ mesh, materials }: SceneNode): Partial<SceneNode> {
    if (!mesh) return {};
    const plain = withPlainParts(mesh);
    const isCovered = (material: Material): boolean => isStl || !isOwn(material);
    if (!coat || !mesh.parts.some(({ material }) => isCovered(materials[material]))) return { mesh: plain };
    const fitting = (!mesh.uvs && sources.materials.withoutTexture.get(coat)) || coat;
    if (fitting !== coat) sources.tally.add(NO_UVS_NOTE);
    return {
      mesh: isStl && mesh.bodyColors ? withoutColors(plain) : plain,
      materials: materials.map((own) => (isCovered(own) ? fitting : own)),
    };
  }
  const copy = (node: SceneNode): SceneNode =>
    getOrCreate(copies, node, () =>
      createNode({ ...node, ...surfaceOf(node), name: '', joint: undefined, children: node.children.map(copy) }),
    );
  return copy(root);
}

/** Undefined for a shape that is left out. */
export function shapeNode(
  visual: UrdfElement,
  coat: Material | undefined,
  sources: ShapeSources,
): SceneNode | undefined {
  const geometry = geometryOf(visual);
  if (!geometry) return undefined;
  if (geometry.tag === 'mesh') {
    const model = sources.models.get(geometry.text('filename'));
    if (!model) return undefined;
    const matrix = inOrder(meshMatrix(geometry, model), visual.origin());
    return createNode({ matrix, children: [dressed(model.scene.root, coat, model.format === 'stl', sources)] });
  }
  const children = primitiveNodes(geometry);
  if (!children) return void sources.tally.add(`left out {shape} of the unknown kind <${geometry.tag}>`);
  return dressed(createNode({ matrix: visual.origin(), children }), coat, false, sources);
}
