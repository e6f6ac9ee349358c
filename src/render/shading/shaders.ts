import { type Rgb, srgbToLinear } from '../../image/color.ts';
import type { View } from '../../scene/view.ts';
import { depthCue } from '../depth-cue.ts';
import type { Frame } from '../frame.ts';
import { BATCH_SIZE, type Fragments } from './fragments.ts';
import { interpolateMaterials, interpolateNormals, interpolatePositions } from './interpolate.ts';
import { addLight, findEyeDirections } from './lighting.ts';
import { applyMaps } from './maps.ts';

/** Gives located fragments their color and alpha. */
export type Shader = (fragments: Fragments, frame: Frame) => void;

const sameWeights = (...weights: number[]): Float64Array =>
  new Float64Array(BATCH_SIZE * 3).map((_, i) => weights[i % 3]);
const AT_CENTER = sameWeights(1 / 3, 1 / 3, 1 / 3);
const AT_CORNERS = [sameWeights(1, 0, 0), sameWeights(0, 1, 0), sameWeights(0, 0, 1)];
const ALL = new Float64Array(BATCH_SIZE).fill(1);
const blended = new Float64Array(BATCH_SIZE * 3);

/** The shading modes differ only in where on the triangle they compute light. */
export const shadeLit: Shader = (fragments, frame) => {
  if (frame.view.shading === 'phong') lightAt(fragments.weights, fragments, frame);
  else if (frame.view.shading === 'flat') lightAt(AT_CENTER, fragments, frame);
  else blendCornerLight(fragments, frame);
};

function blendCornerLight(fragments: Fragments, frame: Frame): void {
  const { count, weights, color } = fragments;
  blended.fill(0);
  for (let corner = 0; corner < 3; corner++) {
    lightAt(AT_CORNERS[corner], fragments, frame);
    for (let i = 0; i < count; i++) {
      for (let k = 0; k < 3; k++) blended[i * 3 + k] += weights[i * 3 + corner] * color[i * 3 + k];
    }
  }
  color.set(blended);
}

/** color = glow + ambient × body + the sum over the lights. */
function lightAt(weights: Float64Array, fragments: Fragments, frame: Frame): void {
  const { view, lights, camera } = frame;
  const { count, bodyColor, color } = fragments;
  interpolatePositions(fragments, weights);
  findNormals(weights, fragments, view);
  findMaterials(weights, fragments, frame);
  findEyeDirections(fragments, camera.lens.perspective);
  const ambient = view.ambient ?? (view.plain ? 0 : 0.1);
  for (let at = 0; at < count * 3; at++) color[at] += ambient * bodyColor[at];
  for (const light of lights) addLight(fragments, light, ALL, view.illumination);
}

function findNormals(weights: Float64Array, fragments: Fragments, view: View): void {
  if (view.shading === 'flat') fragments.normal.set(fragments.faceNormal);
  else interpolateNormals(fragments, weights);
}

function findMaterials(weights: Float64Array, fragments: Fragments, { view, camera }: Frame): void {
  interpolateMaterials(fragments, weights);
  applyMaps(fragments, camera.lens);
  if (view.bodyColor) fillColor(fragments.bodyColor, view.bodyColor);
  if (view.surfaceColor) fillColor(fragments.surfaceColor, view.surfaceColor);
  if (view.specularity !== undefined) fragments.specularity.fill(view.specularity);
  if (view.roughness !== undefined) fragments.roughness.fill(view.roughness);
}

function fillColor(colors: Float64Array, color: Rgb): void {
  for (let at = 0; at < colors.length; at += 3) {
    for (let k = 0; k < 3; k++) colors[at + k] = color[k];
  }
}

/** Unlit, and brighter when nearer. */
export const shadeDepthCue: Shader = (fragments, frame) => {
  const { count, point, bodyColor, color } = fragments;
  findMaterials(fragments.weights, fragments, frame);
  for (let at = 0; at < count * 3; at += 3) {
    const brightness = depthCue(point[at + 2], frame.view.plain);
    for (let k = 0; k < 3; k++) color[at + k] = bodyColor[at + k] * brightness;
  }
};

/** A normal's x, y and z from −1 to 1 are the picture's red, green and blue from 0 to 255. */
export const shadeNormals: Shader = (fragments, frame) => {
  const { count, normal, color } = fragments;
  findNormals(fragments.weights, fragments, frame.view);
  findMaterials(fragments.weights, fragments, frame);
  for (let at = 0; at < count * 3; at++) color[at] = linearOfSigned(normal[at]);
};

/** z from −1 to 1 model radius is gray from 0 to 255. */
export const shadeDepth: Shader = ({ count, point, color, alpha }) => {
  for (let at = 0; at < count * 3; at += 3) color[at] = color[at + 1] = color[at + 2] = linearOfSigned(point[at + 2]);
  alpha.fill(1);
};

const SIGNED_STEPS = 1024;
let signedTable: Float32Array | undefined;

function linearOfSigned(value: number): number {
  signedTable ??= new Float32Array(2 * SIGNED_STEPS + 1).map((_, step) => srgbToLinear(step / (2 * SIGNED_STEPS)));
  return signedTable[((value + 1) * SIGNED_STEPS + 0.5) | 0] ?? (value > 0 ? 1 : 0);
}
