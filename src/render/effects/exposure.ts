// As a photographer would, the default picture gives a dim model more light. It goes by the model's materials and not by
// the picture, so nothing changes while the model turns or the light moves.
import { cached } from '../../base/cached.ts';
import { triangleCross } from '../../geometry/face-normals.ts';
import type { Attribute, Mesh } from '../../geometry/mesh.ts';
import type { Rgb } from '../../image/color.ts';
import { sampleTexture } from '../../image/sample-texture.ts';
import type { TextureMap } from '../../image/texture.ts';
import { largestScale } from '../../math/matrix.ts';
import { clamp, mix, smoothstep } from '../../math/scalar.ts';
import { vectorAt } from '../../math/vector.ts';
import { forEachUnposed } from '../../scene/instances.ts';
import { DEFAULT_POSE } from '../../scene/keyframes.ts';
import type { Material, MaterialLayers } from '../../scene/material.ts';
import type { Scene, SceneNode } from '../../scene/scene.ts';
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
/** The share of the surface from which a model begins to count as being of one color, and from which it is. */
const [MOSTLY, ALMOST_ALL] = [0.8, 0.98];

/** How a part looks. Lightness is a color's brightest channel, here before any texture. */
interface Shade {
  readonly lightness: number;
  /** Only if the part has one color. */
  readonly colorName?: string;
  readonly map?: TextureMap;
  /** Its map can make a metal of a black body. */
  readonly specular?: MaterialLayers['specular'];
}

/** A shade, and how much of the model's surface has it. */
type SharedShade = Shade & { readonly share: number };

const shadeOfColors = (colors: readonly Rgb[]): Shade => ({
  lightness: colors.reduce((sum, color) => sum + Math.max(...color), 0) / colors.length,
  colorName: new Set(colors.map(String)).size === 1 ? String(colors[0]) : undefined,
});

const shadeOfVertices = cached(({ values }: Attribute) => {
  const length = Math.min(values.length / 3, COLORS_SAMPLED);
  return shadeOfColors(
    Array.from({ length }, (_, i) => vectorAt(values, Math.floor((i * values.length) / 3 / length))),
  );
});

/** A material that glows or mirrors is not dim, whatever its body color. */
const shinesByItself = ({ isUnlit, emission, specularity, surfaceColor, metallic }: Material): boolean =>
  isUnlit || Math.max(...emission) > 0 || (metallic === undefined && specularity * Math.max(...surfaceColor) > 0.5);

function shadeOf({ bodyColors, uvs }: Mesh, material: Material): Shade {
  const own = bodyColors?.values.length ? shadeOfVertices(bodyColors) : shadeOfColors([material.bodyColor]);
  const map = uvs && material.bodyMap;
  const specular = uvs && material.layers?.specular?.colorMap && material.layers.specular;
  const colorName = map || specular ? undefined : own.colorName;
  return { lightness: shinesByItself(material) ? 1 : own.lightness, colorName, map, specular };
}

const partAreasOf = cached((mesh: Mesh): number[] => {
  const cross = new Float64Array(3);
  return mesh.parts.map(({ triangles: { start, end } }) => {
    let doubled = 0;
    for (let triangle = start; triangle < end; triangle++) {
      triangleCross(mesh, triangle, cross);
      doubled += Math.sqrt(cross[0] * cross[0] + cross[1] * cross[1] + cross[2] * cross[2]);
    }
    return doubled / 2;
  });
});

/** Shares go by area, so that a finely divided screw counts for no more than it shows. */
const shadesOf = cached((scene: Scene): SharedShade[] => {
  const areaScales = new Map<SceneNode, number>();
  forEachUnposed(scene, DEFAULT_POSE, (mesh, matrix, node) => {
    if (!mesh.isProp) areaScales.set(node, (areaScales.get(node) ?? 0) + largestScale(matrix) ** 2);
  });
  const parts = [...areaScales].flatMap(([node, scale]) => {
    const mesh = node.mesh as Mesh;
    return mesh.parts.flatMap(({ triangles, material }, i) =>
      triangles.start < triangles.end
        ? { shade: shadeOf(mesh, node.materials[material]), area: () => scale * partAreasOf(mesh)[i] }
        : [],
    );
  });
  // Most large models have one part, and are spared the measuring.
  const areas = parts.length > 1 ? parts.map(({ area }) => area()) : [1];
  const total = areas.reduce((sum, area) => sum + area, 0);
  return total > 0 ? parts.map(({ shade }, i) => ({ ...shade, share: areas[i] / total })) : [];
});

/** The share of the surface that has the most common color. */
const oneColorShareOf = cached((shades: readonly SharedShade[]): number => {
  const shares = new Map<string, number>();
  for (const { colorName, share } of shades) if (colorName) shares.set(colorName, (shares.get(colorName) ?? 0) + share);
  return [...shares.values()].reduce((most, share) => Math.max(most, share), 0);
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

function lightnessOfShade({ lightness, map, specular }: Shade): number {
  const mirrored = specular ? Math.max(...specular.color) * lightnessOfMap(specular.colorMap) : 0;
  return Math.max(lightness * lightnessOfMap(map), mirrored > DULLEST_METAL ? mirrored : 0);
}

const meanOf = (shades: readonly SharedShade[]): number =>
  shades.reduce((mean, shade) => mean + shade.share * lightnessOfShade(shade), 0);

function lightnessOf(shades: readonly SharedShade[]): number {
  // Sampling a texture has it decoded. Those that do not show are spared that, unless they could tip the balance.
  const decoded = shades.filter(isDecoded);
  if (decoded.length === 0) return 1;
  const least = meanOf(decoded);
  return least >= NOT_DARK || decoded.length === shades.length ? least : meanOf(shades);
}

/** What a model's exposure follows from. Plain data. */
export interface Tone {
  readonly lightness: number;
  readonly oneColorShare: number;
}

/** Undefined for a model without faces. */
export function toneOf(scene: Scene): Tone | undefined {
  const shades = shadesOf(scene);
  return shades.length > 0 ? { lightness: lightnessOf(shades), oneColorShare: oneColorShareOf(shades) } : undefined;
}

/** The tone whose exposure is too bright for neither. */
export function joinTones(a?: Tone, b?: Tone): Tone | undefined {
  if (!a || !b) return a ?? b;
  return { lightness: Math.max(a.lightness, b.lightness), oneColorShare: Math.min(a.oneColorShare, b.oneColorShare) };
}

/** `shared` is the tone of a sequence. The model's own counts too, as settings may have painted it lighter. */
export function exposureOf(scene: Scene, { bodyColor }: View, isOnLight: boolean, shared?: Tone): Exposure {
  // Whoever gave a scene its lights has chosen how bright it is.
  if (scene.lights.length > 0 || shadesOf(scene).length === 0) return USUAL_EXPOSURE;
  const { lightness, oneColorShare } = bodyColor
    ? { lightness: Math.max(...bodyColor), oneColorShare: 1 }
    : (joinTones(toneOf(scene), shared) as Tone);
  const darkness = smoothstep(NOT_DARK, DARK, lightness);
  if (isOnLight && darkness > 0) return USUAL_EXPOSURE;
  const sameness = smoothstep(MOSTLY, ALMOST_ALL, oneColorShare);
  return {
    bodyGain: mix(1, DARK_MODEL_GAIN, darkness),
    mainLightGain: mix(1, clamp(ONE_COLOR_LIGHTNESS / lightness, 1, MOST_GAIN), sameness),
  };
}
