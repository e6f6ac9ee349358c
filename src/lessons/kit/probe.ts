import { LINEAR_OF_BYTE, type Rgb } from '../../image/color.ts';
import { type Vec3, vectorAt } from '../../math/vector.ts';
import { createCamera, projectPoint, zOfDepth } from '../../render/camera/camera.ts';
import { Renderer } from '../../render/renderer.ts';
import type { View } from '../../scene/view.ts';
import type { LessonPane } from '../lesson.ts';
import { UNIT_BALL } from './stage.ts';

let renderer: Renderer | undefined;

/** What the renderer made of a pane. Numbers on screen are read from it, so they cannot disagree with the picture. */
interface Reading {
  /** The z of each pixel's nearest surface, or −Infinity. */
  readonly zs: readonly number[];
  /** The index of the pixel that a point of the scene lands on. */
  pixelOf(point: Vec3): number;
  /** Linear, and at most 1. */
  colorOf(pixel: number): Rgb;
}

/** Draws a pane small, with one sample a pixel. With an odd side, the middle pixel lies exactly on the line of sight. */
export function read({ scene, view: own, options }: LessonPane, stepView: View, side = 65): Reading {
  const canvas = { width: side, height: side, pixelAspect: 1 };
  const view: View = { ...stepView, ...own, zoom: 1, pan: [0, 0] };
  const camera = createCamera(UNIT_BALL, view, canvas);
  renderer ??= new Renderer();
  const data = renderer
    .render(scene, view, canvas, { framedBy: UNIT_BALL, ...options, samplesPerSide: 1 })
    .data.slice();
  const zs: number[] = [];
  for (let pixel = 0; pixel < side * side; pixel++) {
    const depth = renderer.depthAt(pixel % side, Math.floor(pixel / side));
    zs.push(depth === -Infinity || options?.variation?.depthOf ? depth : zOfDepth(depth, camera.lens.perspective));
  }
  return {
    zs,
    pixelOf(point) {
      const [x, y] = projectPoint(camera, point);
      return Math.floor(y) * side + Math.floor(x);
    },
    colorOf: (pixel) => vectorAt([0, 1, 2].map((k) => LINEAR_OF_BYTE[data[pixel * 4 + k]])),
  };
}
