import type { Rgb } from '../../image/color.ts';
import type { Light, View } from '../../scene/view.ts';
import type { Frame } from '../frame.ts';
import { dotAt } from '../shading/columns.ts';
import { fragments } from '../shading/fragments.ts';

const DEFAULT_AMBIENT = 0.13;
/** How much brighter the sky is than the average, and the ground darker. */
const SKY_CONTRAST = 0.6;
/** Metal reflects brighter surroundings than the ambient light, or it would look dull. Other materials do not. */
const METAL_GAIN = 2.6;
/** Every surface reflects more at a grazing angle, which sets a dark model off from a dark background. */
const SHEEN = 1.6;

/** Unless the view sets it, ambient light has the color of all the lights together, as if scattered from them. */
export function ambientColor(view: View, lights: readonly Light[]): Rgb {
  if (view.ambient !== undefined) return [view.ambient, view.ambient, view.ambient];
  const [red, green, blue] = [0, 1, 2].map((k) => lights.reduce((sum, light) => sum + light.color[k], 0));
  const scale = DEFAULT_AMBIENT / Math.max(red, green, blue, 1);
  return [red * scale, green * scale, blue * scale];
}

/** Starts each color with its emission and the light of the surroundings: a bright sky over a dark ground. */
export function addEnvironment({ ambient, view }: Frame): void {
  const { count, normal, toEye, specularity, roughness, color } = fragments;
  const { bodyColor: body, surfaceColor: surface, emission } = fragments;
  // biome-ignore format: a color
  const red = +ambient[0], green = +ambient[1], blue = +ambient[2];
  const shine = +(view.illumination !== 'lambert');
  for (let i = 0; i < count; i++) {
    const s = shine * specularity[i];
    const diffuse = (1 - s) * (1 + SKY_CONTRAST * normal.y[i]);

    // The mirror direction meets a horizon that is blurred by roughness, and tilted so that walls differ from each other.
    const nDotV = dotAt(normal, toEye, i);
    const mirrorX = 2 * nDotV * normal.x[i] - toEye.x[i];
    const height = 2 * nDotV * normal.y[i] - toEye.y[i] - 0.3 * mirrorX + 0.3;
    const surroundings = 1 + (0.85 * height) / (Math.abs(height) + 0.1 + 2 * roughness[i]);
    const specular = s * (1 + METAL_GAIN * s * s) * surroundings;
    const slant = 1 - Math.abs(nDotV);
    const lightness = body.red[i] + body.green[i] + body.blue[i];
    // Only near-black bodies need it, and it would gray the others.
    const sheen = (shine * SHEEN * slant * slant * slant) / (1 + 80 * lightness * lightness);

    color.red[i] = emission.red[i] + red * (diffuse * body.red[i] + specular * surface.red[i] + sheen);
    color.green[i] = emission.green[i] + green * (diffuse * body.green[i] + specular * surface.green[i] + sheen);
    color.blue[i] = emission.blue[i] + blue * (diffuse * body.blue[i] + specular * surface.blue[i] + sheen);
  }
}
