import { fromSrgb, type Rgb } from '../../image/color.ts';
import { clamp } from '../../math/scalar.ts';
import { createMaterial, DEFAULT_MATERIAL, type Material } from '../../scene/material.ts';
import { phongHighlight } from '../phong.ts';
import { decodeName, latin1 } from '../text/encoding.ts';
import { Scanner } from '../text/scanner.ts';
import { type MapStatement, parseMap } from './map-statement.ts';

/** The statements of one `newmtl`, by their keyword in lower case. */
export interface MtlEntry {
  readonly name: string;
  readonly numbers: Map<string, number[]>;
  readonly maps: Map<string, MapStatement>;
  /** Those with something else in place of numbers, such as `Kd spectral`. */
  readonly unread: Set<string>;
}

export interface MtlLibrary {
  /** By the bytes of their names. */
  readonly entries: Map<string, MtlEntry>;
  /** All that any map statement names. */
  readonly files: Set<string>;
}

/** `map_aat` is a switch. */
const MAP_KEYWORD = /^(map_(?!aat$)|(bump|norm|disp|decal|refl)$)/;
const MAP_SYNONYMS = new Map(['bump', 'norm', 'disp', 'refl'].map((keyword) => [`map_${keyword}`, keyword]));

/** Undefined if the text is something else: it has more than comments, but no `newmtl`. */
export function parseMtl(bytes: Uint8Array): MtlLibrary | undefined {
  const scanner = new Scanner(bytes);
  const library: MtlLibrary = { entries: new Map(), files: new Set() };
  const row = new Float64Array(3);
  const isEmpty = !scanner.findRecord();
  let entry: MtlEntry | undefined;
  for (; scanner.findRecord(); scanner.nextLine()) {
    const keyword = scanner.word();
    if (keyword === 'newmtl') {
      const name = scanner.name();
      entry = { name: decodeName(name), numbers: new Map(), maps: new Map(), unread: new Set() };
      library.entries.set(latin1(name), entry);
    } else if (MAP_KEYWORD.test(keyword)) {
      const map = parseMap(decodeName(scanner.name()));
      if (!map) continue;
      library.files.add(map.file);
      entry?.maps.set(MAP_SYNONYMS.get(keyword) ?? keyword, map);
    } else if (entry) {
      const values = [...row.subarray(0, scanner.numbers(row, 0, /^(k|tf$)/.test(keyword) ? 3 : 1))];
      if (!values.every(Number.isFinite)) entry.unread.add(keyword);
      else if (values.length > 0) entry.numbers.set(keyword, values);
    }
  }
  return entry || isEmpty ? library : undefined;
}

/** One number stands for a gray. Some exporters write bytes. */
function channelsOf([red, green = red, blue = red]: number[], canBeBytes: boolean): Rgb {
  const range = canBeBytes && Math.max(red, green, blue) > 10 ? 255 : 1;
  return [clamp(red / range, 0, 1), clamp(green / range, 0, 1), clamp(blue / range, 0, 1)];
}

function highlightOf({ numbers }: MtlEntry): Partial<Material> {
  const [[metallic] = [], [roughness] = [], [exponent] = []] = ['pm', 'pr', 'ns'].map((key) => numbers.get(key));
  const specular = numbers.get('ks');
  const phong = phongHighlight(specular && channelsOf(specular, true), exponent);
  if (metallic === undefined && roughness === undefined) return phong;
  const share = clamp(metallic ?? 0, 0, 1);
  const slope = roughness === undefined ? phong.roughness : clamp(roughness, 0, 1) ** 2;
  return { metallic: share, specularity: 0.04 + 0.96 * share, roughness: slope };
}

/** Exporters leave the color out, or black, when a texture stands for it. */
export function bodyColorOf({ numbers, maps }: MtlEntry): Rgb | undefined {
  const diffuse = numbers.get('kd');
  const isPlaceholder = maps.has('map_kd') && diffuse?.every((channel) => channel === 0);
  return diffuse && !isPlaceholder ? fromSrgb(...channelsOf(diffuse, true)) : undefined;
}

/** `Tr` is transparency, but some exporters write opacity there, and none means to write a part that cannot be seen. */
export const hasInvertedTr = ({ numbers }: MtlEntry): boolean => !numbers.has('d') && numbers.get('tr')?.[0] === 1;

/** The material without its textures. */
export function materialOfEntry(entry: MtlEntry): Material {
  const { name, numbers } = entry;
  const emitted = numbers.get('ke');
  const transparency = hasInvertedTr(entry) ? 0 : (numbers.get('tr')?.[0] ?? 0);
  const opacity = clamp(numbers.get('d')?.[0] ?? 1 - transparency, 0, 1);
  return createMaterial({
    name,
    bodyColor: bodyColorOf(entry) ?? DEFAULT_MATERIAL.bodyColor,
    emission: emitted ? fromSrgb(...channelsOf(emitted, false)) : DEFAULT_MATERIAL.emission,
    opacity,
    alphaMode: opacity < 1 ? 'blend' : 'opaque',
    ...highlightOf(entry),
  });
}
