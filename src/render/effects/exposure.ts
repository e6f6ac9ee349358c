// As a photographer would, the default picture gives a dim model more light. It goes by the model's materials and not by
// the picture, so nothing changes while the model turns or the light moves.
import { cached, getOrCreate } from '../../base/cached.ts';
import type { Attribute } from '../../geometry/mesh.ts';
import type { Rgb } from '../../image/color.ts';
import { sampleTexture } from '../../image/sample-texture.ts';
import type { TextureMap } from '../../image/texture.ts';
import { clamp, mix, smoothstep } from '../../math/scalar.ts';
import { vectorAt } from '../../math/vector.ts';
import { forEachUnposed } from '../../scene/instances.ts';
import { DEFAULT_POSE } from '../../scene/keyframes.ts';
import type { Material, MaterialLayers } from '../../scene/material.ts';
import type { Scene } from '../../scene/scene.ts';
import type { View } from '../../scene/view.ts';
import { DULLEST_METAL } from '../shading/layers.ts';

export interface Exposure {
  /** Dark body colors are this many times as bright. */
  readonly bodyGain: number;
  /** The main light is this many times as strong. */
  readonly mainLightGain: number;
}

export const USUAL_EXPOSURE: Exposure = { bodyGain: 1, mainLightGain: 1 };
/** A model that is dark all over would be lost in a dark theme. */
const DARK_MODEL_GAIN = 2.7;
/** The mean lightness of a model that is dark all over, and of one that no longer is. */
const [DARK, NOT_DARK] = [0.02, 0.12];
/** A model of one color has only its shading to show its shape. It is lit as if it were this light, within a limit. */
const ONE_COLOR_LIGHTNESS = 0.56;
const MOST_GAIN = 1.6;
const COLORS_SAMPLED = 64;

/** The triangles that have one texture, or none, and the sum of their lightness before it: a color's brightest channel. */
interface Shade {
  triangles: number;
  sum: number;
  readonly map?: TextureMap;
  /** Its map can make a metal of a black body. */
  readonly specular?: MaterialLayers['specular'];
}

/** The mean lightness of some colors, and the first two that differ. */
const summaryOf = (colors: readonly Rgb[]): { lightness: number; names: string[] } => ({
  lightness: colors.reduce((sum, color) => sum + Math.max(...color), 0) / colors.length,
  names: [...new Set(colors.map(String))].slice(0, 2),
});

const vertexSummaryOf = cached(({ values }: Attribute) => {
  const length = Math.min(values.length / 3, COLORS_SAMPLED);
  return summaryOf(Array.from({ length }, (_, i) => vectorAt(values, Math.floor((i * values.length) / 3 / length))));
});

/** A material that glows or mirrors is not dim, whatever its body color. */
const shinesByItself = ({ isUnlit, emission, specularity, surfaceColor, metallic }: Material): boolean =>
  isUnlit || Math.max(...emission) > 0 || (metallic === undefined && specularity * Math.max(...surfaceColor) > 0.5);

const shadesOf = cached((scene: Scene): { shades: Shade[]; isOneColor: boolean } => {
  const shades = new Map<object | undefined, Shade>();
  const colors = new Set<string>();
  const seen = new Set<object>();
  forEachUnposed(scene, DEFAULT_POSE, (mesh, _, node) => {
    if (mesh.isProp || seen.has(node)) return;
    seen.add(node);
    for (const { triangles, material: index } of mesh.parts) {
      if (triangles.start === triangles.end) continue;
      const material = node.materials[index];
      const own = mesh.bodyColors?.values.length ? vertexSummaryOf(mesh.bodyColors) : summaryOf([material.bodyColor]);
      const lightness = shinesByItself(material) ? 1 : own.lightness;
      const map = mesh.uvs && material.bodyMap;
      const specular = mesh.uvs && material.layers?.specular?.colorMap && material.layers.specular;
      const shade = getOrCreate(shades, specular ?? map, () => ({ triangles: 0, sum: 0, map, specular }));
      shade.triangles += triangles.end - triangles.start;
      shade.sum += (triangles.end - triangles.start) * lightness;
      for (const name of own.names) colors.add(name);
    }
  });
  return { shades: [...shades.values()], isOneColor: colors.size === 1 && shades.size === 1 && shades.has(undefined) };
});

/** A footprint so large that a texture gives its mean. */
const EVERYWHERE = Float64Array.of(0.5, 0.5, 1e6, 0, 0, 1e6);
const texel = new Float64Array(4);
const isDecoded = ({ map }: Shade): boolean => !map || !!map.texture.levels.at(-1)?.data.length;

function lightnessOfMap(map?: TextureMap): number {
  if (!map?.texture.levels.length) return 1;
  sampleTexture(map, EVERYWHERE, true, texel);
  return Math.max(texel[0], texel[1], texel[2]);
}

function lightnessOfShade({ triangles, sum, map, specular }: Shade): number {
  const mirrored = specular ? Math.max(...specular.color) * lightnessOfMap(specular.colorMap) : 0;
  return Math.max((sum / triangles) * lightnessOfMap(map), mirrored > DULLEST_METAL ? mirrored : 0);
}

function lightnessOf(shades: readonly Shade[]): number {
  const total = shades.reduce((count, { triangles }) => count + triangles, 0);
  const meanOf = (some: readonly Shade[]): number =>
    some.reduce((mean, shade) => mean + (shade.triangles / total) * lightnessOfShade(shade), 0);
  // Sampling a texture has it decoded. Those that do not show are spared that, unless they could tip the balance.
  const decoded = shades.filter(isDecoded);
  if (decoded.length === 0) return 1;
  const least = meanOf(decoded);
  return least >= NOT_DARK || decoded.length === shades.length ? least : meanOf(shades);
}

export function exposureOf(scene: Scene, { bodyColor }: View, isOnLight: boolean): Exposure {
  const { shades, isOneColor } = shadesOf(scene);
  if (shades.length === 0) return USUAL_EXPOSURE;
  const lightness = bodyColor ? Math.max(...bodyColor) : lightnessOf(shades);
  const darkness = smoothstep(NOT_DARK, DARK, lightness);
  if (isOnLight && darkness > 0) return USUAL_EXPOSURE;
  const gainsLight = (isOneColor || bodyColor !== undefined) && scene.lights.length === 0;
  return {
    bodyGain: mix(1, DARK_MODEL_GAIN, darkness),
    mainLightGain: gainsLight ? clamp(ONE_COLOR_LIGHTNESS / lightness, 1, MOST_GAIN) : 1,
  };
}
