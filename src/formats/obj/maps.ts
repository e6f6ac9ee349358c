import { BLACK, isBlack, type Rgb, WHITE } from '../../image/color.ts';
import type { TextureKind, TextureMap } from '../../image/texture.ts';
import { DEFAULT_MATERIAL, type Material } from '../../scene/material.ts';
import type { ContentReader } from '../content.ts';
import type { TextureCollector } from '../textures.ts';
import { type MapStatement, textureMappingOf } from './map-statement.ts';
import { bodyColorOf, type MtlEntry } from './mtl.ts';

/** `bump` is meant for heights, but many exporters put normal maps there. Only the name can tell before decoding. */
export const NORMAL_MAP_NAME = /normal|(^|[\W_])(n|nm|nor|norm|nrm|nml|ddn)[\W_]/i;

/** The maps of an entry that are drawn. */
export function drawnMapsOf({ maps }: MtlEntry): Partial<Record<'body' | 'glow' | 'alpha' | 'normal', MapStatement>> {
  const bump = maps.get('bump');
  const normal = maps.get('norm') ?? (bump && NORMAL_MAP_NAME.test(bump.file) ? bump : undefined);
  return { body: maps.get('map_kd'), glow: maps.get('map_ke'), alpha: maps.get('map_d'), normal };
}

/** The material with the entry's textures. `readFile` finds a picture by its name in the entry. */
export function withMaps(
  material: Material,
  entry: MtlEntry,
  textures: TextureCollector,
  readFile: (name: string, read: ContentReader) => Promise<Uint8Array | undefined>,
): Material {
  const mapOf = (map: MapStatement | undefined, kind: TextureKind, standIn?: Rgb): TextureMap | undefined =>
    map && {
      texture: textures.add(map.file, (read) => readFile(map.file, read), kind, standIn),
      ...textureMappingOf(map),
    };
  const { body, glow, alpha, normal } = drawnMapsOf(entry);
  const lacksColor = body && !bodyColorOf(entry);
  const isOwnAlpha = alpha?.file === body?.file;
  const standIn = lacksColor ? DEFAULT_MATERIAL.bodyColor : undefined;
  const colors = mapOf(body, alpha && isOwnAlpha ? 'color-alpha' : 'color', standIn);
  const opacity = isOwnAlpha ? undefined : mapOf(alpha, 'data');
  return {
    ...material,
    bodyColor: lacksColor ? WHITE : material.bodyColor,
    bodyMap: opacity
      ? { ...(colors ?? opacity), texture: textures.withOpacity(opacity.texture, colors?.texture) }
      : colors,
    emission: glow && isBlack(material.emission) ? WHITE : material.emission,
    emissionMap: mapOf(glow, 'color', BLACK),
    normalMap: mapOf(normal, 'data'),
    alphaMode: alpha && material.alphaMode === 'opaque' ? 'mask' : material.alphaMode,
  };
}

/** MTL does not say if `map_d` cuts out leaves or shades glass. It is glass if most of what shows is partly clear. */
export function blendIfSoft(material: Material): void {
  const pixels = material.alphaMode === 'mask' ? material.bodyMap?.texture.levels[0]?.data : undefined;
  if (!pixels) return;
  let softMinusSolid = 0;
  for (let at = 3; at < pixels.length; at += 4) if (pixels[at] >= 16) softMinusSolid += pixels[at] < 240 ? 1 : -1;
  if (softMinusSolid > 0) Object.assign(material, { alphaMode: 'blend' });
}
