// The unit of length that a STEP file is written in. The kernel converts to millimeters, and does not tell from what.
import { type StepFile, type StepValue, stepList } from './step-file.ts';

/** In meters. The kernel also takes it for the unit of a file that names none. */
export const MILLIMETER = 0.001;

/** Each is ten times the one before. */
const SI_PREFIXES = 'ATTO - - FEMTO - - PICO - - NANO - - MICRO - - MILLI CENTI DECI $ DECA HECTO KILO - - MEGA'.split(
  ' ',
);
/** One unit may be defined by another, but not without end. */
const LONGEST_CHAIN = 8;

const measureOf = (file: StepFile, unit: StepValue): StepValue | undefined =>
  file.fields(unit, 'CONVERSION_BASED_UNIT').at(-1);

/** A unit of length as a multiple of an SI unit in the file, and in meters. */
function resolveUnit(
  file: StepFile,
  unit: StepValue,
  depth = 0,
): { size: number; base: StepValue; meters: number } | undefined {
  const [prefix, name] = file.fields(unit, 'SI_UNIT').slice(-2);
  if (name === '.METRE.') {
    const place = SI_PREFIXES.indexOf(String(prefix).replaceAll('.', ''));
    return place < 0 ? undefined : { size: 1, base: unit, meters: Number(`1e${place - SI_PREFIXES.indexOf('$')}`) };
  }
  const measure = measureOf(file, unit);
  if (!measure || depth > LONGEST_CHAIN) return undefined;
  const [text, next] = [...file.fields(measure), ...file.fields(measure, 'MEASURE_WITH_UNIT')].slice(-2);
  const [size, other] = [Number(text), resolveUnit(file, next, depth + 1)];
  return other && size > 0 ? { size: size * other.size, base: other.base, meters: size * other.meters } : undefined;
}

/** Edits that define each unit by an SI unit. The kernel misreads a foot that is defined as twelve inches. */
export function unitChanges(file: StepFile): [StepValue, string][] {
  return file.all('CONVERSION_BASED_UNIT').flatMap((unit) => {
    const [measure, found] = [measureOf(file, unit), resolveUnit(file, unit)];
    if (!measure || !found) return [];
    const size = found.size.toExponential(16).toUpperCase();
    return [[measure, `LENGTH_MEASURE_WITH_UNIT(LENGTH_MEASURE(${size}),${found.base})`]];
  });
}

/** The length in meters of the unit of a STEP representation context. */
export const metersOfContext = (file: StepFile, context: StepValue | undefined): number | undefined =>
  stepList(file.fields(context, 'GLOBAL_UNIT_ASSIGNED_CONTEXT').at(-1))
    .map((unit) => resolveUnit(file, unit)?.meters)
    .find(Boolean);
