import { srgbToLinear } from '../../image/color.ts';
import { clamp } from '../../math/scalar.ts';
import { depthCue } from '../depth-cue.ts';
import { addEnvironment } from '../effects/environment.ts';
import type { ShadowMap } from '../effects/shadows.ts';
import { applyToneCurve } from '../effects/tone-curve.ts';
import type { Frame } from '../frame.ts';
import { BATCH_SIZE, fragments } from './fragments.ts';
import { interpolateGeometry } from './interpolate.ts';
import { addLights } from './lighting.ts';
import { findMaterials } from './materials.ts';

/** Gives located fragments their color and alpha. */
export type Shader = (frame: Frame, shadows?: ShadowMap) => void;

const sameWeights = (...weights: number[]): Float64Array =>
  new Float64Array(BATCH_SIZE * 3).map((_, i) => weights[i % 3]);
const AT_CENTER = sameWeights(1 / 3, 1 / 3, 1 / 3);
const AT_CORNERS = [sameWeights(1, 0, 0), sameWeights(0, 1, 0), sameWeights(0, 0, 1)];
const blended = new Float64Array(BATCH_SIZE * 3);

/** The shading modes differ only in where on the triangle they compute light. Shadows fall per pixel in all of them. */
export const shadeLit: Shader = (frame, shadows) => {
  const { shading, plain } = frame.view;
  if (shadows || shading === 'phong') interpolateGeometry(fragments.weights, frame);
  if (shadows) shadows.findShadows();
  else fragments.unshadowed.fill(1);

  if (shading === 'phong') light(fragments.weights, frame);
  else if (shading === 'flat') lightElsewhere(AT_CENTER, frame);
  else blendCornerLight(frame);
  if (!plain) applyToneCurve(frame);
};

function light(weights: Float64Array, frame: Frame): void {
  findMaterials(weights, frame);
  if (frame.view.plain) addAmbient(frame);
  else addEnvironment(frame);
  addLights(frame);
}

function lightElsewhere(weights: Float64Array, frame: Frame): void {
  interpolateGeometry(weights, frame);
  light(weights, frame);
}

function blendCornerLight(frame: Frame): void {
  const { count, weights, color } = fragments;
  blended.fill(0);
  for (let corner = 0; corner < 3; corner++) {
    lightElsewhere(AT_CORNERS[corner], frame);
    for (let at = 0; at < count * 3; at += 3) {
      for (let k = 0; k < 3; k++) blended[at + k] += weights[at + corner] * color[at + k];
    }
  }
  color.set(blended);
}

/** color = glow + ambient × body. */
function addAmbient({ view }: Frame): void {
  const { count, bodyColor, emission, color } = fragments;
  const ambient = view.ambient ?? 0;
  for (let at = 0; at < count * 3; at++) color[at] = emission[at] + ambient * bodyColor[at];
}

function findSurface(frame: Frame): void {
  interpolateGeometry(fragments.weights, frame);
  findMaterials(fragments.weights, frame);
}

/** Unlit, and brighter when nearer. */
export const shadeDepthCue: Shader = (frame) => {
  const { count, position, bodyColor, color } = fragments;
  findSurface(frame);
  for (let at = 0; at < count * 3; at += 3) {
    const brightness = depthCue(position[at + 2], frame.view.plain);
    for (let k = 0; k < 3; k++) color[at + k] = bodyColor[at + k] * brightness;
  }
};

/** A normal's x, y and z from −1 to 1 are the picture's red, green and blue from 0 to 255. */
export const shadeNormals: Shader = (frame) => {
  const { count, normal, color } = fragments;
  const table = signedTable();
  findSurface(frame);
  for (let at = 0; at < count * 3; at++) color[at] = table[signedStep(normal[at])];
};

/** z from −1 to 1 model radius is gray from 0 to 255. */
export const shadeDepth: Shader = (frame) => {
  const { count, position, color } = fragments;
  const table = signedTable();
  findSurface(frame);
  for (let at = 0; at < count * 3; at += 3)
    color[at] = color[at + 1] = color[at + 2] = table[signedStep(position[at + 2])];
};

const SIGNED_STEPS = 1024;
let linearOfSigned: Float32Array | undefined;

const signedStep = (value: number): number => ((clamp(value, -1, 1) + 1) * SIGNED_STEPS + 0.5) | 0;

/** These styles show numbers and not light, so they undo the sRGB encoding to come. */
function signedTable(): Float32Array {
  linearOfSigned ??= new Float32Array(2 * SIGNED_STEPS + 1).map((_, step) => srgbToLinear(step / (2 * SIGNED_STEPS)));
  return linearOfSigned;
}
