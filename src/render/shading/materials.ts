import { BLACK, type Rgb } from '../../image/color.ts';
import { mix } from '../../math/scalar.ts';
import type { Material } from '../../scene/material.ts';
import { PAINT_MATERIAL_NAME } from '../../scene/parts.ts';
import type { View } from '../../scene/view.ts';
import type { Draw } from '../draws.ts';
import type { Frame } from '../frame.ts';
import { type Colors, setColor } from './columns.ts';
import { facets } from './facets.ts';
import { BATCH_SIZE, fragments } from './fragments.ts';
import { MIN_ROUGHNESS } from './illumination.ts';
import { blendColor, blendNumber, visibleNumber } from './interpolate.ts';
import { applyLayers } from './layers.ts';
import { applyMaps, occluded } from './maps.ts';
import { applyColorScale } from './scale-faces.ts';

/** Nothing real is blacker than this, and a model that were would show no shape. */
const DARKEST_BODY = 0.04;
/** Bodies up to this bright are raised a little too, so that all keep their order. */
const DARK_BODY = 0.16;
const NO_OVERRIDES: Partial<View> = {};

/** The uniform material whose values each place in the batch still holds. Most fragments find theirs there. */
const loaded = new Array<Material | undefined>(BATCH_SIZE).fill(undefined);

export function forgetMaterials(): void {
  loaded.fill(undefined);
}

/** Each fragment's material values, at its weights. */
export function findMaterials(frame: Frame): void {
  const { count, facet } = fragments;
  const drawOf = facets.draw;
  occluded.count = 0;
  for (let i = 0; i < count; i++) {
    const draw = drawOf[facet[i]];
    if (draw.isUniform && loaded[i] === draw.material) continue;
    // Sheen changes with the angle of view.
    loaded[i] = draw.isUniform && !draw.material.layers?.sheen ? draw.material : undefined;
    findMaterial(i, draw, frame);
  }
  if (frame.options.scales?.length) {
    for (const scale of frame.options.scales) applyColorScale(scale, frame);
    forgetMaterials();
  }
  if (frame.options.backFaceColor) paintBackFaces(frame.options.backFaceColor);
}

function paintBackFaces(color: Rgb): void {
  const { count, facet, bodyColor, emission, specularity } = fragments;
  for (let i = 0; i < count; i++) {
    if (!facets.isBack[facet[i]]) continue;
    paint(bodyColor, i, color);
    paint(emission, i, BLACK);
    specularity[i] = 0;
    loaded[i] = undefined;
  }
}

/** The material, then what the vertices say, then the textures, and last what the user asked for. */
function findMaterial(i: number, { mesh, material }: Draw, frame: Frame): void {
  const { bodyColor, surfaceColor, emission, specularity, roughness, metallic, alpha } = fragments;
  const { view } = frame;
  const asked = mesh.isProp ? NO_OVERRIDES : view;
  paint(bodyColor, i, material.bodyColor);
  paint(surfaceColor, i, material.surfaceColor);
  paint(emission, i, material.emission);
  specularity[i] = material.specularity;
  roughness[i] = material.roughness;
  metallic[i] = material.metallic ?? 0;
  alpha[i] = material.opacity;

  if (mesh.bodyColors) blendColor(bodyColor, i, mesh.bodyColors);
  if (mesh.surfaceColors) blendColor(surfaceColor, i, mesh.surfaceColors);
  if (mesh.specularities) blendNumber(specularity, i, mesh.specularities);
  if (mesh.roughnesses) blendNumber(roughness, i, mesh.roughnesses);
  const isMapped = mesh.uvs !== undefined && applyMaps(i, material, mesh.uvs, frame.camera.lens);
  if (material.layers) applyLayers(i, material.layers, isMapped);

  if (asked.bodyColor && material.name !== PAINT_MATERIAL_NAME) paint(bodyColor, i, asked.bodyColor);
  // The depth cue shows the body color, and no glow.
  else if (material.isUnlit && view.style !== 'depth-cue') turnBodyToGlow(i);
  if (!view.plain) liftBlack(i);
  if (frame.exposure.bodyGain !== 1 && !mesh.isProp) brighten(i, frame.exposure.bodyGain);
  if (material.metallic !== undefined) {
    const dielectric = material.layers?.specular ? specularity[i] : material.dielectricSpecularity;
    specularity[i] = dielectric + (1 - dielectric) * metallic[i];
    surfaceColor.red[i] += (bodyColor.red[i] - surfaceColor.red[i]) * metallic[i];
    surfaceColor.green[i] += (bodyColor.green[i] - surfaceColor.green[i]) * metallic[i];
    surfaceColor.blue[i] += (bodyColor.blue[i] - surfaceColor.blue[i]) * metallic[i];
  }
  if (asked.surfaceColor) paint(surfaceColor, i, asked.surfaceColor);
  if (asked.specularity !== undefined) specularity[i] = asked.specularity;
  if (asked.roughness !== undefined) roughness[i] = asked.roughness;
  if (roughness[i] < MIN_ROUGHNESS) roughness[i] = MIN_ROUGHNESS;
  if (material.alphaMode === 'opaque') alpha[i] = 1;
  if (mesh.alphas) alpha[i] *= visibleNumber(i, mesh.alphas, 1);
  if (material.alphaMode === 'mask') alpha[i] = +(alpha[i] >= material.alphaCutoff);
}

function paint({ red, green, blue }: Colors, i: number, color: Rgb): void {
  red[i] = color[0];
  green[i] = color[1];
  blue[i] = color[2];
}

function turnBodyToGlow(i: number): void {
  const { bodyColor, emission } = fragments;
  setColor(emission, i, bodyColor.red[i], bodyColor.green[i], bodyColor.blue[i]);
  paint(bodyColor, i, BLACK);
}

/** Dark colors get the whole gain, and white none. */
function brighten(i: number, gain: number): void {
  const { red, green, blue } = fragments.bodyColor;
  const factor = gain / (1 + (gain - 1) * Math.max(red[i], green[i], blue[i]));
  setColor(fragments.bodyColor, i, red[i] * factor, green[i] * factor, blue[i] * factor);
}

function liftBlack(i: number): void {
  const { red, green, blue } = fragments.bodyColor;
  if (red[i] >= DARK_BODY || green[i] >= DARK_BODY || blue[i] >= DARK_BODY) return;
  const brightest = Math.max(red[i], green[i], blue[i]);
  // A trace of gray gives true black a hue to scale, and leaves the others theirs.
  const gray = 0.005 * (1 - brightest / DARK_BODY);
  const gain = mix(DARKEST_BODY, DARK_BODY, brightest / DARK_BODY) / (brightest + gray);
  red[i] = (red[i] + gray) * gain;
  green[i] = (green[i] + gray) * gain;
  blue[i] = (blue[i] + gray) * gain;
}
