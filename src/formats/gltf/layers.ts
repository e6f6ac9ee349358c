// The material extensions that change a color: specular colors, sheen, transmission and volume.
import type { GLTF } from '@gltf-transform/core';
import { BLACK, type Rgb, WHITE } from '../../image/color.ts';
import type { TextureKind, TextureMap } from '../../image/texture.ts';
import { clamp, mix } from '../../math/scalar.ts';
import type { MaterialLayers } from '../../scene/material.ts';
import { gltfExtension, numberOr, numbersOr } from './container.ts';

type Fields = Record<`${string}Texture`, GLTF.ITextureInfo | undefined> & Record<string, unknown>;
type MapReader = (info: GLTF.ITextureInfo | undefined, kind: TextureKind) => TextureMap | undefined;

/** As in MTL files, exporters write a white highlight freely, and in full it would hide the body's color. */
const STRONGEST_GLOSS_ON_PAINT = 0.2;
/** In attenuation distances. A thickness is that of the thickest part and before scaling, so it would be too dark. */
const LONGEST_PATH = 1.5;

/** The fields of `KHR_materials_NAME`. */
export const materialFields = (material: GLTF.IMaterial, name: string): Fields | undefined =>
  gltfExtension<Fields>(material, `KHR_materials_${name}`);

export const fraction = (value: unknown, fallback: number): number => clamp(numberOr(value, fallback), 0, 1);

const perChannel = (channel: (k: number) => number): Rgb => [channel(0), channel(1), channel(2)];
const colorOr = (value: unknown, fallback: Rgb): Rgb => perChannel((k) => clamp(numbersOr(value, fallback)[k], 0, 1));
const isNeutral = ([red, green, blue]: Rgb): boolean => red === green && green === blue;

export const transmissionOf = (material: GLTF.IMaterial): number =>
  material.alphaMode === 'MASK' ? 0 : fraction(materialFields(material, 'transmission')?.transmissionFactor, 0);

/** The color after light has passed through the material's volume, by Beer's law. */
export function attenuated(material: GLTF.IMaterial, color: Rgb): Rgb {
  const volume = materialFields(material, 'volume');
  const path = numberOr(volume?.thicknessFactor, 0) / numberOr(volume?.attenuationDistance, Infinity);
  if (!(path > 0)) return color;
  const left = colorOr(volume?.attenuationColor, WHITE);
  return perChannel((k) => color[k] * mix(1, left[k] ** Math.min(path, LONGEST_PATH), transmissionOf(material)));
}

/** What Fresnel's equations give head on for the index of refraction, scaled as KHR_materials_specular says. */
export function dielectricReflectance(material: GLTF.IMaterial): Rgb {
  const ior = Math.max(numberOr(materialFields(material, 'ior')?.ior, 1.5), 0);
  const specular = materialFields(material, 'specular');
  const tint = numbersOr(specular?.specularColorFactor, WHITE);
  return perChannel(
    (k) => clamp(((ior - 1) ** 2 / (ior + 1) ** 2) * tint[k], 0, 1) * fraction(specular?.specularFactor, 1),
  );
}

const diffuseLevel = ({ diffuseFactor }: Fields): number =>
  Math.max(...numbersOr(diffuseFactor, [1, 1, 1, 1]).slice(0, 3));

/** Whether a specular-glossiness material is metal all over, so that it needs no layer. */
export const isBareMetal = (fields: Fields): boolean =>
  !fields.specularGlossinessTexture &&
  diffuseLevel(fields) < 0.05 &&
  Math.max(...colorOr(fields.specularFactor, WHITE)) > 0.2;

function specularGlossiness(fields: Fields, mapOf: MapReader): MaterialLayers['specular'] {
  const color = colorOr(fields.specularFactor, WHITE);
  const colorMap = mapOf(fields.specularGlossinessTexture, 'color');
  if (colorMap) return { color, colorMap, glossiness: fraction(fields.glossinessFactor, 1) };
  if (fields.specularGlossinessTexture || isBareMetal(fields)) return undefined;
  const isPaint = isNeutral(color) && diffuseLevel(fields) > 0.25;
  return { color: isPaint ? perChannel((k) => Math.min(color[k], STRONGEST_GLOSS_ON_PAINT)) : color };
}

function specularLayer(material: GLTF.IMaterial, mapOf: MapReader): MaterialLayers['specular'] {
  const older = materialFields(material, 'pbrSpecularGlossiness');
  if (older) return specularGlossiness(older, mapOf);
  const color = dielectricReflectance(material);
  const fields = color.some(Boolean) ? materialFields(material, 'specular') : undefined;
  const colorMap = mapOf(fields?.specularColorTexture, 'color');
  const strengthMap = mapOf(fields?.specularTexture, 'data');
  return colorMap || strengthMap || !isNeutral(color) ? { color, colorMap, strengthMap } : undefined;
}

function sheenLayer(material: GLTF.IMaterial, mapOf: MapReader): MaterialLayers['sheen'] {
  const fields = materialFields(material, 'sheen');
  const color = colorOr(fields?.sheenColorFactor, BLACK);
  if (!fields || !color.some(Boolean)) return undefined;
  const colorMap = mapOf(fields.sheenColorTexture, 'color');
  if (fields.sheenColorTexture && !colorMap) return undefined;
  const roughnessMap = mapOf(fields.sheenRoughnessTexture, 'data');
  return { color, colorMap, roughness: fraction(fields.sheenRoughnessFactor, 0), roughnessMap };
}

function transmissionLayer(material: GLTF.IMaterial, mapOf: MapReader): MaterialLayers['transmission'] {
  const share = transmissionOf(material);
  if (share === 0) return undefined;
  const info = materialFields(material, 'transmission')?.transmissionTexture;
  const map = mapOf(info, 'data');
  return info && !map ? undefined : { share, map };
}

/** Undefined if the material has none, as it then costs nothing to draw. */
export function layersOf(material: GLTF.IMaterial, mapOf: MapReader): MaterialLayers | undefined {
  const layers = {
    specular: specularLayer(material, mapOf),
    sheen: sheenLayer(material, mapOf),
    transmission: transmissionLayer(material, mapOf),
  };
  return Object.values(layers).some(Boolean) ? layers : undefined;
}
