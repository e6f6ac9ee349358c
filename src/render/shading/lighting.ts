import type { Light, View } from '../../scene/view.ts';
import { BATCH_SIZE, type Fragments } from './fragments.ts';
import { distribution, fresnel, geometry, MIN_ROUGHNESS, phongExponent } from './illumination.ts';

/** Past tan²α / m² of this, a highlight is far below what eight bits can show. */
const HIGHLIGHT_REACH = 20;

/** V for each fragment. */
export const toEye = new Float64Array(BATCH_SIZE * 3);
// For the current light: N·L, L·V, and the share of the light that arrives, which is 0 if the surface faces away.
const nDotLs = new Float64Array(BATCH_SIZE);
const lDotVs = new Float64Array(BATCH_SIZE);
const nDotVs = new Float64Array(BATCH_SIZE);
const arriving = new Float64Array(BATCH_SIZE);

type Highlights = (fragments: Fragments, light: Light) => void;

/** What each model adds to diffuse light. */
const HIGHLIGHTS: Record<View['illumination'], Highlights | undefined> = {
  lambert: undefined,
  phong: addPhongHighlights,
  'cook-torrance': addCookTorranceHighlights,
};

export function findEyeDirections({ count, position, normal, roughness }: Fragments, perspective: number): void {
  for (let i = 0, at = 0; i < count; i++, at += 3) {
    // The eye is at (0, 0, e). Dividing the way there by e leaves (0, 0, 1) for a parallel projection.
    const x = -position[at] * perspective;
    const y = -position[at + 1] * perspective;
    const z = 1 - position[at + 2] * perspective;
    const inverse = 1 / Math.sqrt(x * x + y * y + z * z);
    toEye[at] = x * inverse;
    toEye[at + 1] = y * inverse;
    toEye[at + 2] = z * inverse;
    nDotVs[i] = (normal[at] * x + normal[at + 1] * y + normal[at + 2] * z) * inverse;
    if (roughness[i] < MIN_ROUGHNESS) roughness[i] = MIN_ROUGHNESS;
  }
}

/** color += light × ((1 − s) body (N·L) + s highlight). `shares` is how much of the light reaches each fragment. */
export function addLight(fragments: Fragments, light: Light, shares: Float64Array, model: View['illumination']): void {
  const { count, position, normal, bodyColor, specularity, color } = fragments;
  const highlights = HIGHLIGHTS[model];
  const isPoint = light.kind === 'point';
  const [lightX, lightY, lightZ] = light.vector;
  const [red, green, blue] = light.color;

  for (let i = 0, at = 0; i < count; i++, at += 3) {
    let x = lightX;
    let y = lightY;
    let z = lightZ;
    if (isPoint) {
      x -= position[at];
      y -= position[at + 1];
      z -= position[at + 2];
      const inverse = 1 / Math.sqrt(x * x + y * y + z * z + 1e-300);
      x *= inverse;
      y *= inverse;
      z *= inverse;
    }
    const nDotL = normal[at] * x + normal[at + 1] * y + normal[at + 2] * z;
    nDotLs[i] = nDotL;
    lDotVs[i] = toEye[at] * x + toEye[at + 1] * y + toEye[at + 2] * z;
    arriving[i] = nDotL > 0 ? shares[i] : 0;
    const diffuse = arriving[i] * nDotL * (highlights ? 1 - specularity[i] : 1);
    color[at] += red * diffuse * bodyColor[at];
    color[at + 1] += green * diffuse * bodyColor[at + 1];
    color[at + 2] += blue * diffuse * bodyColor[at + 2];
  }
  highlights?.(fragments, light);
}

/** highlight = surface max(0, R·V)^p, where R = 2 (N·L) N − L. */
function addPhongHighlights({ count, surfaceColor, specularity, roughness, color }: Fragments, light: Light): void {
  for (let i = 0; i < count; i++) {
    const rDotV = 2 * nDotLs[i] * nDotVs[i] - lDotVs[i];
    if (arriving[i] === 0 || rDotV <= 0 || specularity[i] === 0) continue;
    const strength = arriving[i] * specularity[i] * Math.exp(Math.log(rDotV) * phongExponent(roughness[i]));
    for (let k = 0; k < 3; k++) color[i * 3 + k] += light.color[k] * strength * surfaceColor[i * 3 + k];
  }
}

/** highlight = π Rs (N·L), where Rs = F D G / (4 (N·L) (N·V)). */
function addCookTorranceHighlights(fragments: Fragments, light: Light): void {
  const { count, surfaceColor, specularity, roughness, color } = fragments;
  const [red, green, blue] = light.color;
  for (let i = 0, at = 0; i < count; i++, at += 3) {
    // With H = (L + V) / |L + V|, N·H and V·H follow from the dot products at hand.
    const sum = nDotLs[i] + nDotVs[i];
    const halfwaySquared = 2 + 2 * lDotVs[i];
    const m = roughness[i];
    const isInReach = halfwaySquared < sum * sum * (1 + HIGHLIGHT_REACH * m * m);
    if (!isInReach || arriving[i] * specularity[i] * sum <= 0 || halfwaySquared <= 0) continue;

    const halfway = Math.sqrt(halfwaySquared);
    const nDotH = sum / halfway;
    const vDotH = halfway / 2;
    // An interpolated normal can lean a little past the outline. G / (N·V) has a finite limit there.
    const nDotV = nDotVs[i] > 1e-6 ? nDotVs[i] : 1e-6;
    const facets = distribution(nDotH, m) * geometry(nDotH, nDotV, nDotLs[i], vDotH);
    const strength = (arriving[i] * specularity[i] * Math.PI * facets) / (4 * nDotV);
    const reflected = fresnel(vDotH, surfaceColor[at]);
    const isGray = surfaceColor[at] === surfaceColor[at + 1] && surfaceColor[at] === surfaceColor[at + 2];
    color[at] += red * strength * reflected;
    color[at + 1] += green * strength * (isGray ? reflected : fresnel(vDotH, surfaceColor[at + 1]));
    color[at + 2] += blue * strength * (isGray ? reflected : fresnel(vDotH, surfaceColor[at + 2]));
  }
}
