// Notes on what the materials ask for and the picture lacks. Values that change nothing, as exporters write them, get none.

import type { Material } from '../../scene/material.ts';
import { NO_UVS_NOTE } from '../single-mesh.ts';
import { Tally } from '../tally.ts';
import { type MapStatement, numbersOf, textureMappingOf } from './map-statement.ts';
import { drawnMapsOf } from './maps.ts';
import { hasInvertedTr, type MtlEntry } from './mtl.ts';

const MOST_LISTED = 6;
const DRAWN_NUMBERS = ['kd', 'ks', 'ke', 'ns', 'd', 'tr', 'pr', 'pm'];
/** Sheen, clearcoat and anisotropy. */
const EFFECTS = ['ps', 'pc', 'aniso'];
const NEUTRAL_OPTIONS = { bm: [1], mm: [0, 1], t: [0, 0, 0] };

/** `entries` and `materials` are those that the mesh uses. */
export function omissionNotes(entries: readonly MtlEntry[], materials: readonly Material[], hasUvs: boolean): string[] {
  const tally = new Tally();
  tally.add('drew {material} opaque that Tr 1 would hide', entries.filter(hasInvertedTr).length);
  // If nothing else shows either, all is drawn opaque.
  if (materials.some(({ opacity }) => opacity >= 0.1)) {
    tally.add('an opacity of 0 hides {material}', materials.filter(({ opacity }) => opacity === 0).length);
  }
  tallyIgnored(tally, 'material setting', entries.flatMap(skippedSettings));
  if (hasUvs) {
    tallyIgnored(tally, 'map', entries.flatMap(skippedMaps));
    tallyIgnored(tally, 'map option', entries.flatMap(skippedOptions));
  } else {
    tally.add(NO_UVS_NOTE, new Set(entries.flatMap(({ maps }) => [...maps.values()].map(({ file }) => file))).size);
  }
  return tally.notes();
}

/** Adds a note such as `ignored 3 maps: map_Ks, bump`. */
function tallyIgnored(tally: Tally, noun: string, keywords: readonly string[]): void {
  const names = [...new Set(keywords)].map((keyword) =>
    keyword.slice(0, 24).replace(/(?<=^|_)[a-z](?=[a-z]$)/, (letter) => letter.toUpperCase()),
  );
  const rest = names.length > MOST_LISTED ? ', …' : '';
  tally.add(`ignored {${noun}}: ${names.slice(0, MOST_LISTED).join(', ')}${rest}`, keywords.length);
}

function skippedSettings({ numbers, unread }: MtlEntry): string[] {
  const hasOpacity = numbers.has('d') || numbers.has('tr');
  // A filter of all 0 or all 1 is what exporters give to opaque materials.
  const isFilter = (keyword: string): boolean | undefined =>
    numbers.get(keyword)?.some((share) => share > 0 && share < 1);
  return [
    ...DRAWN_NUMBERS.filter((keyword) => unread.has(keyword)),
    ...EFFECTS.filter((keyword) => numbers.get(keyword)?.[0]),
    ...(hasOpacity ? [] : ['tf', 'kt'].filter(isFilter)),
  ];
}

function skippedMaps(entry: MtlEntry): string[] {
  const drawn = drawnMapsOf(entry);
  // Exporters name one picture under several keywords, for programs that know only one of them.
  const twins = new Map(Object.entries({ map_ka: drawn.body, map_tr: drawn.alpha, bump: drawn.normal }));
  return [...entry.maps]
    .filter(([keyword, map]) => !Object.values(drawn).includes(map) && map.file !== twins.get(keyword)?.file)
    .map(([keyword]) => keyword);
}

function skippedOptions(entry: MtlEntry): string[] {
  const { body, glow, alpha, normal } = drawnMapsOf(entry);
  const names = [body, glow, alpha, normal].flatMap((map) =>
    Object.entries(NEUTRAL_OPTIONS)
      .filter(([option, neutral]) => map && numbersOf(map, option).some((value, i) => value !== neutral[i]))
      .filter(([option]) => option !== 'bm' || map === normal)
      .map(([option]) => `-${option}`),
  );
  if (/[rgbz]/.test(alpha?.options.get('imfchan')?.[0] ?? '')) names.push('-imfchan');
  const transformOf = (map: MapStatement): string => textureMappingOf(map).uvTransform.join();
  if (body && alpha && transformOf(body) !== transformOf(alpha)) names.push('-o and -s of map_d');
  return names;
}
