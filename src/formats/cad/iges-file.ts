// What the kernel does not tell of an IGES file. Sections are those of the IGES 5.3 specification.
import { InputError } from '../../base/errors.ts';
import { metersPer, unitNamed } from '../../scene/units.ts';

export interface IgesFile {
  /** With a line for each record, which not every file has. */
  readonly text: string;
  /** The length of the unit. */
  readonly meters?: number;
  /** The ratio of the model's size to the real one. */
  readonly scale: number;
  /** How many trimmed surfaces and faces there are. */
  readonly faces: number;
  /** How many curves are shown in their own right. */
  readonly curves: number;
  readonly isDamaged: boolean;
}

/** By the units flag, from 1. The third means that the next parameter names the unit. */
const UNITS = ['in', 'mm', '', 'ft', 'mi', 'm', 'km', 'mil', 'um', 'cm', 'uin'];
const FACE_TYPES = [143, 144, 510];
const CURVE_TYPES = [100, 102, 104, 110, 112, 126];

/** The first parameters of the global section (2.2.4.3). */
function globalParameters(records: readonly string[]): string[] {
  let rest = records.map((record) => record.slice(0, 72)).join('');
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

export function readIgesFile(text: string): IgesFile {
  const records = (text.match(/[^\r\n]{1,80}/g) ?? []).filter((record) => record.length > 72);
  const sections = [...'SGDPT'].map((letter) => records.filter((record) => record[72] === letter));
  const [, global, directory, , terminate] = sections;
  if (global.length === 0) throw new InputError('not an IGES file of 80-column records, or one that is cut off');
  if (terminate.length === 0) throw new InputError('the IGES file is cut off');

  const [scale, flag, name] = globalParameters(global).slice(12);
  const unit = UNITS[Number(flag || 1) - 1] || name.toLowerCase();
  // An entity has two records (2.2.4.4). Its status starts with whether it is hidden, is part of another, and its use.
  const entities = directory.filter((_, i) => i % 2 === 0);
  const count = (types: number[], among: string[]): number =>
    among.filter((entity) => types.includes(Number(entity.slice(0, 8)))).length;
  return {
    text: `${records.join('\n')}\n`,
    meters: unit === 'uin' ? 0.0254e-6 : metersPer(unitNamed(unit)),
    scale: Number(scale.replace(/d/i, 'e')) || 1,
    faces: count(FACE_TYPES, entities),
    curves: count(
      CURVE_TYPES,
      entities.filter((entity) => Number(entity.slice(64, 70)) === 0),
    ),
    // The records of each section are numbered from 1.
    isDamaged: sections.slice(1, 4).some((section) => Number(section.at(-1)?.slice(73)) !== section.length),
  };
}
