import { BLACK, type Rgb, WHITE } from '../../image/color.ts';
import type { TextureKind, TextureMap } from '../../image/texture.ts';
import { DEFAULT_MATERIAL, type Material } from '../../scene/material.ts';
import type { TextureCollector } from '../textures.ts';
import { bodyColorOf, type MtlEntry } from './mtl.ts';

interface MapStatement {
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
function parseMap(text: string | undefined): MapStatement | undefined {
  const options = new Map<string, string[]>();
  const file = text?.replace(OPTION, (_, numeric, numbers, worded, word) => {
    options.set((numeric ?? worded).toLowerCase(), (numbers ?? word).trim().split(/ +/));
    return '';
  });
  return file?.trim() ? { file: file.trim(), options } : undefined;
}

function layoutOf({ options }: MapStatement): Omit<TextureMap, 'texture'> {
  const numbersOf = (name: string): number[] =>
    (options.get(name) ?? []).map((word) => Number(word.replace(',', '.')) || 0);
  const [scaleU = 1, scaleV = 1] = numbersOf('s');
  const [offsetU = 0, offsetV = 0] = numbersOf('o');
  const wrap = options.get('clamp')?.[0] === 'on' ? 'clamp' : 'repeat';
  // In OBJ, v runs up from the bottom of the picture.
  return { wrapU: wrap, wrapV: wrap, uvTransform: [scaleU, 0, offsetU, 0, -scaleV, 1 - offsetV] };
}

/** `bump` is meant for heights, but many exporters put normal maps there. Only the name can tell before decoding. */
const NORMAL_MAP_NAME = /normal|(^|[\W_])(n|nm|nor|norm|nrm|nml|ddn)[\W_]/i;

const isBlack = (color: Rgb): boolean => color.every((channel) => channel === 0);

/** The material with the entry's textures. `readFile` finds a picture by its name in the entry. */
export function withMaps(
  material: Material,
  entry: MtlEntry,
  textures: TextureCollector,
  readFile: (name: string) => Promise<Uint8Array | undefined>,
): Material {
  const { maps } = entry;
  const mapOf = (map: MapStatement | undefined, kind: TextureKind, standIn?: Rgb): TextureMap | undefined =>
    map && { texture: textures.add(map.file, () => readFile(map.file), kind, standIn), ...layoutOf(map) };
  const [body, glow, alpha, normal] = ['map_kd', 'map_ke', 'map_d', 'norm'].map((key) => parseMap(maps.get(key)));
  const bump = parseMap(maps.get('map_bump') ?? maps.get('bump'));
  const lacksColor = body && !bodyColorOf(entry);
  const isOwnAlpha = alpha?.file === body?.file;
  const colors = mapOf(
    body,
    alpha && isOwnAlpha ? 'color-alpha' : 'color',
    lacksColor ? DEFAULT_MATERIAL.bodyColor : undefined,
  );
  const opacity = isOwnAlpha ? undefined : mapOf(alpha, 'data');
  return {
    ...material,
    bodyColor: lacksColor ? WHITE : material.bodyColor,
    bodyMap: opacity
      ? { ...(colors ?? opacity), texture: textures.withOpacity(opacity.texture, colors?.texture) }
      : colors,
    emission: glow && isBlack(material.emission) ? WHITE : material.emission,
    emissionMap: mapOf(glow, 'color', BLACK),
    normalMap: mapOf(normal ?? (bump && NORMAL_MAP_NAME.test(bump.file) ? bump : undefined), 'data'),
    alphaMode: alpha && material.alphaMode === 'opaque' ? 'mask' : material.alphaMode,
  };
}
