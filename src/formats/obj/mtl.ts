import { fromSrgb, type Rgb } from '../../image/color.ts';
import { clamp } from '../../math/scalar.ts';
import { createMaterial, DEFAULT_MATERIAL, type Material } from '../../scene/material.ts';
import { decodeName, latin1 } from '../text/encoding.ts';
import { Scanner } from '../text/scanner.ts';

/** The statements of one `newmtl`, by their keyword in lower case. */
export interface MtlEntry {
  readonly name: string;
  readonly numbers: Map<string, number[]>;
  /** Each is a file name with its options. */
  readonly maps: Map<string, string>;
}

/** The entries of a material library, by the bytes of their names. */
export function parseMtl(bytes: Uint8Array): Map<string, MtlEntry> {
  const scanner = new Scanner(bytes);
  const entries = new Map<string, MtlEntry>();
  const row = new Float64Array(3);
  let entry: MtlEntry | undefined;
  for (; scanner.findRecord(); scanner.nextLine()) {
    const keyword = scanner.word();
    if (keyword === 'newmtl') {
      const name = scanner.name();
      entry = { name: decodeName(name), numbers: new Map(), maps: new Map() };
      entries.set(latin1(name), entry);
    } else if (/^(map_|bump$|norm$)/.test(keyword)) {
      entry?.maps.set(keyword, decodeName(scanner.name()));
    } else {
      const values = [...row.subarray(0, scanner.numbers(row, 0, keyword.startsWith('k') ? 3 : 1))];
      if (values.length > 0 && values.every(Number.isFinite)) entry?.numbers.set(keyword, values);
    }
  }
  return entries;
}

/** One number stands for a gray. Some exporters write bytes. */
function channelsOf([red, green = red, blue = red]: number[], canBeBytes: boolean): Rgb {
  const range = canBeBytes && Math.max(red, green, blue) > 10 ? 255 : 1;
  return [clamp(red / range, 0, 1), clamp(green / range, 0, 1), clamp(blue / range, 0, 1)];
}

function highlightOf({ numbers }: MtlEntry): Partial<Material> {
  const [[metallic] = [], [roughness] = [], [exponent] = []] = ['pm', 'pr', 'ns'].map((key) => numbers.get(key));
  const fromExponent = exponent === undefined ? DEFAULT_MATERIAL.roughness : Math.sqrt(2 / (Math.max(0, exponent) + 2));
  if (metallic !== undefined || roughness !== undefined) {
    const share = clamp(metallic ?? 0, 0, 1);
    const slope = roughness === undefined ? fromExponent : clamp(roughness, 0, 1) ** 2;
    return { metallic: share, specularity: 0.04 + 0.96 * share, roughness: slope };
  }
  const specular = numbers.get('ks');
  // An exponent of 0, which scanning programs write, is no highlight but a haze that turns the colors gray.
  if (exponent === 0) return { specularity: 0, roughness: fromExponent };
  if (!specular) return { roughness: fromExponent };
  const [red, green, blue] = channelsOf(specular, true);
  const largest = Math.max(red, green, blue);
  const surfaceColor =
    largest > 0 ? fromSrgb(red / largest, green / largest, blue / largest) : DEFAULT_MATERIAL.surfaceColor;
  // Exporters write `Ks 1 1 1` freely, and a full mirror would hide the body color.
  return { surfaceColor, specularity: 0.2 * largest, roughness: fromExponent };
}

/** Exporters leave the color out, or black, when a texture stands for it. */
export function bodyColorOf({ numbers, maps }: MtlEntry): Rgb | undefined {
  const diffuse = numbers.get('kd');
  const isPlaceholder = maps.has('map_kd') && diffuse?.every((channel) => channel === 0);
  return diffuse && !isPlaceholder ? fromSrgb(...channelsOf(diffuse, true)) : undefined;
}

/** The material without its textures. */
export function materialOfEntry(entry: MtlEntry): Material {
  const { name, numbers } = entry;
  const emitted = numbers.get('ke');
  const opacity = clamp(numbers.get('d')?.[0] ?? 1 - (numbers.get('tr')?.[0] ?? 0), 0, 1);
  return createMaterial({
    name,
    bodyColor: bodyColorOf(entry) ?? DEFAULT_MATERIAL.bodyColor,
    emission: emitted ? fromSrgb(...channelsOf(emitted, false)) : DEFAULT_MATERIAL.emission,
    opacity,
    alphaMode: opacity < 1 ? 'blend' : 'opaque',
    ...highlightOf(entry),
  });
}
