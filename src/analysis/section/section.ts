import { getOrCreate } from '../../base/cached.ts';
import { inRuns, type Steps } from '../../base/steps.ts';
import { sequence } from '../../geometry/arrays.ts';
import { createMesh, type Mesh } from '../../geometry/mesh.ts';
import type { Split } from '../../geometry/submesh.ts';
import { type Bounds, centerOf, diagonalOf } from '../../math/bounds.ts';
import { determinant, type Matrix, multiply, transformPoint, translation } from '../../math/matrix.ts';
import { scale, type Vec3, vectorAt } from '../../math/vector.ts';
import { forEachInstance } from '../../scene/instances.ts';
import type { Moment } from '../../scene/keyframes.ts';
import type { Material } from '../../scene/material.ts';
import { createNode, type Scene, type SceneNode } from '../../scene/scene.ts';
import { type Cap, fillLoops } from './caps.ts';
import { capOfCells } from './cell-cap.ts';
import { cutMesh, pointOfSplit } from './cut.ts';
import { chainLoops, type Point, type Segment } from './loops.ts';
import { overlapsOf, trapezoidArea } from './overlaps.ts';

/** A plane across the x, y or z axis: 0, 1 or 2. The side that `sign` points to is cut away. */
export interface Plane {
  readonly axis: number;
  readonly sign: 1 | -1;
  readonly position: number;
}

export interface Section {
  /** What is left, with a cap on each solid. It stands still, as it was at the moment of the cut. */
  readonly scene: Scene;
  /** Lines where the plane meets surfaces that enclose nothing. */
  readonly openCuts: Mesh;
  /** Where the cut lies in two solids at once, if that was asked for and there is such a place. */
  readonly overlap?: { readonly area: number; readonly edges: Mesh };
}

/** The widest gap in a cut that still counts as closed, as a share of the model's size. */
const TOLERANCE = 1e-5;
/** In tolerances: how far overlaps lie in front of the caps, so that they win the depth test. */
const OVERLAP_LIFT = 20;

/**
 * Meshes that the plane misses are shared with `scene`. `capMaterial` is asked for the cap of each material.
 * With `overlapMaterial`, the places where solids overlap are covered with it.
 */
export function* sectionOf(
  scene: Scene,
  moment: Moment,
  plane: Plane,
  bounds: Bounds,
  capMaterial: (material: Material) => Material,
  overlapMaterial?: Material,
): Steps<Section> {
  const sheet = new Sheet(plane, centerOf(bounds));
  const nodes: SceneNode[] = [];
  // In a clip, what is made here lasts for one frame, like a pose, and is not worth levels of detail.
  const made = (mesh: Mesh): Mesh => (moment.clip < 0 ? mesh : { ...mesh, rest: mesh });
  const segments: Segment<Material>[] = [];
  const cappedByCells = new Set<Material>();
  const instances: [Mesh, Matrix, SceneNode][] = [];
  forEachInstance(scene, moment, (mesh, matrix, node) => instances.push([mesh, matrix.slice(), node]));
  for (const [whole, matrix, { materials }] of instances) {
    yield;
    const { heights, countBelow } = yield* heightsOf(whole, matrix, plane);
    if (countBelow === 0) continue;
    const { mesh, splitsByPart } =
      countBelow === heights.length ? { mesh: whole, splitsByPart: [] } : yield* cutMesh(whole, heights);
    nodes.push(
      createNode({
        mesh: mesh === whole ? mesh : made(mesh),
        materials,
        matrix: multiply(matrix, translation(scale(whole.origin, -1))),
      }),
    );
    let owners = materials;
    if (whole.volume && mesh !== whole) {
      const { heights } = yield* heightsOf(whole.volume, matrix, plane);
      const normal = scale(vectorAt(matrix.subarray(plane.axis * 4)), plane.sign);
      const cap = made(yield* capOfCells(whole, whole.volume, heights, normal));
      nodes.push(createNode({ ...nodes[nodes.length - 1], mesh: cap, materials: [capMaterial(materials[0])] }));
      // Copies tell its loops from those of other meshes.
      owners = materials.map((material) => ({ ...material }));
      for (const owner of owners) cappedByCells.add(owner);
    }
    const mirrored = +(determinant(matrix) < 0);
    const pointOf = (split: Split): Point => sheet.pointOf(transformPoint(matrix, pointOfSplit(whole, split)));
    for (const [part, splits] of splitsByPart.entries()) {
      const owner = owners[whole.parts[part].material];
      yield* inRuns(splits.length / 2, (start, end) => {
        for (let i = 2 * start; i < 2 * end; i += 2)
          segments.push({ from: pointOf(splits[i + mirrored]), to: pointOf(splits[i + 1 - mirrored]), owner });
      });
    }
  }

  const tolerance = TOLERANCE * diagonalOf(bounds);
  const { loops, open } = yield* chainLoops(segments, tolerance);
  const capsByMaterial = new Map<Material, Cap<Material>[]>();
  for (const cap of yield* fillLoops(loops, tolerance))
    if (!cappedByCells.has(cap.owner)) getOrCreate(capsByMaterial, capMaterial(cap.owner), () => []).push(cap);
  for (const [material, caps] of capsByMaterial)
    nodes.push(createNode({ mesh: made(sheet.meshOf(caps)), materials: [material] }));
  const overlaps = overlapMaterial ? yield* overlapsOf(loops, tolerance) : [];
  if (overlapMaterial && overlaps.length > 0) {
    const mesh = made(sheet.meshOf(overlaps.map((each) => ({ vertices: each.flat(), triangles: [0, 1, 2, 0, 2, 3] }))));
    const lift = vectorAt([0, 0, 0].with(plane.axis, plane.sign * OVERLAP_LIFT * tolerance));
    nodes.push(createNode({ mesh, materials: [overlapMaterial], matrix: translation(lift) }));
  }
  const sides = overlaps.flatMap((corners) => corners.map((from, k) => ({ from, to: corners[(k + 1) % 4] })));
  const area = overlaps.reduce((sum, each) => sum + trapezoidArea(each), 0);
  return {
    scene: { ...scene, root: createNode({ children: nodes }) },
    openCuts: sheet.linesOf(open),
    overlap: area > 0 ? { area, edges: sheet.linesOf(sides) } : undefined,
  };
}

/** How far each position is on the side that is cut away. */
export function* heightsOf({ positions }: Pick<Mesh, 'positions'>, matrix: Matrix, { axis, sign, position }: Plane) {
  const row = matrix.slice(axis * 4, axis * 4 + 4);
  row[3] -= position;
  const heights = new Float64Array(positions.length / 3);
  let countBelow = 0;
  yield* inRuns(heights.length, (start, end) => {
    for (let i = start, at = start * 3; i < end; i++, at += 3) {
      heights[i] = sign * (row[0] * positions[at] + row[1] * positions[at + 1] + row[2] * positions[at + 2] + row[3]);
      if (heights[i] < 0) countBelow++;
    }
  });
  return { heights, countBelow };
}

/** Coordinates in the plane, as it is seen from the side that is cut away, and measured from the model's middle. */
class Sheet {
  private readonly across: number;
  private readonly up: number;
  private readonly origin: Vec3;
  private readonly normal: Float32Array;

  constructor({ axis, sign, position }: Plane, center: Vec3) {
    this.across = (axis + (sign > 0 ? 1 : 2)) % 3;
    this.up = 3 - axis - this.across;
    this.origin = vectorAt(center.with(axis, position));
    this.normal = new Float32Array(3).with(axis, sign);
  }

  pointOf(point: Vec3): Point {
    const { across, up, origin } = this;
    return [point[across] - origin[across], point[up] - origin[up]];
  }

  meshOf(caps: readonly Omit<Cap<unknown>, 'owner'>[]): Mesh {
    let count = 0;
    const triangles = caps.flatMap(({ vertices, triangles }) => {
      count += vertices.length / 2;
      return triangles.map((vertex) => vertex + count - vertices.length / 2);
    });
    return createMesh({
      origin: this.origin,
      positions: this.positionsOf(caps.flatMap(({ vertices }) => vertices)),
      triangles: Uint32Array.from(triangles),
      normals: { values: this.normal, indices: new Uint32Array(triangles.length) },
      // The faces that were cut draw the outline.
      diagonals: new Uint8Array(triangles.length / 3).fill(0b111),
      isProp: true,
    });
  }

  linesOf(segments: readonly Omit<Segment<unknown>, 'owner'>[]): Mesh {
    const positions = this.positionsOf(segments.flatMap(({ from, to }) => [...from, ...to]));
    return createMesh({ origin: this.origin, positions, lines: sequence(segments.length * 2) });
  }

  private positionsOf(pairs: readonly number[]): Float32Array {
    const positions = new Float32Array((pairs.length / 2) * 3);
    for (let i = 0; i < pairs.length / 2; i++) {
      positions[i * 3 + this.across] = pairs[i * 2];
      positions[i * 3 + this.up] = pairs[i * 2 + 1];
    }
    return positions;
  }
}
