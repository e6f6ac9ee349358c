import { InputError } from '../../base/errors.ts';
import { inRuns, type Steps } from '../../base/steps.ts';
import { assembleMesh } from '../../geometry/assemble.ts';
import type { MeshDraft, Run } from '../../geometry/draft.ts';
import { type Mesh, NO_VALUE } from '../../geometry/mesh.ts';
import { createMaterial, type Material } from '../../scene/material.ts';
import { printableLine } from '../reader.ts';
import type { Tally } from '../tally.ts';
import type { MeshLists } from './mesh-lists.ts';
import type { ModelObject, ModelPart } from './model-part.ts';
import { type Palette, type PropertyGroup, placeIn } from './palette.ts';
import type { ObjectSettings } from './slicer.ts';

/** What the meshes of one file share. */
export interface MeshContext {
  readonly palette: Palette;
  /** The slicer's filaments, if they are to be shown. */
  readonly filaments?: PropertyGroup;
  readonly tally: Tally;
}

export interface ObjectMesh {
  readonly mesh: Mesh;
  /** Material 0, if the file gives the object a color. */
  readonly own?: Material;
  /** The materials from 1 on. */
  readonly textured: Material[];
}

function checkIndices({ id }: ModelObject, indices: Uint32Array, vertexCount: number, from: number, to: number): void {
  for (let i = from; i < to; i++) {
    if (indices[i] < vertexCount) continue;
    const index = indices[i] === NO_VALUE ? 'a missing or invalid vertex index' : `the vertex index ${indices[i]}`;
    throw new InputError(`3MF object ${id} has ${index}, and ${vertexCount} vertices`);
  }
}

/** Drops the triangles of PrusaSlicer's helper volumes, and paints the others with their volume's filament. */
function applyVolumes(lists: MeshLists, { runs }: ObjectSettings, tally: Tally): void {
  const { corners, properties, filaments } = lists;
  if (!runs.some((run) => run.isHelper || run.filament > 0)) return;
  const count = corners.length / 3;
  filaments.padTo(count, 0);
  if (properties.length > 0) properties.padTo(4 * count, NO_VALUE);
  let [kept, triangle] = [0, 0];
  function copyUpTo(end: number, filament: number): void {
    for (; triangle < Math.min(end, count); triangle++, kept++) {
      corners.values.copyWithin(3 * kept, 3 * triangle, 3 * triangle + 3);
      properties.values.copyWithin(4 * kept, 4 * triangle, 4 * triangle + 4);
      filaments.values[kept] = filaments.values[triangle] || filament;
    }
  }
  for (const { first, last, isHelper, filament } of runs.toSorted((a, b) => a.first - b.first)) {
    copyUpTo(first, 0);
    if (!isHelper) copyUpTo(last + 1, filament);
    else if (last >= triangle) triangle = Math.floor(last) + 1;
    if (isHelper) tally.add(HELPER_NOTE);
  }
  copyUpTo(count, 0);
  [corners.length, properties.length, filaments.length] = [3 * kept, Math.min(properties.length, 4 * kept), kept];
}

export const HELPER_NOTE = 'left out {modifier or negative volume}';

/** Notes what is lost of the entry of a group that is at `place` in the palette. */
function noteLosses({ omissions }: ModelObject, palette: Palette, group?: PropertyGroup, place?: number): void {
  if (place === undefined) omissions.add('unknownColor');
  else if (palette.isTranslucent(group, place)) omissions.add('alpha');
  if (group?.omissions?.size) for (const omission of group.omissions) omissions.add(omission);
}

/** Each corner's color or texture coordinate, and runs of triangles that share a texture. */
function* cornerProperties(
  object: ModelObject,
  lists: MeshLists,
  { groups }: ModelPart,
  { palette, filaments }: MeshContext,
): Steps<Partial<MeshDraft> & { textured: Material[] }> {
  const { pid, pindex } = object;
  const { length } = lists.corners;
  const [properties, painted] = [lists.properties.view(), lists.filaments.view()];
  const runs: Run[] = [];
  const numberOf = new Map<Material, number>();
  let colorIndices: Uint32Array | undefined;
  let uvIndices: Uint32Array | undefined;

  function add(triangle: number): void {
    const at = 4 * triangle;
    const isListed = at < properties.length && properties[at + 1] !== NO_VALUE;
    const isPainted = filaments !== undefined && triangle < painted.length && painted[triangle] > 0;
    const groupId = at < properties.length && properties[at] !== NO_VALUE ? properties[at] : pid;
    const group = isPainted ? filaments : groups.get(groupId);
    const first = placeIn(group, isPainted ? painted[triangle] - 1 : isListed ? properties[at + 1] : pindex);
    if (isPainted || !Number.isNaN(groupId)) noteLosses(object, palette, group, first);
    const textured = first === undefined ? undefined : group?.material;
    if (textured && !numberOf.has(textured)) numberOf.set(textured, numberOf.size + 1);
    const material = (textured && numberOf.get(textured)) ?? 0;
    if (material !== runs.at(-1)?.material) {
      runs.push({ name: '', material, firstFace: triangle, firstLine: 0, firstPoint: 0 });
    }
    if (first === undefined) return;

    if (textured) uvIndices ??= new Uint32Array(length).fill(NO_VALUE);
    else colorIndices ??= new Uint32Array(length).fill(NO_VALUE);
    const indices = (textured ? uvIndices : colorIndices) as Uint32Array;
    for (let k = 0; k < 3; k++) {
      indices[3 * triangle + k] = (isListed && !isPainted ? placeIn(group, properties[at + 1 + k]) : first) ?? first;
    }
  }
  yield* inRuns(length / 3, (from, to) => {
    for (let triangle = from; triangle < to; triangle++) add(triangle);
  });
  return {
    runs: runs.length > 0 ? runs : undefined,
    textured: [...numberOf.keys()],
    bodyColors: colorIndices && { values: palette.colors.view(), indices: colorIndices },
    uvs: uvIndices && { values: palette.uvs.view(), indices: uvIndices },
  };
}

export function* objectMesh(
  object: ModelObject,
  lists: MeshLists,
  part: ModelPart,
  settings: ObjectSettings | undefined,
  context: MeshContext,
): Steps<ObjectMesh> {
  const { palette, filaments, tally } = context;
  const isPainted = lists.filaments.length > 0;
  if (settings) applyVolumes(lists, settings, tally);
  const [positions, corners, lines] = [lists.positions.view(), lists.corners.view(), lists.beams.view()];
  for (const indices of [corners, lines]) {
    yield* inRuns(indices.length, (from, to) => checkIndices(object, indices, positions.length / 3, from, to));
  }

  const group = part.groups.get(object.pid);
  const isPlain = lists.properties.length === 0 && !(filaments && lists.filaments.length > 0) && !group?.material;
  const { textured = [], ...properties } = isPlain ? {} : yield* cornerProperties(object, lists, part, context);
  const { mesh, dropped } = yield* assembleMesh({ positions, corners, lines, ...properties });
  tally.add('left out {face} with a coordinate that is not a number', dropped);
  tally.add('drew {lattice beam} without thickness', lines.length / 2);

  const place = group?.material ? undefined : placeIn(group, object.pindex);
  if (isPlain && !Number.isNaN(object.pid)) noteLosses(object, palette, group, place);
  if (filaments && lists.hasSplitPaint) object.omissions.add('splitPaint');
  if (!filaments && isPainted) object.omissions.add('paint');
  if (place === undefined) return { mesh, textured };
  const name = printableLine(group?.names?.[object.pindex] ?? '');
  return { mesh, textured, own: createMaterial({ name, bodyColor: palette.colorAt(place) }) };
}
