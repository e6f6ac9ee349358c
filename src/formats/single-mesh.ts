import { InputError } from '../base/errors.ts';
import { sharedArray } from '../base/shared-memory.ts';
import type { Steps } from '../base/steps.ts';
import { counted } from '../base/words.ts';
import { sequence } from '../geometry/arrays.ts';
import { assembleMesh } from '../geometry/assemble.ts';
import type { MeshDraft } from '../geometry/draft.ts';
import type { Mesh } from '../geometry/mesh.ts';
import { MOST_TANGLED_CORNERS } from '../geometry/triangulate.ts';
import { sampleIndex } from '../math/scalar.ts';
import { normalize, vectorAt } from '../math/vector.ts';
import type { Material } from '../scene/material.ts';
import { createNode, createScene } from '../scene/scene.ts';
import type { View } from '../scene/view.ts';
import { type FileColors, linearizeColors } from './colors.ts';
import type { ParsedModel } from './reader.ts';

export const CUT_OFF_NOTE = 'the file is cut off: showing what came before';
export const SPARE_LINES_NOTE = 'ignored lines after the last one that the header counts';
/** For a `Tally`. */
export const NO_UVS_NOTE = 'left out {texture}: the model has no texture coordinates';

/** A scene file puts the name of a model before its notes. */
export const isCutOff = (notes: readonly string[]): boolean => notes.some((note) => note.endsWith(CUT_OFF_NOTE));

export const noSuchVertex = (index: number | string, count: number): string =>
  `vertex ${index} does not exist: the file has ${counted(count, 'vertex', 'vertices')}`;

export interface FileDraft extends MeshDraft {
  readonly bodyColors?: FileColors;
}

/** Assembles a draft and notes what that repaired. A draft with nothing but positions is a point cloud. */
export function* meshOfDraft(draft: FileDraft, notes: string[]): Steps<Mesh> {
  const isCloud = !draft.corners?.length && !draft.lines?.length && !draft.points?.length;
  const count = draft.positions.length / 3;
  const points = isCloud ? sequence(count, sharedArray(Uint32Array, count)) : draft.points;
  const colors = draft.bodyColors;
  if (colors) yield* linearizeColors(colors);
  // Some exporters fill the color fields with zeros when they have no colors.
  const isBlack = !draft.alphas && colors?.values.every((channel) => channel === 0);
  if (isBlack && colors?.values.length) notes.push('ignored colors that are all black');
  const { mesh, dropped, shortFaces, tangledFaces } = yield* assembleMesh({
    ...draft,
    points,
    usesAllPositions: isCloud || draft.usesAllPositions,
    bodyColors: colors && !isBlack ? { values: colors.values, indices: colors.indices } : undefined,
  });
  if (tangledFaces > 0) {
    throw new InputError(
      `too large: a face of over ${counted(MOST_TANGLED_CORNERS, 'corner')} crosses or touches itself`,
    );
  }
  if (shortFaces > 0) notes.push(`left out ${counted(shortFaces, 'face')} with under three corners`);
  if (dropped > 0) {
    const what = counted(dropped, isCloud ? 'point' : draft.corners?.length ? 'face' : 'element');
    notes.push(`left out ${what} with a coordinate that is not a number`);
  }
  const broken = mesh.normals && mesh.triangles.length > 0 ? countBrokenNormals(mesh.normals.values) : 0;
  if (broken > 0) notes.push(`recomputed ${counted(broken, 'broken normal')}`);
  return mesh;
}

function countBrokenNormals(normals: Float32Array): number {
  let count = 0;
  for (let i = 0; i < normals.length; i += 3) {
    const size = Math.abs(normals[i]) + Math.abs(normals[i + 1]) + Math.abs(normals[i + 2]);
    if (!(size > 0 && size < Infinity)) count++;
  }
  return count;
}

export interface Appearance {
  readonly materials?: readonly Material[];
  readonly up?: View['up'];
  readonly isoAngles?: View['isoAngles'];
  readonly loadTextures?: ParsedModel['loadTextures'];
}

/** The model of a format that holds one mesh and no hierarchy. */
export function modelOfMesh(format: string, mesh: Mesh, notes: string[], appearance: Appearance = {}): ParsedModel {
  const { materials, up, isoAngles, loadTextures = async () => {} } = appearance;
  const scene = createScene(createNode({ mesh, materials }), {
    view: { ...(up && { up }), ...(isoAngles && { isoAngles }) },
  });
  if (up || !facesDown(mesh)) return { format, scene, notes, loadTextures };
  return { format, scene: { ...scene, view: { up: '-y' }, inSceneFile: { up: 'y' } }, notes, loadTextures };
}

const NORMALS_JUDGED = 512;

/** A scanner sees the tops of things, so a cloud whose normals mostly point to −y has its y down, as cameras do. */
function facesDown({ positions, points, normals }: Mesh): boolean {
  const stride = points.length / NORMALS_JUDGED;
  if (!normals || normals.indices || stride < 1 || points.length < positions.length / 3) return false;
  const ys = Array.from(
    { length: NORMALS_JUDGED },
    (_, i) => normalize(vectorAt(normals.values, points[sampleIndex(i, stride)]))[1] || 0,
  );
  return ys.reduce((sum, y) => sum + y) < -NORMALS_JUDGED / 2;
}
