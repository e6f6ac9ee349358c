// 3DS, from three.js's chunks and materials. Its own meshes would have no smoothing groups, and the wrong materials
// wherever the faces are not sorted by them.

import { AnimationClip, BufferGeometry, type Material, Matrix4, Mesh } from 'three';
import { Chunk, TDSLoader } from 'three-internals/TDSLoader.js';
import { InputError } from '../../../base/errors.ts';
import type { Run } from '../../../geometry/draft.ts';
import { threeDsDeclaration } from '../../declaration.ts';
import { repeating } from '../materials.ts';
import { ownShapes } from '../shapes.ts';
import type { TreeLoader } from '../task.ts';
import { chunksIn, floatsIn, guardChunks, withId } from './chunks.ts';
import { placeMeshes } from './keyframer.ts';

const [EDITOR, KEYFRAMER] = [0x3d3d, 0xb000];
const [MASTER_SCALE, OBJECT, MATERIAL, DIFFUSE] = [0x0100, 0x4000, 0xafff, 0xa020];
const [MESH, POINTS, FACES, MATERIAL_GROUP, UVS, SMOOTHING, AXES] = [
  0x4100, 0x4110, 0x4120, 0x4130, 0x4140, 0x4150, 0x4160,
];

const MAP_NAME = 0xa300;
/** The two ranges of ids that a material's maps and masks have. */
const MAPS = [
  [0xa200, 0xa230],
  [0xa33a, 0xa34c],
];

type Materials = Map<string, Material>;

/** Adds the picture of every map to `pictureNames`. */
function readMaterials(entries: readonly Chunk[], pictureNames: string[]): Materials {
  const materials: Materials = new Map();
  for (const entry of entries) {
    const loader = new TDSLoader();
    const start = entry.position;
    loader.readMaterialEntry(entry, '');
    const [material] = Object.values(loader.materials);
    if (!material) continue;
    // three.js lets the ambient color replace the diffuse one, and drops that where there is a texture.
    entry.position = start;
    const parts = chunksIn(entry);
    for (const map of parts.filter(({ id }) => MAPS.some(([first, last]) => id >= first && id <= last)))
      pictureNames.push(withId(chunksIn(map), MAP_NAME)?.readString() ?? '');
    const diffuse = withId(parts, DIFFUSE);
    if (diffuse) material.color = loader.readColor(diffuse);
    material.userData.isColorStandIn = true;
    for (const map of [material.map, material.alphaMap]) if (map) repeating(map);
    materials.set(material.name, material);
  }
  return materials;
}

/** A face may be in several smoothing groups, and ours are in one. Such a mesh, or one with none, is left to the crease angle. */
function smoothingOf(chunk: Chunk | undefined, length: number): number[] {
  const masks =
    chunk && chunk.end - chunk.position >= 4 * length ? Array.from({ length }, () => chunk.readDWord()) : [];
  return masks.some(Boolean) && masks.every((mask) => (mask & (mask - 1)) === 0) ? masks : [];
}

function readMesh(parts: readonly Chunk[], materials: Materials): Mesh {
  const listOf = (chunk: Chunk | undefined, width: number): Float32Array =>
    Float32Array.from(floatsIn(chunk, width * (chunk?.readWord() ?? 0)));
  const [positions, uvs] = [listOf(withId(parts, POINTS), 3), listOf(withId(parts, UVS), 2)];
  const faces = withId(parts, FACES);
  // Each face has a word of flags after its corners.
  const corners = Uint32Array.from({ length: 4 * (faces?.readWord() ?? 0) }, () => faces?.readWord() ?? 0).filter(
    (_, i) => i % 4 < 3,
  );
  const details = chunksIn(faces);
  const materialOfFace = new Int32Array(corners.length / 3).fill(-1);
  const used = details
    .filter(({ id }) => id === MATERIAL_GROUP)
    .map((group, slot) => {
      const material = materials.get(group.readString());
      for (let left = group.readWord(); left > 0; left--) materialOfFace[group.readWord()] = slot;
      return material as Material;
    });
  const groups = smoothingOf(withId(details, SMOOTHING), materialOfFace.length);
  const runs: Run[] = [];
  for (const [firstFace, material] of materialOfFace.entries()) {
    const [last, smoothingGroup] = [runs.at(-1), groups[firstFace]];
    if (material !== last?.material || smoothingGroup !== last.smoothingGroup)
      runs.push({ name: '', material, smoothingGroup, firstFace, firstLine: 0, firstPoint: 0 });
  }
  const geometry = new BufferGeometry();
  const hasUvs = uvs.length / 2 >= positions.length / 3;
  ownShapes.set(geometry, {
    positions,
    corners,
    runs,
    uvs: hasUvs ? { values: uvs.subarray(0, (2 * positions.length) / 3) } : undefined,
  });
  return new Mesh(geometry, used);
}

function axesOf(chunk: Chunk | undefined): Matrix4 {
  const columns = floatsIn(chunk, 12);
  const axes = new Matrix4().fromArray([0, 3, 6, 9].flatMap((at) => [...columns.slice(at, at + 3), Number(at === 9)]));
  return axes.determinant() ? axes : new Matrix4();
}

export const load3ds: TreeLoader = ({ bytes }) => {
  guardChunks();
  const sections = chunksIn(new Chunk(new DataView(bytes.buffer), 0, () => {}));
  if (sections.some(({ end }) => end > bytes.length)) throw new InputError('the file is cut off');
  const entries = chunksIn(withId(sections, EDITOR));
  const pictureNames: string[] = [];
  const materials = readMaterials(
    entries.filter(({ id }) => id === MATERIAL),
    pictureNames,
  );
  const meshes = new Map<Mesh, Matrix4>();
  for (const object of entries.filter(({ id }) => id === OBJECT)) {
    const name = object.readString();
    const parts = chunksIn(withId(chunksIn(object), MESH));
    if (parts.length > 0) meshes.set(Object.assign(readMesh(parts, materials), { name }), axesOf(withId(parts, AXES)));
  }
  const { root, duration } = placeMeshes(withId(sections, KEYFRAMER), meshes);
  const clips = duration > 0 ? [new AnimationClip('', duration, [])] : [];
  return {
    root,
    clips,
    isStillInSceneFile: duration > 0,
    pictureNames,
    ...threeDsDeclaration(withId(entries, MASTER_SCALE)?.readFloat()),
  };
};
