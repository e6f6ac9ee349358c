// What a converted file says about its unit and its axes. None of this depends on what reads its meshes.

import {
  colladaDeclaration,
  type Declaration,
  fbxDeclaration,
  scaleOrOne,
  threeDsDeclaration,
  uprightAndScaled,
} from '../declaration.ts';

const Z_UP: Declaration = { up: 'z', inSceneFile: uprightAndScaled('z') };

const bytesOf = (text: string): Buffer => Buffer.from(text, 'latin1');
const attributeOf = (tag: string, name: string): string | undefined =>
  new RegExp(`\\s${name}\\s*=\\s*["']([^"']*)`).exec(tag)?.[1].trim();
const tagsOf = (xml: string, name: string): string[] => xml.match(new RegExp(`<${name}\\s[^<>]*`, 'g')) ?? [];

/** A number from GlobalSettings. In a binary file three more strings follow its name, and then an int or a double. */
function fbxSetting(text: string, name: string): number | undefined {
  if (!text.startsWith('Kaydara')) {
    const value = new RegExp(`^[ \\t]*P: *"${name}"(?:, *"[^"]*"){3}, *(\\S+)`, 'm').exec(text)?.[1];
    return value === undefined ? undefined : Number(value);
  }
  const [, type, value] = new RegExp(`\0${name}(?:S.\0{3}[\\w ]*?){3}([ID])(.{8})`, 's').exec(text) ?? [];
  return type === 'D' ? bytesOf(value).readDoubleLE() : type ? bytesOf(value).readInt32LE() : undefined;
}

function collada(text: string): Declaration {
  const asset = /<COLLADA\b[^<>]*>\s*<asset\b.*?(<\/asset|$)/s.exec(text)?.[0] ?? '';
  return colladaDeclaration(attributeOf(tagsOf(asset, 'unit')[0] ?? '', 'meter'), /<up_axis>\s*(\w+)/.exec(asset)?.[1]);
}

/** The content of a 3DS chunk. Each has an id and its whole length. */
function chunkIn(chunks: string, id: number): string {
  for (let at = 0; at + 6 <= chunks.length; ) {
    const header = bytesOf(chunks.slice(at, at + 6));
    const end = at + Math.max(6, header.readUInt32LE(2));
    if (header.readUInt16LE() === id) return chunks.slice(at + 6, end);
    at = end;
  }
  return '';
}

const [MAIN, EDITOR, MASTER_SCALE] = [0x4d4d, 0x3d3d, 0x0100];

function threeDs(text: string): Declaration {
  const master = bytesOf([MAIN, EDITOR, MASTER_SCALE].reduce(chunkIn, text));
  return threeDsDeclaration(master.length < 4 ? 1 : master.readFloatLE());
}

const SURVEY_FOOT = 1200 / 3937;
/** By the value of $INSUNITS. 0 says that there is no unit. */
const DXF_UNITS = [
  ...[0, 0.0254, 0.3048, 1609.344, 1e-3, 1e-2, 1, 1e3, 2.54e-8, 2.54e-5, 0.9144, 1e-10, 1e-9, 1e-6, 0.1, 10, 100, 1e9],
  ...[1.495978707e11, 9.4607304725808e15, 3.0856775814914e16],
  ...[1, 1 / 12, 3, 5280].map((feet) => feet * SURVEY_FOOT),
];

const dxf = (text: string): Declaration => ({
  ...Z_UP,
  meters: DXF_UNITS[Number(/\$INSUNITS\s+70\s+(\d+)/.exec(text)?.[1])],
});

const SI_PREFIXES: Record<string, number> = { KILO: 3, HECTO: 2, DECA: 1, DECI: -1, CENTI: -2, MILLI: -3, MICRO: -6 };

/** The project's unit of length is the meter with a prefix, or a multiple of such a unit. */
function ifc(text: string): Declaration {
  const referencesIn = (entity = ''): string[] =>
    (entity.match(/#\d+/g) ?? []).slice(0, 100).map((id) => new RegExp(`${id}\\s*=([^;]*)`).exec(text)?.[1] ?? '');
  const siMeters = (unit = ''): number => {
    const found = /(?:\.(\w+)\.|\$)\s*,\s*\.METRE\./.exec(unit);
    return found ? 10 ** (found[1] ? SI_PREFIXES[found[1]] : 0) : NaN;
  };
  const unit = referencesIn(/IFCUNITASSIGNMENT[^;]*/.exec(text)?.[0]).find((each) => each.includes('.LENGTHUNIT.'));
  const multiple = referencesIn(unit).find((each) => each.includes('IFCMEASUREWITHUNIT'));
  const factor = Number(/MEASURE\s*\(([^()]*)\)/.exec(multiple ?? '')?.[1]);
  const meters = multiple ? factor * siMeters(referencesIn(multiple)[0]) : siMeters(unit);
  return { meters, up: 'z', inSceneFile: uprightAndScaled('z', scaleOrOne(siMeters(unit))) };
}

function x3d(text: string): Declaration {
  const unit = tagsOf(text, 'unit').find((tag) => attributeOf(tag, 'category') === 'length');
  return { meters: unit ? Number(attributeOf(unit, 'conversionFactor')) : 1 };
}

const DECLARATIONS: Record<string, (text: string) => Declaration> = {
  fbx: (text) => fbxDeclaration((name) => fbxSetting(text, name)),
  dae: collada,
  '3ds': threeDs,
  dxf,
  ifc,
  x3d,
  ase: () => Z_UP,
  iqm: () => Z_UP,
  md2: () => Z_UP,
  blend: () => ({ up: 'z' }),
  smd: () => ({ up: 'z' }),
};

/** `text` has one character for each byte of the file. */
export const declarationOf = (format: string, text: string): Declaration => DECLARATIONS[format]?.(text) ?? {};
