// Which of a tree's merged splats a moving frame draws.
import { cached } from '../../base/cached.ts';
import { DENSEST_SPLAT, type SplatTree } from '../../detail/simplify/splat-tree.ts';
import { sequence } from '../../geometry/arrays.ts';
import { createMesh, type Mesh, meshFlags } from '../../geometry/mesh.ts';
import { SPLAT_COLOR, SPLAT_OPACITY, SPLAT_WIDTH, type SplatArrays, splatArraysOf } from '../../geometry/splats.ts';
import { largestScale, type Matrix } from '../../math/matrix.ts';
import { clamp, sampleIndex } from '../../math/scalar.ts';
import { subtract, type Vec3, vectorAt } from '../../math/vector.ts';
import { type Lens, projectPoint } from '../camera/camera.ts';
import { colorSeen } from '../splats/harmonics.ts';

/** How many splats a moving frame can afford for each sample, and at least and at most. */
const [SPLATS_PER_SAMPLE, FEWEST_SPLATS, MOST_SPLATS] = [0.5, 45_000, 150_000];
/** A plain sample needs more to look as good. */
const SAMPLED_SPLATS = 100_000;
/** In widths of the picture. A cut serves until its splats have moved this far, so it reaches past the picture's sides. */
const MOST_DRIFT = 0.09;
const MARGIN = 2.5 * MOST_DRIFT;
/** Errors in the margin count for this much. */
const MARGIN_WEIGHT = 0.1;
const PROBES = 32;
/** Each pane of a picture and each instance has a cut of its own. */
const KEPT_CUTS = 8;
/** Groups are ranked by their errors on screen, in this many steps to a doubling. */
const RANKS_PER_OCTAVE = 4;
const RANKS = 256;

export const splatBudget = ({ width, height }: Lens): number =>
  clamp(SPLATS_PER_SAMPLE * width * height, FEWEST_SPLATS, MOST_SPLATS);

interface Sight {
  readonly toView: Matrix;
  readonly lens: Lens;
}

interface Cut extends Sight {
  readonly mesh: Mesh;
}

const cutsOf = cached((_: SplatTree): Cut[] => []);

/**
 * About `budget` splats that stand for a mesh. They are copied out of the tree with their colors for this view, and
 * serve for the next frames too, because a tree is too large for the processor's caches.
 */
export function splatsInView(mesh: Mesh, tree: SplatTree, sight: Sight, budget: number): Mesh {
  const cuts = cutsOf(tree);
  const near = cuts.find((cut) => cut.mesh.points.length < 1.1 * budget && driftOf(cut, sight) < MOST_DRIFT);
  if (near) return near.mesh;
  const { groups, vertices } = cutTree(tree, sight, budget);
  const cut = blankLike(mesh, groups.length + vertices.length);
  copySeen(tree, groups, sight, splatArraysOf(cut), 0);
  copySeen(splatArraysOf(mesh), vertices, sight, splatArraysOf(cut), groups.length);
  cuts.unshift({ mesh: cut, toView: sight.toView.slice(), lens: sight.lens });
  cuts.length = Math.min(cuts.length, KEPT_CUTS);
  return cut;
}

/** Until there is a tree: some splats, made more opaque to cover for the others. */
export const splatSample = cached((mesh: Mesh): Mesh => {
  const stride = mesh.points.length / SAMPLED_SPLATS;
  if (stride <= 1) return mesh;
  const vertices = sequence(SAMPLED_SPLATS).map((i) => mesh.points[sampleIndex(i, stride)]);
  const sample = blankLike(mesh, vertices.length);
  const arrays = splatArraysOf(sample);
  copySeen(splatArraysOf(mesh), vertices, undefined, arrays, 0);
  for (let at = SPLAT_OPACITY; at < arrays.splats.length; at += SPLAT_WIDTH) {
    arrays.splats[at] = Math.min(arrays.splats[at] * stride, DENSEST_SPLAT);
  }
  return sample;
});

function blankLike(mesh: Mesh, count: number): Mesh {
  const arrays = { positions: new Float32Array(count * 3), splats: { values: new Float32Array(count * SPLAT_WIDTH) } };
  return createMesh({ ...meshFlags(mesh), ...arrays, points: sequence(count) }, mesh.parts[0].material);
}

function copySeen(
  from: SplatArrays,
  rows: Uint32Array,
  sight: Sight | undefined,
  to: SplatArrays,
  first: number,
): void {
  for (let i = 0; i < rows.length; i++) {
    const row = rows[i];
    const at = (first + i) * SPLAT_WIDTH;
    for (let k = 0; k < 3; k++) to.positions[(first + i) * 3 + k] = from.positions[row * 3 + k];
    for (let k = 0; k < SPLAT_WIDTH; k++) to.splats[at + k] = from.splats[row * SPLAT_WIDTH + k];
    if (sight && from.harmonics)
      colorSeen(from, row, sight.toView, sight.lens.perspective, to.splats, at + SPLAT_COLOR);
  }
}

/** The root mean square of how far some of a cut's splats have moved since it was made, in depth too. */
function driftOf(cut: Cut, now: Sight): number {
  const count = cut.mesh.points.length;
  if (count < PROBES || cut.lens.width !== now.lens.width || cut.lens.height !== now.lens.height) return Infinity;
  let sum = 0;
  for (let i = 0; i < PROBES; i++) {
    const probe = vectorAt(cut.mesh.positions, sampleIndex(i, count / PROBES));
    const [before, after] = [cut, now].map((sight): Vec3 => {
      const [x, y, z] = projectPoint(sight, probe);
      return [x, y, (z * sight.lens.scaleX) / (1 - z * sight.lens.perspective)];
    });
    // The few that pass close by the eye must not speak for all.
    sum += Math.min(Math.hypot(...subtract(before, after)) / now.lens.width, 4 * MOST_DRIFT) ** 2;
  }
  return Math.sqrt(sum / PROBES);
}

/** Splits the group that looks worst, again and again, until the budget is spent. Small groups split into vertices. */
function cutTree(tree: SplatTree, sight: Sight, budget: number): Record<'groups' | 'vertices', Uint32Array> {
  const { halves, ranges, members } = tree;
  const errorOf = errorsOnScreen(tree, sight);
  const ranked = Array.from({ length: RANKS }, (): number[] => []);
  const vertices: number[] = [];
  let count = 0;
  function offer(group: number, highest: number): void {
    const error = errorOf(group);
    if (error < 0) return;
    // Splats of absurd sizes overflow when they are merged, and must be parted from the rest.
    const rank = error < Infinity ? RANKS / 2 + RANKS_PER_OCTAVE * Math.log2(error) : highest;
    ranked[clamp(rank, 0, highest) | 0].push(group);
    count++;
  }
  offer(0, RANKS - 1);
  for (let rank = RANKS - 1; rank >= 0; rank--) {
    while (ranked[rank].length > 0 && count + vertices.length < budget) {
      const group = ranked[rank].pop() as number;
      count--;
      if (halves[group] > 0) for (let k = 0; k < 2; k++) offer(halves[group] + k, rank);
      else for (let i = ranges[group * 2]; i < ranges[group * 2 + 1]; i++) vertices.push(members[i]);
    }
  }
  // In order, they are read from memory much faster.
  const groups = Uint32Array.from(([] as number[]).concat(...ranked)).sort();
  return { groups, vertices: Uint32Array.from(vertices).sort() };
}

/** Gives a group's error in square samples, or −1 if it is out of sight. */
function errorsOnScreen(
  { positions, errors, radii }: SplatTree,
  { toView: m, lens }: Sight,
): (group: number) => number {
  const { width, height, centerX, centerY, scaleX, scaleY, perspective, nearW } = lens;
  const scale = largestScale(m);
  const magnification = -scaleX * scaleY * scale * scale;
  // How far a unit of the mesh can reach across a side of the picture.
  const reachX = scale * Math.hypot(scaleX, perspective * (Math.max(centerX, width - centerX) + MARGIN * width));
  const reachY = scale * Math.hypot(scaleY, perspective * (Math.max(centerY, height - centerY) + MARGIN * width));
  return (group) => {
    // biome-ignore format: one sphere
    const px = positions[group * 3], py = positions[group * 3 + 1], pz = positions[group * 3 + 2], radius = radii[group];
    const w = 1 - (m[8] * px + m[9] * py + m[10] * pz + m[11]) * perspective;
    // These are measured from the picture's middle, and are not yet divided by w.
    const x = (m[0] * px + m[1] * py + m[2] * pz + m[3]) * scaleX + (centerX - width / 2) * w;
    const y = (m[4] * px + m[5] * py + m[6] * pz + m[7]) * scaleY + (centerY - height / 2) * w;
    const outsideX = Math.abs(x) - (w * width) / 2 - radius * reachX;
    const outside = Math.max(outsideX, Math.abs(y) - (w * height) / 2 - radius * reachY);
    if (outside > w * MARGIN * width) return -1;
    const nearest = Math.max(w - (radius / 2) * scale * perspective, nearW);
    return (errors[group] * magnification * (outside > 0 ? MARGIN_WEIGHT : 1)) / (nearest * nearest);
  };
}
