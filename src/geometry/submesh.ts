import { finish, inRuns, type Steps } from '../base/steps.ts';
import { gather } from './arrays.ts';
import { type DataField, type FieldValues, type ListedAttribute, listAttributes, vertexDataOf } from './attributes.ts';
import { type Attribute, createMesh, type Mesh, meshFlags, NO_VALUE, type Part, type Range } from './mesh.ts';
import { findUsedPositions } from './positions.ts';

const COPY_LENGTH = 1 << 20;

/** A new vertex, `share` of the way between two positions. On a triangle's edge it also lies between two corners. */
export interface Split {
  readonly from: number;
  readonly to: number;
  readonly fromCorner: number;
  readonly toCorner: number;
  readonly share: number;
}

/** Primitives made of a mesh's own. Numbers past its last corner or position stand for the splits, in their order. */
interface Primitives {
  readonly corners: Uint32Array;
  readonly lines: Uint32Array;
  readonly points: Uint32Array;
  readonly parts: readonly Part[];
  readonly splits: readonly Split[];
  /** In such a field a split takes the value of its nearer end, as a mix would be another label. */
  readonly holdsLabels?: (field: DataField) => boolean;
  readonly diagonals?: Uint8Array;
  readonly smoothingGroups?: Uint32Array;
}

/** The selected primitives with all their attributes. Positions that none of them uses are still there. */
export function* submesh(mesh: Mesh, { corners, splits, holdsLabels, ...primitives }: Primitives): Steps<Mesh> {
  const attributes: ListedAttribute[] = [];
  for (const attribute of listAttributes(mesh)) {
    const { values, indices, width } = attribute;
    const isUnmixed = attribute.key === 'fields' && holdsLabels?.(attribute);
    attributes.push({
      ...attribute,
      values: yield* withSplits(attribute, width, isUnmixed ? splits.map(atNearerEnd) : splits),
      indices: indices && (yield* indicesAt(corners, indices, values.length / width, splits)),
    });
  }
  return createMesh({
    ...primitives,
    ...meshFlags(mesh),
    ...vertexDataOf(attributes),
    origin: mesh.origin,
    positions: yield* withSplits({ values: mesh.positions }, 3, splits),
    triangles: yield* indicesAt(corners, mesh.triangles, mesh.positions.length / 3, splits),
  });
}

const atNearerEnd = (split: Split): Split => ({ ...split, share: Math.round(split.share) });

/** The values, followed by an interpolated one for each split. */
function* withSplits<Values extends FieldValues>(
  { values, indices }: Attribute<Values>,
  width: number,
  splits: readonly Split[],
): Steps<Values | Float32Array> {
  if (splits.length === 0) return values;
  const all = new Float32Array(values.length + splits.length * width);
  for (let at = 0; at < values.length; at += COPY_LENGTH) {
    all.set(values.subarray(at, at + COPY_LENGTH), at);
    yield;
  }
  splits.forEach(({ from, to, fromCorner, toCorner, share }, i) => {
    const a = indices ? indices[fromCorner] : from;
    const b = indices ? indices[toCorner] : to;
    if (a === NO_VALUE || b === NO_VALUE) return;
    for (let k = 0; k < width; k++) {
      all[values.length + i * width + k] = values[a * width + k] * (1 - share) + values[b * width + k] * share;
    }
  });
  return all;
}

/** The index that each of `corners` takes. Those of the splits follow the `valueCount` old ones. */
function* indicesAt(
  corners: Uint32Array,
  indices: Uint32Array,
  valueCount: number,
  splits: readonly Split[],
): Steps<Uint32Array> {
  const ofSplits = Uint32Array.from(splits, ({ fromCorner, toCorner }, i) =>
    indices[fromCorner] === NO_VALUE || indices[toCorner] === NO_VALUE ? NO_VALUE : valueCount + i,
  );
  const picked = new Uint32Array(corners.length);
  const count = indices.length;
  yield* inRuns(corners.length, (start, end) => {
    for (let i = start; i < end; i++)
      picked[i] = corners[i] < count ? indices[corners[i]] : ofSplits[corners[i] - count];
  });
  return picked;
}

/** A mesh of some of another's parts. */
export function withParts(mesh: Mesh, parts: readonly Part[]): Mesh {
  const [triangles, lines, points] = (['triangles', 'lines', 'points'] as const).map((kind) =>
    packRanges(parts.map((part) => part[kind])),
  );
  const corners = triangles.slots(3);
  const faces = triangles.slots(1);
  const { diagonals, smoothingGroups } = mesh;
  const selected = finish(
    submesh(mesh, {
      corners,
      lines: gather(mesh.lines, lines.slots(2)),
      points: gather(mesh.points, points.slots(1)),
      parts: parts.map((part, i) => ({
        ...part,
        triangles: triangles.ranges[i],
        lines: lines.ranges[i],
        points: points.ranges[i],
      })),
      splits: [],
      diagonals: diagonals && Uint8Array.from(faces, (face) => diagonals[face]),
      smoothingGroups: smoothingGroups && gather(smoothingGroups, faces),
    }),
  );
  return { ...selected, positions: withUnusedMoved(selected) };
}

/** The ranges moved end to end, and the old place of each slot when a primitive has `width` of them. */
function packRanges(old: readonly Range[]) {
  let count = 0;
  const ranges = old.map(({ start, end }): Range => {
    count += end - start;
    return { start: count - (end - start), end: count };
  });
  function slots(width: number): Uint32Array {
    const places = new Uint32Array(count * width);
    ranges.forEach(({ start, end }, i) => {
      for (let at = start * width; at < end * width; at++) places[at] = at + (old[i].start - start) * width;
    });
    return places;
  }
  return { ranges, slots };
}

/** Moves unused positions onto a used one, so that they widen no bounds. Removing them would break a skin's indices. */
function withUnusedMoved({ positions, triangles, lines, points }: Mesh): Float32Array {
  const isUsed = finish(findUsedPositions(positions.length / 3, [triangles, lines, points]));
  if (!isUsed) return positions;
  const used = isUsed.indexOf(1) * 3;
  return positions.map((value, at) => (isUsed[(at / 3) | 0] ? value : positions[used + (at % 3)]));
}
