// Units of length. One without a usual name is told by its size, such as `0.3 meter`.

const UNITS = new Map<string, readonly [symbol: string, meters: number]>([
  ['angstrom', ['angstrom', 1e-10]],
  ['nanometer', ['nm', 1e-9]],
  ['micron', ['um', 1e-6]],
  ['millimeter', ['mm', 1e-3]],
  ['centimeter', ['cm', 1e-2]],
  ['decimeter', ['dm', 0.1]],
  ['meter', ['m', 1]],
  ['kilometer', ['km', 1e3]],
  ['mil', ['mil', 0.0000254]],
  ['inch', ['in', 0.0254]],
  ['foot', ['ft', 0.3048]],
  ['US survey foot', ['ftUS', 1200 / 3937]],
  ['yard', ['yd', 0.9144]],
  ['mile', ['mi', 1609.344]],
]);

/** Allows for sizes stored in single precision. The foot and the US survey foot differ by four times this. */
const TOLERANCE = 5e-7;

/** The name of the unit that is so many meters long, if that is a length at all. */
export function unitOfMeters(meters: number): string | undefined {
  if (!(meters > 0 && meters < Infinity)) return undefined;
  const usual = [...UNITS].find(([, [, size]]) => Math.abs(meters / size - 1) < TOLERANCE);
  return usual?.[0] ?? `${Number(meters.toPrecision(7))} meter`;
}

/** The unit that a word in lower case stands for: its symbol, or its name in any usual spelling. */
export function unitNamed(word = ''): string | undefined {
  const spelled = word
    .replace(/^[µμ]/, 'u')
    .replace(/metre/, 'meter')
    .replace('micrometer', 'micron')
    .replace('feet', 'foot');
  return [...UNITS].find(([name, [symbol]]) => [symbol, name, `${name}s`, `${name}es`].includes(spelled))?.[0];
}

/** How long a unit is, if that is known. */
export const metersPer = (unit = ''): number | undefined =>
  UNITS.get(unit)?.[1] ?? (Number(/^(\S+) meter$/.exec(unit)?.[1]) || undefined);

/** Such as `mm` or `(0.3 m)`. A power may follow it. */
export const unitSymbol = (unit: string): string => UNITS.get(unit)?.[0] ?? unit.replace(/^(\S+) meter$/, '($1 m)');

/** What turns a length in one unit into a length in another. It is 1 unless both are known. */
export function unitFactor(from: string | undefined, to: string | undefined): number {
  const [fromMeters, toMeters] = [metersPer(from), metersPer(to)];
  return fromMeters && toMeters ? fromMeters / toMeters : 1;
}
