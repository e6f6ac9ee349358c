// Two models as one scene, colored by what has changed.
import type { ComparedModel, Difference } from '../../analysis/difference/difference.ts';
import type { ChangedRegion } from '../../analysis/difference/regions.ts';
import { inRuns, type Steps } from '../../base/steps.ts';
import { sequence } from '../../geometry/arrays.ts';
import { Growable } from '../../geometry/growable.ts';
import { createMesh, type Mesh, withField } from '../../geometry/mesh.ts';
import { fromSrgb, type Rgb } from '../../image/color.ts';
import { scale, subtract } from '../../math/vector.ts';
import { createMaterial, type Material } from '../../scene/material.ts';
import { createNode, createScene, type Scene, type SceneNode } from '../../scene/scene.ts';

export type ChangeKind = ChangedRegion['kind'];

const [BLUE, ORANGE] = [fromSrgb(0.1, 0.4, 1), fromSrgb(1, 0.68, 0)];
/** They differ in blue against yellow, which nearly all color-blind people see, and in brightness. */
export const CHANGE_COLORS: Record<ChangeKind, Rgb> = { added: BLUE, removed: ORANGE, moved: BLUE };

/** What has changed on one model, of one kind. */
export interface ChangedPiece {
  readonly kind: ChangeKind;
  readonly mesh: Mesh;
  /** For each position. */
  readonly distances: Float32Array;
  readonly isOfFirst: boolean;
}

const UNCHANGED = createMaterial({ name: 'unchanged', bodyColor: fromSrgb(0.56, 0.56, 0.56), specularity: 0.02 });

/** A change glows, so that it keeps its color down a hole and on the dark side. */
const glowing = (name: string, color: Rgb): Material =>
  createMaterial({ name, bodyColor: scale(color, 0.5), emission: scale(color, 0.45), specularity: 0 });

const seeThrough = (material: Material, opacity: number): Material => ({ ...material, opacity, alphaMode: 'blend' });

/** The primitives whose distances have one sign, with vertices of their own. */
function* withSign(
  { changed, distances }: ComparedModel,
  sign: number,
): Steps<Pick<ChangedPiece, 'mesh' | 'distances'>> {
  const [positions, kept] = [new Growable(Float32Array), new Growable(Float32Array)];
  const renumbered = new Uint32Array(distances.length);
  const hasSign = (vertex: number): boolean => distances[vertex] * sign > 0;
  yield* inRuns(distances.length, (start, end) => {
    for (let vertex = start; vertex < end; vertex++) {
      if (!hasSign(vertex)) continue;
      renumbered[vertex] = kept.length;
      kept.push(distances[vertex]);
      for (let axis = 0; axis < 3; axis++) positions.push(changed.positions[vertex * 3 + axis]);
    }
  });
  const lists: Uint32Array[] = [];
  for (const corners of [changed.triangles, changed.lines, changed.points]) {
    const list = new Growable(Uint32Array);
    yield* inRuns(corners.length, (start, end) => {
      for (let i = start; i < end; i++) if (hasSign(corners[i])) list.push(renumbered[corners[i]]);
    });
    lists.push(list.view());
  }
  const [triangles, lines, points] = lists;
  const mesh = createMesh({ origin: changed.origin, positions: positions.view(), triangles, lines, points });
  return { mesh, distances: kept.view() };
}

export function* changedPieces({ models, regions }: Difference): Steps<ChangedPiece[]> {
  const pieces: ChangedPiece[] = [];
  for (const kind of [...new Set(regions.map((region) => region.kind))].sort()) {
    for (const [i, model] of models.entries()) {
      const piece = yield* withSign(model, kind === 'removed' ? -1 : 1);
      if (piece.distances.length > 0) pieces.push({ ...piece, kind, isOfFirst: i === 0 });
    }
  }
  return pieces;
}

/** With no inside to tell added from removed, the colors tell where a surface was from where it is. */
export const colorOfPiece = ({ kind, isOfFirst }: Pick<ChangedPiece, 'kind' | 'isOfFirst'>): Rgb =>
  CHANGE_COLORS[kind === 'moved' && isOfFirst ? 'removed' : kind];

/** A mesh, with its distances unless they are within the tolerance. */
interface Layer {
  readonly mesh: Mesh;
  readonly material: Material;
  readonly color: Rgb;
  readonly distances?: Float32Array;
}

const withDistances = (mesh: Mesh, values: Float32Array = new Float32Array(mesh.positions.length / 3)): Mesh =>
  withField(mesh, { name: 'distance', width: 1, values });

/** Points are drawn as large as their spacing, so the few that have changed must share a mesh with the rest. */
function* asOneCloud(layers: readonly Layer[]): Steps<SceneNode> {
  const { origin } = layers[0].mesh;
  const [positions, colors, values] = [0, 1, 2].map(() => new Growable(Float32Array));
  for (const { mesh, color, distances } of layers) {
    const shift = subtract(mesh.origin, origin);
    yield* inRuns(mesh.points.length, (start, end) => {
      for (const point of mesh.points.subarray(start, end)) {
        values.push(distances?.[point] ?? 0);
        for (let axis = 0; axis < 3; axis++) {
          positions.push(mesh.positions[point * 3 + axis] + shift[axis]);
          colors.push(color[axis]);
        }
      }
    });
  }
  const bodyColors = { values: colors.view() };
  const mesh = createMesh({ origin, positions: positions.view(), points: sequence(values.length), bodyColors });
  return createNode({ name: 'points', mesh: withDistances(mesh, values.view()) });
}

function layersOf(piece: ChangedPiece): Layer[] {
  const { kind, mesh, distances, isOfFirst } = piece;
  const isGhost = isOfFirst && mesh.triangles.length > 0;
  // The old surface under added material is buried in the new solid.
  if (isGhost && kind === 'added') return [];
  const color = colorOfPiece(piece);
  const material = glowing(kind, color);
  return [{ mesh, distances, color, material: isGhost ? seeThrough(material, 0.55) : material }];
}

/**
 * The second model, with what is gone from the first as a ghost. Where a cloud is measured to a mesh, the mesh is the
 * ghost, as it would hide the points inside it.
 */
export function* changedScene(
  { models, directions }: Difference,
  pieces: readonly ChangedPiece[],
  view: Scene['view'],
): Steps<Scene> {
  const [solid, other] = directions === 'first to second' ? models : models.toReversed();
  const layers: Layer[] = [
    { mesh: solid.unchanged, material: UNCHANGED, color: UNCHANGED.bodyColor },
    ...pieces.flatMap(layersOf),
  ].filter(({ mesh }) => mesh.positions.length > 0);
  const clouds = layers.filter(({ mesh }) => mesh.triangles.length + mesh.lines.length === 0);
  const children = layers
    .filter((layer) => !clouds.includes(layer))
    .map(({ mesh, material, distances }) =>
      createNode({ name: material.name, mesh: withDistances(mesh, distances), materials: [material] }),
    );
  if (clouds.length > 0) children.push(yield* asOneCloud(clouds));
  if (directions !== 'both')
    children.push(createNode({ name: 'surface', mesh: other.unchanged, materials: [seeThrough(UNCHANGED, 0.25)] }));
  return createScene(createNode({ children }), { view });
}
