import { MeshoptSimplifier, type SimplifierFlags } from 'meshoptimizer/simplifier';
import { isLabelField } from '../../scene/field-roles.ts';
import { isDeformable, isOnCut, KIND, type RowLayout, type SurfacePatch, withRows } from './patch.ts';

/** `collapse` can be called once this has resolved. */
export const simplifierReady = MeshoptSimplifier.ready;

const OPTIONS: SimplifierFlags[] = ['ErrorAbsolute', 'Permissive', 'PreserveFolds'];
// meshoptimizer's flags for a vertex.
const LOCKED = 1;
const ON_SEAM = 2;

/** meshoptimizer weighs no more numbers of a row than this. */
const MOST_WEIGHTS = 32;

/**
 * Collapses edges for as long as the error allows, by quadrics of position and attributes (Hoppe, 1999). The vertices
 * that remain take the values that best fit all the surface they stand for, so fine bumps and speckles average out.
 */
export function collapse(patch: SurfacePatch, layout: RowLayout, error: number): SurfacePatch {
  const { width, columns } = layout;
  if (patch.triangles.length === 0) return patch;
  const weights = new Array<number>(width).fill(0);
  for (const { key, first, width: size, weight } of columns) {
    const length = key === 'uvs' ? lengthPerUv(patch, width, first) : 1;
    weights.fill(key === 'uvs' || key === 'poseSignatures' ? (weight * length) / error : weight, first, first + size);
  }
  const settings = [weights.slice(0, MOST_WEIGHTS), vertexFlags(patch, layout, error), 0, error, OPTIONS] as const;
  // A vertex may not move if it has values that cannot be fitted to its new place: joints, morphs or unweighed fields.
  if (isDeformable(layout) || width > MOST_WEIGHTS) {
    const { rows, triangles } = patch;
    const [kept] = MeshoptSimplifier.simplifyWithAttributes(triangles, rows, width, rows, width, ...settings);
    return withRows(patch, rows, kept, width);
  }
  const [triangles, moved, rows] = [patch.triangles.slice(), patch.rows.slice(), patch.rows.slice()];
  const [count] = MeshoptSimplifier.simplifyWithUpdate(triangles, moved, width, rows, width, ...settings);
  // A label that is fitted to its neighbors would become another, so each vertex keeps its own.
  const labels = columns.filter(isLabelField).map(({ first }) => first);
  for (let at = 0; at < rows.length; at += width) {
    for (let k = 0; k < 3; k++) rows[at + k] = moved[at + k];
    for (const k of labels) rows[at + k] = patch.rows[at + k];
  }
  return withRows(patch, rows, triangles.slice(0, count), width);
}

/** Cuts between patches stay as they are, so that no cracks open. Seams of materials, textures and colors stay seams. */
function vertexFlags(patch: SurfacePatch, { width, columns }: RowLayout, error: number): Uint8Array {
  const { rows } = patch;
  const firsts = MeshoptSimplifier.generatePositionRemap(rows, width);
  // Any change in the kind, or in whether a field has a value, is a seam.
  const gaps = new Float64Array(width).fill(Infinity, KIND + 1, columns[0].first);
  for (const { key, first, width: size, seamGap } of columns)
    gaps.fill(key === 'poseSignatures' ? seamGap * error : seamGap, first, first + size);
  const flags = new Uint8Array(firsts.length);
  for (let vertex = 0; vertex < flags.length; vertex++) {
    if (isOnCut(patch, width, vertex)) flags[vertex] = LOCKED;
    if (firsts[vertex] === vertex) continue;
    for (let k = KIND; k < width; k++) {
      if (Math.abs(rows[vertex * width + k] - rows[firsts[vertex] * width + k]) > gaps[k]) flags[vertex] |= ON_SEAM;
    }
  }
  return flags;
}

function lengthPerUv({ rows, triangles }: SurfacePatch, width: number, u: number): number {
  let inSpace = 0;
  let inTexture = 0;
  for (let corner = 0; corner < triangles.length; corner += 3) {
    const a = triangles[corner] * width;
    const b = triangles[corner + 1] * width;
    const across = Math.hypot(rows[a + u] - rows[b + u], rows[a + u + 1] - rows[b + u + 1]);
    if (across > 0) inSpace += Math.hypot(rows[a] - rows[b], rows[a + 1] - rows[b + 1], rows[a + 2] - rows[b + 2]);
    inTexture += across;
  }
  return inSpace / inTexture || 0;
}
