import { InputError } from '../../base/errors.ts';
import { inRuns, type Steps } from '../../base/steps.ts';
import { counted, grouped } from '../../base/words.ts';
import { unitFactor } from '../../scene/units.ts';
import { dataFieldsFrom } from '../file-fields.ts';
import { type ParsedModel, type ReadContext, runWithPauses } from '../reader.ts';
import { CUT_OFF_NOTE, meshOfDraft, modelOfMesh } from '../single-mesh.ts';
import { countLineEnds } from '../text/characters.ts';
import { withoutByteOrderMark } from '../text/encoding.ts';
import { withoutCutNumber } from '../text/last-lines.ts';
import { type TableLayout, tableLayoutOf } from './layout.ts';
import { RowReader } from './rows.ts';
import {
  type Columns,
  DEGREES_NOTE,
  doubtAboutX,
  endsInFaces,
  mayBeDegrees,
  type Triples,
  triplesAmong,
} from './unnamed.ts';
import { unwrapped } from './unwrap.ts';

/** The share of lines that may hold no point. A short table may have a few more, such as a footer. */
const MOST_STRAY_SHARE = 0.05;
const FEW_STRAY_LINES = 5;

/** A year, or a day such as 20240115. 2000 and 2048 are more often counts. */
const DATE = /^(19[5-9]\d|200[1-9]|20[1-3]\d)([01]\d[0-3]\d)?$/;

const HINTS: Record<string, keyof Triples> = { '.xyzn': 'normal', '.xyzrgb': 'color' };

/** A table of points: XYZ, PTS, CSV and their like. */
export async function readTable(bytes: Uint8Array, context: ReadContext, extension: string): Promise<ParsedModel> {
  const text = unwrapped(await withoutByteOrderMark(bytes));
  const layout = tableLayoutOf(text);
  const otherColumns = [...(layout.color ?? []), ...(layout.normal ?? []), ...layout.unnamed];
  const rows = new RowReader(withoutCutNumber(text, layout.dialect.delimiter), layout, otherColumns);
  rows.wasCutOff = rows.bytes.length < text.length;
  await rows.inSlices(context, (end) => rows.readRows(end));
  if (layout.header && endsInSum(rows.positions.view())) {
    rows.positions.length -= 3;
    rows.others.length -= otherColumns.length;
    rows.summaryRows++;
  }
  const notes = [...layout.notes, ...notesOnRows(rows, extension)];

  const positions = rows.positions.view();
  const others = { values: rows.others.view(), width: otherColumns.length };
  const { color, normal } =
    layout.unnamed.length > 0
      ? triplesAmong(others, positions, HINTS[extension])
      : { color: layout.color && 0, normal: layout.normal && others.width - 3 };
  if (!layout.header) checkUnnamed(rows, others, { color, normal });
  const units = unifyUnits(positions, layout, notes);
  if (!units && mayBeDegrees(positions)) notes.push(DEGREES_NOTE);
  const fields = layout.fields.flatMap(({ name }, i) => {
    const values = rows.fields[i].values.subarray(0, positions.length / 3);
    return rows.groupedFields.has(i) ? [] : { name, width: 1, values };
  });
  const draft = {
    positions,
    fields: await runWithPauses(dataFieldsFrom(fields, notes), context),
    normals: normal === undefined ? undefined : { values: await runWithPauses(tripleAt(others, normal), context) },
    bodyColors: color === undefined ? undefined : { values: await runWithPauses(tripleAt(others, color), context) },
  };
  return { ...modelOfMesh('xyz', await runWithPauses(meshOfDraft(draft, notes), context), notes, { up: 'z' }), units };
}

/** Whether the last point is the sum of the others and lies beyond them, as a totals row does under any label. */
function endsInSum(positions: Float64Array): boolean {
  const last = positions.length - 3;
  const isBeyond = (axis: number): boolean => {
    for (let i = axis; i < last; i += 3) if (Math.abs(positions[i]) >= Math.abs(positions[last + axis])) return false;
    return true;
  };
  const isSum = (axis: number): boolean => {
    let [sum, size] = [0, 0];
    for (let i = axis; i < last; i += 3) [sum, size] = [sum + positions[i], size + Math.abs(positions[i])];
    return Math.abs(sum - positions[last + axis]) <= 1e-4 * size;
  };
  return last >= 9 && [0, 1, 2].filter(isBeyond).length >= 2 && [0, 1, 2].every(isSum);
}

/** Says what was left out. Throws if that is too much for the file to be a table. */
function notesOnRows(rows: RowReader, extension: string): string[] {
  const { incompleteRows, summaryRows, commentedRows, strayLines, firstStray, promised } = rows;
  const count = rows.positions.length / 3 + incompleteRows;
  const notes: string[] = [];
  if (incompleteRows > 0) notes.push(`left out ${counted(incompleteRows, 'line')} with values missing`);
  if (summaryRows > 0) notes.push(`left out ${counted(summaryRows, 'row')} of totals or statistics`);
  if (commentedRows > 0) notes.push(`left out ${counted(commentedRows, 'row')} marked as a comment`);
  if (firstStray) {
    const fault = `line ${1 + countLineEnds(rows.bytes, firstStray.at)}: ${firstStray.fault}`;
    if (strayLines > Math.max(MOST_STRAY_SHARE * count, Math.min(FEW_STRAY_LINES, count / 2))) {
      const share = `${grouped(strayLines)} of ${counted(strayLines + count, 'line')}`;
      throw new InputError(`not a table of points, as ${share} would be left out: ${fault}`);
    }
    notes.push(`left out ${counted(strayLines, 'line')} with no point: ${fault}`);
  }
  const isShort = promised !== undefined && promised > count + strayLines;
  const mayBeTitle = extension !== '.pts' && DATE.test(String(promised));
  if (rows.wasCutOff || (isShort && !mayBeTitle)) notes.push(CUT_OFF_NOTE);
  else if (isShort) notes.push(`took ${promised} for a title: if it counts the points, some are missing`);
  else if (promised !== undefined && promised < count) {
    notes.push(`the file promises ${counted(promised, 'point')}, but has ${grouped(count)}`);
  }
  return notes;
}

/** Throws if the first three numbers of the rows may be something other than x, y and z. */
function checkUnnamed({ positions, promised }: RowReader, others: Columns, { color, normal }: Triples): void {
  if (others.width === 0 && endsInFaces(positions.view())) {
    throw new InputError('not a table of points: the last rows look like the faces of a mesh in an unknown format');
  }
  // A normal right after the third column shows that the first three are x, y and z.
  if (normal === 0) return;
  const tripleCount = [color, normal].filter((start) => start !== undefined).length;
  if (positions.length === 9 && others.width > 3 && tripleCount === 0) {
    throw new InputError('three long rows may be x, y and z: give each point a row, or add a header');
  }
  // Whether a color and a normal explain all columns after z. PTS, which starts with a count, has an intensity too.
  const isRestKnown = others.width === 3 * tripleCount + (promised !== undefined && tripleCount > 0 ? 1 : 0);
  const doubt = others.width > 0 && doubtAboutX(positions.view(), others, isRestKnown);
  if (doubt)
    throw new InputError(`the first column of numbers ${doubt}: add a header, such as "id x y z" or "x y z i"`);
}

/** Brings all coordinates to the unit of x, so that the shape is true. There is no unit unless all three have one. */
function unifyUnits(positions: Float64Array, { units }: TableLayout, notes: string[]): string | undefined {
  const unit = units.find(Boolean);
  for (const [axis, own] of units.entries()) {
    if (!own || own === unit) continue;
    const factor = unitFactor(own, unit);
    for (let i = axis; i < positions.length; i += 3) positions[i] *= factor;
    notes.push(`converted ${'xyz'[axis]} from ${own} to ${unit}`);
  }
  return units.includes(undefined) ? undefined : unit;
}

function* tripleAt({ values, width }: Columns, start: number): Steps<Float32Array> {
  if (width === 3 && values instanceof Float32Array) return values;
  const triples = new Float32Array((values.length / width) * 3);
  yield* inRuns(triples.length / 3, (from, to) => {
    for (let row = from; row < to; row++) {
      for (let k = 0; k < 3; k++) triples[row * 3 + k] = values[row * width + start + k];
    }
  });
  return triples;
}
