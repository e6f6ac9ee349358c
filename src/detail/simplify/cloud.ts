import { gather, pickRows, sequence } from '../../geometry/arrays.ts';
import {
  blankOfType,
  type FieldValues,
  type ListedAttribute,
  pointAttributes,
  vertexDataAt,
} from '../../geometry/attributes.ts';
import { createMesh, type Mesh } from '../../geometry/mesh.ts';
import { vertexSpacing } from '../../geometry/spacing.ts';
import { isLabelField } from '../../scene/field-roles.ts';
import { byKey, createPiece } from './cut.ts';
import { materialAt } from './patch.ts';
import { type LevelChunk, PIECE_SIZE, type Piece } from './pieces.ts';
import { byPlace, type SpatialOrder, spatialOrder } from './spatial-order.ts';

const FEWEST_POINTS = 256;
/** A level is worth keeping if it has at most this share of the last one's points. */
const WORTHWHILE_SHARE = 0.75;
/** From one level's cube to the next. Large levels are far apart, as they take long to build and much memory. */
const SMALL_STEP = 1.25;
const LARGE_STEP = 2;
const LARGE_COUNT = 600_000;
const PIECES_IN_A_DELIVERY = 16;

interface Cloud {
  readonly positions: Float32Array;
  readonly attributes: readonly ListedAttribute[];
  /** For each point: its row in those, one of the mesh's points that it stands for, and how many in all. */
  readonly vertices: Uint32Array;
  readonly sources?: Uint32Array;
  readonly weights?: Uint32Array;
}

const cloudOf = (mesh: Mesh): Cloud => ({
  positions: mesh.positions,
  attributes: pointAttributes(mesh),
  vertices: mesh.points,
});

/** All of a mesh's points, cut into pieces. */
export const wholeCloud = (mesh: Mesh): Generator<LevelChunk> => deliver(mesh, cloudOf(mesh), 0);

/** Each level has the mean of the points in each cube of a grid. Its error is a cube's side. */
export function* cloudLevels(mesh: Mesh): Generator<LevelChunk> {
  let source = cloudOf(mesh);
  const spacing = vertexSpacing(mesh);
  let order = spatialOrder(mesh.positions, mesh.points, spacing < Infinity ? spacing : 0);

  const made: { cloud: Cloud; side: number }[] = [];
  for (let keptCount = mesh.points.length; ; ) {
    const cloud = merged(source, order);
    const count = cloud.vertices.length;
    if (count <= WORTHWHILE_SHARE * keptCount) {
      yield* deliver(mesh, cloud, order.cellSize);
      keptCount = count;
    }
    if (count <= FEWEST_POINTS) return;
    made.push({ cloud, side: order.cellSize });
    const side = order.cellSize * (count > LARGE_COUNT ? LARGE_STEP : SMALL_STEP);
    // Start from a grid at least twice as fine. Two of nearly one size would make a moiré pattern of gaps.
    while (made.length > 0 && made[0].side * 2 <= side) [{ cloud: source }] = made.splice(0, 1);
    order = spatialOrder(source.positions, source.vertices, side);
  }
}

function merged(cloud: Cloud, { items, codes }: SpatialOrder): Cloud {
  let count = 0;
  for (let i = 0; i < codes.length; i++) count += +(i === 0 || codes[i] !== codes[i - 1]);
  const positions = new Float32Array(count * 3);
  const attributes = cloud.attributes.map((each) => ({
    ...each,
    values: blankOfType(each.values, count * each.width),
  }));
  const areLabels = attributes.map(isLabelField);
  const sources = new Uint32Array(count);
  const weights = new Uint32Array(count);

  function average(values: FieldValues, width: number, start: number, end: number, means: FieldValues, cube: number) {
    for (let k = 0; k < width; k++) {
      // biome-ignore format: two sums
      let sum = 0, total = 0;
      for (let i = start; i < end; i++) {
        const value = values[cloud.vertices[items[i]] * width + k];
        const weight = cloud.weights ? cloud.weights[items[i]] : 1;
        if (Number.isNaN(value)) continue;
        sum += weight * value;
        total += weight;
      }
      means[cube * width + k] = means instanceof Float32Array ? sum / total : Math.round(sum / total);
    }
  }

  for (let cube = 0, start = 0, end = 0; cube < count; cube++, start = end) {
    for (; end < codes.length && codes[end] === codes[start]; end++) weights[cube] += cloud.weights?.[items[end]] ?? 1;
    sources[cube] = cloud.sources?.[items[start]] ?? items[start];
    average(cloud.positions, 3, start, end, positions, cube);
    for (let k = 0; k < attributes.length; k++) {
      const { values, width } = cloud.attributes[k];
      // The mean of two labels would be a third, so a cube keeps its first.
      average(values, width, start, areLabels[k] ? start + 1 : end, attributes[k].values, cube);
    }
  }
  return { positions, attributes, vertices: sequence(count), sources, weights };
}

function* deliver(mesh: Mesh, cloud: Cloud, error: number): Generator<LevelChunk> {
  const boxes = byPlace(cloud.positions, cloud.vertices, 1, PIECE_SIZE);
  while (boxes.length > 0) {
    const some = boxes.splice(0, PIECES_IN_A_DELIVERY);
    const pieces = some.flatMap((items) => cut(mesh, cloud, items));
    yield { pieces, error, endsLevel: boxes.length === 0 };
  }
}

function cut({ parts }: Mesh, { positions, attributes, vertices, sources }: Cloud, items: Uint32Array): Piece[] {
  const materialOf = (item: number): number => materialAt(parts, 'points', sources?.[item] ?? item);
  const groups: [number, Uint32Array][] = parts.length > 1 ? byKey(items, materialOf) : [[parts[0].material, items]];
  return groups.map(([material, chosen]) => {
    const rows = gather(vertices, chosen);
    // A piece's points are all of its positions, which is left for the receiver to fill in.
    const given = { positions: pickRows(positions, 3, rows), ...vertexDataAt(attributes, rows) };
    return createPiece(createMesh(given, material));
  });
}
