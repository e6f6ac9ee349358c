// A shader is a row of stages. Each is a loop over the batch in `fragments.ts`, and reads and writes these of its arrays:
//
//   stage                reads                                           writes
//   locate               id, column, row, leeway                         facet, weights, visibleWeights, weightSum
//   interpolateGeometry  facet, weights                                  position, normal, toEye
//   findShadows          position, normal                                unshadowed
//   findMaterials        facet, weights, visibleWeights, weightSum       the material's values, alpha; a map bends normal
//   addEnvironment       normal, toEye, the material's values            color
//   addLights            all geometry, the material's values, unshadowed color, by adding to it
//   applyToneCurve       color                                           color
import { srgbToLinear } from '../../image/color.ts';
import { clamp } from '../../math/scalar.ts';
import { depthCueAt } from '../depth-cue.ts';
import { addEnvironment } from '../effects/environment.ts';
import type { ShadowMap } from '../effects/shadows.ts';
import { applyToneCurve } from '../effects/tone-curve.ts';
import type { Frame } from '../frame.ts';
import { colors, setColor } from './columns.ts';
import { BATCH_SIZE, fragments } from './fragments.ts';
import { interpolateGeometry } from './interpolate.ts';
import { addLights } from './lighting.ts';
import { applyOcclusionMaps } from './maps.ts';
import { findMaterials } from './materials.ts';

/** Gives located fragments their color and alpha. */
export type Shader = (frame: Frame, shadows?: ShadowMap) => void;

const blended = colors(BATCH_SIZE);

/** The shading modes differ only in where on the triangle they compute light. Shadows fall per pixel in all of them. */
export const shadeLit: Shader = (frame, shadows) => {
  const { shading, plain } = frame.view;
  if (shadows || shading === 'phong') interpolateGeometry(frame);
  if (shadows) shadows.findShadows();
  else fragments.unshadowed.fill(1);

  if (shading === 'phong') light(frame);
  else if (shading === 'flat') lightAt(1 / 3, 1 / 3, 1 / 3, frame);
  else blendCornerLight(frame);
  if (!plain) applyToneCurve(frame);
};

function light(frame: Frame): void {
  findMaterials(frame);
  if (frame.view.plain) addAmbient(frame);
  else addEnvironment(frame);
  applyOcclusionMaps();
  addLights(frame);
}

/** At these weights of each fragment's corners. */
function lightAt(a: number, b: number, c: number, frame: Frame): void {
  fragments.weights.a.fill(a);
  fragments.weights.b.fill(b);
  fragments.weights.c.fill(c);
  interpolateGeometry(frame);
  light(frame);
}

function blendCornerLight(frame: Frame): void {
  const { visibleWeights, color } = fragments;
  for (const channel of Object.values(blended)) channel.fill(0);
  lightAt(1, 0, 0, frame);
  addToBlend(visibleWeights.a);
  lightAt(0, 1, 0, frame);
  addToBlend(visibleWeights.b);
  lightAt(0, 0, 1, frame);
  addToBlend(visibleWeights.c);
  color.red.set(blended.red);
  color.green.set(blended.green);
  color.blue.set(blended.blue);
}

function addToBlend(weights: Float64Array): void {
  const { count, color } = fragments;
  const { red, green, blue } = blended;
  for (let i = 0; i < count; i++) {
    red[i] += weights[i] * color.red[i];
    green[i] += weights[i] * color.green[i];
    blue[i] += weights[i] * color.blue[i];
  }
}

/** color = glow + ambient × body. */
function addAmbient({ view }: Frame): void {
  const { count, bodyColor, emission, color } = fragments;
  const ambient = view.ambient ?? 0;
  for (let i = 0; i < count; i++) {
    color.red[i] = emission.red[i] + ambient * bodyColor.red[i];
    color.green[i] = emission.green[i] + ambient * bodyColor.green[i];
    color.blue[i] = emission.blue[i] + ambient * bodyColor.blue[i];
  }
}

function findSurface(frame: Frame): void {
  interpolateGeometry(frame);
  findMaterials(frame);
}

/** Unlit, and brighter when nearer. */
export const shadeDepthCue: Shader = (frame) => {
  const { count, position, bodyColor, color } = fragments;
  findSurface(frame);
  for (let i = 0; i < count; i++) {
    const cue = depthCueAt(position.z[i], frame.view.plain);
    setColor(color, i, cue * bodyColor.red[i], cue * bodyColor.green[i], cue * bodyColor.blue[i]);
  }
};

/** A normal's x, y and z from −1 to 1 are the picture's red, green and blue from 0 to 255. */
export const shadeNormals: Shader = (frame) => {
  const { count, normal, color } = fragments;
  const table = signedTable();
  findSurface(frame);
  for (let i = 0; i < count; i++) {
    color.red[i] = table[signedStep(normal.x[i])];
    color.green[i] = table[signedStep(normal.y[i])];
    color.blue[i] = table[signedStep(normal.z[i])];
  }
};

/** z from −1 to 1 model radius is gray from 0 to 255. */
export const shadeDepth: Shader = (frame) => {
  const { count, position, color } = fragments;
  const table = signedTable();
  findSurface(frame);
  for (let i = 0; i < count; i++) color.red[i] = color.green[i] = color.blue[i] = table[signedStep(position.z[i])];
};

const SIGNED_STEPS = 1024;
let linearOfSigned: Float32Array | undefined;

const signedStep = (value: number): number => ((clamp(value, -1, 1) + 1) * SIGNED_STEPS + 0.5) | 0;

/** These styles show numbers and not light, so they undo the sRGB encoding to come. */
function signedTable(): Float32Array {
  linearOfSigned ??= new Float32Array(2 * SIGNED_STEPS + 1).map((_, step) => srgbToLinear(step / (2 * SIGNED_STEPS)));
  return linearOfSigned;
}
