import { Renderer } from '../../src/render/renderer.ts';
import { turnAboutUp } from '../../src/scene/orientation.ts';
import { resolveView } from '../../src/scene/view.ts';
import { decode, encode } from '../support/reference-renderer.ts';
import { BLACK, range } from './support.ts';

// Measures of the default picture, on black.

const LINEAR = range(256).map(decode);
const renderer = new Renderer();

function picture(scene, width, height, { turn = 0, ...options } = {}) {
  const view = resolveView(scene, { background: BLACK, fit: 'turn' });
  const canvas = { width, height, pixelAspect: 1 };
  const { data } = renderer.render(scene, { ...view, rotate: turnAboutUp(view, turn) }, canvas, options);
  return data.filter((_, i) => i % 4 < 3);
}

/** A quarter of the size, averaged in linear color. */
function shrunk(bytes, width) {
  const sums = new Float64Array(bytes.length / 16);
  for (let i = 0; i < bytes.length; i++) {
    const pixel = Math.floor(i / 3);
    sums[(((pixel / width) >> 2) * (width / 4) + ((pixel % width) >> 2)) * 3 + (i % 3)] += LINEAR[bytes[i]] / 16;
  }
  return sums.map(encode);
}

const psnr = (one, other) =>
  10 * Math.log10((255 ** 2 * one.length) / one.reduce((sum, value, i) => sum + (value - other[i]) ** 2, 0));

/** The share of the model's pixels that change by more than an eighth of the range. */
function abruptShare(one, other) {
  const channelsOf = (pixel) => [0, 1, 2].map((k) => pixel * 3 + k);
  const shown = range(one.length / 3).filter((pixel) => channelsOf(pixel).some((at) => one[at] > 0));
  return (
    shown.filter((pixel) => channelsOf(pixel).some((at) => Math.abs(one[at] - other[at]) > 32)).length / shown.length
  );
}

/** In dB, a 160x96 still against 16 times the samples, taken within its pixels and as more pixels. */
export function smoothness(scene) {
  const still = picture(scene, 160, 96);
  return [picture(scene, 160, 96, { samplesPerSide: 16 }), shrunk(picture(scene, 640, 384), 640)].map((finer) =>
    psnr(still, finer),
  );
}

/** In dB, a moving frame against the still. */
export const likenessInMotion = (scene, width, height) =>
  psnr(picture(scene, width, height), picture(scene, width, height, { isMoving: true }));

export const sparkle = (scene, width, height, isMoving) =>
  abruptShare(...[0, 0.1].map((turn) => picture(scene, width, height, { turn, isMoving })));
