import { cached } from '../base/cached.ts';
import type { DataField } from '../geometry/attributes.ts';
import type { Mesh } from '../geometry/mesh.ts';
import { forEachUnposed } from './instances.ts';
import { DEFAULT_POSE } from './keyframes.ts';
import type { Scene } from './scene.ts';

/** Each once, in the order of the file. */
export const distinctMeshesOf = cached((scene: Scene): readonly Mesh[] => {
  const found = new Set<Mesh>();
  forEachUnposed(scene, DEFAULT_POSE, (mesh) => found.add(mesh));
  return [...found];
});

/** The data fields of all meshes, in the order of the file, and a mesh that has each. */
export const fieldOwnersOf = cached(
  (scene: Scene): ReadonlyMap<DataField, Mesh> =>
    new Map(distinctMeshesOf(scene).flatMap((mesh) => mesh.fields?.map((field) => [field, mesh] as const) ?? [])),
);

export const dataFieldsOf = (scene: Scene): DataField[] => [...fieldOwnersOf(scene).keys()];

export const dataFieldNames = (scene: Scene): string[] => [...new Set(dataFieldsOf(scene).map(({ name }) => name))];
