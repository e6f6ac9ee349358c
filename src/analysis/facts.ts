import { getOrCreate } from '../base/cached.ts';
import { finish } from '../base/steps.ts';
import type { Texture } from '../image/texture.ts';
import { sizeOf } from '../math/bounds.ts';
import { forEachInstance } from '../scene/instances.ts';
import { DEFAULT_POSE } from '../scene/keyframes.ts';
import type { Material } from '../scene/material.ts';
import { partsOf } from '../scene/parts.ts';
import type { Scene, SceneNode } from '../scene/scene.ts';
import { sceneArea, sceneContents } from './measure.ts';
import { surveyOf } from './topology/survey.ts';
import { topologyOf } from './topology/topology.ts';

/** A scene, and what its file said besides. */
export interface DescribedScene {
  readonly format: string;
  readonly scene: Scene;
  readonly units?: string;
  readonly notes: readonly string[];
}

/** The names in a scene. What has one name is one part, whatever its materials and however many its instances. */
function inventoryOf(scene: Scene) {
  const instances = new Map<SceneNode, number>();
  forEachInstance(scene, DEFAULT_POSE, (_mesh, _matrix, node) => instances.set(node, (instances.get(node) ?? 0) + 1));
  const parts = new Map<string, { name: string; triangles: number }>();
  const materials = new Set<Material>();
  for (const { name, material, node, part } of partsOf(scene)) {
    const count = (instances.get(node) ?? 0) * (part.triangles.end - part.triangles.start);
    getOrCreate(parts, name, () => ({ name, triangles: 0 })).triangles += count;
    materials.add(material);
  }
  const textures = new Set<Texture>();
  for (const { bodyMap, emissionMap, metalRoughnessMap, normalMap } of materials) {
    for (const map of [bodyMap, emissionMap, metalRoughnessMap, normalMap]) if (map) textures.add(map.texture);
  }
  const namesOf = (things: Set<{ name: string }>): string[] => [...new Set([...things].map(({ name }) => name))];
  return {
    parts: parts.size === 1 && parts.has('') ? [] : [...parts.values()],
    materials: namesOf(materials).filter((name) => name !== ''),
    textures: namesOf(textures),
  };
}

/** All that is told about a model, as `info --json` prints it. Lengths are in the file's own units and axes. */
export function factsOf({ format, scene, units, notes }: DescribedScene) {
  const { hasNormals, hasTextureCoordinates, ...counts } = sceneContents(scene);
  const { bounds, volume, mayOverlap, bodies, cavities, watertight, closed, insideOutBodies, defects } =
    topologyOf(scene);
  return {
    format,
    ...counts,
    units: units ?? null,
    bounds,
    size: sizeOf(bounds),
    area: sceneArea(scene, (mesh) => finish(surveyOf(mesh)).area),
    volume,
    mayOverlap,
    hasNormals,
    hasTextureCoordinates,
    bodies,
    cavities,
    watertight,
    closed,
    insideOutBodies,
    defects,
    ...inventoryOf(scene),
    clips: scene.clips.map(({ name, duration }) => ({ name, duration })),
    notes,
  };
}

export type Facts = ReturnType<typeof factsOf>;
