import type { TextureMap } from '../../image/texture.ts';

/** What follows a keyword such as `map_Kd`. */
export interface MapStatement {
  readonly file: string;
  readonly options: Map<string, string[]>;
}

const NUMBER = String.raw`[-+]?[\d.,]+(?:e[-+]?\d+)?`;
/** An option takes one to three numbers, or one word. */
const OPTION = new RegExp(
  String.raw`(?:^| )-(?:(o|s|t|mm|bm|boost|texres)((?: +${NUMBER}){1,3})|(blend[uv]|cc|clamp|imfchan|type|colorspace) +(\w+))(?= |$)`,
  'gi',
);

/** Options may stand before or after the file's name, which may hold spaces. */
export function parseMap(text: string): MapStatement | undefined {
  const options = new Map<string, string[]>();
  const file = text.replace(OPTION, (_, numeric, numbers, worded, word) => {
    options.set((numeric ?? worded).toLowerCase(), (numbers ?? word).toLowerCase().trim().split(/ +/));
    return '';
  });
  return file.trim() ? { file: file.trim(), options } : undefined;
}

export const numbersOf = ({ options }: MapStatement, option: string): number[] =>
  (options.get(option) ?? []).map((word) => Number(word.replace(',', '.')) || 0);

export function textureMappingOf(map: MapStatement): Omit<TextureMap, 'texture'> {
  const [scaleU = 1, scaleV = 1] = numbersOf(map, 's');
  const [offsetU = 0, offsetV = 0] = numbersOf(map, 'o');
  const wrap = map.options.get('clamp')?.[0] === 'on' ? 'clamp' : 'repeat';
  // In OBJ, v runs up from the bottom of the picture.
  return { wrapU: wrap, wrapV: wrap, uvTransform: [scaleU, 0, offsetU, 0, -scaleV, 1 - offsetV] };
}
