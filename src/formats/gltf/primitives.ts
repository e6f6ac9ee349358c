import type { GLTF } from '@gltf-transform/core';
import { getOrCreate } from '../../base/cached.ts';
import { pickRows, sequence } from '../../geometry/arrays.ts';
import { type Attribute, createMesh, type Mesh } from '../../geometry/mesh.ts';
import { type Rgb, WHITE } from '../../image/color.ts';
import type { Joint, Morph, Skin } from '../../scene/deform.ts';
import { DEFAULT_MATERIAL, type Material } from '../../scene/material.ts';
import { entry } from './container.ts';
import { baseColorOf, convertMaterial, mainUvSet } from './materials.ts';
import { noteMaterial, notePrimitive } from './omissions.ts';
import type { GltfSource } from './source.ts';
import { type PrimitiveIndices, readAttribute, readTopology } from './topology.ts';

/** One primitive of a glTF mesh. Each becomes a mesh of ours, so its arrays need no copying. */
interface Primitive {
  readonly mesh: Mesh;
  readonly materials: readonly Material[];
  readonly targets: Morph['targets'];
  /** Undefined if the primitive has no weights. */
  skinOn(joints: readonly Joint[]): Skin | undefined;
}

/** Our vertex colors replace the material's, and glTF's multiply it. */
function tinted(colors: Float32Array, tint: Rgb): Float32Array {
  const values = new Float32Array(colors.length);
  for (let i = 0; i < colors.length; i++) values[i] = colors[i] > 0 ? Math.min(colors[i], 1) * tint[i % 3] : 0;
  return values;
}

/** The fourth numbers of RGBA colors, unless all are opaque. */
function alphasOf({ isConverted }: GltfSource, colors: Float32Array | undefined): Attribute | undefined {
  if (!colors?.some((value, at) => at % 4 === 3 && value < 1)) return undefined;
  const values = pickRows(colors, 4, sequence(colors.length / 4), 3, 1).map((alpha) =>
    alpha < 1 ? Math.max(alpha, 0) : 1,
  );
  // Programs that have no alpha may write 0 into the formats that are converted.
  return isConverted && !values.some(Boolean) ? undefined : { values };
}

/** Scales each vertex's weights to add up to 1. A vertex without any follows its first joint. */
export function normalizeWeights(weights: Float32Array, perVertex: number): void {
  for (let first = 0; first < weights.length; first += perVertex) {
    let sum = 0;
    for (let k = 0; k < perVertex; k++) sum += weights[first + k];
    for (let k = 0; k < perVertex; k++) weights[first + k] = sum > 0 ? weights[first + k] / sum : k === 0 ? 1 : 0;
  }
}

function readSkin(
  source: GltfSource,
  topology: PrimitiveIndices,
  attributes: GLTF.IMeshPrimitive['attributes'],
  joints: readonly Joint[],
): Skin | undefined {
  const sets: [joints: Float32Array, weights: Float32Array][] = [];
  for (;;) {
    const indices = readAttribute(source, topology, attributes[`JOINTS_${sets.length}`], 4);
    const shares = readAttribute(source, topology, attributes[`WEIGHTS_${sets.length}`], 4);
    if (!indices || !shares) break;
    source.spend(2 * shares.byteLength);
    sets.push([indices, shares]);
  }
  if (sets.length === 0 || joints.length === 0) return undefined;

  const influences = new Uint32Array(sets.length * sets[0][0].length);
  const weights = new Float32Array(influences.length);
  for (const [set, [indices, shares]] of sets.entries()) {
    for (let i = 0; i < indices.length; i++) {
      if (!(indices[i] >= 0 && indices[i] < joints.length && shares[i] > 0)) continue;
      const to = 4 * ((i >> 2) * sets.length + set) + (i & 3);
      influences[to] = indices[i];
      weights[to] = shares[i];
    }
  }
  normalizeWeights(weights, 4 * sets.length);
  return { joints, influences, weights };
}

/** Returns a function from a mesh's index to those of its primitives that draw something. */
export function primitiveReader(source: GltfSource): (mesh: number) => Primitive[] {
  const { json } = source;
  const meshes = new Map<number, Primitive[]>();
  const topologies = new Map<string, PrimitiveIndices | undefined>();
  const materials = new Map<string, Material[]>();
  const noted = new Set<GLTF.IMaterial>();

  function readPrimitive(primitive: GLTF.IMeshPrimitive, topology: PrimitiveIndices): Primitive {
    const { attributes, targets = [] } = primitive;
    const read = (accessor: number | undefined, width: number): Float32Array | undefined =>
      readAttribute(source, topology, accessor, width);
    const material = json.materials?.[primitive.material ?? -1];
    const uvSet = material ? mainUvSet(material) : 0;
    const uvs = read(attributes[`TEXCOORD_${uvSet}`], 2);
    const normals = read(attributes.NORMAL, 3);
    const colors = read(attributes.COLOR_0, 3);
    source.spend(colors?.byteLength ?? 0);
    const usesAlpha = ['BLEND', 'MASK'].includes(material?.alphaMode ?? '');
    const hasAlpha = usesAlpha && colors && source.accessors.width(attributes.COLOR_0) === 4;
    const use = { hasColors: colors !== undefined, uvSet: uvs && uvSet };
    const followsSpec = topology.kind === 'triangles' && !source.isConverted;
    notePrimitive(source, primitive, topology);
    if (material && !noted.has(material)) noteMaterial(source, material);
    if (material) noted.add(material);
    const skins = new Map<readonly Joint[], Skin | undefined>();
    return {
      mesh: createMesh({
        positions: read(attributes.POSITION, 3) as Float32Array,
        [topology.kind]: topology.indices,
        isFaceted: followsSpec && !normals,
        isSingleSided: followsSpec && !material?.doubleSided,
        normals: normals && { values: normals },
        uvs: uvs && { values: uvs },
        bodyColors: colors && { values: tinted(colors, material ? baseColorOf(material) : WHITE) },
        alphas: hasAlpha ? alphasOf(source, read(attributes.COLOR_0, 4)) : undefined,
      }),
      materials: getOrCreate(materials, `${primitive.material} ${use.hasColors} ${use.uvSet}`, () => [
        material ? convertMaterial(source, material, use) : DEFAULT_MATERIAL,
      ]),
      targets: targets.map((target) => ({ positions: read(target.POSITION, 3), normals: read(target.NORMAL, 3) })),
      skinOn: (joints) => getOrCreate(skins, joints, () => readSkin(source, topology, attributes, joints)),
    };
  }

  function readIfDrawn(primitive: GLTF.IMeshPrimitive): Primitive[] {
    const { attributes, indices, mode } = primitive;
    if (attributes?.POSITION === undefined) return [];
    const key = `${attributes.POSITION} ${indices} ${mode}`;
    const topology = getOrCreate(topologies, key, () => readTopology(source, primitive));
    return topology ? [readPrimitive(primitive, topology)] : [];
  }

  return (mesh) =>
    getOrCreate(meshes, mesh, () => (entry(json.meshes, mesh, 'mesh').primitives ?? []).flatMap(readIfDrawn));
}
