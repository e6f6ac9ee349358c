// Several models as one scene, each in its own coordinates.

import { getOrCreate } from '../base/cached.ts';
import { hasOwnColors } from '../geometry/attributes.ts';
import { createMesh, type Mesh } from '../geometry/mesh.ts';
import { type Rgb, WHITE } from '../image/color.ts';
import { parseColor } from '../image/css-color.ts';
import { scaling } from '../math/matrix.ts';
import { hasDefaultColor, hasMaps, type Material } from './material.ts';
import { partsOf } from './parts.ts';
import { type Clip, createNode, createScene, type Scene, type SceneNode } from './scene.ts';
import { unitFactor } from './units.ts';
import type { View } from './view.ts';

/** One of the models of an assembly. */
export interface Component {
  /** What its parts are called, such as `lid.stl`. */
  readonly name: string;
  readonly scene: Scene;
  readonly units?: string;
  readonly format?: string;
}

export interface Assembly {
  readonly scene: Scene;
  readonly units?: string;
  /** What the files disagree on. */
  readonly notes: readonly string[];
}

/** Between the name of a file and that of its own part, as in `truck.glb: wheel`. */
const SEPARATOR = ': ';

/** The shorter names of a part of an assembly: its own, and its file's with and without the extension. */
export function shortNamesOf(name: string): string[] {
  const [file, ...own] = name.split(SEPARATOR);
  return [file, file.replace(/\.[a-z\d]*[a-z]\w*(\.gz)?$/i, ''), own.join(SEPARATOR)].filter(Boolean);
}

const GOLDEN_RATIO = (1 + Math.sqrt(5)) / 2;

/** Pale, and from yellow to violet, so that the strong reds of a finding stand out on any of them. */
const tintOf = (index: number): Rgb => parseColor(`hsl(${40 + 250 * ((index * GOLDEN_RATIO) % 1)}, 42%, 70%)`) ?? WHITE;

export const isColorless = (scene: Scene): boolean =>
  partsOf(scene).every(
    ({ material, node }) => hasDefaultColor(material) && !hasMaps(material) && !(node.mesh && hasOwnColors(node.mesh)),
  );

/** The model's tree, with the file's name before each of its own. What was shared stays shared. */
function relabeled({ name: file, scene }: Component, tint: Rgb | undefined): SceneNode {
  const hasParts = new Set(partsOf(scene).map(({ name }) => name)).size > 1;
  const label = (own: string): string => (own && hasParts ? file + SEPARATOR + own : '');
  const [nodes, meshes, tinted] = [
    new Map<SceneNode, SceneNode>(),
    new Map<Mesh, Mesh>(),
    new Map<Material, Material>(),
  ];
  const meshFor = (mesh: Mesh): Mesh =>
    getOrCreate(meshes, mesh, () =>
      mesh.parts.some(({ name }) => name)
        ? createMesh({ ...mesh, parts: mesh.parts.map((part) => ({ ...part, name: label(part.name) })) })
        : mesh,
    );
  const materialFor = (material: Material): Material =>
    tint ? getOrCreate(tinted, material, () => ({ ...material, bodyColor: tint, isTinted: true })) : material;
  const nodeFor = (node: SceneNode): SceneNode =>
    getOrCreate(nodes, node, () =>
      createNode({
        ...node,
        name: label(node.name),
        mesh: node.mesh && meshFor(node.mesh),
        materials: node.materials.map(materialFor),
        children: node.children.map(nodeFor),
      }),
    );
  return nodeFor(scene.root);
}

/** The first clips of all play together, as do the second ones. Each lasts as long as the longest of them. */
function clipsOf(components: readonly Component[]): Clip[] {
  const clips: Clip[] = [];
  for (const { scene } of components) {
    for (const [i, { name, duration }] of scene.clips.entries())
      clips[i] = { name: clips[i]?.name || name, duration: Math.max(clips[i]?.duration ?? 0, duration) };
  }
  return clips;
}

/** OBJ, PLY and OFF have no up axis of their own. That of glTF is the default one. */
const upOf = ({ scene, format }: Component): View['up'] | undefined =>
  scene.view.up ?? (format === 'gltf' || format === 'glb' ? 'y' : undefined);

function disagreements(components: readonly Component[], unit?: string, up?: View['up']): string[] {
  const note = (text: string, isOdd: (component: Component) => unknown): string[] => {
    const names = components.filter(isOdd).map(({ name }) => name);
    return names.length > 0 ? [`${text}: ${names.join(', ')}`] : [];
  };
  return [
    ...note(`not converted to ${unit}, as no unit is declared`, ({ units }) => unit && !units),
    ...note(`not turned, though made with an up axis other than ${up}`, (each) => (upOf(each) ?? up) !== up),
  ];
}

/**
 * Nothing is moved or turned. The first unit and the first up axis that are declared hold for all, and models without
 * colors get one each. A scene file's camera and lights are left out.
 */
export function assemblyOf(components: readonly Component[]): Assembly {
  const unit = components.find(({ units }) => units)?.units;
  const up = components.map(upOf).find(Boolean);
  const children = components.map((component, i) => {
    const factor = unitFactor(component.units, unit);
    const tint = components.length > 1 && isColorless(component.scene) ? tintOf(i) : undefined;
    const matrix = scaling([factor, factor, factor]);
    return createNode({ name: component.name, matrix, children: [relabeled(component, tint)] });
  });
  const scene = createScene(createNode({ children }), { clips: clipsOf(components), view: up ? { up } : {} });
  return { scene, units: components[0]?.units, notes: disagreements(components, unit, up) };
}
