// A three.js geometry as a draft of a mesh.

import type { BufferAttribute, BufferGeometry, InterleavedBufferAttribute, Mesh } from 'three';
import { gather, sequence } from '../../geometry/arrays.ts';
import type { MeshDraft, Run } from '../../geometry/draft.ts';
import type { Attribute } from '../../geometry/mesh.ts';
import { firstAtSamePosition } from '../../geometry/weld.ts';

/** A geometry whose indices have not been checked. Its colors are linear. */
export interface LoadedShape extends MeshDraft {
  /** The same number of bones, and of their weights, for each position. */
  readonly skin?: { readonly influences: ArrayLike<number>; readonly weights: ArrayLike<number> };
  /** What each morph target adds to the positions. */
  readonly targets?: readonly Float32Array[];
}

/** three.js keeps only triangles in single precision. A format that knows more gives its geometries their shapes here. */
export const ownShapes = new WeakMap<BufferGeometry, LoadedShape>();

/** The first `width` numbers of each of `count` vertices, if there are as many. */
function floatsOf(
  attribute: BufferAttribute | InterleavedBufferAttribute | undefined,
  width: number,
  count: number,
): Float32Array | undefined {
  if (!attribute || attribute.itemSize < width || attribute.count < count) return undefined;
  const values = new Float32Array(count * width);
  for (let i = 0; i < count; i++) for (let k = 0; k < width; k++) values[i * width + k] = attribute.getComponent(i, k);
  return values;
}

/** The segments between vertices that follow one another. */
export const segmentsAlong = (path: Uint32Array, isClosed = false): Uint32Array =>
  new Uint32Array(Math.max(0, 2 * (path.length - Number(!isClosed)))).map(
    (_, at) => path[((at + 1) >> 1) % path.length],
  );

/** Each group is a run of its material. Triangles between groups are kept, with none. */
function runsOf({ groups }: BufferGeometry, cornerCount: number): Run[] {
  const materialFrom = new Map([[0, -1]]);
  for (const { start, count } of groups) materialFrom.set(start + count, -1);
  for (const { start, count, materialIndex = 0 } of groups) if (count > 0) materialFrom.set(start, materialIndex);
  return [...materialFrom]
    .filter(([start]) => start >= 0 && start < cornerCount)
    .sort(([a], [b]) => a - b)
    .map(([start, material]) => ({
      name: '',
      material,
      firstFace: Math.floor(start / 3),
      firstLine: 0,
      firstPoint: 0,
    }));
}

export function shapeOf({ geometry, material, type }: Mesh): LoadedShape {
  const own = ownShapes.get(geometry);
  if (own) return own;
  const { position, normal, uv, color, skinIndex, skinWeight } = geometry.attributes;
  const count = Math.floor(position?.count ?? 0);
  const positions = floatsOf(position, 3, count) ?? new Float32Array(0);
  const listed = geometry.index ? Uint32Array.from(geometry.index.array) : sequence(count);
  const attributeOf = (values?: Float32Array, indices?: Uint32Array): Attribute | undefined =>
    values && { values, indices };
  const colors = floatsOf(color, 3, count);
  const bodyColors = attributeOf(colors);
  if (type === 'Points') return { positions, bodyColors, points: listed };
  if (type === 'LineSegments') return { positions, bodyColors, lines: listed.subarray(0, listed.length & ~1) };
  if (type.startsWith('Line')) return { positions, bodyColors, lines: segmentsAlong(listed, type === 'LineLoop') };

  const [influences, weights] = [floatsOf(skinIndex, 4, count), floatsOf(skinWeight, 4, count)];
  const skin = influences && weights && { influences, weights };
  const targets = geometry.morphAttributes.position?.map((target) => {
    const values = floatsOf(target, 3, count);
    if (!values) return new Float32Array(positions.length);
    return geometry.morphTargetsRelative ? values : values.map((value, i) => value - positions[i]);
  });
  const corners = listed.subarray(0, listed.length - (listed.length % 3));
  // Most loaders give each corner a vertex of its own. Those in one place are joined, unless they may move apart.
  const indices = skin || targets ? undefined : corners;
  const isValid = corners.every((corner) => corner < count);
  return {
    positions,
    corners: indices && isValid ? gather(firstAtSamePosition(positions), corners) : corners,
    normals: attributeOf(floatsOf(normal, 3, count), indices?.slice()),
    uvs: attributeOf(floatsOf(uv, 2, count), indices?.slice()),
    bodyColors: attributeOf(colors, indices?.slice()),
    runs: Array.isArray(material) && geometry.groups.length > 0 ? runsOf(geometry, corners.length) : undefined,
    skin,
    targets,
  };
}
