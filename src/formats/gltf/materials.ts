import type { GLTF } from '@gltf-transform/core';
import { BLACK, type Rgb, WHITE } from '../../image/color.ts';
import type { Texture, TextureKind, TextureMap, Wrap } from '../../image/texture.ts';
import { createMaterial, DEFAULT_MATERIAL, glassOpacity, type Material } from '../../scene/material.ts';
import type { ContentReader } from '../content.ts';
import { entry, gltfExtension, gltfName, isDataUri, numberOr, numbersOr, readUri, viewBytes } from './container.ts';
import {
  attenuated,
  dielectricReflectance,
  fraction,
  isBareMetal,
  layersOf,
  materialFields,
  transmissionOf,
} from './layers.ts';
import type { GltfSource } from './source.ts';

const NEAREST = 9728;
const WRAPS: Record<number, Wrap> = { 33071: 'clamp', 33648: 'mirror' };
const IMAGE_EXTENSIONS = ['EXT_texture_webp', 'KHR_texture_basisu', 'EXT_texture_avif'];
/** Until its map is there, a surface is as rough as its factor says, and not metal. */
const NOT_METAL: Rgb = [1, 1, 0];

interface UvTransform {
  offset?: number[];
  rotation?: number;
  scale?: number[];
  texCoord?: number;
}

/** The attributes of the primitive that a material is for. */
interface MaterialUse {
  readonly hasColors: boolean;
  /** The one set of texture coordinates that the mesh keeps, if any. */
  readonly uvSet?: number;
}

const transformOf = (info: GLTF.ITextureInfo): UvTransform => gltfExtension(info, 'KHR_texture_transform') ?? {};

const uvSetOf = (info: GLTF.ITextureInfo): number => transformOf(info).texCoord ?? info.texCoord ?? 0;

/** The older specular-glossiness model is recast, and `layersOf` adds its highlight. Without a body, that is metal. */
function metallicRoughness(material: GLTF.IMaterial): GLTF.IMaterialPbrMetallicRoughness {
  const older = materialFields(material, 'pbrSpecularGlossiness');
  if (!older) return material.pbrMetallicRoughness ?? {};
  const diffuse = numbersOr(older.diffuseFactor, [1, 1, 1, 1]);
  const specular = numbersOr(older.specularFactor, [1, 1, 1]);
  const isMetal = isBareMetal(older);
  return {
    baseColorFactor: isMetal ? [...specular, diffuse[3]] : diffuse,
    baseColorTexture: isMetal ? undefined : older.diffuseTexture,
    metallicFactor: isMetal ? 1 : 0,
    roughnessFactor: 1 - fraction(older.glossinessFactor, 1) * (older.specularGlossinessTexture ? 0.5 : 1),
  };
}

export function baseColorOf(material: GLTF.IMaterial): Rgb {
  const [red, green, blue] = numbersOr(metallicRoughness(material).baseColorFactor, [1, 1, 1, 1]);
  return attenuated(material, [fraction(red, 1), fraction(green, 1), fraction(blue, 1)]);
}

/** The set of texture coordinates that the most telling of a material's maps uses. */
export function mainUvSet(material: GLTF.IMaterial): number {
  const { baseColorTexture, metallicRoughnessTexture } = metallicRoughness(material);
  const info =
    baseColorTexture ??
    materialFields(material, 'pbrSpecularGlossiness')?.specularGlossinessTexture ??
    material.emissiveTexture ??
    material.normalTexture ??
    metallicRoughnessTexture ??
    material.occlusionTexture;
  return info ? uvSetOf(info) : 0;
}

async function readImage(source: GltfSource, index: number, read: ContentReader): Promise<Uint8Array | undefined> {
  const { uri, bufferView } = source.json.images?.[index] ?? {};
  if (bufferView !== undefined) return viewBytes(source, entry(source.json.bufferViews, bufferView, 'buffer view'));
  return uri ? readUri(uri, 'image', source.context, read) : undefined;
}

/** The first of the images that is there and of a kind that we decode. Failing that, the last says what is wrong. */
async function readFirstImage(
  source: GltfSource,
  [index, ...others]: number[],
  read: ContentReader,
): Promise<Uint8Array | undefined> {
  if (others.length === 0) return readImage(source, index, read);
  const { readImageHeader } = await import('../../image/image-header.ts');
  const usable = await readImage(source, index, read)
    .then((bytes) => bytes && readImageHeader(bytes) && bytes)
    .catch(() => undefined);
  return usable ?? readFirstImage(source, others, read);
}

function addTexture(source: GltfSource, texture: GLTF.ITexture, kind: TextureKind, standIn?: Rgb): Texture {
  const [webp, ktx2, avif] = IMAGE_EXTENSIONS.map((name) => gltfExtension<GLTF.ITexture>(texture, name)?.source);
  // We do not decode AVIF, but its note names the cause.
  const indices = [webp, ktx2, texture.source ?? avif].filter((index) => index !== undefined);
  const [index = -1] = indices;
  const { uri } = source.json.images?.[index] ?? {};
  const name = typeof uri === 'string' && !isDataUri(uri) ? uri : `image ${index}`;
  return source.textures.add(name, (read) => readFirstImage(source, indices, read), kind, standIn);
}

function textureMap(source: GltfSource, info: GLTF.ITextureInfo, kind: TextureKind, standIn?: Rgb): TextureMap {
  const texture = source.json.textures?.[info.index] ?? {};
  const { wrapS = 0, wrapT = 0, magFilter } = source.json.samplers?.[texture.sampler ?? -1] ?? {};
  const { offset, rotation, scale } = transformOf(info);
  const [[u, v], [scaleU, scaleV]] = [numbersOr(offset, [0, 0]), numbersOr(scale, [1, 1])];
  const [cosine, sine] = [Math.cos(numberOr(rotation, 0)), Math.sin(numberOr(rotation, 0))];
  return {
    texture: addTexture(source, texture, kind, standIn),
    wrapU: WRAPS[wrapS] ?? 'repeat',
    wrapV: WRAPS[wrapT] ?? 'repeat',
    uvTransform: [cosine * scaleU, sine * scaleV, u, -sine * scaleU, cosine * scaleV, v],
    isPixelated: magFilter === NEAREST,
  };
}

function alphaOf(
  material: GLTF.IMaterial,
  transmission: number,
): Pick<Material, 'opacity' | 'alphaMode' | 'alphaCutoff'> {
  const alpha = fraction(metallicRoughness(material).baseColorFactor?.[3], 1);
  const alphaMode = material.alphaMode === 'MASK' ? 'mask' : material.alphaMode === 'BLEND' ? 'blend' : 'opaque';
  const alphaCutoff = numberOr(material.alphaCutoff, 0.5);
  const opacity = alphaMode === 'opaque' ? 1 : alpha;
  if (transmission === 0) return { opacity, alphaMode, alphaCutoff };
  return { opacity: opacity * glassOpacity(transmission), alphaMode: 'blend', alphaCutoff };
}

function emissionOf(material: GLTF.IMaterial): Rgb {
  const boost = gltfExtension<{ emissiveStrength?: number }>(material, 'KHR_materials_emissive_strength');
  const strength = Math.max(numberOr(boost?.emissiveStrength, 1), 0);
  const [red, green, blue] = numbersOr(material.emissiveFactor, BLACK).map((value) => fraction(value, 0) * strength);
  return [red, green, blue];
}

export const isUnlit = (material: GLTF.IMaterial): boolean =>
  gltfExtension(material, 'KHR_materials_unlit') !== undefined;

export function convertMaterial(
  source: GltfSource,
  material: GLTF.IMaterial,
  { hasColors, uvSet }: MaterialUse,
): Material {
  function mapOf(info: GLTF.ITextureInfo | undefined, kind: TextureKind, standIn?: Rgb): TextureMap | undefined {
    if (info && uvSetOf(info) === uvSet) return textureMap(source, info, kind, standIn);
    if (info) source.tally.add('left out {texture map} for want of texture coordinates');
    return undefined;
  }

  const pbr = metallicRoughness(material);
  const isPlain = source.isConverted || isUnlit(material);
  const layers = isPlain ? undefined : layersOf(material, mapOf);
  const hasClearnessMap = materialFields(material, 'transmission')?.transmissionTexture !== undefined;
  const alpha = alphaOf(material, hasClearnessMap && !layers?.transmission ? 0 : transmissionOf(material));
  const bodyColor = baseColorOf(material);
  // A white base color is only there to let the texture through.
  const standIn = !hasColors && bodyColor.every((value) => value === 1) ? DEFAULT_MATERIAL.bodyColor : WHITE;
  const bodyMap = mapOf(pbr.baseColorTexture, alpha.alphaMode === 'opaque' ? 'color' : 'color-alpha', standIn);
  const common = { name: gltfName(material), ...alpha, bodyColor, bodyMap };
  if (isUnlit(material)) return createMaterial({ ...common, isUnlit: true, specularity: 0 });

  const emission = emissionOf(material);
  const emissionMap = emission.some(Boolean) ? mapOf(material.emissiveTexture, 'color', BLACK) : undefined;
  const metalRoughnessMap = mapOf(pbr.metallicRoughnessTexture, 'data', NOT_METAL);
  const normalScale = numberOr(material.normalTexture?.scale, 1);
  const basic = createMaterial({
    ...common,
    emission: material.emissiveTexture && !emissionMap ? BLACK : emission,
    emissionMap,
    metallic: pbr.metallicRoughnessTexture && !metalRoughnessMap ? 0 : fraction(pbr.metallicFactor, 1),
    roughness: fraction(pbr.roughnessFactor, 1) ** 2,
    metalRoughnessMap,
    normalMap: normalScale === 0 ? undefined : mapOf(material.normalTexture, 'normal'),
    normalScale,
  });
  if (source.isConverted) return basic;

  const occlusionStrength = fraction(material.occlusionTexture?.strength, 1);
  const occlusionMap = occlusionStrength === 0 ? undefined : mapOf(material.occlusionTexture, 'data');
  const dielectricSpecularity = Math.max(...dielectricReflectance(material));
  return { ...basic, occlusionMap, occlusionStrength, dielectricSpecularity, layers };
}
