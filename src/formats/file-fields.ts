// The values that a file has beside its geometry become data fields, which hold float32 at most.
import { sharedArray } from '../base/shared-memory.ts';
import { inRuns, type Steps } from '../base/steps.ts';
import { perCorner, sequence } from '../geometry/arrays.ts';
import type { DataField, FieldValues } from '../geometry/attributes.ts';
import type { Attribute } from '../geometry/mesh.ts';
import { printableLine } from './reader.ts';

/** A field as a file has it. */
export interface FileField {
  readonly name: string;
  readonly width: number;
  readonly values: FieldValues | Float64Array;
}

/** Float32 holds every whole number up to this one. */
const LARGEST_EXACT = 2 ** 24;
/** Fractions may be rounded by this share of their range, which no color shows. */
const ROUNDING_SHARE = 1e-4;
const LONGEST_NAME = 64;

/** Those that vary, under names that differ and are fit to print. */
export function* dataFieldsFrom(given: readonly FileField[], notes: string[]): Steps<DataField[] | undefined> {
  const fields = new Map<string, DataField>();
  for (const { name, width, values } of given) {
    if (!hasVariety(values, width)) continue;
    const printed = printableLine(name).trim().slice(0, LONGEST_NAME) || 'unnamed';
    const field =
      values instanceof Float64Array
        ? yield* narrowed(printed, width, values, notes)
        : { name: printed, width, values };
    const unique = fields.has(field.name) ? `${field.name}_${fields.size + 1}` : field.name;
    fields.set(unique, { ...field, name: unique });
  }
  return fields.size > 0 ? [...fields.values()] : undefined;
}

/** Gives all corners of face i the value i. */
export const byFace = <Values extends Attribute<FieldValues>>(attribute: Values, faceSizes: Uint32Array): Values => ({
  ...attribute,
  indices: perCorner(sequence(faceSizes.length), faceSizes),
});

/** As `dataFieldsFrom`, for a mesh. Where a name is on both, the faces' field gets `(faces)` after it. */
export function* meshFieldsFrom(
  onVertices: readonly FileField[],
  onFaces: readonly FileField[],
  faceSizes: Uint32Array | undefined,
  notes: string[],
): Steps<DataField[] | undefined> {
  const first = yield* dataFieldsFrom(onVertices, notes);
  const second = faceSizes && (yield* dataFieldsFrom(onFaces, notes));
  if (!faceSizes || !second) return first;
  const taken = new Set(first?.map(({ name }) => name));
  const renamed = second.map((field) => (taken.has(field.name) ? { ...field, name: `${field.name} (faces)` } : field));
  return [...(first ?? []), ...renamed.map((field) => byFace(field, faceSizes))];
}

function hasVariety(values: FileField['values'], width: number): boolean {
  for (let component = 0; component < width; component++) {
    let first = NaN;
    for (let i = component; i < values.length; i += width) {
      if (Number.isNaN(first)) first = values[i];
      else if (values[i] < first || values[i] > first) return true;
    }
  }
  return false;
}

/** Large numbers that lie close together, such as times, are counted from a round one. The name says so: `time-86400`. */
function* narrowed(name: string, width: number, wide: Float64Array, notes: string[]): Steps<DataField> {
  const found = { least: Infinity, most: -Infinity, error: 0, isWhole: true };
  const values = sharedArray(Float32Array, wide.length);
  yield* inRuns(wide.length, (from, to) => {
    let { least, most, error, isWhole } = found;
    for (let i = from; i < to; i++) {
      const value = wide[i];
      values[i] = value;
      if (!Number.isFinite(value)) continue;
      if (value < least) least = value;
      if (value > most) most = value;
      if (Math.abs(values[i] - value) > error) error = Math.abs(values[i] - value);
      isWhole &&= Number.isInteger(value);
    }
    found.least = least;
    found.most = most;
    found.error = error;
    found.isWhole = isWhole;
  });
  const { least, most, error, isWhole } = found;
  if (error <= (isWhole ? 0 : ROUNDING_SHARE * (most - least))) return { name, width, values };

  const step = 10 ** Math.floor(Math.log10(most - least));
  const start = Number((Math.floor(least / step) * step).toPrecision(15));
  // A vector would change its length.
  if (width > 1 || !Number.isFinite(error + start) || (isWhole && most - start > LARGEST_EXACT)) {
    notes.push(`rounded the values of ${name} to 7 digits`);
    return { name, width, values };
  }
  yield* inRuns(wide.length, (from, to) => {
    for (let i = from; i < to; i++) values[i] = wide[i] - start;
  });
  return { name: `${name}${start < 0 ? '+' : '-'}${Math.abs(start)}`, width, values };
}
