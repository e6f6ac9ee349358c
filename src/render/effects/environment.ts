import type { Rgb } from '../../image/color.ts';
import type { Light, View } from '../../scene/view.ts';
import type { Frame } from '../frame.ts';
import { fragments } from '../shading/fragments.ts';

const DEFAULT_AMBIENT = 0.13;
/** How much brighter the sky is than the average, and the ground darker. */
const SKY_CONTRAST = 0.6;
/** Metal mirrors a brighter studio than the ambient light alone, or it would look dull. Paint would be washed out. */
const METAL_GAIN = 2.6;
/** Any surface mirrors more toward its outline, which sets a dark model off from a dark background. */
const SHEEN = 1.6;

/** Unless it is given, ambient light is the lights' own, scattered, and so has their color. */
export function ambientColor(view: View, lights: readonly Light[]): Rgb {
  if (view.ambient !== undefined) return [view.ambient, view.ambient, view.ambient];
  const [red, green, blue] = [0, 1, 2].map((k) => lights.reduce((sum, light) => sum + light.color[k], 0));
  const scale = DEFAULT_AMBIENT / Math.max(red, green, blue, 1);
  return [red * scale, green * scale, blue * scale];
}

/** Starts each color with its glow and the light of the surroundings: a bright sky over a dark ground. */
export function addEnvironment({ ambient, view }: Frame): void {
  const { count, normal, toEye, bodyColor, surfaceColor, emission, specularity, roughness, color } = fragments;
  const red = ambient[0];
  const green = ambient[1];
  const blue = ambient[2];
  const isShiny = view.illumination !== 'lambert';
  const gloss = isShiny ? SHEEN : 0;
  for (let i = 0, at = 0; i < count; i++, at += 3) {
    const s = isShiny ? specularity[i] : 0;
    const diffuse = (1 - s) * (1 + SKY_CONTRAST * normal[at + 1]);

    // The mirror direction meets a horizon that is blurred by roughness, and tilted so that walls differ from each other.
    const nDotV = normal[at] * toEye[at] + normal[at + 1] * toEye[at + 1] + normal[at + 2] * toEye[at + 2];
    const mirrorX = 2 * nDotV * normal[at] - toEye[at];
    const height = 2 * nDotV * normal[at + 1] - toEye[at + 1] - 0.3 * mirrorX + 0.3;
    const surroundings = 1 + (0.85 * height) / (Math.abs(height) + 0.1 + 2 * roughness[i]);
    const specular = s * (1 + METAL_GAIN * s * s) * surroundings;
    const slant = 1 - Math.abs(nDotV);
    const lightness = bodyColor[at] + bodyColor[at + 1] + bodyColor[at + 2];
    // Only near-black bodies need it, and it would gray the others.
    const sheen = (gloss * slant * slant * slant) / (1 + 80 * lightness * lightness);

    color[at] = emission[at] + red * (diffuse * bodyColor[at] + specular * surfaceColor[at] + sheen);
    color[at + 1] = emission[at + 1] + green * (diffuse * bodyColor[at + 1] + specular * surfaceColor[at + 1] + sheen);
    color[at + 2] = emission[at + 2] + blue * (diffuse * bodyColor[at + 2] + specular * surfaceColor[at + 2] + sheen);
  }
}
