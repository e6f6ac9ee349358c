import type { Growable } from '../../geometry/growable.ts';
import { type Attribute, NO_VALUE } from '../../geometry/mesh.ts';
import { counted, type Model, paced, type ReadContext } from '../reader.ts';
import { CUT_OFF_NOTE, meshOfDraft, modelOfMesh } from '../single-mesh.ts';
import { withoutByteOrderMark } from '../text/encoding.ts';
import { ObjParser } from './parser.ts';

export async function readObj(bytes: Uint8Array, context: ReadContext): Promise<Model> {
  const parser = new ObjParser(await withoutByteOrderMark(bytes));
  await parser.inSlices(context, (end) => parser.readLines(end));
  parser.checkIndices();

  const notes: string[] = [];
  if (parser.wasCutOff) notes.push(CUT_OFF_NOTE);
  if (parser.hasFreeForms) notes.push('left out free-form curves and surfaces');

  function attribute(name: string, values: Float32Array, width: number, list: Growable<Uint32Array>) {
    if (list.length === 0) return undefined;
    list.padTo(parser.corners.length, NO_VALUE);
    const indices = list.view();
    const lost = forgetOutOfRange(indices, values.length / width);
    if (lost > 0) notes.push(`ignored ${counted(lost, `${name} index`, `${name} indices`)} out of range`);
    return values.length > 0 ? { values, indices } : undefined;
  }

  const { faceSizes } = parser;
  if (faceSizes.length > 0) faceSizes.padTo(parser.faceCount, 3);
  const normals = parser.normals.view();
  const isCloudWithNormals = parser.corners.length === 0 && normals.length === parser.positions.length;
  const draft = {
    positions: parser.positions.view(),
    corners: parser.corners.view(),
    faceSizes: faceSizes.length > 0 ? faceSizes.view() : undefined,
    lines: parser.lines.view(),
    points: parser.points.view(),
    runs: parser.runs,
    normals: isCloudWithNormals ? { values: normals } : attribute('normal', normals, 3, parser.normalIndices),
    uvs: attribute('texture', parser.uvs.view(), 2, parser.uvIndices),
    bodyColors: vertexColors(parser),
  };
  const mesh = await paced(meshOfDraft(draft, notes), context);
  if (parser.libraries.size === 0 && parser.materials.size === 1) return modelOfMesh('obj', mesh, notes);
  const { readMaterials } = await import('./materials.ts');
  const names = [...parser.materials.keys()];
  return modelOfMesh(
    'obj',
    mesh,
    notes,
    await readMaterials([...parser.libraries], names, mesh.uvs !== undefined, context, notes),
  );
}

function forgetOutOfRange(indices: Uint32Array, count: number): number {
  let lost = 0;
  for (let i = 0; i < indices.length; i++) {
    if (indices[i] < count || indices[i] === NO_VALUE) continue;
    indices[i] = NO_VALUE;
    lost++;
  }
  return lost;
}

/** Where only some vertices have colors, the faces on the others keep their material's. */
function vertexColors({ colors, positions, corners }: ObjParser): Attribute | undefined {
  if (colors.length === 0) return undefined;
  colors.padTo(positions.length, NaN);
  const values = colors.view();
  const hasGaps = corners.length > 0 && values.includes(NaN);
  const indices = hasGaps ? corners.view().map((at) => (Number.isNaN(values[at * 3]) ? NO_VALUE : at)) : undefined;
  return { values, indices };
}
