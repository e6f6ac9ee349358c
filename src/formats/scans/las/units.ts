// What a LAS file's coordinate system says of its units, in GeoTIFF's keys or in well-known text.
import { dataViewOver } from '../../binary-numbers.ts';
import { latin1 } from '../../text/encoding.ts';
import type { LasHeader } from './header.ts';

/** Lengths of units are in meters, where they are stated. */
export interface LasUnits {
  readonly isDegrees: boolean;
  readonly horizontal?: number;
  readonly vertical?: number;
}

/** By their EPSG codes. */
const METERS: Record<number, number> = {
  9001: 1,
  9002: 0.3048,
  9003: 1200 / 3937,
  9036: 1000,
  1033: 0.01,
  1025: 0.001,
};
const [MODEL_TYPE, GEOGRAPHIC, PROJECTION, LINEAR_UNIT, LINEAR_UNIT_SIZE, VERTICAL_UNIT] = [
  1024, 2048, 3072, 3076, 3077, 4099,
];

export function lasUnitsOf({ records }: LasHeader): LasUnits {
  const none = new Uint8Array(0);
  const text = unitsInText(latin1(records['LASF_Projection 2112'] ?? none));
  const keys = unitsInKeys(records['LASF_Projection 34735'] ?? none, records['LASF_Projection 34736'] ?? none);
  return text.isDegrees || text.horizontal ? { ...text, vertical: text.vertical ?? keys.vertical } : keys;
}

/** After a header, each key is four shorts: its id, where its value is, a count, and the value or its index there. */
function unitsInKeys(directory: Uint8Array, doubles: Uint8Array): LasUnits {
  const view = dataViewOver(directory);
  const keys: Record<number, number> = {};
  for (let at = 8; at + 8 <= directory.length; at += 8) {
    const [id, place, , value] = [0, 2, 4, 6].map((offset) => view.getUint16(at + offset, true));
    if (place === 0) keys[id] = value;
    else if (place === 34736 && 8 * value + 8 <= doubles.length)
      keys[id] = dataViewOver(doubles).getFloat64(8 * value, true);
  }
  return {
    isDegrees: keys[MODEL_TYPE] ? keys[MODEL_TYPE] === 2 : GEOGRAPHIC in keys && !(PROJECTION in keys),
    horizontal: METERS[keys[LINEAR_UNIT]] ?? usable(keys[LINEAR_UNIT_SIZE]),
    vertical: METERS[keys[VERTICAL_UNIT]],
  };
}

const usable = (meters: number): number | undefined => (meters > 1e-9 && meters < 1e9 ? meters : undefined);

/** Some writers give a foot the size 1. */
function sizeOfUnit(label: string, size: number): number | undefined {
  if (size !== 1 || !/f(oo|ee)?t/i.test(label)) return usable(size);
  return METERS[/us/i.test(label) ? 9003 : 9002];
}

/** A unit counts if it is that of a system or of its axes, and not of an ellipsoid or a parameter inside it. */
function unitsInText(text: string): LasUnits {
  const open: string[] = [];
  const units: { isDegrees: boolean; horizontal?: number; vertical?: number } = { isDegrees: false };
  for (const [token, keyword, label, size] of text.matchAll(
    /\b(\w+)\s*[[(](?:\s*"([^"]*)"\s*,\s*([-+.\de]+))?|"[^"]*"|[\])]/gi,
  )) {
    if (!keyword) {
      if (token[0] !== '"') open.pop();
      continue;
    }
    const name = keyword.toUpperCase();
    const owner = open.at(open.at(-1) === 'AXIS' ? -2 : -1) ?? '';
    if (/^(LENGTH)?UNIT$/.test(name)) {
      if (/^(PROJ(CS|CRS|ECTEDCRS)|GEOCCS|GEODCRS|LOCAL_CS|ENGCRS)$/.test(owner))
        units.horizontal ??= sizeOfUnit(label, Number(size));
      else if (/^(VERT(_?CS|CRS|ICALCRS)|GEOGCRS)$/.test(owner)) units.vertical ??= sizeOfUnit(label, Number(size));
    }
    if (/^GEOG(CS|CRS|RAPHICCRS)$/.test(name) && /^(|COMP.*|SOURCECRS)$/.test(owner)) units.isDegrees = true;
    open.push(name);
  }
  return units;
}
