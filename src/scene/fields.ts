import { cached } from '../base/cached.ts';
import type { DataField } from '../geometry/attributes.ts';
import { forEachUnposed } from './instances.ts';
import { DEFAULT_POSE } from './keyframes.ts';
import type { Scene } from './scene.ts';

/** The data fields of all meshes, each once, in the order of the file. */
export const dataFieldsOf = cached((scene: Scene): readonly DataField[] => {
  const found = new Set<DataField>();
  forEachUnposed(scene, DEFAULT_POSE, ({ fields = [] }) => {
    for (const field of fields) found.add(field);
  });
  return [...found];
});

export const dataFieldNames = (scene: Scene): string[] => [...new Set(dataFieldsOf(scene).map(({ name }) => name))];
