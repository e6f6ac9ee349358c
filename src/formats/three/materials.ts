// three.js's materials as ours. Its colors are linear already.

import {
  ClampToEdgeWrapping,
  type Color,
  Loader,
  type MeshPhongMaterial,
  type MeshPhysicalMaterial,
  MirroredRepeatWrapping,
  RepeatWrapping,
  type Texture,
  type Material as ThreeMaterial,
} from 'three';
import { getOrCreate } from '../../base/cached.ts';
import { BLACK, isBlack, linearToByte, type Rgb, WHITE } from '../../image/color.ts';
import type { TextureMap, Wrap } from '../../image/texture.ts';
import { clamp } from '../../math/scalar.ts';
import { createMaterial, DEFAULT_MATERIAL, type Material } from '../../scene/material.ts';
import type { ChannelRead } from '../pack-channels.ts';
import { phongHighlight } from '../phong.ts';
import { printableLine } from '../reader.ts';
import { NO_UVS_NOTE } from '../single-mesh.ts';
import type { Tally } from '../tally.ts';

/** What a three.js texture has as its `image`. Without `bytes`, it is a side file. */
export interface PictureFile {
  readonly name: string;
  readonly bytes?: Uint8Array;
}

export interface PendingMap extends Omit<TextureMap, 'texture'> {
  readonly picture: PictureFile;
  /** From the texture's `userData`, where it is not read as three.js would: one, or three for a normal map. */
  readonly reads?: readonly ChannelRead[];
}

type MapRole = 'body' | 'alpha' | 'emission' | 'metal' | 'roughness' | 'normal' | 'occlusion';

/** The maps that a material gets once it is back on the main thread. */
export interface PendingMaps extends Partial<Record<MapRole, PendingMap>> {
  readonly material: Material;
  /** Whether the file asks for a hard cut. Otherwise the picture decides between that and blending. */
  readonly isCutOut: boolean;
  /** The color of the body map until it is decoded, and if it is missing. */
  readonly standIn?: Rgb;
}

/** Any kind of material has some of these. */
type AnyMaterial = ThreeMaterial &
  Partial<
    Omit<MeshPhysicalMaterial, keyof ThreeMaterial> & Pick<MeshPhongMaterial, 'specular' | 'shininess' | 'specularMap'>
  > & {
    isMeshBasicMaterial?: boolean;
  };

const WRAPS: Record<number, Wrap> = { [ClampToEdgeWrapping]: 'clamp', [MirroredRepeatWrapping]: 'mirror' };

const unit = (value: unknown, fallback: number): number =>
  Number.isFinite(value) ? clamp(value as number, 0, 1) : fallback;
const rgbOf = ({ r, g, b }: Color, scale = 1): Rgb => [unit(r * scale, 0), unit(g * scale, 0), unit(b * scale, 0)];

/** In most formats a texture repeats unless the file says otherwise, and in three.js it does not. */
export const repeating = (texture: Texture): Texture =>
  Object.assign(texture, { wrapS: RepeatWrapping, wrapT: RepeatWrapping });

function pendingMap(texture: Texture | null | undefined): PendingMap | undefined {
  if (!texture?.image) return undefined;
  if (texture.matrixAutoUpdate) texture.updateMatrix();
  const [a, d, , b, e, , c, f] = texture.matrix.elements;
  // With `flipY`, which is usual, v runs up the picture.
  const uvTransform = texture.flipY ? [a, b, c, -d, -e, 1 - f] : [a, b, c, d, e, f];
  return {
    picture: texture.image as PictureFile,
    reads: texture.userData.reads,
    wrapU: WRAPS[texture.wrapS] ?? 'repeat',
    wrapV: WRAPS[texture.wrapT] ?? 'repeat',
    uvTransform: uvTransform.every(Number.isFinite) ? uvTransform : [1, 0, 0, 0, -1, 1],
  };
}

function mapsOf(source: AnyMaterial): Partial<Record<MapRole, PendingMap>> {
  return {
    body: pendingMap(source.map),
    alpha: pendingMap(source.alphaMap),
    emission: pendingMap(source.emissiveMap),
    metal: pendingMap(source.metalnessMap),
    roughness: pendingMap(source.roughnessMap),
    normal: pendingMap(source.normalMap),
    occlusion: pendingMap(source.aoMap),
  };
}

function highlightOf(source: AnyMaterial, maps: Partial<Record<MapRole, PendingMap>>): Partial<Material> {
  if (source.isMeshBasicMaterial) return { isUnlit: true, specularity: 0 };
  if (source.specular) {
    const [red, green, blue] = rgbOf(source.specular).map((channel) => linearToByte(channel) / 255);
    return phongHighlight([red, green, blue], Number.isFinite(source.shininess) ? source.shininess : undefined);
  }
  if (source.metalness === undefined) return { specularity: 0 };
  // A factor that a map was to scale says nothing without it.
  const metallic = source.metalnessMap && !maps.metal ? 0 : unit(source.metalness, 0);
  const roughness =
    source.roughnessMap && !maps.roughness ? DEFAULT_MATERIAL.roughness : unit(source.roughness, 1) ** 2;
  return { metallic, specularity: 0.04 + 0.96 * metallic, roughness };
}

/**
 * Converts each material once. One named `Loader.DEFAULT_MATERIAL_NAME` was made up by a loader, and becomes ours.
 * With `userData.isColorStandIn`, its map replaces its color, and does not multiply it.
 */
export class MaterialTable {
  readonly pending: PendingMaps[] = [];
  private readonly converted = [new Map<ThreeMaterial, Material>(), new Map<ThreeMaterial, Material>()];
  private readonly tally: Tally;

  constructor(tally: Tally) {
    this.tally = tally;
  }

  get(source: ThreeMaterial | undefined, hasUvs: boolean): Material {
    if (!source || source.name === Loader.DEFAULT_MATERIAL_NAME) return DEFAULT_MATERIAL;
    return getOrCreate(this.converted[Number(hasUvs)], source, () => this.convert(source, hasUvs));
  }

  private convert(source: AnyMaterial, hasUvs: boolean): Material {
    if (!hasUvs && source.map?.image) this.tally.add(NO_UVS_NOTE);
    const ignored = hasUvs ? [source.bumpMap, source.specularMap].filter((map) => map?.image) : [];
    this.tally.add('ignored {map} of bumps or highlights', ignored.length);
    const maps = hasUvs ? mapsOf(source) : {};
    const color = source.color ? rgbOf(source.color) : DEFAULT_MATERIAL.bodyColor;
    // Exporters leave the color black or white when a texture stands for it.
    const isPlaceholder = source.map && (isBlack(color) || color.every((channel) => channel === 1));
    const standIn = isPlaceholder ? DEFAULT_MATERIAL.bodyColor : source.userData.isColorStandIn ? color : undefined;
    const emitted = source.emissive ? rgbOf(source.emissive, source.emissiveIntensity) : BLACK;
    const opacity = source.transparent ? unit(source.opacity, 1) : 1;
    const isCutOut = source.alphaTest > 0;
    const hasAlphaMap = maps.alpha || (maps.body && (source.transparent || isCutOut));
    const material = createMaterial({
      name: printableLine(String(source.name ?? '')),
      bodyColor: standIn && maps.body ? WHITE : (standIn ?? color),
      emission: source.emissiveMap && !maps.emission ? BLACK : emitted,
      opacity,
      alphaMode: opacity < 1 && !isCutOut ? 'blend' : hasAlphaMap ? 'mask' : 'opaque',
      alphaCutoff: isCutOut ? source.alphaTest : DEFAULT_MATERIAL.alphaCutoff,
      normalScale: source.normalScale?.x ?? 1,
      ...highlightOf(source, maps),
    });
    if (Object.values(maps).some(Boolean)) this.pending.push({ material, isCutOut, standIn, ...maps });
    return material;
  }
}
