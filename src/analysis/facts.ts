import { finish } from '../base/steps.ts';
import type { Texture } from '../image/texture.ts';
import { sizeOf } from '../math/bounds.ts';
import { hasValue, jointsOf, type RobotJoint } from '../scene/joints.ts';
import type { Material } from '../scene/material.ts';
import { partsOf } from '../scene/parts.ts';
import type { Scene } from '../scene/scene.ts';
import { fieldFactsOf } from './field-facts.ts';
import { sceneArea, sceneContents } from './measure.ts';
import { sizedPartsOf } from './part-sizes.ts';
import { surveyOf } from './topology/survey.ts';
import { topologyOf } from './topology/topology.ts';

/** A scene, and what its file said besides. */
export interface DescribedScene {
  readonly format: string;
  readonly scene: Scene;
  readonly units?: string;
  readonly notes: readonly string[];
}

function inventoryOf(scene: Scene, mostBodies: number) {
  const materials = new Set<Material>(partsOf(scene).map(({ material }) => material));
  const textures = new Set<Texture>();
  for (const { bodyMap, emissionMap, metalRoughnessMap, normalMap, occlusionMap, layers = {} } of materials) {
    const { specular, sheen, transmission } = layers;
    const layerMaps = [
      specular?.colorMap,
      specular?.strengthMap,
      sheen?.colorMap,
      sheen?.roughnessMap,
      transmission?.map,
    ];
    for (const map of [bodyMap, emissionMap, metalRoughnessMap, normalMap, occlusionMap, ...layerMaps]) {
      if (map) textures.add(map.texture);
    }
  }
  const namesOf = (things: Set<{ name: string }>): string[] => [...new Set([...things].map(({ name }) => name))];
  return {
    ...sizedPartsOf(scene, mostBodies),
    materials: namesOf(materials).filter((name) => name !== ''),
    textures: namesOf(textures),
  };
}

/** In degrees or meters, as `--joint` takes them. */
function jointFacts(joint: RobotJoint) {
  const { name, type, limits, mimic = null, value } = joint;
  return {
    name,
    type,
    limits: limits ? { lower: limits[0], upper: limits[1] } : null,
    mimic,
    value: hasValue(joint) ? value : null,
  };
}

/** All that is told about a model, as `info --json` prints it. Lengths are in the file's own units and axes. */
export function factsOf({ format, scene, units, notes }: DescribedScene, { mostBodies = Infinity } = {}) {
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
    ...inventoryOf(scene, mostBodies),
    clips: scene.clips.map(({ name, duration }) => ({ name, duration })),
    joints: jointsOf(scene).map(jointFacts),
    fields: fieldFactsOf(scene),
    notes,
  };
}

export type Facts = ReturnType<typeof factsOf>;
