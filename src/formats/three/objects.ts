// A tree of three.js objects as our nodes.

import {
  type InstancedMesh,
  Matrix4,
  type Object3D,
  type Skeleton,
  type SkinnedMesh,
  type Mesh as ThreeMesh,
} from 'three';
import { getOrCreate } from '../../base/cached.ts';
import { InputError } from '../../base/errors.ts';
import { createMesh, type Mesh } from '../../geometry/mesh.ts';
import { identity, type Matrix } from '../../math/matrix.ts';
import type { Bone, Joint, Skin } from '../../scene/deform.ts';
import { createNode, type SceneNode } from '../../scene/scene.ts';
import { matrixOfColumns } from '../gltf/skeleton.ts';
import { checkDepth } from '../limits.ts';
import { printableLine } from '../reader.ts';
import type { Tally } from '../tally.ts';
import type { TreeAnimation } from './clips.ts';
import type { MaterialTable } from './materials.ts';
import { type BuiltMesh, buildMesh, tintedMesh } from './meshes.ts';
import { shapeOf } from './shapes.ts';

/** The mesh with its parts' materials numbered from 0, and the loader's number for each. */
function withUsedSlots(mesh: Mesh): { mesh: Mesh; slots: number[] } {
  const numberOf = new Map<number, number>();
  const parts = mesh.parts.map((part) => ({
    ...part,
    material: getOrCreate(numberOf, part.material, () => numberOf.size),
  }));
  return { mesh: createMesh({ ...mesh, parts }), slots: [...numberOf.keys()] };
}

/** What has been made of a file's materials and geometries, for all of its trees. */
export interface Converted {
  readonly table: MaterialTable;
  readonly meshes: Map<string, (BuiltMesh & { slots: number[] }) | undefined>;
  readonly tinted: Map<string, Mesh>;
}

/** An object may be the child of several, and is then one shared node. Lights and cameras become empty nodes. */
export function convertTree(root: Object3D, animation: TreeAnimation, converted: Converted, tally: Tally): SceneNode {
  const { table, meshes, tinted } = converted;
  const bones = new Map<Object3D, Bone>();
  const jointLists = new Map<Skeleton, Map<string, Joint[]>>();
  const nodes = new Map<Object3D, SceneNode | undefined>();
  // Only its joints move a skinned mesh, so it goes under the root.
  const skinned: SceneNode[] = [];

  function placeOf(object: Object3D): Matrix {
    if (object.matrixAutoUpdate) object.updateMatrix();
    const matrix = matrixOfColumns(object.matrix.elements);
    if (matrix.every(Number.isFinite)) return matrix;
    tally.add('ignored {transform} with a value that is not a number');
    return identity();
  }

  const boneOf = (object: Object3D): Bone =>
    getOrCreate(bones, object, () => ({
      parent: object !== root && object.parent ? boneOf(object.parent) : undefined,
      matrix: placeOf(object),
      motion: animation.motionOf(object),
    }));

  function skinOf({ skeleton, bindMatrix }: SkinnedMesh, { skin }: BuiltMesh): Skin | undefined {
    if (!skin || !skeleton?.bones.length) return undefined;
    const byBinding = getOrCreate(jointLists, skeleton, () => new Map());
    const joints: Joint[] = getOrCreate(byBinding, String(bindMatrix.elements), () =>
      Array.from(skeleton.bones, (bone, i) => ({
        bone: boneOf(bone ?? root),
        inverseBind: matrixOfColumns(
          bindMatrix.clone().premultiply(skeleton.boneInverses[i] ?? new Matrix4()).elements,
        ),
      })),
    );
    return {
      joints,
      weights: skin.weights,
      influences: skin.influences.map((joint) => (joint < joints.length ? joint : 0)),
    };
  }

  function shownBy(object: ThreeMesh): Partial<SceneNode> | undefined {
    const key = `${object.geometry.id} ${object.type}`;
    const built = getOrCreate(meshes, key, () => {
      const made = buildMesh(shapeOf(object), tally);
      return made && { ...made, ...withUsedSlots(made.mesh) };
    });
    if (!built) return undefined;
    const { material, morphTargetInfluences } = object;
    const sources = built.slots.map((slot) => (Array.isArray(material) ? material[slot] : material));
    const materials = sources.map((source) => table.get(source, built.mesh.uvs !== undefined));
    const mesh = built.mesh.bodyColors
      ? getOrCreate(tinted, `${key} ${materials.map(({ bodyColor }) => bodyColor)}`, () =>
          tintedMesh(built.mesh, materials),
        )
      : built.mesh;
    const weights = built.targets?.map((_, i) => morphTargetInfluences?.[i] || 0) ?? [];
    const morph = built.targets && {
      targets: built.targets.map((positions) => ({ positions })),
      weights: animation.weightsOf(object, weights),
    };
    const skin = skinOf(object as SkinnedMesh, built);
    return { mesh, materials, deformation: (morph ?? skin) && { morph, skin } };
  }

  function convert(object: Object3D, depth: number): SceneNode {
    const known = nodes.get(object);
    if (known) return known;
    const name = printableLine(String(object.name ?? ''));
    if (nodes.has(object)) throw new InputError(`a cycle of nodes: ${name || 'a node'} contains itself`);
    checkDepth(depth);
    nodes.set(object, undefined);
    let shown = (object as ThreeMesh).geometry ? shownBy(object as ThreeMesh) : undefined;
    const children = object.children.filter(({ visible }) => visible).map((child) => convert(child, depth + 1));
    const { instanceMatrix, count } = object as InstancedMesh;
    if (shown?.deformation?.skin) skinned.push(createNode({ name, ...shown }));
    for (let i = 0; shown && instanceMatrix && i < count; i++) {
      children.push(createNode({ name, ...shown, matrix: matrixOfColumns(instanceMatrix.array, 16 * i) }));
    }
    if (shown?.deformation?.skin || instanceMatrix) shown = undefined;
    const { matrix, motion } = boneOf(object);
    const node = createNode({ name, ...shown, matrix, motion, children });
    nodes.set(object, node);
    return node;
  }

  return createNode({ children: [convert(root, 0), ...skinned] });
}
