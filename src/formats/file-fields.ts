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
/** Numbers that differ by less than this share of their size are the same but for a solver's rounding. */
const NOISE_SHARE = 1e-11;
/** Float32 holds values up to these sizes well. */
const [LEAST_PLAIN, MOST_PLAIN] = [1e-30, 1e37];
/** Larger values mostly mark a gap. A factor that made room for them would turn all others to zero. */
const MOST_SCALED = 1e66;
const LONGEST_NAME = 64;

/** Those that have a value, under names that differ and are fit to print. */
export function* dataFieldsFrom(given: readonly FileField[], notes: string[]): Steps<DataField[] | undefined> {
  const fields = new Map<string, DataField>();
  for (const field of given) {
    if (field.values.every(Number.isNaN)) continue;
    const printed = printableLine(field.name).trim().slice(0, LONGEST_NAME) || 'unnamed';
    const name = fields.has(printed) ? `${printed}_${fields.size + 1}` : printed;
    fields.set(name, yield* dataFieldOf({ ...field, name }, notes));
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

/** Large numbers that lie close together, such as times, are counted from the least of them. */
export function* dataFieldOf({ name, width, values: wide }: FileField, notes: string[]): Steps<DataField> {
  if (!(wide instanceof Float64Array)) return { name, width, values: wide };
  const found = { least: Infinity, most: -Infinity, error: 0, isWhole: true, hasExcess: false };
  const values = sharedArray(Float32Array, wide.length);
  yield* inRuns(wide.length, (from, to) => {
    let { least, most, error, isWhole } = found;
    for (let i = from; i < to; i++) {
      const value = wide[i];
      values[i] = value;
      if (!(Math.abs(value) <= MOST_SCALED)) {
        found.hasExcess ||= Number.isFinite(value);
        continue;
      }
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
  const { least, most, error } = found;
  if (found.hasExcess) notes.push(`took the values of ${name} beyond ${MOST_SCALED} as infinite`);
  const size = Math.max(-least, most);
  if (size > MOST_PLAIN || (size > 0 && size < LEAST_PLAIN)) return yield* scaledField(name, width, wide, size, notes);
  // Every larger double is whole, but none is a count or a hash.
  const isWhole = found.isWhole && size <= 2 ** 64;
  const span = most - least;
  if (error <= (isWhole ? 0 : ROUNDING_SHARE * span)) return { name, width, values };
  // An offset would change a vector's length.
  if (width > 1 || (isWhole && span > LARGEST_EXACT && error <= ROUNDING_SHARE * span)) {
    if (isWhole) notes.push(`rounded the values of ${name} to 7 digits`);
    return { name, width, values };
  }
  const kept = isWhole || span > NOISE_SHARE * Math.abs(least) ? 1 : 0;
  yield* inRuns(wide.length, (from, to) => {
    for (let i = from; i < to; i++) values[i] = (wide[i] - least) * kept;
  });
  return { name, width, offset: least, values };
}

/** `size` is that of the largest value. Huge values shrink no more than they must, so that ordinary ones beside them last. */
function* scaledField(
  name: string,
  width: number,
  wide: Float64Array,
  size: number,
  notes: string[],
): Steps<DataField> {
  const factor = Math.max(10 ** (Math.floor(Math.log10(size)) - (size > 1 ? 30 : 0)), Number.MIN_VALUE);
  const values = wide.map((value) => (Math.abs(value) > MOST_SCALED ? value * Infinity : value / factor));
  const field = yield* dataFieldOf({ name, width, values }, notes);
  return { ...field, factor, offset: field.offset && field.offset * factor };
}
