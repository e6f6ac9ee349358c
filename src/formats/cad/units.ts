// The unit of length that a file is written in. The kernel converts to millimeters, and does not tell from what.
import { metersPer, unitNamed } from '../../scene/units.ts';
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

/** By the units flag, from 1. The third means that the next parameter names the unit. */
const IGES_UNITS = ['in', 'mm', '', 'ft', 'mi', 'm', 'km', 'mil', 'um', 'cm', 'uin'];

/** The parameters of an IGES file's global section (IGES 5.3, section 2.2.4.3), from its 80-column records. */
function globalParameters(records: readonly string[]): string[] {
  let rest = records.flatMap((record) => (record[72] === 'G' ? record.slice(0, 72) : [])).join('');
  const separator = /^\s*1H(.)/.exec(rest)?.[1] ?? ',';
  const parameters: string[] = [];
  while (parameters.length < 15) {
    // A string starts with its length and an H, and may hold the separator.
    const [prefix = '', length = 0] = /^\s*(\d+)H/.exec(rest) ?? [];
    const end = `${rest}${separator}`.indexOf(separator, Math.min(prefix.length + Number(length), rest.length));
    parameters.push(rest.slice(prefix.length, end).trim());
    rest = rest.slice(end + 1);
  }
  return parameters;
}

/** The length in meters of an IGES file's unit, and the ratio of its model's size to the real one. */
export function igesUnit(records: readonly string[]): { meters?: number; scale: number } {
  const [scale, flag, name] = globalParameters(records).slice(12);
  const unit = IGES_UNITS[Number(flag || 1) - 1] || name.toLowerCase();
  const meters = unit === 'uin' ? 0.0254e-6 : metersPer(unitNamed(unit));
  return { meters, scale: Number(scale.replace(/d/i, 'e')) || 1 };
}
