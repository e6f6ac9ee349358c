import { MeshoptSimplifier, type SimplifierFlags } from 'meshoptimizer/simplifier';
import { isDeformable, isOnCut, KIND, type RowLayout, type SurfacePatch, withRows } from './patch.ts';

/** `collapse` can be called once this has resolved. */
export const simplifierReady = MeshoptSimplifier.ready;

const OPTIONS: SimplifierFlags[] = ['ErrorAbsolute', 'Permissive', 'PreserveFolds'];
// meshoptimizer's flags for a vertex.
const LOCKED = 1;
const ON_SEAM = 2;

/** What a change of 1 in an attribute, over a square, counts for against moving the surface by that square's side. */
const WEIGHTS = { normals: 0.2, bodyColors: 1.5, surfaceColors: 0.3, specularities: 0.5, roughnesses: 0.5 };
/** The same for sliding a texture, or a pose, by the allowed error. */
const SLIDE_WEIGHT = 0.15;
const DRIFT_WEIGHT = 0.04;

/** A larger jump in an attribute is a seam. Creases need no such help, as moving them changes the shape. */
const SEAM_GAPS = {
  normals: Infinity,
  uvs: 0,
  bodyColors: 0.1,
  surfaceColors: 0.3,
  specularities: 0.3,
  roughnesses: 0.3,
};

/**
 * Collapses edges for as long as the error allows, by quadrics of position and attributes (Hoppe, 1999). The vertices
 * that remain take the values that best fit all the surface they stand for, so fine bumps and speckles average out.
 */
export function collapse(patch: SurfacePatch, layout: RowLayout, error: number): SurfacePatch {
  const { width, columns } = layout;
  if (patch.triangles.length === 0) return patch;
  const weights = new Array<number>(width).fill(0);
  for (const { name, first, size } of columns) {
    const perError = name === 'uvs' ? SLIDE_WEIGHT * lengthPerUv(patch, width, first) : DRIFT_WEIGHT;
    weights.fill(name === 'uvs' || name === 'poseSignatures' ? perError / error : WEIGHTS[name], first, first + size);
  }
  const settings = [weights, vertexFlags(patch, layout, error), 0, error, OPTIONS] as const;
  // A vertex that is to deform must stay where its joints and morphs are known.
  if (isDeformable(layout)) {
    const { rows } = patch;
    const [triangles] = MeshoptSimplifier.simplifyWithAttributes(
      patch.triangles,
      rows,
      width,
      rows,
      width,
      ...settings,
    );
    return withRows(patch, rows, triangles, width);
  }
  const triangles = patch.triangles.slice();
  const moved = patch.rows.slice();
  const rows = patch.rows.slice();
  const [count] = MeshoptSimplifier.simplifyWithUpdate(triangles, moved, width, rows, width, ...settings);
  copyPositions(moved, rows, width);
  return withRows(patch, rows, triangles.slice(0, count), width);
}

function copyPositions(from: Float32Array, to: Float32Array, width: number): void {
  for (let at = 0; at < to.length; at += width) for (let k = 0; k < 3; k++) to[at + k] = from[at + k];
}

/** Cuts between patches stay as they are, so that no cracks open. Seams of materials, textures and colors stay seams. */
function vertexFlags(patch: SurfacePatch, { width, columns }: RowLayout, error: number): Uint8Array {
  const { rows } = patch;
  const firsts = MeshoptSimplifier.generatePositionRemap(rows, width);
  const gaps = new Float64Array(width).fill(Infinity);
  gaps[KIND] = 0;
  for (const { name, first, size } of columns)
    gaps.fill(name === 'poseSignatures' ? error : SEAM_GAPS[name], first, first + size);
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
