import { fromSrgb, type Rgb } from '../image/color.ts';
import { DEFAULT_MATERIAL, type Material } from '../scene/material.ts';

/** Our highlight for a file's specular color, in sRGB, and its Phong exponent. */
export function phongHighlight(specular: Rgb | undefined, exponent: number | undefined): Partial<Material> {
  const roughness = exponent === undefined ? DEFAULT_MATERIAL.roughness : Math.sqrt(2 / (Math.max(0, exponent) + 2));
  // An exponent of 0, which scanning programs write, is no highlight but a haze that turns the colors gray.
  if (exponent === 0) return { specularity: 0, roughness };
  if (!specular) return { roughness };
  const [red, green, blue] = specular;
  const largest = Math.max(red, green, blue);
  const surfaceColor =
    largest > 0 ? fromSrgb(red / largest, green / largest, blue / largest) : DEFAULT_MATERIAL.surfaceColor;
  // Exporters write a white specular color freely, and a full mirror would hide the body color.
  return { surfaceColor, specularity: 0.2 * largest, roughness };
}
