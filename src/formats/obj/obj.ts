import { InputError } from '../../base/errors.ts';
import { counted } from '../../base/words.ts';
import type { Growable } from '../../geometry/growable.ts';
import { type Attribute, NO_VALUE } from '../../geometry/mesh.ts';
import { alphaNotes } from '../colors.ts';
import type { Content } from '../content.ts';
import { type ParsedModel, type ReadContext, runWithPauses } from '../reader.ts';
import { CUT_OFF_NOTE, meshOfDraft, modelOfMesh } from '../single-mesh.ts';
import { textOf } from '../text/encoding.ts';
import { lastLinesOf } from '../text/last-lines.ts';
import { cutsOf } from '../text/pieces.ts';
import { endsBeforeFaces, endsWithinLine } from './cut-off.ts';
import type { Libraries } from './libraries.ts';
import { findLibraries, ObjParser } from './parser.ts';
import { applyPolypaint } from './polypaint.ts';
import type { Records } from './records.ts';

export async function readObj(content: Content, context: ReadContext, pieceBytes?: number): Promise<ParsedModel> {
  const text = await textOf(content);
  const lastLines = lastLinesOf(text);
  const end = endsWithinLine(lastLines) ? lastLines.start : text.length;
  const cuts = [...cutsOf(text, pieceBytes).filter((cut) => cut < end), end];
  const { records, wasCutOff } = await parse(text, cuts, context).catch(async (error) => {
    // The files that a faulty model names must not be replaced either.
    if (error instanceof InputError && context.mention) await readLibraries(findLibraries(text, cuts), context);
    throw error;
  });
  const hasMaterials = records.libraries.size > 0 || records.materials.size > 1;
  const libraries = hasMaterials ? await readLibraries([...records.libraries], context) : undefined;

  const notes: string[] = [];
  if (wasCutOff || end < text.length || endsBeforeFaces(lastLines, records)) notes.push(CUT_OFF_NOTE);
  if (records.freeFormCount > 0) {
    notes.push(
      `left out ${counted(records.freeFormCount, 'free-form curve or surface', 'free-form curves and surfaces')}`,
    );
  }
  notes.push(...alphaNotes(records.alphas.view()));
  // ZBrush bakes its texture from the same paint, and their product would be too dark.
  const isTextured = records.uvIndices.length > 0 && libraries?.hasColorMaps;
  if (records.colors.length === 0 && !isTextured) applyPolypaint(records);

  function attribute(name: string, values: Float32Array, width: number, list: Growable<Uint32Array>) {
    if (list.length === 0) return undefined;
    list.padTo(records.corners.length, NO_VALUE);
    const indices = list.view();
    const lost = forgetOutOfRange(indices, values.length / width);
    if (lost > 0) notes.push(`ignored ${counted(lost, `${name} index`, `${name} indices`)} out of range`);
    return values.length > 0 ? { values, indices } : undefined;
  }

  const { faceSizes } = records;
  if (faceSizes.length > 0) faceSizes.padTo(records.faceCount, 3);
  const normals = records.normals.view();
  const isCloudWithNormals = records.corners.length === 0 && normals.length === records.positions.length;
  const draft = {
    positions: records.positions.view(),
    corners: records.corners.view(),
    faceSizes: faceSizes.length > 0 ? faceSizes.view() : undefined,
    lines: records.lines.view(),
    points: records.points.view(),
    runs: records.runs,
    normals: isCloudWithNormals ? { values: normals } : attribute('normal', normals, 3, records.normalIndices),
    uvs: attribute('texture', records.uvs.view(), 2, records.uvIndices),
    bodyColors: vertexColors(records),
  };
  const mesh = await runWithPauses(meshOfDraft(draft, notes), context);
  if (!libraries) return modelOfMesh('obj', mesh, notes);
  const { appearanceOf } = await import('./materials.ts');
  return modelOfMesh('obj', mesh, notes, appearanceOf(mesh, [...records.materials.keys()], libraries, context, notes));
}

async function readLibraries(lines: readonly string[], context: ReadContext): Promise<Libraries> {
  return (await import('./libraries.ts')).readLibraries(lines, context);
}

async function parse(text: Content, cuts: readonly number[], context: ReadContext): Promise<ObjParser> {
  const parser = new ObjParser(text, cuts);
  for (let piece = 0; piece < cuts.length - 1; piece++) {
    parser.open(piece);
    await parser.inSlices(context, (end) => parser.readLines(end));
  }
  parser.checkIndices();
  return parser;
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
function vertexColors({ colors, positions, corners }: Records): Attribute | undefined {
  if (colors.length === 0) return undefined;
  colors.padTo(positions.length, NaN);
  const values = colors.view();
  const hasGaps = corners.length > 0 && values.includes(NaN);
  const indices = hasGaps ? corners.view().map((at) => (Number.isNaN(values[at * 3]) ? NO_VALUE : at)) : undefined;
  return { values, indices };
}
