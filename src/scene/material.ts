import { BLACK, fromSrgb, type Rgb, WHITE } from '../image/color.ts';
import type { TextureMap } from '../image/texture.ts';

/** What glTF's extensions lay over a material that has `metallic`. Each map multiplies the value that it is named for. */
export interface MaterialLayers {
  /** What the part that is not metal reflects head on, in place of `dielectricSpecularity`. */
  readonly specular?: {
    readonly color: Rgb;
    readonly colorMap?: TextureMap;
    /** Its alpha multiplies the color. */
    readonly strengthMap?: TextureMap;
    /** If set, this times the color map's alpha gives the roughness. */
    readonly glossiness?: number;
  };
  /** The fibers of cloth. The roughness is in its map's alpha. */
  readonly sheen?: {
    readonly color: Rgb;
    readonly colorMap?: TextureMap;
    readonly roughness: number;
    readonly roughnessMap?: TextureMap;
  };
  /** The share of light that passes, times the map's red. The material's opacity includes `glassOpacity(share)`. */
  readonly transmission?: { readonly share: number; readonly map?: TextureMap };
}

/** Clear glass still has to be seen. */
export const glassOpacity = (transmission: number): number => 1 - 0.7 * transmission;

/** The one material model that every file format is mapped onto. */
export interface Material {
  readonly name: string;
  /** The color of diffuse light. */
  readonly bodyColor: Rgb;
  /** The color of highlights. */
  readonly surfaceColor: Rgb;
  /** The share of light that is reflected at the surface, 0 to 1. */
  readonly specularity: number;
  /** The root mean square slope of the surface's microfacets. */
  readonly roughness: number;
  readonly emission: Rgb;
  readonly opacity: number;
  /** If set, 0 to 1, the surface color and specularity follow from it and from the body color, as in glTF. */
  readonly metallic?: number;
  /** With `metallic`: the specularity of what is not metal. */
  readonly dielectricSpecularity: number;
  /** Whether the body color shows as it is, whatever the light. */
  readonly isUnlit: boolean;
  /** Whether the body color is there to tell the models of an assembly apart. */
  readonly isTinted?: boolean;
  /**
   * How alpha, which is `opacity` times the body map's, is used: not at all, cut at `alphaCutoff`, or to blend.
   * A mesh's own `alphas` multiply it in every mode, before the cut.
   */
  readonly alphaMode: 'opaque' | 'mask' | 'blend';
  readonly alphaCutoff: number;

  /** Multiplies the body color. */
  readonly bodyMap?: TextureMap;
  /** Multiplies the emission. */
  readonly emissionMap?: TextureMap;
  /** Blue multiplies `metallic`, and the square of green multiplies `roughness`. */
  readonly metalRoughnessMap?: TextureMap;
  /** Tangent-space normals, with green toward the top of the picture. */
  readonly normalMap?: TextureMap;
  /** Multiplies the normal map's x and y. */
  readonly normalScale: number;
  /** Red multiplies the ambient light, as far as `occlusionStrength` says, from 0 to 1. */
  readonly occlusionMap?: TextureMap;
  readonly occlusionStrength: number;
  readonly layers?: MaterialLayers;
}

/** For models that bring no material: a light, warm clay. */
export const DEFAULT_MATERIAL: Material = {
  name: '',
  bodyColor: fromSrgb(0.85, 0.78, 0.68),
  surfaceColor: WHITE,
  specularity: 0.06,
  roughness: 0.25,
  emission: BLACK,
  opacity: 1,
  metallic: undefined,
  dielectricSpecularity: 0.04,
  isUnlit: false,
  alphaMode: 'opaque',
  alphaCutoff: 0.5,
  bodyMap: undefined,
  emissionMap: undefined,
  metalRoughnessMap: undefined,
  normalMap: undefined,
  normalScale: 1,
  occlusionMap: undefined,
  occlusionStrength: 1,
  layers: undefined,
};

/** The name of the material of a section's cap. */
export const CAP_MATERIAL_NAME = 'ttymesh cap';

export const createMaterial = (fields: Partial<Material>): Material => ({ ...DEFAULT_MATERIAL, ...fields });

export const hasMaps = (material: Material): boolean =>
  (material.bodyMap ??
    material.emissionMap ??
    material.metalRoughnessMap ??
    material.normalMap ??
    material.occlusionMap ??
    material.layers) !== undefined;

/** Whether the file left the body color unsaid. */
export const hasDefaultColor = ({ bodyColor }: Material): boolean =>
  bodyColor.every((channel, i) => channel === DEFAULT_MATERIAL.bodyColor[i]);
