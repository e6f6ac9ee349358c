// The door for a loader's geometry: a shape is checked, and becomes a mesh.

import { InputError } from '../../base/errors.ts';
import { finish } from '../../base/steps.ts';
import { pickRows, sequence } from '../../geometry/arrays.ts';
import { assembleMesh } from '../../geometry/assemble.ts';
import { type Attribute, createMesh, type Mesh, NO_VALUE } from '../../geometry/mesh.ts';
import type { Skin } from '../../scene/deform.ts';
import { hasDefaultColor, type Material } from '../../scene/material.ts';
import { normalizeWeights } from '../gltf/primitives.ts';
import { checkPrimitiveCount } from '../limits.ts';
import { noSuchVertex } from '../single-mesh.ts';
import type { Tally } from '../tally.ts';
import type { LoadedShape } from './shapes.ts';

export interface BuiltMesh {
  readonly mesh: Mesh;
  readonly skin?: Omit<Skin, 'joints'>;
  readonly targets?: readonly Float32Array[];
}

function checkIndices({ positions, corners, lines, points }: LoadedShape): void {
  const count = Math.floor(positions.length / 3);
  for (const indices of [corners, lines, points]) {
    for (let i = 0; indices && i < indices.length; i++) {
      if (indices[i] >= count) throw new InputError(noSuchVertex(indices[i] | 0, count));
    }
  }
}

/** A bad index loses only that corner's value. */
function checked(attribute: Attribute | undefined, width: number): Attribute | undefined {
  if (!attribute?.indices) return attribute;
  const { values, indices } = attribute;
  const count = Math.floor(values.length / width);
  for (let i = 0; i < indices.length; i++) if (indices[i] >= count) indices[i] = NO_VALUE;
  return indices.some((index) => index !== NO_VALUE) ? attribute : undefined;
}

/** Exporters fill the colors with white, or with zeros, when they have none. */
function usefulColors(colors: Attribute | undefined): Attribute | undefined {
  return [0, 1].some((level) => colors?.values.every((channel) => channel === level)) ? undefined : colors;
}

/** A deformed mesh has one normal for each position, so a position is copied for each normal that it has. */
function splitAtCreases(mesh: Mesh, { values, indices }: Required<Attribute>): { mesh: Mesh; copied: Uint32Array } {
  const copied = Array.from(sequence(mesh.positions.length / 3));
  const normalOf = copied.map(() => -1);
  const nextCopy = copied.map(() => -1);
  const isSame = (a: number, b: number): boolean =>
    a === b ||
    (values[3 * a] === values[3 * b] &&
      values[3 * a + 1] === values[3 * b + 1] &&
      values[3 * a + 2] === values[3 * b + 2]);
  const triangles = mesh.triangles.map((position, corner) => {
    const normal = indices[corner];
    if (normalOf[position] < 0) normalOf[position] = normal;
    // Looking among the last few copies only keeps the tip of a cone from taking quadratic time.
    for (let copy = position, tries = 0; copy >= 0 && tries < 16; copy = nextCopy[copy], tries++) {
      if (isSame(normalOf[copy], normal)) return copy;
    }
    normalOf.push(normal);
    nextCopy.push(nextCopy[position]);
    nextCopy[position] = copied.length;
    return copied.push(position) - 1;
  });
  const rows = Uint32Array.from(copied);
  const split = (attribute: Attribute | undefined, width: number): Attribute | undefined =>
    attribute && !attribute.indices ? { values: pickRows(attribute.values, width, rows) } : attribute;
  const normals = new Float32Array(3 * rows.length).map(
    (_, i) => values[3 * normalOf[Math.floor(i / 3)] + (i % 3)] ?? 0,
  );
  return {
    mesh: createMesh({
      ...mesh,
      triangles,
      positions: pickRows(mesh.positions, 3, rows),
      normals: { values: normals },
      uvs: split(mesh.uvs, 2),
      bodyColors: split(mesh.bodyColors, 3),
    }),
    copied: rows,
  };
}

/** `rows` has the shape's number of each of the mesh's positions. */
function skinOfRows({ skin, positions }: LoadedShape, rows: Uint32Array): BuiltMesh['skin'] {
  if (!skin) return undefined;
  const perVertex = Math.floor((3 * skin.weights.length) / positions.length);
  const pick = (list: ArrayLike<number>): Float32Array => pickRows(Float32Array.from(list), perVertex, rows);
  const weights = pick(skin.weights).map((weight) => (weight > 0 && weight < Infinity ? weight : 0));
  normalizeWeights(weights, perVertex);
  return { influences: Uint32Array.from(pick(skin.influences)), weights };
}

/** The ends of the polygons that have two corners, which is how a loose edge is written. */
function looseEdges({ corners = new Uint32Array(), faceSizes }: LoadedShape): number[] {
  const ends: number[] = [];
  let first = 0;
  for (const size of faceSizes ?? []) {
    if (size === 2 && first + 1 < corners.length) ends.push(corners[first], corners[first + 1]);
    first += size;
  }
  return ends;
}

/** Undefined if the shape draws nothing. It takes over the shape's arrays. */
export function buildMesh(shape: LoadedShape, tally: Tally): BuiltMesh | undefined {
  checkIndices(shape);
  checkPrimitiveCount((shape.corners?.length ?? 0) / 3);
  const isDeformed = shape.skin ?? shape.targets;
  // Assembly drops unused positions. A field that holds each one's number tells which are left.
  const numbers = isDeformed && Float32Array.from(sequence(shape.positions.length / 3));
  const edges = looseEdges(shape);
  const { mesh, dropped, shortFaces, tangledFaces } = finish(
    assembleMesh({
      ...shape,
      lines: edges.length > 0 ? Uint32Array.from([...(shape.lines ?? []), ...edges]) : shape.lines,
      positions: isDeformed ? Float32Array.from(shape.positions) : shape.positions,
      normals: checked(shape.normals, 3),
      uvs: checked(shape.uvs, 2),
      bodyColors: usefulColors(checked(shape.bodyColors, 3)),
      fields: numbers && [{ name: 'number', width: 1, values: numbers }],
    }),
  );
  tally.add('left out {face} with a coordinate that is not a number', dropped);
  tally.add('left out {face} with under three corners', shortFaces - edges.length / 2);
  if (tangledFaces > 0) throw new InputError('too large: a face with very many corners crosses or touches itself');
  if (mesh.positions.length === 0) return undefined;
  if (!mesh.fields) return { mesh };

  const kept = Uint32Array.from(mesh.fields[0].values);
  const plain = createMesh({ ...mesh, fields: undefined });
  const split = plain.normals?.indices && splitAtCreases(plain, plain.normals as Required<Attribute>);
  const rows = split ? split.copied.map((position) => kept[position]) : kept;
  const targets = shape.targets?.map((target) => pickRows(target, 3, rows));
  return { mesh: split ? split.mesh : plain, skin: skinOfRows(shape, rows), targets };
}

/** Our vertex colors replace the material's, and those of three.js multiply it. */
export function tintedMesh(mesh: Mesh, materials: readonly Material[]): Mesh {
  const tints = materials.map((material) => (hasDefaultColor(material) ? [1, 1, 1] : material.bodyColor));
  if (!mesh.bodyColors || tints.flat().every((channel) => channel === 1)) return mesh;
  const { values, indices = mesh.triangles } = mesh.bodyColors;
  if (mesh.triangles.length === 0)
    return createMesh({ ...mesh, bodyColors: { values: values.map((value, i) => value * tints[0][i % 3]) } });
  const byCorner = new Float32Array(3 * indices.length);
  for (const { material, triangles } of mesh.parts) {
    for (let at = 9 * triangles.start; at < 9 * triangles.end; at++) {
      byCorner[at] = (values[3 * indices[Math.floor(at / 3)] + (at % 3)] ?? 1) * tints[material][at % 3];
    }
  }
  const ownIndices = indices.map((index, corner) => (index === NO_VALUE ? NO_VALUE : corner));
  return createMesh({ ...mesh, bodyColors: { values: byCorner, indices: ownIndices } });
}
