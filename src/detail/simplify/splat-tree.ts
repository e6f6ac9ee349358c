// Levels of detail for splats, after Kerbl et al. 2024, "A Hierarchical 3D Gaussian Representation".
import { sharedArray } from '../../base/shared-memory.ts';
import { inRuns, type Steps } from '../../base/steps.ts';
import type { FieldValues } from '../../geometry/attributes.ts';
import type { Mesh } from '../../geometry/mesh.ts';
import {
  SPLAT_COLOR,
  SPLAT_OPACITY,
  SPLAT_WIDTH,
  type SplatArrays,
  splatArraysOf,
  spreadOf,
} from '../../geometry/splats.ts';
import { groupSplats, SMALL_GROUP, type SplatGroups } from './splat-groups.ts';

/** Each group of splats is merged into one, with the same mean, covariance and color. */
export interface SplatTree extends SplatGroups, SplatArrays {
  /** For each group: how wrong its splat looks in place of its members. It goes with the square of a length. */
  readonly errors: Float32Array;
  /** For each group: how far its members reach from its splat. */
  readonly radii: Float32Array;
}

/** A merged splat may be more than opaque, which flattens its top. More would widen what it covers. */
export const DENSEST_SPLAT = 2.2;
/**
 * A splat on screen is widened by a share of a sample, and so tiny ones cover more than their area. A group is shown
 * when it is about a sample wide, so the widening is this share of its members' squared distances.
 */
const DILATION = 0.04;
/** Members fill a patch evenly, and a Gaussian of their whole variance would spill over its sides. */
const TIGHTNESS = 0.8;
/** Added to the variance of a group's colors, for the contrast with what lies around it. */
const LEAST_CONTRAST = 0.04;
/** How much a member's other shape counts beside its other place, and the errors of a group's halves beside its own. */
const [SHAPE_WEIGHT, HALVES_WEIGHT] = [0.4, 0.7];

export function* splatTreeOf(mesh: Mesh): Steps<SplatTree> {
  const groups = yield* groupSplats(mesh);
  const { members, ranges, halves } = groups;
  const blank = (width: number): Float32Array => sharedArray(Float32Array, halves.length * width);
  const own = splatArraysOf(mesh);
  const merged = {
    positions: blank(3),
    splats: blank(SPLAT_WIDTH),
    harmonics: own.harmonics && { ...own.harmonics, values: blank(own.harmonics.width) },
  };
  const tree = { ...groups, ...merged, errors: blank(1), radii: blank(1) };
  yield* inRuns(halves.length, (from, to) => {
    for (let group = halves.length - 1 - from; group >= halves.length - to; group--) {
      const half = halves[group];
      const count = half > 0 ? 2 : ranges[group * 2 + 1] - ranges[group * 2];
      for (let i = 0; i < count; i++) rows[i] = half > 0 ? half + i : members[ranges[group * 2] + i];
      merge(half > 0 ? merged : own, count, merged, group, tree, mesh.isAntialiased ? 0 : DILATION);
    }
  });
  return tree;
}

/** The splats that are being merged, and the share that each has in the result. */
const rows = new Int32Array(SMALL_GROUP);
const shares = new Float64Array(SMALL_GROUP);

function merge(
  from: SplatArrays,
  count: number,
  to: SplatArrays,
  group: number,
  tree: SplatTree,
  dilationShare: number,
): void {
  let dilation = 0;
  for (let i = 1; i < count; i++) dilation += squaredGap(from.positions, rows[i], from.positions, rows[i - 1], 3, 0, 3);
  dilation *= dilationShare / Math.max(count - 1, 1);
  let cover = 0;
  for (let i = 0; i < count; i++) {
    shares[i] = from.splats[rows[i] * SPLAT_WIDTH + SPLAT_OPACITY] * areaOf(from.splats, rows[i], dilation);
    cover += shares[i];
  }
  for (let i = 0; i < count; i++) shares[i] /= cover;
  average(from.positions, count, 3, to.positions, group);
  average(from.splats, count, SPLAT_WIDTH, to.splats, group);
  if (from.harmonics && to.harmonics)
    average(from.harmonics.values, count, to.harmonics.width, to.harmonics.values, group);

  // biome-ignore format: how the members differ from their mean
  let stray = 0, contrast = LEAST_CONTRAST, radius = 0, inherited = 0;
  for (let i = 0; i < count; i++) {
    const row = rows[i];
    const spread = spreadOf(from.splats, row);
    const distance = squaredGap(from.positions, row, to.positions, group, 3, 0, 3);
    const misfit = squaredGap(from.splats, row, to.splats, group, SPLAT_WIDTH, 0, SPLAT_COLOR);
    stray += shares[i] * (distance + (SHAPE_WEIGHT * misfit) / (spread + spreadOf(to.splats, group) || 1));
    contrast += shares[i] * squaredGap(from.splats, row, to.splats, group, SPLAT_WIDTH, SPLAT_COLOR, SPLAT_OPACITY);
    radius = Math.max(radius, Math.sqrt(distance) + (from === to ? tree.radii[row] : 3 * Math.sqrt(spread)));
    if (from === to) inherited += HALVES_WEIGHT * tree.errors[row];
  }
  for (let i = 0; i < count; i++) widen(from.positions, rows[i], TIGHTNESS * shares[i], to, group);
  const opacity = cover / areaOf(to.splats, group, dilation);
  to.splats[group * SPLAT_WIDTH + SPLAT_OPACITY] = Math.min(opacity, DENSEST_SPLAT);
  tree.errors[group] = inherited + stray * contrast * Math.min(opacity, 1);
  tree.radii[group] = radius;
}

function average(values: FieldValues, count: number, width: number, means: FieldValues, group: number): void {
  for (let i = 0; i < count; i++) {
    for (let k = 0; k < width; k++) means[group * width + k] += shares[i] * values[rows[i] * width + k];
  }
}

/** Between some columns of two rows. */
function squaredGap(a: Float32Array, i: number, b: Float32Array, j: number, width: number, start: number, end: number) {
  let sum = 0;
  for (let k = start; k < end; k++) sum += (a[i * width + k] - b[j * width + k]) ** 2;
  return sum;
}

/** Adds a member's offset to its group's covariance. */
function widen(places: Float32Array, row: number, share: number, { positions, splats }: SplatArrays, group: number) {
  for (let i = 0, at = group * SPLAT_WIDTH; i < 3; i++) {
    const offset = share * (places[row * 3 + i] - positions[group * 3 + i]);
    for (let k = i; k < 3; k++) splats[at++] += offset * (places[row * 3 + k] - positions[group * 3 + k]);
  }
}

/** In proportion to the root mean square of a splat's area from all sides. It is never 0. */
function areaOf(splats: Float32Array, row: number, dilation: number): number {
  const at = row * SPLAT_WIDTH;
  // biome-ignore format: the covariance
  const xx = splats[at] + dilation, xy = splats[at + 1], xz = splats[at + 2],
    yy = splats[at + 3] + dilation, yz = splats[at + 4], zz = splats[at + 5] + dilation;
  return Math.sqrt(Math.max(xx * yy + xx * zz + yy * zz - xy * xy - xz * xz - yz * yz, 1e-100));
}
