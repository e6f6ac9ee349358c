import { finish } from '../../base/steps.ts';
import { counted } from '../../base/words.ts';
import type { Attribute, Mesh } from '../../geometry/mesh.ts';
import { checkPrimitiveCount } from '../limits.ts';
import { meshOfDraft } from '../single-mesh.ts';
import { Field, LARGEST_NUMBER } from './field.ts';

/** Entries of `width` numbers each, given one after another or as a list each. The result is a copy. */
function readTable(field: Field, width: number, low: number, high: number): Float64Array {
  const what = `a list of numbers, ${width} to each entry`;
  const list = field.value as ArrayLike<unknown>;
  if (!Array.isArray(list) && !(ArrayBuffer.isView(list) && 'length' in list)) field.expected(what);
  const isNested = width > 1 && Array.isArray(list[0]);
  if (!isNested && list.length % width !== 0)
    field.fail(`expected ${what}, but found ${counted(list.length, 'number')}`);

  const table = new Float64Array(isNested ? list.length * width : list.length);
  for (let i = 0; i < list.length; i++) {
    const value = list[i];
    if (isNested) {
      const entry = new Field(value, field, i);
      entry.numbers(width);
      for (const [k, item] of entry.items(what).entries()) table[i * width + k] = item.number(low, high);
    } else {
      const isGood = typeof value === 'number' && value >= low && value <= high;
      table[i] = isGood ? value : new Field(value, field, i).number(low, high);
    }
  }
  return table;
}

function readIndices(field: Field | undefined, width: number, positionCount: number): Uint32Array | undefined {
  if (!field) return undefined;
  const indices = readTable(field, width, 0, positionCount - 1);
  const broken = indices.find((index) => !Number.isInteger(index));
  if (broken !== undefined) field.fail(`an index is a whole number, but found ${broken}`);
  checkPrimitiveCount(indices.length / width);
  return new Uint32Array(indices);
}

export function readArrayMesh(field: Field, notes: string[]): Mesh {
  const fields = field.fields('a mesh', ['positions', 'triangles', 'lines', 'points', 'normals', 'bodyColors']);
  const positions = fields.positions && readTable(fields.positions, 3, -LARGEST_NUMBER, LARGEST_NUMBER);
  if (!positions?.length) return field.fail('a mesh needs positions');
  const count = positions.length / 3;

  function perPosition(table: Field | undefined, low: number, high: number): Attribute | undefined {
    if (!table) return undefined;
    const values = new Float32Array(readTable(table, 3, low, high));
    if (values.length === positions?.length) return { values };
    return table.fail(`expected one for each of ${counted(count, 'position')}, but found ${values.length / 3}`);
  }

  const bodyColors = perPosition(fields.bodyColors, 0, 1);
  const draft = {
    positions,
    corners: readIndices(fields.triangles, 3, count),
    lines: readIndices(fields.lines, 2, count),
    points: readIndices(fields.points, 1, count),
    normals: perPosition(fields.normals, -LARGEST_NUMBER, LARGEST_NUMBER),
    bodyColors: bodyColors && { ...bodyColors, range: 1 },
  };
  return finish(meshOfDraft(draft, notes));
}
